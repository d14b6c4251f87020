from collections import Counter
from pathlib import Path

from PySide6.QtGui import QKeySequence

from karyodesk.gui.actions import manual, typed_class
from karyodesk.gui.actions.table import MENUS
from karyodesk.gui.state.view_state import PAGES

ROWS = [row for menu in MENUS for row in menu.actions()]


def test_the_manual_lists_the_table_as_it_is():
    page = Path(__file__).parents[3] / "docs" / "reference" / "actions.md"
    assert page.read_text(encoding="utf-8") == manual.page(), manual.__doc__


def test_every_entry_in_the_manual_is_explained():
    rows = [line for line in manual.page().splitlines() if line.count(" | ") == 2 and "What it" not in line]
    assert rows and [line for line in rows if not line.endswith(". |")] == []


def test_no_two_actions_share_a_name_or_a_key_on_one_page():
    """Qt would answer a shared key with neither action."""
    for page in PAGES:
        rows = [r for menu in MENUS for r in menu.actions() if not r.when or page in (r.pages or menu.pages)]
        keys = [key for row in rows if row.keys for key in row.keys.split("; ")] + list(typed_class.KEYS)
        for each in (Counter(QKeySequence(k).toString() for k in keys), Counter(row.name for row in ROWS)):
            assert "" not in each
            assert [name for name, times in each.items() if times > 1] == []
