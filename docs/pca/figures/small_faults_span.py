"""A smaller error in one twin, on charts that average more and more rows."""

import matplotlib.pyplot as plt
from twin_plant import good, history

from noisewise import Monitor, style

LABEL, VALUES, START = "Span (rows)", [1, 2, 5, 10, 20, 50], 20
rows = good.copy()
rows[200:, 1] += 0.15


def draw(span):
    result = Monitor(span=span).fit(history).predict(rows)
    alarms, limit = result.status_ == "alarm", result.hotellings_t2_limit_
    _, ax = plt.subplots(figsize=(6, 3.2))
    ax.axvspan(200, 400, color=style.FAINT, alpha=0.5, lw=0)
    ax.plot(result.hotellings_t2_, color=style.BLUE, lw=1)
    ax.plot(result.hotellings_t2_[alarms], "D", color=style.ORANGE, ms=2.5)
    ax.hlines(limit, 0, 400, color=style.INK, ls="--", lw=1.1)
    ax.text(403, limit, "95%\nlimit", va="center")
    ax.set(xlabel="row", ylabel="smoothed T²", xlim=(0, 440), ylim=(10, 75))
    return (
        f"With a span of {span}, {alarms.iloc[200:].mean():.0%} of the faulty rows alarm, and "
        f"{alarms.iloc[:200].mean():.0%} of the good ones."
    )


draw(START)
