"""How much of the precipitate survives at each dose, against the predicted threshold."""

import matplotlib.pyplot as plt
import numpy as np
from pca_for_counts_warned import denoise_and_warning

from noisewise import style
from noisewise.specimen import simulate_specimen

REPEATS = 8
specimen = simulate_specimen(40, n_channels=256, precipitate=True)
site, window = specimen.precipitate, specimen.window("Nb L")
threshold = denoise_and_warning(specimen.counts)[0].dose_to_keep(specimen.spectra["precipitate"], 9)
unit_dose = specimen.truth / specimen.truth[site].sum(axis=-1).mean()

rng = np.random.default_rng(0)
multiples = np.array([0.3, 0.6, 1, 1.5, 2, 3, 6])
kept = np.empty((len(multiples), REPEATS))
warned = np.empty(kept.shape, bool)
for row, multiple in enumerate(multiples):
    truth = multiple * threshold * unit_dose
    for repeat in range(REPEATS):
        result, warning = denoise_and_warning(rng.poisson(truth))
        denoised, warned[row, repeat] = result.denoised, bool(warning)
        kept[row, repeat] = denoised[site][:, window].sum() / truth[site][:, window].sum()
typical = dict(zip(multiples, np.median(kept, axis=1), strict=True))
assert typical[0.6] < 0.15
assert warned[kept < 0.3].mean() > 0.9
assert kept[multiples >= 3].min() > 0.6

_, ax = plt.subplots()
doses = multiples * threshold
scatter = np.geomspace(0.96, 1.04, REPEATS)
places = np.outer(doses, scatter)
ax.plot(places[~warned], 100 * kept[~warned], "o", color=style.BLUE, alpha=0.6, label="no warning")
ax.plot(places[warned], 100 * kept[warned], "x", color=style.INK, label="warning")
ax.legend(loc="lower right")
for multiple, label in {1: "predicted threshold", 3: "three times that"}.items():
    ax.axvline(multiple * threshold, color=style.ORANGE, linestyle="--", linewidth=1.2)
    ax.text(0.97 * multiple * threshold, 60, label, color=style.ORANGE, ha="right")
ax.axhline(100, color=style.FAINT, zorder=0)
ax.set(xscale="log", xlabel="counts in each pixel of the precipitate", ylim=(0, None))
ax.set_ylabel("Nb L counts kept (% of truth)")
ax.set_xticks([25, 50, 100, 200, 400], [25, 50, 100, 200, 400])
ax.minorticks_off()
