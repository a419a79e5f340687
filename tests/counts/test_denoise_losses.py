"""The checks of what was lost: do they catch a loss, and stay quiet without one?"""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from benchmarks import specimens

from noisewise import DataWarning, denoise_counts
from noisewise.denoise import dose_to_clear_floor, spectral_contrast
from noisewise.specimen import simulate_specimen

pytestmark = pytest.mark.filterwarnings("ignore:Denoising erased")


def scan(dose, seed=0, spatial=False):
    specimen = simulate_specimen(dose, n_channels=256, precipitate=True, seed=seed)
    return specimen, denoise_counts(specimen.counts, spatial=spatial)


def niobium_kept(specimen, result):
    window = specimen.window("Nb L")
    denoised, truth = (
        cube[specimen.precipitate][:, window].sum() for cube in (result.denoised, specimen.truth)
    )
    return denoised / truth


@pytest.mark.parametrize("spatial", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_a_precipitate_vanishes_and_the_checks_catch_it(seed, spatial):
    specimen, result = scan(40, seed, spatial)
    assert niobium_kept(specimen, result) < 0.1
    check = result.compare_region(specimen.precipitate)
    assert check.significant
    assert check.p_value < 1e-6
    assert check.z > 0
    assert specimen.energy_kev[check.channels].mean() == pytest.approx(2.166, abs=0.1)
    assert f"{check.raw_counts:.0f} raw" in str(check)
    for channels in (None, specimen.window("Nb L")):
        assert specimen.precipitate.flat[result.residual_map(channels, size=3).argmax()]


@pytest.mark.parametrize("spatial", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_ten_times_the_dose_saves_it(seed, spatial):
    specimen, result = scan(400, seed, spatial)
    assert niobium_kept(specimen, result) > 0.75
    assert not result.compare_region(specimen.precipitate).significant


@pytest.mark.parametrize("trial_dose", [30, 400])
def test_the_predicted_dose_is_where_the_precipitate_appears(trial_dose):
    specimen, trial = scan(trial_dose)
    in_phase = specimen.truth[specimen.precipitate].sum() / 9
    dose = trial_dose * trial.dose_to_keep(specimen.spectra["precipitate"], 9) / in_phase
    kept = [
        sum(scan(factor * dose, seed)[1].n_components == 3 for seed in range(12))
        for factor in (0.5, 1, 3)
    ]
    assert kept[0] <= 1
    assert 2 <= kept[1] <= 10
    assert kept[2] == 12


@pytest.mark.parametrize(("phase_pixels", "contrast"), [(9, 0.5), (100, 0.1), (500, 0.02)])
def test_the_dose_formula_holds_for_other_sizes_and_contrasts(phase_pixels, contrast):
    rng = np.random.default_rng(0)
    shape = np.full((1000, 60), 1 / 60)
    shape[:phase_pixels] *= 1 + contrast * np.resize([1, -1], 60)
    assert spectral_contrast(shape[0], shape[-1]) == pytest.approx(contrast)
    dose = dose_to_clear_floor(phase_pixels, contrast, n_pixels=1000, n_channels=60)
    low, at, high = (
        np.mean(
            [denoise_counts(rng.poisson(factor * dose * shape)).n_components for _ in range(40)]
        )
        for factor in (0.5, 1, 2)
    )
    assert low <= 0.05
    assert 0.25 <= at <= 0.75
    assert high >= 0.95


def test_a_mix_of_known_phases_has_no_contrast_of_its_own():
    a, b = np.array([[5.0, 1, 2, 2], [1, 4, 2, 3]])
    assert spectral_contrast(a + 3 * b, a + b) > 0.1
    assert spectral_contrast(a + 3 * b, a + b, others=[a]) == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize("read_noise", [0, 1])
@pytest.mark.parametrize("dose", [30, 1000])
def test_false_alarms_are_near_the_stated_rate_where_nothing_was_lost(dose, read_noise):
    counts = simulate_specimen(dose, size=60, n_channels=32).counts
    readings = counts + np.random.default_rng(0).normal(0, read_noise, counts.shape)
    result = denoise_counts(readings, read_noise=read_noise)
    corners = [(i, j) for i in range(0, 60, 3) for j in range(0, 60, 4)]
    alarms = [result.compare_region(np.s_[i : i + 3, j : j + 3]).significant for i, j in corners]
    assert 0.005 <= np.mean(alarms) <= 0.07


def test_the_residual_of_a_background_window_is_in_standard_deviations():
    result = denoise_counts(simulate_specimen(500, n_channels=256).counts)
    for size in (1, 3):
        residuals = result.residual_map(np.s_[60:100], size=size)
        assert (residuals.mean(), residuals.std()) == pytest.approx((0, 1), abs=0.07)


@pytest.mark.parametrize(
    "region", [np.ones((64, 64), int), np.ones((8, 8), bool), np.s_[70:80, 1:2], np.s_[1, 2, 3]]
)
def test_a_region_that_names_no_clear_pixels_is_refused(region):
    with pytest.raises(ValueError, match="region"):
        scan(40)[1].compare_region(region)


def test_a_window_in_kev_is_refused():
    with pytest.raises(ValueError, match="not by energy"):
        scan(40)[1].residual_map(np.s_[2.0:2.3])


def test_the_plots_show_the_result():
    specimen, result = scan(40)
    _, axes = plt.subplots(5)
    floor, kept, dropped = result.scree_plot(ax=axes[0]).lines
    assert min(kept.get_ydata()) > floor.get_ydata()[0] > max(dropped.get_ydata())
    labels = [text.get_text() for text in result.spectra_plot(ax=axes[1]).texts]
    assert labels == ["mean", "component 1", "component 2"]
    assert np.array_equal(result.map_plot(2, ax=axes[2]).images[0].get_array(), result.maps[1])
    drawn = result.residual_plot(size=3, ax=axes[3]).images[0].get_array()
    assert np.array_equal(drawn, result.residual_map(size=3))
    check = result.compare_region(specimen.precipitate)
    (band,) = check.plot(specimen.energy_kev, xlabel=r"$\oops$", ax=axes[4]).patches
    assert band.get_x() < 2.166 < band.get_x() + band.get_width()
    axes[0].figure.canvas.draw()
    plt.close("all")


def test_a_line_scan_of_noise_can_be_drawn():
    result = denoise_counts(np.random.default_rng(0).poisson(3, (50, 20)))
    assert np.array_equal(result.map_plot(0).lines[0].get_ydata(), result.brightness)
    for plot in (result.scree_plot, result.spectra_plot, result.residual_plot):
        plot().figure.canvas.draw()
    with pytest.raises(ValueError, match="component"):
        result.map_plot(1)
    plt.close("all")


@pytest.mark.parametrize("dose", [2, 10, 40])
def test_stray_counts_in_a_faint_window_raise_no_peak_in_the_residual(dose):
    specimen = simulate_specimen(dose, n_channels=256)
    residuals = denoise_counts(specimen.counts).residual_map(specimen.window("Nb L"), size=3)
    assert np.abs(residuals).max() < 4.5


def test_contrast_takes_a_measured_mean_with_empty_channels():
    specimen = simulate_specimen(40)
    result, spectra = denoise_counts(specimen.counts), specimen.spectra
    assert not result.mean_spectrum.all()
    measured = spectral_contrast(spectra["precipitate"], result.mean_spectrum, result.spectra)
    hosts = [spectra[phase] for phase in ("matrix", "cuboids", "oxide")]
    true = spectral_contrast(spectra["precipitate"], specimen.truth.mean(axis=(0, 1)), hosts)
    assert measured == pytest.approx(true, rel=0.1)


@pytest.mark.parametrize("spatial", [False, True])
def test_the_warning_names_the_place_and_the_channels(spatial):
    with pytest.warns(DataWarning, match=r"erased 1 .* at \[41:44, 29:32\].* channels 5\d to 5\d"):
        specimen, result = scan(40, spatial=spatial)
    assert np.array_equal(result.erased[0].region, specimen.precipitate)
    assert not result.spikes


@pytest.mark.parametrize(
    ("place", "total"), [(np.s_[:2, :2], 18), (np.s_[61:, 20:23], 22), (np.s_[30:38, 5:13], 65)]
)
def test_a_lost_feature_is_found_in_a_corner_at_an_edge_or_spread_out(place, total):
    counts, rng = simulate_specimen(40).counts[:63], np.random.default_rng(0)
    line = counts[place][..., 296:308]
    line += rng.multinomial(total, np.full(line.size, 1 / line.size)).reshape(line.shape)
    (lost,) = denoise_counts(counts).erased
    assert lost.region[place].sum() >= lost.n_pixels / 2
    assert 288 <= lost.channels.start < lost.channels.stop <= 320


@pytest.mark.parametrize("kind", specimens.KINDS)
def test_clean_cubes_give_no_warning(kind):
    rng = np.random.default_rng(0)
    for dose in (20, 300, 1e5):
        counts = rng.poisson(specimens.specimen(kind, dose, n_channels=256)[0])
        assert not denoise_counts(counts).erased


def test_zero_is_transparent_in_a_signed_map():
    image = scan(40)[1].residual_plot(np.s_[50:60]).images[0]
    assert image.to_rgba(np.array([-1e3, 0, 1e3]))[:, 3].tolist() == pytest.approx([1, 0, 1])
    plt.close("all")
