"""Project scaled rows on to the plane: their scores, SPE and T²."""

from typing import NamedTuple

import numpy as np

from noisewise.pca import missing
from noisewise.pca.decomposition import Plane

NEAR_THE_PLANE = 1e-3
LEAST_SHARE_OBSERVED = 0.1


class Projection(NamedTuple):
    """One entry a row. The statistics are NaN for a row that cannot be assessed."""

    scores: np.ndarray
    t2: np.ndarray
    # With gaps, the observed cells' SPE scaled up to have a complete row's mean ...
    spe: np.ndarray
    # ... and how much that adds to its variance over its squared mean.
    extra_spread: np.ndarray


def project(plane: Plane, scaled: np.ndarray, method: str = "tsr") -> Projection:
    """``t = P'x``, ``T² = Σ t²/s²`` and ``SPE = Σ e²``, with rows that have gaps by `method`."""
    centred = scaled - plane.center if plane.center.any() else scaled
    whole = squared_lengths(centred)
    groups = list(missing.by_pattern(centred)) if np.isnan(whole).any() else []
    if len(groups) == 1 and np.isnan(whole).all():  # as a dead tag leaves them
        return _project_gappy(plane, method, *groups[0][1:])
    scores = centred @ plane.weights
    t2 = scores**2 @ (1 / plane.score_variances)
    # Pythagoras spares forming the residuals, but loses digits for a row very near the plane.
    spe = whole - squared_lengths(scores if plane.is_orthogonal else centred @ plane.basis)
    if (near := spe < NEAR_THE_PLANE * whole).any():
        spe[near] = squared_lengths(residuals(plane, centred[near]))
    extra = np.zeros(len(spe))
    for rows, *group in groups:
        scores[rows], t2[rows], spe[rows], extra[rows] = _project_gappy(plane, method, *group)
    return Projection(scores, t2, spe, extra)


def residuals(plane: Plane, centred: np.ndarray) -> np.ndarray:
    """What is left of rows after taking away the nearest point of the plane; 0 in the gaps."""
    errors = centred - (centred @ plane.basis) @ plane.basis.T
    for rows, values, observed in missing.by_pattern(centred):
        to_least_squares = missing.tsr(plane, observed).to_least_squares
        nearest = missing.apply(to_least_squares, values @ plane.loadings)
        errors[rows] = (values - nearest @ plane.loadings.T) * observed
    return errors


def squared_lengths(rows: np.ndarray) -> np.ndarray:
    return np.einsum("nk,nk->n", rows, rows)


def _project_gappy(
    plane: Plane, method: str, values: np.ndarray, observed: np.ndarray
) -> Projection:
    found, trimmed = missing.tsr(plane, observed), values @ plane.loadings
    nearest = missing.apply(found.to_least_squares, trimmed)
    weights = missing.apply(found.precision, nearest)
    if method == "tsr":
        scores = weights * plane.score_variances
    else:
        scores = missing.apply(missing.scp(plane, observed), trimmed)
    # The distance of the estimated scores under their own covariance, however they are estimated.
    t2 = np.einsum("na,na->n", weights, nearest)
    whole = squared_lengths(values)
    spe = whole - np.einsum("na,na->n", trimmed, nearest)
    if (spe < NEAR_THE_PLANE * whole).any():
        spe = squared_lengths((values - nearest @ plane.loadings.T) * observed)

    mean, variance = _spe_moments(plane, observed, found)
    count, (full_mean, full_variance) = observed.sum(axis=1), plane.spe_moments
    enough = (count > plane.n_components) & (count >= LEAST_SHARE_OBSERVED * values.shape[1])
    mean = np.where(enough & ~found.blind & (mean > 0), mean, np.nan)
    # One degree of freedom, the least that a residual can have, gives a ratio of 2.
    with np.errstate(divide="ignore", invalid="ignore"):
        extra_spread = np.clip(variance / mean**2 - full_variance / full_mean**2, 0, 2)
    scores = scores if count.all() else np.where(count[:, None], scores, np.nan)
    t2 = np.where(np.isnan(mean), np.nan, t2)
    return Projection(scores, t2, spe * full_mean / mean, extra_spread + np.zeros(len(spe)))


def _spe_moments(
    plane: Plane, observed: np.ndarray, found: missing.Regression
) -> tuple[np.ndarray, np.ndarray]:
    """The mean and variance that noise alone gives the SPE of the observed cells."""
    noise, leak = plane.noise, found.leak
    first, second = (observed @ np.column_stack([noise, noise**2])).T
    squared = missing.over_observed(plane.loadings, observed, noise**2)
    cross = np.einsum("nab,nab->n", found.to_least_squares, squared)
    squares = second - 2 * cross + np.einsum("nab,nba->n", leak, leak)
    return first - np.einsum("naa->n", leak), 2 * squares
