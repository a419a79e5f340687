"""`Monitor`: Hotelling's T² on all the tags, smoothed, for faults that are small or slow."""

from typing import Any, ClassVar, Self

import numpy as np

from noisewise._ranges import whole
from noisewise.blocks import Rows
from noisewise.pca import backtest, diagnosis
from noisewise.pca.backtest import Forward
from noisewise.pca.decomposition import standardise
from noisewise.pca.diagnosis import Covariance
from noisewise.pca.estimator import Estimator, when_needed
from noisewise.pca.held_out import refit_complete
from noisewise.pca.limits import Average, GapScale, PredictionBound, independent_rows, tame
from noisewise.pca.plots import PlotsMixin
from noisewise.pca.verdicts import Chart, Prediction
from noisewise.tables import read_reference, warn

MOST_CELLS = 4_000_000  # of the covariance's axes, which is about what a model file can hold


def ewma(t2: np.ndarray, span: int, start: float) -> np.ndarray:
    """``m_i = w T²_i + (1 − w) m_(i−1)`` with ``w = 2/(span + 1)``. A NaN leaves ``m`` as it is.

    Unlike `dynamics.smooth`, it starts from a known value and counts readings, not time, so one
    number carries it from a call to the next.
    """
    from scipy.signal import lfilter  # slow to load, and needed nowhere else

    weight, known, smoothed = 2 / (span + 1), ~np.isnan(t2), t2.copy()
    smoothed[known], _ = lfilter([weight], [1, weight - 1], t2[known], zi=[(1 - weight) * start])
    return smoothed


class Monitor(Estimator):
    """Hotelling's T² on all the tags, smoothed over about `span` rows.

    SPE gives every residual the same weight, so a broken tight relation is lost among loose ones.
    This chart weighs each direction by its own variance. It takes gaps, collinear tags and more
    tags than rows, and needs no scaling and no number of components.

    Parameters
    ----------
    span : int
        At 1, each row is judged alone.
    conf_level : float
        As for `PCA`.

    Attributes
    ----------
    ridge_ : float
        What is added to the diagonal of the correlation matrix.
    center_, scale_, constant_, n_samples_, reference_period_, set_aside_
        As for a `PCA` with ``scale=True``.

    Notes
    -----
    For an autoscaled row ``z``, ``T² = z' (R + δ I)⁻¹ z``, where ``R`` is the reference's
    correlation matrix. The ridge ``δ`` is the one that makes held-out rows most likely, and with
    twice as many rows as tags it is at most the least eigenvalue of ``R``
    (:source:`noisewise.pca.diagnosis.fit_covariance`). The chart shows
    ``m_i = w T²_i + (1 − w) m_(i−1)`` with ``w = 2/(span + 1)``, starting from the mean held-out T²
    (:source:`noisewise.pca.monitor.ewma`). The limit is a prediction bound on held-out rows, as in
    `PCA.spe_limit`, and is widened if the `backtest` shows drift.

    Reference rows with gaps are left out if four fifths are complete. Otherwise the gaps are put at
    the mean, which keeps the false-alarm rate but blurs the tight relations.

    References
    ----------
    T² is from :cite:t:`hotelling1931`, and the moving average from :cite:t:`roberts1959`.

    Examples
    --------
    >>> import numpy as np
    >>> from noisewise import Monitor
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(400, 8))
    >>> X[:, 1] = X[:, 0] + 0.1 * X[:, 1]
    >>> X[350:, 1] += 0.3
    >>> monitor = Monitor(span=10, conf_level=0.99).fit(X[:300])
    >>> monitor.events(X[300:], min_rows=10)[["end", "tags"]].values.tolist()
    [[99, '1, 0']]
    """

    _KIND = "Monitor"
    _SAVED: ClassVar = Estimator._SAVED | {"average": "_average", "gap_scale": "_gap_scale"}

    def __init__(self, span: int = 1, conf_level: float = 0.95) -> None:
        self.span = span
        self.conf_level = conf_level

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the reference rows `X`, in time order. `y` is ignored.

        Returns
        -------
        Monitor

        Raises
        ------
        ValueError
            If there are under five usable rows, or over 2,000 of both rows and tags.

        Warns
        -----
        DataWarning
            If cells hold text, or are wild.

        Notes
        -----
        See :source:`noisewise.pca.diagnosis.fit_covariance`.
        """
        span, table = int(whole("span", self.span, 1)), read_reference(X)
        self._level(None)
        if table.values.shape[1] * min(table.values.shape) > MOST_CELLS:
            raise ValueError(
                f"A Monitor holds at most {MOST_CELLS:,} tags × directions, such as 2,000 tags "
                f"with any number of rows. The shape is {table.values.shape}: use fewer tags."
            )
        given, complete, used = diagnosis.for_covariance(standardise(table, scale=True))
        if (n := len(table.rows[used])) < 5:
            raise ValueError(f"The reference has {n} sample(s) to use; a Monitor needs five rows.")
        covariance, refits = diagnosis.fit_covariance(complete)
        self._learn_from(table, given, used)
        self._covariance = covariance

        pairs = zip(given.folds, refits, strict=True)
        t2, extra_spread = np.concatenate([self._judge_by(c, fold) for fold, c in pairs]).T
        self._gap_scale = GapScale.fit(tame(t2), extra_spread)
        t2 = self._gap_scale.apply(tame(t2), extra_spread)
        start, roots = float(np.nanmean(t2)), t2[t2 >= 0, None] ** 0.2
        self._worth = independent_rows(given.rows, Rows(roots - roots.mean()))
        # The average of independent rows has 1/span of their variance, about a mean that is itself
        # uncertain. That of autocorrelated rows has to be measured.
        shrunk = start + (t2 - start) * np.sqrt(1 / span + (1 - 1 / span) / n)
        measured = ewma(t2, span, start) if np.isfinite(self._worth).any() else shrunk
        self._average = Average(span, start, *map(PredictionBound.fit, (shrunk, measured)))
        if not given.rows.in_memory:  # the file is the caller's, and may change
            self._finish()
        return self

    def predict(self, X: Any, conf_level: float | None = None, *, after: Any = ...) -> Prediction:
        """Judge new rows, in time order.

        The average counts rows, not time. An outage or an unassessed row leaves it as it was, since
        neither shows that a fault has gone. After a repair, start again with ``after=None``.

        Parameters
        ----------
        X : table or one row
            Columns are matched by name. A row with under a tenth of its values is unassessed.
        conf_level : float, optional
        after : Prediction or None
            The result for the rows just before these, whose average is then carried on. So
            ``result = monitor.predict(row, after=result)``, from ``result = None``, gives row by
            row the verdicts of one batch.

        Returns
        -------
        Prediction
            Its ``hotellings_t2_`` is the smoothed statistic. No row counts in it for more than
            `span` times the 99% limit, so the alarm from one wild row ends in about `span` rows.

        Raises
        ------
        TypeError
            If `after` is not a monitor's result.

        Warns
        -----
        DataWarning
            As `PCA.predict` does, and if there are fewer rows than `span` and `after` is not given.

        Notes
        -----
        See :source:`noisewise.pca.diagnosis.Covariance.t2` and
        :source:`noisewise.pca.monitor.ewma`.
        """
        table, level, covariance = self._read(X), self._level(conf_level), self._covariance
        [limit], span = self._limits(level), self._average.span
        if after is ... and 0 < len(table.rows) < span:
            warn(
                f"These {len(table.rows)} row(s) are too few to fill an average over {span}, so a "
                "small fault would not show. To judge rows as they come, start with result = None "
                "and call result = monitor.predict(row, after=result)."
            )
        if after is ... or after is None:
            start = self._average.start
        elif isinstance(after, Prediction) and after.memory is not None:
            start = after.memory
        else:
            raise TypeError("after must be the result of this monitor's last predict, or None.")
        found, moved = self._over_blocks(lambda z, moved: (covariance.t2(z), moved), table, 3)
        t2 = self._gap_scale.apply(*found.T)
        if span > 1:
            t2 = ewma(np.minimum(t2, span * self._limits(0.99)[0]), span, start)
        memory = np.append(start, t2[~np.isnan(t2)])[-1]
        charts = {"T²": Chart(self._with_moves(t2, moved), limit)}
        return Prediction(table, level, charts, moved, self._scaling.constant, memory=float(memory))

    def hotellings_t2_limit(self, conf_level: float | None = None) -> float:
        """Return the smoothed T² that a share `conf_level` of good new rows stay under.

        Returns
        -------
        float

        Warns
        -----
        DataWarning
            Once, if the limit was widened or the reference is too short.

        Notes
        -----
        See :source:`noisewise.pca.limits.PredictionBound`.
        """
        return self._limits(conf_level)[0]

    t2_plot = PlotsMixin.t2_plot

    @property
    def ridge_(self) -> float:
        return self._covariance.ridge

    @property
    def _t2_name(self) -> str:
        return "T² on all the tags" + ", smoothed" * (self._average.span > 1)

    def _judge_by(self, refit: Covariance, run: slice) -> np.ndarray:
        """What `refit` makes of the rows that it lacks, as if it had been fitted to all the rows.

        With ``d`` directions and ``n`` rows, a new row's mean T² goes as ``d / (1 − d/(n − 1))``.
        """
        rows = self._reference.rows
        sizes = (self._covariance.freedom, len(rows)), (refit.freedom, len(rows) - len(rows[run]))
        full, own = (max(d, 1e-9) / max(1 - d / (n - 1), 1e-9) for d, n in sizes)
        return rows[run].stack(refit.t2, "Scoring") * [full / own, 1]

    @when_needed
    def _forward(self) -> Forward | None:
        given, ridge = self._reference, self._covariance.ridge
        if not (runs := backtest.later_runs(given)):
            return None
        complete = given.prepared(np.nan_to_num) if given.has_gaps else given
        refits, statistics = list(refit_complete(runs, complete, len(given.sd))), []
        for run, refit in zip(runs, refits, strict=True):
            t2 = self._gap_scale.apply(*self._judge_by(Covariance.of(refit, ridge), run).T)
            statistics.append(ewma(tame(t2), *self._average[:2])[:, None])
        return Forward(statistics, backtest.growth(runs, refits, given)[:1])

    def _steady_limits(self, conf_level: float) -> np.ndarray:
        return np.array([max(bound.limit(conf_level) for bound in self._average[2:])])
