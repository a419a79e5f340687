"""Set aside the cells of a reference that would blind a model: stand-ins, and rows of a shutdown.

One −9999 can make a tag's standard deviation a thousand times too large. Every real move of that
tag is then too small to see.
"""

from functools import partial

import numpy as np
from scipy import special

from noisewise.blocks import Rows, reduce_blocks
from noisewise.tables import Table, name_some, warn

#: The median absolute deviation of Gaussian data, in standard deviations.
MAD_PER_SD = float(special.ndtri(0.75))

JUMP = 7  # about twenty standard deviations, for a Gaussian tag
JUMP_IF_COARSE = 50
FEWEST_VALUES = 10
NINES = [-999.0, -9999.0, -99999.0, -999999.0]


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


def set_aside(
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
    lows = running.stack(partial(np.fmin.reduce, initial=np.inf, keepdims=True), "Screening")
    highs = running.stack(partial(np.fmax.reduce, initial=-np.inf, keepdims=True), "Screening")
    low, high = lows.min(axis=0), highs.max(axis=0)
    apart = (high > low) & (np.maximum(low, -high) > (high - low) / 10)
    return apart.sum() > varies.sum() / 2
