import shutil

import torch

from karyodesk.analysis.classification.network import COLUMNS, ROWS, ClassifierNetwork
from karyodesk.analysis.classification.panel import Panel
from karyodesk.analysis.layers import load_weights, save_weights
from karyodesk.analysis.taught import shipped_name
from karyodesk.engine import order
from karyodesk.resources import MODELS


def test_a_panel_answers_with_the_mean_of_its_members():
    folder, seeded = MODELS / "classifier", torch.Generator().manual_seed(0)
    asked = torch.rand(3, 2, ROWS, COLUMNS, generator=seeded), torch.zeros(3, 3), torch.zeros(3, dtype=int)
    first, second = (load_weights(ClassifierNetwork(), each)(*asked) for each in (folder, folder / "final"))
    assert not torch.allclose(first.classes, second.classes, atol=0.1)
    for both, a, b in zip(Panel(folder)(*asked), first, second, strict=True):
        torch.testing.assert_close(both, (a + b) / 2)


def test_the_engines_name_changes_with_any_member(tmp_path):
    for network in "segmenter", "classifier":
        shutil.copytree(MODELS / network, tmp_path / network)
    assert shipped_name(tmp_path) == shipped_name()
    save_weights(ClassifierNetwork(), tmp_path / "classifier" / "final")
    assert shipped_name(tmp_path) != shipped_name()


def test_so_does_the_edition_by_which_a_run_resumes_and_a_cluster_is_checked(tmp_path, monkeypatch):
    shutil.copytree(MODELS / "classifier", tmp_path / "classifier")
    monkeypatch.setattr(order, "MODELS", tmp_path)
    before = order.edition.__wrapped__()
    save_weights(ClassifierNetwork(), tmp_path / "classifier" / "final")
    assert order.edition.__wrapped__() != before
