"""Shrink the scores towards their neighbours, and give back what that takes from a phase."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.cluster.vq import vq
from scipy.ndimage import distance_transform_edt, uniform_filter, uniform_filter1d

from noisewise._ranges import whole
from noisewise.blocks import row_slices
from noisewise.denoise.components import DRAWN, Fit
from noisewise.denoise.noise import reciprocal, signal_share
from noisewise.denoise.residuals import Model, group_sums

GROUPS_A_PHASE = 4
PIXELS_A_GROUP = 50
#: A difference is dropped unless its local power is this many times that of the noise.
CAUTION = 2.5
#: How closely the correction keeps to the edges: a power of the local variance of the composition.
EDGE_POWER = 0.6


def shrink_scores(fit: Fit, shrink: bool, spatial: bool) -> Model:
    """Steps 3 to 6 in the notes of `denoise_counts`."""
    found, cube, n_maps = fit.found, fit.found.cube, len(fit.scores)
    n_clear = min(n_maps, 1 + found.rank()) if shrink else n_maps
    scores, dead = fit.scores[:n_clear], cube.dead_pixels
    # An axis follows the noise a little, which gives its scores more noise and less contrast.
    signal = found.signal[: n_clear - 1, None] / found.level
    chance = found.aspects[: n_clear - 1, None] / signal
    variances = found.level * fit.variances[:n_clear] * np.vstack([1, 1 + chance]) ** 2

    places = np.arange(cube.n_pixels).reshape(cube.shape[:-1] if spatial else cube.image)
    weighted = scores[1:] * np.sqrt(reciprocal(found.level * found.weights.pixel_variance))
    is_whole = np.array([False, *(not _is_coherent(row[places]) for row in weighted)])
    if dead.any():  # a hole would darken the pixels around it, so it copies the nearest one
        places = places[*distance_transform_edt(dead[places], None, False, True)]
    # A group that was chosen by a pixel's own noise would give that noise back as a bias.
    around = 5**places.ndim * _box(scores.take(places, 1), 5).reshape(scores.shape) - scores
    groups = find_groups(around * ~dead)
    del weighted, around  # each is as large as all the maps

    def smoothed(scores: np.ndarray, variances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The smoothed maps with each group's sum restored, and the steps at their edges."""
        pair = np.array([scores, variances.clip(min=0)], cube.dtype).take(places, 2)
        images = smooth_maps(pair[0], pair[1], 16 if spatial else 8)
        # Vacuum has no composition, and its noise must not pass for edges.
        brightness = images[0].clip(min=images[0].mean() / 4)
        composition = (images[1:] * reciprocal(brightness)).astype(cube.dtype)
        spread = np.sum(_box(composition**2, 3) - _box(composition, 3) ** 2, axis=0)
        maps = np.where(is_whole[:, None], scores, images.reshape(scores.shape) * ~dead)
        maps[0], edges = maps[0].clip(min=0), spread.ravel().clip(min=0) ** EDGE_POWER
        steps = maps[1:] - np.outer(maps[1:] @ edges, maps[0]) * reciprocal(maps[0] @ edges)
        lost = group_sums(groups, scores - maps) * reciprocal(np.bincount(groups, maps[0]))
        return maps + lost.take(groups, 1) * maps[0], steps * edges

    smooth, steps = smoothed(scores, variances)
    moves = pulls = ~is_whole[:, None] * (1.0 if spatial else shrink / 2)
    pulls[0] = spatial
    if pulls.any():
        # Taking one count out of some pixels shows how much of the noise gets through.
        is_drawn = found.drawn >= 0
        counts = found.readers(n_clear - 1).take(found.drawn, 1) * is_drawn
        smooth_less, steps_less = smoothed(scores - counts, variances - counts**2)
        probe = np.where(is_drawn, counts * scores[0] / DRAWN, -scores / (1 - DRAWN))
        noise = variances.sum(axis=1)
        probe *= (noise * reciprocal(np.sum(probe * counts, axis=1)))[:, None]
        passed = probe @ (smooth - smooth_less).T, probe @ (steps - steps_less).T
        moves = pulls * _best_moves(scores, noise, smooth, steps, passed)

    maps = np.zeros((n_maps, cube.n_pixels))
    maps[:n_clear] = scores + moves
    maps[1:n_clear] /= 1 - shrink * chance / signal / 2
    return Model(found, fit.spectra, maps, smooth, groups, bool(moves[1:].any()))


def _best_moves(
    scores: np.ndarray, noise: np.ndarray, smooth: np.ndarray, steps: np.ndarray, passed: tuple
) -> np.ndarray:
    """Add `steps` to `smooth` until it has lost no contrast, and go as far towards it as pays.

    Contrast is a sum of products with the true scores. The noisy scores stand in for those, less
    the noise that the two factors share, which `passed` holds. What is owed is shrunk by its own
    z-score.
    """
    noise_in_smooth, noise_in_steps = passed
    owed = scores @ (scores - smooth).T - np.diag(noise) + noise_in_smooth
    owed *= signal_share(scores.shape[1] * owed**2 * reciprocal(np.outer(noise, noise)))
    held = (scores @ steps.T - noise_in_steps)[1:]
    by_chance = 3 * np.sqrt(noise[1:] * np.mean(steps**2, axis=1))
    np.fill_diagonal(held, np.maximum(held.diagonal(), by_chance))  # or noise would be magnified
    amounts = np.linalg.lstsq(held, owed[1:])[0]
    moves = smooth + amounts.T @ steps - scores
    # The squared error is least at this share of the way.
    removed = noise - np.diagonal(noise_in_smooth + noise_in_steps @ amounts)
    return moves * (removed * reciprocal(np.sum(moves**2, axis=1))).clip(0, 1)[:, None]


def _box(maps: np.ndarray, width: int) -> np.ndarray:
    return uniform_filter(maps, width, axes=range(1, maps.ndim))


def _is_coherent(scores: np.ndarray) -> bool:
    """Whether neighbours along some axis share much of the signal, in scores with a noise of 1."""
    lines = (np.moveaxis(scores, axis, 0) for axis in np.flatnonzero(np.array(scores.shape) > 1))
    return max(np.mean(x[1:] * x[:-1]) for x in lines) > (np.mean(scores**2) - 1) / 4


def give_back(model: Model, scores: np.ndarray, raw_sums: np.ndarray) -> Model:
    """Add to each group the spectrum that the components miss, where it stands above the noise."""
    found, weights = model.found, model.found.weights
    fitted = group_sums(model.groups, scores).T @ model.spectra
    span, share = weights.width | 1, weights.channel_share
    read_variance = np.outer(np.bincount(model.groups), found.cube.read_variance)
    variance = found.level * (np.maximum(fitted, raw_sums).clip(min=0) + read_variance)
    missing, noise = uniform_filter1d([raw_sums - fitted, variance], span)
    missing *= signal_share(span * missing**2 * reciprocal(noise))
    missing *= share * reciprocal(uniform_filter1d(share, span))
    # A pixel's share goes by its brightness, which in vacuum is only read noise.
    brightness, swing = group_sums(model.groups, np.array([model.maps[0], np.abs(model.maps[0])]))
    missing[brightness < swing / 2] = variance[brightness < swing / 2] = 0
    # What is left out must not change the total of a group or of a channel. Bright cells absorb it.
    for axis in (1, 0) * 8:
        owed = (raw_sums - fitted - missing).sum(axis=0) if axis == 0 else -missing.sum(1)[:, None]
        missing += owed * variance * reciprocal(variance.sum(axis, keepdims=True))
    missing *= reciprocal(brightness)[:, None]
    return replace(model, spectra=np.vstack([model.spectra, missing]))


def find_groups(scores: np.ndarray) -> np.ndarray:
    """Sort the pixels by composition, by k-means in which a pixel counts by its brightness."""
    brightness = scores[0].clip(min=0)
    points = scores[1:] * reciprocal(brightness)
    if not points.any():
        return np.zeros(len(brightness), np.intp)
    # Each centre starts at the pixel that the others describe worst, so a rare phase gets one.
    centres, distances = np.zeros((1, len(points))), (points**2).sum(axis=0)
    most = np.clip(len(brightness) // PIXELS_A_GROUP, len(scores), GROUPS_A_PHASE * len(scores))
    for _ in range(most - 1):
        centres = np.vstack([centres, points[:, np.argmax(distances * brightness)]])
        distances = np.minimum(distances, ((points - centres[-1, :, None]) ** 2).sum(axis=0))
    points = np.ascontiguousarray(points.T)
    for _ in range(6):
        groups = vq(points, centres, check_finite=False)[0].astype(np.intp)
        sums = group_sums(groups, scores)
        centres = (sums[1:] * reciprocal(sums[0])).T
    return (np.cumsum(np.bincount(groups) > 0) - 1)[groups]


def smooth_maps(maps: ArrayLike, variances: ArrayLike, widest: int = 8) -> np.ndarray:
    """Smooth maps where they are flat, and leave their edges: a Wiener filter on Haar wavelets.

    Parameters
    ----------
    maps : array_like, shape (n_maps, ...)
        Maps of one scan. An edge in one makes an edge in the others likelier.
    variances : array_like, shape (n_maps, ...)
        The variance of each value's noise. For a map of counts, it is the map itself.
    widest : int
        The widest average, in pixels: a power of two. ``spatial=True`` uses 16.

    Returns
    -------
    numpy.ndarray, shape (n_maps, ...)

    Raises
    ------
    ValueError
        If the two shapes differ.

    Notes
    -----
    The maps are split into averages and differences of pixels 1, 2, 4 ... apart. Let ``r`` be a
    difference's square over its noise variance, each summed with its neighbours, and averaged with
    the mean ``r`` of all the maps (at most three times its own). The difference is multiplied by
    ``1 - 2.5 / r``, or by zero if that is negative, and the parts are joined again.

    Examples
    --------
    >>> from noisewise.denoise import smooth_maps
    >>> counts = [[9, 11, 9, 11, 900, 900, 900, 900]]
    >>> print(smooth_maps(counts, counts).round(-1))
    [[ 10.  10.  10.  10. 900. 900. 900. 900.]]
    """
    pair = np.stack([maps, variances])
    # Mirrored margins keep opposite edges from meeting.
    shape, margins = pair.shape[2:], [min(widest, length - 1) for length in pair.shape[2:]]
    pair = np.pad(pair, [(0, 0), (0, 0)] + [(m, m) for m in margins], mode="reflect") * 1.0
    axes = [axis for axis, margin in enumerate(margins, 1) if margin]
    inside = (slice(None), *(slice(m, -m or None) for m in margins))
    steps = [2**power for power in range(int(whole("widest", widest, 1)).bit_length() - 1)]
    strips = row_slices(shape[:1], max(8 * widest, 2**15 // math.prod(shape[1:])))
    padded = (pair[:, :, rows.start : rows.stop + 2 * margins[0]] for rows in strips)
    return np.hstack([_filter_scale(*strip, axes, steps)[inside] for strip in padded])  # type: ignore[call-arg]


def _filter_scale(
    maps: np.ndarray, noise: np.ndarray, axes: list[int], steps: list[int]
) -> np.ndarray:
    """Split into averages and differences of pixels a step apart, filter those, and rejoin."""
    if not steps:
        return maps
    step = steps[0]
    for axis in axes:  # half a sum and half a difference have the same variance
        noise = (noise + np.roll(noise, step, axis)) / 4

    def with_neighbours(values: np.ndarray) -> np.ndarray:
        for axis in axes:
            values = values + np.roll(values, 1, axis) + np.roll(values, -1, axis)
        return values

    local_noise = with_neighbours(noise) + np.finfo(noise.dtype).eps

    def shrunk(difference: np.ndarray) -> np.ndarray:
        ratio = with_neighbours(difference**2) / local_noise
        # An edge in one map makes an edge in the others likelier.
        ratio = (ratio + np.minimum(ratio.mean(axis=0), 3 * ratio)) / 2
        return difference * signal_share(ratio / CAUTION)

    bands = [maps]  # the average along every axis will come first, and then the differences
    for axis in axes:
        bands = [half for band in bands for half in _split(band, step, axis)]
    bands = [_filter_scale(bands[0], noise, axes, steps[1:]), *map(shrunk, bands[1:])]
    for axis in reversed(axes):
        pairs = zip(bands[::2], bands[1::2], strict=True)
        bands = [(mean + gap + np.roll(mean - gap, -step, axis)) / 2 for mean, gap in pairs]
    return bands[0]


def _split(maps: np.ndarray, step: int, axis: int) -> tuple[np.ndarray, np.ndarray]:
    mean = (maps + np.roll(maps, step, axis)) / 2
    return mean, maps - mean
