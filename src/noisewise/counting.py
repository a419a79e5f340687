"""Signal and noise in counts: how sure one count is, whether two differ, and a detector's gain.

Arguments are plain numbers or arrays. A quantity with a unit attached is refused.
"""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import ndimage, stats

from noisewise._ranges import Floats, efficiency, finite, non_negative, positive, probability, whole


def interval(count: ArrayLike, conf_level: ArrayLike = 0.95) -> tuple[Floats, Floats]:
    """Exact (Garwood) confidence interval for the expected count behind an observed count.

    Parameters
    ----------
    count : array_like of int
        Raw counts: not rates, averages or detector units. Divide the interval afterwards.
    conf_level : array_like
        The least share of such intervals that hold the expected count.

    Returns
    -------
    low, high : float or numpy.ndarray
        Each end is wrong with a chance of at most ``(1 - conf_level) / 2``. So for an upper limit
        alone at 95%, take `high` at a level of 0.9.

    Raises
    ------
    ValueError
        If a count is negative or not whole, or the level is not between 0 and 1.

    Notes
    -----
    The ends are the expected counts at which a count of at least ``k``, and of at most ``k``, has
    the chance ``(1 - conf_level) / 2``. A Poisson tail is a gamma tail, so these are quantiles of
    gamma distributions with shapes ``k`` and ``k + 1``. After no counts, `low` is zero.

    References
    ----------
    :cite:t:`garwood1936`.

    Examples
    --------
    >>> from noisewise.counting import interval
    >>> low, high = interval([0, 10])
    >>> low.round(3), high.round(3)
    (array([0.   , 4.795]), array([ 3.689, 18.39 ]))
    """
    k, tail = whole("count", count), (1 - probability("conf_level", conf_level)) / 2
    return stats.gamma.ppf(tail, k.clip(min=1)) * (k > 0), stats.gamma.isf(tail, k + 1)


def detection_limit(
    background: ArrayLike, conf_level: ArrayLike = 0.95, *, power: ArrayLike = 0.95
) -> Floats:
    """Least expected signal, in counts above a known background, that an exact test finds.

    It holds for any background down to zero, where rules with a square root fail.

    Parameters
    ----------
    background : array_like
        Expected count without the signal, summed over the same pixels and channels. It is taken
        as known, so measure it over a much larger area.
    conf_level : array_like
        The least chance that background alone is not taken for a signal. For a test at five
        standard deviations, use ``scipy.stats.norm.cdf(5)``.
    power : array_like
        The chance that a signal at the limit is found.

    Returns
    -------
    float or numpy.ndarray
        A limit for planning. Judge a measured count against the threshold in the notes instead.

    Raises
    ------
    ValueError
        If `background` is negative or above 1e10, or a chance is not between 0 and 1.

    Notes
    -----
    The test reports a signal when the count is above ``poisson.ppf(conf_level, background)``. The
    limit is the signal ``s`` for which a count that expects ``background + s`` passes this
    threshold with the chance `power`. With the defaults it is 3.0 on no background, and approaches
    Currie's ``2.71 + 3.29 * sqrt(background)`` on a large one. It rises in small jumps, because the
    threshold is a whole number.

    References
    ----------
    :cite:t:`currie1968`.

    Examples
    --------
    >>> from noisewise.counting import detection_limit
    >>> detection_limit([0, 1, 100]).round(1)
    array([ 3. ,  6.8, 36.4])
    """
    expected = non_negative("background", background)
    if (expected > 1e10).any():  # SciPy's Poisson quantile fails for such counts.
        raise ValueError("background must be at most 1e10. Above that, use Currie's formula")
    threshold = stats.poisson.ppf(probability("conf_level", conf_level), expected)
    return np.maximum(stats.gamma.ppf(probability("power", power), threshold + 1) - expected, 0)


def snr(counts: ArrayLike, *, dqe: ArrayLike = 1.0, read_noise: ArrayLike = 0.0) -> Floats:
    """Mean over standard deviation of a count: ``sqrt(counts)`` on a perfect detector.

    A real one records ``n = dqe * counts`` and gives ``n / sqrt(n + read_noise**2)``.

    Parameters
    ----------
    counts : array_like
        Expected number of electrons or photons that reach the detector.
    dqe : array_like
        Detective quantum efficiency, leaving aside read noise: above 0 and at most 1.
    read_noise : array_like
        Standard deviation that each readout adds, in counts.

    Returns
    -------
    float or numpy.ndarray

    Raises
    ------
    ValueError
        If `counts` or `read_noise` is negative, or `dqe` is outside its range.

    Examples
    --------
    >>> from noisewise.counting import snr
    >>> snr([100, 400, 10_000])
    array([ 10.,  20., 100.])
    >>> print(snr(100, dqe=0.5, read_noise=5).round(2))
    5.77
    """
    recorded = efficiency("dqe", dqe) * non_negative("counts", counts)
    return _standardised(recorded, recorded + non_negative("read_noise", read_noise) ** 2)


def contrast_to_noise(a: ArrayLike, b: ArrayLike) -> Floats:
    """Difference of two counts over its standard deviation: ``(a - b) / sqrt(a + b)``.

    Parameters
    ----------
    a, b : array_like
        Counts, observed or expected, from equal exposures.

    Returns
    -------
    float or numpy.ndarray
        Positive where `a` is the larger; zero where both are zero.

    Raises
    ------
    ValueError
        If a count is negative.

    Examples
    --------
    >>> from noisewise.counting import contrast_to_noise
    >>> contrast_to_noise([110, 10_100, 11_000], [100, 10_000, 10_000]).round(2)
    array([0.69, 0.71, 6.9 ])
    """
    first, second = non_negative("a", a), non_negative("b", b)
    return _standardised(first - second, first + second)


@dataclass(frozen=True)
class CountComparison:
    """What `compare_counts` found.

    Attributes
    ----------
    p_value : float or numpy.ndarray
        Chance of a split this uneven if the two rates are equal.
    z : float or numpy.ndarray
        The difference in standard deviations, positive where `a` has the higher rate. With equal
        exposures it is `contrast_to_noise`. At low counts trust `p_value`, not a normal table.
    """

    p_value: Floats
    z: Floats


def compare_counts(
    a: ArrayLike,
    b: ArrayLike,
    *,
    exposure_a: ArrayLike = 1.0,
    exposure_b: ArrayLike = 1.0,
    alternative: Literal["two-sided", "greater", "less"] = "two-sided",
) -> CountComparison:
    """Test whether two Poisson counts differ, exactly, however low they are.

    If the rates are equal, each of the ``a + b`` events fell into `a` with probability
    ``exposure_a / (exposure_a + exposure_b)``, so `a` is binomial. The two-sided p-value is twice
    the smaller tail. False alarms never exceed the stated rate; at low counts they fall below it,
    because counts come in whole steps.

    Parameters
    ----------
    a, b : array_like of int
        Raw counts: not rates, averages or detector units.
    exposure_a, exposure_b : array_like
        Time, dose or number of pixels behind each count, in any one unit.
    alternative : {"two-sided", "greater", "less"}
        ``"greater"`` asks whether `a` has the higher rate.

    Returns
    -------
    CountComparison

    Raises
    ------
    ValueError
        If a count is negative or not whole, an exposure is not positive, or `alternative` is
        unknown.

    References
    ----------
    :cite:t:`przyborowski1940`.

    Examples
    --------
    >>> from noisewise.counting import compare_counts
    >>> compare_counts([110, 5, 9], [100, 0, 1]).p_value.round(4)
    array([0.5347, 0.0625, 0.0215])
    """
    first = whole("a", a)
    total = first + whole("b", b)
    exposure = positive("exposure_a", exposure_a)
    share = exposure / (exposure + positive("exposure_b", exposure_b))
    less, greater = stats.binom.cdf(first, total, share), stats.binom.sf(first - 1, total, share)
    two_sided = np.minimum(1.0, 2 * np.minimum(less, greater))
    p_values = {"two-sided": two_sided, "greater": greater, "less": less}
    if alternative not in p_values:
        raise ValueError(f"alternative must be one of {list(p_values)}, not {alternative!r}")
    z = _standardised(first - total * share, total * share * (1 - share))
    return CountComparison(p_values[alternative], z)


def variance_against_mean(frames: ArrayLike, *, steady: bool = False) -> tuple[Floats, Floats]:
    """Mean and variance of each pixel or channel over repeated frames of one scene.

    Parameters
    ----------
    frames : array_like, shape (n_frames, ...)
        Two or more images or spectra, with any dark level subtracted.
    steady : bool
        Whether the beam was perfectly steady. By default each frame's overall brightness is fitted
        and taken out, since a drift of 1% would double the variance of 10,000 counts.

    Returns
    -------
    mean, variance : numpy.ndarray
        Each has the shape of one frame.

    Raises
    ------
    ValueError
        If there are fewer than two frames, or a value is not finite.

    Examples
    --------
    >>> import numpy as np
    >>> from noisewise.counting import variance_against_mean
    >>> frames = np.random.default_rng(0).poisson(50, size=(10, 200, 200))
    >>> mean, variance = variance_against_mean(frames)
    >>> round(mean.mean()), round(variance.mean())
    (50, 50)
    """
    stack = _frames("frames", frames)
    mean = stack.mean(axis=0)
    return mean, _covariance(stack - mean if steady else _without_drift(stack))


@dataclass(frozen=True)
class DetectorNoise:
    """The line ``variance = gain * mean / smear + read_noise**2`` that `estimate_gain` fitted.

    Attributes
    ----------
    gain : float
        Detector units for each count.
    gain_error : float
        Standard error of `gain`.
    read_noise : float
        Standard deviation of a readout in the dark, in detector units.
    smear : float
        The number of pixels that in effect share one electron: 1 if neighbours are independent.
    mean, variance : numpy.ndarray
        The points: one for each pixel, above the dark level.
    used : numpy.ndarray of bool
        False for pixels left out as saturated or hit by a spike.
    """

    gain: float
    gain_error: float
    read_noise: float
    smear: float
    mean: Floats = field(repr=False)
    variance: Floats = field(repr=False)
    used: NDArray[np.bool_] = field(repr=False)


def estimate_gain(frames: ArrayLike, dark: ArrayLike | None = None) -> DetectorNoise:
    """Gain and read noise of a detector, from how variance grows with the mean.

    A reading is ``gain * count`` plus read noise, so ``variance = gain * mean + read_noise**2``.
    Drift in brightness, saturated pixels, spikes and smear between pixels are allowed for.

    Parameters
    ----------
    frames : array_like, shape (n_frames, ...)
        Two or more images or spectra of one scene that does not move.
    dark : array_like, shape (n_dark_frames, ...), optional
        Two or more frames with the beam off, which give the dark level and the read noise. Without
        them, `frames` must hold both dim and bright parts, and should read zero in the dark.

    Returns
    -------
    DetectorNoise

    Raises
    ------
    ValueError
        If there are fewer than two frames, the dark frames have another shape, the variance does
        not grow with the mean, or the scene is too even to be used without dark frames.

    Notes
    -----
    A detector that smears one electron over several pixels smooths its own noise, so the plain
    slope is too low. The variance that a pixel loses appears as covariance with its neighbours. So
    the gain is the slope, against the mean, of each pixel's covariance with the sum of a window
    around it. The window reaches as far as the noise is clearly correlated, up to 16 pixels each
    way; bin frames that are smeared further. Without smear it is the pixel alone.

    If the dark level is unknown, the gain still holds but the read noise does not. A scene that
    moves between frames makes the gain too high. So do electrons that give pulses of unequal size.

    References
    ----------
    :cite:t:`janesick2007`.

    Examples
    --------
    >>> import numpy as np
    >>> from noisewise.counting import estimate_gain
    >>> rng = np.random.default_rng(0)
    >>> counts = rng.poisson(np.geomspace(1, 1000, 20_000), size=(10, 20_000))
    >>> detector = estimate_gain(4 * counts + rng.normal(0, 12, counts.shape))
    >>> round(detector.gain, 1), round(detector.read_noise)
    (4.0, 12)
    """
    stack = _frames("frames", frames)
    used = unsaturated = ~_saturated(stack)
    read = None
    if dark is not None:
        dark_stack = _frames("dark", dark)
        if dark_stack.shape[1:] != stack.shape[1:]:
            raise ValueError(f"dark frames are {dark_stack.shape[1:]}, frames {stack.shape[1:]}")
        stack = stack - dark_stack.mean(axis=0)
        read = dark_stack - dark_stack.mean(axis=0)
    mean, variance = variance_against_mean(stack, steady=True)
    if not (used.any() and variance[used].any() and mean[used].sum() > 0):
        raise ValueError("frames must hold a signal, unsaturated, that varies from frame to frame")

    freedom = len(stack) - 1
    spike = stats.chi2.isf(1e-9, freedom) / freedom
    # A median is a start that spikes cannot move.
    lit = used & (mean > 0) & (variance > 0)
    expected = np.median(variance[lit] / mean[lit]) * mean.clip(min=0) + np.median(variance[lit])
    noise = np.zeros_like(stack)
    # The dimmest pixels bound the variance that read noise gives to each pixel's mean.
    blur = variance[mean <= np.quantile(mean, 0.05)].mean() / len(stack)

    def fit(window: list[int] | int) -> tuple[float, float, float]:
        floor = None if read is None else float(_covariance(read, window).mean())
        shared = _covariance(noise * used, window)
        return _fit_line(mean[used], shared[used], expected[used], blur, floor)

    for _ in range(6):
        used = unsaturated & (variance <= spike * expected)
        noise[:, used] = _without_drift(stack[:, used])
        variance[used] = _covariance(noise)[used]
        slope, intercept, _ = fit(window=1)
        # The floor of one count stops nearly empty pixels from taking all the weight.
        expected = slope * mean.clip(min=0) + max(intercept, 0) + slope**2
    gain, _, error = fit(_smear_window(noise * used / np.sqrt(expected)))
    smear, read_noise = gain / slope, max(intercept, 0) ** 0.5
    # Smeared pixels are not independent, so they count as fewer.
    return DetectorNoise(gain, error * smear**0.5, read_noise, smear, mean, variance, used)


def _covariance(noise: Floats, window: list[int] | int = 1) -> Floats:
    """Covariance over frames of each pixel with the sum of a window around it."""
    sizes = [1, *np.broadcast_to(window, noise.ndim - 1)]
    average = ndimage.uniform_filter(noise, sizes, mode="constant") if max(sizes) > 1 else noise
    return np.einsum("i...,i...->...", noise, average) * (np.prod(sizes) / (len(noise) - 1))


def _without_drift(stack: Floats) -> Floats:
    """Deviations from each pixel's mean, less what a change in overall brightness explains."""
    mean = stack.mean(axis=0)
    signal, deviations = mean.clip(min=0), stack - mean
    if np.count_nonzero(signal) < 2:
        return deviations
    share = signal / signal.sum()
    drift = deviations.reshape(len(stack), -1).sum(axis=1)
    # Fitting the brightness takes from each pixel its own share of the shot noise.
    return (deviations - np.multiply.outer(drift, share)) / np.sqrt(1 - share)


def _smear_window(noise: Floats) -> list[int]:
    """Width, along each axis of a frame, of the neighbours that clearly share a pixel's noise."""
    least = max(0.01, 4 / np.sqrt(noise[1:].size)) * (noise**2).sum()
    window = []
    for axis in range(1, noise.ndim):
        along, lag = np.moveaxis(noise, axis, 0), 1
        while lag <= 16 and (along[lag:] * along[:-lag]).sum() > least:
            lag += 1
        window.append(2 * lag - 1)
    return window


def _fit_line(
    mean: Floats, variance: Floats, expected: Floats, blur: float, intercept: float | None
) -> tuple[float, float, float]:
    """Slope, intercept and the slope's standard error, weighted by each variance's precision."""
    if intercept is None:
        weights = expected**-2.0
        spread = mean - np.average(mean, weights=weights)
        # Read noise blurs the means and flattens the line; their range must dwarf it.
        if np.average(spread**2, weights=weights) < 30 * blur:
            raise ValueError(
                "frames are too evenly lit to tell gain from read noise: pass dark frames as "
                "dark=, or record a scene with both dim and bright parts"
            )
        lever = weights * spread
        slope = lever @ variance / (lever @ mean)
        intercept = float(np.average(variance - slope * mean, weights=weights))
    else:
        # A ratio of plain sums stays unbiased even when read noise swamps each pixel's signal.
        lever = np.ones_like(mean)
        slope = lever @ (variance - intercept) / (lever @ mean)
    if slope <= 0:
        raise ValueError("the variance of frames does not grow with the mean: no shot noise")
    misfit = lever * (variance - slope * mean - intercept)
    return float(slope), intercept, float(np.linalg.norm(misfit) / abs(lever @ mean))


def _saturated(stack: Floats) -> NDArray[np.bool_]:
    """Pixels that touch the top reading, if some pixel is stuck there in every frame."""
    at_top = stack == stack.max()
    return at_top.any(axis=0) & at_top.all(axis=0).any()


def _frames(name: str, frames: ArrayLike) -> Floats:
    stack = finite(name, frames)
    if stack.ndim < 2 or len(stack) < 2 or stack.size == 0:
        raise ValueError(f"{name} must stack two or more frames on axis 0, not shape {stack.shape}")
    return stack


def _standardised(difference: Floats, variance: Floats) -> Floats:
    """``difference / sqrt(variance)``, and zero where nothing was counted."""
    return difference / np.sqrt(np.where(variance > 0, variance, 1))
