"""Refit the model without some of its rows, so that those can be judged as new rows will be."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import NamedTuple

import numpy as np

from noisewise import eigen
from noisewise.blocks import Rows, progress
from noisewise.pca import missing
from noisewise.pca.decomposition import Plane, Reference, suits_scatter
from noisewise.pca.projection import project

# With fewer rows than this for each component, the cells that the full model filled in would
# tell a refit too much about the rows held out.
ROWS_TO_FORGET = 10
TOLERANCE = 1e-8  # for the axes of a refit, which serve only to set a limit
MOST_SEARCHED = 200  # directions, for each refit


class Refit(NamedTuple):
    """A plane fitted to some of the rows, and what their columns were divided by first."""

    plane: Plane
    sd: np.ndarray
    noise: np.ndarray | None = None  # the full model's, if the reference has gaps

    def statistics(self, method: str, block: np.ndarray) -> np.ndarray:
        """A column each for T², SPE and the extra spread that gaps give the SPE."""
        plane = self.plane
        if self.noise is not None:  # reckon what a gap hides of the SPE as the model itself will
            plane = replace(plane, residual_variances=self.noise / self.sd**2)
        return np.array(project(plane, block * (1 / self.sd), method)[1:]).T


def held_out_statistics(reference: Reference, plane: Plane, method: str) -> np.ndarray:
    """The T², SPE and extra spread of every row, each from a refit without the row's fold."""
    folds = reference.folds
    refits = progress(refit_without(folds, reference, plane, method), "Holding out", len(folds))
    parts = [
        reference.rows[fold].stack(partial(refit.statistics, method), "Scoring")
        for fold, refit in zip(folds, refits, strict=True)
    ]
    return np.concatenate(parts).T


def refit_without(
    runs: list[slice], reference: Reference, plane: Plane, method: str
) -> Iterator[Refit]:
    """Refit `plane` once without each run, which is made of whole folds. No row may be empty.

    The centre is refitted too, and so is the scale if it came from these rows.
    """
    n, count = len(reference.rows), plane.n_components
    if not reference.has_gaps:
        return refit_complete(runs, reference, count, plane.loadings)
    leaky = n < ROWS_TO_FORGET * (count + 1) or method == "nipals"
    if leaky and reference.counts.mean() < 0.99 * n:
        refits = _refit_with_gaps(runs, reference, count, method)
    else:
        filled = reference.prepared(partial(missing.complete, plane, method))
        refits = refit_complete(runs, filled, count, plane.loadings)
    return (refit._replace(noise=plane.residual_variances) for refit in refits)


def refit_complete(
    runs: list[slice], reference: Reference, count: int, near: np.ndarray | None = None
) -> Iterator[Refit]:
    """Each refit's centre and scale come from its folds' sums, and its axes by the cheapest route.

    That is from the folds' cross products for tall data. For wide or squarish data it is by a joint
    search that starts from the loadings `near` or, failing that, from each refit's own rows.
    """
    rows, folds, k = reference.rows, reference.folds, len(reference.sd)
    squarish = near is not None and rows.in_memory and k > max(len(rows) / 6, 40 * count, 150)
    if tall := suits_scatter(rows, k) and not squarish:
        sizes, totals, products = zip(*reference.fold_scatters, strict=True)
        by_fold, all_products = tuple(each.diagonal() for each in products), sum(products)
    else:
        sizes, totals, by_fold = zip(*(_sums(rows.load()[fold]) for fold in folds), strict=True)
    whole = np.sqrt((sum(by_fold) - sum(totals) ** 2 / len(rows)) / (len(rows) - 1))

    # Row r of `used` marks the folds of refit r, and each array below has a row for each refit.
    used = np.array([[not run.start <= fold.start < run.stop for fold in folds] for run in runs])
    ns = used @ sizes
    centers = used @ totals / ns[:, None]
    squares = used @ by_fold - ns[:, None] * centers**2
    sds = _relative_sd(squares, ns[:, None], whole if (rescale := reference.autoscaled) else None)
    if rescale:  # this also lends its usual variance to a tag that hardly moves in a refit's rows
        squares = np.outer(ns - 1, whole**2)
    joint = None
    if near is not None and not tall:
        joint = _axes_together(rows.load(), used.repeat(sizes, axis=1).astype(float), sds, near)

    for r, (n, center, sd) in enumerate(zip(ns.tolist(), centers, sds, strict=True)):
        if joint:
            axes = joint[0][r], joint[1][r]
        elif tall:  # taking the run's sums away is quicker than adding up the others'
            kept = all_products - sum(compress(products, ~used[r]), n * center[:, None] * center)
            if rescale:
                kept /= sd[:, None] * sd
                np.fill_diagonal(kept, squares[r])
            axes = eigen.scatter_axes(kept, min(count, n - 1))
        else:
            others = (np.delete(rows.load(), runs[r], axis=0) - center) / sd
            axes = eigen.principal_axes(others, min(count, n - 1))
        yield Refit(Plane.from_axes(center / sd, squares[r], axes, n), sd)


def _sums(block: np.ndarray) -> tuple[int, np.ndarray, np.ndarray]:
    """As `scatter`, with only the diagonal of the cross products."""
    return len(block), np.ones(len(block)) @ block, np.einsum("nk,nk->k", block, block)


def _relative_sd(squares: np.ndarray, n: np.ndarray, whole: np.ndarray | None) -> np.ndarray:
    """The spread of some of the rows over `whole`, that of them all; or ones if that is None."""
    if whole is None:
        return np.ones(squares.shape)
    # A tag that moves only in the other rows would be divided by nothing.
    return np.maximum(np.sqrt(np.maximum(squares, 0) / np.maximum(n - 1, 1)) / whole, 0.5)


def _refit_with_gaps(
    runs: list[slice], reference: Reference, count: int, method: str
) -> Iterator[Refit]:
    rows, rough = reference.rows.load(), missing.Settings(method, md_tol=3e-3, md_max_iter=20)
    for run in runs:
        others = np.delete(rows, run, axis=0)
        counts = np.sum(~np.isnan(others), axis=0)
        center = np.nansum(others, axis=0) / np.maximum(counts, 1)
        others -= center
        whole = reference.sd if reference.autoscaled else None
        sd = _relative_sd(np.nansum(others**2, axis=0), counts, whole)
        plane = missing.fit_with_gaps(Rows(others / sd), counts, count, rough).plane
        yield Refit(replace(plane, center=plane.center + center / sd), sd)


def _axes_together(
    rows: np.ndarray, used: np.ndarray, sds: np.ndarray, loadings: np.ndarray
) -> eigen.Eigenpairs | None:
    """Every refit's axes, by iteration from the model's own. One product serves all the refits."""
    count, used, weights = loadings.shape[1], used[:, None], sds[:, None] ** -2.0
    steps = min(len(rows) // 2, MOST_SEARCHED) // count if count else 0
    if steps < 5 or used.sum(axis=-1).min() <= count:
        return None

    def centre(scores: np.ndarray) -> np.ndarray:
        return used * (scores - scores @ used.mT / used.sum(axis=-1, keepdims=True))

    def multiply(scores: np.ndarray) -> np.ndarray:
        across = np.tensordot(centre(scores), rows, 1)
        across *= weights
        return centre(np.tensordot(across, rows.T, 1))

    # A little noise lets the search find an axis that the model's own have nothing of.
    start = eigen.orthonormal((rows @ loadings).T)
    start += np.random.default_rng(0).normal(0, 1e-3 / np.sqrt(len(rows)), start.shape)
    pairs = eigen.block_krylov(multiply, centre(start), count, steps, TOLERANCE)
    if pairs is None or not np.all(pairs[0][:, -1] > eigen.GRAM_RANGE * pairs[0][:, 0]):
        return None
    return pairs[0], eigen.orthonormal(np.tensordot(centre(pairs[1].mT), rows, 1) / sds[:, None]).mT
