import numpy as np
import torch
from safetensors.torch import load_file

from karyodesk.analysis.separation import stroke_network
from karyodesk.analysis.separation.patch import pixel_by_pixel
from karyodesk.analysis.separation.seams import touching
from karyodesk.analysis.separation.strip import Strip
from karyodesk.model.outline import Outline
from karyodesk.training.loop import Schedule
from karyodesk.training.simulator import simulate
from karyodesk.training.strokes import recipe
from karyodesk.training.strokes.crowding import crowded
from karyodesk.training.strokes.examples import from_cell, from_mistakes


def test_a_bent_strip_maps_back_onto_the_pixels_that_it_came_from():
    line = pixel_by_pixel(np.array([(30.0, 30), (60, 40), (80, 75)]))
    places, strip = np.dstack(np.indices((110, 110))), Strip(line)
    back = strip.in_patch(strip.of(places), (-1, -1), (110, 110))
    beside = tuple((line + np.array([3, -3])).astype(int).T)
    assert np.abs(back - places)[beside].max() < 0.7
    assert back[5, 105].tolist() == [-1, -1]


def test_the_window_and_the_recipe_run_the_same_network():
    network = recipe.StrokeNetwork()
    network.load_state_dict(load_file(stroke_network.WEIGHTS))
    view = np.random.default_rng(0).random((40, 32, 8), np.float32)
    maps, along = (t.detach().numpy() for t in network(torch.from_numpy(np.stack([view, view[::-1, ::-1]]))))
    ours = stroke_network.read(view)
    assert np.allclose(ours[0], (maps[0] + maps[1, ::-1, ::-1]) / 2, atol=0.01)
    assert np.isclose(ours[1], along.mean(), atol=0.01)


def test_the_recipe_learns_from_strokes_of_both_kinds(monkeypatch, tmp_path):
    monkeypatch.setattr(recipe, "BATCH", 4)
    spread = simulate(seed=1, touches=6, crossings=2, nuclei=0, debris=0)
    truth = [c.outline for c in spread.chromosomes]
    examples = list(from_cell(spread.pixels, False, truth, np.random.default_rng(0)))
    assert {example.along for example in examples} == {True, False}
    lifts = [example.layers for example in examples if example.along]
    assert np.mean([layers[len(layers) // 2, 14:18, 8].max() > 127 for layers in lifts]) > 0.9
    recipe.fit(examples, Schedule(steps=3, cooling=1), tmp_path)
    trained = load_file(tmp_path / "weights.safetensors")
    assert trained.keys() == load_file(stroke_network.WEIGHTS).keys()
    assert all(weight.isfinite().all() for weight in trained.values())


def test_crowding_moves_stain_and_outlines_together():
    spread = simulate(seed=1, touches=0, crossings=0, nuclei=0, debris=0)
    truth = [c.outline for c in spread.chromosomes]
    pixels, moved = crowded(spread.pixels, truth, np.random.default_rng(0))
    assert len(touching(moved)) >= len(touching(truth)) + 10
    dark = (spread.pixels[truth[0].window][truth[0].mask].mean() + np.median(pixels)) / 2
    assert all(pixels[o.window][o.mask].mean() < dark for o in moved)
    before, after = (Outline.union(outlines).within(0, 0, *pixels.shape) for outlines in (truth, moved))
    assert np.median(pixels[before & ~after]) > dark


def test_strokes_are_drawn_only_on_what_the_engine_got_wrong():
    spread = simulate(seed=1, touches=0, crossings=0, nuclei=0, debris=0)
    truth, random = [c.outline for c in spread.chromosomes], np.random.default_rng(0)
    assert not list(from_mistakes(spread.pixels, truth, truth, random))
    lifts = [e.layers for e in from_mistakes(spread.pixels, truth, truth[1:], random) if e.along]
    assert lifts
    for layers in lifts:
        own, outlined = layers[..., 8] > 127, layers[..., 1] > 63
        assert outlined[own].mean() < 0.1
