import importlib
import json
import os
import shutil
from pathlib import Path

import pytest

from spacy_smerti.cli import main

CHROMIUM = os.environ.get("SMERTI_CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def job(monkeypatch):
    """Runs toy_job.py over `rows`, which become in.jsonl, or over the file of that name."""
    monkeypatch.syspath_prepend(Path(__file__).parent)

    def run(rows, output, *arguments, **options):
        if not isinstance(rows, str):
            Path("in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        arguments = ["--input", rows if isinstance(rows, str) else "in.jsonl", "--output", output, *arguments]
        importlib.import_module("toy_job").run(arguments, **options)

    return run


@pytest.fixture
def smerti(capsys):
    """Gives what the command said, and checks its exit status."""

    def run(*arguments, status=0):
        capsys.readouterr()
        code = main(arguments)
        out, err = capsys.readouterr()
        assert code == status, err
        return out + err

    return run


@pytest.fixture(scope="module")
def chromium():
    """Its options. For one module, since Playwright keeps an event loop running in this thread."""
    if not CHROMIUM:
        pytest.skip("needs Chromium on PATH or in SMERTI_CHROMIUM; scripts/browser.sh chromium installs it")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"]
        yield playwright.chromium, {"executable_path": CHROMIUM, "args": flags}


@pytest.fixture(scope="module")
def browser(chromium):
    kind, options = chromium
    with kind.launch(**options) as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Opens pages in one new profile. Any error in a script, and any request but for the page, fails the test."""
    faults = []
    with browser.new_context() as context:
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda message: message.type == "error" and faults.append(message.text))
        context.on("request", lambda request: request.url.endswith(".html") or faults.append(request.url))

        def open_page(name="review.html", before=""):
            page = context.new_page()
            page.add_init_script(before)
            page.goto(Path(name).resolve().as_uri())
            return page

        yield open_page
    assert not faults
