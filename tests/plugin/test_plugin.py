"""In a real napari viewer, which finds the plugin through the package's entry point."""

import os

import numpy as np
import pytest

import karyodesk
from karyodesk.benchmarks.features import microscopes
from karyodesk.engine import settings
from karyodesk.storage.images import encode
from tests import standin


@pytest.fixture
def viewer(qapp, monkeypatch):
    if qapp.platformName() == "offscreen":
        pytest.skip("napari needs a display; run the tests under xvfb-run")
    monkeypatch.setitem(os.environ, "NAPARI_CONFIG", "")
    import napari

    viewer = napari.Viewer()
    yield viewer
    viewer.close()


@pytest.fixture
def widget(viewer):
    return viewer.window.add_plugin_dock_widget("karyodesk", "Analyse metaphase")[1]


@pytest.fixture
def analyse(widget, qtbot):
    def click():
        widget.button.native.click()
        qtbot.waitUntil(lambda: widget.button.enabled, timeout=120_000)
        return widget.summary.value

    return click


def test_the_plane_on_show_of_the_sample_is_analysed(viewer, widget, analyse):
    viewer.open_sample("karyodesk", "metaphases")
    viewer.dims.set_current_step(0, 2)
    said, cell = analyse(), karyodesk.analyze(karyodesk.sample_images()[2])
    assert f"{cell.karyotype} proposed" in said
    _, labels, axes, centromeres = viewer.layers
    assert len(axes.data) == len(centromeres.data) == widget.table.shape[0] == len(cell.chromosomes)
    assert list(centromeres.features["class"]) == [c.label for c in cell.chromosomes]
    under = [labels.get_value(centromeres.data_to_world(point), world=True) for point in centromeres.data]
    assert (labels.features["index"] == under).mean() > 0.9  # at a crossing it may be the other's
    drawn = viewer.screenshot(canvas_only=True, flash=False)
    assert np.ptp(drawn[..., :3], axis=2).max() > 100
    viewer.dims.set_current_step(0, 0)  # another plane shows none of it
    assert np.ptp(viewer.screenshot(canvas_only=True, flash=False)[..., :3], axis=2).max() < 10
    viewer.dims.set_current_step(0, 2)
    viewer.layers.remove(centromeres)
    assert (viewer.screenshot(canvas_only=True, flash=False) != drawn).any()


def test_it_follows_the_current_layer_and_says_what_went_wrong(viewer, analyse, monkeypatch):
    monkeypatch.setattr(settings, "ANALYZER", standin.ANALYZER)
    assert "Open an image" in analyse()
    viewer.add_image(standin.pixels(standin.FINDS_NOTHING))
    assert "No metaphase" in analyse()
    viewer.add_image(standin.pixels(standin.RAISES))
    assert "a tensor went astray" in analyse()
    assert len(viewer.layers) == 2
    rgb = np.dstack([standin.pixels()] * 3)
    image = viewer.add_image([rgb, rgb[::2, ::2]], name="<b>", scale=(0.1, 0.1), translate=(5, 9), rotate=30)
    assert "&lt;b&gt;" in analyse()
    labels = viewer.layers["chromosomes of <b>"]
    assert labels.data.shape == rgb.shape[:2]
    assert labels.get_value(image.data_to_world(standin.ONE), world=True) > 0


def test_a_case_opens_as_a_stack(viewer, editor):
    [alone, labels, *_] = viewer.open(editor.path, plugin="karyodesk")
    assert (alone.data == standin.pixels()).all() and labels.data.max() == 9
    viewer.layers.clear()
    small = standin.pixels()[:200, :120]
    _, third = editor.add_images([("waiting.png", standin.png()), ("small.tif", encode(small))])
    editor.take_proposal(third, standin.Metaphase(small).propose())
    image, labels, axes, centromeres = viewer.open(editor.path, plugin="karyodesk")
    assert image.data.shape == labels.data.shape == (3, 300, 400)
    assert (np.asarray(image.data[2, :200, :120]) == small).all()
    assert [set(np.unique(np.asarray(plane))) - {0} for plane in labels.data] == [
        set(range(1, 10)),
        set(),
        {10, 11},
    ]
    assert list(labels.features["cell"][-3:]) == ["spread.png", "small.tif", "small.tif"]
    assert [axis[0, 0] for axis in axes.data] == list(centromeres.data[:, 0]) == [0] * 9 + [2] * 2


def test_a_microscopes_file_is_a_scaled_layer_for_each_channel(
    viewer, widget, analyse, tmp_path, monkeypatch
):
    monkeypatch.setattr(settings, "ANALYZER", standin.ANALYZER)
    dapi = np.array([standin.pixels(), standin.pixels()[::-1]])
    path = microscopes.czi(tmp_path / "a.czi", np.stack([dapi // 2, dapi], 1)[:, None], ["FITC", "DAPI"])
    _, layer = viewer.open(path, plugin="karyodesk")
    assert (layer.name, list(layer.scale)) == ("a DAPI", [1, 0.08, 0.08])
    assert np.array_equal(layer.data, dapi)
    analyse()
    assert widget.table.to_dict()["Length"][1].endswith("µm")
