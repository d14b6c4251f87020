"""Works the real window with the mouse and the keys."""

import threading
from contextlib import contextmanager
from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox, QProgressDialog, QPushButton

from karyodesk.gui.lab.identity import NEW
from karyodesk.gui.report.second_review import BeginForm
from karyodesk.gui.report.sign_form import AmendForm, SignForm
from karyodesk.gui.start.case_table import COLUMNS
from karyodesk.gui.widgets import marks
from karyodesk.storage import catalogue
from tests import cases, printed, standin

PASSPHRASE = "words for a test"
LEFT, PLAIN, CTRL = (
    Qt.MouseButton.LeftButton,
    Qt.KeyboardModifier.NoModifier,
    Qt.KeyboardModifier.ControlModifier,
)


class Hand:
    """Places are in the window's coordinates, and events enter at the window, as the system's do."""

    def __init__(self, window, qtbot, folder):
        self.window, self.session, self.qtbot, self.folder = window, window.session, qtbot, folder
        self._focus()

    @property
    def cell(self):
        return self.session.cell

    @property
    def remark(self):
        return self.window.status.remark.text()

    def at(self, point):
        return standin.at(self.cell, point)

    def image(self, name, mood=standin.PLAIN):
        path = self.folder / name
        path.write_bytes(standin.png(mood))
        return path

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=120_000)

    def settle(self):
        self.wait(lambda: self.cell and not self.session.engine.waiting())
        self.qtbot.wait(20)

    def on(self, widget, position=None):
        position = widget.rect().center() if position is None else position
        return widget.mapTo(self.window, QPointF(position)).toPoint()

    def in_metaphase(self, point):
        view = self.window.workspace.metaphase
        return self.on(view, view.to_screen(point))

    def in_close_up(self, point):
        view = self.window.workspace.pane.close_up
        return self.on(view, view.to_screen(point))

    def in_karyogram(self, chromosome, point=None):
        view = self.window.workspace.karyogram
        middle = chromosome.axis[len(chromosome.axis) * 2 // 3]
        return self.on(view, view.to_screen(view.page.placement(chromosome.id))(point or middle))

    def slot(self, label):
        """On the printed number, where no chromosome stands."""
        view = self.window.workspace.karyogram
        [box] = [view.on_screen(slot.box) for slot in view.page.slots if slot.label == label]
        return self.on(view, QPointF(box.center().x(), box.bottom() - 6))

    def knob(self, view):
        [chromosome] = self.session.selected
        on_sheet = view is self.window.workspace.karyogram
        to_screen = view.to_screen(view.page.placement(chromosome.id)) if on_sheet else view.to_screen
        return self.on(view, marks.centromere_knob(chromosome, self.cell.width, to_screen))

    def row(self, rows, number):
        return self.on(rows.viewport(), rows.visualItemRect(rows.item(number)).center())

    def listed(self):
        """The worklist's rows by their headings, once it has caught up with the files."""
        data = self.window.user_data
        paths = {*dict(data.cases()), *(catalogue.cases_in(data.cases_folder) if data.cases_folder else ())}
        entries = set(map(catalogue.entry, paths))
        self.wait(lambda: set(self.window.cases.lab.entries) == entries)
        model = self.window.start.cases.table.model()
        return [
            {column.title: model.index(row, n).data() for n, column in enumerate(COLUMNS)}
            for row in range(model.rowCount())
        ]

    def open_listed(self, row):
        self.listed()
        table = self.window.start.cases.table
        self.double_click(self.on(table.viewport(), table.visualRect(table.model().index(row, 0)).center()))

    def click(self, place, modifier=PLAIN, button=LEFT):
        QTest.mouseClick(self.window.windowHandle(), button, modifier, place)
        QApplication.processEvents()

    def double_click(self, place):
        QTest.mouseDClick(self.window.windowHandle(), LEFT, PLAIN, place)

    def hold(self, *places, button=LEFT):
        QTest.mousePress(self.window.windowHandle(), button, PLAIN, places[0])
        for start, end in pairwise(places):
            for share in np.linspace(0.25, 1, 4):
                QTest.mouseMove(self.window.windowHandle(), start + (end - start) * float(share))
        QApplication.processEvents()

    def release(self, place, button=LEFT):
        QTest.mouseRelease(self.window.windowHandle(), button, PLAIN, place)

    def drag(self, *places, button=LEFT):
        self.hold(*places, button=button)
        self.release(places[-1], button)

    def stroke(self, *points, modifier=PLAIN):
        places = [self.in_metaphase(point) for point in points]
        self.hold(*places)
        QTest.mouseRelease(self.window.windowHandle(), LEFT, modifier, places[-1])

    def keys(self, *keys):
        self._focus()
        for key in keys:
            QTest.keySequence(self.window.windowHandle(), QKeySequence(key))

    def press(self, dialog, *keys):
        """They go to whatever has the keyboard in it."""
        self.wait(lambda: QApplication.activeWindow() is dialog)
        for key in keys:
            QTest.keySequence(dialog.windowHandle(), QKeySequence(key))

    def write(self, field, text):
        """Types over what the field holds."""
        self._focus()
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)

    def turn_to(self, name):
        self._focus()
        self.qtbot.wait(20)  # a page that was just turned to is not laid out yet
        cells = self.window.workspace.cells
        number = [row.title for row in cells.rows].index(name)
        cells.scrollToItem(cells.item(number))
        self.click(self.row(cells, number))
        assert self.cell.name == name

    def drop(self, *paths):
        files = QMimeData()
        files.setUrls([QUrl.fromLocalFile(path) for path in paths])
        details = (Qt.DropAction.CopyAction, files, LEFT, PLAIN)
        # Over the metaphase, once there is one, where napari would take the files for itself.
        QApplication.sendEvent(self.window.windowHandle(), QDragEnterEvent(QPoint(400, 300), *details))
        QApplication.sendEvent(self.window.windowHandle(), QDropEvent(QPointF(400, 300), *details))
        self.qtbot.wait(20)

    def dialog(self, kind):
        self.wait(lambda: isinstance(QApplication.activeModalWidget(), kind))
        return QApplication.activeModalWidget()

    def type_file_name(self, path):
        field = self.dialog(QFileDialog).findChild(QLineEdit, "fileNameEdit")
        field.setText(str(path))
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.qtbot.wait(20)

    def fill(self, form, fields):
        for field, text in fields.items():
            field.setText(text)
        QTest.mouseClick(form.save, LEFT)

    def identify(self, form, name, passphrase=PASSPHRASE):
        """Chooses the name or, as a newcomer, types it; and presses the form's button."""
        known, newcomer = form.identity.known, form.identity.newcomer
        known.who.setCurrentText(name if known.who.findText(name) >= 0 else NEW)
        fields = known.passphrase, newcomer.passphrase.first, newcomer.passphrase.again
        self.fill(form, {newcomer.name: name, **dict.fromkeys(fields, passphrase)})

    def bench(self):
        """The lineup, once all that is on show has been drawn."""
        lineup = self.window.case_screen.compare.lineup
        self.wait(lambda: lineup.is_ready)
        return lineup

    def clear_classes(self, count):
        for _ in range(count):
            self.bench()
            self.keys("Space")

    def settle_checks(self):
        """Clears the classes, and gives a reason for whatever takes one."""
        cases.settle_all(self.session.editor)
        self.session.refresh()

    def sign(self, button, name):
        self._focus()
        self.click(self.on(button))
        form = self.dialog((SignForm, BeginForm))
        if isinstance(form, BeginForm):
            self.identify(form, name)
            bar = self.window.case_screen.second_review
            while bar.buttons["Sign as Reviewer…"].isHidden():
                assert bar.buttons["Agree"].isVisible()
                self.keys("Ctrl+G")
            self.keys("Ctrl+4", "Ctrl+G")
            form = self.dialog(SignForm)
        self.identify(form, name)
        assert form.fault.text() == ""

    def amend(self, name, reason):
        self._focus()
        self.click(self.on(self.window.case_screen.standing.amend))
        form = self.dialog(AmendForm)
        form.reason.setText(reason)
        self.identify(form, name)
        assert form.fault.text() == ""

    def export_report(self, path):
        """Returns each page's text."""
        self.keys("Ctrl+E")
        self.type_file_name(path)
        return printed.pages(path.read_bytes())

    def answer(self, button="OK"):
        """Presses a button of the message box, and returns what the box said."""
        box = self.dialog(QMessageBox)
        text = box.text()
        QTest.mouseClick(next(b for b in box.buttons() if b.text().replace("&", "") == button), LEFT)
        return text

    def _focus(self):
        if QApplication.activeWindow() is not self.window:
            self.window.activateWindow()
            self.wait(lambda: QApplication.activeWindow() is self.window)


@contextmanager
def cancelling(owner, name):
    """That function waits until the dialog's Cancel has been clicked."""
    slow, timer = getattr(owner, name), QTimer(interval=10)
    reached, clicked = threading.Event(), threading.Event()

    def held(*given, **named):
        reached.set()
        assert clicked.wait(60)
        return slow(*given, **named)

    def click():
        if reached.is_set() and isinstance(dialog := QApplication.activeModalWidget(), QProgressDialog):
            QTest.mouseClick(dialog.findChild(QPushButton), Qt.MouseButton.LeftButton)
            clicked.set()

    timer.timeout.connect(click)
    timer.start()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(owner, name, held)
        yield
    timer.stop()
    assert clicked.is_set()
