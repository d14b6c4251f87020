"""The chromosome under a click."""

import numpy as np
from scipy import ndimage

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.foreground.survey import background
from karyodesk.analysis.separation.clusters import stained_cells, trace_cells
from karyodesk.analysis.separation.feature_maps import FeatureMaps
from karyodesk.analysis.separation.network import WORKING_WIDTH
from karyodesk.model.outline import Outline, Point


def trace(feature_maps: FeatureMaps, point: Point) -> Outline | None:
    """`point` is in source pixels."""
    place = feature_maps.field.from_source(np.array(point, float))
    stained = stained_cells(feature_maps)
    cells = np.argwhere(stained)
    solid = cells[feature_maps.foreground[tuple(2 * cells.T)] > 0.5]
    distance = np.hypot(*(2 * solid + 0.5 - place).T)
    if distance.min(initial=np.inf) >= 0.4 * WORKING_WIDTH:
        return _by_stain(feature_maps, place)
    objects, _ = ndimage.label(stained, np.ones((3, 3)))
    seed = solid[distance.argmin()]
    cells, seeds = cells[objects[tuple(cells.T)] == objects[tuple(seed)]], 2 * seed[None] + 0.5
    answers = feature_maps.together(seeds, 2 * cells + 0.5, np.ones((1, len(cells)), bool))
    traced = trace_cells(feature_maps, cells, 2 * answers[0] - 1, seeds)
    # What the segmenter saw beside the click is a neighbour, or a scrap of what it missed.
    if (traced and traced.contains(point)) or not (stain := _by_stain(feature_maps, place)):
        return traced
    return stain if stain.contains(point) else traced


def _by_stain(feature_maps: FeatureMaps, place: Array) -> Outline | None:
    """Where the segmenter saw no chromosome, as on a nucleus, the user's word and the stain decide."""
    start, stop = (np.maximum(place + side * 10 * WORKING_WIDTH, 0).astype(int) for side in (-1, 1))
    window = slice(start[0], stop[0]), slice(start[1], stop[1])
    patch = ndimage.gaussian_filter(feature_maps.field.density[window], 0.8)
    if not patch.size:
        return None
    raised = patch - background(patch, 2 * WORKING_WIDTH)
    rows, columns = np.indices(patch.shape)
    away = np.hypot(rows + start[0] - place[0], columns + start[1] - place[1])
    under = away < 0.4 * WORKING_WIDTH
    if not under.any() or (level := np.percentile(raised[under], 75)) < 0.15:
        return None
    evidence = raised - 0.45 * level
    evidence[(feature_maps.foreground[window] > 0.5) & (away > 0.5 * WORKING_WIDTH)] = -0.1
    # A nucleus's grain and rim are thinner than a chromosome, and must not lead away from it.
    parts, _ = ndimage.label(ndimage.binary_opening(evidence > 0, np.ones((3, 3))))
    own = np.isin(parts, parts[under]) & (parts > 0)
    evidence[~ndimage.binary_dilation(own)] = -0.1
    return feature_maps.field.outline_in_source(evidence, start.astype(float))
