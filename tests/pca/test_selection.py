import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import signal

from noisewise.pca import selection
from noisewise.pca.selection import select_n_components
from noisewise.scaling import MCUVScaler
from noisewise.tables import DataWarning


def simulate(rng, n_rows, n_variables, rank, noise=0.3, lag=0.0, gaps=0.0):
    def series(width):
        shocks = rng.normal(size=(n_rows + 50, width))
        return signal.lfilter([np.sqrt(1 - lag**2)], [1, -lag], shocks, axis=0)[50:]

    X = noise * series(n_variables)
    if rank:
        loadings = np.linalg.qr(rng.normal(size=(n_variables, rank)))[0]
        X += series(rank) @ loadings.T * np.sqrt(n_variables / rank)
    X[rng.random(X.shape) < gaps] = np.nan
    return X


@pytest.mark.parametrize(
    "case",
    [
        {"n_rows": 100, "n_variables": 20, "rank": 0},
        {"n_rows": 20, "n_variables": 200, "rank": 0},
        {"n_rows": 30, "n_variables": 100, "rank": 0, "lag": 0.8},
        {"n_rows": 60, "n_variables": 12, "rank": 0, "gaps": 0.2},
        {"n_rows": 100, "n_variables": 20, "rank": 3},
        {"n_rows": 100, "n_variables": 20, "rank": 3, "noise": 0},
        {"n_rows": 30, "n_variables": 200, "rank": 4},
        {"n_rows": 400, "n_variables": 30, "rank": 4, "lag": 0.8},
        {"n_rows": 80, "n_variables": 20, "rank": 3, "gaps": 0.1},
        {"n_rows": 300, "n_variables": 80, "rank": 22, "noise": 0.2},
    ],
    ids=str,
)
def test_finds_a_clear_rank(case):
    rng = np.random.default_rng(0)
    found = [select_n_components(simulate(rng, **case), scale=True).n_components for _ in range(20)]
    assert found.count(case["rank"]) >= 18


def regress_each_cell_on_the_others(rows, covariance):
    press = 0.0
    for row in rows:
        observed = np.flatnonzero(~np.isnan(row))
        for k in observed:
            others = observed[observed != k]
            slopes = np.linalg.solve(covariance[np.ix_(others, others)], covariance[others, k])
            press += (row[k] - row[others] @ slopes) ** 2
    return press


@pytest.mark.parametrize("shape", [(40, 6), (16, 20)])
def test_press_is_that_of_predicting_each_cell_without_it(shape):
    X = simulate(np.random.default_rng(1), *shape, rank=2)
    data = X - X.mean(axis=0)
    result = select_n_components(X, max_components=4, cv=4)
    for block, (fold, unseen) in enumerate(selection._blocks(data, 4), start=1):
        training = np.delete(X, unseen, axis=0)
        eigenvalues, vectors = np.linalg.eigh(np.cov(training.T))
        for count in range(5):
            kept, rest = eigenvalues.copy(), shape[1] - count
            kept[:rest] = kept[:rest].mean()
            rows = X[fold] - training.mean(axis=0)
            expected = regress_each_cell_on_the_others(rows, vectors * kept @ vectors.T)
            assert result.cv_scores.loc[count, block] == pytest.approx(expected)


def test_with_gaps_each_cell_is_predicted_from_the_other_observed_cells():
    rng = np.random.default_rng(2)
    rows = simulate(rng, 15, 6, rank=2, gaps=0.4)
    loadings, eigenvalues = np.linalg.qr(rng.normal(size=(6, 2)))[0], np.array([9.0, 4.0])
    covariance = loadings * (eigenvalues - 1) @ loadings.T + np.eye(6)
    press = selection._press_with_gaps(rows, loadings, 1 - 1 / eigenvalues[None])[0]
    assert press == pytest.approx(regress_each_cell_on_the_others(rows, covariance))


@pytest.mark.parametrize("gaps", [0, 0.1])
def test_the_answer_ignores_the_run_units_offsets_constants_and_empty_rows(gaps):
    X = simulate(np.random.default_rng(3), 70, 12, rank=2, gaps=gaps)
    expected = select_n_components(X, scale=True)
    assert select_n_components(X, scale=True).press.equals(expected.press)
    padded = np.vstack([np.column_stack([X, np.full(70, 0.1)]), np.full(13, np.nan)])
    for same in X * 1e-12, X + 1e9, padded:
        assert_allclose(select_n_components(same, scale=True).press, expected.press, rtol=1e-3)
    scaled_first = select_n_components(MCUVScaler().fit_transform(X))
    assert_allclose(scaled_first.press, expected.press, rtol=1e-3)


@pytest.mark.parametrize("noise", [0.001, 0.03])
@pytest.mark.parametrize("shape", [(20, 40), (90, 170)])
def test_the_errors_of_filling_gaps_do_not_pass_for_components(shape, noise):
    for seed in range(4):
        rng = np.random.default_rng(seed)
        rows = rng.normal(size=(shape[0], 3)) @ rng.normal(size=(3, shape[1]))
        rows = np.where(rng.random(shape) < 0.1, np.nan, rng.normal(rows, noise))
        assert select_n_components(rows).n_components == 3


def ten_tags(seed):
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(300, 3)) @ rng.normal(size=(3, 10)) + 0.3 * rng.normal(size=(300, 10))
    return pd.DataFrame(rows + 50).add_prefix("T")


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize(
    "add",
    [
        lambda X: X.assign(S=X.T0 + X.T1 + X.T2),
        lambda X: X.assign(S=X.T0 + X.T1 + X.T2).iloc[:, ::-1],
        lambda X: X.assign(S=X.T0 + X.T1 + X.T2).round(2),
        lambda X: X.assign(S=X.T0 + X.T1).mask(np.eye(300, 11, dtype=bool)),
        lambda X: X.assign(S=X.mean(axis=1)),
        lambda X: X.assign(F=1.8 * X.T4 + 32, D=X.T5 - X.T6, copy=X.T0),
        lambda X: X.join(X.add_suffix(" again")),
    ],
)
def test_calculated_and_repeated_tags_are_seen_through(add, scale):
    for seed in range(20):
        plain, padded = (
            select_n_components(X, scale=scale) for X in (ten_tags(seed), add(ten_tags(seed)))
        )
        assert padded.n_components == plain.n_components


def test_the_calculated_tag_is_named():
    X = ten_tags(0)
    assert select_n_components(X.assign(S=X.T0 + X.T1 + X.T2), scale=True).calculated == ["S"]
    assert select_n_components(X, scale=True).calculated == []


@pytest.mark.parametrize(("n_variables", "rank"), [(5, 2), (6, 3), (8, 3), (20, 4)])
def test_precise_sensors_are_not_taken_for_formulas(n_variables, rank):
    X = simulate(np.random.default_rng(6), 200, n_variables, rank, noise=0.003)
    assert select_n_components(X, scale=True).calculated == []


def test_a_stricter_threshold_drops_a_weak_component():
    rng = np.random.default_rng(4)
    X = simulate(rng, 500, 40, rank=2, noise=1) + 0.33 * simulate(rng, 500, 40, rank=1, noise=0)
    lenient, strict = (select_n_components(X, threshold=t) for t in (0.98, 0.9))
    assert (lenient.n_components, strict.n_components) == (3, 2)
    assert 0.9 < strict.press_ratio[3] < 0.98


def test_stopping_at_max_components_is_reported():
    X = simulate(np.random.default_rng(5), 100, 20, rank=5)
    with pytest.warns(DataWarning, match="still falling at max_components=3"):
        assert select_n_components(X, max_components=3).n_components == 3


@pytest.mark.parametrize(
    ("shape", "options", "message"),
    [
        ((20, 5), {"cv": 1}, "cv must be"),
        ((5, 5), {}, "cv must be .* 5 rows"),
        ((20, 5), {"threshold": 95}, "not a percentage"),
        ((20, 5), {"max_components": 0}, "max_components must be"),
        ((20, 1), {}, "two columns that vary"),
        ((4, 5), {"cv": 2}, "three rows"),
    ],
)
def test_impossible_requests_are_refused(shape, options, message):
    with pytest.raises(ValueError, match=message):
        select_n_components(np.random.default_rng(0).normal(size=shape), **options)


# Under twenty rows the gap is filled, roughly. With more, its row is left out of the fits.
@pytest.mark.parametrize(("n_rows", "within"), [(7, 0.1), (14, 0.1), (30, 0.02), (60, 0.02)])
def test_one_gap_in_a_wide_table_changes_little(n_rows, within):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(n_rows, 2)) @ rng.normal(size=(2, 200))
    rows += 0.1 * rng.normal(size=rows.shape)
    complete = select_n_components(rows)
    rows[3, 3] = np.nan
    gappy = select_n_components(rows)
    assert gappy.n_components == complete.n_components == 2
    assert gappy.press[2] == pytest.approx(complete.press[2], rel=within)
