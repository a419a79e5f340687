"""Three estimates of a row's score from one of its two tags, as their correlation changes."""

import matplotlib.pyplot as plt
import numpy as np

from noisewise import PCA, style

LABEL = "Correlation of the two tags"
VALUES = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99]
START = 0.5
READING = 2

first, other = np.random.default_rng(0).normal(size=(2, 20_000))
alike = abs(first - READING) < 0.1


def draw(correlation):
    X = np.column_stack([first, correlation * first + np.sqrt(1 - correlation**2) * other])
    tsr = PCA(1, scale=True).fit(X)
    scp = PCA(1, scale=True, missing_data_settings={"md_method": "scp"}).fit(X)
    estimates = [
        ("mean", tsr.transform([[READING, 0]]), style.PURPLE, "^"),
        ("SCP", scp.transform([[READING, np.nan]]), style.ORANGE, "s"),
        ("TSR", tsr.transform([[READING, np.nan]]), style.BLUE, "o"),
    ]
    mean, projected, regressed = (score.item() for _, score, _, _ in estimates)
    truth = tsr.transform(X[alike]).mean()
    assert mean < regressed < projected
    assert abs(regressed - truth) < 0.15

    _, ax = plt.subplots(figsize=(6, 3.8))
    ax.plot(*X[:250].T, ".", color=style.GREY, alpha=0.4, markeredgewidth=0)
    ax.axline((0, 0), slope=1, color=style.INK, linewidth=1)
    ax.axvline(READING, color=style.TEAL, linestyle="--", linewidth=1.4)
    ax.text(READING + 0.12, -1.7, "the row is\nsomewhere\non this line", color=style.TEAL)
    ax.text(2.75, 2.55, "the model", va="top")
    for name, score, colour, marker in estimates:
        point = tsr.inverse_transform(score)[0]
        ax.plot(*point, marker, color=colour, markersize=9, label=name)
    ax.legend(title="estimate by", loc="upper left")
    ax.set(xlim=(-2.5, 4), ylim=(-2, 3), aspect="equal")
    ax.set(xlabel="measured tag (standard deviations)", ylabel="missing tag")
    return (
        f"Complete rows like this have a mean score of {truth:.1f}. Filling in the mean gives "
        f"{mean:.1f}, SCP {projected:.1f} and TSR {regressed:.1f}."
    )


draw(START)
