from datetime import date

from karyodesk.benchmarks.features.filing import file_case
from karyodesk.editor.user_data import UserData
from karyodesk.gui.start.quality_dialog import QualityDialog
from karyodesk.model.record import Record
from tests import printed


def test_the_figures_come_from_the_signed_cases_and_are_exported(launch, tmp_path):
    (share := tmp_path / "share").mkdir()
    results = (
        {"karyotype": "46,XX"},
        {"karyotype": "47,XX,+21"},
        {"failure": "no_growth"},
        {"karyotype": "46,XY"},
    )
    for n, result in enumerate(results):
        record = Record("Test Patient", specimen="Marrow", received=date(2024, 3, 1), **result)
        file_case(share / f"{n}.karyo", record, date(2024, 3, 5 + n))
    UserData(tmp_path / "data").join_lab(share)
    hand = launch()
    hand.listed()
    hand.click(hand.on(hand.window.start.quality))
    dialog = hand.dialog(QualityDialog)
    dialog.period.setCurrentText("2024")
    march = dialog.table.topLevelItem(1)
    assert [march.text(n) for n in range(7)] == ["March 2024", "4", "5.5", "7", "", "25.0", "33.3"]
    for name in ("figures.csv", "figures.pdf"):
        dialog.export.click()
        hand.type_file_name(tmp_path / name)
    assert "2024-03,Marrow,4,5.5,7,,25.0,33.33,," in (tmp_path / "figures.csv").read_text("utf-8")
    plots, table = printed.pages((tmp_path / "figures.pdf").read_bytes())
    assert "Abnormal, %" in plots and "33.3" in table and "Test Patient" not in plots + table
