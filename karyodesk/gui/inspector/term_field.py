"""The ISCN of what is being recorded, with terms to start from, and its doubt and origin."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPushButton, QVBoxLayout, QWidget

from karyodesk.gui.widgets import theme
from karyodesk.gui.widgets.forms import Choice
from karyodesk.iscn.karyotype import Term, Variant
from karyodesk.model import findings, variants
from karyodesk.model.edits import EditError

ORIGINS = {
    "": "No origin",
    "c": "c, constitutional",
    "mat": "mat, maternal",
    "pat": "pat, paternal",
    "inh": "inh, inherited",
    "dn": "dn, de novo",
    "dmat": "dmat, part of the mother's",
    "dpat": "dpat, part of the father's",
    "dinh": "dinh, part of a parent's",
    "c?": "c?, perhaps constitutional",
}


class TermField(QWidget):
    """The text is what counts. The other controls follow it, and rewrite it."""

    edited = Signal()  # it says another change, by typing or from an offer
    qualified = Signal()  # it says something else of the same change

    def __init__(self, offers: Iterable[str] = ()) -> None:
        super().__init__()
        self.text = QLineEdit(placeholderText="Or type it, as in del(5)(q13q33)")
        self.text.setAccessibleName("ISCN term")
        self.doubted, self.origin = QCheckBox("Doubtful (?)"), Choice(ORIGINS, "")
        self.origin.view().setMinimumWidth(self.origin.sizeHint().width())
        self.origin.setMaximumWidth(self.fontMetrics().horizontalAdvance(ORIGINS["c"]) + 40)
        self.variant = QCheckBox("A normal variant")
        self.variant.setToolTip("It is noted, and stays out of the karyotype.")
        self.offers = {text: QPushButton(text, autoDefault=False) for text in offers}
        for text, button in self.offers.items():
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.clicked.connect(partial(self.set_text, text))
        line, layout = theme.row(self.text, self.variant, self.doubted, self.origin), QVBoxLayout(self)
        line.setSpacing(10)
        layout.setContentsMargins(0, 0, 0, 0)
        if self.offers:
            layout.addLayout(theme.row(theme.label("Start from", "quiet"), *self.offers.values(), None))
        layout.addLayout(line)
        self.text.textEdited.connect(self._typed)
        self.doubted.clicked.connect(self._qualify)
        self.origin.activated.connect(self._qualify)
        self.variant.clicked.connect(self.qualified)
        self.setFocusProxy(self.text)

    @property
    def term(self) -> Term | None:
        """None while the text is no ISCN."""
        with suppress(EditError):
            return findings.statement(self.text.text())
        return None

    def set_text(self, text: str) -> None:
        self.text.setText(text)
        self._typed()

    def set_change(self, text: str) -> None:
        """The doubt and origin stay as they are."""
        self.text.setText(text)
        self._offer_variant()
        self._qualify()

    def _typed(self) -> None:
        if term := self.term:
            self.doubted.setChecked(term.doubtful)
            self.origin.choose(term.origin if term.origin in ORIGINS else "c?")
        self._offer_variant()
        self.edited.emit()

    def _offer_variant(self) -> None:
        term = self.term
        self.variant.setVisible(bool(term and variants.class_of(term)))
        self.variant.setEnabled(not isinstance(term, Variant))
        self.variant.setChecked(bool(term and variants.is_usual(term)))

    def _qualify(self) -> None:
        if term := self.term:
            self.text.setText(str(replace(term, doubtful=self.doubted.isChecked(), origin=self.origin.value)))
        self.qualified.emit()
