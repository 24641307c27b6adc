"""The notebooks are run from two files, so that two cores can share them."""

import pytest

from notebooks.running import NOTEBOOKS, complaints, executed


@pytest.mark.parametrize("path", NOTEBOOKS[4:], ids=lambda path: path.stem)
def test_a_notebook_runs_cleanly_and_its_claims_hold(path, tmp_path):
    assert not complaints(executed(path, tmp_path))
