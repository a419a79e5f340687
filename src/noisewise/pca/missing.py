"""Rows with gaps: estimate their scores, and fit a plane to them, by TSR, SCP or NIPALS.

Write ``P_o`` for the loadings of a row's observed variables, ``z = P_o' x_o`` for its trimmed
scores, and ``G = P_o' P_o``. Every estimate of the scores is an A × A matrix times ``z``. Those
matrices depend only on where the gaps are, so rows with the same gaps share them.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, replace
from functools import partial
from numbers import Integral, Real
from typing import Any, NamedTuple, Self

import numpy as np

from noisewise.blocks import Rows, add, progress
from noisewise.eigen import largest_entry_signs, principal_axes
from noisewise.pca import decomposition
from noisewise.pca.decomposition import Plane, plane_from_rows, plane_from_scatter, scatter

METHODS = ("tsr", "nipals", "scp")
# A direction of the plane with less than this share of its weight on observed variables is unseen.
UNSEEN = 1e-8
SMALL = 12  # components


class Regression(NamedTuple):
    """The matrices of trimmed score regression, stacked with one for each pattern of gaps."""

    to_least_squares: np.ndarray  # G⁻¹
    leak: np.ndarray  # G⁻¹ P_o' Ψ P_o, where the diagonal matrix Ψ holds the noise variances
    precision: np.ndarray  # the inverse covariance of the least-squares scores
    blind: np.ndarray  # whether the gaps hide a whole direction of the plane


def tsr(plane: Plane, observed: np.ndarray) -> Regression:
    """Trimmed score regression: ``t = Λ S⁻¹ G⁻¹ z``, where ``S`` is the covariance of ``G⁻¹ z``.

    ``S`` comes from the model's covariance of the variables: the components, whose variances are
    ``Λ``, plus noise off the plane, ``C = P Λ P' + (I − P P') Ψ (I − P P')``.
    """
    identity = np.eye(plane.n_components)
    gram = over_observed(plane.loadings, observed) + 1e-13 * identity
    noise = over_observed(plane.loadings, observed, plane.noise)
    with np.errstate(all="ignore"):
        inverse = _invert(gram)
    blind = ~(np.abs(np.einsum("naa->na", inverse)) < 1 / UNSEEN).all(axis=1)
    if blind.any():  # least squares knows nothing of that direction: give it a huge error
        inverse[blind] = _invert(gram[blind] + UNSEEN * identity)
        noise[blind] += UNSEEN * np.diag(plane.score_variances)
    leak = multiply(inverse, noise)
    covariance = multiply(leak, inverse) - leak - leak.mT
    covariance += np.diag(plane.score_variances) + plane.noise_in_plane
    return Regression(inverse, leak, _invert(covariance), blind)


def scp(plane: Plane, observed: np.ndarray) -> np.ndarray:
    """Single-component projection, as the matrices that turn ``z`` into the scores.

    Each component is regressed on what the earlier ones left, which is to solve ``G t = z`` with
    only the lower triangle of ``G``.
    """
    identity = np.eye(plane.n_components)
    return _invert(np.tril(over_observed(plane.loadings, observed)) + 1e-13 * identity)


def nipals(centred: np.ndarray, n_components: int, settings: "Settings") -> "Fit":
    """Find one component at a time by alternating regressions that skip the gaps.

    The centre stays at the observed means, and the loadings are not made orthogonal.
    """
    observed = (~np.isnan(centred)).astype(float)
    left = np.nan_to_num(centred)
    loadings, squares = np.empty((left.shape[1], n_components)), np.empty(n_components)
    most_iterations, worst_error = 0, 0.0
    for a in progress(range(n_components), "NIPALS"):
        loading = principal_axes(left, 1)[1][:, 0]
        scores = _regress(left, observed, loading)
        for iteration in range(1, settings.md_max_iter + 1):  # noqa: B007
            previous, loading = loading, _regress(left.T, observed.T, scores)
            loading = loading / np.linalg.norm(loading) if loading.any() else previous
            scores = _regress(left, observed, loading)
            if (error := float(np.linalg.norm(loading - previous))) <= settings.md_tol:
                break
        most_iterations, worst_error = max(most_iterations, iteration), max(worst_error, error)
        left -= np.outer(scores, loading) * observed
        loadings[:, a], squares[a] = loading, scores @ scores
    degrees = max(observed.any(axis=1).sum() - 1, 1)
    loadings *= largest_entry_signs(loadings)
    unexplained = (left**2).sum(axis=0) / degrees
    plane = Plane(np.zeros(len(loadings)), loadings, squares / degrees, unexplained)
    return Fit(plane, most_iterations, worst_error)


def fill_and_refit(rows: Rows, k: int, n_components: int, settings: "Settings") -> "Fit":
    """Fill the gaps in `k` columns by TSR or SCP, refit the plane, and repeat until it settles."""
    # Only the rows with gaps change from one round to the next.
    whole = rows.then(lambda block: block[~has_gaps(block)])
    gappy = rows.then(lambda block: block[has_gaps(block)])
    gappy = Rows(gappy.load()) if rows.in_memory else gappy
    by_scatter, count = decomposition.suits_scatter(rows, k), min(n_components, len(rows) - 1)
    fixed = whole.sum(scatter, "Fitting") if by_scatter else whole.load()

    def improve(plane: Plane) -> Plane:
        filled = gappy.then(partial(complete, plane, settings.md_method))
        if by_scatter:
            return plane_from_scatter(add(fixed, filled.sum(scatter, "Fitting")), count)
        return plane_from_rows(np.vstack([fixed, filled.load()]), count)

    # A plane with no components fills each gap with its column's mean.
    plane = improve(Plane(np.zeros(k), np.empty((k, 0)), np.empty(0), np.ones(k)))
    for iteration in progress(range(1, settings.md_max_iter + 1), "Filling gaps"):  # noqa: B007
        previous, plane = plane, improve(plane)
        if (error := _change(previous, plane)) <= settings.md_tol:
            break
    return Fit(plane, iteration, error)


@dataclass(frozen=True)
class Settings:
    """The checked form of ``missing_data_settings``."""

    md_method: str = "tsr"
    md_tol: float = 1e-6
    md_max_iter: int = 200

    @classmethod
    def read(cls, given: Mapping[str, Any] | None) -> Self:
        known = [field.name for field in fields(cls)]
        if not isinstance(given := {} if given is None else given, Mapping):
            raise ValueError(f"missing_data_settings must be a dict with keys from {known}.")
        if unknown := [key for key in given if key not in known]:
            raise ValueError(f"Unknown missing_data_settings {unknown}. The keys are {known}.")
        return cls(**given)

    def __post_init__(self) -> None:
        if self.md_method not in METHODS:
            raise ValueError(f"md_method must be one of {METHODS}, not {self.md_method!r}.")
        if not (isinstance(self.md_tol, Real) and 0 < self.md_tol < 1):
            raise ValueError(f"md_tol must be a number between 0 and 1, not {self.md_tol!r}.")
        if not (isinstance(self.md_max_iter, Integral) and self.md_max_iter >= 1):
            raise ValueError(f"md_max_iter must be 1 or more, not {self.md_max_iter!r}.")


class Fit(NamedTuple):
    plane: Plane
    iterations: int = 0
    final_error: float = 0.0


def fit_with_gaps(rows: Rows, counts: np.ndarray, n_components: int, settings: Settings) -> Fit:
    """Fit rows centred on their observed means. None is empty; `counts` are by column."""
    if settings.md_method == "nipals":
        fit = nipals(rows.load(), n_components, settings)
    else:
        fit = fill_and_refit(rows, len(counts), n_components, settings)
    n_rows = len(rows)
    # A gap adds next to nothing to its variable's squared residuals, so it must not count in their
    # average. And loadings found from few cells fit those cells better than they will new ones.
    stretch = _new_per_fitted(counts, n_components) / _new_per_fitted(n_rows, n_components)
    residual_variances = fit.plane.residual_variances * stretch
    return fit._replace(plane=replace(fit.plane, residual_variances=residual_variances))


def complete(plane: Plane, method: str, block: np.ndarray) -> np.ndarray:
    """Fill the gaps with the plane's estimates."""
    filled, loadings = block - plane.center, plane.loadings
    for rows, values, observed in by_pattern(filled):
        if method == "tsr":  # regress the gaps themselves, noise and all, on the trimmed scores
            found = tsr(plane, observed)
            weights = apply(found.precision, apply(found.to_least_squares, values @ loadings))
            along = weights * plane.score_variances + weights @ plane.noise_in_plane
            along -= apply(found.leak.mT, weights)
            both = np.hstack([loadings, -plane.noise[:, None] * loadings])
            estimates = np.hstack([along, weights]) @ both.T
        else:
            estimates = apply(scp(plane, observed), values @ loadings) @ loadings.T
        filled[rows] = values + estimates * (1 - observed)
    return np.add(filled, plane.center, out=filled)


def has_gaps(rows: np.ndarray) -> np.ndarray:
    return np.isnan(rows @ np.ones(rows.shape[1]))


def by_pattern(block: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """The rows that have gaps, in groups: their positions, their `values` and what is `observed`.

    `values` has zeros in the gaps, and so has `observed`, which has ones elsewhere. A large group
    of rows with the same gaps, such as a dead tag leaves, comes with one row of `observed`.
    """
    if not len(rows := np.flatnonzero(has_gaps(block))):
        return
    values = block.take(rows, axis=0)
    np.putmask(values, gaps := np.isnan(values), 0)
    if np.array_equal(gaps[1:], gaps[:-1]):
        yield rows, values, 1.0 - gaps[:1]
        return
    observed = (~gaps).astype(float)
    keys = observed @ np.random.default_rng(0).random(block.shape[1])  # one for each pattern
    patterns, sizes = np.unique(keys, return_counts=True)
    for key in patterns[sizes > max(100, len(rows) / 10)]:
        alike = keys == key
        yield rows[alike], values[alike], observed[[alike.argmax()]]
        rows, values, observed, keys = (each[~alike] for each in (rows, values, observed, keys))
    yield rows, values, observed


def over_observed(loadings: np.ndarray, observed: np.ndarray, weights: Any = 1.0) -> np.ndarray:
    """``P_o' diag(weights) P_o`` for each pattern."""
    size = loadings.shape[1]
    if len(observed) <= size:
        return (loadings.T * (observed * weights)[:, None]) @ loadings
    pairs = (loadings.T[:, None] * (loadings.T * weights)).reshape(-1, len(loadings))
    # The patterns lie along the last axis in memory, so that NumPy loops over them, not entries.
    return (pairs @ observed.T).reshape(size, size, len(observed)).transpose(2, 0, 1)


def multiply(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Multiply two stacks of matrices. For small ones, a call to BLAS for each would not pay."""
    return np.einsum("nab,nbc->nac", left, right) if left.shape[1] <= SMALL else left @ right


def apply(matrices: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Each row's matrix, or the one that they share, times each row's vector."""
    if len(matrices) == 1:
        return vectors @ matrices[0].T
    return np.einsum("nab,nb->na", matrices, vectors)


def _invert(matrices: np.ndarray) -> np.ndarray:
    """Invert a stack of positive definite or triangular matrices.

    For many small ones, Gauss-Jordan elimination across the stack is several times LAPACK's speed.
    """
    if len(matrices) < 50 or matrices.shape[1] > SMALL:
        return np.linalg.inv(matrices)
    result = matrices.transpose(1, 2, 0).copy()
    for a in range(len(result)):
        column = result[:, a].copy()
        result[:, a] = 0
        result[a, a] = 1
        result[a] /= column[a]
        column[a] = 0
        result -= column[:, None] * result[a]
    return result.transpose(2, 0, 1)


def _regress(values: np.ndarray, observed: np.ndarray, on: np.ndarray) -> np.ndarray:
    """The slope of each row's observed cells against `on`."""
    return values @ on / (observed @ on**2 + 1e-13 * (on @ on) + 1e-300)


def _new_per_fitted(n: np.ndarray | int, n_components: int) -> np.ndarray:
    """A new cell's squared error over the residual sum of squares, for a regression on n cells."""
    degrees = np.maximum(n - n_components - 1, 2)
    return (1 + (n_components + 1) / (degrees - 1)) / degrees


def _change(before: Plane, after: Plane) -> float:
    """How far the centre and the scaled loadings moved, in each variable's standard deviations."""
    sd = np.sqrt(np.where(after.column_variances > 0, after.column_variances, 1))
    old, new = (each.loadings * np.sqrt(each.variances) / sd[:, None] for each in (before, after))
    # Turning the axes within the plane changes no estimate, so take the best turn out first.
    left, _, right = np.linalg.svd(new.T @ old)
    turned, shifted = new @ left @ right - old, (after.center - before.center) / sd
    return float(np.sqrt((np.sum(turned**2) + np.sum(shifted**2)) / len(sd)))
