"""A dialog of fields. It stays open, with what was typed, until that is stored or the reader cancels."""

import re
from collections.abc import Mapping
from datetime import date
from typing import Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from karyodesk.gui.widgets import theme
from karyodesk.gui.widgets.scrolling import Dialog
from karyodesk.model.edits import EditError
from karyodesk.model.record import EARLIEST_YEAR
from karyodesk.progress import Cancelled

T = TypeVar("T")


class Form(Dialog):
    def __init__(self, parent: QWidget, title: str, verb: str = "Save") -> None:
        super().__init__(parent, title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(480)
        self.rows = QFormLayout()
        self.fault = theme.paragraph("fault")
        self._buttons = buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.save = buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self.save.setObjectName("primary")
        buttons.accepted.connect(self._submit)
        buttons.rejected.connect(self.reject)
        self.body = QVBoxLayout()
        layout = QVBoxLayout(self.content)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(self.rows)
        layout.addLayout(self.body, 1)
        self.outer.setContentsMargins(18, 16, 18, 14)
        self.outer.addWidget(self.fault)

    def open(self) -> None:
        """The buttons join last, so that the keyboard starts in the first field and Enter does not cancel."""
        self.outer.addWidget(self._buttons)
        self.save.setDefault(True)
        super().open()

    def view_only(self, why: str) -> None:
        """If there is a `why`, nothing can be typed that could not be stored."""
        if why:
            self.outer.insertWidget(0, theme.paragraph("notice", why))
            self.save.hide()
            self._buttons.button(QDialogButtonBox.StandardButton.Cancel).setText("Close")
            for field in self.findChildren(QWidget):
                if isinstance(field, QLineEdit | QPlainTextEdit):
                    field.setReadOnly(True)

    def store(self) -> bool:
        """Returns whether it is on disk. An EditError says what the reader must mend first."""
        raise NotImplementedError

    def _submit(self) -> None:
        try:
            if self.store():
                self.accept()
        except Cancelled:
            self.fault.setText("It was cancelled before it was finished.")
        except EditError as error:
            self.fault.setText(str(error))


class Choice(QComboBox, Generic[T]):
    """Keeps the values itself, since Qt would convert them."""

    def __init__(self, options: Mapping[T, str], current: T) -> None:
        super().__init__()
        self._values = list(options)
        self.addItems(list(options.values()))
        self.choose(current)

    @property
    def value(self) -> T:
        return self._values[self.currentIndex()]

    def choose(self, value: T) -> None:
        self.setCurrentIndex(self._values.index(value))


def typed_date(label: str, text: str) -> date | None:
    """The year comes first, since 03/04 is March in one lab and April in the next."""
    if not text.strip():
        return None
    try:
        found = date(*map(int, re.split(r"[-/.]", text)))
        if found.year < EARLIEST_YEAR:
            raise ValueError(text)
    except (ValueError, TypeError, OverflowError) as error:
        raise EditError(f"{label}: write a date as year, month and day, as in 2024-03-31.") from error
    return found
