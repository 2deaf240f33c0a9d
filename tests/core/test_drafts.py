import os

import pytest

from spacy_smerti.core.drafts import drafted


def test_a_file_gets_its_name_last_and_the_umasks_mode(tmp_path):
    target, umask = tmp_path / "out", os.umask(0o027)
    try:
        with drafted(target) as draft:
            draft.write_text("new")
            assert not target.exists()
    finally:
        os.umask(umask)
    assert list(tmp_path.iterdir()) == [target]
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o640)


@pytest.mark.parametrize("make", ["touch", "mkdir"])
def test_a_failure_leaves_the_old_file_and_no_draft(tmp_path, make):
    target = tmp_path / "out"
    target.write_text("old")
    with pytest.raises(KeyboardInterrupt), drafted(target) as draft:
        getattr(draft, make)()
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == [target] and target.read_text() == "old"


def test_a_full_folder_is_replaced_only_on_request(tmp_path):
    target = tmp_path / "out"
    (target / "old").mkdir(parents=True)
    with pytest.raises(OSError), drafted(target) as draft:
        (draft / "new").mkdir(parents=True)
    assert os.listdir(target) == ["old"]
    with drafted(target, replace_folder=True) as draft:
        (draft / "new").mkdir(parents=True)
    assert (os.listdir(tmp_path), os.listdir(target)) == (["out"], ["new"])
