"""Ellipses of a Gaussian, and how much of it they hold."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg, stats

from noisewise._ranges import Floats, finite, non_negative, probability, whole


def ellipse_coverage(n_sigma: ArrayLike, dimensions: ArrayLike = 2) -> Floats:
    """Share of a Gaussian that lies inside its ``n_sigma`` ellipse.

    The squared Mahalanobis distance is chi-squared with one degree of freedom a dimension. In two
    dimensions the share is ``1 - exp(-n_sigma**2 / 2)``.

    Parameters
    ----------
    n_sigma : array_like
        Radius of the ellipse, in standard deviations.
    dimensions : array_like of int
        1 for an interval, 2 for an ellipse, 3 for an ellipsoid, and so on.

    Returns
    -------
    float or numpy.ndarray

    Raises
    ------
    ValueError
        If `n_sigma` is negative, or `dimensions` is not a whole number above zero.

    Examples
    --------
    >>> from noisewise.gaussian import ellipse_coverage
    >>> ellipse_coverage([1, 2, 3]).round(3)
    array([0.393, 0.865, 0.989])
    """
    radius = non_negative("n_sigma", n_sigma)
    return stats.chi2.cdf(radius**2, whole("dimensions", dimensions, least=1))


def ellipse_radius(coverage: ArrayLike, dimensions: ArrayLike = 2) -> Floats:
    """Radius, in standard deviations, of the ellipse that holds a given share of a Gaussian.

    Parameters
    ----------
    coverage : array_like
    dimensions : array_like of int
        As in `ellipse_coverage`.

    Returns
    -------
    float or numpy.ndarray

    Raises
    ------
    ValueError
        If `coverage` is not between 0 and 1, or `dimensions` is not a whole number above zero.

    Notes
    -----
    It is the root of a chi-squared quantile: in two dimensions, ``sqrt(-2 * log(1 - coverage))``.

    Examples
    --------
    >>> from noisewise.gaussian import ellipse_radius
    >>> ellipse_radius(0.95, dimensions=[1, 2, 3]).round(3)
    array([1.96 , 2.448, 2.795])
    """
    share = probability("coverage", coverage)
    return np.sqrt(stats.chi2.ppf(share, whole("dimensions", dimensions, least=1)))


def ellipse_outline(
    centre: ArrayLike, covariance: ArrayLike, n_sigma: float = 1.0, n_points: int = 200
) -> Floats:
    """Closed curve of the points that lie ``n_sigma`` from the centre of a 2-D Gaussian.

    It is a circle, stretched along each eigenvector by the root of its eigenvalue. A singular
    covariance gives a line.

    Parameters
    ----------
    centre : array_like, shape (2,)
    covariance : array_like, shape (2, 2)
    n_sigma : float
        Mahalanobis radius. `ellipse_radius` gives the one for a chosen coverage.
    n_points : int
        Points on the curve; the last repeats the first.

    Returns
    -------
    numpy.ndarray, shape (n_points, 2)
        Draw it with ``ax.plot(*outline.T)``.

    Raises
    ------
    ValueError
        If the shapes do not match, or the covariance is not symmetric or gives a negative variance.

    Examples
    --------
    >>> from noisewise.gaussian import ellipse_outline
    >>> ellipse_outline([0, 0], [[4, 0], [0, 1]], n_sigma=2).max(axis=0).round(2)
    array([4., 2.])
    """
    middle, variances, axes = _principal_axes(centre, covariance)
    if middle.size != 2:
        raise ValueError(f"centre must have 2 coordinates to draw an ellipse, not {middle.size}")
    angles = np.linspace(0, 2 * np.pi, int(whole("n_points", n_points, least=3)))
    circle = non_negative("n_sigma", n_sigma) * np.column_stack([np.cos(angles), np.sin(angles)])
    return middle + (circle * np.sqrt(variances)) @ axes.T


def mahalanobis_distance(points: ArrayLike, centre: ArrayLike, covariance: ArrayLike) -> Floats:
    """Distance from the centre in standard deviations: ``sqrt((x - m)' inv(S) (x - m))``.

    Parameters
    ----------
    points : array_like, shape (..., d)
        One point, or any array of them with the coordinates last.
    centre : array_like, shape (d,)
    covariance : array_like, shape (d, d)

    Returns
    -------
    float or numpy.ndarray, shape (...)

    Raises
    ------
    ValueError
        If the shapes do not match, or the covariance is not symmetric or has no spread in some
        direction.

    References
    ----------
    :cite:t:`mahalanobis1936`.

    Examples
    --------
    Two points equally far from the centre, one along the correlation and one across it:

    >>> from noisewise.gaussian import mahalanobis_distance
    >>> mahalanobis_distance([[1, 1], [1, -1]], [0, 0], [[1, 0.8], [0.8, 1]]).round(2)
    array([1.05, 3.16])
    """
    middle, _, _ = _principal_axes(centre, covariance)
    positions = finite("points", points)
    if positions.shape[-1:] != middle.shape:
        raise ValueError(f"points must have {middle.size} coordinates last, not {positions.shape}")
    try:
        root = linalg.cholesky(np.asarray(covariance, dtype=float), lower=True)
    except linalg.LinAlgError:
        raise ValueError("covariance is singular: some direction has no spread") from None
    whitening = linalg.solve_triangular(root, np.eye(middle.size), lower=True)
    return np.linalg.norm((positions - middle) @ whitening.T, axis=-1)


def _principal_axes(centre: ArrayLike, covariance: ArrayLike) -> tuple[Floats, Floats, Floats]:
    """Check a centre and covariance; return the centre, eigenvalues and eigenvectors."""
    middle, matrix = finite("centre", centre), finite("covariance", covariance)
    if middle.ndim != 1 or matrix.shape != (middle.size, middle.size):
        raise ValueError(
            f"centre must have shape (d,) and covariance (d, d), not {middle.shape} and "
            f"{matrix.shape}"
        )
    rounding = 1e-10 * np.abs(matrix).max()
    if np.abs(matrix - matrix.T).max() > rounding:
        raise ValueError("covariance must be symmetric")
    variances, axes = np.linalg.eigh(matrix)
    if variances[0] < -rounding:
        raise ValueError("covariance is impossible: it gives some direction a negative variance")
    return middle, variances.clip(min=0), axes
