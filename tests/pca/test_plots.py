import io
import re
import subprocess
import sys

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib import dates
from matplotlib.figure import Figure
from matplotlib.path import Path
from numpy.testing import assert_allclose

from noisewise import PCA, DataWarning, Monitor, style

NAMES = ["$cost_1$", "_x", r"$\bad{$", "a<b", *"efgh"]
TIMES = pd.date_range("2024-03-01", periods=60, freq="h", tz="Asia/Tokyo")


def simulate(n_rows, seed=0, index=None):
    loadings = np.random.default_rng(9).normal(size=(3, 8))
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(n_rows, 3)) @ loadings + 0.2 * rng.normal(size=(n_rows, 8))
    return pd.DataFrame(values, index, NAMES)


@pytest.fixture
def ax():
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        style.use()
        yield Figure().subplots()


@pytest.fixture(scope="module")
def model():
    return PCA(3, scale=True).fit(simulate(60, index=TIMES))


@pytest.fixture(scope="module")
def result(model):
    rows = simulate(60, seed=1, index=TIMES)
    rows.iloc[30, 0] += 3
    rows.iloc[[10, 12]] = np.nan
    with pytest.warns(DataWarning, match="unassessed"):
        return model.predict(rows, conf_level=0.99)


def svg(ax):
    file = io.StringIO()
    ax.figure.savefig(file, format="svg")
    return file.getvalue()


def printed(ax):
    return re.findall(r">([^<>]+)</text>", svg(ax))


def limit_line(ax):
    return next(line for line in ax.lines if line.get_linestyle() == "--")


PLOTS = {
    "scores": lambda m, r, ax: m.score_plot(r, ax=ax),
    "one score": lambda m, r, ax: m.score_plot(r, components=2, ax=ax),
    "categories": lambda m, r, ax: m.score_plot(color_by=[*"abcdefghi", None] * 6, ax=ax),
    "loadings": lambda m, r, ax: m.loading_plot(ax=ax),
    "one loading": lambda m, r, ax: m.loading_plot(3, ax=ax),
    "spe": lambda m, r, ax: m.spe_plot(r, ax=ax),
    "t2": lambda m, r, ax: m.t2_plot(log=True, ax=ax),
    "scree": lambda m, r, ax: m.scree_plot(ax=ax),
    "contributions": lambda m, r, ax: m.contribution_plot(simulate(3), 1, ax=ax),
    "selection": lambda m, r, ax: m.select_n_components(simulate(60)).plot(ax),
}


@pytest.mark.parametrize("plot", PLOTS.values(), ids=PLOTS)
def test_plots_label_their_axes_and_use_only_the_palette(plot, model, result, ax):
    assert plot(model, result, ax) is ax
    assert ax.get_xlabel()
    assert set(re.findall(r"#[0-9a-f]{6}\b", svg(ax))) <= set(style.DARK)


def test_pyplot_loads_only_when_a_figure_is_needed():
    code = (
        "import sys, noisewise\n"
        "model = noisewise.PCA(1).fit([[1, 2], [2, 5], [4, 7]])\n"
        "assert 'matplotlib.pyplot' not in sys.modules\n"
        "assert model.scree_plot().patches"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("new", [False, True])
def test_the_ellipse_holds_the_stated_share_of_good_rows(new, ax):
    inside = []
    for seed in range(60):
        model = PCA(3).fit(simulate(25, seed))
        rows = model.predict(simulate(100, 100 + seed)) if new else None
        model.score_plot(rows, components=(1, 2), conf_level=0.9, n_labels=0, ax=ax)
        outline = Path(ax.lines[-1].get_xydata())
        inside.append(outline.contains_points((rows or model).scores_[[1, 2]]).mean())
    assert np.mean(inside) == pytest.approx(0.9, abs=0.025)


def test_the_score_plot_names_outliers_and_counts_what_it_cannot_show(model, ax):
    rows = simulate(20, seed=2).rename("lot {}".format)
    rows.iloc[7] = model.inverse_transform([[12, 0, 0]])[0]
    rows.iloc[3] = np.nan
    with pytest.warns(DataWarning):
        model.score_plot(model.predict(rows), ax=ax)
    assert {"lot 7", "1 unassessed, not shown"} <= set(printed(ax))


@pytest.mark.parametrize(("plot", "name"), [("spe_plot", "spe"), ("t2_plot", "hotellings_t2")])
def test_charts_agree_with_the_verdicts(plot, name, model, result, ax):
    getattr(model, plot)(result, ax=ax)
    values, limit = getattr(result, f"{name}_"), getattr(result, f"{name}_limit_")
    assert_allclose(ax.lines[0].get_ydata(), values)
    assert limit_line(ax).get_ydata()[0] == limit
    marked = [y for dots in ax.collections for _, y in dots.get_offsets()]
    assert marked == values[values > limit].tolist()
    assert dates.num2date(ax.lines[-1].get_xdata()) == list(TIMES[[10, 12]])
    assert {"99% limit", "2 unassessed"} <= set(printed(ax))


def test_the_time_axis_and_labels_are_in_local_time(model, result, ax):
    model.spe_plot(result, ax=ax)
    assert "2024-03-02 06:00" in printed(ax)
    ticks = dict(zip(dates.num2date(ax.get_xticks()), ax.get_xticklabels(), strict=True))
    assert ticks[TIMES[12].to_pydatetime()].get_text() == "12:00"


def test_reference_rows_are_charted_against_training_limits(model, ax):
    assert limit_line(model.spe_plot(ax=ax)).get_ydata()[0] == model.spe_limit(method="box")
    ax.clear()
    expected = model.hotellings_t2_limit(rows="training")
    assert limit_line(model.t2_plot(ax=ax)).get_ydata()[0] == expected


@pytest.mark.parametrize(
    "index",
    [
        TIMES[::-1],
        TIMES.tz_localize(None).to_period(),
        pd.date_range("2024-01-01", periods=60).date,
        pd.to_timedelta(range(60), unit="s"),
        pd.MultiIndex.from_product([range(6), range(10)]),
        [7] * 60,
        NAMES[:3] * 20,
    ],
)
def test_any_row_labels_can_be_charted(index, model, ax):
    model.spe_plot(model.predict(simulate(60, 3, index), conf_level=0.8), ax=ax)
    assert (np.diff(ax.lines[0].get_xdata()) > 0).all()
    assert "80% limit" in printed(ax)


@pytest.mark.parametrize("n_rows", [0, 1])
def test_a_chart_of_almost_nothing_still_shows_its_limit(n_rows, model, ax):
    model.spe_plot(model.predict(simulate(n_rows, 3, TIMES[:n_rows])), ax=ax)
    assert "95% limit" in printed(ax)
    assert ax.get_ylim()[1] > model.spe_limit()


def test_a_huge_peak_does_not_hide_the_limit(model, ax):
    rows = simulate(30, seed=4)
    rows.iloc[5, 1] += 100
    assert model.spe_plot(model.predict(rows), ax=ax).get_yscale() == "log"


@pytest.mark.parametrize(
    "plot",
    [
        lambda m, ax: m.loading_plot(ax=ax),
        lambda m, ax: m.loading_plot(1, ax=ax),
        lambda m, ax: m.contribution_plot(simulate(1), ax=ax),
        lambda m, ax: m.contribution_plot(simulate(1), n_bars=None, ax=ax),
        lambda m, ax: m.score_plot(color_by=NAMES[:3] * 20, ax=ax),
    ],
)
def test_tags_print_as_typed(plot, model, ax):
    plot(model, ax)
    assert set(NAMES[:3]) <= set(printed(ax))


def test_colours_follow_row_labels_not_order(model, ax):
    high = model.scores_[1] > 0
    model.score_plot(color_by=high.sample(frac=1, random_state=0), ax=ax)
    low_dots, high_dots = ax.collections
    assert low_dots.get_offsets()[:, 0].max() < 0 < high_dots.get_offsets()[:, 0].min()


def test_a_quantity_gets_a_colour_scale(model, ax):
    model.score_plot(color_by=pd.Series(np.arange(60.0), name="$age$"), ax=ax)
    assert len(ax.figure.axes) == 2
    assert "$age$" in printed(ax)


def test_the_contribution_plot_puts_the_fault_on_top(model, ax):
    row = simulate(1, seed=5).iloc[0] + 4 * (np.array(NAMES) == "_x")
    model.contribution_plot(row, n_bars=3, ax=ax)
    assert ax.yaxis_inverted()
    assert ax.get_yticklabels()[0].get_text() == "_x"
    expected = model.contributions(row).iloc[0].nlargest(3)
    assert_allclose([bar.get_width() for bar in ax.patches], expected)


def test_a_loaded_model_plots_new_rows(model, result, ax, tmp_path):
    model.save(tmp_path / "m")
    loaded = PCA.load(tmp_path / "m")
    assert "reference" not in printed(loaded.score_plot(result, ax=ax))
    with pytest.raises(AttributeError, match="no training rows"):
        loaded.spe_plot(ax=ax)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m, ax: m.score_plot(components=(0, 1), ax=ax), "from 1 to 3"),
        (lambda m, ax: m.loading_plot((2, 2), ax=ax), "different"),
        (lambda m, ax: m.spe_plot(simulate(5), ax=ax), r"model.predict\(X\)"),
        (lambda m, ax: m.score_plot(color_by="grade", ax=ax), "each of the 60 rows"),
        (lambda m, ax: m.score_plot(color_by=TIMES.astype(str), ax=ax), "60 categories"),
        (lambda m, ax: m.contribution_plot([np.nan] * 8, ax=ax), "nothing to plot"),
        (lambda m, ax: PCA().scree_plot(ax=ax), "not fitted"),
    ],
)
def test_impossible_plots_are_refused(call, message, model, ax):
    with pytest.raises((TypeError, ValueError), match=message):
        call(model, ax)


def test_a_chart_is_broken_across_an_outage_but_not_a_weekend(model, ax):
    days = pd.bdate_range("2024-01-01", periods=260).delete(np.r_[60:100, 101:140])
    result = model.predict(simulate(len(days), seed=1, index=days))
    line = model.spe_plot(result, ax=ax).lines[0]
    heights = line.get_ydata()
    assert np.flatnonzero(np.isnan(heights)).tolist() == [60, 62]
    assert_allclose(heights[~np.isnan(heights)], result.spe_)
    assert np.flatnonzero(line.get_markevery()).tolist() == [61]  # the day that stands alone


def test_a_model_charts_only_results_of_its_own_kind(model, result, ax):
    rows = simulate(60)
    monitor = Monitor().fit(rows)
    for charting, foreign in (model, monitor.predict(rows)), (monitor, result):
        with pytest.raises(TypeError, match="another kind of model"):
            charting.t2_plot(foreign, ax=ax)
    with pytest.raises(TypeError, match="not a DataFrame"):
        monitor.t2_plot(rows, ax=ax)
    with pytest.raises(TypeError, match="not a NoneType"):
        monitor.t2_plot(ax=ax)


@pytest.mark.parametrize("pair", [(PCA(2), PCA(3)), (Monitor(1), Monitor(10))], ids=str)
def test_a_result_is_never_charted_against_the_limit_of_another_fit(pair, ax):
    one, other = (model.fit(simulate(60)) for model in pair)
    result = one.predict(simulate(20, seed=1))
    with pytest.raises(TypeError, match="another fit"):
        other.t2_plot(result, ax=ax)
    line = limit_line(one.t2_plot(result, conf_level=0.99, ax=ax))
    assert line.get_ydata()[0] == one.hotellings_t2_limit(0.99)


@pytest.mark.parametrize("color_by", [None, [*"ab"] * 30, np.arange(60.0)])
def test_the_reference_never_hides_new_rows(color_by, model, result, ax):
    reference, *new = model.score_plot(result, color_by=color_by, ax=ax).collections
    shown = [dots for dots in new if len(dots.get_offsets())]
    assert min(dots.get_zorder() for dots in shown) >= reference.get_zorder()
