"""What the table of actions is made of."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Concatenate, ParamSpec

from PySide6.QtWidgets import QWidget

from karyodesk.editor.user_data import UserData
from karyodesk.gui.bench.page import BenchPage
from karyodesk.gui.files.cases import Cases
from karyodesk.gui.findings.page import FindingsPage
from karyodesk.gui.help.context_help import ContextHelp
from karyodesk.gui.lab.staff import Staff
from karyodesk.gui.report.reporter import Reporter
from karyodesk.gui.review.navigator import ReviewNavigator
from karyodesk.gui.start.worklist import Worklist
from karyodesk.gui.state.preferences import Preferences
from karyodesk.gui.state.session import Session
from karyodesk.gui.state.view_state import Page, ViewState

if TYPE_CHECKING:
    from karyodesk.gui.workspace.panes import Workspace  # it brings napari along

P = ParamSpec("P")


@dataclass(frozen=True)
class Context:
    """All that an action may work on."""

    window: QWidget
    session: Session
    user_data: UserData
    preferences: Preferences
    cases: Cases
    staff: Staff
    reporter: Reporter
    navigator: ReviewNavigator
    workspace: Callable[[], Workspace]
    findings: Callable[[], FindingsPage]
    bench: Callable[[], BenchPage]
    teach: Callable[[], None]
    help: ContextHelp
    worklist: Worklist

    @property
    def state(self) -> ViewState:
        return self.session.state


Handler = Callable[[Context], object]


@dataclass(frozen=True)
class Action:
    name: str
    keys: str  # with "; " between them; the menu shows the first
    help: str  # a sentence for the manual and the tooltip
    run: Handler
    when: Handler | None = None
    checked: Handler | None = None
    icon: str = ""
    pages: tuple[Page, ...] = ()  # those on which it works, if not its menu's
    exclusive: bool = False  # of those in its menu, one is checked
    repeats: bool = True  # while its key is held

    @property
    def key(self) -> str:
        return self.keys.partition("; ")[0]


@dataclass(frozen=True)
class Menu:
    title: str
    items: tuple[Action | Menu | str | None, ...]  # a name repeats another menu's action; None is a line
    pages: tuple[Page, ...] = ("Cell",)  # the other pages are left its keys
    when: Handler | None = None
    help: str = ""  # with this, the manual gives a submenu one line for all its items
    listing: Callable[[Context], Iterable[tuple[str, Callable[[], object] | None]]] | None = None

    @property
    def name(self) -> str:
        return self.title.replace("&", "")

    def actions(self) -> Iterator[Action]:
        for item in self.items:
            if isinstance(item, Menu):
                yield from item.actions()
            elif isinstance(item, Action):
                yield item


def on(gesture: Callable[Concatenate[Session, P], object], *args: P.args, **kwargs: P.kwargs) -> Handler:
    """Makes a gesture on the session."""
    return lambda context: gesture(context.session, *args, **kwargs)
