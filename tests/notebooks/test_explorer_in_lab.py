"""The explorer as a designer meets it: in JupyterLab on loopback, in headless Chromium."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time

import nbformat
import pytest
from jupyter_server.serverapp import list_running_servers
from playwright.sync_api import expect, sync_playwright

import stresslab as sl
from stresslab.studies.wording import figure

CHROMIUM = shutil.which("chromium")
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE = 120  # seconds: the first run compiles the game

pytestmark = pytest.mark.skipif(
    CHROMIUM is None and not os.environ.get("CI"), reason="there is no chromium on PATH"
)


@pytest.fixture
def lab(tmp_path):
    """The address of a notebook in a JupyterLab that shares nothing with the user's own."""
    cells = [
        'import stresslab as sl\n\nboard = sl.explore(sl.scenario("cortex_drama", "duel"))\nboard',
        "print(board.experiment)",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, tmp_path / "duel.ipynb")
    own, token = tmp_path / ".jupyter", secrets.token_hex()
    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    (own / "labconfig").mkdir(parents=True)
    offline = {"disabledExtensions": {"@jupyterlab/apputils-extension:announcements": True}}
    (own / "labconfig" / "page_config.json").write_text(json.dumps(offline), encoding="utf-8")
    server = subprocess.Popen(
        [
            *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"),
            *("--ip=127.0.0.1", "--port=0", "--LabApp.extension_manager=readonly"),
        ],
        cwd=tmp_path,
        env=os.environ | dict.fromkeys(folders, str(own)) | {"JUPYTER_TOKEN": token},
    )
    try:
        deadline = time.monotonic() + PATIENCE
        while not (running := list(list_running_servers(str(own)))):
            assert server.poll() is None and time.monotonic() < deadline, "JupyterLab did not start"
            time.sleep(0.2)
        yield f"{running[0]['url']}doc/tree/duel.ipynb?token={token}"
    finally:
        server.terminate()
        server.wait()


@pytest.fixture
def page(lab):
    assert CHROMIUM, "CI needs chromium on PATH"
    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        page = browser.new_page(viewport={"width": 1366, "height": 900})
        page.goto(lab)
        expect(page.locator('.jp-Notebook-ExecutionIndicator[data-status="idle"]')).to_be_visible()
        yield page
        browser.close()


def run_cell(page, number):
    page.locator(".jp-CodeCell .cm-content").nth(number).click()
    page.keyboard.press("Control+Enter")


def row(page, path):
    return page.locator(f'[class~="sl-at-{path}"]')


def a_wins(changes):
    return figure(sl.solve(sl.scenario("cortex_drama", "duel").change(changes))["a_wins"], "chance")


def test_a_designer_moves_a_slider_mistypes_a_pool_and_takes_the_scenario_away(page, tmp_path):
    run_cell(page, 0)
    shown = page.locator(".sl-table tr:nth-child(2) td:nth-child(2)")
    picture = page.locator(".sl-right img")
    expect(shown).to_have_text(a_wins({}))
    assert page.locator(".sl-explorer").bounding_box()["height"] < 560  # fits a laptop's screen
    first_picture = picture.get_attribute("src")

    row(page, "a.increase").get_by_role("slider").press("ArrowRight")
    expect(shown).to_have_text(a_wins({"a.increase": 2}))
    expect(picture).not_to_have_attribute("src", first_picture)

    pool = row(page, "b.pool").get_by_role("textbox")
    pool.fill("2d7")
    pool.press("Enter")
    expect(row(page, "b.pool").locator(".sl-error")).to_contain_text("d7")
    expect(shown).to_have_text(a_wins({"a.increase": 2}))

    page.get_by_text("Rules and Layers").click()
    row(page, "five_point_rule").get_by_role("checkbox").uncheck()
    expect(shown).to_have_text(a_wins({"a.increase": 2, "five_point_rule": False}))
    page.screenshot(path=tmp_path / "explorer.png")

    run_cell(page, 1)
    printed = page.locator(".jp-CodeCell").nth(1).locator(".jp-OutputArea")
    expect(printed).to_contain_text("five_point_rule = false")
    expect(printed).to_contain_text("increase = 2")
