"""Cells whose arms have the band table's lengths, give or take, and changes made in them."""

from dataclasses import replace

import numpy as np

from karyodesk.iscn import bands
from karyodesk.model import edits
from karyodesk.model.case_findings.shapes import parts_of
from karyodesk.model.proposal import Reading
from tests.cases import proposed
from tests.page.drawn import NORMAL


def with_arms(c, p, q, anomaly=0.01, span=(0.0, 1.0)):
    axis = (0.0, 0.0), ((p + q) / 100, 0.0)
    reading = Reading(axis, (), (), 1, 1, 0, 0, 0, anomaly, span)
    return replace(c, axis=axis, centromere=p / (p + q), anomaly=anomaly, reading=reading)


def measured(labels=NORMAL, seed=0):
    random, cell = np.random.default_rng(seed), proposed(labels)

    def sized(c):
        label = "22" if c.label == "mar" else c.label
        arms = np.array([bands.centromere(label), bands.length(label) - bands.centromere(label)])
        return with_arms(c, *(arms * random.normal(1, 0.04, 2)).tolist(), float(random.beta(0.4, 20)))

    return replace(cell, chromosomes=tuple(map(sized, cell.chromosomes)))


def changed(cell, label, p=0, q=0, span=(0.6, 0.9), anomaly=0.9, stands_as=None):
    """The last of that class, with its arms longer by so many of the table's units."""

    def change(c):
        length = 100 * c.axis[1][0]
        c = with_arms(c, c.centromere * length + p, (1 - c.centromere) * length + q, anomaly, span)
        return replace(c, label=stands_as or label)

    return edits.change_each(cell, [cell.in_class(label)[-1].id], change)


def carrying(cell, text, anomaly=0.9):
    for part in parts_of(text):
        label, *lost = part.labels
        waist = bands.centromere(label)
        cell = changed(cell, label, part.p - waist, part.q - bands.length(label) + waist, part.span, anomaly)
        cell = edits.remove(cell, [cell.in_class(each)[0].id for each in lost])
    return cell
