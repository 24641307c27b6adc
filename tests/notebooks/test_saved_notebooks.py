"""The notebooks as they are saved, for someone who reads them unopened."""

import re

import nbformat
import pytest

from notebooks.running import NOTEBOOKS, complaints, outputs
from support import ROOT

# Paths, progress bars, and objects that have no better way to show themselves.
NOISE = re.compile(r"/tmp/|/home/|/root/|/Users/|ipykernel_\d|\d%\|| at 0x|Exhibit\(")


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_is_saved_small_with_clean_outputs_from_one_whole_run(path):
    notebook = nbformat.read(path, as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert not complaints(notebook)
    texts = [one.get("text") or one.data["text/plain"] for one in outputs(notebook)]
    assert texts and not NOISE.search("".join(texts))
    assert "assert " in code[-1].source
    assert path.stat().st_size < 400_000


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_is_listed_in_the_docs_and_its_links_lead_somewhere(path):
    assert path.name in (ROOT / "docs" / "notebooks.md").read_text(encoding="utf-8")
    prose = [c.source for c in nbformat.read(path, 4).cells if c.cell_type == "markdown"]
    links = re.findall(r"\]\(([^)#]+)", "".join(prose))
    assert not [link for link in links if not (path.parent / link).exists()]
