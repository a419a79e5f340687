"""The first loadings, unscaled and scaled, as one tag is recorded in larger and larger units."""

import matplotlib.pyplot as plt
from water_works import readings, reference

from noisewise import PCA, style

LABEL = "Flow divided by"
VALUES = [1, 2, 5, 8, 10, 12, 14, 16, 20, 30, 100, 1000]
START = 1

raw = readings.loc[reference.index]


def draw(factor):
    relabelled = raw.assign(flow=raw["flow"] / factor)
    _, axes = plt.subplots(1, 2, figsize=(6, 3.5), sharey=True, gridspec_kw={"wspace": 0.1})
    sizes = [PCA(1, scale=scale).fit(relabelled).loadings_[1].abs() for scale in (False, True)]
    for ax, size, title in zip(axes, sizes, ["unscaled", "scaled"], strict=True):
        ax.barh(size.index, size, color=style.BLUE if title == "scaled" else style.ORANGE, lw=0)
        ax.set(title=title, xlabel="size of loading 1", xlim=(0, 1.02))
    axes[0].invert_yaxis()
    return (
        f"Divided by {factor:,}, the flow has a standard deviation of "
        f"{relabelled['flow'].std():,.0f}. The unscaled component is led by "
        f"{sizes[0].idxmax()}."
    )


draw(START)
