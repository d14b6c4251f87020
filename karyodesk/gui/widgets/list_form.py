"""A dialog that edits a list of records: the list on the left, and the chosen one's fields beside it."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from PySide6.QtWidgets import QFormLayout, QPushButton, QVBoxLayout, QWidget

from karyodesk.gui.widgets import theme
from karyodesk.gui.widgets.forms import Form
from karyodesk.gui.widgets.rows import Row, RowList

T = TypeVar("T")


class ListForm(Form, Generic[T]):
    """A subclass adds its `fields`, and then calls `begin`."""

    def __init__(self, parent: QWidget, title: str, blank: T) -> None:
        super().__init__(parent, title)
        self._blank, self._items, self._chosen = blank, list[T](), -1
        self.list, self._pane = RowList(), QWidget()
        self.list.setAccessibleName(title)
        self.list.setFixedWidth(240)
        self.add, self.remove = (QPushButton(verb, autoDefault=False) for verb in ("Add", "Remove"))
        self.fields = QFormLayout(self._pane)
        left = QVBoxLayout()
        left.addWidget(self.list)
        left.addLayout(theme.row(self.add, self.remove))
        both = theme.row(self._pane)
        both.insertLayout(0, left)
        self.body.addLayout(both, 1)
        self.list.currentRowChanged.connect(self._choose)
        self.add.clicked.connect(self._add)
        self.remove.clicked.connect(
            lambda: self._put(self.items[: self._chosen] + self.items[self._chosen + 1 :])
        )
        self.resize(800, 480)

    def show_item(self, item: T) -> None:
        raise NotImplementedError

    def typed(self) -> T:
        raise NotImplementedError

    def row(self, item: T) -> Row:
        raise NotImplementedError

    def begin(self, items: Sequence[T], first: QWidget) -> None:
        self._pane.setFocusProxy(first)
        self._put(list(items))
        if not items:
            self._add()

    @property
    def items(self) -> list[T]:
        """With what is typed."""
        return [self.typed() if n == self._chosen else item for n, item in enumerate(self._items)]

    @property
    def filled(self) -> tuple[T, ...]:
        return tuple(item for item in self.items if item != self._blank)

    def _add(self) -> None:
        self._put([*self.items, self._blank], len(self._items))
        self._pane.setFocus()

    def _put(self, items: list[T], chosen: int = 0) -> None:
        self.list.setCurrentRow(-1)
        self._items = items
        self.list.show_rows(list(map(self.row, items)))
        self.list.setCurrentRow(chosen)

    def _choose(self, chosen: int) -> None:
        self._items, self._chosen = self.items, chosen
        self.list.show_rows(list(map(self.row, self._items)))
        self.show_item(self._items[chosen] if chosen >= 0 else self._blank)
        for widget in (self._pane, self.remove):
            widget.setEnabled(chosen >= 0)
