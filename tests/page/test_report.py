import re
from dataclasses import replace

import pytest
from PySide6.QtGui import QPageRanges

from karyodesk.model.case import ASPECTS, Case
from karyodesk.model.record import Record
from karyodesk.model.report import Letterhead, Report, compose
from karyodesk.page import export
from karyodesk.page.renderer import Renderer
from karyodesk.page.report import Pages, pdf
from karyodesk.page.text import wrap
from tests import printed
from tests.cases import case_of
from tests.page.drawn import NORMAL, drawn_cell

CELL, PIXELS = drawn_cell(["1", "1", "21", "21", "21"])
CELL = replace(CELL, chromosomes=tuple(replace(c, decided=ASPECTS) for c in CELL.chromosomes))
RENDERER = Renderer(lambda _: PIXELS)


def report(paper="A4", **record):
    return Report(compose(Case((CELL,), Record(**record))), Letterhead("Laboratory A", paper=paper))


@pytest.mark.parametrize(("paper", "size"), [("A4", b"595"), ("Letter", b"612")])
def test_long_text_flows_over_pages_that_each_name_the_patient(qapp, paper, size):
    words = [f"finding{number}" for number in range(1200)]
    texts = {"indication": " ".join(words[:500]), "interpretation": " ".join(words[500:])}
    name = "<b>Тест</b> &amp; Δοκιμή"
    data = pdf(
        RENDERER, report(paper, patient=name, patient_id="0001", metaphases=True, partials=("21",), **texts)
    )
    pages = printed.pages(data)
    assert re.findall(r"finding\d+", "".join(pages)) == words
    for number, page in enumerate(pages, 1):
        assert all(said in page for said in (name, "0001", "DRAFT", f"Page {number} of {len(pages)}"))
    for figure in ("Karyogram of cell 1", "Metaphase of cell 1", "Partial karyograms of 21"):
        assert figure in "".join(pages[2:])
    assert b"/MediaBox [0 0 " + size in data
    assert b"/Subtype /Image" in data and b"DCTDecode" not in data


def test_a_karyotype_keeps_its_order_in_a_right_to_left_sentence(qapp):
    [line] = wrap("\u05d0\u05d1 47,XX,+21[3] \u05d2\u05d3", 100, 3, align=None)
    text, laid = line.paragraph.text(), line.paragraph.lineAt(0)
    count, sex, cells, first = (laid.cursorToX(text.index(part))[0] for part in ("7", "X", "3", "\u05d1"))
    assert laid.width() / 2 < count < sex < cells < first


def test_a_character_that_no_font_has_is_named(qapp):
    assert not Pages(report(patient="Tést"), RENDERER).font_fault
    assert "khitan" in Pages(report(patient="\U00018cd5"), RENDERER).font_fault


def test_a_printed_random_loss_says_that_it_is_no_clone(qapp):
    normal, pixels = drawn_cell(NORMAL)
    normal = replace(normal, chromosomes=tuple(replace(c, decided=ASPECTS) for c in normal.chromosomes))
    lacking = replace(normal, chromosomes=normal.chromosomes[1:], karyotyped=True)
    content = compose(case_of(normal, normal, lacking))
    pages = printed.pages(pdf(Renderer(lambda _: pixels), Report(content, Letterhead())))
    assert "45,XY,-1 (not clonal)" in "".join(pages).replace("\u2212", "-")


def test_a_hyperdiploid_cell_is_captioned_with_its_whole_karyotype(qapp):
    gains = ["4", "5", "6", "8", "10", "12", "14", "17", "18", "21", "21"]
    cell, pixels = drawn_cell([*NORMAL, *gains])
    cell = replace(cell, chromosomes=tuple(replace(c, decided=ASPECTS) for c in cell.chromosomes))
    content = compose(case_of(cell, cell, partials=("21",)))
    text = "".join(
        "".join(printed.pages(pdf(Renderer(lambda _: pixels), Report(content, Letterhead())))).split()
    )
    assert "manygains" not in text and "Karyogramof1.png57,XY,+" + ",+".join(gains) in text


def test_only_the_chosen_pages_are_printed(qapp):
    pages = Pages(report(interpretation="word " * 2000), RENDERER)

    def second(device):
        device.setPageRanges(QPageRanges.fromString("2"))
        pages.print_on(device)

    [page] = printed.pages(export.pdf("", pages.layout, second))
    assert f"Page 2 of {len(pages)}" in page


def test_a_draft_names_the_model_of_the_proposals_that_it_shows():
    proposed = replace(drawn_cell()[0], model="model 1")
    assert proposed.unreviewed and compose(Case((proposed,))).models == ("model 1",)
