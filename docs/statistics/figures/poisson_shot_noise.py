"""A real HAADF frame, and its difference from the next frame of the same area."""

import matplotlib.pyplot as plt
import numpy as np

from noisewise.datasets import load_haadf_frames

PIXEL_NM = 0.788
first, second = load_haadf_frames()[:, 24:232, 24:232]  # a smaller picture loads sooner
difference, brightness = first - second, first + second
dim, bright = np.quantile(brightness, [0.2, 0.8])
ratio = difference[brightness > bright].std() / difference[brightness < dim].std()
assert ratio > 2

reach = 3 * difference.std()
_, (left, right) = plt.subplots(1, 2, figsize=(6.4, 3.4))
left.imshow(first, cmap="gray", vmax=np.quantile(first, 0.995))
right.imshow(difference, cmap="gray", vmin=-reach, vmax=reach)
left.plot([101, 101 + 25 / PIXEL_NM], [196, 196], color="yellow", linewidth=3)
backing = {"facecolor": "black", "edgecolor": "none", "pad": 1}
left.text(117, 187, "25 nm", color="yellow", ha="center", bbox=backing)
for ax, title in [(left, "First frame"), (right, "First minus second")]:
    ax.set_title(title)
    ax.set_axis_off()
