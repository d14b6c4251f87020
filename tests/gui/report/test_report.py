"""The letterhead, an amendment, the history and the exports, through the real window."""

import json
import re
from dataclasses import replace

from PySide6.QtPrintSupport import QPrintPreviewDialog
from PySide6.QtWidgets import QApplication

from karyodesk.gui.report.history import History
from karyodesk.gui.report.letterhead_form import LetterheadForm
from karyodesk.gui.report.sign_form import SignForm


def set_letterhead(hand, name):
    hand.window.commands["Letterhead…"].trigger()
    form = hand.dialog(LetterheadForm)
    form.choose.click()
    hand.type_file_name(hand.image("logo.png"))
    hand.fill(form, {form.name: name})


def test_an_amendment_keeps_the_original(hand, tmp_path):
    session, screen, page = hand.session, hand.window.case_screen, hand.window.case_screen.report
    hand.keys("Ctrl+Return", "Ctrl+4")
    session.set_record("Edit", replace(session.case.record, patient="Test Patient", karyotype="46,XX"))
    session.set_record("Edit", replace(session.case.record, interpretation="Normal."))
    hand.settle_checks()
    assert [check.kind for check in page.checks.checks if check.is_open] == ["no_laboratory"]
    assert not page.analyst.isEnabled()
    set_letterhead(hand, "Laboratory A")
    page.analyst.click()
    form = hand.dialog(SignForm)
    assert re.search("Still owed: 19 counted.* Settled: Weighed.", form.settled.toPlainText())
    form.reject()
    hand.sign(page.analyst, "Analyst A")
    hand.sign(page.reviewer, "Reviewer B")
    assert "Laboratory A" in hand.export_report(tmp_path / "first.pdf")[0]
    assert session.editor.signatures.reports[-1].letterhead.logo.startswith(b"\x89PNG")

    set_letterhead(hand, "Laboratory B")
    assert not page.partials.isEnabled()
    hand.amend("Analyst A", "A figure was added.")
    hand.write(page.partials, "1; x")
    hand.keys("Return")
    assert (session.case.record.partials, screen.signed.text()) == (("1", "X"), "Amending revision 1")
    copies = []
    for _ in range(2):
        page.copy.click()
        copies.append(QApplication.clipboard().image().copy())
        page.ideograms.click()
    QApplication.clipboard().clear()
    assert not copies[0].isNull() and copies[0] != copies[1]
    hand.sign(page.analyst, "Analyst A")
    hand.sign(page.reviewer, "Reviewer B")
    amended = hand.export_report(tmp_path / "second.pdf")[0]
    assert all(said in amended for said in ("Laboratory B", "replaces revision 1", "A figure was added."))
    assert re.search("Partial karyograms +– +1, X", amended)
    hand.window.commands["Export FHIR Result…"].trigger()
    hand.type_file_name(tmp_path / "result")
    assert json.loads((tmp_path / "result.json").read_bytes())["status"] == "amended"

    page.revisions.activated.emit(1)
    assert page.preview.sheets.report.letterhead.name == "Laboratory A"
    hand.export_report(tmp_path / "again.pdf")
    assert (tmp_path / "again.pdf").read_bytes() == (tmp_path / "first.pdf").read_bytes()
    hand.keys("Ctrl+P")
    preview = hand.dialog(QPrintPreviewDialog)
    assert preview.printer().docName() == "Report, Revision 1"
    preview.reject()

    hand.keys("Ctrl+Shift+H")
    history = hand.dialog(History)
    history.search.setText("accept spread")
    rows = [history.table.topLevelItem(n) for n in range(history.table.topLevelItemCount())]
    assert rows[0].text(2) == "Sign revision 2 as reviewer: Reviewer B"
    assert [row.text(3) for row in rows if not row.isHidden()] == ["spread.png"]
    history.reject()
    hand.window.commands["Export Anonymous Copy…"].trigger()
    hand.type_file_name(tmp_path / "shared")
    assert "Writing inside the images" in hand.answer()
    assert b"Test Patient" not in (tmp_path / "shared.karyo").read_bytes()
