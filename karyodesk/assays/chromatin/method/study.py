"""Two labelled groups of cells or slides: which features tell them apart, and how well.

scikit-learn is imported where it is used, since the window's page would otherwise wait seconds for it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from karyodesk.analysis.arrays import Array
from karyodesk.progress import steps

if TYPE_CHECKING:
    from sklearn.ensemble import ExtraTreesClassifier

FOLDS = 5
MOST_FEATURES = 30
SAMPLES_A_FEATURE = 5  # of the smaller group

Features = Mapping[str, float]


class StudyError(Exception):
    """The labels cannot be learned from; the message says why."""


@dataclass(frozen=True)
class Study:
    auc: float
    standard_error: float  # over resampled groups
    roc: tuple[tuple[float, float], ...]  # false and true positive rates, from (0, 0) to (1, 1)
    scores: tuple[float, ...]  # each sample's, by the fold that did not see it
    selected: tuple[tuple[str, int], ...]  # features, and how many folds chose each


def folds(positive: Sequence[bool], groups: Sequence[str]) -> list[tuple[Array, Array]]:
    """Indices to fit on and to test on. No group is on both sides."""
    from sklearn.model_selection import StratifiedGroupKFold

    fewest = min(
        len({g for g, p in zip(groups, positive, strict=True) if p == side}) for side in (False, True)
    )
    if fewest < FOLDS:
        raise StudyError(f"each label needs at least {FOLDS} independent slides or fields; one has {fewest}")
    return list(StratifiedGroupKFold(FOLDS, shuffle=True, random_state=0).split(groups, positive, groups))


def study(
    samples: Sequence[Features], positive: Sequence[bool], groups: Sequence[str], among: Sequence[str] = ()
) -> Study:
    """Cross-validated by `groups` (slide, field or patient), with features selected inside each fold."""
    from sklearn.impute import SimpleImputer
    from sklearn.metrics import roc_auc_score, roc_curve

    splits = folds(positive, groups)
    names, truth = tuple(among or samples[0]), np.array(positive, bool)
    matrix = np.array([[sample[name] for name in names] for sample in samples])
    scores, chosen = np.zeros(len(samples)), Counter[str]()
    for train, test in steps(splits, "Testing on folds"):
        filled = (
            SimpleImputer(strategy="median", keep_empty_features=True).fit(matrix[train]).transform(matrix)
        )
        columns, trees = _fit(filled[train], truth[train])
        scores[test] = trees.predict_proba(filled[test][:, columns])[:, 1]
        chosen.update(names[column] for column in columns)
    false, true, _ = roc_curve(truth, scores)
    return Study(
        float(roc_auc_score(truth, scores)),
        _standard_error(truth, scores, groups),
        tuple(zip(false.tolist(), true.tolist(), strict=True)),
        tuple(scores.tolist()),
        tuple(chosen.most_common()),
    )


def _fit(matrix: Array, truth: Array) -> tuple[Array, ExtraTreesClassifier]:
    """A first forest ranks the columns, and a second is grown on the best of them."""
    most = np.clip(min(truth.sum(), (~truth).sum()) // SAMPLES_A_FEATURE, 1, MOST_FEATURES)
    columns = np.argsort(-_forest(50, 2).fit(matrix, truth).feature_importances_)[:most]
    # With few features, small leaves would only learn noise.
    leaf = 2 if len(columns) > 3 else max(2, len(truth) // 30)
    return columns, _forest(150, leaf).fit(matrix[:, columns], truth)


def _forest(trees: int, leaf: int) -> ExtraTreesClassifier:
    from sklearn.ensemble import ExtraTreesClassifier

    return ExtraTreesClassifier(
        trees,
        criterion="entropy",
        min_samples_leaf=leaf,
        max_features=0.5,
        class_weight="balanced",
        random_state=0,
    )


def _standard_error(truth: Array, scores: Array, groups: Sequence[str]) -> float:
    from sklearn.metrics import roc_auc_score

    distinct, group = np.unique(groups, return_inverse=True)
    draws = np.random.default_rng(0).multinomial(
        len(distinct), np.full(len(distinct), 1 / len(distinct)), 100
    )
    weights = [w for w in draws[:, group] if w[truth].any() and w[~truth].any()]
    return float(np.std([roc_auc_score(truth, scores, sample_weight=w) for w in weights]))
