"""The plots of denoised counts. Each takes ``ax=`` and returns the Axes."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from noisewise import style
from noisewise.denoise.noise import bin_channels

if TYPE_CHECKING:
    from matplotlib.axes import Axes

POINTS_IN_A_COMPARISON = 128


class ComparisonPlot:
    """The plotting method of `RegionComparison`."""

    def plot(
        self: Any,
        energy: ArrayLike | None = None,
        *,
        xlabel: str | None = None,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Draw both spectra, and shade the window that differs if it is significant.

        Parameters
        ----------
        energy : array_like, shape (n_channels,), optional
            Position of each channel.
        xlabel : str, optional
            By default "energy (keV)" if `energy` is given, and otherwise "channel".
        ax : matplotlib.axes.Axes, optional

        Returns
        -------
        matplotlib.axes.Axes

        Raises
        ------
        ValueError
            If `energy` does not have a value for each channel.
        """
        raw = self.raw
        positions, xlabel = _channel_axis(energy, xlabel, len(raw))
        ax = style.axes(ax)
        # A small region has a count or two in a channel; a line shows only in wider bins.
        width = -(-len(raw) // POINTS_IN_A_COMPARISON)
        centres = bin_channels(positions, width) / bin_channels(np.ones(len(raw)), width)
        bars = {"step": "mid", "color": style.GREY, "alpha": 0.45, "linewidth": 0}
        ax.fill_between(centres, bin_channels(raw, width), label="raw", **bars)  # type: ignore[arg-type]
        smooth = bin_channels(self.denoised, width)
        ax.plot(centres, smooth, color=style.BLUE, linewidth=1.4, label="denoised")
        if self.significant:
            edges = self.channels.start - 0.5, self.channels.stop - 0.5
            ends = np.interp(edges, range(len(raw)), positions)
            ax.axvspan(*ends, color=style.ORANGE, alpha=0.25, lw=0, zorder=0, label="differs")
        ax.set(xlabel=xlabel, ylabel="counts" if width == 1 else f"counts in {width} channels")
        ax.margins(x=0, y=0.2)
        ax.set_ylim(bottom=min(0, bin_channels(raw, width).min()))
        ax.legend(loc="upper right", ncols=3)
        return ax


class ResultPlots:
    """The plotting methods of `DenoisedCounts`."""

    def scree_plot(self: Any, *, ax: "Axes | None" = None) -> "Axes":
        """Draw the eigenvalues against the noise floor.

        Returns
        -------
        matplotlib.axes.Axes
        """
        from matplotlib import ticker

        eigenvalues, floor, n_kept = self.eigenvalues, self.noise_floor, self.n_components
        ax = style.axes(ax)
        numbers = np.arange(1, len(eigenvalues) + 1)
        ax.axhline(floor, color=style.ORANGE, linestyle="--", linewidth=1.3)
        ax.plot(numbers[:n_kept], eigenvalues[:n_kept], "o", color=style.BLUE, label="kept")
        dropped = numbers[n_kept:], eigenvalues[n_kept:]
        ax.plot(*dropped, "o", color=style.GREY, markerfacecolor="none", label="dropped")
        _label(ax, "noise floor", floor, style.ORANGE)
        ax.set(xlabel="component (after the mean)", ylabel="variance ÷ shot noise", yscale="log")
        top = max(2 * floor, 1.3 * eigenvalues.max(initial=0))
        ax.set_ylim(0.8, top)
        ax.yaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if top < 200 else (1,)))
        ax.yaxis.set_major_formatter("{x:g}")
        ax.yaxis.set_minor_formatter(ticker.NullFormatter())
        ax.xaxis.set_major_locator(ticker.MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        ax.legend(loc="upper right")
        return ax

    def spectra_plot(
        self: Any,
        energy: ArrayLike | None = None,
        *,
        xlabel: str | None = None,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Draw the mean spectrum above each component's.

        Parameters
        ----------
        energy : array_like, shape (n_channels,), optional
            Position of each channel.
        xlabel : str, optional
            By default "energy (keV)" if `energy` is given, and otherwise "channel".
        ax : matplotlib.axes.Axes, optional

        Returns
        -------
        matplotlib.axes.Axes

        Raises
        ------
        ValueError
            If `energy` does not have a value for each channel.
        """
        positions, xlabel = _channel_axis(energy, xlabel, len(self.mean_spectrum))
        ax = style.axes(ax)
        baseline = 0.0
        for number, spectrum in enumerate([self.mean_spectrum, *self.spectra]):
            trace = spectrum / (np.abs(spectrum).max() or 1)
            baseline -= max(trace.max(), 0.5) + 0.1
            colour = style.CYCLE[(number - 1) % len(style.CYCLE)] if number else style.INK
            ax.axhline(baseline, color=style.FAINT, linewidth=0.8)
            ax.plot(positions, baseline + trace, color=colour, linewidth=1.1)
            _label(ax, f"component {number}" if number else "mean", baseline, colour)
            baseline += min(trace.min(), 0)
        ax.set(xlabel=xlabel, ylabel="counts (rescaled)", yticks=[])
        ax.margins(x=0)
        return ax

    def map_plot(self: Any, component: int = 1, *, ax: "Axes | None" = None) -> "Axes":
        """Draw the map of a component, counted from 1. Component 0 is `brightness`.

        Returns
        -------
        matplotlib.axes.Axes

        Raises
        ------
        ValueError
            If there is no such component, or the scan has more than two axes.
        """
        if component not in range(self.n_components + 1):
            raise ValueError(f"component must be from 0 to {self.n_components}, not {component!r}")
        if component == 0:
            return _draw_map(self.brightness, "Brightness", "total ÷ average", ax)
        values = self.maps[component - 1]
        limit = float(np.nanmax(np.abs(values))) or 1.0
        return _draw_map(values, f"Component {component}", "counts moved", ax, limit)

    def residual_plot(
        self: Any, channels: Any = None, *, size: int = 1, ax: "Axes | None" = None
    ) -> "Axes":
        """Draw `residual_map`, which takes the same arguments.

        Returns
        -------
        matplotlib.axes.Axes

        Raises
        ------
        ValueError
            As `residual_map` does.
        """
        values = self.residual_map(channels, size=size)
        # A fixed least range keeps plain noise looking plain.
        limit = None if channels is None else max(5.0, float(np.nanmax(np.abs(values))))
        unit = "RMS residual (σ)" if channels is None else "residual (σ)"
        ax = _draw_map(values, "Raw − denoised", unit, ax, limit)
        if channels is None and ax.images:
            ax.images[-1].set_clim(0.5, max(2.0, np.nanmax(values)))
        return ax


def _draw_map(
    values: np.ndarray, title: str, unit: str, ax: "Axes | None", limit: float | None = None
) -> "Axes":
    """An image, or a line for a line scan. A `limit` centres the colours on zero."""
    from matplotlib.colors import ListedColormap, to_rgba_array

    values = np.atleast_1d(np.squeeze(values))
    if values.ndim > 2:
        raise ValueError(f"A map of shape {values.shape} cannot be drawn: draw a slice of it")
    ax = style.axes(ax)
    ax.set_title(title)
    if values.ndim == 1:
        ax.plot(values, color=style.BLUE)
        ax.set(xlabel="pixel", ylabel=unit)
        return ax
    colours: dict[str, Any] = {}
    if limit is not None:
        # Zero is transparent, so that the map suits a light page and a dark one.
        fade = np.linspace(-1, 1, 255)
        hues = [style.ORANGE if x > 0 else style.BLUE for x in fade]
        ramp = ListedColormap(to_rgba_array(hues, np.abs(fade)))
        colours = {"cmap": ramp.with_extremes(bad=style.GREY), "vmin": -limit, "vmax": limit}
    image = ax.imshow(values, **colours)
    ax.figure.colorbar(image, cax=ax.inset_axes((1.04, 0, 0.05, 1)), label=unit)
    ax.set_axis_off()
    return ax


def _label(ax: "Axes", text: str, level: float, colour: str) -> None:
    """Write just above a level, at the right."""
    place = {"xycoords": ax.get_yaxis_transform(), "textcoords": "offset points"}
    ax.annotate(text, (1, level), (0, 5), ha="right", color=colour, fontsize=10, **place)  # type: ignore[arg-type]


def _channel_axis(
    energy: ArrayLike | None, xlabel: str | None, n_channels: int
) -> tuple[np.ndarray, str]:
    positions = np.arange(float(n_channels)) if energy is None else np.asarray(energy, dtype=float)
    if positions.shape != (n_channels,):
        raise ValueError(f"energy must have shape ({n_channels},), not {positions.shape}")
    label = xlabel or ("channel" if energy is None else "energy (keV)")
    return positions, label.replace("$", r"\$")
