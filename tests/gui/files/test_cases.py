"""Opening, keeping, exporting and printing, through the real window."""

import getpass
import multiprocessing
from dataclasses import replace

import numpy as np
import tifffile
from PySide6.QtCore import Qt
from PySide6.QtPrintSupport import QPrintPreviewDialog, QPrintPreviewWidget
from PySide6.QtWidgets import QFileDialog

from karyodesk.benchmarks.features import microscopes
from karyodesk.gui.cells.cell_form import CellForm
from karyodesk.gui.files.channel_form import ChannelForm
from karyodesk.model import edits
from tests import standin
from tests.standin import ONE


def test_an_unnamed_case_is_offered_again_with_its_history(hand, launch):
    before = hand.cell
    hand.keys("Ctrl+Return")
    after = hand.cell
    hand.keys("Ctrl+Q")
    assert not multiprocessing.active_children()
    hand = launch()
    assert [row["File"].partition(":")[0] for row in hand.listed()] == ["Unnamed"]
    hand.open_listed(0)
    assert hand.cell == after
    hand.keys("Ctrl+Z")
    assert hand.cell == before


def test_bad_files_are_named_and_the_others_are_added(hand, tmp_path):
    (tmp_path / "slide").mkdir()
    (tmp_path / "slide" / "<b>notes.png").write_text("not an image")
    hand.image("slide/cell 10.png", standin.FINDS_NOTHING)
    hand.image("slide/cell 2.png", standin.WARNS)
    hand.drop(tmp_path / "slide", tmp_path / "spread.png")
    said = hand.answer()
    assert "<b>notes.png: not a TIFF" in said and "spread.png: already in the case" in said
    hand.settle()
    space = hand.window.workspace
    assert [row.title for row in space.cells.rows] == ["spread.png", "cell 2.png", "cell 10.png"]
    assert space.banner.isVisible() and space.banner.text.text().startswith("<b>two spreads</b>")
    assert space.banner.text.textFormat() == Qt.TextFormat.PlainText
    hand.click(hand.row(space.cells, 0))
    assert (hand.cell.name, space.banner.isVisible()) == ("spread.png", False)
    hand.keys("PgDown")
    assert (hand.cell.name, space.cells.currentRow()) == ("cell 2.png", 1)

    (tmp_path / "letter.karyo").write_text("Dear colleague")
    hand.drop(tmp_path / "letter.karyo")
    assert hand.answer() == "letter.karyo is not a Karyodesk case."
    assert len(hand.session.case.cells) == 3


def test_an_analysis_can_be_cancelled_and_taken_up_again(launch, notes):
    hand = launch()
    hand.drop(hand.image("slow.png", standin.WAITS))
    hand.click(hand.on(hand.window.status.cancel))
    banner = hand.window.workspace.banner
    assert banner.text.text().startswith("Analysis was cancelled.")
    assert not hand.window.status.cancel.isVisible()
    (notes / "go").touch()
    hand.click(hand.on(banner.retry))
    hand.settle()
    assert (len(hand.cell.chromosomes), banner.isVisible()) == (9, False)


def test_an_edit_that_cannot_be_written_is_not_shown(hand, tmp_path):
    hand.session.editor.path.unlink()
    hand.click(hand.in_metaphase(ONE))
    hand.keys("Return")
    assert "The last change was not made" in hand.answer("Save Case As…")
    assert not hand.at(ONE).reviewed
    hand.type_file_name(tmp_path / "rescued")
    hand.keys("Return")
    assert (hand.at(ONE).reviewed, hand.session.editor.path.name) == (True, "rescued.karyo")


def test_a_case_that_is_open_elsewhere_is_read_only_until_it_is_free(launch, editor):
    hand = launch()
    hand.drop(editor.path)
    banner = hand.window.case_screen.read_only
    assert banner.isVisible() and f"already open, by {getpass.getuser()} on" in banner.text.text()
    assert "(read-only)" in hand.window.windowTitle()
    hand.keys("Ctrl+Return")
    assert "already open" in hand.answer() and hand.cell.unreviewed
    hand.keys("Ctrl+3")
    page = hand.window.case_screen.result
    for field in (page.karyotype.field, page.interpretation):
        hand.write(field, "46")
    assert (page.karyotype.field.text(), page.interpretation.toPlainText()) == ("", "")
    hand.keys("Ctrl+1")
    editor.edit(1, "Turn", lambda cell: edits.turn(cell, [1]))
    editor.close()
    hand.click(hand.on(banner.retry))
    assert (banner.isVisible(), hand.session.case) == (False, editor.case)
    hand.keys("Ctrl+Return")
    assert not hand.cell.unreviewed


def test_a_strangers_cell_name_does_not_steer_an_export(launch, editor, tmp_path):
    editor.edit(1, "Rename", lambda cell: replace(cell, name="../../outside.png"))
    editor.close()
    hand = launch()
    hand.drop(editor.path)
    hand.window.cases.folder = folder = tmp_path / "my" / "own" / "exports"
    folder.mkdir(parents=True)
    hand.keys("Ctrl+E")
    hand.dialog(QFileDialog).accept()
    assert [path.parent for path in tmp_path.rglob("*.pdf")] == [folder]


def test_an_export_asks_before_it_replaces_and_printing_has_a_preview(hand, tmp_path):
    (tmp_path / "old.pdf").write_text("an earlier report")
    for answer, start in (("Cancel", b"an e"), ("Replace", b"%PDF")):
        hand.keys("Ctrl+E")
        hand.type_file_name(tmp_path / "old")
        hand.answer(answer)
        assert (tmp_path / "old.pdf").read_bytes()[:4] == start
    hand.keys("Ctrl+E")
    hand.type_file_name(tmp_path / "spread.png")
    assert "source image" in hand.answer()
    hand.keys("Ctrl+P")
    preview = hand.dialog(QPrintPreviewDialog)
    hand.wait(lambda: preview.findChild(QPrintPreviewWidget).pageCount() == 1)
    preview.reject()


def test_the_sample_is_labelled_and_never_mixes_with_real_cells(launch):
    hand = launch()
    hand.click(hand.on(hand.window.start.sample))
    assert hand.session.case.cells and all(cell.simulated for cell in hand.session.case.cells)
    assert hand.window.windowTitle().startswith("Simulated sample")
    hand.drop(hand.image("spread.png"))
    assert [(cell.name, cell.simulated) for cell in hand.session.case.cells] == [("spread.png", False)]
    assert [path for path, _ in hand.window.user_data.cases()] == [hand.session.editor.path]


def test_a_microscopes_file_gives_a_cell_for_each_scene(hand, tmp_path):
    moods = standin.WARNS, standin.FINDS_NOTHING
    hand.drop(microscopes.save(tmp_path / "slide.lif", [standin.pixels(mood) for mood in moods]))
    hand.settle()
    _, first, second = hand.session.case.cells
    assert (first.name, second.coordinates) == ("slide.lif (scene 1: Series1)", "13.500 / 3.400")
    hand.session.open_cell(first.id, [first.chromosomes[0].id])
    hand.wait(lambda: hand.window.workspace.inspector.arms.text().endswith("µm"))
    hand.keys("Ctrl+D")
    (form := hand.dialog(CellForm)).pixel_size.setValue(0.1)
    hand.fill(form, {})
    assert [cell.pixel_size for cell in hand.session.case.cells] == [0, 0.1, 0.08]


def test_the_reader_chooses_a_channel_once_for_the_images_that_have_the_same_ones(launch, tmp_path):
    def stack(name, mood, dyes):
        planes = np.array([standin.pixels(mood)[::-1], standin.pixels(mood)])
        tifffile.imwrite(
            tmp_path / name, planes, ome=True, metadata={"axes": "CYX", "Channel": {"Name": dyes}}
        )
        return tmp_path / name

    hand, dyes = launch(), ["Cy3", "R&D"]
    hand.drop(
        stack("a.tif", standin.PLAIN, dyes),
        stack("b.tif", standin.CROWDED, dyes),
        stack("c.tif", standin.WARNS, ["P", "Q"]),
    )
    form = hand.dialog(ChannelForm)
    assert [tile.text() for tile in form.tiles] == ["1: Cy3", "2: R&&D"]
    form.tiles[1].click()
    hand.fill(form, {})
    hand.dialog(ChannelForm).reject()
    assert "c.tif: no channel was chosen" in hand.answer()
    hand.settle()
    assert [cell.name for cell in hand.session.case.cells] == ["a.tif", "b.tif"] and hand.cell.chromosomes
    assert np.array_equal(hand.session.editor.pixels(hand.cell.images[0].digest), standin.pixels())
