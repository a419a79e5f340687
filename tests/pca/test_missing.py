import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pca.examples import METHODS, process, with_gaps

from noisewise import PCA, DataWarning, blocks
from noisewise.blocks import Rows
from noisewise.pca import missing
from noisewise.pca.projection import project

X, NEW = process()


def fit(reference, method, **settings):
    return PCA(3, missing_data_settings={"md_method": method, **settings}).fit(reference)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("shape", [(40, 6), (15, 15), (6, 40)])
def test_each_iteration_agrees_with_the_svd_on_complete_data(shape, method):
    data = process(*shape)[0].to_numpy()
    data = data - data.mean(axis=0)
    counts = np.full(shape[1], shape[0])
    plane = missing.fit_with_gaps(Rows(data), counts, 3, missing.Settings(method)).plane
    _, singular, axes = np.linalg.svd(data)
    assert_allclose(np.abs(axes[:3] @ plane.loadings), np.eye(3), atol=1e-6)
    assert_allclose(plane.variances, singular[:3] ** 2 / (shape[0] - 1))


@pytest.mark.parametrize("pattern", ["scattered", "a dead tag", "both", "two in turn"])
def test_batched_tsr_is_the_textbook_regression_row_by_row(pattern):
    plane = PCA(3).fit(X)._plane
    p, variances = plane.loadings, np.diag(plane.variances)
    off_plane = np.eye(12) - p @ p.T
    covariance = p @ variances @ p.T + off_plane @ np.diag(plane.noise) @ off_plane
    whole = np.linalg.eigvalsh(off_plane @ covariance @ off_plane)
    centred = (process(n_new=300)[1] - X.mean()).to_numpy(copy=True)
    if pattern in ("scattered", "both"):
        centred[::2] = with_gaps(pd.DataFrame(centred[::2]), 0.2)
    if pattern in ("a dead tag", "both"):
        centred[:, 4] = np.nan
    if pattern == "two in turn":
        centred[::2, 4] = centred[1::2, 7] = np.nan
    found = zip(*project(plane, centred), missing.complete(plane, "tsr", centred), strict=True)
    for x, (scores, t2, spe, extra_spread, filled) in zip(centred, found, strict=True):
        o = ~np.isnan(x)
        trimmed, within = p[o].T @ x[o], covariance[np.ix_(o, o)]
        weights = np.linalg.solve(p[o].T @ within @ p[o], trimmed)
        assert_allclose(scores, variances @ p[o].T @ p[o] @ weights)
        assert_allclose(filled[~o], covariance[np.ix_(~o, o)] @ p[o] @ weights)
        assert_allclose(t2, trimmed @ weights)
        residual = np.eye(o.sum()) - p[o] @ np.linalg.pinv(p[o])
        spread = np.linalg.eigvalsh(residual @ within @ residual)
        assert_allclose(spe, np.sum((residual @ x[o]) ** 2) * whole.sum() / spread.sum())
        extra = 2 * spread @ spread / spread.sum() ** 2 - 2 * whole @ whole / whole.sum() ** 2
        assert_allclose(extra_spread, max(extra, 0), atol=1e-9)


@pytest.mark.parametrize("method", ["scp", "nipals"])
def test_scp_takes_one_component_at_a_time(method):
    model, new = fit(with_gaps(X), method), with_gaps(NEW)
    left = new - model.center_
    for number, loading in model.loadings_.items():
        scores = (left * loading).sum(axis=1) / (left.notna() * loading**2).sum(axis=1)
        assert_allclose(model.transform(new)[number], scores)
        left -= np.outer(scores, loading)


def test_all_methods_beat_the_mean_and_tsr_is_best():
    gappy, errors = with_gaps(X, 0.2), {}
    for method in METHODS:
        model = fit(gappy, method)
        filled = model.inverse_transform(model.scores_)
        errors[method] = np.std((filled - X).to_numpy()[gappy.isna()])
        assert model.fitting_info_["converged"]
        orthogonal = np.allclose(model.loadings_.T @ model.loadings_, np.eye(3))
        assert orthogonal == (method != "nipals")
    assert errors["tsr"] < 1.5 * 0.3
    assert errors["tsr"] < min(errors["scp"], errors["nipals"])
    assert max(errors.values()) < X.std().mean() / 2


@pytest.mark.parametrize("method", METHODS)
def test_not_converging_is_reported(method):
    with pytest.warns(DataWarning, match="did not converge in 2 iterations"):
        info = fit(with_gaps(X), method, md_max_iter=2).fitting_info_
    assert (info["iterations"], info["converged"]) == (2, False)
    assert info["final_error"] > 1e-6


def test_exactly_collinear_data_with_gaps():
    reference, new = process(noise=0)
    with pytest.raises(ValueError, match="which is 3 "):
        PCA(4).fit(with_gaps(reference))
    model = PCA(3).fit(with_gaps(reference))
    assert (model.predict(with_gaps(new)).spe_ < model.spe_limit()).all()
    assert (model.predict(new.assign(tag0=new["tag0"] + 0.01)).spe_ > model.spe_limit()).all()


def test_a_long_fit_shows_progress(monkeypatch, capsys):
    monkeypatch.setattr(blocks, "SECONDS_BEFORE_PROGRESS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    fit(with_gaps(X), "tsr")
    assert "Filling gaps" in capsys.readouterr().err


def test_gaps_do_not_deafen_the_chart():
    reference, new = process(200, 20, n_new=500)
    model, noisy = PCA(3).fit(reference), new + np.random.default_rng(0).normal(0, 0.4, new.shape)
    complete, gappy = (model.predict(rows).spe_ for rows in (noisy, with_gaps(noisy, 0.2)))
    assert np.mean(gappy > model.spe_limit()) > 0.85 * np.mean(complete > model.spe_limit()) > 0.6
