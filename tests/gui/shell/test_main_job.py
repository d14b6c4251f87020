"""From an image to a PDF and back into the case, with the real engine."""

import subprocess

from karyodesk.engine.settings import ANALYZER
from karyodesk.model.proposal import point_along
from karyodesk.resources import sample_images


def text_of(pdf):
    return subprocess.run(["pdftotext", pdf, "-"], capture_output=True, text=True, check=True).stdout


def test_a_metaphase_goes_in_and_a_corrected_karyogram_comes_out(launch, tmp_path):
    hand = launch(ANALYZER)
    hand.click(hand.on(hand.window.start.open_images))
    hand.type_file_name(sample_images()[0])
    hand.settle()
    proposed, count = hand.cell, len(hand.cell.chromosomes)
    assert 44 <= count <= 50, hand.window.workspace.banner.text.text()
    hand.keys("Ctrl+E")
    hand.type_file_name(tmp_path / "draft.pdf")
    assert f"Unreviewed proposals: {count} of {count}" in text_of(tmp_path / "draft.pdf")

    # Cut a long chromosome in two, and make it whole again.
    long = max(proposed.in_class("2"), key=lambda c: c.confidence)
    hand.click(hand.in_karyogram(long))
    (r0, c0), (r1, c1) = (point_along(long.axis, fraction) for fraction in (0.55, 0.75))
    (row, column), down, across = point_along(long.axis, 0.65), c1 - c0, r0 - r1
    hand.keys("C")
    hand.stroke((row - down, column - across), (row + down, column + across))
    hand.settle()
    assert len(hand.session.selected) == 2 and all(c.reading for c in hand.session.selected)
    hand.keys("M")
    hand.settle()
    [whole] = hand.session.selected
    assert (whole.outline, whole.label) == (long.outline, "2")

    hand.keys("Esc")  # the knife cuts in the karyogram too
    hand.drag(hand.in_karyogram(whole), hand.slot("mar"))
    assert hand.cell.chromosome(whole.id).label == "mar"
    hand.keys("2", "Ctrl+Return", "Ctrl+E")
    hand.type_file_name(tmp_path / "karyogram.pdf")
    text = text_of(tmp_path / "karyogram.pdf")
    assert f"{count} chromosomes, reviewed" in text and "Unreviewed" not in text

    hand.keys("Ctrl+S")
    hand.type_file_name(tmp_path / "patient")
    finished = hand.session.case
    hand.keys("Ctrl+Q")
    hand = launch(ANALYZER)
    assert [row["File"] for row in hand.listed()] == ["patient"]
    hand.open_listed(0)
    assert hand.session.case == finished
    hand.keys(*["Ctrl+Z"] * 5)
    assert hand.cell == proposed
