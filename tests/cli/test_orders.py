from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date
from pathlib import Path

from karyodesk.editor import ordering
from karyodesk.editor.editor import Editor
from karyodesk.editor.user_data import UserData
from karyodesk.model.record import NEOPLASTIC
from karyodesk.storage import catalogue
from tests.cli.blobs import save_field
from tests.cli.test_analyze_watch import night  # noqa: F401
from tests.storage.test_orders import CLEAN, RECORD, bundle


def order(karyodesk, *rows):
    Path("orders.csv").write_text("\n".join(["accession,patient,order,study", *rows]))
    return karyodesk("orders orders.csv --cases cases")


def held():
    """Each case's patient, or else its name, with its number of cells."""
    entries = map(catalogue.entry, catalogue.cases_in(Path("cases")))
    return sorted((entry.details.patient or entry.path.stem, entry.cells) for entry in entries)


def scan(folder, seed):
    Path("scan", folder).mkdir(parents=True, exist_ok=True)
    save_field(Path("scan", folder, f"{seed}.png"), [seed])


def test_importing_again_in_any_form_makes_no_second_case(karyodesk):
    Path("a.csv").write_text(CLEAN, "utf-8")
    Path("b.json").write_text(bundle())
    assert "--cases" in karyodesk("orders a.csv").errors
    run = karyodesk("orders a.csv a.csv b.json --cases cases")
    assert (run.status, run.errors.count("1 order had a case already")) == (0, 2)
    [path] = Path("cases").glob("*.karyo")
    with Editor.open(path) as editor:
        assert editor.case.record == replace(RECORD, study_type=NEOPLASTIC)


def test_an_order_never_overwrites_and_another_patients_specimen_number_is_refused(karyodesk):
    order(karyodesk, "007,First,,neoplastic", ",Second,O-2,FISH")
    run = order(karyodesk, "7,First,O-1,", "S2,Second,O-2,", "007,Third,,", "S2,Second,O-9,")
    assert (run.status, held()) == (1, [("First", 0), ("Second", 0)])
    assert "Line 4" in run.errors and "another patient's details" in run.errors
    assert "another order number; the case keeps its own" in run.lines[-1]
    with Editor.open(next(Path("cases").glob("007*.karyo"))) as editor:
        assert (editor.case.record.order_id, editor.case.record.study_type) == ("O-1", NEOPLASTIC)


def test_a_marrow_is_a_neoplastic_study_unless_its_order_names_another(karyodesk):
    rows = "1,A,Bone marrow,Karyotype", "2,B,Blood,Karyotype", "3,C,Marrow,Constitutional"
    Path("a.csv").write_text("\n".join(["accession,patient,specimen,test", *rows]))
    karyodesk("orders a.csv --cases cases")
    found = []
    for path in sorted(Path("cases").glob("*.karyo")):
        with Editor.open(path) as editor:
            found.append(editor.case.record.study_type.neoplastic)
    assert found == [True, False, False]


def test_ambiguous_dates_name_the_option(karyodesk):
    Path("a.csv").write_text("accession,patient,born,ward\nS1,A,03/04/1980,3\n")
    run = karyodesk("orders a.csv --cases cases")
    assert (run.status, "--dates dmy" in run.errors, held()) == (1, True, [])
    assert "not understood: ward" in karyodesk("orders a.csv --cases cases --dates mdy").errors


def test_two_workstations_that_import_at_once_make_each_case_once(tmp_path):
    (file := tmp_path / "a.csv").write_text("accession,patient\n" + "".join(f"S{n},P{n}\n" for n in range(5)))
    with ThreadPoolExecutor() as pool:
        list(
            pool.map(
                lambda name: ordering.import_orders(file, None, tmp_path, UserData(tmp_path / name)), "ab"
            )
        )
    assert len(catalogue.cases_in(tmp_path)) == 5


def test_a_scanners_folder_finds_its_case_by_the_whole_number_alone(karyodesk):
    order(karyodesk, "G24/12,Exact,,", "G24-13,Near,,", "G24/14,One,,", "G24-14,Other,,")
    Path("cases/May").mkdir()
    next(Path("cases").glob("G24_12*.karyo")).rename("cases/May/renamed.karyo")
    for seed, folder in enumerate(("g24-12/slide", "G24-130", "G24-14")):
        scan(folder, seed)
    with Editor.open(Path("cases/May/renamed.karyo")):
        assert "could be for any of" in karyodesk("analyze scan --cases cases").errors
    assert karyodesk("analyze scan --cases cases").status == 0
    assert held() == [
        ("Exact", 1),
        ("G24-130", 1),
        ("G24-14 (unmatched)", 1),
        ("Near", 0),
        ("One", 0),
        ("Other", 0),
    ]


def test_a_watch_follows_orders_and_corrections_that_come_while_it_runs(karyodesk, night, monkeypatch):  # noqa: F811
    monkeypatch.setattr("karyodesk.cli.analyze_specimens.LOOKING_SHARE", float("inf"))

    def scene():
        scan("S1", 0)
        yield 20
        Path("a.csv").write_text("accession,patient\nS1,Scanned first\nS2,Ordered first\n")
        ordering.import_orders(Path("a.csv"), None, Path("cases"), UserData.of_user())
        scan("S1", 1)
        scan("S2", 2)
        yield 20
        with Editor.open(next(Path("cases").glob("S2*.karyo"))) as editor:
            editor.set_record("Correct", replace(editor.case.record, specimen_id="S3"))
        scan("S2", 3)
        yield 20

    assert night("--cases cases", scene()).status == 0
    assert held() == [("Ordered first", 1), ("S2", 1), ("Scanned first", 2)]


def test_a_doubtful_century_is_said(karyodesk):
    year = date.today().year - 1
    Path("a.csv").write_text(f"accession,patient,born\nS1,A,5-Jan-{year % 100:02}")
    run = karyodesk("orders a.csv --cases cases")
    assert run.status == 0 and f"was read as {year}" in run.lines[0]
