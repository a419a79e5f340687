"""Outliers that mask one another: the generalised extreme Studentised deviate (ESD) test.

First comes the test, in its classical and robust forms, and then its use on a model's reference.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from noisewise._ranges import positive, probability
from noisewise.eigen import GRAM_RANGE, top_eigenpairs
from noisewise.pca.decomposition import Plane, Reference, scatter
from noisewise.pca.limits import residual_traces
from noisewise.pca.projection import residuals
from noisewise.scaling import MAD_PER_SD
from noisewise.tables import read_reference, refuse_infinities

FEWEST_VALUES = 5

_DRAWS = 5000  # simulated clean samples behind each robust critical value
_LONGEST_DRAW = 200


def generalised_esd(
    values: Any,
    conf_level: float = 0.95,
    *,
    max_outliers: int | None = None,
    robust: bool = True,
    dof: float | None = None,
) -> "ESDResult":
    """Test for several outliers at once, even if they mask one another.

    Each step measures the most extreme value against those that remain, then removes it. The
    outliers are all the values removed up to the *last* step that exceeds its critical value.

    Parameters
    ----------
    values : Series or 1-D array
        At least five numbers. Gaps are skipped.
    conf_level : float
        The chance that a clean sample gives no outlier at all.
    max_outliers : int, optional
        The number of steps, under half the sample. By default a tenth of it, kept between 10
        and 50, and never over a third.
    robust : bool
        If true, look only for large values, by ``(max - median) / (1.4826 MAD)``. Its critical
        value comes from a seeded simulation of clean samples. If false, this is Rosner's
        two-sided test, by ``max |x - mean| / s``, with his critical values for Gaussian data.
    dof : float, optional
        For the robust test: clean values are skewed like a chi-squared variable with these degrees
        of freedom, in any units and from any origin, as SPE and T² are. By default they are
        Gaussian.

    Returns
    -------
    ESDResult

    Raises
    ------
    ValueError
        If there are fewer than five values, or `max_outliers` is half of them or more.

    Warns
    -----
    DataWarning
        If cells hold text.

    Notes
    -----
    With ``n`` values left, Rosner's critical value is ``(n − 1) t / √((n − 2 + t²) n)``, where
    ``t`` is the point of Student's t with ``n − 2`` degrees of freedom that is exceeded with
    probability ``(1 − conf_level) / 2n``.

    References
    ----------
    :cite:t:`rosner1983`.

    Examples
    --------
    >>> from noisewise.pca.esd import generalised_esd
    >>> readings = [9.8, 10.1, 10.0, 9.9, 14.9, 10.2, 9.7, 10.3, 15.0, 10.0, 9.9, 10.1]
    >>> generalised_esd(readings).outliers
    [8, 4]
    """
    risk = 1 - float(probability("conf_level", conf_level))
    if dof is not None:
        dof = float(positive("dof", dof))
        if not robust:
            raise ValueError("The classical test is for Gaussian data. For dof, use robust=True.")
    sample = _read_sample(values)
    size = len(sample)
    if max_outliers is None:
        max_outliers = default_steps(size)
    if not isinstance(max_outliers, Integral) or not 1 <= max_outliers < size / 2:
        raise ValueError(
            f"max_outliers must be a whole number from 1 to {(size - 1) // 2} (under half of the "
            f"{size} values), not {max_outliers!r}."
        )

    numbers = sample.to_numpy()

    def measure(kept: np.ndarray) -> tuple[int, np.ndarray]:
        deviates = (robust_deviates if robust else _classical_deviates)(numbers, numbers[kept])
        return int(np.where(kept, deviates, -np.inf).argmax()), deviates

    if robust:
        critical = np.full(max_outliers, robust_critical_value(size, max_outliers, risk, dof))
    else:
        critical = _rosner_critical_values(size - np.arange(max_outliers), risk)
    removed, statistic, count, ratios = peel(measure, size, critical)
    columns = {"observation": list(sample.index[removed]), "value": numbers[removed]}
    columns |= {"statistic": statistic, "critical_value": critical}
    steps = pd.DataFrame(columns, pd.RangeIndex(1, max_outliers + 1, name="step"))
    return ESDResult(list(sample.index[removed[:count]]), steps, pd.Series(ratios, sample.index))


def peel(
    measure: Callable[[np.ndarray], tuple[int, np.ndarray]], size: int, critical: np.ndarray
) -> tuple[list[int], list[float], int, np.ndarray]:
    """The ESD loop. ``measure(kept)`` gives the next value to remove, and every value's deviate.

    Returns what was removed, each step's statistic, the number of the last significant step, and
    every deviate over the critical value at that step.
    """
    kept, removed, statistic, count, ratios = np.ones(size, bool), [], [], 0, np.zeros(size)
    for step, critical_value in enumerate(critical, 1):
        worst, deviates = measure(kept)
        kept[worst] = False
        removed.append(worst)
        statistic.append(deviates[worst])
        if deviates[worst] > critical_value:
            count, ratios = step, deviates / critical_value
    return removed, statistic, count, ratios


@dataclass(frozen=True)
class ESDResult:
    """What `generalised_esd` found.

    Attributes
    ----------
    outliers : list
        The outliers' labels (positions, for an array), most extreme first.
    steps : pandas.DataFrame
        A row for each step: the ``observation`` removed, its ``value``, the test ``statistic``
        and the ``critical_value``.
    severity : pandas.Series
        Each value's deviate over the critical value, at the last step that exceeded it; or zeros.
    """

    outliers: list
    steps: pd.DataFrame
    severity: pd.Series


def default_steps(size: int) -> int:
    """How many outliers to look for in a sample of this size."""
    return min(max(size // 10, 10), 50, size // 3)


def robust_deviates(values: np.ndarray, sample: np.ndarray) -> np.ndarray:
    """How far `values` lie above the median of `sample`, in its robust standard deviations."""
    median, spread = _median_and_spread(np.sort(sample))
    # Coarse readings can make the MAD zero; the mean distance then stands in for it.
    spread = spread or np.abs(sample - median).mean() * np.sqrt(np.pi / 2)
    return (values - median) / (spread or np.inf)


@lru_cache(maxsize=256)
def robust_critical_value(size: int, steps: int, risk: float, dof: float | None) -> float:
    """The value that a clean sample's statistic exceeds, at any step, with probability `risk`."""
    law = stats.norm() if dof is None else stats.chi2(dof)
    rng = np.random.default_rng(0)
    samples = np.sort(law.rvs((_DRAWS, min(size, _LONGEST_DRAW)), random_state=rng))
    if size <= _LONGEST_DRAW:
        maxima = samples[:, : -steps - 1 : -1].T
        estimates = np.stack([_median_and_spread(samples[:, : size - s]) for s in range(steps)], 1)
    else:
        # In a long sample the first step decides. Draw its maximum directly, and shrink the
        # errors of a short sample's median and MAD as one over the root of the size.
        maxima = law.isf(-np.expm1(np.log(rng.random((1, _DRAWS))) / size))
        estimates = np.array(_median_and_spread(samples))
        typical = estimates.mean(axis=1, keepdims=True)
        estimates = typical + (estimates - typical) * np.sqrt(_LONGEST_DRAW / size)
    median, spread = estimates
    return _upper_quantile(np.max((maxima - median) / spread, axis=0), risk)


def _median_and_spread(ordered: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The median and ``1.4826 MAD`` of a sorted sample, or of each row of them."""
    middle = [(ordered.shape[-1] - 1) // 2, ordered.shape[-1] // 2]
    median = ordered[..., middle].mean(axis=-1)
    distances = np.sort(np.abs(ordered - median[..., None]))
    return median, distances[..., middle].mean(axis=-1) / MAD_PER_SD


def _upper_quantile(draws: np.ndarray, risk: float, rarest: float = 0.01) -> float:
    edge = float(np.quantile(draws, 1 - max(risk, rarest)))
    if risk >= rarest:
        return edge
    # Too few draws reach further out, so extend their tail as a power law.
    return edge * (rarest / risk) ** float(np.log(draws[draws > edge] / edge).mean())


def _classical_deviates(values: np.ndarray, sample: np.ndarray) -> np.ndarray:
    # Shifted first, so that equal values have a spread of exactly zero.
    values, sample = values - sample[0], sample - sample[0]
    return np.abs(values - sample.mean()) / (sample.std(ddof=1) or np.inf)


def _rosner_critical_values(sizes: np.ndarray, risk: float) -> np.ndarray:
    t = stats.t.isf(risk / (2 * sizes), sizes - 2)
    return (sizes - 1) * t / np.sqrt((sizes - 2 + t**2) * sizes)


def _read_sample(values: Any) -> pd.Series:
    if np.ndim(values) != 1:
        raise ValueError("values must be one column of numbers: a Series, a list or a 1-D array.")
    series = values if isinstance(values, pd.Series) else pd.Series(list(values))
    if len(series) >= FEWEST_VALUES:
        refuse_infinities(table := read_reference(series.to_frame()))
        series = pd.Series(table.values[:, 0], series.index).dropna()
    if len(series) < FEWEST_VALUES:
        raise ValueError(f"The test needs at least {FEWEST_VALUES} values, not {len(series)}.")
    return series


def severities(
    rows: pd.DataFrame, scores: np.ndarray, left_over: "LeftOver | None", risk: float
) -> pd.DataFrame:
    """Each row's statistic over its limit, and its robust deviate over the ESD's critical value.

    `rows` holds the two statistics and their limits. `left_over` is None if the residuals are only
    rounding errors.
    """
    charts = "spe", "hotellings_t2"
    ratios = pd.DataFrame({name: rows[name] / rows[f"{name}_limit"] for name in charts})
    if len(known := np.flatnonzero(rows["spe"].notna())) < FEWEST_VALUES:
        return ratios
    spe, scores, risk = rows["spe"].to_numpy()[known], scores[known], risk / 3  # for three tests
    in_plane, off_plane = _t2_test(scores, risk), np.zeros(len(spe))
    if left_over is not None:
        traces, spare = left_over.traces, left_over.spare_scores[known]
        # Rounding the degrees of freedom lets the simulation of critical values be reused.
        dof = float(f"{max(_tail_dof(spe, spare, traces), 1):.2g}")
        off_plane = generalised_esd(spe, 1 - risk, dof=dof).severity.to_numpy()
        # Similar outliers inflate the largest residual eigenvalue, and so can pass for skew.
        widened = _t2_test(np.hstack([scores, spare]), risk)
        off_plane = np.where(in_plane > 1, off_plane, np.maximum(off_plane, widened))
    return ratios.join(pd.DataFrame({"spe_esd": off_plane, "hotellings_t2_esd": in_plane}, known))


class LeftOver(NamedTuple):
    """What the plane left of the reference."""

    traces: np.ndarray  # see `limits.residual_traces`
    spare_scores: np.ndarray  # each row's scores on the two strongest directions of the residuals


def describe_residuals(reference: Reference, plane: Plane, used: np.ndarray | slice) -> LeftOver:
    """`used` marks the reference's rows among those given, some of which may be empty."""
    # A gap has no residual, so each column is stretched to the variance of its observed cells.
    n = int(reference.counts.max())
    stretch = np.sqrt((n - 1) / (reference.counts - 1))
    rows = reference.rows.then(lambda block: residuals(plane, block - plane.center) * stretch)
    wide = len(rows) < len(stretch)
    _, _, products = scatter(rows.load().T) if wide else rows.sum(scatter, "Residuals")
    values, axes = top_eigenpairs(products, min(2, len(products)), crowded=True)
    real = values > GRAM_RANGE * values[0]
    if wide:
        spare_scores = axes[:, real] * np.sqrt(values[real])
    else:
        spare_scores = rows.stack(lambda block: block @ axes[:, real], "Residuals")
    if not isinstance(used, slice):
        spare_scores = spare_scores[used.cumsum() - 1]
    return LeftOver(residual_traces(products, n), spare_scores)


def _tail_dof(spe: np.ndarray, spare: np.ndarray, traces: np.ndarray) -> float:
    """The degrees of freedom of a chi-squared with SPE's variance and far tail.

    The largest residual eigenvalue sets that tail, which gives ``Σ (eigenvalue / largest)²``. The
    largest ones are measured without the worst row, which could otherwise excuse itself.
    """
    total, squared_shares, _ = traces
    with_worst = spare.var(axis=0, ddof=1) / total
    without = np.delete(spare, spe.argmax(), axis=0).var(axis=0, ddof=1) / total
    squares = squared_shares - with_worst @ with_worst + without @ without
    return float(squares / max(without.max() ** 2, 1e-12))


def _t2_test(scores: np.ndarray, risk: float) -> np.ndarray:
    """The ESD test on T², which is measured afresh at each step from the rows that are left."""
    n_rows, n_components = scores.shape
    steps = min(default_steps(n_rows), n_rows - n_components - 3)
    if n_components == 0 or steps < 1:
        return np.zeros(n_rows)
    scores = scores / scores.std(axis=0)
    # Medians, unlike T² itself, put outliers first even while they mask each other.
    oddness = sum(robust_deviates(column, column) ** 2 for column in scores.T)

    def measure(kept: np.ndarray) -> tuple[int, np.ndarray]:
        row = int(np.where(kept, oddness, -1).argmax())
        distances = _distances(scores, kept & (np.arange(n_rows) != row))
        return row, robust_deviates(distances, distances[kept])

    critical = robust_critical_value(n_rows, steps, risk, n_components)
    return peel(measure, n_rows, np.full(steps, critical))[3]


def _distances(scores: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """T² from the kept rows, in Bartlett's form: chi-squared in shape, for kept rows or others."""
    n = kept.sum()
    centred = scores - scores[kept].mean(axis=0)
    products = centred[kept].T @ centred[kept] + 1e-12 * n * np.eye(scores.shape[1])
    leverage = np.einsum("na,na->n", centred @ np.linalg.inv(products), centred)
    inside = -np.log1p(-np.minimum(leverage * n / (n - 1), 1 - 1e-12))
    return np.where(kept, inside, np.log1p(leverage * n / (n + 1)))
