"""Draws the pictures beside this file, on a simulated cell: python docs/pictures/gestures/draw.py"""

import tempfile
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtTest import QTest

from karyodesk.analysis.separation import seams, strokes
from karyodesk.benchmarks import gestures_launch
from karyodesk.benchmarks.gestures_hand import LEFT, PLAIN, window_in
from karyodesk.editor.scene import OutlineEdit
from karyodesk.gui.state import gestures
from karyodesk.gui.state.view_state import Tool
from karyodesk.model.case import Alternative
from karyodesk.model.outline import Outline
from karyodesk.model.proposal import Proposal
from karyodesk.training.simulator.metaphase import simulate


def draw(hand, folder):
    spread = simulate(seed=3, touches=4, crossings=2, nuclei=0, debris=0, width=18, noise=0.5)
    Image.fromarray(spread.pixels).save(folder / "simulated.png")
    hand.add(folder / "simulated.png")
    hand.turn_to(0)
    window, session, pane = hand.window, hand.session, hand.window.workspace.pane
    for name in ("views", "close-up"):  # so that the close-up is large enough to read
        window.workspace.splitters[name].setSizes([1000, 1000])
    view, true, width = pane.close_up, {c.outline: c for c in spread.chromosomes}, hand.cell.width

    def stage(outlines, subject, tool=Tool.POINTER, margin=16):
        bare = replace(hand.cell, chromosomes=(), set_aside=())
        session.edit(
            "Stage", lambda _: OutlineEdit("Stage", session.image, (), (), tuple(outlines)).apply(bare)
        )
        hand.settle()
        session.show(tool=tool)
        view.frame(subject, margin, 2.5)

    def joined(pair):
        return [*(o for o in true if o not in pair), Outline.union(pair)]

    def picture(name, points=(), widget=view):
        places = [view.mapTo(window, view.to_screen(point)).toPoint() for point in points]
        for place in places[:1]:
            QTest.mousePress(window.windowHandle(), LEFT, PLAIN, place)
        for place in places[1:]:
            QTest.mouseMove(window.windowHandle(), place)
        QTest.qWait(100)
        area = widget.rect().translated(widget.mapTo(window, widget.rect().topLeft()))
        window.grab(area).save(str(Path(__file__).with_name(f"{name}.webp")), quality=85)
        pane.abandon()
        QTest.mouseRelease(window.windowHandle(), LEFT, PLAIN)

    pairs = list(combinations(true, 2))
    crossing = max(pairs, key=lambda pair: pair[0].shared(pair[1]))
    touching = max(pairs, key=lambda pair: len(seams.seam(*pair, width)) if seams.touch(*pair) else 0)
    stage(joined(touching), touching)
    picture("cut", np.array(strokes.extended(seams.seam(*touching, width), 8))[[0, -1]] + 3)
    stage(joined(crossing), crossing, margin=26)
    picture("lift", np.array(true[crossing[0]].axis)[::4] + 2)
    lone = max((o for o in true if sum(seams.touch(o, other) for other in true) == 1), key=lambda o: o.area)
    rest, axis = [o for o in true if o != lone], np.array(true[lone].axis)
    stage(rest, [lone], margin=26)
    picture("pick-up", axis[::4] + 2)
    across = (axis[-1] - axis[0])[::-1] * (1, -1)
    half = max(
        strokes.cut(lone, axis[len(axis) // 2] + np.outer([-1, 1], across)), key=lambda o: o.contains(axis[2])
    )
    stage([*rest, half], [lone], Tool.BRUSH)
    gestures.resize_brush(session, 3)
    picture("brush", axis[len(axis) // 3 : len(axis) * 3 // 4])
    stage(true, crossing, Tool.LASSO, 50)
    both, turns = Outline.union(crossing), np.linspace(0, 5.8, 30)
    centre, radii = (
        np.array([both.top + both.height / 2, both.left + both.width / 2]),
        (both.height, both.width),
    )
    picture("lasso", centre + 0.75 * np.column_stack([np.sin(turns), np.cos(turns)]) * radii)
    stage(true, touching)
    session.select(c.id for c in hand.cell.chromosomes if c.outline == touching[0])
    picture("proposed-cut")
    apart = tuple(Proposal(c.outline, c.reading) for c in hand.cell.chromosomes if c.outline in crossing)
    stage(joined(crossing), crossing)
    other = Alternative((max(c.id for c in hand.cell.chromosomes),), apart, 0.4)
    session.edit("Stage", lambda cell: replace(cell, alternatives=(other,)))
    session.select([])
    gestures.next_way(session)
    picture("ways", widget=pane.splitter.widget(1))


if __name__ == "__main__":
    with gestures_launch.display(), tempfile.TemporaryDirectory() as name, window_in(Path(name)) as hand:
        draw(hand, Path(name))
