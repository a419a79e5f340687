"""The aluminium map, true, raw and denoised in two ways, as the dose grows."""

import matplotlib.pyplot as plt
import numpy as np
from pca_for_counts_warned import denoise_and_warning

from noisewise.specimen import simulate_specimen

LABEL = "Counts in a spectrum"
VALUES = [1, 2, 5, 10, 20, 40, 80, 160, 400, 1000]
START = 40


def draw(counts_per_pixel):
    specimen = simulate_specimen(counts_per_pixel, n_channels=256)
    result, warning = denoise_and_warning(specimen.counts)
    smooth, also = denoise_and_warning(specimen.counts, spatial=True)
    assert result.n_components == {5: 1, 10: 2}.get(counts_per_pixel, result.n_components)
    cubes = {
        "truth": specimen.truth,
        "raw": specimen.counts,
        "denoised": result.denoised,
        "denoised, spatial": smooth.denoised,
    }
    maps = {name: cube[..., specimen.window("Al K")].sum(axis=-1) for name, cube in cubes.items()}
    errors = [np.mean((image - maps["truth"]) ** 2) for image in maps.values()]
    figure, axes = plt.subplots(2, 2, figsize=(5.6, 5), layout="none")
    figure.subplots_adjust(0.01, 0.01, 0.82, 0.94, wspace=0.04, hspace=0.14)
    for ax, (name, image) in zip(axes.flat, maps.items(), strict=True):
        shown = ax.imshow(image, vmin=0, vmax=1.2 * maps["truth"].max())
        ax.set(title=name, xticks=[], yticks=[], frame_on=False)
    figure.colorbar(shown, figure.add_axes((0.84, 0.25, 0.025, 0.45)), label="Al K counts")
    return (
        f"Components above the floor: {result.n_components}. "
        "Denoising cuts this map's squared error "
        f"{errors[1] / errors[2]:.0f} times, or {errors[1] / errors[3]:.0f} with the spatial step."
    ) + " A warning says that something was erased." * bool(warning or also)


draw(START)
