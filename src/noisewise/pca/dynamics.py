"""Give a monitor some memory: lagged variables, and smoothing.

Both look only backwards in time, so a row's result is the same live as in hindsight.
"""

from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from noisewise._ranges import whole
from noisewise.tables import read_rows


def add_lags(X: Any, lags: int, step: Any = None) -> pd.DataFrame:
    """Put the previous rows beside each row, so that PCA can model how the variables move.

    Parameters
    ----------
    X : table
        Rows in time order. A skipped sampling time counts as a row of gaps.
    lags : int
        How many earlier rows to add.
    step : str or timedelta, optional
        The time between samples, such as ``"5min"``. By default, the index's own ``freq`` or else
        its usual step. Two rows alone cannot tell a step from an outage, so they need it.

    Returns
    -------
    pandas.DataFrame
        One row for each of `X`: its own columns, then ``"name (t-1)"`` and so on. Where there is
        no earlier row, the cells are gaps. When monitoring live, pass the last ``lags + 1`` rows
        and the `step`.

    Raises
    ------
    ValueError
        If the times do not increase, or the step is unknown.

    Warns
    -----
    DataWarning
        If cells hold no reading.

    References
    ----------
    Dynamic PCA is that of :cite:t:`ku1995`.

    Examples
    --------
    >>> import pandas as pd
    >>> from noisewise.pca.dynamics import add_lags
    >>> add_lags(pd.DataFrame({"flow": [3.0, 4.0, 5.0]}), lags=1)
       flow  flow (t-1)
    0   3.0         NaN
    1   4.0         3.0
    2   5.0         4.0
    """
    table = _as_floats(X)
    if not isinstance(lags, Integral) or not 0 <= lags <= max(len(table), 100):
        raise ValueError(f"lags must be a whole number from 0 to the number of rows, not {lags!r}.")
    if lags and len(table) == 2 and step is None and getattr(table.index, "freq", True) is None:
        raise ValueError(
            "Two rows cannot show whether the time between them is one step or an outage. Give "
            "the time between samples, as in add_lags(X, 1, step='5min')."
        )
    ticks = _ticks(table.index, step)
    on_clock = table.set_axis(ticks)
    earlier = [on_clock.reindex(ticks - lag).to_numpy() for lag in range(lags + 1)]
    names = [f"{name} (t-{lag})" for lag in range(1, lags + 1) for name in table.columns]
    return pd.DataFrame(np.hstack(earlier), index=table.index, columns=[*table.columns, *names])


def smooth(values: Any, span: int, step: Any = None) -> Any:
    """Replace each value by an exponentially weighted moving average (EWMA) of it and its past.

    A value ``j`` rows old has weight proportional to ``(1 - 2 / (span + 1))**j``. That takes out as
    much independent noise as a plain average of `span` rows. A smoothed statistic needs a limit of
    its own, from smoothed normal data.

    Parameters
    ----------
    values : Series, 1-D array or table
        In time order. A skipped sampling time ages the past as a gap does.
    span : int
        1 changes nothing.
    step : str or timedelta, optional
        As in `add_lags`.

    Returns
    -------
    pandas.Series or pandas.DataFrame
        One row for each row given. A gap stays a gap. So do the first ``span - 1`` readings, whose
        averages are noisier than the rest and would raise false alarms.

    Raises
    ------
    ValueError
        If the times do not increase.

    Warns
    -----
    DataWarning
        If cells hold no reading.

    Examples
    --------
    >>> from noisewise.pca.dynamics import smooth
    >>> smooth([0, 0, 0, 15, None, 0], span=3).round(1).tolist()
    [nan, nan, 0.0, 8.0, nan, 2.6]
    """
    span = int(whole("span", span, 1))
    if np.ndim(values) == 1:
        series = values if isinstance(values, pd.Series) else pd.Series(list(values))
        return smooth(series.to_frame(), span, step).iloc[:, 0].rename(series.name)
    table = _as_floats(values)
    # pandas ages values by their timestamps, so give it a clock on which a tick lasts one second.
    clock = pd.to_datetime(_ticks(table.index, step), unit="s").as_unit("ns")
    if span == 1 or table.empty:
        return table
    halflife = pd.Timedelta(seconds=np.log(0.5) / np.log(1 - 2 / (span + 1)))
    return table.ewm(halflife=halflife, times=clock, min_periods=span).mean().where(table.notna())


def _as_floats(X: Any) -> pd.DataFrame:
    if np.ndim(X) != 2 and not hasattr(X, "columns"):
        raise ValueError(
            "Expected a table with a row for each time. For one tag, use X.to_frame()."
        )
    columns = pd.Index(X.columns if hasattr(X, "columns") else range(np.shape(X)[1]))
    table = read_rows(X, columns)
    return pd.DataFrame(table.load(), table.rows, table.columns, copy=True)


def _ticks(index: pd.Index, step: Any) -> np.ndarray:
    """Number the rows by sampling time."""
    if isinstance(index, pd.PeriodIndex):
        index, step = pd.to_timedelta(index.asi8, unit="s"), f"{index.freq.n}s"
    if not isinstance(index, pd.DatetimeIndex | pd.TimedeltaIndex) or len(index) < 2:
        return np.arange(len(index))
    steps = index.to_series().diff().dt.total_seconds().iloc[1:]
    if not (steps > 0).all():
        raise ValueError(
            f"The row at {steps.index[np.argmin(steps > 0)]} is not later than the row before it. "
            "Sort with X.sort_index() and drop repeated times. If the clocks went back, use "
            "X.tz_localize(your_time_zone, ambiguous='infer') instead."
        )
    if step is None and index.freq is not None:  # such as working days, whose steps differ
        return np.arange(len(index))
    # The lower of the two middle steps, so that one outage among three rows is not taken for it.
    usual = steps.quantile(interpolation="lower")
    if step is not None:
        usual = pd.Timedelta(step).total_seconds()
    if not usual >= 1e-6:
        raise ValueError(f"step must be a length of time such as '5min', not {step!r}.")
    lengths = (steps / usual).round().clip(lower=1).to_numpy(int)
    return np.concatenate([[0], lengths.cumsum()])
