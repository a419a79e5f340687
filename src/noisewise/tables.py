"""The one place where users' tables become checked float arrays with labels.

`read_reference` reads the rows that a model learns from, and `read_rows` the rows it is later
shown. Both take NumPy, pandas, polars or plain lists, and neither changes the caller's data.
"""

import datetime
import inspect
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from numbers import Complex, Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from noisewise.blocks import is_dask, is_out_of_core, reduce_blocks

#: Relative differences this small are what arithmetic, or a 15-digit export, does to a float64.
ROUNDING = 64 * float(np.finfo(np.float64).eps)

_NUMERIC = "fiub"  # the kinds of dtype: float, signed, unsigned and Boolean
_WITH_A_COMMA = re.compile(r"-?[\d.]*,[\d.,]+")
_TIMES = datetime.date, datetime.time, datetime.timedelta, np.datetime64, np.timedelta64, pd.Period


class DataWarning(UserWarning):
    """Something about the data that you should know before you trust the result.

    Every warning from the library has this class, so one filter silences them or makes them errors.

    Examples
    --------
    >>> import warnings
    >>> from noisewise import DataWarning
    >>> with warnings.catch_warnings():
    ...     warnings.simplefilter("error", DataWarning)
    """


def warn(message: str) -> None:
    """Raise a `DataWarning` that points at the user's own line of code."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith(("noisewise.", "sklearn.")):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, DataWarning, stacklevel=level)


def _show(label: Any) -> str:
    if isinstance(label, str):
        return repr(str(label) if len(label) <= 80 else label[:77] + "...")
    return str(label).removesuffix(" 00:00:00")


def name_some(labels: Iterable[Any], most: int = 10, show: Callable[[Any], str] = _show) -> str:
    """List labels for a message, without filling the screen."""
    names = [show(label) for label in labels]
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


class Table(NamedTuple):
    """Numbers with their labels. A gap is NaN."""

    values: Any  # read-only float64, or the caller's own array if it is out of core
    rows: pd.Index  # 0, 1, 2, ... where the input had no labels
    columns: pd.Index
    labelled: bool
    rounding: Any  # relative differences up to this, in each column, may come from storage alone
    unread: dict[tuple[int, int], str]  # the text of each cell with no reading, by its position

    def load(self) -> np.ndarray:
        return np.asarray(self.values, np.float64)


def read_reference(X: Any) -> Table:
    """Read the rows that a model or scaler learns from.

    A status word is a gap. Text that starts like a number, such as ``<0.01``, is refused, because
    leaving such cells out would bias everything that is learnt.
    """
    data = _as_frame_or_array(X)
    _check_two_axes(data)
    if len(data) < 2:
        raise ValueError(f"The reference has {len(data)} sample(s); it needs at least two rows.")
    columns = data.columns if isinstance(data, pd.DataFrame) else pd.RangeIndex(data.shape[1])
    _check_unique(columns)
    table = _read(data, columns)
    for cell, text in table.unread.items():
        if re.match(r"[<>≤≥]?=?\s*[-+]?[.,]?\d", text):
            raise _not_a_number(table, cell)
    for column in sorted({column for _, column in table.unread}):
        if np.isnan(table.values[:, column]).all():
            name = _show(columns[column])
            text = next(text for (_, k), text in table.unread.items() if k == column)
            raise ValueError(
                f"Column {name} is empty: no row has a number, only text such as {_show(text)}. "
                f"Drop it with X.drop(columns=[{name}]) or, if it labels the rows, make it the "
                "index."
            )
    _report(table)
    return table


def read_rows(X: Any, columns: pd.Index, owner: str = "PCA", flat: bool = True) -> Table:
    """Read new rows, and put their columns in the order of the reference's `columns`.

    A Series or a dict is one row. So is a 1-D array or list if `flat`; scikit-learn requires
    ``transform`` to refuse those. `owner` names the estimator in messages.

    A cell that holds no finite number is a gap, so that it affects its own row alone.
    """
    data = _as_frame_or_array(X)
    if isinstance(data, pd.Series):
        label = 0 if data.name is None else data.name
        data = pd.DataFrame(data.to_numpy()[None], [label], data.index, copy=False)
    elif data.ndim == 1 and flat:
        data = data[None]
    _check_two_axes(data)
    if isinstance(data, pd.DataFrame) and not data.columns.equals(columns):
        data = _match_columns(data, columns)
    if data.shape[1] != len(columns):
        raise ValueError(
            f"X has {data.shape[1]} features, but {owner} is expecting {len(columns)} features as "
            "input. Give the reference's columns, with NaN where a value is missing."
        )
    table = _read(data, columns)
    commas = [cell for cell, text in table.unread.items() if _WITH_A_COMMA.fullmatch(text)]
    if len(commas) > max(1, len(data) / 2):  # not the odd bad cell, but a file that was misread
        raise _not_a_number(table, commas[0])
    if not is_out_of_core(table.values) and (infinite := np.isinf(table.values)).any():
        for row, column in np.argwhere(infinite).tolist():
            table.unread[row, column] = str(table.values[row, column])
        table = table._replace(values=np.where(infinite, np.nan, table.values))
    _report(table)
    return table


def refuse_infinities(table: Table) -> None:
    def first(block: np.ndarray, rows: slice) -> list[tuple[int, int]]:
        return [(rows.start + row, column) for row, column in np.argwhere(np.isinf(block))[:1]]

    for row, column in reduce_blocks(first, table.values):
        raise ValueError(
            f"{_place(table, row, column)}: the value is infinite, perhaps from a division by "
            "zero. Correct it, or make it a gap with X.replace([np.inf, -np.inf], np.nan)."
        )


def _as_frame_or_array(X: Any) -> Any:
    """Bring every kind of container down to pandas or an array, without reading the cells."""
    if isinstance(X, np.ma.MaskedArray):
        cells = X.data if X.dtype.kind in _NUMERIC else X.data.astype(object)
        return np.where(X.mask, np.nan, cells)
    if is_dask(X) and isinstance(X._meta, np.ma.MaskedArray):
        X = X.map_blocks(_as_frame_or_array)
    is_array = type(X) is np.ndarray or is_out_of_core(X)
    if (is_array and X.dtype.kind in _NUMERIC) or isinstance(X, pd.DataFrame | pd.Series):
        return X
    if sparse.issparse(X):
        raise TypeError("Sparse input is not supported, as centring fills it in. Use X.toarray().")
    if hasattr(type(X), "get_columns"):  # polars, whose own to_pandas needs pyarrow
        return pd.DataFrame({column.name: column.to_numpy() for column in X.get_columns()})
    if isinstance(X, Mapping):
        return pd.DataFrame(X) if any(np.ndim(value) for value in X.values()) else pd.Series(X)
    if isinstance(X, list | tuple) and X and all(isinstance(row, Mapping | pd.Series) for row in X):
        return pd.DataFrame(list(X))
    if hasattr(type(X), "columns"):  # as an array it would lose its names, and match by position
        raise TypeError(
            f"Expected a pandas or polars DataFrame, but got a {type(X).__name__} from "
            f"{type(X).__module__}. Convert it first, with .collect(), .compute() or .to_pandas()."
        )
    try:
        array = np.asarray(X)
    except ValueError as error:
        raise ValueError("The rows differ in length. Put None where a value is missing.") from error
    if array.dtype.kind in "US":  # NumPy turns every cell into text if one of them is text.
        return np.asarray(X, dtype=object)
    return pd.DataFrame(array) if array.dtype.names else array


def _check_two_axes(data: Any) -> None:
    if data.ndim == 0:
        raise ValueError(
            f"Expected a table, but got a {type(data.item()).__name__}. Load the data into a "
            "DataFrame or an array first."
        )
    if data.ndim != 2:
        raise ValueError(
            f"Expected a table of rows and columns, but the shape is {data.shape}. Reshape your "
            "data: one row is X.reshape(1, -1), one variable is X.reshape(-1, 1), and an image "
            "cube is X.reshape(-1, X.shape[-1])."
        )


def _match_columns(frame: pd.DataFrame, columns: pd.Index) -> pd.DataFrame:
    _check_unique(frame.columns)
    given, wanted = list(frame.columns), list(columns)
    if set(given) != set(wanted):
        # A trip through a CSV file turns the name 7 into "7", and may leave a space beside a name.
        typed = [[str(name).strip() for name in names] for names in (given, wanted)]
        if all(len(set(names)) == len(names) for names in typed):
            given, wanted = typed
    position = {name: place for place, name in enumerate(given)}
    missing = columns[[name not in position for name in wanted]]
    if len(missing) == len(columns) and columns.equals(pd.RangeIndex(len(columns))):
        return frame  # The reference had no names, so only the order can match.
    known = set(wanted)
    extra = frame.columns[[name not in known for name in given]]
    if len(missing) or len(extra):
        message = "The columns differ from the reference's."
        if len(missing):
            message += f" Missing: {name_some(missing)}. Add any that were not measured as NaN."
        if len(extra):
            message += f" Extra: {name_some(extra)}. Drop or rename them."
        raise ValueError(message)
    return frame.take([position[name] for name in wanted], axis=1)


def _check_unique(columns: pd.Index) -> None:
    if not columns.is_unique:
        raise ValueError(
            f"More than one column is called {name_some(columns[columns.duplicated()].unique())}. "
            "Columns are matched by name, so rename or drop the repeats."
        )


def _read(data: Any, columns: pd.Index) -> Table:
    if data.shape[1] == 0:
        raise ValueError(
            f"The table has 0 feature(s) (shape={data.shape}) while a minimum of 1 is required."
        )
    labelled = isinstance(data, pd.DataFrame)
    rows = data.index if labelled else pd.RangeIndex(data.shape[0])
    dtypes = data.dtypes.tolist() if labelled else [data.dtype]
    distinct = set(dtypes)
    rounding = _rounding(dtypes[0]) if len(distinct) == 1 else np.array([*map(_rounding, dtypes)])
    table = Table(data, rows, columns, labelled, rounding, {})
    if not all(dtype.kind in _NUMERIC for dtype in distinct):
        values = _read_mixed(table)
    elif is_out_of_core(data):
        return table
    else:
        values = data.to_numpy(np.float64) if labelled else data.astype(np.float64, copy=False)
    values = values.view()
    values.flags.writeable = False
    return table._replace(values=values)


def _rounding(dtype: Any) -> float:
    if dtype.kind != "f":
        return ROUNDING
    return max(ROUNDING, float(np.finfo(getattr(dtype, "numpy_dtype", dtype.type)).eps))


def _read_mixed(table: Table) -> np.ndarray:
    """Read a table in which some columns hold text or other objects, noting what is `unread`."""
    data = table.values
    if table.labelled and len(data) == 1:
        data = data.to_numpy(object)  # Taking columns from pandas costs more than reading a row.
    values = np.full(data.shape, np.nan, order="F")
    for k in range(data.shape[1]):
        cells = data[:, k] if isinstance(data, np.ndarray) else data.iloc[:, k]
        if isinstance(cells, pd.Series) and cells.dtype.kind in _NUMERIC:
            values[:, k] = cells.to_numpy(np.float64, na_value=np.nan)
        else:
            for row, cell in enumerate(cells.astype(object)):
                values[row, k] = _read_cell(cell, table, row, k)
    return values


def _read_cell(cell: object, table: Table, row: int, column: int) -> float:
    """The cell's number, or NaN. Text that is neither a number nor blank is noted as `unread`."""
    if isinstance(cell, float):
        return cell
    if isinstance(cell, str | bytes):
        text = (cell if isinstance(cell, str) else cell.decode(errors="replace")).strip()
        text = text.replace("\N{MINUS SIGN}", "-").replace("\N{INFINITY}", "inf")
        try:
            # Python reads 1_2 as twelve; in a table it is a label, so it must not parse.
            return float(text.replace("_", "?") or "nan")
        except ValueError:
            table.unread[row, column] = text
            return np.nan
    if cell is None or cell is pd.NA or cell is pd.NaT or cell is np.ma.masked:
        return np.nan
    if isinstance(cell, _TIMES):
        raise ValueError(
            f"{_place(table, row, column)}: {_show(cell)} is a date or a time, not a measurement. "
            "Make that column the index (X.set_index(name)) or drop it."
        )
    if isinstance(cell, Real | Decimal | np.bool_):
        try:
            return float(cell)
        except OverflowError:
            return np.inf
    this = f"{_place(table, row, column)}: the cell is a {type(cell).__name__}"
    if isinstance(cell, Complex):
        raise ValueError(f"{this}. Complex data not supported: take the real part or modulus.")
    raise TypeError(f"{this}. Each cell of the argument must be a string or a real number.")


def _not_a_number(table: Table, cell: tuple[int, int]) -> ValueError:
    text, place = table.unread[cell], _place(table, *cell)
    if "," in text:
        return ValueError(
            f"{place}: {_show(text)} is ambiguous: a comma may mark decimals or thousands. Say "
            "which when you read the file, as in pandas.read_csv(..., decimal=',') or "
            "thousands=','."
        )
    return ValueError(
        f"{place}: {_show(text)} is not a number. Correct the cell, or blank it to make it a gap. "
        "If the column holds dates or labels, make it the index (X.set_index(name)) or drop it."
    )


def _report(table: Table) -> None:
    if not table.unread:
        return
    counts = Counter(column for _, column in table.unread).most_common()
    tally = name_some((f"{_show(table.columns[k])}: {n}" for k, n in counts), 100, show=str)
    texts = name_some(dict.fromkeys(table.unread.values()), 5)
    warn(
        f"{len(table.unread)} cell(s) hold text with no number in it to use ({texts}) and count as "
        f"gaps. By column: {tally}."
    )


def _place(table: Table, row: int, column: int) -> str:
    return f"Column {_show(table.columns[column])}, row {_show(table.rows[row])}"
