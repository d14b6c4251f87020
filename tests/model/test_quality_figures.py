import csv
from datetime import date, timedelta

from karyodesk.model.quality_figures import ALL, figures
from karyodesk.model.worklist import Details, Entry, Outcome
from karyodesk.storage import quality_table

MARCH = date(2024, 3, 20)


def signed(name, days, specimen="Blood", issued=MARCH, revision=1, entry=None, **outcome):
    details = Details(specimen=specimen, received=issued - timedelta(days))
    found = Outcome(issued, name, revision, **outcome)
    return Entry(name, details, details, stage="signed", days_allowed=7, outcome=found, **entry or {})


ENTRIES = [
    signed("a", 2, abnormal=False, band_level=400, analysed=1, corrections=6),
    signed("b", 4, abnormal=False),
    signed("b", 4, revision=2, abnormal=True, band_level=550, analysed=3, corrections=2),
    signed("c", 30, " BLOOD", entry={"failed": True}),
    signed("d", 7, "=Marrow", date(2024, 1, 31), abnormal=True),
    signed("sample", 1, entry={"simulated": True}),
    signed("last year", 1, issued=date(2023, 12, 31)),
    Entry("open"),
]


def test_each_case_counts_once_in_the_month_of_its_first_report():
    found = figures(ENTRIES, date(2024, 1, 15), date(2024, 3, 1))
    assert (len(found.months), found.specimens) == (3, (ALL, "Blood", "=Marrow"))
    rows = {(row.month and row.month.month, row.specimen): row.texts for row in found.rows}
    assert list(rows) == [
        (None, ALL),
        (None, "Blood"),
        (None, "=Marrow"),
        (3, ALL),
        (3, "Blood"),
        (1, ALL),
        (1, "=Marrow"),
    ]
    assert rows[3, "Blood"] == ["3", "4.0", "30", "33.3", "33.3", "50.0", "475", "2.0"]
    assert rows[1, ALL] == ["1", "7.0", "7", "0.0", "0.0", "100.0", "", ""]
    assert rows[None, ALL][:2] == ["4", "5.5"]


def test_the_table_keeps_a_specimens_name_as_text():
    table = quality_table.table(figures(ENTRIES, date(2024, 1, 1), MARCH)).decode("utf-8-sig")
    last = list(csv.DictReader(table.splitlines()))[-1]
    assert (last["month"], last["specimen"], last["band_level_median"]) == ("2024-01", "'=Marrow", "")
