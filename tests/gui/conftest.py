import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from karyodesk.editor.user_data import UserData
from karyodesk.gui.shell.window import Window
from karyodesk.gui.widgets import theme
from tests import standin
from tests.gui.hand import Hand

QApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)  # as the program does
QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)  # a test cannot type in those


@pytest.fixture(scope="session")
def themed(qapp):
    if qapp.platformName() == "offscreen":
        pytest.skip("napari needs a display; run the tests under xvfb-run")
    theme.apply(qapp)


@pytest.fixture
def launch(themed, qtbot, tmp_path, notes):
    """Starts the program, as often as asked, on one user's files."""
    windows = []

    def start(analyzer=standin.ANALYZER):
        window = Window(UserData(tmp_path / "data"), analyzer)
        windows.append(window)
        window.resize(1366, 740)
        window.show()
        return Hand(window, qtbot, tmp_path)

    yield start
    for window in windows:
        window.close()
        window.deleteLater()


@pytest.fixture
def hand(launch):
    """A window in which the drawn spread has been analysed."""
    hand = launch()
    hand.drop(hand.image("spread.png"))
    hand.settle()
    return hand
