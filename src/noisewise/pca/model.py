"""The `PCA` estimator. It reads tables, calls the plain functions beside it and adds the labels."""

from collections.abc import Mapping
from functools import partial
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import OneToOneFeatureMixin, TransformerMixin

from noisewise.blocks import Rows
from noisewise.pca import backtest, diagnosis, esd, limits, selection, verdicts
from noisewise.pca.decomposition import Plane, Reference, decompose, rank, standardise
from noisewise.pca.diagnosis import Covariance
from noisewise.pca.estimator import Estimator, require_room_for_results, when_needed
from noisewise.pca.held_out import held_out_statistics
from noisewise.pca.missing import Fit, Settings, fit_with_gaps
from noisewise.pca.plots import PlotsMixin
from noisewise.pca.projection import Projection, project
from noisewise.pca.verdicts import Chart, Prediction, component_labels
from noisewise.tables import Table, name_some, read_reference, read_rows, warn

MOST_COVARIANCE_CELLS = 500**2
UNEQUAL_SPREADS = 1000


class PCA(PlotsMixin, TransformerMixin, Estimator):
    """Principal component analysis, ``X = T P' + E``, with control limits for new rows.

    The data are always centred. Gaps need no settings. A memory map or a Dask array is worked
    through in blocks, with the same answer as in memory.

    Parameters
    ----------
    n_components : int
        A, the number of components: at most the rank of the centred data.
    scale : bool
        Whether to divide each variable by its standard deviation. Rows then go in, and come back
        from `inverse_transform`, in their own units; residuals and SPE are in scaled units.
    missing_data_settings : dict, optional
        ``md_method`` is one of:

        - ``"tsr"`` (default), trimmed score regression. A row's scores are regressed on those that
          its observed cells alone give, taking the variables' covariance to be that of the
          components plus independent noise. Fitting fills the gaps by that regression, refits the
          centre and loadings, and repeats.
        - ``"scp"``, single-component projection. A row's observed cells are regressed on one
          component at a time, and each is taken away before the next. Fitting is as for TSR, with
          ``T P'`` in the gaps.
        - ``"nipals"``. Components are fitted one at a time, by alternating regressions that skip
          the gaps. The loadings are not quite orthogonal, so SPE, the squared distance from the
          plane, is a little less than that from ``T P'``. Rows are scored by SCP.

        Iteration stops once the model changes by less than ``md_tol`` (1e-6), or with a warning
        after ``md_max_iter`` (200) rounds. A reference with no gaps is decomposed directly.
    conf_level : float
        The level of the verdicts, and of every method that is given no other.

    Attributes
    ----------
    scores_, loadings_ : pandas.DataFrame
        T (N×A) and P (K×A). Components are labelled 1..A, and each one's largest loading is
        positive. A constant variable has loadings of zero.
    spe_, hotellings_t2_ : pandas.Series
        Each reference row's sum of squared residuals, and its ``Σ t²/s²``. See `predict` for rows
        with gaps.
    explained_variance_, explained_variance_ratio_ : pandas.Series
        Each component's ``s²`` (dividing by N − 1), and its share of all the variance.
    r2_per_variable_ : pandas.Series
        The share of each variable's variance that the model explains; 0 for a constant.
    center_, scale_, constant_ : pandas.Series
        What is subtracted from each variable, what it is divided by, and whether it was constant.
    n_components_, n_samples_ : int
        A, and N without any rows that were empty.
    reference_period_ : tuple
        The labels of the reference's first and last rows. None from a file of format 1.
    set_aside_ : pandas.Series
        The wild cells that were treated as gaps, by row and tag: see `fit`.
    fitting_info_ : dict
        ``iterations`` (0 if there were no gaps), ``final_error`` and ``converged``.

    Notes
    -----
    The columns of ``P`` are the top eigenvectors of ``X'X``
    (:source:`noisewise.pca.decomposition.decompose`), and ``T = X P``
    (:source:`noisewise.pca.projection.project`). For gaps, see :source:`noisewise.pca.missing`.

    Limits are worked out when first asked for, from a private copy of the reference, which saving
    or pickling leaves behind.

    References
    ----------
    PCA is due to :cite:t:`pearson1901` and :cite:t:`hotelling1933`. SCP is described by
    :cite:t:`nelson1996`, and TSR by :cite:t:`arteaga2002` and :cite:t:`folchfortuny2015`.

    Examples
    --------
    >>> import numpy as np
    >>> from noisewise import PCA
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(100, 1)) * [1, 2, 3, 4] + 0.1 * rng.normal(size=(100, 4))
    >>> model = PCA(n_components=1, scale=True).fit(X)
    >>> model.loadings_[1].round(1).tolist()
    [0.5, 0.5, 0.5, 0.5]
    >>> model.predict([[1, 2, 3, 4], [1, 2, None, 4], [1, 2, 3, -4]]).status_.tolist()
    ['ok', 'ok', 'alarm']
    """

    select_n_components = staticmethod(selection.select_n_components)

    _training: Projection
    _plane: Plane
    _method: str
    _labelled: bool
    _spe: limits.TrainingSPE

    _KIND = "PCA"
    _SAVED: ClassVar = Estimator._SAVED | {
        "fitting_info": "fitting_info_",
        "md_method": "_method",
        "plane": "_plane",
        "training_spe": "_spe",
        "residual_traces": "_traces",
        "held_out": "_held_out",
    }

    def __init__(
        self,
        n_components: int = 2,
        *,
        scale: bool = False,
        missing_data_settings: Mapping[str, Any] | None = None,
        conf_level: float = 0.95,
    ) -> None:
        self.n_components = n_components
        self.scale = scale
        self.missing_data_settings = missing_data_settings
        self.conf_level = conf_level

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the reference rows `X`, in time order if they have one. `y` is ignored.

        A *wild* cell would inflate its tag's spread and hide real faults. It is set aside
        as a gap: a stand-in such as −9999, a few values that lie seven times as far from the
        median as all the others, or a row of zeros from a shutdown. Skewed data are left alone.

        Returns
        -------
        PCA

        Raises
        ------
        ValueError
            If `n_components` is more than the rank, a column is empty, or a cell is infinite or
            holds text such as ``<0.01``.

        Warns
        -----
        DataWarning
            If cells hold status words or are wild, rows have too few values, or the iteration for
            gaps does not converge.

        Notes
        -----
        See :source:`noisewise.scaling.tame_range` and
        :source:`noisewise.pca.decomposition.decompose`.
        """
        count, settings = self.n_components, Settings.read(self.missing_data_settings)
        if not isinstance(count, Integral) or isinstance(count, bool) or count < 0:
            raise ValueError(
                f"n_components must be a whole number, 0 or more, not {count!r}. "
                "PCA.select_n_components(X) suggests one."
            )
        if self.scale not in (True, False):
            raise ValueError(f"scale must be True or False, not {self.scale!r}.")
        self._level(None)
        table, method = read_reference(X), settings.md_method
        require_room_for_results(len(table.rows), min(count, len(table.columns)) + 6)

        every_row = standardise(table, self.scale)
        reference, used = every_row.without_gappy(np.all)
        (plane, rounds, error), resolution = _fit_plane(reference, int(count), settings)
        rows = Projection(*every_row.rows.stack(partial(project, plane, method=method), "Scoring"))
        if reference.has_gaps and np.sum(rows.spe >= 0) < 2 and count < len(reference.sd):
            raise ValueError(
                f"Fewer than two rows of the reference have enough values to judge {count} "
                "component(s). Use fewer components, or drop the emptiest columns."
            )

        self._learn_from(table, reference, used)
        self._plane, self._method, self._labelled = plane, method, table.labelled
        spe = rows.spe
        if reference.has_gaps:
            spe = self._held_out.gap_scale.apply(spe, rows.extra_spread)
        known = spe[spe >= 0] if np.sum(spe >= 0) > 1 else np.zeros(2)
        floor = (3 * resolution) ** 2 @ plane.off_plane + 1e-20 * plane.total_variance
        self._spe = limits.TrainingSPE(float(known.mean()), float(known.var(ddof=1)), float(floor))
        self._training = rows._replace(spe=spe)
        converged = bool(error <= settings.md_tol)
        self.fitting_info_ = {"iterations": rounds, "final_error": error, "converged": converged}
        if not reference.rows.in_memory:  # the file is the caller's, and may change
            self._finish()
        if not converged:
            warn(
                f"{method.upper()} did not converge in {rounds} iterations: the model still "
                f"changed by {error:.1e}, and md_tol is {settings.md_tol:g}. Use fewer components, "
                "drop the emptiest rows and columns, or raise md_max_iter."
            )
        unassessed = np.isnan(spe)
        unassessed[self._set_aside[:, 0].astype(int)] = False  # these have been named already
        verdicts.warn_if_unassessed(unassessed, table.rows)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """Learn from `X` and return its scores.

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
        scores = self.fit(X).scores_
        return scores.copy() if self._labelled else scores.to_numpy(copy=True)

    def transform(self, X: Any) -> Any:
        """Return the scores of `X`, ``t = P'x``.

        A row with gaps gets an estimate, and an empty row gets NaN.

        Returns
        -------
        pandas.DataFrame or numpy.ndarray
            The first for a labelled table.

        Notes
        -----
        See :source:`noisewise.pca.projection.project`.
        """
        table, plane, method = self._read(X, flat=False), self._plane, self._method
        width = plane.n_components
        scores = self._over_blocks(lambda z, _: project(plane, z, method).scores, table, width)
        return pd.DataFrame(scores, table.rows, self._components) if table.labelled else scores

    def inverse_transform(self, X: Any) -> Any:
        """Return ``P t``: the points of the plane that have the scores `X`, in the original units.

        Returns
        -------
        pandas.DataFrame or numpy.ndarray
        """
        table = self._read_scores(X)
        rows = table.load() @ (self._spread(self._plane.loadings).T * self._scaling.scale)
        rows += self.center_.to_numpy()
        return pd.DataFrame(rows, table.rows, self._columns) if table.labelled else rows

    def predict(self, X: Any, conf_level: float | None = None) -> Prediction:
        """Judge new rows: one verdict for each, the same alone or in a batch.

        A row with gaps is judged on its observed cells, against the same limits. Its SPE is their
        squared distance from the plane, mapped to that of a complete row that is just as unusual.
        Its T² measures the estimated scores against their own covariance, which allows for the
        gaps. It is *unassessed* if it has at most A values, under a tenth of its values, or none
        that bear on some component.

        If a variable was constant in the reference, any move
        adds ten times the 99.99% limit to the SPE, and is named in ``reason_``. So is a cell
        that holds no reading, such as ``Over Range``, ``<0.01`` or an infinity, which is a gap.

        Parameters
        ----------
        X : table or one row
            In the same units as the reference. Columns are matched by name.
        conf_level : float, optional
            Each chart has this level, so the two together alarm up to twice as often.

        Returns
        -------
        Prediction

        Raises
        ------
        ValueError
            If the columns differ from the reference's.

        Warns
        -----
        DataWarning
            As `spe_limit` does; and if cells hold no reading, a tag is dead throughout, rows are
            unassessed, or the rows do not look scaled like the reference.

        Notes
        -----
        ``SPE = Σ e²`` and ``T² = Σ t²/s²``: see :source:`noisewise.pca.projection.project`.
        """
        table, level = self._read(X), self._level(conf_level)
        (spe_limit, t2_limit), plane, method = self._limits(level), self._plane, self._method
        scores, t2, spe, extra_spread, moved = self._over_blocks(
            lambda z, moved: (*project(plane, z, method), moved), table, plane.n_components + 3
        )
        spe = self._with_moves(self._held_out.gap_scale.apply(spe, extra_spread), moved)
        charts = {"SPE": Chart(spe, spe_limit), "T²": Chart(t2, t2_limit)}
        result = Prediction(table, level, charts, moved, self._scaling.constant, scores)
        usual = self._spe.mean if self._spe.mean > self._spe.floor else None
        verdicts.warn_if_scaled_differently(table, self._scaling, plane, charts, usual)
        return result

    def spe_limit(self, conf_level: float | None = None, method: str = "held_out") -> float:
        """Return the SPE that a share `conf_level` of good new rows stay under.

        Parameters
        ----------
        conf_level : float, optional
        method : {"held_out", "box", "jackson_mudholkar"}
            The last two are the textbook limits. They come from the training residuals, so they
            suit the reference but alarm too often on new rows.

        Returns
        -------
        float

        Raises
        ------
        ValueError
            If `method` is unknown.

        Warns
        -----
        DataWarning
            Once for each model, with the held-out limit: if it was widened, the reference is too
            short, or unscaled tags differ a thousandfold in spread.

        Notes
        -----
        The held-out limit (:source:`noisewise.pca.limits.HeldOut.fit`) takes five steps.

        1. Cut the rows into 10 runs (25 if N < 50). Score each run by a model refitted without it,
           centre and scale included. No scale may fall below half, and the full model fills gaps.
        2. Take the fifth root of each SPE. Cap the roots at 8 robust standard deviations above
           their median, or at their 95th percentile if that is higher.
        3. Find the roots' mean ``m``, deviations ``d`` and standard deviation ``s``. If their
           skewness is over ``1.645 √(6/N)``, raise ``s²`` to ``2 Σ d²/(N − 1)`` over ``d > 0``.
        4. The limit is ``(m + t s √(1 + 1/n))⁵``, with Student's ``t`` on ``n − 1`` degrees of
           freedom. ``n`` is N, unless the roots' autocorrelation
           ``ρ = 1 − mean(step²)/(2 variance)`` is over ``2.576/√(N + 2)``. It is then
           ``N (1 − ρ)/(1 + ρ)``, but at least 10.
        5. Multiply by the widening that the `backtest` found, which is 1 on a steady plant.

        For the others, see :source:`noisewise.pca.limits.box_limit` and
        :source:`noisewise.pca.limits.jackson_mudholkar_limit`.

        References
        ----------
        :cite:t:`box1954` and :cite:t:`jackson1979`.
        """
        level, floor = self._level(conf_level), self._spe.floor
        if method == "held_out":
            return self._limits(level)[0]
        if method == "box":
            return max(limits.box_limit(self._spe.mean, self._spe.variance, level), floor)
        if method == "jackson_mudholkar":
            return max(limits.jackson_mudholkar_limit(self._traces, level), floor)
        raise ValueError(
            f"method must be 'held_out', 'box' or 'jackson_mudholkar', not {method!r}."
        )

    def hotellings_t2_limit(self, conf_level: float | None = None, rows: str = "new") -> float:
        """Return the T² that a share `conf_level` of good rows stay under.

        Parameters
        ----------
        conf_level : float, optional
        rows : {"new", "textbook", "training", "held_out"}
            ``"new"`` is the limit that `predict` uses. ``"textbook"`` is the formula for new rows
            alone, and ``"training"`` that for the reference's own. ``"held_out"`` is found as in
            `spe_limit`.

        Returns
        -------
        float

        Raises
        ------
        ValueError
            If `rows` is unknown.

        Warns
        -----
        DataWarning
            As `spe_limit` does, for ``"new"``.

        Notes
        -----
        New rows follow ``A(N² − 1)/(N(N − A)) · F(A, N − A)``, and the reference's own rows
        ``(N − 1)²/N · Beta(A/2, (N − A − 1)/2)``. Both take the axes as given, but weak axes follow
        chance. So if the held-out rows' mean T² differs from the formula's by over a tenth, the
        default limit is multiplied by their ratio (:source:`noisewise.pca.limits.t2_correction`).
        It is then multiplied by the widening that the `backtest` found.

        References
        ----------
        :cite:t:`hotelling1931` and :cite:t:`tracy1992`.
        """
        level, size = self._level(conf_level), (self._plane.n_components, self.n_samples_)
        if rows == "new":
            return self._limits(level)[1]
        if rows == "textbook":
            return limits.t2_limit_for_new_rows(*size, level)
        if rows == "training":
            return limits.t2_limit_for_training_rows(*size, level)
        if rows == "held_out":
            return self._held_out.t2.limit(level) * self._drift.widening
        raise ValueError(f"rows must be 'new', 'textbook', 'training' or 'held_out', not {rows!r}.")

    def contributions(self, X: Any, of: str | int = "spe") -> pd.DataFrame:
        """Split a statistic of each row into one term for each variable.

        Parameters
        ----------
        X : table or one row
        of : "spe", "t2" or a component's number
            The terms are ``e_k²``, ``x_k Σ_a p_ka t_a/s_a²`` and ``x_k p_ka``, for centred and
            scaled ``x``. A fault smears on to healthy tags, so to name a sensor use `suspects`.

        Returns
        -------
        pandas.DataFrame
            N×K. Each row adds up to the statistic, with gaps too. A gap contributes 0, and a row
            for which the statistic is unknown is NaN throughout.

        Raises
        ------
        ValueError
            If `of` is none of these.

        Notes
        -----
        See :source:`noisewise.pca.diagnosis.contributions`.
        """
        table = self._read(X)
        is_component = isinstance(of, Integral) and 1 <= int(of) <= self.n_components_
        if not is_component and of not in ("spe", "t2"):
            raise ValueError(
                f"of must be 'spe', 't2' or a component from 1 to {self.n_components_}, not {of!r}."
            )
        gap_scale = self._held_out.gap_scale
        split = partial(diagnosis.contributions, of, self._plane, self._method, gap_scale)
        return self._by_cell(table, split, self._cost_of_a_move() if of == "spe" else 0)

    def score_contributions(
        self, t: Any, reference: Any = None, weighted: bool = False
    ) -> pd.Series:
        """Show a move in score space in the (scaled) variables: ``P (t − reference)``.

        Parameters
        ----------
        t, reference : A scores, or a table of them
            A table stands for its mean. `reference` is by default the centre.
        weighted : bool
            Whether to divide each score by its ``s`` first, so that the squares add up to T².

        Returns
        -------
        pandas.Series

        Raises
        ------
        ValueError
            If every row given is unassessed.
        """
        move = self._mean_scores(t) - (0 if reference is None else self._mean_scores(reference))
        if weighted:
            move = move / np.sqrt(self.explained_variance_.to_numpy())
        return self._by_tag(self._spread(self._plane.loadings) @ move, "contribution")

    def detect_outliers(self, conf_level: float | None = None) -> list[dict[str, Any]]:
        """List the unusual rows of the reference, most severe first.

        ``outlier_types`` lists the checks that a row fails:

        - ``"spe"``, ``"hotellings_t2"``: above that statistic's limit for training rows. Each
          catches about ``1 - conf_level`` of good *rows*.
        - ``"spe_esd"``, ``"hotellings_t2_esd"``: an outlier by the one-sided generalised ESD test
          with median and MAD, allowing for the statistic's skew. Together they fire on at most
          about ``1 - conf_level`` of clean *data sets*, so these are the rows to look into. The
          test takes the rows to be independent, and needs at least five.
        - ``"wild"``: `fit` set one of its cells aside. Its severity is infinite.

        Similar outliers can pull the plane towards themselves. So the test works T² out again after
        removing each row, and ``"spe_esd"`` also covers the residuals' two strongest directions.

        Returns
        -------
        list of dict
            ``observation`` (the row's label), ``position``, ``outlier_types``, ``spe``,
            ``hotellings_t2``, ``spe_limit``, ``hotellings_t2_limit`` and ``severity``: the
            largest ratio of a statistic to its limit or critical value.

        Raises
        ------
        AttributeError
            If the model was loaded, and so has no rows.

        Notes
        -----
        See :source:`noisewise.pca.esd.severities`.

        Examples
        --------
        >>> import numpy as np
        >>> from noisewise import PCA
        >>> rng = np.random.default_rng(0)
        >>> X = rng.normal(size=(60, 1)) + 0.1 * rng.normal(size=(60, 6))
        >>> X[17, 2] += 2
        >>> worst = PCA(1).fit(X).detect_outliers()[0]
        >>> worst["observation"], worst["outlier_types"]
        (17, ['spe', 'spe_esd'])
        """
        level = self._level(conf_level)
        rows = pd.concat([self.spe_, self.hotellings_t2_], axis=1).reset_index(drop=True)
        rows["spe_limit"] = self.spe_limit(level, "box")
        rows["hotellings_t2_limit"] = self.hotellings_t2_limit(level, "training")
        left_over = self._left_over if self.spe_.median() > self._spe.floor else None
        ratios = esd.severities(rows, self.scores_.to_numpy(), left_over, 1 - level)
        ratios["wild"] = pd.Series(np.inf, np.unique(self._set_aside[:, 0].astype(int)))
        rows.insert(0, "severity", ratios.max(axis=1))
        found = rows[rows["severity"] > 1].sort_values("severity", ascending=False, kind="stable")
        kinds = [list(ratios.columns[failed]) for failed in ratios.to_numpy()[found.index] > 1]
        labels = {"observation": list(self._rows[found.index]), "position": found.index}
        named = pd.DataFrame(labels | {"outlier_types": kinds}, found.index)
        return named.join(found).to_dict("records")

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Return ``PC1``, ``PC2``, ...: the scores' names in scikit-learn, which wants text.

        Returns
        -------
        numpy.ndarray

        Raises
        ------
        ValueError
            If `input_features` differs from the reference's columns.
        """
        OneToOneFeatureMixin.get_feature_names_out(self, input_features)  # which checks them
        return np.array([f"PC{number}" for number in self._components], object)

    @property
    def n_components_(self) -> int:
        return self._plane.n_components

    # Labelling these costs more than a small fit does, so it waits until they are asked for.
    @when_needed
    def scores_(self) -> pd.DataFrame:
        return pd.DataFrame(self._training.scores, self._rows, self._components, copy=True)

    @when_needed
    def spe_(self) -> pd.Series:
        return pd.Series(self._training.spe, self._rows, name="spe", copy=False)

    @when_needed
    def hotellings_t2_(self) -> pd.Series:
        return pd.Series(self._training.t2, self._rows, name="hotellings_t2", copy=False)

    @property
    def loadings_(self) -> pd.DataFrame:
        return pd.DataFrame(self._spread(self._plane.loadings), self._columns, self._components)

    @property
    def explained_variance_(self) -> pd.Series:
        return pd.Series(self._plane.variances, self._components, name="variance", copy=True)

    @property
    def explained_variance_ratio_(self) -> pd.Series:
        return (self.explained_variance_ / self._plane.total_variance).rename("ratio")

    @property
    def r2_per_variable_(self) -> pd.Series:
        r2 = 1 - self._plane.residual_variances / self._plane.column_variances
        return self._by_tag(self._spread(r2), "r2")

    @property
    def center_(self) -> pd.Series:
        return self._by_tag(self._scaling.undo(self._spread(self._plane.center)), "center")

    @when_needed
    def _held_out(self) -> limits.HeldOut:
        found = held_out_statistics(self._reference, self._plane, self._method)
        n_refit = self.n_samples_ * (1 - 1 / len(self._reference.folds))
        return limits.HeldOut.fit(found, self.n_components_, n_refit)

    @when_needed
    def _traces(self) -> np.ndarray:
        return self._left_over.traces

    @when_needed
    def _left_over(self) -> esd.LeftOver:
        return esd.describe_residuals(self._reference, self._plane, self._used)

    @when_needed
    def _covariance(self) -> Covariance:
        k = len(self._plane.center)
        if k * min(k, self.n_samples_) > MOST_COVARIANCE_CELLS:
            return Covariance.of_model(self._plane)
        complete = diagnosis.for_covariance(self._reference)[1]
        return diagnosis.fit_covariance(complete)[0]._replace(sd=self._reference.sd)

    @when_needed
    def _forward(self) -> backtest.Forward | None:
        gap_scale = self._held_out.gap_scale
        return backtest.forward_test(self._reference, self._plane, self._method, gap_scale)

    @property
    def _worth(self) -> np.ndarray:
        scores = Rows(self._training.scores[self._used])
        worth = limits.independent_rows(self._reference.rows, scores)
        of_spe = self._held_out.spe.n_independent
        slow = of_spe < backtest.FEW <= self.n_samples_ / 2 and self._spe.mean > self._spe.floor
        return np.append(worth, of_spe if slow else np.inf)

    def _steady_limits(self, conf_level: float) -> np.ndarray:
        t2 = limits.t2_limit_for_new_rows(self.n_components_, self.n_samples_, conf_level)
        spe = max(self._held_out.spe.limit(conf_level), self._spe.floor)
        return np.array([spe, t2 * self._held_out.t2_correction])

    def _warn_of_doubts(self) -> None:
        super()._warn_of_doubts()
        sd = np.sqrt(self._plane.column_variances)
        if (small := UNEQUAL_SPREADS * sd <= sd.max()).any():
            warn(
                f"The tags are not scaled, and column {name_some(self._varying[[sd.argmax()]])} "
                f"varies a thousand times as much as {name_some(self._varying[small], 5)}, whose "
                "faults may not show. Unless they share one unit, use PCA(scale=True)."
            )

    @property
    def _components(self) -> pd.Index:
        return component_labels(self._plane.n_components)

    def _spread(self, values: np.ndarray) -> np.ndarray:
        """Put back the constant columns, as zeros."""
        full = np.zeros((len(self._columns), *values.shape[1:]))
        full[~self._scaling.constant] = values
        return full

    def _read_scores(self, scores: Any) -> Table:
        if isinstance(scores, pd.DataFrame):  # as set_output names them
            names = zip(self.get_feature_names_out(), self._components, strict=True)
            scores = scores.rename(columns=dict(names))
        return read_rows(scores, self._components, owner="the score space")

    def _mean_scores(self, scores: Any) -> np.ndarray:
        values = self._read_scores(scores).load()
        known = values[~np.isnan(values).any(axis=1)]
        if len(known) == 0:
            raise ValueError("There are no scores here: the rows given are unassessed, or none.")
        return known.mean(axis=0)


def _fit_plane(reference: Reference, count: int, settings: Settings) -> tuple[Fit, np.ndarray]:
    """Also returns the error in each column from storage, and from ending the iteration on gaps."""
    n, k = len(reference.rows), len(reference.sd)
    if reference.has_gaps:
        fit = fit_with_gaps(reference.rows, reference.counts, min(count, n - 1, k), settings)
    else:
        fit = Fit(decompose(reference, min(count, n - 1, k)))
    resolution = reference.resolution + 20 * min(fit.final_error, Settings.md_tol) * reference.sd
    if (found := rank(fit.plane, n, resolution)) < count:
        raise ValueError(
            f"n_components={count} is more than the rank of the centred data, which is {found} "
            f"({n} sample(s), {k} feature(s) that vary). Use at most {found}. A constant column, "
            "or one calculated from others, adds nothing to the rank."
        )
    return fit, resolution
