import tomllib
from pathlib import Path

import pypdf
import pytest

ROOT = Path(__file__).parents[2]
EXPERIMENTS = sorted((ROOT / "experiments").glob("*.toml"))


def test_experiments_and_reports_pair_up():
    reports = {path.parent.name for path in ROOT.glob("reports/*/report.pdf")}
    assert reports == {path.stem for path in EXPERIMENTS} != set()


@pytest.mark.parametrize("path", EXPERIMENTS, ids=lambda path: path.stem)
def test_a_shipped_report_asks_its_files_questions_and_says_how_to_repeat_it(path):
    keys = tomllib.loads(path.read_text(encoding="utf-8"))
    pages = pypdf.PdfReader(ROOT / "reports" / path.stem / "report.pdf").pages
    first, *rest = ("".join(page.extract_text().split()) for page in pages)
    for words in [keys["question"], *(study.get("title", "") for study in keys["study"])]:
        assert "".join(words.split()) in first
    assert "seed" in keys and f"stresslabrunexperiments/{path.name}" in "".join(rest)
