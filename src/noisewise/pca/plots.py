"""The model's plots. Each takes ``ax=`` and returns the Axes. Matplotlib loads on first use.

Users' labels are always drawn as typed.
"""

from collections.abc import Sequence
from itertools import cycle
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from noisewise import style
from noisewise.gaussian import ellipse_outline
from noisewise.pca import limits
from noisewise.pca.verdicts import Prediction

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Components = Sequence[int] | int | None

AS_TYPED: dict[str, Any] = {"parse_math": False, "usetex": False}
SMALL = 9  # points

_BACKING = {"facecolor": style.PAPER, "alpha": 0.7, "linewidth": 0, "pad": 0.5}
_NOTE: dict[str, Any] = {"textcoords": "offset points", "bbox": _BACKING, "zorder": 4, **AS_TYPED}
_TIGHT = {"handletextpad": 0.3, "columnspacing": 1, "labelspacing": 0.3, "borderaxespad": 0}
_KEY: dict[str, Any] = {"loc": "upper left", "frameon": False, "fontsize": SMALL, **_TIGHT}
_OFFSETS = np.array([(5, 0), (-5, 0), (0, 4), (0, -4), (3, 3), (-3, 3), (3, -3), (-3, -3)])
_SLANTED: dict[str, Any] = {"rotation": 50, "ha": "right", "rotation_mode": "anchor"}
_MARKERS = "os^DvPX"
_DOTS_LAYER = 2.5  # over the lines of a chart, and under its limit
_MOST_CATEGORIES = 24
_LIMIT_LINE: dict[str, Any] = {"color": style.INK, "ls": "--", "lw": 1.1, "zorder": 3}
_WIDENED_LINE: dict[str, Any] = {"color": style.TEAL, "lw": 1.4, "zorder": 3}
_MOST_NAMED_BARS = 25
_LONG_STRETCH = 10  # usual steps between rows: a weekend in daily rows is less
_TALL_PEAK = 20  # times the limit, above which a linear axis would hide the normal rows


class PlotsMixin:
    """The plotting methods of `PCA`."""

    _t2_name = "Hotelling's T²"

    def score_plot(
        self: Any,
        result: Prediction | None = None,
        *,
        components: Components = None,
        color_by: Any = None,
        conf_level: float | None = None,
        n_labels: int = 5,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Plot one score against another, with the ellipse that holds `conf_level` of good rows.

        The ellipse is the T² limit for these *two* components: that of training rows, or that of
        new rows if `result` is given. A row inside it can still have a high T² or SPE.

        Parameters
        ----------
        result : Prediction, optional
            New rows, drawn over the reference.
        components : two component numbers, or one
            By default the first two. One alone is charted against time or row.
        color_by : Series or array, optional
            A category or a quantity for each row.
        conf_level, n_labels
            As in `spe_plot`.
        ax : matplotlib.axes.Axes, optional

        Returns
        -------
        matplotlib.axes.Axes

        Raises
        ------
        ValueError
            If the model lacks these components, or `n_labels` is negative.
        TypeError
            If `result` is not this model's.
        """
        chosen, level = _components(self, components), level_of(self, result, conf_level)
        scores = (self if result is None else result).scores_[chosen]
        variances = self.explained_variance_[chosen].to_numpy()
        rule = limits.t2_limit_for_training_rows if result is None else limits.t2_limit_for_new_rows
        limit = rule(len(chosen), self.n_samples_, level)
        t2 = scores.to_numpy() ** 2 @ (1 / variances)

        ax, key = _component_axes(ax, self, chosen, "score"), {}
        if len(chosen) == 2:
            points = scores.to_numpy()
            if result is not None and hasattr(self, "scores_"):
                key["reference"] = _dots(ax, self.scores_[chosen].to_numpy(), style.FAINT)
            outline = ellipse_outline([0, 0], np.diag(variances), np.sqrt(limit))
            [key[_limit_name(level)]] = ax.plot(*outline.T, **_LIMIT_LINE)
        else:
            points = np.column_stack([_label_x_axis(ax, scores.index, "row"), scores])
            for side in -1, 1:
                height = side * np.sqrt(limit * variances[0])
                key[_limit_name(level)] = ax.axhline(height, **_LIMIT_LINE)
        if color_by is None:
            _dots(ax, points[~(t2 > limit)], style.BLUE, len(points))
            _dots(ax, points[t2 > limit], style.ORANGE, len(points), marker="D")
        else:
            _scatter_by(ax, points, color_by, scores.index)
        if unassessed := np.isnan(t2).sum():
            key[f"{unassessed} unassessed, not shown"] = ax.scatter([], [], lw=0, color="none")
        _legend_above(ax, key)
        _name_points(ax, points, scores.index, _largest(t2, n_labels, above=limit))
        return ax

    def loading_plot(
        self: Any, components: Components = None, *, n_labels: int = 12, ax: "Axes | None" = None
    ) -> "Axes":
        """Plot one component's loadings against another's, or one component's by variable.

        Parameters
        ----------
        components : two component numbers, or one
            By default the first two. One alone is drawn as bars, or as a curve for a spectrum.
        n_labels : int
            How many of the largest loadings to name, as room allows.
        ax : matplotlib.axes.Axes, optional

        Returns
        -------
        matplotlib.axes.Axes

        Raises
        ------
        ValueError
            If the model lacks these components, or `n_labels` is negative.
        """
        chosen = _components(self, components)
        loadings, ax = self.loadings_[chosen], _component_axes(ax, self, chosen, "loading")
        if len(chosen) == 1:
            _profile(ax, loadings[chosen[0]], n_labels)
            return ax
        points = loadings.to_numpy()
        _dots(ax, points, style.BLUE)
        ax.margins(0.12)
        _name_points(ax, points, loadings.index, _largest(np.hypot(*points.T), n_labels))
        return ax

    def spe_plot(
        self: Any,
        result: Prediction | None = None,
        *,
        conf_level: float | None = None,
        log: bool | None = None,
        n_labels: int = 3,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Chart SPE against time or row, with its limit, alarms and unassessed rows.

        Parameters
        ----------
        result : Prediction, optional
            New rows, against the held-out limit. By default the reference rows, against Box's.
        conf_level : float, optional
            By default that of `result`, or of the model.
        log : bool, optional
            Whether the axis is logarithmic. By default, only if a peak would hide the limit.
        n_labels : int
            How many of the highest alarms to name, as room allows.
        ax : matplotlib.axes.Axes, optional

        Returns
        -------
        matplotlib.axes.Axes

        Raises
        ------
        ValueError
            If `n_labels` is negative.
        TypeError
            If `result` is not this model's.

        Warns
        -----
        DataWarning
            As `spe_limit` does, if `result` is given.
        """
        level = level_of(self, result, conf_level)
        spe = (self if result is None else result).spe_
        limit = self.spe_limit(level, "box" if result is None else "held_out")
        return chart(spe.rename("SPE"), {_limit_name(level): limit}, log, n_labels, ax)

    def t2_plot(
        self: Any,
        result: Prediction | None = None,
        *,
        conf_level: float | None = None,
        log: bool | None = None,
        n_labels: int = 3,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Chart Hotelling's T² as `PCA.spe_plot` charts SPE, against the limit that suits the rows.

        A `Monitor` charts only new rows, so it needs a `result`.

        Returns
        -------
        matplotlib.axes.Axes

        Raises
        ------
        ValueError
            If `n_labels` is negative.
        TypeError
            If `result` is not this model's.

        Warns
        -----
        DataWarning
            As `hotellings_t2_limit` does, if `result` is given.
        """
        level = level_of(self, result, conf_level)
        t2 = (self if result is None else result).hotellings_t2_
        of_reference = {"rows": "training"} if result is None else {}
        limit = self.hotellings_t2_limit(level, **of_reference)
        return chart(t2.rename(self._t2_name), {_limit_name(level): limit}, log, n_labels, ax)

    def scree_plot(self: Any, *, cumulative: bool = True, ax: "Axes | None" = None) -> "Axes":
        """Plot each component's share of the variance and, if `cumulative`, the running total.

        Returns
        -------
        matplotlib.axes.Axes
        """
        shares, ax = 100 * self.explained_variance_ratio_, style.axes(ax)
        key = {"each": ax.bar(shares.index, shares, color=style.BLUE, lw=0)}
        if cumulative:
            marker = "o" if len(shares) <= _MOST_NAMED_BARS else ""
            [total] = ax.plot(shares.index, shares.cumsum(), color=style.ORANGE, marker=marker)
            _legend_above(ax, {**key, "running total": total})
            ax.set_yticks([tick for tick in ax.get_yticks() if tick <= min(100, ax.get_ylim()[1])])
        _label_x_axis(ax, shares.index.rename(None), "component")
        ax.set(xlim=(0.4, len(shares) + 0.6), ylabel="variance explained (%)")
        return ax

    def contribution_plot(
        self: Any,
        X: Any,
        of: str | int = "spe",
        *,
        n_bars: int | None = 10,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Plot the variables that contribute most to a row's statistic, largest at the top.

        Parameters
        ----------
        X : one row, or a table
            Of several rows, the mean contribution is drawn.
        of : "spe", "t2" or a component's number
            As in `contributions`.
        n_bars : int or None
            None shows every variable in its own order, as suits a spectrum.
        ax : matplotlib.axes.Axes, optional

        Returns
        -------
        matplotlib.axes.Axes

        Raises
        ------
        ValueError
            As `contributions` does, or if every row is unassessed.
        """
        terms = self.contributions(X, of).dropna()
        if terms.empty:
            raise ValueError("There is nothing to plot: no row given has enough values to judge.")
        means, ax = terms.mean(), style.axes(ax)
        statistic = {"spe": "SPE", "t2": "T²"}.get(str(of), f"score {of}")
        name = f"{'mean contribution' if len(terms) > 1 else 'contribution'} to {statistic}"
        if n_bars is None:
            _profile(ax, means, n_labels=3)
            ax.set_ylabel(name)
            return ax
        shown = means.iloc[_largest(means.abs().to_numpy(), n_bars)]
        places = np.arange(len(shown))
        ax.barh(places, shown, color=np.where(shown < 0, style.ORANGE, style.BLUE), lw=0)
        ax.axvline(0, color=style.GREY, lw=0.8)
        ax.set_yticks(places, [_text_of(label) for label in shown.index], **AS_TYPED)
        ax.tick_params(axis="y", length=0, labelsize=SMALL + 1)
        ax.set_ylim(len(shown) - 0.4, -0.6)
        ax.set_xlabel(f"{name} (all {len(means):,} add up to {means.sum():,.4g})")
        return ax


def selection_plot(q2: pd.Series, chosen: int, ax: "Axes | None") -> "Axes":
    """The plot behind `ComponentSelection.plot`."""
    ax, point = style.axes(ax), (chosen, q2[chosen])
    ax.axhline(0, color=style.FAINT, lw=0.8)
    places = _label_x_axis(ax, q2.index.rename(None), "number of components")
    ax.plot(places, q2.to_numpy(), color=style.BLUE, marker="o", ms=4)
    ax.scatter(*point, 130, fc="none", ec=style.ORANGE, lw=1.8, zorder=3)
    ax.set_ylabel("Q² (cross-validated)")
    if q2.min() < -1:  # far too many components can be arbitrarily bad
        ax.set_ylim(-1, q2.max() + 0.1)
    ax.margins(y=0.15)
    offset = (0, -18) if chosen else (9, 8)  # the curve rises to the choice, unless that is 0
    side = "right" if chosen > 0.8 * len(q2) else "left"
    ax.annotate(f"chosen: {chosen}", point, offset, ha=side, color=style.ORANGE, **_NOTE)
    return ax


def chart(
    series: pd.Series, lines: dict[str, float], log: bool | None, n_labels: int, ax: "Axes | None"
) -> "Axes":
    """A control chart of a named `series`. The first of the named `lines` is its limit."""
    ax, (limit, *_) = style.axes(ax), lines.values()
    places, values = _label_x_axis(ax, series.index, "row"), series.to_numpy()
    points = np.column_stack([places, values])
    alarms, unassessed = values > limit, np.isnan(values)
    _line(ax, points)
    looks = zip(lines.items(), (_LIMIT_LINE, _WIDENED_LINE), strict=False)
    key: dict[str, Any] = {name: ax.axhline(height, **look) for (name, height), look in looks}
    if alarms.any():
        dots = _dots(ax, points[alarms], style.ORANGE, len(values), marker="D")
        key[f"{alarms.sum():,} of {len(values):,} above"] = dots
    if unassessed.any():
        marks = places[unassessed], np.full(unassessed.sum(), 0.03)
        along_the_foot = ax.get_xaxis_transform()
        [crosses] = ax.plot(*marks, "x", color=style.PURPLE, ms=5, transform=along_the_foot)
        key[f"{unassessed.sum():,} unassessed"] = crosses
    if log or (log is None and (values > _TALL_PEAK * limit).any()):
        ax.set_yscale("log")
        if (values < 1e-4 * limit).any():
            ax.set_ylim(1e-4 * limit, 2 * max(np.nanmax(values), limit))
    else:
        ax.set_ylim(bottom=0)
    ax.set_ylabel(series.name)
    _legend_above(ax, key)
    _name_points(ax, points, series.index, _largest(values, n_labels, above=limit))
    return ax


def _line(ax: "Axes", points: np.ndarray) -> None:
    """Join the points from left to right, but not across a long stretch that has none."""
    line = points[np.argsort(points[:, 0], kind="stable")]
    if (steps := np.diff(line[:, 0])).any():
        breaks = 1 + np.flatnonzero(steps > _LONG_STRETCH * np.median(steps[steps > 0]))
        line = np.insert(line, breaks, np.nan, axis=0)
    # A value between two gaps has no line to show it, so it needs a dot.
    beside = np.pad(np.isnan(line[:, 1]), 1, constant_values=True)
    dotted = (beside[:-2] & beside[2:]) | (len(points) <= 100)
    width = 1.2 if len(points) <= 300 else 0.6
    ax.plot(*line.T, color=style.BLUE, lw=width, marker="o", ms=3, markevery=dotted)


def _profile(ax: "Axes", values: pd.Series, n_labels: int) -> None:
    """One value a variable, in the table's order: named bars, a spectrum, or thin bars."""
    names, heights = values.index.to_flat_index().map(_text_of), values.to_numpy()
    ax.axhline(0, color=style.GREY, lw=0.8)
    if len(values) <= _MOST_NAMED_BARS:
        places = _label_x_axis(ax, names, "variable", _MOST_NAMED_BARS)
        ax.bar(places, heights, color=style.BLUE, lw=0)
    elif _is_ruler(values.index):
        places = _label_x_axis(ax, values.index, "variable")
        ax.plot(places, heights, color=style.BLUE, lw=1.5 if len(values) <= 1000 else 0.5)
    else:
        places = _label_x_axis(ax, names, "variable")
        ax.vlines(places, 0, heights, color=style.BLUE, lw=max(140 / len(values), 0.8))
        ax.margins(y=0.12)
        _name_points(ax, np.c_[places, heights], names, _largest(np.abs(heights), n_labels))


def _dots(ax: "Axes", points: np.ndarray, colour: str, among: int = 0, marker: str = "o") -> Any:
    area = _marker_area(among or len(points))
    across, up = points.T
    return ax.scatter(across, up, area, color=colour, marker=marker, lw=0, zorder=_DOTS_LAYER)


def _component_axes(ax: "Axes | None", model: Any, chosen: list[int], kind: str) -> "Axes":
    """Axes with the last component upwards. With two, the first runs across, under cross-hairs."""
    ax, shares = style.axes(ax), model.explained_variance_ratio_
    names = [f"{kind} {number} ({shares[number]:.1%} of variance)" for number in chosen]
    ax.set_ylabel(names[-1])
    if len(chosen) == 2:
        ax.set_xlabel(names[0])
        ax.axhline(0, color=style.FAINT, lw=0.8, zorder=0)
        ax.axvline(0, color=style.FAINT, lw=0.8, zorder=0)
    return ax


def _largest(values: np.ndarray, count: int, above: float = -np.inf) -> np.ndarray:
    if not isinstance(count, Integral) or count < 0:
        raise ValueError(f"The number of labels or bars must be 0 or more, not {count!r}.")
    return np.argsort(-values, kind="stable")[: min(count, np.sum(values > above))]


def _limit_name(level: float) -> str:
    return f"{100 * level:g}% limit"


def level_of(model: Any, result: Prediction | None, given: float | None) -> float:
    """The level to draw at: that given, or else the result's, or else the model's."""
    if result is None and hasattr(model, "spe_plot"):  # a Monitor has no reference rows to show
        return model._level(given)
    if not isinstance(result, Prediction):
        raise TypeError(
            f"Expected the result of model.predict(X), not a {type(result).__name__}. "
            "Give other options by name, as in ax=ax."
        )
    judged_by = [chart.limit for chart in result.charts.values()]
    if not np.allclose(judged_by, model._limits(result.conf_level), atol=0):
        raise TypeError("This result is from another fit or another kind of model: use that one.")
    return model._level(result.conf_level if given is None else given)


def _components(model: Any, given: Components) -> list[int]:
    known = list(model.loadings_.columns)
    chosen = known[:2] if given is None else np.atleast_1d(given).tolist()
    if len(chosen) not in (1, 2) or len(set(chosen) & set(known)) < len(chosen):
        raise ValueError(
            f"components must be one or two different numbers from 1 to {len(known)}, "
            f"not {given!r}."
        )
    return chosen


def _text_of(label: Any) -> str:
    if isinstance(label, tuple):
        return ", ".join(map(_text_of, label))
    if isinstance(label, pd.Timestamp):
        return str(label.tz_localize(None)).removesuffix(" 00:00:00").removesuffix(":00")
    return f"{label:.10g}" if isinstance(label, float) else str(label)


def _marker_area(count: int) -> float:
    """Smaller markers for more points, in points squared."""
    return float(np.clip(250 / np.sqrt(max(count, 1)), 4, 30))


def _is_ruler(labels: pd.Index) -> bool:
    """Whether the labels are numbers in order, and so can serve as coordinates."""
    ordered = labels.is_monotonic_increasing or labels.is_monotonic_decreasing
    return labels.dtype.kind in "fiu" and ordered and labels.is_unique


def _label_x_axis(ax: "Axes", labels: pd.Index, title: str, most_ticks: int = 6) -> np.ndarray:
    """Make the x axis one of time, numbers or names, and return each label's place on it."""
    from matplotlib import dates, ticker

    if isinstance(labels, pd.PeriodIndex):
        labels = labels.to_timestamp()
    elif labels.inferred_type == "date":
        labels = pd.DatetimeIndex(labels)
    if isinstance(labels, pd.DatetimeIndex) and not labels.hasnans:
        title, places = "time", dates.date2num(labels.to_numpy("datetime64[us]"))
        ax.xaxis_date(labels.tz)
        locator = dates.AutoDateLocator(labels.tz, minticks=3, maxticks=8)
        ax.xaxis.set_major_locator(locator)
        ax.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator, labels.tz))
    elif _is_ruler(labels):
        places = labels.to_numpy(float)
        whole = labels.dtype.kind != "f"
        ax.xaxis.set_major_locator(ticker.MaxNLocator("auto", integer=whole, steps=[1, 2, 5, 10]))
    else:
        places = np.arange(len(labels), dtype=float)
        step = max(1, -(-len(labels) // most_ticks))
        names = [_text_of(label) for label in labels[::step]]
        crowded = len(names) * max(map(len, names), default=0) > 50
        slant = _SLANTED if crowded else {}
        ax.set_xticks(places[::step], names, fontsize=SMALL, **slant, **AS_TYPED)
    ax.set_xlabel(title if labels.name is None else _text_of(labels.name), **AS_TYPED)
    return places


def _name_points(ax: "Axes", points: np.ndarray, labels: pd.Index, chosen: np.ndarray) -> None:
    """Name the `chosen` points in turn, each where it hides least. Skip any that has no room."""
    from matplotlib.transforms import Bbox

    ax.autoscale_view()
    # Work in typographic points, so that no figure has to be drawn to measure the text.
    scale = 72 / ax.figure.dpi
    places = ax.transData.transform(points) * scale
    frame = Bbox(ax.bbox.get_points() * scale).padded(4)
    taken: list[Bbox] = []

    def faults(box: Bbox) -> tuple[int, bool, int]:
        """Worst first: the names that it overlaps, whether it sticks out, the points it hides."""
        outside = frame.count_contains(box.corners()) < 4
        return box.count_overlaps(taken), outside, box.padded(2).count_contains(places)

    for index in chosen:
        text = _text_of(labels[index])
        size = np.array([0.66 * len(text), 1.2]) * SMALL
        corners = places[index] + _OFFSETS - size * (1 - np.sign(_OFFSETS)) / 2
        boxes = [Bbox.from_bounds(*corner, *size) for corner in corners]
        best = min(range(len(boxes)), key=lambda side: faults(boxes[side]))
        overlaps, outside, hidden = faults(boxes[best])
        if taken and (overlaps or outside or hidden > 2):  # the first is named whatever it hides
            continue
        taken.append(boxes[best])
        across, up = np.sign(_OFFSETS[best]) + 1
        name = ax.annotate(text, tuple(points[index]), tuple(_OFFSETS[best]), **_NOTE)
        name.set(ha=("right", "center", "left")[across], va=("top", "center", "bottom")[up])
        name.set(fontsize=SMALL, color=style.INK, in_layout=False)


def _legend(ax: "Axes", entries: dict[Any, Any], **options: Any) -> None:
    # Matplotlib hides an entry whose name starts with "_", so the names go in afterwards.
    box = ax.legend(entries.values(), ["x"] * len(entries), **_KEY, **options)
    for text, name in zip(box.get_texts(), entries, strict=True):
        text.set(text=_text_of(name), **AS_TYPED)
    box.get_title().set(fontsize=SMALL, **AS_TYPED)


def _legend_above(ax: "Axes", entries: dict[str, Any]) -> None:
    """A one-line key inside the top of the Axes, with room made for it. The title stays free."""
    if (earlier := ax.get_legend()) is not None:
        ax.add_artist(earlier).set_clip_on(False)  # or the new one would replace it
    ax.autoscale_view()
    _, top = (ax.transAxes + ax.transData.inverted()).transform((0, 1.12))
    ax.set_ylim(top=top)
    _legend(ax, entries, ncols=len(entries))


def _scatter_by(ax: "Axes", points: np.ndarray, color_by: Any, rows: pd.Index) -> None:
    """Scatter in a colour and marker for each category, or on a colour scale for a quantity."""
    values = _one_value_a_row(color_by, rows)
    title = "" if values.name is None else _text_of(values.name)
    area, (across, up) = _marker_area(len(points)), points.T
    if values.dtype.kind in "fiu" and values.nunique() > 2 * len(style.CYCLE):
        shades = values.to_numpy(float, na_value=np.nan)
        # The outline keeps the ends of the scale, and gaps, visible on a light or a dark page.
        dots = ax.scatter(across, up, area, shades, cmap="cividis", plotnonfinite=True)
        dots.set(edgecolor=style.GREY, linewidth=area / 60, zorder=_DOTS_LAYER)
        ax.figure.colorbar(dots, ax=ax).set_label(title, **AS_TYPED)
        return
    categories = pd.Categorical(values).remove_unused_categories()
    groups = [(name, categories.codes == code) for code, name in enumerate(categories.categories)]
    if values.hasnans:
        groups.append(("(none)", categories.codes < 0))
    if len(groups) > _MOST_CATEGORIES:
        raise ValueError(
            f"color_by has {len(groups)} categories, and at most {_MOST_CATEGORIES} can be told "
            "apart. Merge the rare ones, or pass numbers for a colour scale."
        )
    key = {
        name: _dots(ax, points[members], colour, len(points), marker)
        for (name, members), colour, marker in zip(groups, cycle(style.CYCLE), cycle(_MARKERS))
    }
    beside = {"bbox_to_anchor": (1.01, 1), "ncols": 1 + (len(key) > 15)}
    _legend(ax, key, title=title, markerscale=np.sqrt(30 / area), **beside)


def _one_value_a_row(color_by: Any, rows: pd.Index) -> pd.Series:
    if isinstance(color_by, pd.Series) and not color_by.index.equals(rows):
        if color_by.index.is_unique and rows.isin(color_by.index).all():
            return color_by.reindex(rows)
        if not any(index.equals(pd.RangeIndex(len(rows))) for index in (rows, color_by.index)):
            raise ValueError(
                "color_by is not labelled like the rows. To match by position, pass "
                "color_by.to_numpy()."
            )
    if np.ndim(color_by) != 1 or len(color_by) != len(rows):
        raise ValueError(f"color_by needs one value for each of the {len(rows)} rows.")
    return pd.Series(color_by)
