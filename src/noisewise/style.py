"""One figure style: a small palette that colour-blind readers can tell apart, and its dark form."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes

INK = "#1f2933"
GREY = "#66727f"
FAINT = "#d5dae0"
PAPER = "#ffffff"
BLUE = "#0b6aa8"
ORANGE = "#c4560a"
TEAL = "#00806b"
PURPLE = "#8e4ba8"
GOLD = "#94700a"

#: The colours that successive lines and categories take.
CYCLE = (BLUE, ORANGE, TEAL, PURPLE, GOLD, GREY)

#: What each colour becomes on a dark page.
DARK = {
    INK: "#e3e7ec",
    GREY: "#a0abb7",
    FAINT: "#3d4651",
    PAPER: "#14181e",
    BLUE: "#62b5f0",
    ORANGE: "#ff9d57",
    TEAL: "#4fd1b5",
    PURPLE: "#cf9ae6",
    GOLD: "#e6c65c",
}


def use() -> None:
    """Draw all later matplotlib figures in the tutorial's style.

    Examples
    --------
    >>> import matplotlib
    >>> from noisewise import style
    >>> with matplotlib.rc_context():
    ...     style.use()
    ...     matplotlib.rcParams["text.color"] == style.INK
    True
    """
    import matplotlib
    from cycler import cycler

    settings: dict[Any, Any] = {
        "figure.figsize": (6.0, 3.4),
        "figure.constrained_layout.use": True,
        "font.size": 11,
        "text.color": INK,
        "axes.edgecolor": GREY,
        "axes.labelcolor": INK,
        "axes.titlesize": 11,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.prop_cycle": cycler(color=CYCLE),
        "xtick.color": GREY,
        "ytick.color": GREY,
        "xtick.labelcolor": INK,
        "ytick.labelcolor": INK,
        "grid.color": FAINT,
        "patch.edgecolor": INK,
        "lines.linewidth": 1.8,
        "lines.markersize": 5,
        "legend.frameon": False,
        "legend.fontsize": 10,
        "image.cmap": "cividis",
        "image.interpolation": "none",
        "date.converter": "concise",
    }
    matplotlib.rcParams.update(settings)


def axes(ax: "Axes | None") -> "Axes":
    """The given Axes, or those of a new figure."""
    import matplotlib.pyplot as plt

    return plt.subplots(layout="constrained")[1] if ax is None else ax
