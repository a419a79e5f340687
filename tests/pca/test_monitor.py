import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from benchmarks import plants
from benchmarks.calibration import Case, simulate
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from pca.examples import process, with_gaps
from scipy.spatial.distance import mahalanobis
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from noisewise import PCA, DataWarning, Monitor
from noisewise.datasets import load_tennessee_eastman

X, NEW = process(300, n_new=100)


def alarms(model, rows):
    return model.predict(rows).status_.eq("alarm")


def test_tennessee_eastman():
    monitor = Monitor(span=20, conf_level=0.99).fit(load_tennessee_eastman())
    with pytest.warns(DataWarning, match="The reference drifts"):
        assert alarms(monitor, load_tennessee_eastman(0, "test")).mean() <= 0.015
    caught = [alarms(monitor, run).iloc[160:] for run in plants.tennessee_eastman_faults()]
    assert 1 - np.mean(caught) <= 0.045


@pytest.mark.parametrize("shape", [(300, 12), (20, 50)])
def test_t2_is_the_mahalanobis_distance_with_a_ridge(shape):
    reference, new = process(*shape)
    monitor = Monitor().fit(reference)
    inverse = np.linalg.inv(reference.corr() + monitor.ridge_ * np.eye(shape[1]))
    z = (new - reference.mean()) / reference.std()
    expected = [mahalanobis(row, 0 * row, inverse) ** 2 for row in z.to_numpy()]
    assert_allclose(monitor.predict(new).hotellings_t2_, expected, rtol=1e-7)


def test_smoothing_is_pandas_moving_average():
    plain, smoothed = (Monitor(span).fit(X).predict(NEW).hotellings_t2_ for span in (1, 9))
    expected = pd.concat([smoothed[:1], plain[1:]]).ewm(span=9, adjust=False).mean()
    assert_allclose(smoothed, expected)


@pytest.mark.parametrize(
    ("case", "span"),
    [
        (Case("strong", 50, 10), 1),
        (Case("unequal noise", 30, 60), 1),
        (Case("weak", 60, 30), 1),
        (Case("weak", 60, 30), 20),
        (Case("strong", 200, 20, new_missing=0.2), 1),
        (Case("strong", 200, 20, reference_missing=0.1), 1),
        (Case("weak", 200, 20), 20),
    ],
    ids=str,
)
@pytest.mark.filterwarnings("ignore:The reference (drifts|is too short)")
def test_false_alarms_are_as_stated(case, span):
    rng = np.random.default_rng(0)
    trials = (simulate(case, rng, 400) for _ in range(60))
    rate = np.mean([alarms(Monitor(span).fit(reference), new) for reference, new in trials])
    assert 0.025 <= rate <= 0.085


@pytest.mark.parametrize("n_rows", [60, 100, 500])
def test_a_broken_tight_relation_is_seen_where_spe_misses_it(n_rows):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(700, 30))
    rows[:, 1] = rows[:, 0] + 0.02 * rows[:, 1]
    rows[500:, 1] += 0.3
    assert alarms(PCA(1, scale=True).fit(rows[:500]), rows[500:]).mean() < 0.2
    assert alarms(Monitor().fit(rows[:n_rows]), rows[500:]).all()


def test_collinear_tags_are_fine_until_their_relation_breaks():
    reference, new = (t.assign(total=t.tag0 + t.tag1, twin=t.tag2, shut=0) for t in (X, NEW))
    monitor = Monitor().fit(reference)
    assert alarms(monitor, new).mean() < 0.12
    assert alarms(monitor, new.assign(twin=new.twin + 0.1)).all()
    assert set(monitor.predict(new.assign(shut=1)).reason_) == {"constant 'shut' moved"}


@pytest.mark.filterwarnings("ignore:.*unassessed")
@pytest.mark.parametrize("span", [1, 20])
def test_row_by_row_gives_the_verdicts_of_a_batch(span):
    monitor, new = Monitor(span).fit(with_gaps(X, 0.01)), with_gaps(NEW)
    new.iloc[40:, 3] += 1
    new.iloc[10] = np.nan
    result, frames = None, []
    for _, row in new.iterrows():
        result = monitor.predict(row, after=result)
        frames.append(result.to_frame())
    assert_frame_equal(pd.concat(frames), monitor.predict(new).to_frame())
    assert set(pd.concat(frames)["status"]) == {"ok", "alarm", "unassessed"}


@pytest.mark.filterwarnings("ignore:.*unassessed")
def test_an_outage_leaves_the_average_as_it_was_until_it_is_started_again():
    monitor, hours = Monitor(10).fit(X), pd.date_range("2024-01-01", periods=400, freq="h")
    rows = NEW.set_axis(hours.delete(np.s_[50:350]))
    rows.iloc[:50, 3] += 3
    before, repaired = monitor.predict(rows[:50]), rows[50:]
    unbroken = monitor.predict(rows.to_numpy()).hotellings_t2_[50:]
    for result in (
        monitor.predict(rows),
        monitor.predict(rows.reindex(hours)),
        monitor.predict(repaired, after=before),
    ):
        assert_allclose(result.hotellings_t2_[repaired.index], unbroken)
        assert result.status_[hours[350]] == "alarm"
    assert monitor.predict(repaired, after=None).status_[hours[350]] == "ok"


def test_the_filter_is_not_loaded_with_the_library():
    code = "import sys, noisewise; assert 'scipy.signal' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_single_rows_without_their_past_get_a_warning():
    with pytest.warns(DataWarning, match="after=result"):
        Monitor(20).fit(X).predict(NEW.iloc[0])


def test_one_wild_row_is_soon_forgotten():
    new = NEW.copy()
    new.iloc[10, 0] = 3.4e38
    found = alarms(Monitor(10, 0.99).fit(X), new)
    assert found.iloc[10]
    assert not found.iloc[35:].any()


def test_it_clones_pickles_and_plots():
    monitor = clone(Monitor(5, 0.99)).fit(X)
    result = pickle.loads(pickle.dumps(monitor)).predict(NEW)
    assert_frame_equal(result.to_frame(), monitor.predict(NEW).to_frame())
    assert "smoothed" in monitor.t2_plot(result, ax=Figure().subplots()).get_ylabel()
    assert not hasattr(result, "spe_")


def test_refusals():
    with pytest.raises(NotFittedError):
        Monitor().predict(NEW)
    with pytest.raises(ValueError, match="span must be"):
        Monitor(0).fit(X)
    with pytest.raises(ValueError, match="five rows"):
        Monitor().fit(X[:4])
    with pytest.raises(ValueError, match="fewer tags"):
        Monitor().fit(np.broadcast_to(0.0, (3000, 3000)))
    with pytest.raises(TypeError, match="after must be"):
        Monitor(5).fit(X).predict(NEW, after=3.0)


def test_a_tag_may_move_only_in_rows_that_have_gaps():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(200, 2)) @ rng.normal(size=(2, 7)) + 0.3 * rng.normal(size=(200, 7))
    rows[:, 6] = 0
    rows[::20, 6], rows[::20, 0] = rng.normal(size=10), np.nan
    biased = rows[1] + [0, 0, 0, 0, 0, 0, 5]
    for model in Monitor().fit(rows), PCA(2, scale=True).fit(rows):
        assert model.predict(biased).status_[0] == "alarm"
        assert model.suspects(biased).idxmax(axis=1)[0] == 6


@pytest.mark.parametrize("container", [np.asarray, pd.DataFrame])
def test_after_takes_the_last_result_and_not_the_last_rows(container):
    rows = container(np.random.default_rng(0).normal(size=(50, 3)))
    with pytest.raises(TypeError, match="after must be the result"):
        Monitor(3).fit(rows).predict(rows, after=rows)
