"""What `PCA` and `Monitor` share: the backtest, suspects, events and files, with their labels."""

import os
import re
from collections.abc import Callable
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.exceptions import NotFittedError

from noisewise._ranges import probability, whole
from noisewise.blocks import Rows, require_memory
from noisewise.pca import backtest, diagnosis, storage
from noisewise.pca.backtest import Backtest, Drift
from noisewise.pca.decomposition import Reference
from noisewise.scaling import ScaledEstimator
from noisewise.tables import Table, read_rows, warn

OF_TRAINING_ROWS = "scores_", "spe_", "hotellings_t2_", "set_aside_"


def when_needed(work_out: Callable[[Any], Any]) -> Any:
    """A property that waits for its first use, because it can cost more than the fit."""

    name = work_out.__name__

    def get(self: Any) -> Any:
        if name not in self._found:
            self._found[name] = work_out(self)
        return self._found[name]

    return property(get, lambda self, value: self._found.update({name: value}))


class Estimator(ScaledEstimator):
    """A subclass has `fit` and `predict`, and provides these.

    - ``_covariance``: a `diagnosis.Covariance`.
    - ``_forward``: a `backtest.Forward`.
    - ``_worth``: the independent rows that each tag and statistic amounts to.
    - ``_steady_limits(conf_level)``: one limit for each chart, before any widening.
    """

    _KIND: ClassVar[str]
    #: The attribute that holds each field of the model file.
    _SAVED: ClassVar[dict[str, str]] = {
        "columns": "_columns",
        "period": "reference_period_",
        "n_rows": "n_samples_",
        "scaling": "_scaling",
        "covariance": "_covariance",
        "drift": "_drift",
        "backtest": "_tested",
    }

    def backtest(self, conf_level: float | None = None) -> Backtest:
        """Report how the reference's later rows fared against models of its earlier ones.

        Returns
        -------
        Backtest

        Raises
        ------
        ValueError
            If the reference has under ten rows, or a loaded model has no backtest at this level.

        Notes
        -----
        The model is refitted on the first 50% and on the first 80% of the reference, and each
        refit judges all the later rows. A tag *drifts* if its lag-1 autocorrelation ``ρ`` leaves
        ``N (1 − ρ)/(1 + ρ)`` under 20, or if its variance, or its residual's, is four times as
        large in the later rows. If one does, every default limit is multiplied by the 95%
        prediction bound of those rows' statistic over limit. Independent rows are never widened.
        See :source:`noisewise.pca.backtest.find_drift`.
        """
        level = self._level(conf_level)
        limits = self._steady_limits(level)
        if self._forward is None:
            ratios, tested = pd.DataFrame(), self._tested
        else:
            found, names = self._forward.ratios(limits), [f"first {n}0%" for n in backtest.CUTS]
            ratios = pd.DataFrame(found, self._rows[self._used][-len(found) :], names)
            tested = level, float(np.mean(found[found >= 0] > 1))
        if tested is None or tested[0] != level:
            raise ValueError(
                f"There is no backtest at {100 * level:g}%. It needs ten reference rows, and a "
                "loaded model has only the one saved with it, if any. Fit the model again."
            )
        stated, tags = 1 - level ** len(limits), list(self._varying[self._drift.tags])
        return Backtest(float(tested[1]), stated, self._drift.widening, tags, ratios)

    def suspects(self, X: Any) -> pd.DataFrame:
        """Say how much of each row's oddness would go if one tag alone were corrected.

        Returns
        -------
        pandas.DataFrame
            N×K. The largest value in a row is the suspect. A healthy tag gives about 1, and its
            root is in standard deviations. A gap gives 0, and a constant that moved gives infinity.

        Warns
        -----
        DataWarning
            If cells hold no reading.

        Notes
        -----
        For a centred row ``z``, the values are ``(C⁻¹z)² / diag(C⁻¹)``, where ``C`` is the
        covariance of all the tags. With over 500 tags and 500 rows, or from a file of format 1, a
        `PCA` uses the covariance of its components plus noise. Tags in an exact relation cannot be
        told apart. See :source:`noisewise.pca.diagnosis.Covariance.suspects`.

        References
        ----------
        Contributions by reconstruction are those of :cite:t:`alcala2009`.
        """
        return self._by_cell(self._read(X), self._covariance.suspects, np.inf)

    def events(self, X: Any, min_rows: int = 1, conf_level: float | None = None) -> pd.DataFrame:
        """List each run of alarms, with the tags behind it.

        Parameters
        ----------
        X : table
            Rows in time order. An unassessed row neither ends a run nor counts in it.
        min_rows : int
            Leave out runs of fewer rows.
        conf_level : float, optional

        Returns
        -------
        pandas.DataFrame
            A row for each run: the labels of its ``start`` and ``end``, its ``length`` in rows,
            its ``peak`` (the greatest ratio of a statistic to its limit), the ``chart`` or charts
            that alarmed, and up to three leading ``tags``: those whose mean in `suspects` is at
            least half the largest.

        Raises
        ------
        ValueError
            If `min_rows` is under 1.

        Warns
        -----
        DataWarning
            As `predict` does.

        Notes
        -----
        See :source:`noisewise.pca.diagnosis.events`.
        """
        least, table = int(whole("min_rows", min_rows, 1)), self._read(X)
        charts = self.predict(table, conf_level).charts
        ratios = {name: chart.values / (chart.limit or np.inf) for name, chart in charts.items()}

        def suspects(rows: np.ndarray) -> pd.DataFrame:
            return self.suspects(table._replace(values=table.values[rows], rows=table.rows[rows]))

        return diagnosis.events(ratios, suspects, least)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model, with its scaling and limits but no training rows, to one JSON file.

        If the write fails, a file already at `path` is left as it was.

        Raises
        ------
        ValueError
            If the file would be over 100 MB.
        TypeError
            If a column label is not text, a number, a date, a time or a tuple of these.

        Notes
        -----
        The file's fields are listed in :source:`noisewise.pca.storage`.

        Examples
        --------
        >>> import pathlib, tempfile
        >>> from noisewise import PCA
        >>> from noisewise.datasets import load_ldpe
        >>> reactor = load_ldpe().loc[:, "Tin":"Press"]
        >>> path = pathlib.Path(tempfile.mkdtemp(), "model.json")
        >>> PCA(5, scale=True).fit(reactor.loc[:50]).save(path)
        >>> PCA.load(path).reference_period_
        (1, 50)
        """
        record = {field: getattr(self, name) for field, name in self._SAVED.items()}
        storage.write(path, self._KIND, record | {"params": self.get_params()}, self._from_record)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a model that `save` wrote. It gives the same verdicts, but has no training rows.

        Returns
        -------
        PCA or Monitor

        Raises
        ------
        ValueError
            If the file is not a model of this kind, is damaged or edited, is over 100 MB or has a
            newer format.

        Notes
        -----
        Loading runs no code from the file. See :source:`noisewise.pca.storage.read`.
        """
        return storage.read(path, cls._KIND, cls._from_record)

    @property
    def set_aside_(self) -> pd.Series:
        rows, columns = self._set_aside[:, :2].T.astype(int)
        labels = [self._rows[rows].to_flat_index(), self._columns[columns].to_flat_index()]
        index = pd.MultiIndex.from_arrays(labels, names=["row", "tag"])
        return pd.Series(self._set_aside[:, 2], index, name="value", copy=True)

    def _learn_from(self, table: Table, reference: Reference, used: np.ndarray | slice) -> None:
        """Forget any earlier fit. `reference` holds the rows of `table` that `used` picks."""
        self._found: dict[str, Any] = {}
        self._reference, self._set_aside = reference, reference.set_aside
        self._rows, self._used, self._scaling = table.rows, used, reference.scaling
        labels = table.rows[used]
        self.n_samples_ = len(labels)
        self.reference_period_ = tuple(labels[:: len(labels) - 1])  # the first and the last
        self._record_columns(table.columns)

    @classmethod
    def _from_record(cls, record: dict[str, Any]) -> Self:
        model = cls(**record["params"])
        model._found = {"_forward": None}
        for field, name in cls._SAVED.items():
            setattr(model, name, record[field])
        model._record_columns(model._columns)
        if not np.isfinite(model._steady_limits(model._level(None)) * model._drift.widening).all():
            raise ValueError("its limits are impossible")
        return model

    @when_needed
    def _drift(self) -> Drift:
        limits = self._steady_limits(backtest.LEVEL)
        return backtest.find_drift(self._worth, self.n_samples_, lambda: self._forward, limits)

    @when_needed
    def _tested(self) -> tuple[float, float] | None:
        """What a file keeps of the backtest."""
        return self._forward and (self._level(None), self.backtest().false_alarm_rate)

    def _limits(self, conf_level: float | None) -> list[float]:
        """The default limit of each chart. The first call says what is doubtful about them."""
        limits = self._steady_limits(self._level(conf_level)) * self._drift.widening
        if "told" not in self._found:
            self._found["told"] = True
            self._warn_of_doubts()
        return limits.tolist()

    def _warn_of_doubts(self) -> None:
        if notice := backtest.notice(self._drift, self.n_samples_, self._varying):
            warn(notice)

    def _cost_of_a_move(self) -> float:
        """What a constant adds to the first chart by moving.

        It has no spread to measure the move against, so any move counts the same: enough to pass
        the limit, yet little enough to leave the chart readable.
        """
        return 10 * float(self._steady_limits(0.9999)[0]) * self._drift.widening

    def _with_moves(self, statistic: np.ndarray, moved: np.ndarray) -> np.ndarray:
        if not moved.any():
            return statistic
        moves = moved.sum(axis=1)
        return np.where(moves, np.nan_to_num(statistic) + moves * self._cost_of_a_move(), statistic)

    def _by_cell(self, table: Table, function: Callable, of_a_move: float) -> pd.DataFrame:
        """A number for each cell: from `function` if its tag varies, or else 0 or `of_a_move`."""
        constant = self._scaling.constant

        def on_block(values: np.ndarray, moved: np.ndarray) -> np.ndarray:
            cells = np.empty((len(values), len(constant)))
            cells[:, ~constant] = function(values)
            cells[:, constant] = np.where(moved, of_a_move, 0)
            # A row with too few values is unknown throughout, unless a move says enough.
            unknown = np.isnan(cells).any(axis=1)
            known = cells[unknown][:, constant].any(axis=1, keepdims=True)
            cells[unknown] = np.where(known, np.nan_to_num(cells[unknown]), np.nan)
            return cells

        cells = self._over_blocks(on_block, table, len(constant))
        return pd.DataFrame(cells, table.rows, self._columns, copy=False)

    def _over_blocks(self, function: Callable[..., Any], table: Table, width: int) -> Any:
        """Join what ``function(values, moved)`` gives, which is about `width` numbers a row.

        `values` are the scaled columns that vary, and `moved` marks the constants that moved.
        """
        require_room_for_results(table.values.shape[0], width)
        scaling, rounding = self._scaling, table.rounding

        def on_block(block: np.ndarray) -> Any:
            # A historian's 1e308 for "no reading" must alarm, not overflow into NaN.
            with np.errstate(over="ignore"):
                scaled = scaling.apply(block, rounding)
                np.clip(scaled, -1e80, 1e80, out=scaled)
                return function(scaling.varying(scaled), np.abs(scaled[:, scaling.constant]) > 0)

        return Rows(table.values).stack(on_block, "Scoring")

    def _level(self, conf_level: float | None) -> float:
        level = self.conf_level if conf_level is None else conf_level
        return float(probability("conf_level", level))

    def _read(self, X: Any, flat: bool = True) -> Table:
        return X if isinstance(X, Table) else read_rows(X, self._columns, self._KIND, flat)

    @property
    def _varying(self) -> pd.Index:
        return self._columns[~self._scaling.constant]

    def _finish(self, *more: str) -> None:
        """Work out everything that the verdicts need the reference's rows for, and `more`."""
        for name in {*self._SAVED.values()} - {"_tested"} | {*more}:
            getattr(self, name)

    def __getstate__(self) -> dict[str, Any]:
        """A copy of a model carries what was learnt from the reference, but not its rows."""
        if "_reference" in vars(self):
            self._finish("_forward")
        return {name: value for name, value in vars(self).items() if name != "_reference"}

    def __getattr__(self, name: str) -> Any:
        learnt = name in ("_found", *self._SAVED.values()) or re.fullmatch(r"[a-z]\w*_", name)
        if learnt and not self.__sklearn_is_fitted__():
            raise NotFittedError(
                f"This {self._KIND} is not fitted yet. Call fit with the reference rows."
            )
        if name in OF_TRAINING_ROWS and "_rows" not in vars(self):
            raise AttributeError(
                f"A loaded model holds no training rows, so it has no {name}. Use model.predict(X)."
            )
        return object.__getattribute__(self, name)

    def __sklearn_is_fitted__(self) -> bool:
        return "_found" in vars(self)


def require_room_for_results(n_rows: int, per_row: int) -> None:
    require_memory(
        16 * n_rows * per_row,
        f"Holding the results for {n_rows:,} rows",
        "Pass fewer rows at a time: X[:1_000_000], or X[::10] for a reference.",
    )
