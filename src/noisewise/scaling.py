"""Mean-centring and scaling to unit variance, so that no variable wins by its units alone.

The scaling is learnt without the reference's wild cells: stand-ins, and rows of a shutdown. One
−9999 can make a tag's standard deviation a thousand times too large. Every real move of that tag is
then too small to see.
"""

from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import special
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from noisewise.blocks import Rows, reduce_blocks
from noisewise.tables import Table, name_some, read_reference, read_rows, refuse_infinities, warn

#: The median absolute deviation of Gaussian data, in standard deviations.
MAD_PER_SD = float(special.ndtri(0.75))

# The rules of `tame_range`.
JUMP = 7  # about twenty standard deviations, for a Gaussian tag
JUMP_IF_COARSE = 50
FEWEST_VALUES = 10
NINES = [-999.0, -9999.0, -99999.0, -999999.0]

# A constant has moved once it is this many rounding errors from its value in the reference.
_ROUNDING_ERRORS = 4


class Scaling(NamedTuple):
    """How to autoscale each column: ``z = (x - center) / scale``.

    A constant column has no spread to divide by. Its scale is its own size (1 if it is zero), and
    differences within `tolerance` become exactly 0, so that any other ``z`` is a real move.
    """

    center: np.ndarray
    scale: np.ndarray
    constant: np.ndarray
    tolerance: np.ndarray

    def apply(self, values: np.ndarray, rounding: Any) -> np.ndarray:
        """Autoscale into a new array. `rounding` is that of these rows' own storage."""
        scaled = values - self.center
        if self.constant.any():
            tolerance = np.maximum(self.tolerance, rounding * np.abs(self.center))
            moves = scaled[:, self.constant]
            scaled[:, self.constant] = np.where(abs(moves) <= tolerance[self.constant], 0, moves)
        scaled /= self.scale
        return scaled

    def undo(self, scaled: np.ndarray) -> np.ndarray:
        """Return to the original units."""
        return scaled * self.scale + self.center

    def varying(self, values: np.ndarray) -> np.ndarray:
        """Leave out the constant columns, which have no place in a model."""
        return values[:, ~self.constant] if self.constant.any() else values


class Learnt(NamedTuple):
    """What `learn_scaling` found."""

    scaling: Scaling
    rows: Rows  # in their own units, with wild cells made gaps
    counts: np.ndarray  # of each column's observed cells
    set_aside: np.ndarray  # the row, column and value of each wild cell
    sd_as_given: np.ndarray  # with the wild cells in


def learn_scaling(table: Table) -> Learnt:
    """Find each column's mean and standard deviation, skipping gaps and wild cells."""
    rows = Rows(table.values, partial(np.asarray, dtype=float))
    _, _, sd_as_given, reach = given = _moments(rows, table)
    rows, set_aside = _set_aside(rows, table, sd_as_given, reach)
    counts, mean, sd, reach = _moments(rows, table) if len(set_aside) else given
    size = np.abs(mean)
    tolerance = _ROUNDING_ERRORS * table.rounding * size
    # One real step in a long record can leave the standard deviation as small as rounding.
    constant = (sd <= table.rounding * size) & (reach <= tolerance)
    scale = np.where(constant, np.where(size > 0, size, 1.0), sd)
    scaling = Scaling(mean, scale, constant, tolerance * constant)
    return Learnt(scaling, rows, counts, set_aside, sd_as_given)


def _moments(rows: Rows, table: Table) -> tuple[np.ndarray, ...]:
    """Each column's count, mean and standard deviation, and how far its values lie apart."""
    # Sums are taken about one of the column's own values, so that an offset costs no digits.
    origin = np.fmax.reduce(rows[:4].load())
    if np.isnan(origin).any():
        origin = _furthest(np.fmax, rows)
    extreme = (np.abs(origin) > 1e60) | ((np.abs(origin) < 1e-60) & (origin != 0))
    unit = np.where(extreme, np.abs(origin), 1.0)  # so that no square overflows or vanishes

    def sums(block: np.ndarray) -> np.ndarray:
        ones, count = np.ones(len(block)), np.full(len(origin), len(block))
        with np.errstate(invalid="ignore", over="ignore"):
            part = (block - origin) / unit if extreme.any() else block - origin
            if np.isnan(total := ones @ part).any():
                gaps = np.isnan(part)
                np.putmask(part, gaps, 0)
                count, total = count - ones @ gaps, ones @ part
            part *= part
            return np.array([[count, total, ones @ part, part.max(axis=0)]])

    by_block = rows.stack(sums, "Scaling")
    if np.isinf(origin).any() or not np.isfinite(by_block).all():
        refuse_infinities(table)
    with np.errstate(invalid="ignore", over="ignore"):
        counts, total, squares, _ = by_block.sum(axis=0)
        _refuse_empty_columns(counts, table.columns)
        variance = np.maximum(squares - total**2 / counts, 0) / (counts - 1)
        reach = np.sqrt(by_block[:, 3].max(axis=0))
        return counts, origin + unit * total / counts, unit * np.sqrt(variance), unit * reach


def _furthest(pick: np.ufunc, rows: Rows) -> np.ndarray:
    """Each column's `np.fmin` or `np.fmax`, which is NaN if it has no value."""
    return pick.reduce(rows.stack(partial(pick.reduce, initial=np.nan, keepdims=True), "Screening"))


def _refuse_empty_columns(counts: np.ndarray, columns: pd.Index) -> None:
    """Refuse reference columns whose `counts` of observed cells are too few to give a spread."""
    if counts.min() == 0:
        raise ValueError(
            f"Column {name_some(columns[counts == 0])} is empty in every row of the reference. "
            "Drop it with X.dropna(axis='columns', how='all'), or choose rows in which it was "
            "measured."
        )
    if counts.min() == 1:
        raise ValueError(
            f"Column {name_some(columns[counts == 1])} has a value in only one row of the "
            "reference, so its spread is unknown. Drop it, or choose rows in which it was measured."
        )


def tame_range(values: np.ndarray) -> tuple[float, float]:
    """The lowest and highest of one tag's values that are not wild.

    Sort the values by their distance from the median. Those beyond the first place where the
    distance jumps sevenfold are wild, provided that they

    - are a few spikes, up to a tenth of the values if they read near zero, or one repeated
      number other than zero (anything more is taken for a second way of running the plant);
    - make the standard deviation at least half as large again; and
    - are more than the tag's own skew explains.

    The usual stand-ins for "no reading", such as −9999 and 3.4e38, need only be that far away.
    """
    values = values[~np.isnan(values)]
    known = np.isin(values, NINES) | (np.abs(values) > 1e30)
    if known.any() and len(rest := values[~known]) > 1:
        low, high = np.clip(tame_range(rest), rest.min(), rest.max())
        if np.abs(values[known] - np.median(rest)).min() > JUMP * (high - low) / 2:
            return low, high
    n, median = len(values), np.median(values)
    ordered = values[np.argsort(np.abs(values - median))]
    distances = np.abs(ordered - median)
    # Few or mostly equal values say little about how far the next one may lie.
    jump = JUMP if n >= 2 * FEWEST_VALUES and ordered[n // 2] != median else JUMP_IF_COARSE
    jumps = 1 + np.flatnonzero((distances[1:] / jump > distances[:-1]) & (distances[:-1] > 0))
    for start in jumps[jumps > max(n / 2, FEWEST_VALUES - 2)]:
        tame, far = ordered[:start], ordered[start:]
        most = n / 10 if np.abs(far).max() < abs(median) / 2 else min(n / 10, max(3, n / 50))
        few = len(far) <= most or (far[0] != 0 and (far == far[0]).all())
        harmful = (values / distances[-1]).std() > 1.5 * (tame / distances[-1]).std()
        if few and harmful and _beyond_skew(far[0] - median, tame - median):
            return tame.min(), tame.max()
    return -np.inf, np.inf


def _beyond_skew(far: float, tame: np.ndarray) -> bool:
    """Whether `far` is six standard deviations out on a logarithmic scale. All are centred.

    The logarithm is that of the distance from the other end of the tame values.
    """
    end, quartile = np.quantile(np.sign(far) * tame, [0, 0.75])
    return end >= 0 or np.log(abs(far) - end) - np.log(-end) > 9 * np.log1p(max(quartile, 0) / -end)


def _set_aside(
    rows: Rows, table: Table, sd: np.ndarray, reach: np.ndarray
) -> tuple[Rows, np.ndarray]:
    """Make gaps of the wild cells, and list the row, column and value of each, with a warning.

    `sd` and `reach` are each column's standard deviation and, to within half, its range.
    """
    given, varies = rows, reach > 0
    if stopped := _has_shutdown(rows, varies):
        rows = rows.then(lambda x: np.where(_mostly_zero(x, varies)[:, None], np.nan, x))
    bounds = np.tile([[-np.inf], [np.inf]], len(sd))
    suspect = _worth_a_look(rows, sd, reach)
    for start in range(0, len(suspect), step := max(1, 2**24 // len(rows))):
        group = suspect[start : start + step]
        values = rows.stack(partial(np.take, indices=group, axis=1), "Screening")
        bounds[:, group] = np.transpose([tame_range(column) for column in values.T])
    if not stopped and not np.isfinite(bounds).any():
        return given, np.empty((0, 3))
    rows = rows.then(partial(_without_wild, *bounds))
    clean = rows.prepare

    def find(block: np.ndarray, at: slice) -> list[np.ndarray]:
        row, column = np.nonzero(np.isnan(clean(block)) & ~np.isnan(block))
        return [np.column_stack([at.start + row, column, block[row, column]])]

    cells = np.vstack(reduce_blocks(find, table.values, "Screening"))
    places, columns = cells[:, :2].T.astype(int)
    warn(
        f"{len(cells):,} wild cell(s) would blind the model, so they were set aside as gaps: "
        f"{name_some((float(f'{x:.4g}') for x in np.unique(cells[:, 2])), 3)}, in column "
        f"{name_some(table.columns[np.unique(columns)], 20)}, row "
        f"{name_some(table.rows[np.unique(places)], 5)}."
    )
    return rows, cells


def _without_wild(low: np.ndarray, high: np.ndarray, block: np.ndarray) -> np.ndarray:
    wild = (block < low) | (block > high)
    # Many wild cells in one row mean that the plant was not running, so the rest go too.
    wild[wild.sum(axis=1) >= max(2, len(low) / 5)] = True
    return np.where(wild, np.nan, block)


def _worth_a_look(rows: Rows, sd: np.ndarray, reach: np.ndarray) -> np.ndarray:
    """The columns that are far wider than a sample of their values, or end in a repeated one."""
    if len(rows) < FEWEST_VALUES:
        return np.empty(0, int)
    sample = np.sort(rows[:: max(1, len(rows) // 200, min(len(rows) // 24, 8))].load(), axis=0)
    counts = (~np.isnan(sample)).sum(axis=0) if np.isnan(sample[-1]).any() else len(sample)
    places = (np.array([[0.25], [0.5], [0.75]]) * (counts - 1)).round().astype(int)
    lower, median, upper = np.take_along_axis(sample, places, axis=0)
    below, above = median - lower, upper - median
    narrow = (reach > 10 * (above + below)) & ~(sd < 0.87 * (above + below))
    lopsided = np.minimum(above, below) * 4 * JUMP < np.maximum(above, below)
    return np.flatnonzero((narrow | lopsided | np.isnan(median)) & (reach > 0))


def _mostly_zero(block: np.ndarray, varies: np.ndarray) -> np.ndarray:
    return (block == 0) @ varies.astype(np.float32) > varies.sum() / 2


def _has_shutdown(rows: Rows, varies: np.ndarray) -> bool:
    """Whether a minority of the rows read zero on most tags, where no other row comes near it."""
    probes = np.flatnonzero(varies)[:: 1 + varies.sum() // 6]
    if len(rows) < FEWEST_VALUES or len(probes) < 2:
        return False
    if not rows.sum(lambda block: np.count_nonzero(block[:, probes] == 0), "Screening"):
        return False

    running = rows.then(lambda block: block[~_mostly_zero(block, varies)])
    if not len(rows) / 2 < running.sum(len, "Screening") < len(rows):
        return False
    low, high = _furthest(np.fmin, running), _furthest(np.fmax, running)
    apart = (high > low) & (np.maximum(low, -high) > (high - low) / 10)
    return apart.sum() > varies.sum() / 2


class ScaledEstimator(BaseEstimator):
    """An estimator that learns a `Scaling` of named columns, and takes gaps."""

    _scaling: Scaling
    _columns: pd.Index

    @property
    def center_(self) -> pd.Series:
        return self._by_tag(self._scaling.center, "center")

    @property
    def scale_(self) -> pd.Series:
        return self._by_tag(self._scaling.scale, "scale")

    @property
    def constant_(self) -> pd.Series:
        return self._by_tag(self._scaling.constant, "constant")

    def _by_tag(self, values: np.ndarray, name: str) -> pd.Series:
        return pd.Series(values, self._columns, name=name, copy=True)

    def _record_columns(self, columns: pd.Index) -> None:
        """Also sets the attributes through which scikit-learn learns what was fitted on."""
        self._columns, self.n_features_in_ = columns, len(columns)
        self.__dict__.pop("feature_names_in_", None)
        if columns.inferred_type == "string":
            self.feature_names_in_ = columns.to_numpy(object, copy=True)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class MCUVScaler(OneToOneFeatureMixin, TransformerMixin, ScaledEstimator):
    """Mean-centre each column and scale it to unit variance: ``z = (x - mean) / s``.

    The standard deviation ``s`` divides by N − 1. Gaps are skipped and stay gaps. A labelled
    table comes back as a pandas DataFrame with its labels, and an array as an array.

    A column that is constant, up to rounding, becomes exactly zero. A later move is given as a
    fraction of the constant (or as it is, if that is zero), and makes `PCA` alarm.

    A wild cell such as −9999 is set aside, as in `PCA`, and `fit_transform` makes it a gap.

    The whole table is held in memory. For one that does not fit, use ``PCA(scale=True)``.

    Parameters
    ----------
    center : {"mean", "median"}
        ``"median"`` is the robust form: it subtracts the median and divides by the median absolute
        deviation times 1.4826, which equals ``s`` for Gaussian data. Where over half of a column's
        values are equal, so that this is zero, it divides by ``s``.

    Attributes
    ----------
    center_, scale_ : pandas.Series
        What is subtracted from each column, and what it is then divided by.
    constant_ : pandas.Series
        Whether each column was constant.

    Examples
    --------
    >>> import pandas as pd
    >>> from noisewise import MCUVScaler
    >>> X = pd.DataFrame({"flow": [10.0, 20.0, 30.0], "pH": [7.2, 7.0, 6.8]})
    >>> MCUVScaler().fit_transform(X).round(2)
       flow   pH
    0  -1.0  1.0
    1   0.0  0.0
    2   1.0 -1.0
    """

    def __init__(self, center: str = "mean") -> None:
        self.center = center

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn each column's centre and scale from the reference rows `X`. `y` is ignored.

        Returns
        -------
        MCUVScaler

        Raises
        ------
        ValueError
            If a column is empty or holds an infinity.

        Warns
        -----
        DataWarning
            If cells hold text, or are wild.
        """
        self._fit(read_reference(X))
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """Learn from `X` and return it scaled. `y` is ignored.

        Returns
        -------
        pandas.DataFrame or numpy.ndarray

        Raises
        ------
        ValueError
            As `fit` does.

        Warns
        -----
        DataWarning
            As `fit` does.
        """
        table = read_reference(X)
        values = self._fit(table)
        return _like(table, self._scaling.apply(values, table.rounding))

    def transform(self, X: Any) -> Any:
        """Scale new rows as the reference was scaled. Columns are matched by name.

        Returns
        -------
        pandas.DataFrame or numpy.ndarray
        """
        table = self._read(X)
        return _like(table, self._scaling.apply(table.load(), table.rounding))

    def inverse_transform(self, X: Any) -> Any:
        """Return scaled rows to their original units.

        Returns
        -------
        pandas.DataFrame or numpy.ndarray
        """
        table = self._read(X)
        return _like(table, self._scaling.undo(table.load()))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Return the column labels, which scaling does not change.

        Returns
        -------
        numpy.ndarray
        """
        check_is_fitted(self)
        if input_features is None and self._labelled:
            return self._columns.to_numpy(copy=True)
        return super().get_feature_names_out(input_features)

    def _fit(self, table: Table) -> np.ndarray:
        """Returns the values that were learnt from."""
        if self.center not in ("mean", "median"):
            raise ValueError(f"center must be 'mean' or 'median', not {self.center!r}.")
        learnt = learn_scaling(table)
        self._scaling, values = learnt.scaling, learnt.rows.load()
        if self.center == "median":
            median = np.nanmedian(values, axis=0)
            robust = np.nanmedian(np.abs(values - median), axis=0) / MAD_PER_SD
            # A valve that is shut more than half the time has a MAD of zero, yet is no constant.
            scale = np.where(robust > table.rounding * np.abs(median), robust, self._scaling.scale)
            self._scaling = self._scaling._replace(center=median, scale=scale)
        self._labelled = table.labelled
        self._record_columns(table.columns)
        return values

    def _read(self, X: Any) -> Table:
        check_is_fitted(self)
        return read_rows(X, self._columns, owner=type(self).__name__, flat=False)


def _like(table: Table, values: np.ndarray) -> Any:
    if table.labelled:
        return pd.DataFrame(values, table.rows, table.columns, copy=False)
    return values
