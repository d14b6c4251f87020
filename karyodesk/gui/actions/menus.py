"""Builds the menus, the keys and the toolbar from the table, and keeps them in step with the view state."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QSizePolicy, QToolBar, QWidget

from karyodesk.gui.actions import table, typed_class
from karyodesk.gui.actions.action import Action, Context, Handler, Menu
from karyodesk.gui.actions.shortcut_sheet import native
from karyodesk.gui.state.view_state import Page
from karyodesk.gui.widgets import theme


class Commands:
    """`commands["Undo"]` is that row of the table as a QAction."""

    def __init__(self, window: QMainWindow, context: Context) -> None:
        self._context = context
        self._rows = [row for menu in table.MENUS for row in menu.actions()]
        self._actions = {row.name: self._make(row, window) for row in self._rows}
        self._conditions: list[tuple[QAction, tuple[Page, ...], Handler]] = []
        self.menus = {
            menu.name: self._fill(window.menuBar().addMenu(menu.title), menu) for menu in table.MENUS
        }
        self._recolour()
        self.toolbar = self._toolbar(window, table.TOOLBAR, Qt.ToolBarArea.TopToolBarArea)
        self.side_bar = self._toolbar(window, table.SIDE_BAR, Qt.ToolBarArea.LeftToolBarArea)
        self.side_bar.setObjectName("side")
        for name in table.ICON_ONLY:
            self[name].setPriority(QAction.Priority.LowPriority)
        typed = typed_class.TypedClass(context.session)
        self._class_keys = [window.addAction("", QKeySequence(key)) for key in typed_class.KEYS]
        for key, shortcut in zip(typed_class.KEYS, self._class_keys, strict=True):
            shortcut.triggered.connect(lambda _=False, key=key: typed.press(key))
        context.session.watch(lambda _: self._recolour(), "dark")
        context.session.changed.connect(self._follow)  # a row's conditions may ask about any field
        self._follow()

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def fit_toolbar(self, width: int) -> None:
        """In a narrow window the words go, the tools' first, rather than the last buttons."""
        bar, style, priority = self.toolbar, Qt.ToolButtonStyle, QAction.Priority
        for worded in (priority.NormalPriority, priority.LowPriority):
            for name in table.TOOL_BUTTONS:
                self[name].setPriority(worded)
            bar.setToolButtonStyle(style.ToolButtonIconOnly)  # makes the buttons measure themselves again
            bar.setToolButtonStyle(style.ToolButtonTextBesideIcon)
            if bar.sizeHint().width() <= width:
                return
        bar.setToolButtonStyle(style.ToolButtonIconOnly)

    def _make(self, row: Action, window: QWidget) -> QAction:
        def trigger() -> None:
            self._context.session.about_to_act.emit()
            row.run(self._context)
            if row.checked:  # Qt has moved the tick, though the change may have been refused
                self._follow()

        action = QAction(row.name, window, checkable=bool(row.checked), autoRepeat=row.repeats)
        action.triggered.connect(trigger)
        action.setShortcuts(QKeySequence.listFromString(row.keys) if row.keys else [])
        action.setIconText(name := row.name.removesuffix("…"))
        action.setToolTip(f"{name} ({native(row.key)})\n{row.help}" if row.keys else row.help)
        # On some desktops a window's menus are elsewhere, and their keys would not reach it.
        window.addAction(action)
        return action

    def _fill(self, widget: QMenu, menu: Menu) -> QMenu:
        group = QActionGroup(widget)
        for item in menu.items:
            if item is None:
                widget.addSeparator()
            elif isinstance(item, str):
                widget.addAction(self[item])
            elif isinstance(item, Menu):
                submenu = self._fill(widget.addMenu(item.title), item)
                if item.when:
                    self._conditions.append((submenu.menuAction(), item.pages, item.when))
            else:
                widget.addAction(action := self[item.name])
                if item.exclusive:
                    group.addAction(action)
                if item.when:
                    self._conditions.append((action, item.pages or menu.pages, item.when))
        if menu.listing:
            widget.aboutToShow.connect(partial(self._list, widget, menu))
        return widget

    def _list(self, widget: QMenu, menu: Menu) -> None:
        widget.clear()
        for text, run in menu.listing(self._context) if menu.listing else ():
            action = widget.addAction(text.replace("&", "&&"))
            action.setEnabled(bool(run))
            action.triggered.connect(lambda _=False, run=run: run())

    def _toolbar(
        self, window: QMainWindow, groups: Sequence[Sequence[str]], area: Qt.ToolBarArea
    ) -> QToolBar:
        bar, gap = QToolBar("Commands"), QWidget()
        window.addToolBar(area, bar)
        bar.setMovable(False)
        bar.setIconSize(QSize(18, 18))
        bar.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        for group in groups:
            if group is table.TOOLBAR[-1]:
                bar.addWidget(gap)
            elif bar.actions():
                bar.addSeparator()
            bar.addActions([self[name] for name in group])
        return bar

    def _recolour(self) -> None:
        for row in self._rows:
            if row.icon:
                self[row.name].setIcon(theme.icon(row.icon))

    def _follow(self) -> None:
        context, state = self._context, self._context.state
        for action, pages, applies in self._conditions:
            action.setEnabled(state.page in pages and bool(applies(context)))
        for shortcut in self._class_keys:
            shortcut.setEnabled(state.page in ("Cell", "Compare"))
        for row in self._rows:
            if row.checked:
                self[row.name].setChecked(bool(row.checked(context)))
        editor = state.editor
        for name, title in (("Undo", editor and editor.undo_title), ("Redo", editor and editor.redo_title)):
            self[name].setText(f"{name} {title}" if title else name)
