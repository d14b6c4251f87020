"""Starts the editor."""

import builtins
import gc
import signal
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QDeadlineTimer, QEvent, Qt, QThread, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication, QLabel, QMessageBox

from karyodesk.gui.shell import opengl
from karyodesk.gui.widgets.waiting import when_free
from karyodesk.resources import RESOURCES

GATHER_MS = 100


class Application(QApplication):
    """macOS passes a double-clicked file as an event, not as an argument: at launch or at any time after."""

    def __init__(self) -> None:
        self._waiting: list[Path] = []
        self._open: Callable[[Sequence[Path]], None] | None = None
        super().__init__(["karyodesk"])
        self.setApplicationName("Karyodesk")
        self.setDesktopFileName("karyodesk")

    def open_with(self, open_files: Callable[[Sequence[Path]], None]) -> None:
        self._open = open_files
        self._deliver()

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QFileOpenEvent) and event.file()):
            return super().event(event)
        self._waiting.append(Path(event.file()))
        QTimer.singleShot(GATHER_MS, self, self._deliver)  # images that were chosen together make one case
        return True

    def _deliver(self) -> None:
        if not (self._waiting and self._open):
            return
        if self.activeModalWidget():  # its answer is meant for the case that is open now
            QTimer.singleShot(GATHER_MS, self, self._deliver)
        else:
            paths, self._waiting = self._waiting, []
            when_free(partial(self._open, paths))


def run(paths: Sequence[Path]) -> int:
    """Opens a case, images as a new case, or with no paths the first screen. Returns the exit status."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # all work is on disk already
    gc.disable()  # until all is loaded: searching half-imported libraries for garbage takes 0.3 s
    # For a feature that we do not use, PySide would read the source of every module that is imported.
    builtins.__import__ = vars(builtins)["__orig_import__"]
    opengl.choose_driver()
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
    app = Application()
    splash = _show_splash(app)
    if not opengl.works():
        splash.close()
        if not opengl.in_software():
            opengl.restart_in_software()
        print(opengl.ADVICE, file=sys.stderr)
        QMessageBox.critical(None, "Karyodesk cannot start", opengl.ADVICE)
        return 1
    # These bring SciPy and OpenCV with them, which would keep the screen empty for a second or more.
    from karyodesk.editor.user_data import UserData
    from karyodesk.gui.shell.window import Window
    from karyodesk.gui.widgets import theme

    tune()
    theme.apply(app)
    window = Window(UserData.of_user())

    def begin() -> None:
        if paths:
            window.warm_up()
            window.cases.open(paths)
        else:  # importing napari would keep the worklist waiting
            window.cases.lab.once_known(window.warm_up)
        app.open_with(window.cases.open)
        gc.freeze()
        gc.enable()

    window.error_handler.catch_all()
    if paths:  # the first screen is not wanted, so the splash stays until there is a place for them
        window.session.engine.warm_up()
        window.prepare_now()
    window.show()
    splash.close()
    QTimer.singleShot(0 if paths else 50, begin)  # the first screen is painted before it
    return app.exec()


def tune() -> None:
    """What only the window's own process may set."""
    import numpy as np
    import pint

    # Linux can take a tenth of a second to find huge pages for a large image, and meanwhile no thread runs.
    np._core.multiarray._set_madvise_hugepage(False)  # type: ignore[attr-defined]
    sys.setswitchinterval(0.001)  # a frame waits its turn behind a working thread many times over
    # Our layers are in pixels. napari would have pint parse a thousand other units, which takes 0.3 s.
    pint.set_application_registry(pint.UnitRegistry(["pixel = [printing_unit]"]))  # type: ignore[no-untyped-call]


def _show_splash(app: QApplication) -> QLabel:
    """Not a QSplashScreen, which waits a whole second before it shows."""
    splash = QLabel(None, Qt.WindowType.SplashScreen)
    splash.setPixmap(QIcon(str(RESOURCES / "icons" / "splash.svg")).pixmap(360, 200))
    splash.adjustSize()
    splash.move(splash.screen().availableGeometry().center() - splash.rect().center())
    splash.show()
    patience = QDeadlineTimer(200)
    while not (splash.windowHandle().isExposed() or patience.hasExpired()):
        QThread.msleep(2)
        app.processEvents()
    app.processEvents()
    return splash
