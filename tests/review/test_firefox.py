"""Storage and downloads in a stock Firefox. Playwright drives only its own build, so this speaks Marionette."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

FIREFOX = os.environ.get("SMERTI_FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")
pytestmark = pytest.mark.skipif(
    not FIREFOX, reason="needs Firefox on PATH or in SMERTI_FIREFOX; scripts/browser.sh firefox installs it"
)
PATIENCE_SECONDS = 180
ENTER = "\ue007"


def written(path):
    """Firefox makes a file empty, and fills it later."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (path.exists() and path.stat().st_size):
        assert time.monotonic() < deadline, f"Firefox never wrote {path}"
        time.sleep(0.05)
    return path.read_bytes()


class Marionette:
    """Each message is its length, a colon, and JSON."""

    def __init__(self, stream):
        self._stream = stream
        self._receive()
        self.call("WebDriver:NewSession")

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1).strip(b":"), b""))
        return json.loads(self._stream.read(int(length)))

    def call(self, command, **parameters):
        message = json.dumps([0, 1, command, parameters]).encode()
        self._stream.write(b"%d:%b" % (len(message), message))
        self._stream.flush()
        *_, error, result = self._receive()
        assert not error
        return result

    def evaluate(self, expression):
        return self.call("WebDriver:ExecuteScript", script=f"return {expression}", args=[])["value"]

    def on(self, selector, command, **parameters):
        [found] = self.call("WebDriver:FindElement", using="css selector", value=selector)["value"].values()
        self.call(f"WebDriver:Element{command}", id=found, **parameters)

    def press(self, keys):
        strokes = [{"type": move, "value": key} for key in keys for move in ("keyDown", "keyUp")]
        self.call("WebDriver:PerformActions", actions=[{"type": "key", "id": "keyboard", "actions": strokes}])

    def decided(self):
        rows = "[...document.querySelectorAll('article')]"
        return self.evaluate(f"{rows}.map(row => row.dataset.decision[0] ?? '-').join('')")


@contextmanager
def firefox(page):
    """It keeps its profile, and puts downloads, in the current folder."""
    profile = Path("profile").resolve()
    profile.mkdir(exist_ok=True)
    preferences = {
        "marionette.port": 0,
        "network.dns.disabled": True,
        "network.proxy.type": 0,
        "browser.download.folderList": 2,
        "browser.download.dir": os.getcwd(),
        "browser.download.alwaysOpenPanel": False,
    }
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items())
    (profile / "user.js").write_text("".join(lines))
    command = [FIREFOX, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, env=os.environ | {"HOME": os.getcwd()}) as process:
        try:
            address = ("127.0.0.1", int(written(profile / "MarionetteActivePort")))
            with socket.create_connection(address, PATIENCE_SECONDS) as link, link.makefile("rwb") as stream:
                browser = Marionette(stream)
                browser.call("WebDriver:Navigate", url=Path(page).resolve().as_uri())
                yield browser
                browser.call("Marionette:Quit")
            process.wait(PATIENCE_SECONDS)
        finally:
            process.kill()


def test_decisions_survive_a_closed_firefox_and_download_as_keep_writes_them(job, smerti):
    texts = [
        "😀 The pizza had a thin crust. [0.9]",
        "pizza [0.8]",
        '=pizza(),\r\n"é" [0.7]',
        "pizza [0.6]",
        "pizza [0.1]",
    ]
    job([{"id": 2**70, "text": text} for text in texts], "out.jsonl", "--html", "review.html")
    with firefox("review.html") as browser:
        browser.press(f"1jxjea1x{ENTER}")
        browser.on("#settle", "Click")
        browser.call("WebDriver:Refresh")
        assert browser.decided() == "krkkr"
    with firefox("review.html") as browser:
        assert browser.decided() == "krkkr"
        assert browser.evaluate("document.getElementById('unstored').hidden")
        browser.on("#save", "Click")
        written(Path("decisions.jsonl"))
        browser.on("#download", "Click")
        kept = written(Path("kept.csv"))
    smerti("keep", "out.jsonl", "--decisions", "decisions.jsonl", "--output", "by_command.csv")
    assert kept == Path("by_command.csv").read_bytes()
    assert "😀 The sushi had a thin crust.".encode() in kept and b"sushi [0.6]a1x" in kept
