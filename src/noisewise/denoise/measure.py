"""The denoised cube as a microscopist uses it: phases, element maps, net counts and checks."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from noisewise import counting
from noisewise._ranges import checked, non_negative, probability, whole
from noisewise.denoise.components import dose_to_clear_floor, spectral_contrast
from noisewise.denoise.cube import Destination, write_cube
from noisewise.denoise.noise import bin_channels, reciprocal
from noisewise.denoise.plots import ComparisonPlot, ResultPlots
from noisewise.denoise.residuals import Model, group_sums, residual_map, worst_window
from noisewise.eigen import largest_entry_signs

#: A pixel stands for a phase if at least this share of its counts come from it.
PURE = 0.8


@dataclass(frozen=True)
class Phases:
    """What `DenoisedCounts.phases` found, with the phase that covers most pixels first.

    Attributes
    ----------
    spectra : numpy.ndarray, shape (n_phases, n_channels)
        The average spectrum of each phase's purest pixels, in the input's units. Never negative.
    maps : numpy.ndarray, shape (n_phases, ...)
        How much of each spectrum is in each pixel: about 1 inside the phase. Never negative.
    regions : numpy.ndarray of bool, shape (n_phases, ...)
        The pixels in which each phase gives the most counts, ready for `DenoisedCounts.measure`.
    """

    spectra: np.ndarray
    maps: np.ndarray
    regions: np.ndarray


@dataclass(frozen=True)
class Measurement:
    """What `DenoisedCounts.measure` found, in counts. Print it for a sentence.

    Attributes
    ----------
    net : float
        `gross` less `background`.
    low, high : float
        The confidence interval for the expected net counts.
    gross, background : float
        The counts in the window, and the background estimated to lie under them.
    detection_limit : float
        The least net signal that this measurement would find, from
        :func:`~noisewise.counting.detection_limit`, allowing for the noise of the background.
    n_pixels : int
        Size of the region, without masked pixels.
    conf_level : float
        The level of the interval and of the detection limit.
    """

    net: float
    low: float
    high: float
    gross: float
    background: float
    detection_limit: float
    n_pixels: int
    conf_level: float

    def __str__(self) -> str:
        return (
            f"{self.net:z,.0f} net counts ({100 * self.conf_level:g}% interval {self.low:z,.0f} to "
            f"{self.high:z,.0f}) on a background of {self.background:z,.0f}"
        )


@dataclass(frozen=True)
class RegionComparison(ComparisonPlot):
    """Raw against denoised counts in one region. Print it for a sentence.

    Attributes
    ----------
    significant : bool
        Whether raw and denoised differ by more than shot noise, at the chosen confidence level.
    p_value : float
        Chance of so large a difference in any window of channels, if nothing was lost.
    channels : slice
        The window that differs most.
    z : float
        Its difference in standard deviations; positive where the denoiser removed counts. It is the
        largest of many, so chance alone gives 3 or 4: judge by `p_value`.
    raw_counts, denoised_counts : float
        The region's counts in that window.
    raw, denoised : numpy.ndarray, shape (n_channels,)
        The region's summed spectra, in counts.
    n_pixels : int
        Size of the region.
    region : numpy.ndarray of bool
        Its pixels.
    """

    significant: bool
    p_value: float
    channels: slice
    z: float
    raw_counts: float
    denoised_counts: float
    n_pixels: int
    region: np.ndarray = field(repr=False)
    raw: np.ndarray = field(repr=False)
    denoised: np.ndarray = field(repr=False)

    def __str__(self) -> str:
        chance = f"p = {self.p_value:.2g}" if self.p_value >= 1e-6 else "p < 1e-06"
        if not self.significant:
            return f"Raw and denoised agree within shot noise in {self.n_pixels} pixels ({chance})."
        place = ", ".join(f"{at.min()}:{at.max() + 1}" for at in self.region.nonzero())
        return (
            f"Raw and denoised differ in {self.n_pixels} pixels at [{place}] ({chance}): channels "
            f"{self.channels.start} to {self.channels.stop - 1} hold {self.raw_counts:,.0f} raw "
            f"counts, and {self.denoised_counts:,.0f} after denoising."
        )


class DenoisedCounts(ResultPlots):
    """What :func:`~noisewise.denoise_counts` returns.

    The cube is ``brightness[..., None] * (mean_spectrum + group_spectra[groups])`` plus
    ``np.tensordot(maps, spectra, (0, 0))``. `measure` and the checks read the raw counts again, so
    leave those unchanged.

    Attributes
    ----------
    denoised : numpy.ndarray
        The shape and units of the input, less `dark`. It is float32 unless `out` is float64.
        Masked pixels and channels are NaN.
    erased : list of RegionComparison
        Features that the raw counts show clearly and the denoised ones lack, the clearest first; at
        most ten. A cube that has lost nothing gets one less than once in a hundred times.
    n_components : int
        Components kept besides the mean spectrum. Three phases need two.
    mean_spectrum : numpy.ndarray, shape (n_channels,)
        The average pixel.
    brightness : numpy.ndarray, shape (...)
        Each pixel's total over the average total.
    spectra : numpy.ndarray, shape (n_components, n_channels)
        Each moves one count from its negative channels to its positive ones. It is a difference
        between phases, not the spectrum of one: for those, see `phases`.
    maps : numpy.ndarray, shape (n_components, ...)
        How many counts each component moves in each pixel.
    groups : numpy.ndarray of int, shape (...)
        Each pixel's group, by the composition of its neighbours. A phase usually spans several.
    group_spectra : numpy.ndarray, shape (n_groups, n_channels)
        What the components miss of each group's spectrum, at average brightness.
    eigenvalues : numpy.ndarray
        Variance of the leading components, kept or not, where shot noise has 1. A component that
        rests on few counts is scaled down, so that one floor serves all.
    noise_floor : float
        The eigenvalue that noise alone does not reach.
    bin_width, n_bins : int
        The search ran on `n_bins` sums of `bin_width` channels each, not counting empty ones.
    gain : float
        The gain that was used.
    dispersion : float
        Variance over mean of the noise that was removed, in counts, over windows wider than any
        blur of the camera: 1 for Poisson noise.
    spikes : list of tuple
        ``(index, amount)`` for each cell from which a spike was taken, in the input's units.

    Examples
    --------
    >>> from noisewise import denoise_counts
    >>> from noisewise.specimen import simulate_specimen
    >>> specimen = simulate_specimen(40)
    >>> result = denoise_counts(specimen.counts)
    >>> phases = result.phases()
    >>> phases.spectra.shape
    (3, 1024)
    >>> oxygen = result.measure(phases.regions[2], specimen.window("O K"))
    >>> oxygen.low < oxygen.net < oxygen.high
    True
    """

    def __init__(self, model: Model, out: Destination, lost: list[np.ndarray]) -> None:
        found, cube = model.found, model.found.cube
        self._model, shape, gain = model, cube.shape[:-1], cube.gain
        self.n_components, self.bin_width = len(model.maps) - 1, found.weights.width
        self.n_bins, self.gain, self.dispersion = found.n_bins, gain, found.noise.level
        self.noise_floor = float(found.floor_for(found.n_bins - 1))
        self.eigenvalues = found.values * self.noise_floor / found.floor_for(found.rivals)
        self.spikes = [(cube.index_of(*cell), amount) for *cell, amount in cube.spikes.tolist()]
        # The groups may since have given back what the components missed.
        checks = (self._compared(pixels, 1e-4) for pixels in lost)
        self.erased = [check for check in checks if check.significant]

        n_maps = len(model.maps)
        unit, spectra = model.maps[0][~cube.dead_pixels].mean(), gain * model.spectra
        self.brightness = self._image(model.maps[0] * reciprocal(unit))
        self.mean_spectrum, self.groups = unit * spectra[0], model.groups.reshape(shape)
        self.group_spectra = np.zeros((model.groups.max() + 1, cube.shape[-1]))
        self.group_spectra[: len(spectra) - n_maps] = unit * spectra[n_maps:]
        # In these units a map's value is the number of counts that it moves between channels.
        own = model.spectra[1:n_maps]
        moved, signs = np.abs(own).sum(axis=1) / 2, largest_entry_signs(own.T)
        self.maps = self._image(model.maps[1:] * (moved * signs)[:, None])
        self.spectra = gain * own * (reciprocal(moved) * signs)[:, None]

        def fill(pixels: slice, block: np.ndarray) -> None:
            np.matmul(model.amounts(pixels), spectra, out=block, dtype=block.dtype)

        self.denoised = write_cube(fill, out, cube)

    def __repr__(self) -> str:
        return f"DenoisedCounts(shape={self.denoised.shape}, n_components={self.n_components})"

    def phases(self) -> Phases:
        """The spectrum and the map of each phase: one more than there are components.

        Returns
        -------
        Phases

        Notes
        -----
        The groups of most extreme composition are the first guess at the phases. Each pixel's
        smoothed scores are then written as a mix of the guesses, and each guess becomes the average
        of the pixels that get at least 80% of their counts from it. This is done five times. The
        maps solve ``denoised = maps · spectra`` for the scores; negative amounts are set to zero,
        and the rest are scaled to keep the pixel's total.

        So a phase is the purest material in the scan. One that always lies on a support film, or
        under another phase, has their lines too. Anything that gives a component counts as a phase,
        such as a change of thickness in EELS.
        """
        model = self._model
        smooth, scores = model.smooth, model.maps[: len(model.smooth)]
        sums = group_sums(model.groups, smooth)
        rest = sums * reciprocal(sums[0])
        corners, rest[0] = [], 1e-3 * np.abs(rest[1:]).max(initial=1e-9)
        for _ in smooth:  # successive projection: take the longest, and remove its direction
            corners.append(np.argmax((rest**2).sum(axis=0)))
            longest = rest[:, corners[-1]]
            rest = rest - np.outer(longest, longest @ rest) * reciprocal(longest @ longest)
        is_pure = model.groups == np.array(corners)[:, None]
        for _ in range(5):
            ends = smooth @ is_pure.T
            shares = np.linalg.pinv(ends * reciprocal(ends[0])) @ smooth
            purer = (shares > PURE * shares.clip(min=0).sum(axis=0)) & (smooth[0] > 0)
            is_pure = np.where(purer.any(axis=1, keepdims=True), purer, is_pure)

        spectra = np.array([model.amounts(pure).mean(axis=0) for pure in is_pure]) @ model.spectra
        ends = scores @ is_pure.T / is_pure.sum(axis=1)
        counts = (np.linalg.pinv(ends * reciprocal(ends[0])) @ scores).clip(min=0)
        maps = counts * scores[0].clip(min=0) * reciprocal(np.outer(ends[0], counts.sum(axis=0)))
        regions = (shares.argmax(axis=0) == np.arange(len(shares))[:, None]) & (smooth[0] > 0)
        order = np.argsort(-regions.sum(axis=1), kind="stable")
        regions = regions[order].reshape(len(order), *self.groups.shape)
        return Phases(self.gain * spectra[order].clip(min=0), self._image(maps[order]), regions)

    def measure(
        self, region: Any, window: Any, background: Any = None, conf_level: float = 0.95
    ) -> Measurement:
        """Net counts in a line, summed over a region, with a confidence interval.

        The sum is of the raw counts, less any spikes, because their error is known exactly. So it
        also measures a feature that denoising erased.

        Parameters
        ----------
        region : array of bool, or tuple of slices
            The pixels, such as ``np.s_[10:13, 20:23]`` or one of `Phases.regions`.
        window : slice or array of bool
            The channels under the line, by number.
        background : slice, array of bool or list of slices, optional
            Channels that hold no line. If they lie on both sides of the window, the background is
            a straight line between the two sides. If on one side, it is taken as flat, which does
            not suit the steep background of EELS. By default none is subtracted.
        conf_level : float
            The share of such intervals that hold the expected net counts.

        Returns
        -------
        Measurement

        Raises
        ------
        ValueError
            If the region or a window is empty or not understood, or the windows overlap.

        Notes
        -----
        The net count is ``gross - sum(w * side)``, where ``w`` scales each side's counts to the
        window. Each count has its exact interval, from :func:`~noisewise.counting.interval`. The
        distances to their ends are scaled by ``w`` and added in quadrature, with the read noise.
        At a few counts the interval is a little wider than it needs to be. It does not allow for a
        region that was picked because this line looked strong or weak there.

        References
        ----------
        :cite:t:`zou2008`.
        """
        found, level = self._model.found, float(probability("conf_level", conf_level))
        pixels, (parts, factors) = self._pixels_in(region), self._line(window, background)
        counts = parts @ sum(found.cube.spectra_of(pixels))
        net = factors @ counts
        read_variance = len(pixels) * factors**2 @ parts @ found.cube.read_variance
        whole_counts = np.round(counts.clip(min=0))
        down, up = (np.array(counting.interval(whole_counts, level)) - whole_counts) * factors
        from_reading = read_variance * ndtri((1 + level) / 2) ** 2
        below, above = (
            np.sqrt(found.level * (reach @ reach + from_reading))
            for reach in (np.minimum(down, up), np.maximum(down, up))
        )
        under = counts[0] - net
        # The noise of the estimate and of reading both act like more background.
        noise = max(under, 0) + factors[1:] ** 2 @ whole_counts[1:] + read_variance
        limit = counting.detection_limit(min(noise, 1e10), level) * np.sqrt(max(noise / 1e10, 1))
        values = net, net - below, net + above, counts[0], under, limit * np.sqrt(found.level)
        return Measurement(*(float(value) for value in values), len(pixels), level)  # type: ignore[call-arg,arg-type]

    def element_map(self, window: Any, background: Any = None) -> np.ndarray:
        """Denoised net counts of a line in each pixel. The arguments are those of `measure`.

        Returns
        -------
        numpy.ndarray, shape (...)

        Raises
        ------
        ValueError
            If a window is empty or not understood, or the windows overlap.
        """
        parts, factors = self._line(window, background)
        return self._image(self._model.map_of(factors @ parts))

    def residual_map(self, channels: Any = None, *, size: int = 1) -> np.ndarray:
        """Raw less denoised counts in each pixel, in standard deviations of the shot noise.

        Parameters
        ----------
        channels : slice or array of bool, optional
            A window, such as one X-ray line. The map is then signed, and positive where counts were
            removed. By default it is the root mean square over bands of equal counts that cover the
            whole spectrum, and is about 1 where nothing was lost.
        size : int
            Add up a box this many pixels wide around each pixel first. A lost feature stands out
            best in a box of its own size.

        Returns
        -------
        numpy.ndarray, shape (...)

        Raises
        ------
        ValueError
            If `channels` picks no channel.
        """
        window = None if channels is None else self._channels_in("channels", channels)
        return self._image(residual_map(self._model, window, int(whole("size", size, 1))).ravel())

    def compare_region(self, region: Any, conf_level: float = 0.95) -> RegionComparison:
        """Test whether a region's raw spectrum holds anything that the denoised one lacks.

        Windows of channels of every width are searched, and the p-value allows for that. It does
        not allow for a search over regions: for one picked off the residual map, multiply it by the
        number of such regions in the scan. Those in `erased` have passed that test already.

        Parameters
        ----------
        region : array of bool, or tuple of slices
            The pixels, such as ``np.s_[10:13, 20:23]``.
        conf_level : float
            Where nothing was lost, ``1 - conf_level`` of regions or a little fewer are flagged.

        Returns
        -------
        RegionComparison

        Raises
        ------
        ValueError
            If the region is empty or not understood.
        """
        alpha = 1 - float(probability("conf_level", conf_level))
        return self._compared(self._pixels_in(region), alpha)

    def dose_to_keep(self, spectrum: ArrayLike, n_pixels: int) -> float:
        """Counts in each pixel of a phase at which a scan like this one begins to keep it.

        Plan for three times as many. See `dose_to_clear_floor` for the formula.

        Parameters
        ----------
        spectrum : array_like, shape (n_channels,)
            The phase's spectrum at any dose, with little noise: from a standard or a simulation.
        n_pixels : int
            Pixels that the phase covers.

        Returns
        -------
        float
            Very large for a mix of the other phases, which needs no component of its own.

        Raises
        ------
        ValueError
            If the spectrum is empty or has other channels, or the phase covers the whole scan.
        """
        found, phase = self._model.found, non_negative("spectrum", spectrum)
        weights, kept = found.weights, slice(self.n_components)
        if phase.shape != self.mean_spectrum.shape or not phase.any():
            raise ValueError(f"spectrum must hold counts in shape {self.mean_spectrum.shape}")
        rule = f"above 0 and below {weights.n_pixels}"
        checked("n_pixels", n_pixels, rule, lambda n: (n > 0) & (n < weights.n_pixels))
        # The phase's own counts add to the noise of its channels.
        mean = weights.channel_share + phase / phase.sum() * n_pixels / weights.n_pixels
        own, mean = bin_channels(np.array([phase / phase.sum(), mean]), self.bin_width)
        # If this scan kept the phase, its own component must not count as a rival.
        scores = (own * weights.bin_scale) @ found.axes[:, kept]
        from_phase = scores**2 * weights.pixel_variance.sum() * n_pixels / weights.n_pixels**2
        rivals = bin_channels(self.spectra[from_phase < found.signal[kept] / 4], self.bin_width)
        contrast = max(spectral_contrast(own, mean, rivals), float(np.finfo(float).eps))
        size = {"n_pixels": weights.n_pixels, "n_channels": self.n_bins}
        return float(dose_to_clear_floor(n_pixels, contrast, **size))

    def _image(self, values: np.ndarray) -> np.ndarray:
        """Give values the shape of the scan, and NaN where it is masked."""
        cube = self._model.found.cube
        shape = (*values.shape[:-1], *cube.shape[:-1])
        return np.where(cube.dead_pixels, np.nan, values).reshape(shape)

    def _compared(self, pixels: np.ndarray, alpha: float) -> RegionComparison:
        p_value, window, z, raw, denoised = worst_window(self._model, pixels)
        region = np.zeros(self._model.found.cube.shape[:-1], bool)
        region.flat[pixels] = True
        counts = float(raw[window].sum()), float(denoised[window].sum())
        verdict = p_value <= alpha, p_value, window, z
        return RegionComparison(*verdict, *counts, len(pixels), region, raw, denoised)

    def _pixels_in(self, region: Any) -> np.ndarray:
        mask = np.zeros(self.groups.shape, dtype=bool)
        remedy = f"a boolean mask of shape {mask.shape}, or slices such as np.s_[10:13, 20:23]"
        # A mask of ones and zeros would index rows 0 and 1, and quietly test the wrong place.
        if not isinstance(region, tuple | slice) and np.ndim(region):
            region = np.asarray(region)
            if region.dtype != bool or region.shape != mask.shape:
                raise ValueError(f"region must be {remedy}, not {region.dtype} {region.shape}")
        try:
            mask[region] = True
        except (IndexError, TypeError) as error:
            raise ValueError(f"region must be {remedy}: {error}") from None
        pixels = np.flatnonzero(mask.ravel() & ~self._model.found.cube.dead_pixels)
        if not len(pixels):
            raise ValueError(f"region holds none of the pixels, whose shape is {mask.shape}")
        return pixels

    def _channels_in(self, name: str, channels: Any) -> np.ndarray:
        window = np.zeros(len(self.mean_spectrum), bool)
        is_several = isinstance(channels, list | tuple) and slice in map(type, channels)
        try:
            for part in channels if is_several else [channels]:
                window[part] = part is not None
        except (IndexError, TypeError):
            window[:] = False
        window &= ~self._model.found.cube.dead_channels
        if not window.any():
            raise ValueError(
                f"{name} must be a slice or a boolean mask that picks some of the {len(window)} "
                "channels, by number and not by energy"
            )
        return window

    def _line(self, window: Any, background: Any) -> tuple[np.ndarray, np.ndarray]:
        """The channels of the line and of each side's background, and the factor for each sum."""
        line = self._channels_in("window", window)
        if background is None:
            return line[None] * 1.0, np.ones(1)
        sides, place = self._channels_in("background", background), np.arange(len(line))
        if (line & sides).any():
            raise ValueError("background must not share channels with window")
        offset = place - place[line].mean()
        parts = [side for side in (sides & (offset <= 0), sides & (offset > 0)) if side.any()]
        # A straight line through the two sides gives more weight to the nearer one.
        far = np.array([abs(offset[side].mean()) for side in parts])
        shares = far[::-1] / far.sum() if len(parts) == 2 else 1
        factors = -line.sum() * shares / np.sum(parts, axis=1)
        return np.array([line, *parts], float), np.append(1, factors)
