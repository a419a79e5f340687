"""Control limits for SPE and T²: from held-out rows, and the textbook formulas."""

from typing import NamedTuple, Self

import numpy as np
from scipy import special

from noisewise.blocks import Rows
from noisewise.scaling import MAD_PER_SD

WILD = 8  # robust standard deviations of the fifth root
CHANCE = 0.005  # how often independent rows may be taken for autocorrelated ones


class HeldOut(NamedTuple):
    """How SPE and T² are distributed on rows that the model has not seen."""

    spe: "PredictionBound"
    t2: "PredictionBound"
    t2_correction: float
    gap_scale: "GapScale"

    @classmethod
    def fit(cls, held_out: np.ndarray, count: int, n_refit: float) -> Self:
        """From `held_out.held_out_statistics`, whose refits had `count` components."""
        t2, spe, extra_spread = tame(held_out[0]), tame(held_out[1]), held_out[2]
        gap_scale = GapScale.fit(spe, extra_spread)
        bounds = PredictionBound.fit(gap_scale.apply(spe, extra_spread)), PredictionBound.fit(t2)
        return cls(*bounds, t2_correction(t2, count, n_refit), gap_scale)


class PredictionBound(NamedTuple):
    """A bound on the next value of a skewed statistic, whose fifth root is nearly Gaussian."""

    mean: float  # of the fifth root
    sd: float
    n_independent: float

    def limit(self, conf_level: float) -> float:
        """Student's prediction bound, ``(mean + t s √(1 + 1/n))⁵``."""
        n = self.n_independent
        root = self.mean + special.stdtrit(n - 1, conf_level) * self.sd * (1 + 1 / n) ** 0.5
        return float(max(root, 0) ** 5)

    @classmethod
    def fit(cls, values: np.ndarray) -> Self:
        """From held-out values in time order, which `tame` has been through."""
        roots = np.maximum(values[~np.isnan(values)], 0) ** 0.2
        if (n := len(roots)) < 2:
            return cls(float(roots.sum()), 0.0, 2.0)
        mean = roots.sum() / n
        deviations = roots - mean
        sd = np.sqrt(deviations @ deviations / (n - 1))
        # A real component left in the residuals lengthens SPE's tail. If the roots lean to the
        # right by more than chance, their upper half gives the standard deviation.
        if deviations**2 @ deviations / n > 1.645 * np.sqrt(6 / n) * sd**3:
            above = deviations[deviations > 0]
            sd = max(sd, np.sqrt(2 * above @ above / (n - 1)))
        worth = independent_rows(Rows(deviations[:, None]))[0]
        return cls(float(mean), float(sd), float(min(n, max(worth, 10))))


def tame(values: np.ndarray) -> np.ndarray:
    """Pull in the odd wild value, so that one spike in the reference cannot deafen the chart."""
    roots = np.sort(values[values >= 0]) ** 0.2
    if len(roots) == 0:
        return values
    median, usual = roots[len(roots) // 2], roots[int(0.95 * (len(roots) - 1))]
    spread = np.sort(np.abs(roots - median))[len(roots) // 2] / MAD_PER_SD
    return np.minimum(values, max(median + WILD * spread, usual) ** 5)


def independent_rows(*tables: Rows) -> np.ndarray:
    """``N (1 − ρ)/(1 + ρ)`` for each centred column, or infinity if chance could explain its ρ."""
    rho, n = np.hstack([lag_one(rows) for rows in tables])
    clear = rho * np.sqrt(n + 2) > -special.ndtri(CHANCE / len(rho))
    return np.where(clear, n * (1 - rho) / (1 + np.abs(rho)), np.inf)


def lag_one(rows: Rows) -> tuple[np.ndarray, np.ndarray]:
    """Each centred column's lag-1 autocorrelation, and its number of values.

    It is taken as ``1 − mean(step²) / (2 variance)``, which holds up in a short or trending series.
    """

    def sums(block: np.ndarray) -> np.ndarray:
        squares, ones = np.einsum("nk,nk->k", block, block), np.ones(block.shape[1])
        if len(block) and not np.isnan(squares.sum()):  # the steps need not then be formed
            lagged = np.einsum("nk,nk->k", block[1:], block[:-1])
            steps = 2 * (squares - lagged) - block[0] ** 2 - block[-1] ** 2
            return np.array([len(block) * ones, squares, (len(block) - 1) * ones, steps])
        parts = block**2, np.diff(block, axis=0) ** 2
        return np.array([f for part in parts for f in ((part >= 0).sum(0), np.nansum(part, 0))])

    n, squares, n_steps, steps = rows.sum(sums, "Testing")
    known = (squares > 0) & (n_steps > 1)
    ratio = np.divide(steps * (n - 1), 2 * n_steps * squares, out=np.ones(len(n)), where=known)
    return 1 - ratio, n


def t2_correction(held_out: np.ndarray, n_components: int, n_refit: float) -> float:
    """The mean T² of held-out rows over the mean that the F formula gives, if they clearly differ.

    The formula takes the axes as given. Weak axes follow chance, and spread new rows less.
    """
    a, n, held_out = n_components, n_refit, held_out[~np.isnan(held_out)]
    if not (0 < a < n - 4 and held_out.any()):
        return 1.0
    ratio = held_out.mean() / (a * (n**2 - 1) / (n * (n - a - 2)))
    return float(ratio) if abs(ratio - 1) > 0.1 else 1.0


class GapScale(NamedTuple):
    """Gives a row with gaps the statistic of a complete row that is just as unusual.

    It matches the mean and variance of the cube root, which is nearly Gaussian.
    """

    mean: float  # of the cube root, for a complete row
    variance: float

    @classmethod
    def fit(cls, held_out: np.ndarray, extra_spread: np.ndarray) -> Self:
        assessed = ~np.isnan(held_out)
        if assessed.sum() < 2:
            return cls(0.0, 0.0)
        roots, extra = np.cbrt(held_out[assessed]), extra_spread[assessed].mean() / 9
        mean, spread = float(roots.mean() / (1 - extra)), roots.var(ddof=1)
        return cls(mean, float(max(spread - mean**2 * extra, spread / 4)))

    def apply(self, values: np.ndarray, extra_spread: np.ndarray) -> np.ndarray:
        mean, variance = self
        if variance == 0 or not (gappy := extra_spread > 0).any():
            return values
        root, extra = np.cbrt(values), extra_spread / 9
        shrink = np.sqrt(variance / (variance + mean**2 * extra))
        # Only the upper tail matters to a chart, and a row on the plane should stay at zero.
        matched = np.minimum(root, mean + (root - mean * (1 - extra)) * shrink)
        return np.where(gappy, matched * matched * matched, values)


class Average(NamedTuple):
    """The moving average of T², with two bounds on it of which the higher is the limit."""

    span: int
    start: float
    shrunk: PredictionBound
    measured: PredictionBound


class TrainingSPE(NamedTuple):
    """The SPE of the reference's own rows."""

    mean: float
    variance: float
    floor: float  # what rounding alone can give


def box_limit(mean: float, variance: float, conf_level: float) -> float:
    """Box's ``g χ²(h)``, with ``g = v/2m`` and ``h = 2m²/v`` to match this mean and variance."""
    if variance <= 1e-12 * mean**2:
        return mean * (1 + 1e-5)
    return float(variance / (2 * mean) * special.chdtri(2 * mean**2 / variance, 1 - conf_level))


def jackson_mudholkar_limit(traces: np.ndarray, conf_level: float) -> float:
    """The limit from ``θ₁, θ₂, θ₃``: the residual eigenvalues' sum, and their shares' powers.

    `traces` holds ``θ₁``, ``θ₂/θ₁²`` and ``θ₃/θ₁³``, which do not overflow in any units.
    """
    total, second, third = traces
    if total == 0:
        return 0.0
    # The approximation needs a positive power, which very unequal eigenvalues do not give.
    power = max(1 - 2 * third / (3 * second**2), 1e-3)
    spread = special.ndtri(conf_level) * power * np.sqrt(2 * second)
    return float(total * max(1 + spread + second * power * (power - 1), 0) ** (1 / power))


def residual_traces(products: np.ndarray, n_rows: int) -> np.ndarray:
    """What `jackson_mudholkar_limit` needs, from the residuals' ``E'E`` or ``E E'``."""
    total = np.trace(products)
    shares = products / (total or 1)
    return np.array([total / (n_rows - 1), np.sum(shares**2), np.sum(shares.T @ shares * shares)])


def t2_limit_for_new_rows(n_components: int, n_rows: int, conf_level: float) -> float:
    """``A(N² − 1)/(N(N − A)) · F(A, N − A)``."""
    a, n = n_components, n_rows
    if a == 0:
        return 0.0
    return float(a * (n**2 - 1) / (n * (n - a)) * special.fdtri(a, n - a, conf_level))


def t2_limit_for_training_rows(n_components: int, n_rows: int, conf_level: float) -> float:
    """``(N − 1)²/N · Beta(A/2, (N − A − 1)/2)``."""
    a, n = n_components, n_rows
    if a == 0:
        return 0.0
    # With A = N − 1 every row has the greatest possible T², give or take rounding.
    share = special.betaincinv(a / 2, (n - a - 1) / 2, conf_level) if a < n - 1 else 1 + 1e-6
    return float((n - 1) ** 2 / n * share)
