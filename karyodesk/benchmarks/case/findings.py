"""The simulated analyst on the Findings page: they record what the labels bear out, and reject the rest."""

from collections.abc import Mapping

from PySide6.QtCore import QPointF

from karyodesk.benchmarks import BenchmarkError
from karyodesk.benchmarks.case.cells import PHILADELPHIA, Labelled
from karyodesk.benchmarks.case.hand import CountingHand
from karyodesk.gui.findings.copies import Copies
from karyodesk.model.case_findings import Sighting

MOST_VERDICTS = 12


def decide(hand: CountingHand, labelled: Mapping[str, Labelled]) -> None:
    """Whenever the tab names an open finding. They then go back to the page that they came from."""
    session, page, before = hand.session, hand.window.case_screen.findings, hand.session.state.page
    hand.stage = "findings"
    for _ in range(MOST_VERDICTS):
        if not any(found.open_cells for found in session.state.findings):
            break
        if session.state.page != "Findings":
            hand.press("Ctrl+F")
        while not (page.finding and page.finding.open_cells):
            hand.press("Down")
        sightings, true = {s.cell: s for s in page.finding.sightings}, page.finding.term == PHILADELPHIA
        ticked = False
        while True:
            hand.until(lambda: page.copies.is_ready)
            for cell in [card.cell for card in page.copies.cards if true]:
                wanted = {c.id for c in labelled[cell.name].derivatives(cell)}
                ticked |= _mark(hand, page.copies, sightings[cell.id], wanted)
            # A true one is looked for in every cell, and a false one is seen in those that seem to show it.
            if all(page.copies.was_seen(c) for c in page.copies.cells if true or sightings[c.id].shows):
                break
            hand.press("Space")
        hand.press("Return" if ticked else "Shift+D")
    else:
        raise BenchmarkError("the findings could not be decided")
    if session.state.page != before:
        hand.press({"Cell": "Ctrl+1", "Compare": "Ctrl+2"}[before])


def _mark(hand: CountingHand, copies: Copies, sighting: Sighting, wanted: set[int]) -> bool:
    """Returns whether the cell is left ticked. One whose derivatives are not on its card is left out."""
    if sighting.settled:
        return False
    has_it = len(wanted) == 2 and wanted <= {f.chromosome.id for f, _ in copies.placed(sighting.cell)}
    others = wanted.difference(sighting.ids) if has_it else set()
    for other in others:
        [box] = [box for figure, box in copies.placed(sighting.cell) if figure.chromosome.id == other]
        hand.click(copies.viewport(), box.center())
        hand.until(lambda: copies.is_ready)
    if not others and has_it != sighting.shows:
        [card] = [card for card in copies.cards if card.cell.id == sighting.cell]
        hand.click(copies.viewport(), QPointF(card.box.center().x(), card.box.top() + 10))
        hand.until(lambda: copies.is_ready)
    return has_it
