import csv
from contextlib import nullcontext
from dataclasses import replace

import numpy as np
import tifffile
from PIL import Image
from PySide6.QtCore import QPointF

from karyodesk.assays.chromatin.records import NUCLEI
from karyodesk.assays.dose import assay as dose
from karyodesk.assays.dose.records import CALIBRATION, SCORING
from karyodesk.assays.mfish.assay import FISH
from karyodesk.assays.mfish.records import PAINT
from karyodesk.editor.editor import Editor
from karyodesk.editor.stacks import Intake
from karyodesk.gui.inspector.abnormality_dialog import AbnormalityDialog
from karyodesk.model import checks
from karyodesk.storage import anonymous
from tests import painted, signers, standin
from tests.assays.dose.iaea import TABLE
from tests.gui.hand import cancelling


def start(hand, command, *paths):
    hand.window.commands[command].trigger()
    hand.type_file_name(" ".join(f'"{path}"' for path in paths))
    hand.settle()
    return hand.window.case_screen.assay


def in_field(hand, page, point):
    return hand.on(page.field, page.field.view().map(QPointF(point[1], point[0])))


def anonymous_copy(hand):
    path, editor = hand.folder / "copy.karyo", hand.session.editor
    anonymous.write(editor.case, editor.pixels, path)
    assert b"secret" not in path.read_bytes()
    return Editor.open(path, read_only=True)


def test_only_confirmed_dicentrics_in_finished_cells_give_a_dose(launch, monkeypatch):
    hand = launch()
    hand.drop(hand.image("secret.png"))
    hand.settle()
    screen = hand.window.case_screen
    assert not screen.tabs.isTabVisible(5)
    hand.window.commands["Score Dicentrics"].trigger()
    hand.settle()
    page, offered = screen.assay, SCORING.of(hand.cell).undecided
    assert screen.tabs.isTabVisible(5) and page.isVisible() and offered

    hand.keys("Space")
    assert "confirm or reject each" in hand.remark and not SCORING.of(hand.cell).finished
    hand.keys(*["N"] * offered)
    hand.click(in_field(hand, page, standin.DEBRIS))
    hand.keys("3")
    assert SCORING.of(hand.cell).dicentrics == 2 and not hand.session.editor.content.findings.cells
    hand.keys("Ctrl+Z", "Y", "Space")
    assert hand.session.editor.content.findings.cells == (0, 1)
    assert "No dose yet: no calibration" in page.sheet.accessibleDescription()

    table = hand.folder / "secret.csv"
    for text in ("dose,cells\n", TABLE):
        table.write_text(text)
        hand.click(hand.on(page.calibrate))
        hand.type_file_name(table)
        assert text == TABLE or "no line names the columns" in hand.answer()
    shown = page.sheet.accessibleDescription()
    assert "3.817 Gy" in shown and "Dispersion cannot be tested" in shown

    details = replace(hand.session.case.record, patient="Test Patient", interpretation="Exposed.")
    hand.session.set_record("Details", details)
    hand.window.user_data.keep_letterhead(signers.LETTERHEAD)
    hand.keys("Ctrl+1", "Ctrl+Return", "Ctrl+4")  # accepted outlines are no karyotype
    assert not hand.cell.unreviewed and not hand.session.editor.content.karyotype
    hand.settle_checks()
    assert [check.kind for check in screen.report.checks.checks] == ["too_few_for_dose"]
    assert not screen.report.analyst.isEnabled()
    monkeypatch.setattr(dose, "TRIAGE", (1, 1))  # which spares scoring 49 more cells
    hand.session.set_record("Details", replace(details, interpretation="Heavily exposed."))
    hand.settle_checks()
    hand.sign(screen.report.analyst, "Analyst A")
    hand.sign(screen.report.reviewer, "Reviewer B")
    first, second = hand.export_report(hand.folder / "report.pdf")
    assert "Final report" in first and "3.817 Gy" in first and "serves for triage" in first
    assert "Karyotype" not in first and "Confirmed dicentrics" in second
    with anonymous_copy(hand) as copy:
        assert copy.content.findings.cells == (0, 1) and CALIBRATION.of(copy.case.record).points

    signed = hand.session.case
    hand.keys("Ctrl+5")
    hand.click(in_field(hand, page, standin.DEBRIS))
    hand.keys("N")
    assert hand.session.case is signed and "until an amendment is opened" in hand.remark
    path = hand.session.editor.path
    hand.window.cases.close()
    hand.window.cases.open_case(path)
    assert page.isVisible() and screen.signed.text() == "Signed, revision 1"


def test_a_change_of_colour_is_proposed_and_recorded(launch):
    hand = launch("tests.gui.painted_engine:Analyzer")
    stack, cell = hand.folder / "secret.tif", painted.painted_cell(("4", "9"))
    cell.write_tiff(stack)
    page = start(hand, "M-FISH…", stack)
    assert hand.cell.in_colour and PAINT.of(hand.cell).kit == "Vysis"
    assert hand.session.editor.image(hand.cell.sources[0].digest) == stack.read_bytes()
    assert page.prompt.text() == "Proposed: t(4;9), seen in both partners."
    first, *_, last = hand.export_report(hand.folder / "draft.pdf")
    assert "DAPI, M-FISH" in first and "Proposed, not reviewed: t(4;9)" in last

    hand.keys("N")
    assert "accepted as normal" in page.sheet.accessibleDescription()
    hand.keys("Ctrl+Z", "Y")
    hand.fill(hand.dialog(AbnormalityDialog), {})
    assert sorted((c.label, c.abnormality) for c in hand.cell.unusual) == [
        (label, "t(4;9)(?;?)") for label in "49"
    ]
    with anonymous_copy(hand) as copy:
        [same] = copy.case.cells
        assert not same.sources and len(PAINT.of(same).layers) == len(PAINT.of(hand.cell).layers)
        on = cell.classes > 0
        assert np.array_equal(
            copy.pixels(same.colours)[on], hand.session.editor.pixels(hand.cell.colours)[on]
        )

    hand.drop(stack)
    assert "already in the case" in hand.answer()
    hand.window.cases.open_for(FISH, cell.write_files(hand.folder)[:2], None)
    hand.wait(lambda: not PAINT.of(hand.cell))
    assert hand.cell.in_colour and hand.session.state.page == "Cell"
    hand.keys("Ctrl+Shift+C")
    assert not hand.cell.in_colour


def test_a_page_that_is_first_shown_in_a_finished_case_is_filled(launch):
    hand = launch("tests.gui.painted_engine:Analyzer")
    painted.painted_cell(("4", "9")).write_tiff(stack := hand.folder / "dyes.tif")
    start(hand, "M-FISH…", stack)
    path = hand.session.editor.path
    hand.window.close()
    hand = launch("tests.gui.painted_engine:Analyzer")
    hand.window.cases.open_case(path)
    hand.session.show_page("Assay")
    page = hand.window.case_screen.assay
    assert page.cells.count() == 1 and len(page.karyogram.page.placements) == len(hand.cell.chromosomes) > 0


def test_another_kit_is_read_from_its_table_while_the_window_answers(launch, monkeypatch):
    hand, table = launch("tests.gui.painted_engine:Analyzer"), "M-FISH with Another Kit…"
    dyes = " ".join(
        f'"{path}"' for path in painted.painted_cell(("4", "9"), painted.OWN_KIT).write_files(hand.folder)
    )
    (path := hand.folder / "Own.csv").write_text("Chromosome;FITC\n1;x")
    hand.window.commands[table].trigger()
    hand.type_file_name(path)
    assert "Own.csv: chromosome 2 is missing" in hand.answer()

    for cancelled in (True, False):
        hand.window.commands[table].trigger()
        hand.type_file_name(painted.write_own_table(path))
        with cancelling(Intake, "take") if cancelled else nullcontext():
            hand.type_file_name(dyes)
        assert bool(hand.session.editor) != cancelled
    hand.settle()
    assert len(list((hand.folder / "data").rglob("*.karyo"))) == 1
    page = hand.window.case_screen.assay
    assert page.prompt.text() == "Proposed: t(4;9), seen in both partners."
    assert "Own: DEAC, FITC, Cy3, Cy3.5, Cy5" in page.sheet.accessibleDescription()


def test_nuclei_are_confirmed_redrawn_and_tabulated(launch):
    hand = launch()
    single, stack = hand.folder / "secret 1.png", hand.folder / "secret 2.tif"
    Image.fromarray(painted.pap_cell()[0]).save(single)
    tifffile.imwrite(stack, np.array([painted.pap_cell(seed=1)[0]] * 2), photometric="rgb")
    page = start(hand, "Chromatin Texture…", single, stack)
    assert [len(NUCLEI.of(cell)) for cell in hand.session.case.cells] == [1, 1]
    assert "nothing_reviewed" in [check.kind for check in checks.of_case(hand.session.case)]

    proposed = NUCLEI.of(hand.cell)
    hand.drag(*(in_field(hand, page, point) for point in ((46, 46), (46, 86), (86, 86), (86, 46))))
    [drawn] = NUCLEI.of(hand.cell)
    assert drawn.confirmed and abs(dict(drawn.features)["area_px"] - 41**2) < 100
    hand.keys("Ctrl+Z")
    assert NUCLEI.of(hand.cell) == proposed
    hand.keys("Y", "N")
    assert [NUCLEI.of(cell)[0].confirmed for cell in hand.session.case.cells] == [True, False]

    hand.click(hand.on(page.by_nucleus))
    hand.type_file_name(table := hand.folder / "nuclei.csv")
    [row] = csv.DictReader(table.read_text("utf-8-sig").splitlines())
    assert row["image"] == "secret 1.png" and float(row["area_px"]) == proposed[0].outline.area
    first, second = hand.export_report(hand.folder / "report.pdf")
    assert "1 nucleus measured" in first and "not a diagnosis" in first and "Margination" in second
    with anonymous_copy(hand) as copy:
        assert NUCLEI.of(copy.case.cells[0])[0].confirmed
