import re
import runpy

import pytest
from matplotlib import pyplot

from own_rules.cells import run_cell
from stresslab.games import SHIPPED
from support import ROOT

PAGES = sorted([ROOT / "README.md", *(ROOT / "docs").rglob("*.md")])
EXAMPLES = {
    page.name: blocks
    for page in PAGES
    if (blocks := re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.S))
}


@pytest.mark.parametrize("page", EXAMPLES)
def test_the_examples_on_a_page_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scope = {"__name__": "__main__"}
    for block in EXAMPLES[page]:
        run_cell(block, scope)
    pyplot.close("all")
    assert "sl" in scope


@pytest.mark.parametrize("game", SHIPPED)
def test_a_games_tables_match_its_code(game):
    page = (ROOT / "docs" / "games" / f"{game}.md").read_text(encoding="utf-8")
    generate = runpy.run_path(str(ROOT / "docs" / "generate.py"))
    assert "| `feedback` |" in page
    assert page == generate["game_page"](game), "run make docs"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_the_readme_lists_the_page(page):
    links = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert page.name == "README.md" or page.relative_to(ROOT).as_posix() in readme
