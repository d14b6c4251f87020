"""Gestures that make new outlines. Each raises EditError where it would do nothing."""

from collections.abc import Collection, Sequence
from contextlib import suppress

import numpy as np

from karyodesk.analysis.separation import brush, completion, cutting, intent, lifting, snake, strokes
from karyodesk.analysis.separation.patch import Patch, values
from karyodesk.analysis.shape.axis import medial_axis
from karyodesk.editor.scene import OutlineEdit, Scene
from karyodesk.model import edits
from karyodesk.model.case import DOUBTFUL, Cell, Chromosome
from karyodesk.model.edits import EditError
from karyodesk.model.outline import Outline, Point

SAME_OUTLINE = 0.7  # intersection over union
# The logits from which a stroke lifts: any, one that would cut nothing, and one whose cut would do harm.
ALONG, BARELY_ALONG, HARDLY_ALONG = -1.0, -3.0, -5.0
NOTHING_CUT = "Nothing was cut. Draw across an object to cut it, or along a chromosome to lift it out."


def cut_or_lift(scene: Scene, points: Sequence[Point]) -> OutlineEdit:
    """The pointer's stroke: across an object it cuts, and along a chromosome it lifts."""
    patch = scene.patch(points)
    meant = intent.of(patch)
    if meant and meant.along > ALONG:
        return _lift(scene, patch, meant)
    try:
        split = _cut(scene, points, cutting.snap(patch))
    except EditError:
        if meant and meant.along > BARELY_ALONG:
            return _lift(scene, patch, meant)
        raise
    on_stain = values(patch.body, patch.line).mean() > 0.7  # a cut that is meant runs out on both sides
    if meant and meant.along > HARDLY_ALONG and on_stain and _does_harm(scene, split):
        with suppress(EditError):
            return _lift(scene, patch, meant)
    return split


def cut(scene: Scene, points: Sequence[Point]) -> OutlineEdit:
    return _cut(scene, points, cutting.snap(scene.patch(points)))


def lift(scene: Scene, points: Sequence[Point]) -> OutlineEdit:
    patch = scene.patch(points)
    return _lift(scene, patch, intent.of(patch))


def cut_as_drawn(scene: Scene, points: Sequence[Point]) -> OutlineEdit:
    # A stroke that stops short is carried on only when it cuts nothing as drawn.
    for stroke in (points, strokes.extended(points, scene.cell.width / 2)):
        if found := _pieces(scene, stroke):
            return _split(scene, found, stroke)
    raise EditError(NOTHING_CUT)


def merge(cell: Cell, ids: Collection[int]) -> Cell:
    pieces = [c for c in cell.chromosomes if c.id in ids]
    if len(pieces) < 2:
        raise EditError("Select two or more pieces to merge.")
    if len({c.image for c in pieces}) > 1:
        raise EditError("Pieces in different images cannot be merged.")
    whole = strokes.join([c.outline for c in pieces], cell.width)
    return OutlineEdit("Merge", pieces[0].image, tuple(ids), (whole,)).apply(cell)


def pick_up(scene: Scene, outline: Outline) -> OutlineEdit:
    """A chromosome that was missed. It takes the place of any pieces of it that were not."""
    if any(c.outline.shared(outline) > 0.9 * outline.area for c in scene.present):
        raise EditError("That chromosome is already counted.")
    outline = _completed(scene, outline)
    pieces = tuple(c.id for c in scene.present if c.outline.shared(outline) > 0.8 * c.outline.area)
    return OutlineEdit("Pick up", scene.image, pieces, (outline,))


def bring_back(scene: Scene, aside: Chromosome) -> Cell:
    """A scrap that the engine set aside comes back with the rest of its chromosome."""
    if aside.decided or (whole := _completed(scene, aside.outline)) is aside.outline:
        return edits.bring_back(scene.cell, [aside.id])
    return OutlineEdit("Bring back", scene.image, (), (whole,)).apply(scene.cell)


def take_in(cell: Cell, image: str, outlines: Sequence[Outline]) -> OutlineEdit:
    """What the engine found inside a loop. The outlines stay proposals."""
    present = [c.outline for c in cell.in_image(image)]
    if not (new := tuple(o for o in outlines if sum(map(o.shared, present)) < o.area / 2)):
        raise EditError("The loop holds no chromosome that is not counted already.")
    return OutlineEdit("Take in", image, (), (), new)


def draw(scene: Scene, points: Sequence[Point], snap: bool = False) -> OutlineEdit:
    """An outline drawn by hand. It replaces the selected chromosomes that it mostly coincides with."""
    outline = strokes.enclosed(points, scene.pixels.shape[:2])
    if outline is None:
        raise EditError("Nothing was outlined. Draw a loop round the chromosome.")
    redrawn = tuple(
        c.id
        for c in scene.present
        if c.outline.iou(outline) > SAME_OUTLINE
        or (c.id in scene.chosen and c.outline.shared(outline) > min(c.outline.area, outline.area) / 2)
    )
    if snap:
        others = tuple(c.outline for c in scene.present if c.id not in redrawn)
        outline = snake.snap_to_edge(scene.pixels, scene.cell.dark_field, scene.cell.width, outline, others)
    return OutlineEdit("Outline", scene.image, redrawn, (outline,))


def paint(scene: Scene, points: Sequence[Point], radius: float, snap: bool) -> OutlineEdit:
    """Adds to the selected chromosome, or else to the first that the brush meets, or else starts one."""
    swept = brush.swept(points, radius, scene.pixels.shape[:2])
    met = [c for c in scene.present if swept and c.outline.shared(swept)]
    if swept and snap:
        swept = brush.on_stain(scene.patch(points), swept)
    if not swept:
        raise EditError("The brush met no stain. With Snap to Edge off it paints anywhere.")
    first = [c for point in points for c in met if c.outline.contains(point)]
    target = next(iter([c for c in met if c.id in scene.chosen] + first + met), None)
    if target is None:
        return OutlineEdit("Brush", scene.image, (), (swept,))
    if target.outline.shared(swept) == swept.area:
        raise EditError("That is all part of the chromosome already.")
    return OutlineEdit("Brush", scene.image, (target.id,), (Outline.union([target.outline, swept]),))


def erase(scene: Scene, points: Sequence[Point], radius: float, snap: bool) -> OutlineEdit:
    """Takes from the selected chromosomes that the eraser meets, or else from all that it meets."""
    swept = brush.swept(points, radius, scene.pixels.shape[:2])
    if swept and snap:
        swept = brush.up_to_edge(scene.patch(points), swept, radius)
    met = [c for c in scene.present if swept and c.outline.shared(swept)]
    if not (swept and met):
        raise EditError("Nothing was erased.")
    targets = [c for c in met if c.id in scene.chosen] or met
    left = [brush.without(c.outline, swept) for c in targets]
    if not all(left):
        raise EditError("That would erase a whole object. Select it and press Delete to set it aside.")
    made = tuple(piece for pieces in left for piece in pieces)
    return OutlineEdit("Erase", scene.image, tuple(c.id for c in targets), made)


def _completed(scene: Scene, outline: Outline) -> Outline:
    """Only a scrap grows, since the stain beside a whole chromosome may be another's."""
    cell = [c.outline for c in scene.present]
    if not cell or outline.area > np.percentile([each.area for each in cell], 10):
        return outline
    return completion.completed(scene.patch(medial_axis(outline, scene.cell.width)), outline)


def _lift(scene: Scene, patch: Patch, meant: intent.Intent | None) -> OutlineEdit:
    trust = {c.outline: 1.0 if "outline" in c.decided else c.confidence for c in scene.present}
    lifted = lifting.lift(patch, meant, trust) if meant else None
    if lifted is None:
        raise EditError("No chromosome lies along that stroke. The Outline tool can draw round one by hand.")
    title = "Lift out" if lifted.sources else "Pick up"
    sources, leftovers, scraps = scene.owners(lifted.sources), tuple(lifted.leftovers), tuple(lifted.scraps)
    return OutlineEdit(title, scene.image, sources, (lifted.outline,), leftovers, scraps=scraps)


def _cut(scene: Scene, points: Sequence[Point], snap: cutting.Snap | None) -> OutlineEdit:
    """The cut that the stroke most plainly means is snapped. Others that it makes stay as drawn.

    The run-up of a hurried stroke spares a neighbour that is surely right.
    """
    if snap is None:
        return cut_as_drawn(scene, points)
    solid = cutting.SMALLEST_PIECE * scene.cell.width**2
    sure = {c.outline for c in scene.present if not c.doubtful and c.id not in scene.chosen} - {snap.outline}
    found = {
        whole: pieces
        for whole, pieces in _pieces(scene, points).items()
        if whole not in sure and all(p.area > solid for p in pieces)
    }
    if len(found.get(snap.outline, ())) <= len(snap.pieces):
        found[snap.outline] = snap.pieces
    return _split(scene, found, snap.path if snap.outline in _wanted(scene, found) else points)


def _does_harm(scene: Scene, split: OutlineEdit) -> bool:
    """Whether it leaves a sliver, or parts a sure outline. A selected object may be cut in any way."""
    cut = [c for c in scene.present if c.id in split.replaces and c.id not in scene.chosen]
    least = lifting.least_area([c.outline for c in scene.present], scene.cell.width)
    return bool(cut) and (
        any(c.confidence >= DOUBTFUL for c in cut) or any(o.area < least for o in split.made)
    )


def _pieces(scene: Scene, points: Sequence[Point]) -> dict[Outline, list[Outline]]:
    return {c.outline: pieces for c in scene.present if len(pieces := strokes.cut(c.outline, points)) > 1}


def _split(scene: Scene, found: dict[Outline, list[Outline]], path: Sequence[Point]) -> OutlineEdit:
    wholes = _wanted(scene, found)
    made = tuple(piece for whole in wholes for piece in found[whole])
    return OutlineEdit("Split", scene.image, scene.owners(wholes), made, path=tuple(path))


def _wanted(scene: Scene, crossed: Collection[Outline]) -> list[Outline]:
    """Cutting a selected object spares the rest."""
    return [c.outline for c in scene.present if c.id in scene.chosen and c.outline in crossed] or list(
        crossed
    )
