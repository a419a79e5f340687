"""The tutorial's data sets. :doc:`/reference/data` gives their sources and licences."""

from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

FOLDER = Path(__file__).parent / "data"

_N_FAULTS = 21
_KAMYR_TAGS = [
    "Y-Kappa",
    "ChipRate",
    "BF-CMratio",
    "BlowFlow",
    "ChipLevel4",
    "T-upperExt-2",
    "T-lowerExt-2",
    "UCZAA",
    "WhiteFlow-4",
    "SulphidityL-4",
]


def load_water_treatment() -> pd.DataFrame:
    """Load 527 days of a real urban waste water treatment works, from 1990 and 1991.

    `load_water_treatment_tags` says what the tags mean, and `load_water_treatment_faults` lists
    the abnormal days. The source gives no units.

    Returns
    -------
    pandas.DataFrame
        The 38 tags, one row a day in order of date. Many days have no row. Gaps are NaN.

    References
    ----------
    :cite:t:`poch1993`.

    Examples
    --------
    >>> from noisewise.datasets import load_water_treatment
    >>> works = load_water_treatment()
    >>> works.shape, int(works.isna().sum().sum())
    ((527, 38), 591)
    """
    path = FOLDER / "water_treatment.csv"
    return pd.read_csv(path, index_col="day", parse_dates=True).astype(float)


def load_water_treatment_tags() -> pd.DataFrame:
    """Load the ``description`` of each tag of the water works, and whether it is ``calculated``.

    A name is a quantity and a place: E is the inlet, P and D are the entries to the primary and
    secondary settlers, and S is the outlet. The ``RD`` tags are removal rates, which were
    calculated from the other tags.

    Returns
    -------
    pandas.DataFrame

    Examples
    --------
    >>> from noisewise.datasets import load_water_treatment_tags
    >>> load_water_treatment_tags().loc["DQO-S", "description"]
    'Chemical oxygen demand at the outlet'
    """
    return pd.read_csv(FOLDER / "water_treatment_tags.csv", index_col="tag")


def load_water_treatment_faults() -> pd.DataFrame:
    """Load the 14 days that are marked as abnormal at the water works, with the ``kind`` of each.

    The marks come from a clustering of these same data by their authors, not from an operator's
    log. So a day without a mark was not always a good one.

    Returns
    -------
    pandas.DataFrame
        The kinds are ``"secondary settler"``, ``"solids overload"`` and ``"storm"``.

    Examples
    --------
    >>> from noisewise.datasets import load_water_treatment, load_water_treatment_faults
    >>> faults = load_water_treatment_faults()
    >>> faults.loc["1990-08-12", "kind"]
    'storm'
    >>> len(load_water_treatment().drop(faults.index))
    513
    """
    return pd.read_csv(FOLDER / "water_treatment_faults.csv", index_col="day", parse_dates=True)


def load_haadf_frames() -> NDArray[np.float64]:
    """Load two real electron micrographs of one area, recorded one after the other.

    They are high-angle annular dark-field (HAADF) images from a scanning transmission electron
    microscope (STEM) at 300 kV, with pixels of 7.88 Å. Cropped from a test file of ETSpy, by the
    US National Institute of Standards and Technology (public domain).

    Returns
    -------
    numpy.ndarray
        Shape (2, 256, 256): frame, row, column. The values are detector units, not counts, and
        the dark level has not been subtracted. The probe runs along each row, and the detector
        smears the signal in that direction.

    Examples
    --------
    >>> from noisewise.datasets import load_haadf_frames
    >>> load_haadf_frames().shape
    (2, 256, 256)
    """
    with np.load(FOLDER / "haadf_frames.npz") as file:
        # The stored 16-bit integers would overflow when summed or squared.
        return file["frames"].astype(float)


def load_tennessee_eastman(
    fault: int = 0, run: Literal["training", "test"] = "training"
) -> pd.DataFrame:
    """Load one run of the Tennessee Eastman plant (simulated).

    The process is by Downs and Vogel; the runs are by the Braatz group at the University of
    Illinois (NCSA licence). Taken from BibMon (Apache-2.0).

    Parameters
    ----------
    fault : int
        0 for normal operation, or a fault from 1 to 21.
    run : {"training", "test"}
        The fault-free training run has 500 rows. A faulty training run has 480, all recorded after
        the fault began. A test run has 960, and its fault begins after the first 160: the faulty
        rows are those whose index is above 8 hours.

    Returns
    -------
    pandas.DataFrame
        The 52 tags in engineering units, one row every three minutes. The index counts hours from
        the start of the record.

    Raises
    ------
    ValueError
        If there is no such fault or run.

    References
    ----------
    :cite:t:`downs1993`.

    Examples
    --------
    >>> from noisewise.datasets import load_tennessee_eastman
    >>> run = load_tennessee_eastman(fault=4, run="test")
    >>> run.shape, len(run[run.index > 8])
    ((960, 52), 800)
    """
    if fault not in range(_N_FAULTS + 1):
        raise ValueError(f"fault must be a whole number from 0 to {_N_FAULTS}, not {fault!r}.")
    if run not in ("training", "test"):
        raise ValueError(f"run must be 'training' or 'test', not {run!r}.")
    stored = _unpack("tennessee_eastman.npz")
    position = int(fault) + (_N_FAULTS + 1) * (run == "test")
    start, stop = stored["starts"][position : position + 2]
    hours = pd.Index(np.arange(1, stop - start + 1) / 20, name="hours")
    tags = load_tennessee_eastman_tags().index
    return pd.DataFrame(stored["table"][start:stop], index=hours, columns=tags, copy=True)


def load_tennessee_eastman_tags() -> pd.DataFrame:
    """Load the ``description`` and ``unit`` of each Tennessee Eastman tag.

    ``XMEAS`` tags are measurements and ``XMV`` tags are the controllers' valve settings. The unit
    kscmh is a thousand standard cubic metres an hour.

    Returns
    -------
    pandas.DataFrame

    Examples
    --------
    >>> from noisewise.datasets import load_tennessee_eastman_tags
    >>> load_tennessee_eastman_tags().loc["XMEAS9"].tolist()
    ['Reactor temperature', '°C']
    """
    return pd.read_csv(FOLDER / "tennessee_eastman_tags.csv", index_col="tag")


def load_tennessee_eastman_faults() -> pd.DataFrame:
    """Load the ``description`` and ``kind`` of Tennessee Eastman faults 1 to 21.

    Returns
    -------
    pandas.DataFrame
        Indexed by fault number.

    Examples
    --------
    >>> from noisewise.datasets import load_tennessee_eastman_faults
    >>> load_tennessee_eastman_faults().loc[6].tolist()
    ['Feed A is lost', 'step']
    """
    return pd.read_csv(FOLDER / "tennessee_eastman_faults.csv", index_col="fault")


def plant_export_path() -> Path:
    """Return the path of a real plant's export, exactly as published but gzipped.

    ``pandas.read_csv`` opens it directly. See `load_plant_export` for what it holds.

    Returns
    -------
    pathlib.Path
        A file inside the installed package: read it, and do not write to it.

    Examples
    --------
    >>> import pandas as pd
    >>> from noisewise.datasets import plant_export_path
    >>> pd.read_csv(plant_export_path(), nrows=1).loc[0, "tag2"]
    'Inp OutRange'
    """
    return FOLDER / "plant_export.csv.gz"


def load_plant_export() -> pd.DataFrame:
    """Load eleven days of a real plant's history, one row every five minutes.

    The tags are anonymised, and some never move. Cells in which the historian wrote ``Bad``,
    ``Inp OutRange`` or ``Scan Timeout`` are NaN here; `plant_export_path` gives the raw file.
    Taken from BibMon, by Petrobras (Apache-2.0).

    Returns
    -------
    pandas.DataFrame
        Indexed by time.

    Examples
    --------
    >>> from noisewise.datasets import load_plant_export
    >>> plant = load_plant_export()
    >>> plant.shape, int(plant.isna().sum().sum())
    ((3169, 108), 498)
    """
    words = ["Bad", "Inp OutRange", "Scan Timeout"]
    table = pd.read_csv(plant_export_path(), index_col=0, parse_dates=True, na_values=words)
    return table.astype(float).rename_axis("time")


def load_ldpe() -> pd.DataFrame:
    """Load 54 runs of a two-zone tubular reactor that makes low-density polyethylene (simulated).

    The first 14 columns, ``Tin`` to ``Press``, describe the process; the last five, ``Conv`` to
    ``SCB``, the product. Runs 1 to 50 are normal and the last four drift away. Taken from
    process-improve, by Kevin Dunn (MIT).

    Returns
    -------
    pandas.DataFrame
        One row for each run, numbered from 1.

    Examples
    --------
    >>> from noisewise.datasets import load_ldpe
    >>> load_ldpe().loc[:50, "Tin":"Press"].shape
    (50, 14)
    """
    return pd.read_csv(FOLDER / "ldpe.csv", index_col=0).astype(float).rename_axis("run")


def load_kamyr() -> pd.DataFrame:
    """Load 96 rows from a real Kamyr pulp digester, with the gaps that the mill left.

    Taken from process-improve, by Kevin Dunn (MIT). That file has no header: the tag names are
    those of the matching columns in a longer public table from the same digester.

    Returns
    -------
    pandas.DataFrame

    Examples
    --------
    >>> from noisewise.datasets import load_kamyr
    >>> digester = load_kamyr()
    >>> digester.shape, int(digester.isna().sum().sum())
    ((96, 10), 53)
    """
    table = pd.read_csv(FOLDER / "kamyr.csv", names=_KAMYR_TAGS)
    return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="sample"))


def load_tablet_spectra() -> pd.DataFrame:
    """Load real absorbance spectra of 460 pharmaceutical tablets.

    The columns number the 650 wavelengths from 1, since the file does not give them. Taken from
    process-improve, by Kevin Dunn (MIT).

    Returns
    -------
    pandas.DataFrame
        One row a tablet.

    Examples
    --------
    >>> from noisewise.datasets import load_tablet_spectra
    >>> spectra = load_tablet_spectra()
    >>> spectra.shape, float(spectra.loc["T001", 1])
    ((460, 650), 3.20889)
    """
    stored = _unpack("tablet_spectra.npz")
    tablets = pd.Index(stored["tablets"], name="tablet")
    channels = pd.RangeIndex(1, len(stored["table"]) + 1, name="channel")
    return pd.DataFrame(stored["table"].T, index=tablets, columns=channels, copy=True)


def load_nci60() -> pd.DataFrame:
    """Load the real expression levels of 6,830 genes in 64 cancer cell lines.

    The index is each line's cancer type, so its labels repeat. Measured by Ross and others (2000);
    taken from ISLP (BSD-style licence).

    Returns
    -------
    pandas.DataFrame
        One row for each cell line, and one column for each gene.

    Examples
    --------
    >>> from noisewise.datasets import load_nci60
    >>> genes = load_nci60()
    >>> genes.shape, len(genes.loc["MELANOMA"])
    ((64, 6830), 8)
    """
    stored = _unpack("nci60.npz")
    types = pd.Index(stored["cancer_types"], name="cancer_type")
    genes = pd.RangeIndex(1, stored["table"].shape[1] + 1, name="gene")
    return pd.DataFrame(stored["table"], index=types, columns=genes, copy=True)


@cache
def _unpack(name: str) -> dict[str, np.ndarray]:
    """Read what `pack` in tools/extract_datasets.py wrote. Calls share the arrays: copy them."""
    with np.load(FOLDER / name) as file:
        arrays = dict(file)
    steps = np.ascontiguousarray(arrays.pop("planes").T).view("<i4")[..., 0]
    arrays["table"] = arrays.pop("levels")[steps.cumsum(axis=0)]
    return arrays
