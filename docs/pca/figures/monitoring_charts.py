"""Both charts for 1991, with rings round the marked days."""

import matplotlib.pyplot as plt
from water_works import marked, model, new

from noisewise import style

result, days = model.predict(new), marked.loc["1991"].index
assert (result.status_[days] == "alarm").all()

_, (spe, t2) = plt.subplots(2, 1, figsize=(6, 4.8), sharex=True)
model.spe_plot(result, n_labels=0, ax=spe)
model.t2_plot(result, n_labels=0, ax=t2)
for ax, statistic in (spe, result.spe_), (t2, result.hotellings_t2_):
    ax.plot(statistic[days], "o", ms=10, mfc="none", color=style.INK)
    ax.set_ylim(top=1.1 * statistic.max())
t2.text(days[0], 36, "solids overload   ", ha="right")
pointer = {"arrowstyle": "-", "color": style.GREY, "relpos": (0.05, 0), "shrinkB": 8}
settler = days[4], result.hotellings_t2_[days[4]]
t2.annotate("secondary settler", settler, (days[3], 24), arrowprops=pointer)
spe.label_outer()
