"""The main window: the first screen until a case is open, and then the workspace."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QResizeEvent
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget

from karyodesk.editor.user_data import UserData
from karyodesk.engine.settings import ANALYZER
from karyodesk.gui.actions import handlers
from karyodesk.gui.actions.action import Context
from karyodesk.gui.actions.menus import Commands
from karyodesk.gui.canvas import Canvas
from karyodesk.gui.files.cases import Cases
from karyodesk.gui.help.context_help import ContextHelp
from karyodesk.gui.lab.person_button import PersonButton
from karyodesk.gui.lab.staff import Staff
from karyodesk.gui.report.reporter import Reporter
from karyodesk.gui.review.navigator import ReviewNavigator
from karyodesk.gui.shell import garbage, loading
from karyodesk.gui.shell.case_screen import CaseScreen
from karyodesk.gui.shell.error_handler import ErrorHandler
from karyodesk.gui.shell.pacing import Pacing
from karyodesk.gui.shell.status import StatusBar
from karyodesk.gui.start.start_screen import StartScreen
from karyodesk.gui.state import posing
from karyodesk.gui.state.preferences import Preferences
from karyodesk.gui.state.session import Session
from karyodesk.gui.teach.background import BackgroundTeaching
from karyodesk.gui.teach.teach_dialog import TeachDialog, TeachingButton
from karyodesk.gui.teach.teaching import Teaching
from karyodesk.gui.widgets import dialogs, theme
from karyodesk.gui.widgets.scrolling import scrolled
from karyodesk.gui.widgets.waiting import wait, when_free

if TYPE_CHECKING:
    from karyodesk.gui.metaphase.viewer import ImageViewer
    from karyodesk.gui.workspace.panes import Workspace

PREPARE_MS = 200


class Window(QMainWindow):
    def __init__(self, user_data: UserData, analyzer: str = ANALYZER) -> None:
        super().__init__()
        garbage.keep_searches_short()
        self.user_data = user_data
        self.preferences = Preferences(user_data.folder)
        if not user_data.cases_folder and (former := self.preferences.former_cases_folder):
            user_data.keep_cases_folder(former)
        self.error_handler = ErrorHandler(self, user_data.folder)
        self.session = Session(analyzer, user_data.last_profile)
        self.session.show(theme=self.preferences.theme, hidden_panes=self.preferences.hidden_panes)
        self.session.watch(lambda _: self._apply_theme(), "theme")
        self._apply_theme()
        Pacing(self, self.session)
        self.staff = Staff(self.session, user_data, self.preferences)
        self.teaching = Teaching(self.session, user_data)
        self.background_teaching = BackgroundTeaching(
            self.session, user_data, self.preferences, self.teaching
        )
        self.navigator = ReviewNavigator(self.session)
        self.cases = Cases(self, self.session, user_data)
        self.reporter = Reporter(self, self.session, user_data, self.cases)
        self.start = StartScreen(self.session, self.cases, user_data)
        self.status = StatusBar(self.session)
        self.help = ContextHelp(self, lambda: self.case_screen.page if self.session.editor else self.start)
        context = Context(
            self, self.session, user_data, self.preferences, self.cases, self.staff, self.reporter,
            self.navigator, lambda: self.workspace, lambda: self.case_screen.findings,
            lambda: self.case_screen.compare, self.teach, self.help, self.start.cases,
        )  # fmt: skip
        self.commands = Commands(self, context)
        self.start.offer(self.commands.__getitem__)
        self.help.offer_in_dialogs(self.commands["Manual"])
        self.status.addPermanentWidget(PersonButton(self.session, self.commands.__getitem__))
        self.teaching_button = TeachingButton(self.teaching)
        self.teaching_button.clicked.connect(self.teach)
        self.status.addPermanentWidget(self.teaching_button)
        self.teaching_button.hide()
        self._screens = QStackedWidget()
        self._screens.addWidget(scrolled(self.start))
        self._preloader: threading.Thread | None = None
        self._viewers: list[ImageViewer] = []
        self._preparation = self._parts()
        self.setCentralWidget(self._screens)
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        # Without this, Qt would close the window and open it again when napari's canvas arrives.
        QOpenGLWidget(self).hide()
        if not self.restoreGeometry(self.preferences.state("window")):
            self.resize(self.screen().availableSize() * 0.96)
            self.setWindowState(Qt.WindowState.WindowMaximized)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.styleHints().colorSchemeChanged.connect(self._apply_theme)
        app.focusWindowChanged.connect(self._lose_keys)
        self.cases.opening.connect(self.prepare_now)
        self.session.sign_in_required.connect(lambda then: handlers.sign_in(context, then))
        self.teaching.changed.connect(self._show)
        self.session.failed.connect(lambda text: dialogs.message(self, text))
        self.session.write_failed.connect(self.cases.offer_another_place)
        self.session.engine_failed.connect(self.error_handler.log)
        self._show()

    def warm_up(self) -> None:
        """Loads the engine and napari while the reader looks for their files."""
        self.session.engine.warm_up()
        self._preloader = threading.Thread(target=loading.in_any_thread)
        self._preloader.start()
        self._prepare()

    def _prepare(self) -> None:
        """Builds a case's screen after that thread, a part at a time, so that the worklist answers."""
        if (self._preloader and self._preloader.is_alive()) or QApplication.activeModalWidget():
            QTimer.singleShot(PREPARE_MS, self, self._prepare)
        elif self.isVisible() and next(self._preparation, None) is not None:
            QTimer.singleShot(1, self, self._prepare)

    def _missing_viewers(self) -> Iterator[ImageViewer]:
        from karyodesk.gui.metaphase.viewer import ImageViewer

        while len(self._viewers) < 2:
            self._viewers.append(viewer := ImageViewer())
            yield viewer

    def _parts(self) -> Iterator[object]:
        yield from loading.in_own_thread()
        yield from self._missing_viewers()
        yield self.workspace
        yield self.case_screen
        self.case_screen.ensurePolished()
        for viewer in self._viewers:
            yield from viewer.warm_up()

    def prepare_now(self) -> None:
        if self._preloader and self._preloader.is_alive():
            wait("Loading the viewer…", self._preloader.join)
        self._preparation = iter(())
        self.case_screen.ensurePolished()

    @property
    def is_prepared(self) -> bool:
        return self._screens.count() > 1

    @cached_property
    def workspace(self) -> Workspace:
        from karyodesk.gui.shell.second_window import SecondWindow
        from karyodesk.gui.workspace.panes import Workspace

        viewers = [*self._viewers, *self._missing_viewers()]
        workspace = Workspace(self.session, self.navigator, self.commands.__getitem__, viewers)
        for name, splitter in workspace.splitters.items():
            splitter.restoreState(self.preferences.state(name))
        for view in workspace.findChildren(Canvas):
            view.menu_requested.connect(lambda position: self.commands.menus["Chromosome"].popup(position))
        workspace.cells.customContextMenuRequested.connect(
            lambda position: self.commands.menus["Cell"].popup(
                workspace.cells.viewport().mapToGlobal(position)
            )
        )
        self.second = SecondWindow(self, self.session, self.preferences, workspace)
        return workspace

    @cached_property
    def case_screen(self) -> CaseScreen:
        screen = CaseScreen(
            self.session, self.workspace, self.reporter, self.cases, self.commands.__getitem__
        )
        self._screens.addWidget(screen)
        # After its views, or the metaphase would be drawn anew as each of them takes its room.
        self.session.watch(lambda _: self._show(), "access", "alone", "page")
        return screen

    @cached_property
    def teach_dialog(self) -> TeachDialog:
        return TeachDialog(
            self, self.session, self.user_data, self.cases, self.teaching, self.background_teaching
        )

    def teach(self) -> None:
        self.teach_dialog.show()
        self.teach_dialog.activateWindow()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.commands.fit_toolbar(self.width())

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        # Whichever key: under another keyboard layout, the one that was held may go by another name.
        if not event.isAutoRepeat():
            posing.show_untouched(self.session, False)

    def _lose_keys(self) -> None:
        posing.show_untouched(self.session, False)  # the key's release will go to another window

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        # A drag that began here is the karyogram on its way out, and no new cell.
        if not event.source() and any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would have the source delete its file
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.session.about_to_act.emit()
        # The program that the files came from waits until this returns.
        QTimer.singleShot(0, self, lambda: when_free(lambda: self.cases.add(paths)))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.session.about_to_act.emit()
        self.cases.lab.close()
        self.cases.close()
        self.session.engine.close()
        self.background_teaching.close()
        self.help.close()
        self.teaching.discard()
        self.preferences.keep("window", self.saveGeometry())
        if self.is_prepared:
            for name, splitter in self.workspace.splitters.items():
                if splitter.count() > 1:  # or one of its views is in the second window
                    self.preferences.keep(name, splitter.saveState())
        for viewer in self._viewers:
            viewer.close()

    def _apply_theme(self) -> None:
        theme.choose(self.session.state.theme)
        self.session.show(dark=theme.THEME == theme.DARK)

    def _show(self) -> None:
        editor = self.session.editor
        screen = self.case_screen if editor else self.start
        self.commands.side_bar.setVisible(bare := self.session.state.bare)
        if self.commands.toolbar.isHidden() == (barred := bool(editor) and not bare):
            self.commands.toolbar.setVisible(barred)
            self.commands.fit_toolbar(self.width())
        self.status.setVisible(bool(editor) or not self.teaching_button.isHidden())
        if self._screens.currentIndex() != int(bool(editor)):
            self._screens.setCurrentIndex(int(bool(editor)))
            screen.setFocus()
        name = ""
        if editor:
            unnamed = " (unnamed)" if self.user_data.is_unnamed(editor.path) else ""
            name = f"{editor.path.stem}{' (read-only)' if editor.read_only else unnamed} – "
        self.setWindowTitle(f"{name}Karyodesk")
