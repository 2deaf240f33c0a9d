import errno
import os
import re

import pytest

from spacy_smerti import Edit, SmertiError
from spacy_smerti.review import ReviewPage

ROW = {"text": "Good pizza", "edits": [Edit(5, 10, "soup", "entity")], "entity": "soup", "status": "ok", "source": 1}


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


def test_a_column_may_not_hide_one_of_the_pages_own(tmp_path):
    with pytest.raises(SmertiError, match="columns has 'status'"), ReviewPage(tmp_path / "review.html") as page:
        page.add(**ROW, columns={"status": "new"})
