"""How many components? Cross-validation in which no cell helps to predict itself.

Blocks of rows are held out in turn. The other rows give a model with covariance
``C = P diag(eigenvalues - noise) P' + noise I``, and each held-out cell is predicted from the other
cells of its row. For a row ``x`` those errors are ``inv(C) x / diag(inv(C))``, all at once.
"""

from dataclasses import dataclass, replace
from numbers import Integral
from operator import sub
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import linalg

from noisewise import _ranges
from noisewise.blocks import Rows, progress, require_memory, row_slices
from noisewise.pca import decomposition, missing, plots
from noisewise.pca.decomposition import Plane, folds, scatter, standardise
from noisewise.pca.limits import lag_one
from noisewise.tables import read_reference, warn

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FIRST_SEARCH = 10
_STILL_FALLING = 0.99
_CLEAR_RISE = 1.1
_NEGLIGIBLE = 1e-12  # as a share of a sum of squares
_FORGOTTEN = 0.1  # an autocorrelation too weak to matter
_BLOCK_CELLS = 2**18
_CALCULATED = 20  # times less variance than any other direction has
_MOST_REFILLS = 100


def select_n_components(
    X: Any,
    max_components: int | None = None,
    cv: int = 7,
    threshold: float = 0.95,
    scale: bool = False,
) -> "ComponentSelection":
    """Choose the number of components by cross-validation and Wold's criterion.

    A component earns its place if it takes PRESS below `threshold` times its previous value. One
    that fails is still kept if later ones make up for it, as happens when several are equally
    strong. So the choice is the ``A`` with the least ``PRESS(A) / threshold**A``, up to where
    PRESS first rises by a tenth. Nothing is random.

    A tag that repeats another, or is calculated from others, is left out. It would be predicted
    perfectly, but only by a model with so many components that its SPE sees nothing else.

    Parameters
    ----------
    X : table
        Rows in time order, if they have one. Gaps are allowed.
    max_components : int, optional
        The most to try. By default ten, doubled for as long as PRESS is still falling.
    cv : int
        How many blocks of neighbouring rows to hold out.
    threshold : float
        Lower is stricter. At 1, any fall in PRESS is enough.
    scale : bool
        Whether to autoscale first.

    Returns
    -------
    ComponentSelection

    Raises
    ------
    ValueError
        If there are too few rows, or fewer than two columns that vary.

    Warns
    -----
    DataWarning
        If PRESS is still falling at `max_components`, or cells hold text or are wild.

    Notes
    -----
    The rows outside a block give the covariance ``C = P (Λ − σ² I) P' + σ² I``, where ``σ²`` is
    the mean of the eigenvalues left out. The errors of predicting each cell of a held-out row ``x``
    from the rest of that row are ``C⁻¹x / diag(C⁻¹)``, and PRESS is the sum of their squares.
    Scaling is done once, on all the rows. If the tags' median lag-1 autocorrelation is ``ρ``, the
    ``ln 0.1 / ln |ρ|`` rows on each side of a block, but at most N/6, are left out with it, or
    they would give it away.

    References
    ----------
    :cite:t:`wold1978` chose components by the fall in PRESS. :cite:t:`bro2008` compare ways to keep
    a value from predicting itself.

    Examples
    --------
    >>> import numpy as np
    >>> from noisewise import PCA
    >>> rng = np.random.default_rng(0)
    >>> noise = rng.normal(size=(100, 12))
    >>> signal = rng.normal(size=(100, 3)) @ rng.normal(size=(3, 12))
    >>> PCA.select_n_components(signal + 0.3 * noise).n_components
    3
    >>> PCA.select_n_components(noise).n_components
    0
    """
    threshold = float(_ranges.efficiency("threshold", threshold))
    data, calculated = _prepare(X, scale)
    n_rows, n_variables = data.shape
    if not isinstance(cv, Integral) or not 2 <= cv <= n_rows:
        raise ValueError(f"cv must be a whole number from 2 to the {n_rows} rows, not {cv!r}.")
    if max_components is not None:
        max_components = int(_ranges.whole("max_components", max_components, 1))
    blocks = _blocks(data, cv)
    n_training = n_rows - max(unseen.stop - unseen.start for _, unseen in blocks)
    # Centring takes one dimension from the training rows, and the noise needs another.
    possible = min(n_variables - 1, n_training - 2)
    if possible < 1:
        raise ValueError(
            "Cross-validation needs two columns that vary and three rows outside each held-out "
            f"block. There are {n_variables} such column(s) and {n_rows} rows, with cv={cv}."
        )

    most = min(max_components or _FIRST_SEARCH, possible)
    while True:
        by_fold = cross_validate(data, blocks, most)
        press = by_fold.sum(axis=1)
        # Once the fit is exact, what is left is rounding, and its ratios mean nothing.
        floored = np.maximum(press, _NEGLIGIBLE * press[0])
        ratio = floored[1:] / floored[:-1]
        before_a_rise = floored[: 1 + np.argmax(np.append(ratio, np.inf) > _CLEAR_RISE)]
        penalties = -np.log(threshold) * np.arange(len(before_a_rise))
        chosen = int(np.argmin(np.log(before_a_rise) + penalties))
        settled = chosen < most - 1 and ratio[-3:].prod() > _STILL_FALLING**3
        if max_components or most == possible or settled:
            break
        most = min(2 * most, possible)
    if chosen == most < possible:
        warn(f"PRESS was still falling at max_components={most}. Raise it, or leave it unset.")

    counts = pd.RangeIndex(most + 1, name="n_components")
    return ComponentSelection(
        n_components=chosen,
        press=pd.Series(press, counts, name="PRESS"),
        press_ratio=pd.Series(ratio, counts[1:], name="PRESS ratio"),
        q2=pd.Series(1 - press / press[0], counts, name="Q2"),
        cv_scores=pd.DataFrame(by_fold, counts, pd.RangeIndex(1, cv + 1, name="block")),
        threshold=threshold,
        calculated=calculated,
    )


@dataclass(frozen=True)
class ComponentSelection:
    """The cross-validated error for each number of components, and the number chosen.

    Attributes
    ----------
    n_components : int
        The number chosen. Zero means that the variables do not help to predict each other.
    press : pandas.Series
        The prediction error sum of squares, for 0, 1, 2, ... components.
    press_ratio : pandas.Series
        ``PRESS(A) / PRESS(A - 1)``, for 1, 2, ... components.
    q2 : pandas.Series
        ``1 - PRESS(A) / PRESS(0)``: the share of the variance that is predicted.
    cv_scores : pandas.DataFrame
        PRESS with a column for each held-out block. Its rows add up to `press`.
    threshold : float
        The ratio that a component had to beat.
    calculated : list
        The tags that were left out because others give them exactly: one from each relation.
    """

    n_components: int
    press: pd.Series
    press_ratio: pd.Series
    q2: pd.Series
    cv_scores: pd.DataFrame
    threshold: float
    calculated: list

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw Q² against the number of components, and mark the choice.

        Returns
        -------
        matplotlib.axes.Axes
        """
        return plots.selection_plot(self.q2, self.n_components, ax)


def cross_validate(data: np.ndarray, blocks: list[tuple[slice, slice]], most: int) -> np.ndarray:
    """PRESS for 0 to `most` components (rows) in each held-out block (columns)."""
    whole, k, press = ~missing.has_gaps(data), data.shape[1], []
    # A few rows with gaps are not worth filling: they are predicted, but teach nothing.
    few_gaps = (~whole).sum() <= max(1, len(data) / 20)
    sums = scatter(data if whole.all() else data[whole]) if few_gaps and whole.sum() > k else None
    for block, unseen in progress(blocks, "Cross-validating"):
        others = np.ones(len(data), bool)
        others[unseen] = False
        if sums:  # taking the held-out rows' sums away is quicker than adding up the others'
            left_out = scatter(data[unseen][whole[unseen]])
            plane = decomposition.plane_from_scatter(tuple(map(sub, sums, left_out)), most)
        elif few_gaps and whole[others].sum() >= max(0.95 * others.sum(), most + 2):
            plane = decomposition.plane_from_rows(data[others & whole], most)
        else:
            plane = _fit_with_gaps(data[others], most)
        rows, weights = data[block] - plane.center, _signal_shares(plane)
        press.append(_press(rows[whole[block]], plane.loadings, weights))
        if not whole[block].all():
            press[-1] += _press_with_gaps(rows[~whole[block]], plane.loadings, weights)
    return np.transpose(press)


def _fit_with_gaps(rows: np.ndarray, most: int) -> Plane:
    """Add components one by one, and refill the gaps for as long as that cuts the residual.

    Spare components, if they were there from the start, would learn the errors of the first fill.
    Overwrites `rows`.
    """
    gaps, center, residual = np.flatnonzero(np.isnan(rows)), np.zeros(rows.shape[1]), np.inf
    rows.put(gaps, 0)
    for count in range(1, most + 1):
        for _ in range(_MOST_REFILLS):
            plane = decomposition.plane_from_rows(rows, count)  # which centres them
            center += plane.center
            fitted = (rows @ plane.loadings * _signal_shares(plane)[-1]) @ plane.loadings.T
            rows.put(gaps, fitted.take(gaps))
            before, residual = residual, plane.residual_variances.sum()
            if residual >= 0.97 * before:
                break
    return replace(plane, center=center)


def _signal_shares(plane: Plane) -> np.ndarray:
    """Row ``A`` is ``1 - noise / eigenvalue`` for the first ``A`` components, and then zeros."""
    counts, total, k = np.arange(plane.n_components + 1), plane.total_variance, len(plane.center)
    kept = counts[:, None] > counts[:-1]
    noise = (total - kept @ plane.variances) / (k - counts)
    noise = np.maximum(noise, _NEGLIGIBLE * total / k or 1.0)[:, None]
    return kept * (1 - noise / np.maximum(plane.variances, noise))


def _press(rows: np.ndarray, loadings: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """PRESS of complete rows for 0, 1, 2, ... components."""
    squares = np.zeros((len(weights), len(loadings)))
    for part in row_slices((len(rows), squares.size), _BLOCK_CELLS):
        residuals = (rows[part] @ loadings * weights[:, None, :]) @ loadings.T
        residuals -= rows[part]
        squares += np.einsum("ank,ank->ak", residuals, residuals)
    # Dividing by 1 - leverage takes each cell's own part out of its prediction.
    leverage = weights @ loadings.T**2
    return (squares / (1 - leverage) ** 2).sum(axis=1)


def _press_with_gaps(rows: np.ndarray, loadings: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """As `_press`, predicting each cell from its row's other *observed* cells."""
    press, identity = np.zeros(len(weights)), np.eye(loadings.shape[1])
    roots = np.sqrt(weights)[:, None, None]  # by number of components, row, variable, component
    for part in row_slices((len(rows), len(weights) * loadings.size), _BLOCK_CELLS):
        observed, known = ~np.isnan(rows[part]), np.nan_to_num(rows[part])
        hidden = missing.over_observed(loadings, 1.0 - observed)
        inverse = roots.mT * np.linalg.inv(identity - roots.mT * hidden * roots) * roots
        leverage = np.einsum("ankb,kb->ank", loadings @ inverse, loadings)
        scores = np.einsum("anbc,nc->anb", inverse, known @ loadings)
        errors = (known - scores @ loadings.T) * observed / np.where(observed, 1 - leverage, 1)
        press += np.einsum("ank,ank->a", errors, errors)
    return press


def _prepare(X: Any, scale: bool) -> tuple[np.ndarray, list]:
    """Centre, and drop what has nothing to teach: empty rows, and constant or calculated tags."""
    table = read_reference(X)
    require_memory(
        32 * len(table.rows) * len(table.columns),
        "Cross-validation",
        "Choose the number of components on a sample of the rows, such as X[::100].",
    )
    reference = standardise(table, scale).without_gappy(np.all)[0]
    data, complete = reference.rows.load(), reference.without_gappy(np.any)[0].rows.load()
    if not len(calculated := _calculated(complete)):
        return data, []
    names = table.columns[~reference.scaling.constant][calculated]
    return np.delete(data, calculated, axis=1), list(names)


def _calculated(rows: np.ndarray) -> np.ndarray:
    """One column for each relation that holds exactly, or to within the export's rounding."""
    n, k = rows.shape
    if not 3 <= k <= min(n - 5, 2000):
        return np.empty(0, int)
    _, total, products = scatter(rows)
    products -= np.outer(total, total / n)
    lengths = np.sqrt(np.maximum(products.diagonal(), 1e-300))
    correlation = products / np.outer(lengths, lengths)
    values = np.maximum(np.linalg.eigvalsh(correlation), _NEGLIGIBLE)
    # If most directions are empty, the tags are simply a few components with hardly any noise.
    jumps = np.flatnonzero((values[1:] > _CALCULATED * values[:-1])[: k // 2])
    if not len(jumps) or values[jumps[-1]] > 3e-3:
        return np.empty(0, int)
    count, vectors = jumps[-1] + 1, np.linalg.eigh(correlation)[1]
    relations = vectors[:, :count]
    if count > max(1, k / 4) and np.mean(np.abs(relations @ relations.T) < 0.01) < 0.25:
        return np.empty(0, int)  # noise, which unlike a formula links every tag to every other
    # The result of a formula carries the noise of all its inputs, which tells it from them. It also
    # tends to stand after them. Noise is here what the tags in no relation cannot predict.
    free = np.abs(relations).max(axis=1) < 0.01
    slopes = np.linalg.solve(correlation[np.ix_(free, free)], correlation[free])
    noise = np.sqrt(np.maximum(1 - np.sum(slopes * correlation[free], axis=0), _NEGLIGIBLE))
    weights = relations.T * noise if free.any() else relations.T / np.linalg.norm(relations, axis=1)
    return np.sort(linalg.qr(weights * np.linspace(1, 1.25, k), mode="r", pivoting=True)[1][:count])


def _blocks(data: np.ndarray, cv: int) -> list[tuple[slice, slice]]:
    """For each fold, the rows to predict, and those plus the neighbours that resemble them."""
    n, correlation, margin = len(data), abs(np.median(lag_one(Rows(data))[0])), 0
    if _FORGOTTEN < correlation < 1:
        margin = min(int(np.log(_FORGOTTEN) / np.log(correlation)), n // 6)
    return [
        (fold, slice(max(fold.start - margin, 0), min(fold.stop + margin, n)))
        for fold in folds(n, cv)
    ]
