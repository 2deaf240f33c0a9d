"""Headless Chromium for the scripts beside this one: that of SMERTI_CHROMIUM, or else the one on PATH."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright


@contextmanager
def chromium() -> Iterator[Browser]:
    path = os.environ.get("SMERTI_CHROMIUM") or shutil.which("chromium")
    if not path:
        sys.exit("Chromium was not found. Run scripts/browser.sh chromium, or set SMERTI_CHROMIUM to its path.")
    flags = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"]
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path, args=flags) as browser:
        yield browser
