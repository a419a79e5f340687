"""Specimens of other shapes and spectra than the library's own, for measuring bias."""

import numpy as np
from scipy.ndimage import gaussian_filter

from noisewise.specimen import LINES_KEV, simulate_specimen

SIDE = 64
KINDS = ("alloy", "blended alloy", "grains", "fine grains", "particles", "layers", "scattered")

PATTERNS = ("lattice", "fine blobs", "diagonals", "shells", "columns", "blobs", "squares")


def specimen(kind, dose, n_channels=512):
    """The expected counts, a mask for each phase, and a window for each line."""
    if kind.endswith("alloy"):
        edges = "sharp" if kind == "alloy" else "smooth"
        alloy = simulate_specimen(dose, n_channels=n_channels, edges=edges)
        labels = np.argmax(list(alloy.maps.values()), axis=0)
        windows = [alloy.window(line) for line in LINES_KEV]
        return alloy.truth, labels == np.arange(3)[:, None, None], windows
    rng = np.random.default_rng(KINDS.index(kind))
    labels = _labels(kind, rng)
    spectra, windows = _spectra(rng, n_channels)
    truth = spectra[labels] * np.where((kind == "particles") & (labels > 0), 3, 1)[..., None]
    return truth * dose / truth.sum(axis=-1).mean(), labels == np.arange(3)[:, None, None], windows


def mixed_specimen(number, dose):
    """As `specimen`: 2 to 5 phases of unequal brightness in a wedge, in one of many sizes."""
    rng, n_phases = np.random.default_rng(1000 + number), (2, 3, 4, 3, 3, 4, 2, 5)[number % 8]
    shape = ((64, 64), (96, 80), (48, 48), (128, 128))[number % 4]
    labels = _pattern(PATTERNS[number % 7], shape, n_phases, rng)
    place, width = np.linspace(0, 1, (256, 1024, 400)[number % 3]), 1 / 130
    centres = rng.uniform(0.05, 0.95, 8)
    amounts = rng.gamma(0.8, 1, (n_phases, 8)) * (rng.random((n_phases, 8)) < 0.6)
    lines = np.exp(-(((place - centres[:, None]) / width) ** 2) / 2)
    peaks, background = (amounts + np.eye(n_phases, 8) / 2) @ lines, np.exp(-3 * place)
    spectra = 0.85 * peaks / peaks.sum(axis=1, keepdims=True) + 0.15 * background / background.sum()
    brightness = rng.uniform(0.6, 1.6, n_phases)[labels] * (
        1 + 0.4 * np.arange(shape[1]) / shape[1]
    )
    truth = spectra[labels] * (dose * brightness / brightness.mean())[..., None]
    windows = [np.abs(place - centre) < 2 * width for centre in centres]
    return truth, labels == np.arange(n_phases)[:, None, None], windows


def _pattern(name, shape, n_phases, rng):
    y, x = np.indices(shape)
    if name.endswith("blobs"):
        width = 5 if name == "blobs" else 2
        return gaussian_filter(rng.normal(size=(n_phases, *shape)), (0, width, width)).argmax(0)
    if name == "shells":
        depth = 1 - np.hypot(y % 24 - 12, x % 24 - 12) / 9
        return np.round((n_phases - 1) * depth.clip(min=0)).astype(int)
    if name == "lattice":
        return np.where((y % 5 < 2) & (x % 5 < 2), 1 + (y // 5 + x // 5) % (n_phases - 1), 0)
    return {"diagonals": (x + y) // 4, "columns": x, "squares": x // 2 + y // 2}[name] % n_phases


def line_sums(cube, regions, windows):
    """Each line added up over each region."""
    spectra = [cube[region].sum(axis=0, dtype=float) for region in regions]
    return np.array([[spectrum[window].sum() for window in windows] for spectrum in spectra])


def _labels(kind, rng):
    if kind == "layers":
        return np.tile(np.arange(SIDE) // 3 % 3, (SIDE, 1))
    if kind == "scattered":
        return rng.integers(0, 3, (SIDE, SIDE))
    centres = rng.uniform(0, SIDE, ({"grains": 30, "fine grains": 150, "particles": 24}[kind], 2))
    distances = np.linalg.norm(np.indices((SIDE, SIDE)).T[:, :, None] - centres, axis=-1)
    nearest = distances.argmin(axis=-1)
    if kind == "particles":
        return np.where(distances.min(axis=-1) < 3, 1 + nearest % 2, 0)
    return nearest % 3


def _spectra(rng, n_channels):
    """Three phases made of ten lines on a background. Each lacks some lines altogether."""
    place, width = np.linspace(0, 1, n_channels), 1 / 170
    centres = rng.uniform(0.05, 0.95, 10)
    lines = np.exp(-(((place - centres[:, None]) / width) ** 2) / 2)
    amounts = rng.gamma(1, 1, (3, 10)) * (rng.random((3, 10)) < 0.7)
    peaks, background = amounts @ lines, np.exp(-2.5 * place)
    spectra = 0.8 * peaks / peaks.sum(axis=1, keepdims=True) + 0.2 * background / background.sum()
    return spectra, [np.abs(place - centre) < 2 * width for centre in centres]
