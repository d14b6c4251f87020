import numpy as np
import pytest
from PySide6.QtCore import QPointF

from karyodesk.gui.metaphase.viewer import WHOLE, ImageViewer
from karyodesk.page.display import Display

SQUARE = 50  # of a board whose every square has a grey of its own
GREYS = np.random.default_rng(0).integers(0, 256, (72, 100), np.uint8)
BOARD = GREYS.repeat(SQUARE, axis=0).repeat(SQUARE, axis=1)


@pytest.fixture
def shown(themed, qtbot):
    viewer = ImageViewer()
    qtbot.addWidget(viewer)
    viewer.resize(500, 400)
    viewer.show_image(Display.of(BOARD))
    with qtbot.waitExposed(viewer):
        viewer.show()
    return viewer


def assert_shows_the_board(viewer):
    screen, view, seen = viewer.grab().toImage(), viewer.transform(), 0
    for (row, column), grey in np.ndenumerate(GREYS):
        place = view.map(QPointF(column + 0.5, row + 0.5) * SQUARE).toPoint()
        if screen.rect().contains(place):
            assert screen.pixelColor(place).red() == grey, (row, column)
            seen += 1
    assert seen > 3
    assert viewer._layer.data.size < 3 * WHOLE


def test_a_large_image_shows_in_its_place_wherever_the_view_goes(shown):
    for column, row, zoom in (
        (2500, 1800, 0.09),
        (2500, 1800, 0.3),
        (2560, 1830, 0.3),
        (4900, 100, 0.3),
        (701, 3333, 1),
        (1000, 3333, 3),
        (30, 30, 0.7),
    ):
        shown.look_at(QPointF(column, row), zoom)
        assert shown.transform().map(QPointF(column, row)).toPoint().toTuple() == (250, 200)
        assert_shows_the_board(shown)


def test_a_large_image_fills_a_view_that_has_grown_or_was_hidden(shown, qtbot):
    shown.look_at(QPointF(2500, 1800), 1)
    shown.resize(1300, 400)
    qtbot.wait(50)
    assert_shows_the_board(shown)
    shown.hide()
    shown.look_at(QPointF(900, 700), 0.4)
    with qtbot.waitExposed(shown):
        shown.show()
    assert_shows_the_board(shown)
