"""Two cases of 20 real cells from the folder to the analyst's signature, and the gestures that this takes.

python -m karyodesk.benchmarks.case.whole DATA_DIR
"""

import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QPoint

from karyodesk.benchmarks import BenchmarkError, accuracy, gestures_launch
from karyodesk.benchmarks.case import cells, findings
from karyodesk.benchmarks.case.cells import PHILADELPHIA, Labelled
from karyodesk.benchmarks.case.hand import CountingHand
from karyodesk.benchmarks.gestures_hand import window_in
from karyodesk.gui.case.case_form import CaseForm
from karyodesk.gui.case.settle_form import SettleForm
from karyodesk.gui.state.view_state import Tool
from karyodesk.model import clearing
from karyodesk.model.case import LABELS
from karyodesk.model.record import NEOPLASTIC
from karyodesk.model.report import Letterhead
from karyodesk.model.settlement import Kind
from karyodesk.model.status import status

CELLS, PASSPHRASE = 20, "words for a benchmark"
MALE = "46,XY"
# What the labels let the analyst settle with its first reason. Any other check ends the run.
MISREAD: set[Kind] = {
    "recurring_change",
    "proposed_other_sex",
    "many_gains",
    "many_losses",
    "recurring_aside",
    "recurring_flag",
    "open_flags",
    "unclearable",
}


def run(data: Path) -> dict[str, float]:
    figures: dict[str, float] = {}
    for name, case in cases(data).items():
        counted = gestures(*case)
        figures |= {f"{name}_{stage}": n for stage, n in {"gestures": counted.total(), **counted}.items()}
    return figures


def cases(data: Path) -> dict[str, tuple[dict[Path, Labelled], str]]:
    """No public case has 20 cells, so these are made of the male cells of several people."""
    normal, abnormal = _males(data / "passau", "normal"), _males(data / "clinic", "structural")
    if len(normal) < CELLS:
        raise BenchmarkError(f"{data} holds fewer than {CELLS} normal male cells in passau")
    rest = CELLS - len(abnormal)
    return {
        "normal": (dict(normal[:CELLS]), f"{MALE}[{CELLS}]"),
        "philadelphia": (
            dict(abnormal + normal[:rest]),
            f"{MALE},{PHILADELPHIA}[{len(abnormal)}]/{MALE}[{rest}]",
        ),
    }


def gestures(labelled: Mapping[Path, Labelled], karyotype: str) -> Counter[str]:
    """By stage. The run counts only if it ends in a signature under that karyotype."""
    with tempfile.TemporaryDirectory() as folder, window_in(Path(folder, "lab")) as timed:
        hand = CountingHand(timed.window)
        (slide := Path(folder, "slide")).mkdir()
        for path in labelled:
            shutil.copy(path, slide)
        signed = Analyst(hand, {path.name: each for path, each in labelled.items()}).work_through(slide)
    if signed != karyotype:
        raise BenchmarkError(f"a case was signed as {signed}, and not as {karyotype}")
    return hand.gestures


def _males(folder: Path, finding: str) -> list[tuple[Path, Labelled]]:
    return [
        (path, Labelled(truth))
        for path, truth in sorted(accuracy.load(folder / accuracy.SPLIT).items())
        if truth.finding == finding and any(LABELS[each["category_id"] - 1] == "Y" for each in truth.labels)
    ]


class Analyst:
    """Is signed in, in a lab that is set up. They act on nothing before it is on the screen."""

    def __init__(self, hand: CountingHand, labelled: Mapping[str, Labelled]) -> None:
        self._hand, self._session, self._labelled = hand, hand.session, labelled
        window = hand.window
        self._screen = window.case_screen
        window.user_data.keep_letterhead(Letterhead("Benchmark"))
        window.staff.sign_in(window.staff.lab.add("Analyst", ("analyst",), PASSPHRASE, None))

    def work_through(self, slide: Path) -> str:
        """Returns the karyotype that was signed."""
        self._open(slide)
        findings.decide(self._hand, self._labelled)
        self._go_through_cells()
        self._compare()
        self._conclude()
        return self._sign()

    def _open(self, slide: Path) -> None:
        hand, session = self._hand, self._session
        hand.stage = "opening"
        hand.drop(slide)
        for done in range(len(self._labelled)):
            hand.until(lambda: sum(cell.analysed for cell in session.case.cells) > done)  # noqa: B023
        hand.until(lambda: not session.engine.waiting())
        hand.press("F2")
        form = hand.dialog(CaseForm)
        hand.write("Benchmark")
        hand.press("Tab")
        hand.write("1")
        if any(each.truth.involved for each in self._labelled.values()):
            hand.choose(form.study_type, hand.window.user_data.lab().study_types.index(NEOPLASTIC))
        hand.press("Return")
        if hand.cell is not session.state.order[0]:
            hand.click_row(hand.window.workspace.cells, 0)

    def _go_through_cells(self) -> None:
        hand, session = self._hand, self._session
        hand.stage = "reviewing"
        hand.press("Ctrl+B")
        while session.state.page == "Cell" and not status(hand.cell):
            work = cells.count if session.state.tool is Tool.COUNT else cells.analyse
            work(hand, self._labelled[hand.cell.name])
            findings.decide(hand, self._labelled)

    def _compare(self) -> None:
        """Every flag that is still open is a false one, since the true changes are recorded."""
        hand, session, bench = self._hand, self._session, self._screen.compare
        hand.stage = "comparing"
        if session.state.page != "Compare":
            hand.press("Ctrl+2")
        for _ in range(2 * len(LABELS)):
            if not any(each.following for each in clearing.progress(session.case).values()):
                return
            hand.until(lambda: bench.lineup.is_ready)
            if any(c.open_flag for card in bench.lineup.cards for c in card.cell.in_class(bench.label)):
                hand.stage = "flags"
                hand.press("Shift+D")
                hand.until(lambda: bench.lineup.is_ready)
            hand.stage = "comparing"
            hand.press("Space")
        raise BenchmarkError("the classes could not be cleared")

    def _conclude(self) -> None:
        hand, page = self._hand, self._screen.result
        hand.stage = "concluding"
        hand.press("Ctrl+3")
        if page.counted.confirm.isVisible():
            hand.click(page.counted.confirm)
        for number, row in enumerate(page.counted.list.rows):
            if not row.detail.startswith("In "):
                hand.click_row(page.counted.list, number)
                menu = page.counted.menu
                [clone] = [action for action in menu.actions() if action.text() == MALE]
                hand.click(menu, menu.actionGeometry(clone).center())
        hand.click(page.interpretation)
        hand.write("As the karyotype says.")
        hand.press("Ctrl+4")
        hand.stage, listed = "settling", self._screen.report.checks
        while check := next((each for each in listed.checks if each.is_open), None):
            if check.kind not in MISREAD:
                raise BenchmarkError(f"the analyst has no answer to a check: {check.kind}")
            hand.follow(listed.items[0], "settle")
            reason = list(hand.dialog(SettleForm).answers)[-len(check.reasons)]
            hand.click(reason, QPoint(8, reason.height() // 2))
            hand.press("Return")

    def _sign(self) -> str:
        hand, editor = self._hand, self._session.editor
        hand.stage = "signing"
        hand.click(self._screen.report.analyst)
        hand.write(PASSPHRASE)
        hand.press("Return")
        if not (editor and editor.signatures.reports):
            raise BenchmarkError("the report could not be signed")
        return editor.signatures.reports[-1].content.karyotype


if __name__ == "__main__":
    with gestures_launch.display():
        for key, value in run(Path(sys.argv[1])).items():
            print(key, value)
