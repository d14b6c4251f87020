"""A logistic regression for each question, with its weights named as `analysis.fitted` reads them."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from karyodesk.analysis.fitted import Signs

Example = tuple[str, dict[str, float], bool]  # a question, its signs and the true answer


def fit(examples: Sequence[Example], inverse_penalty: float) -> dict[str, float]:
    asked, weights = defaultdict(list), {}
    for question, signs, answer in examples:
        asked[question].append((signs, answer))
    for question, pairs in asked.items():
        table, answers = zip(*pairs, strict=True)
        model = LogisticRegression(C=inverse_penalty, max_iter=1000).fit(
            [list(row.values()) for row in table], answers
        )
        weights[question] = float(model.intercept_[0])
        weights |= {
            f"{question}: {name}": w for name, w in zip(table[0], model.coef_[0].tolist(), strict=True)
        }
    return weights


def rows(columns: Signs) -> list[dict[str, float]]:
    return [dict(zip(columns, row, strict=True)) for row in np.column_stack(list(columns.values())).tolist()]
