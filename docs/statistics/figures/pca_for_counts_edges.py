"""What the spatial step does to sharp stripes of one phase in another, at two doses."""

import matplotlib.pyplot as plt
import numpy as np

from noisewise import denoise_counts, style
from noisewise.specimen import simulate_specimen

spectra = simulate_specimen(size=8, n_channels=256).spectra
matrix, cuboid = (spectra[name] / spectra[name].sum() for name in ("matrix", "cuboids"))
stripes = np.zeros(64)
stripes[6:22] = stripes[31:35] = stripes[44:46] = stripes[55] = 1
shapes = matrix + stripes[:, None] * (cuboid - matrix)
# Applied to a spectrum's shape, this reads 0 for the matrix and 1 for a cuboid.
reader = np.linalg.pinv(np.stack([matrix, cuboid]) / np.sqrt(matrix))[:, 1] / np.sqrt(matrix)

_, axes = plt.subplots(2, figsize=(6, 4.6), sharex=True)
thinnest, overshoot = {}, {}
for ax, counts_per_pixel in zip(axes, (10, 100), strict=True):
    counts = np.random.default_rng(0).poisson(counts_per_pixel * shapes, size=(128, 64, 256))
    cube = denoise_counts(counts, spatial=True).denoised
    # Averaging along the stripes takes away the noise and leaves the blur.
    profile = cube.mean(axis=0) @ reader / counts_per_pixel
    thinnest[counts_per_pixel] = profile[55]
    overshoot[counts_per_pixel] = profile.max() - 1
    ax.stairs(stripes, np.arange(65) - 0.5, fill=True, color=style.FAINT)
    ax.plot(profile, ".-", color=style.BLUE, linewidth=1.3)
    ax.set(title=f"{counts_per_pixel} counts in a spectrum", ylabel="share of cuboid")
    ax.set(ylim=(-0.25, 1.5), yticks=(0, 0.5, 1))
    for centre, label in {13.5: "16 pixels wide", 32.5: "4", 44.5: "2", 55: "1"}.items():
        ax.text(centre, 1.3, label, ha="center", color=style.GREY, size=10)
axes[1].set_xlabel("position (pixels)")
assert thinnest[10] < 0.8 < thinnest[100]
