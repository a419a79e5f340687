"""From an alarm to an answer: contributions, suspects, and runs of alarms."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from noisewise.blocks import row_slices
from noisewise.pca import missing
from noisewise.pca.decomposition import Plane, Reference
from noisewise.pca.held_out import Refit, refit_complete
from noisewise.pca.limits import GapScale
from noisewise.pca.projection import LEAST_SHARE_OBSERVED, project, residuals

# The least lets a relation that was exact slip by a thousandth of a standard deviation.
RIDGES = 10.0 ** np.arange(-6, 1.1, 0.5)
ENOUGH_ROWS = 2000  # of each fold, to choose among them


def contributions(
    of: str | int, plane: Plane, method: str, gap_scale: GapScale, scaled: np.ndarray
) -> np.ndarray:
    """Each variable's term: ``e_k²``, ``x_k Σ_a p_ka t_a/s_a²`` or ``x_k p_ka``.

    A gap gives 0, and a row whose statistic is NaN gives NaN throughout.
    """
    centred, (scores, _, spe, extra_spread) = scaled - plane.center, project(plane, scaled, method)
    if of == "spe":  # stretched, for a row with gaps, as its charted SPE was
        squares = residuals(plane, centred) ** 2
        total = squares.sum(axis=1)
        return squares * (gap_scale.apply(spe, extra_spread) / np.where(total, total, 1))[:, None]
    if of == "t2":
        terms = centred * ((scores / plane.score_variances) @ plane.weights.T)
    else:
        terms = centred * plane.weights[:, int(of) - 1]
    for rows, values, observed in missing.by_pattern(centred):
        found = missing.tsr(plane, observed)
        to_weights = found.precision @ found.to_least_squares
        if of == "t2":
            weights = missing.apply(found.to_least_squares @ to_weights, values @ plane.loadings)
        elif method == "tsr":
            weights = to_weights[:, int(of) - 1] * plane.score_variances[int(of) - 1]
        else:
            weights = missing.scp(plane, observed)[:, int(of) - 1]
        terms[rows] = values * (weights @ plane.loadings.T)
    terms[np.isnan(spe if of == "t2" else scores[:, 0])] = np.nan
    return terms


class Covariance(NamedTuple):
    """The covariance of all the tags, ``C = V Λ V' + ridge I``, for rows divided by `sd`.

    The ridge keeps ``C`` invertible when tags are collinear, or outnumber the rows.
    """

    center: np.ndarray
    sd: np.ndarray
    axes: np.ndarray
    variances: np.ndarray
    ridge: float

    def suspects(self, scaled: np.ndarray) -> np.ndarray:
        """``(C⁻¹z)² / diag(C⁻¹)``: the fall in T² if one tag were set to its most likely value."""
        _, pull, diagonal = self._solve(scaled)
        return np.divide(pull**2, diagonal, out=np.zeros(pull.shape), where=~np.isnan(scaled))

    def t2(self, scaled: np.ndarray) -> np.ndarray:
        """Columns for ``z' C⁻¹ z`` and the spread that gaps add to it, as in `Projection`."""
        z, pull, _ = self._solve(scaled)
        share = 1 - np.isnan(scaled).mean(axis=1)
        share[share < LEAST_SHARE_OBSERVED] = np.nan
        t2 = np.maximum(np.einsum("nk,nk->n", z, pull), 0) / share
        return np.column_stack([t2, np.minimum(2 * (1 / share - 1) / max(self.freedom, 1), 2)])

    @property
    def freedom(self) -> float:
        """The number of directions that T² counts, each by how far it stands above the ridge."""
        return float(np.sum(self.variances / (self.variances + self.ridge)))

    @classmethod
    def of(cls, refit: Refit, ridge: float) -> Self:
        plane = refit.plane
        # Wide rows have too few axes to hold the variance lent to a tag that hardly moved in them.
        if plane.residual_variances.max() > RIDGES[0]:
            covariance = cls.of_model(plane, plane.residual_variances + ridge)
            return covariance._replace(sd=covariance.sd * refit.sd)
        return cls(plane.center, refit.sd, plane.loadings, plane.variances, ridge)

    @classmethod
    def of_model(cls, plane: Plane, noise: np.ndarray | None = None) -> Self:
        """The covariance that the components and each tag's `noise` (or the plane's) give."""
        sd = np.sqrt(plane.noise if noise is None else noise)
        signal = plane.loadings * np.sqrt(plane.variances) / sd[:, None]
        axes, roots, _ = np.linalg.svd(signal, full_matrices=False)
        return cls(plane.center / sd, sd, axes, np.minimum(roots**2, 1e10), 1.0)

    def _times_inverse(self, z: np.ndarray) -> np.ndarray:
        shares = self.variances / (self.variances + self.ridge)
        return (z - (z @ self.axes * shares) @ self.axes.T) / self.ridge

    def _solve(self, scaled: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """``z``, ``C⁻¹z`` and ``diag(C⁻¹)``, where ``C`` covers each row's observed tags."""
        z, k = scaled / self.sd - self.center, len(self.sd)
        shares = self.variances / (self.variances + self.ridge)
        diagonal = np.tile((1 - self.axes**2 @ shares) / self.ridge, (len(z), 1))
        gaps = np.isnan(z)
        counts, z[gaps] = gaps.sum(axis=1), 0
        pull = self._times_inverse(z)
        # Leaving tags out of C is a Schur complement of its inverse, of the size of the gaps.
        for count in np.unique(counts[(counts > 0) & (counts < k)]):
            alike = np.flatnonzero(counts == count)
            for part in row_slices((len(alike), count, k)):
                rows = alike[part]
                places = np.nonzero(gaps[rows])[1].reshape(len(rows), count)
                tags, which = np.unique(places, return_inverse=True)
                inverse = self._times_inverse(1.0 * (tags[:, None] == np.arange(k)))
                across = inverse[which.reshape(places.shape)]
                back = np.linalg.inv(np.take_along_axis(across, places[:, None], axis=2)) @ across
                pull[rows] -= np.einsum("ngk,ng->nk", back, pull[rows[:, None], places])
                diagonal[rows] -= np.einsum("ngk,ngk->nk", back, across)
        return z, pull, np.maximum(diagonal, 1e-300)


def for_covariance(reference: Reference) -> tuple[Reference, Reference, np.ndarray | slice]:
    """Autoscaled rows to learn a covariance from: with gaps, with none, and which rows they are.

    Rows with gaps are left out if most are complete, and every tag moves in those. Otherwise each
    gap is put at its tag's mean, which weakens the correlations but lets no fold tell of another.
    """
    if not np.allclose(sd := reference.sd, 1):
        reference = replace(reference.prepared(lambda block: block / sd), sd=np.ones(len(sd)))
    complete, used = reference.without_gappy(np.any)
    if isinstance(used, slice) or (used.mean() >= 0.8 and _all_move(complete)):
        return complete, complete, used
    given, used = reference.without_gappy(np.all)
    return given, given.prepared(np.nan_to_num), used


def _all_move(complete: Reference) -> bool:
    n, total, squares = complete.rows.sum(lambda z: (len(z), z.sum(0), (z**2).sum(0)), "Counting")
    return (squares - total**2 / n > 1e-12 * n).all()


def fit_covariance(complete: Reference) -> tuple[Covariance, list[Covariance]]:
    """The covariance of autoscaled rows, and that of the rows outside each fold.

    The ridge is the one under which the held-out rows are most likely. Given twice as many rows as
    tags, it is at most the least eigenvalue, or it could swamp one tight relation to suit many
    loose ones.
    """
    k = len(complete.sd)
    whole, *refits = refit_complete([slice(0, 0), *complete.folds], complete, k)

    def surprise(refit: Refit, block: np.ndarray) -> np.ndarray:
        """Minus twice the log-likelihood, for each ridge."""
        plane, z = refit.plane, block / refit.sd - refit.plane.center
        scores, n_off = z @ plane.loadings, k - plane.n_components
        variances = plane.variances[:, None] + RIDGES
        t2 = np.sum(scores**2, axis=0) @ (1 / variances)
        if n_off:  # off the axes a tag has the ridge, and any variance that was lent to it
            squares = np.sum((z - scores @ plane.loadings.T) ** 2, axis=0)
            t2 += squares @ (1 / (plane.residual_variances[:, None] + RIDGES))
        return t2 + len(z) * (np.log(variances).sum(axis=0) + n_off * np.log(RIDGES))

    total = sum(
        complete.rows[fold][:ENOUGH_ROWS].sum(partial(surprise, refit), "Holding out")
        for fold, refit in zip(complete.folds, refits, strict=True)
    )
    ridge = float(RIDGES[np.argmin(total)])
    if len(complete.rows) >= 2 * k:  # every direction is then known well enough to be trusted
        ridge = float(np.clip(whole.plane.variances[-1], RIDGES[0], ridge))
    return Covariance.of(whole, ridge), [Covariance.of(refit, ridge) for refit in refits]


def events(
    ratios: dict[str, np.ndarray], suspects: Callable[[np.ndarray], pd.DataFrame], min_rows: int
) -> pd.DataFrame:
    """A row for each run of alarms. `ratios` holds each chart's statistic over its limit.

    `suspects` is given the positions of the rows that alarm.
    """
    by_chart, found = np.column_stack(list(ratios.values())), []
    assessed = np.flatnonzero(~np.isnan(by_chart[:, 0]))
    alarms = np.flatnonzero((by_chart[assessed] > 1).any(axis=1))
    by_chart, blame = by_chart[assessed[alarms]], suspects(assessed[alarms])
    for run in np.split(np.arange(len(alarms)), 1 + np.flatnonzero(np.diff(alarms) > 1)):
        if len(run) >= min_rows:
            peaks, means = np.fmax.reduce(by_chart[run]), blame.to_numpy()[run].mean(axis=0)
            leading = np.argsort(-means)[: min(3, np.sum(means >= means.max() / 2))]
            chart = " and ".join(compress(ratios, peaks > 1))
            tags = ", ".join(map(str, blame.columns[leading]))
            found.append([*blame.index[run[[0, -1]]], len(run), np.nanmax(peaks), chart, tags])
    columns = ["start", "end", "length", "peak", "chart", "tags"]
    return pd.DataFrame(found, pd.RangeIndex(1, len(found) + 1, name="event"), columns)
