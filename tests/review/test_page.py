import errno
import html
import json
import os
import re
import shutil
import subprocess

import pytest

from spacy_smerti import Edit, SmertiError
from spacy_smerti.review import ReviewPage

ROW = {"text": "Good pizza", "edits": [Edit(5, 10, "soup", "entity")], "entity": "soup", "status": "ok", "source": 1}
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")


def test_the_page_appears_only_when_whole_and_rows_go_to_disk_as_they_come(tmp_path):
    path = tmp_path / "review.html"
    with ReviewPage(path) as page:
        for _ in range(1000):
            page.add(**ROW)
        (draft,) = tmp_path.iterdir()
        assert draft != path and draft.read_bytes().count(b"<article") > 900
    assert list(tmp_path.iterdir()) == [path]
    written = path.read_text(encoding="utf-8")
    assert written.count("<article") == 1000 and written.endswith("</html>\n")
    assert not re.search(r"https?:|\b(src|href)=|url\(|@import", written)


def test_a_failed_job_leaves_the_earlier_page(tmp_path):
    path = tmp_path / "review.html"
    path.write_text("earlier")
    with pytest.raises(KeyboardInterrupt), ReviewPage(path) as page:
        page.add(**ROW)
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "earlier"


def test_a_full_disk_is_explained_and_leaves_nothing(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(SmertiError, match="No space left"), ReviewPage(tmp_path / "review.html") as page:
        page.add(**ROW)
    assert not list(tmp_path.iterdir())


def test_what_a_killed_job_left_is_taken_over(tmp_path):
    (tmp_path / ".review.html.part").write_text("half a page")
    with ReviewPage(tmp_path / "review.html"):
        pass
    (written,) = tmp_path.iterdir()
    assert written.read_text(encoding="utf-8").startswith("<!DOCTYPE html>")


@pytest.mark.parametrize(("name", "message"), [("absent/review.html", "No such file"), (".", "is a folder")])
def test_a_bad_path_is_refused_before_any_row(tmp_path, name, message):
    with pytest.raises(SmertiError, match=message), ReviewPage(tmp_path / name):
        pytest.fail("The page was opened.")


# The page allows no script but its own, so a second page works its controls through a frame.
DRIVER = """<!DOCTYPE html><meta charset="utf-8"><pre></pre><script>
function drive(page) {
  const seen = {};
  const look = (name) => {
    const rows = [...page.querySelectorAll("article")].filter((row) => row.offsetHeight);
    seen[name] = [page.getElementById("count").textContent, rows.length, rows[0]?.firstChild.textContent ?? null];
  };
  const set = (id, value, event) => {
    page.getElementById(id).value = value;
    page.getElementById(id).dispatchEvent(new Event(event));
  };
  look("start");
  page.getElementById("next").click(); look("next");
  set("page", 999, "change"); look("last");
  set("entity", '<b>"tea"</b>', "change"); look("entity");
  set("status", "no_candidate", "change"); look("both");
  set("entity", "All", "change"); look("status");
  set("status", "All", "change"); set("find", "GOOD soup <i>9999", "input"); look("find");
  set("find", "absent", "input"); look("nothing");
  seen.elements = page.querySelectorAll("p i, b b, option *").length;
  document.querySelector("pre").textContent = JSON.stringify(seen);
}
</script><iframe src="review.html" width="1000" onload="drive(this.contentDocument)"></iframe>"""


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_ten_thousand_rows_are_paged_and_filtered_in_a_browser(tmp_path):
    with ReviewPage(tmp_path / "review.html") as page:
        for number in range(1, 10_001):
            entity = "soup" if number % 4 else '<b>"tea"</b>'
            status = "ok" if number % 50 else "no_candidate"
            page.add(**ROW | {"text": f"Good pizza <i>{number}", "entity": entity, "status": status, "source": number})
    (tmp_path / "driver.html").write_text(DRIVER, encoding="utf-8")
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync"
    flags += " --disable-component-update --allow-file-access-from-files --dump-dom"
    flags += " --no-sandbox" if hasattr(os, "geteuid") and os.geteuid() == 0 else ""
    command = [CHROMIUM, *flags.split(), "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={tmp_path / 'own'}"]
    dom = subprocess.run([*command, (tmp_path / "driver.html").as_uri()], capture_output=True, timeout=180, check=True)
    assert json.loads(html.unescape(re.search("<pre>(.*?)</pre>", dom.stdout.decode())[1])) == {
        "start": ["1–200 of 10,000", 200, "1"],
        "next": ["201–400 of 10,000", 200, "201"],
        "last": ["9,801–10,000 of 10,000", 200, "9801"],
        "entity": ["1–200 of 2,500", 200, "4"],
        "both": ["1–100 of 100", 100, "100"],
        "status": ["1–200 of 200", 200, "50"],
        "find": ["1–1 of 1", 1, "9999"],
        "nothing": ["No rows", 0, None],
        "elements": 0,
    }
