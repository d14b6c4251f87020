"""From a folder of cells to the signed report, through the real window."""

from datetime import date

import pytest

from karyodesk.gui.case.case_form import CaseForm
from karyodesk.gui.cells.cell_form import CellForm
from karyodesk.gui.lab.lab_form import LabForm
from karyodesk.model import counting
from karyodesk.model.record import Counts
from karyodesk.model.result import result
from karyodesk.model.status import status
from tests import signers, simulated, standin

MOSAIC = "mos 47,XX,+21[6]/46,XX[14]"
ANALYSED = ["45,XX,-8", "45,XX,-17", *["47,XX,+21"] * 3, *["46,XX"] * 3]
COUNTED = [*["47,XX,+21"] * 3, *["46,XX"] * 9]


@pytest.fixture
def mosaic(launch, tmp_path):
    """The twenty cells, worked up to the Result page."""
    for number, karyotype in enumerate(ANALYSED + COUNTED, 1):
        simulated.write_cell(tmp_path / "slide" / f"{number}.png", karyotype, number)
    hand = launch(simulated.ANALYZER)
    hand.drop(tmp_path / "slide")
    hand.settle()
    assert result(hand.session.case).counts == Counts()
    for number in range(1, len(ANALYSED) + 1):
        hand.turn_to(f"{number}.png")
        hand.keys("Ctrl+Return", *["Ctrl+K", "Ctrl+B"] * (number in (3, 6)))
    hand.turn_to("9.png")
    hand.keys("Q", *["Return"] * len(COUNTED), "Ctrl+3")
    page = hand.window.case_screen.result
    assert page.karyotype.field.text() == "mos 47,XX,+21[3]/46,XX[5]"
    hand.click(hand.on(page.counted.confirm))
    return hand


def test_a_mosaic_with_two_random_losses_ends_on_a_signed_report(mosaic, tmp_path):
    hand, screen = mosaic, mosaic.window.case_screen
    field, found = screen.result.karyotype, result(hand.session.case)
    assert field.field.text() == found.karyotype == MOSAIC
    assert (found.counts, found.owed) == (Counts(20, 8, 2), Counts())
    assert found.loose_ends[0] == "Still to be cleared band by band, in 2 cells: 1 to 22 and X."
    assert "20 of 20 counted ✓" in screen.progress.text()
    assert "1.png is 45,XX,-8: a random loss" in screen.result.basis.text()
    listed = [cell.name for cell in hand.session.state.order]
    scores = [row.meter for row in hand.window.workspace.cells.rows]
    assert scores == sorted(scores, reverse=True) and scores[0] > scores[-1]

    hand.write(field.field, "mos 46,XX,+21[7]/46,XX[14]")
    assert "what is listed makes 47" in field.errors.text() and not field.repair.isVisible()
    hand.write(field.field, "mos 47,XX;+21[7]/46,XX[14]")
    hand.keys("Return")
    assert not result(hand.session.case).karyotype
    hand.click(hand.on(field.repair))
    assert not field.errors.isVisible()
    assert "written with 7 cells, but there are 6" in field.disagreements.text()
    hand.click(hand.on(field.revert))
    hand.write(screen.result.interpretation, "Mosaic trisomy 21.")
    hand.keys("Ctrl+4")
    page = screen.report
    assert [check.kind for check in page.checks.checks] == ["uncleared", "no_patient", "no_laboratory"]
    hand.keys("Ctrl+2")
    hand.clear_classes(23)
    hand.window.user_data.keep_letterhead(signers.LETTERHEAD)
    hand.keys("Ctrl+4")
    assert "name or number" in page.checks.items[0].text() and not page.analyst.isEnabled()
    hand.keys("F2")
    form = hand.dialog(CaseForm)
    hand.fill(form, {form.fields["patient"]: "Test Patient"})
    assert "DRAFT" in hand.export_report(tmp_path / "draft.pdf")[0]
    assert not page.reviewer.isEnabled()
    hand.sign(page.analyst, "Analyst A")
    hand.sign(page.reviewer, "Reviewer B")
    first, second = hand.export_report(tmp_path / "report.pdf")
    for said in (MOSAIC, "Final report", "Mosaic trisomy 21.", "Analyst A", "Reviewer B", "Page 1 of 2"):
        assert said in first
    for said in ("Karyogram of 3.png", "47,XX,+21", "Karyogram of 6.png", "Test Patient", "Revision 1"):
        assert said in second
    assert "DRAFT" not in first + second
    hand.amend("Analyst A", "A cell is to go.")
    hand.keys("Ctrl+1")
    hand.turn_to(listed[4])
    hand.window.commands["Remove Cell"].trigger()
    assert hand.cell.name == listed[5]
    hand.keys("Ctrl+Z", "Ctrl+W")

    cases = hand.window.start.cases
    for query, rows in (("+8", 0), ("TRISOMY +21[6]", 1)):
        hand.write(cases.search, query)
        assert len(hand.listed()) == rows
    hand.keys("Return")
    assert (result(hand.session.case).karyotype, hand.session.case.record.interpretation) == (
        MOSAIC,
        "Mosaic trisomy 21.",
    )
    assert screen.signed.text() == "Amending revision 1"


def test_counting_by_clicks(hand):
    bar = hand.window.workspace.pane.count
    hand.keys("Q", "Ctrl+K")
    hand.settle()
    assert (bar.number.text(), status(hand.cell)) == ("9", None)
    assert not hand.window.workspace.inspector.isVisible()
    hand.click(hand.in_metaphase(counting.dots(hand.cell)[0].at))
    assert bar.number.text() == "8"
    hand.click(hand.on(bar.clear))
    hand.keys("Return")
    assert hand.remark == "Click each chromosome first."
    hand.click(hand.in_metaphase(standin.ONE))
    hand.drag(hand.in_metaphase(standin.TWO), hand.in_metaphase(standin.THREE))
    hand.keys("Return")
    assert (bar.number.text(), status(hand.cell), len(hand.cell.chromosomes)) == ("2", "counted", 9)
    hand.click(hand.in_metaphase(standin.THREE))
    assert status(hand.cell) is None
    hand.keys("Ctrl+Z", "Esc")
    assert hand.window.workspace.inspector.isVisible()
    hand.click(hand.on(hand.window.workspace.cell_panel.excluded))
    assert hand.window.workspace.cells.rows[0].detail == "Excluded"
    hand.keys("Ctrl+Z")
    assert hand.window.workspace.cells.rows[0].detail == "Counted"


def test_the_forms_and_the_search_of_a_folder(hand, tmp_path):
    hand.keys("F2")
    form = hand.dialog(CaseForm)
    hand.press(form, "1", "Tab", "2")
    assert (form.fields["patient"].text(), form.fields["patient_id"].text()) == ("1", "2")
    form.fields["patient_id"].clear()
    hand.fill(form, {form.fields["patient"]: "<b>Tést Patient", form.fields["born"]: "03/04/1990"})
    assert "year, month and day" in form.fault.text() and not hand.session.case.record.patient
    hand.fill(form, {form.fields["born"]: "1990/4/3"})
    assert hand.session.case.record.born == date(1990, 4, 3)
    hand.keys("Ctrl+Z")
    assert not hand.window.case_screen.patient.text()
    hand.keys("Ctrl+Y", "Ctrl+D")
    form = hand.dialog(CellForm)
    form.band_level.choose(550)
    hand.fill(form, {form.slide: "A2", form.coordinates: "K34/2"})
    assert (hand.cell.slide, hand.cell.coordinates, hand.cell.band_level) == ("A2", "K34/2", 550)
    hand.window.commands["Lab Settings…"].trigger()
    form = hand.dialog(LabForm)
    form.study_types[0].needs[0].setValue(30)
    hand.fill(form, {form.study_types[1].name: "Constitutional"})
    assert "a name of its own" in form.fault.text()
    hand.fill(form, {form.study_types[1].name: "Marrow"})
    assert "0 of 30 counted" in hand.window.case_screen.progress.text()

    (tmp_path / "cases" / "May").mkdir(parents=True)
    (tmp_path / "cases" / "torn.karyo").write_text("no case")
    (tmp_path / "cases" / "May" / "filed.karyo").write_bytes(hand.session.editor.path.read_bytes())
    hand.keys("Ctrl+W")
    cases = hand.window.start.cases
    hand.click(hand.on(hand.window.start.folder))
    hand.type_file_name(tmp_path / "cases")
    assert [row["Stage"] for row in hand.listed()] == ["To analyse", "To analyse", "Unreadable"]
    hand.write(cases.search, "test 1990-04 filed")
    assert [(row["Patient"], row["File"]) for row in hand.listed()] == [("<b>Tést Patient", "filed")]
    hand.drop(hand.image("next.png"))
    assert (hand.session.case.record.patient, hand.session.case.record.study_type.needs.counted) == ("", 30)
