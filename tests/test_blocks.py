import sys

import dask.array as da
import numpy as np
import pytest
from numpy.testing import assert_array_equal

from noisewise import blocks

CUBE = np.arange(23 * 4 * 3).reshape(23, 4, 3)


@pytest.fixture(params=["array", "map", "dask"])
def cube(request, tmp_path):
    np.save(tmp_path / "cube.npy", CUBE)
    return {
        "array": CUBE,
        "map": np.load(tmp_path / "cube.npy", mmap_mode="r"),
        "dask": da.from_array(CUBE, chunks=(7, 2, 2)),
    }[request.param]


def test_every_kind_of_array_gives_the_same_answer(cube):
    weights = np.arange(23)[:, None, None]

    def weigh(block, rows):
        return [block * weights[rows]]

    total, count = blocks.reduce_blocks(lambda b, _: (b.sum(0), len(b)), cube, block_cells=30)
    assert_array_equal(total, CUBE.sum(0))
    assert count == 23
    assert_array_equal(np.vstack(blocks.reduce_blocks(weigh, cube, block_cells=30)), CUBE * weights)
    assert blocks.is_out_of_core(cube[2:]) == (cube is not CUBE)


def test_edits_to_a_copy_on_write_map_survive(tmp_path):
    np.save(tmp_path / "cube.npy", CUBE)
    edited = np.load(tmp_path / "cube.npy", mmap_mode="c")
    edited[:] = 1
    assert blocks.reduce_blocks(lambda b, _: b.sum(), edited, block_cells=30) == CUBE.size


def test_a_log_file_gets_no_progress_bar(cube, capsys, monkeypatch):
    monkeypatch.setattr(blocks, "SECONDS_BEFORE_PROGRESS", 0)
    blocks.reduce_blocks(lambda block, _: block.sum(), cube, block_cells=30)
    assert capsys.readouterr().err == ""


def test_only_long_jobs_show_progress(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    list(blocks.progress(range(3), "Working"))
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(blocks, "SECONDS_BEFORE_PROGRESS", 0)
    list(blocks.progress(range(3), "Working"))
    assert "Working" in capsys.readouterr().err


def test_a_job_that_cannot_fit_is_refused_with_the_remedy():
    with pytest.raises(MemoryError, match=r"Sorting needs about .* Use fewer"):
        blocks.require_memory(1e18, "Sorting", "Use fewer.")
