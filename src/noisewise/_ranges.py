"""Turn arguments into float arrays, and refuse impossible values by name."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


def checked(name: str, value: ArrayLike, rule: str, holds: Callable[[Floats], ArrayLike]) -> Floats:
    """Return `value` as floats if `holds` is true throughout; `rule` says it in words."""
    if _carries_unit(value):
        raise ValueError(
            f"{name} must be a plain number, without a unit attached: convert it to the unit that "
            "this argument takes, and pass the magnitude (with Pint, value.m_as(unit))"
        )
    if np.ma.is_masked(value):
        raise ValueError(f"{name} must have no masked values: cut them out of the array first")
    try:
        array = np.asarray(value)
        if array.dtype.kind in "mMcUS":  # A cast would hide a duration, a complex number or text.
            raise TypeError
        array = array.astype(float, copy=False)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be a number or an array of numbers, not {value!r}") from None
    allowed = np.isfinite(array) & np.asarray(holds(array))
    if not allowed.all():
        raise ValueError(f"{name} must be {rule}, not {array[~allowed].flat[0]:g}")
    return array


def finite(name: str, value: ArrayLike) -> Floats:
    return checked(name, value, "finite", np.isfinite)


def positive(name: str, value: ArrayLike) -> Floats:
    return checked(name, value, "positive and finite", lambda x: x > 0)


def non_negative(name: str, value: ArrayLike) -> Floats:
    return checked(name, value, "zero or more, and finite", lambda x: x >= 0)


def whole(name: str, value: ArrayLike, least: int = 0) -> Floats:
    rule = f"a whole number, {least} or more"
    return checked(name, value, rule, lambda x: (x >= least) & (x == np.round(x)))


def efficiency(name: str, value: ArrayLike) -> Floats:
    rule = "above 0 and at most 1 (a fraction, not a percentage)"
    return checked(name, value, rule, lambda x: (x > 0) & (x <= 1))


def probability(name: str, value: ArrayLike) -> Floats:
    if isinstance(value, float) and 0 < value < 1:  # Live monitoring checks its level on every row.
        return np.asarray(value)
    rule = "between 0 and 1 (a fraction, not a percentage, such as 0.95 for 95%)"
    return checked(name, value, rule, lambda x: (x > 0) & (x < 1))


def _carries_unit(value: object) -> bool:
    """Whether `value` is or holds a quantity of Pint, Astropy or unyt."""
    if value is None or isinstance(value, int | float | np.generic) or type(value) is np.ndarray:
        return False
    if isinstance(value, pd.DataFrame):
        value = [column for _, column in value.items()]
    if isinstance(value, list | tuple):
        return any(map(_carries_unit, value))
    # Asking the class keeps a mere label, such as xarray's "units" attribute, from counting.
    marks = [mark for mark in ("units", "unit", "in_units") if hasattr(type(value), mark)]
    inner = value.array if isinstance(value, pd.Series) else getattr(value, "data", None)
    return any(getattr(value, mark) is not None for mark in marks) or _carries_unit(inner)
