"""Runs each release's own code, taken from the repository's history, so that no weights need be committed."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

# By the format in which they saved.
RELEASES = {1: "d1c558e", 2: "170fec4"}
HERE = Path(__file__).parent
ROOT = HERE.parents[1]


def run(*command, cwd, env=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def run_offline(source, hub_cache, folder, script, *arguments):
    """Runs a script in `folder`, with the package in `source` and no hub models but those in `hub_cache`."""
    env = {"PYTHONPATH": source, "HF_HUB_OFFLINE": 1, "HF_HUB_CACHE": hub_cache, "SMERTI_CACHE": folder / "cache"}
    env = os.environ | {name: str(value) for name, value in env.items()}
    run(sys.executable, HERE / script, source, *arguments, cwd=folder, env=env)


@pytest.fixture(params=RELEASES, ids=RELEASES.get)
def release(request):
    return request.param


@pytest.fixture
def released(release, tiny_model, tiny_causal_lm, tmp_path_factory):
    """The folder in which the release ran `store.py`."""
    commit = RELEASES[release]
    if subprocess.run(["git", "cat-file", "-e", f"{commit}^{{commit}}"], cwd=ROOT, capture_output=True).returncode:
        pytest.skip(f"the release, commit {commit}, is not in this checkout's history: use a full clone")
    return store(release, tiny_model, tiny_causal_lm, tmp_path_factory.mktemp)


@pytest.fixture
def reopened(released, tmp_path_factory):
    """The same folder, once this version has run `reopen.py` in it with an empty hub cache."""
    if not (released / "reopened.json").exists():
        run_offline(ROOT, tmp_path_factory.mktemp("empty_hub"), released, "reopen.py")
    return released


@cache
def store(release, tiny_model, tiny_causal_lm, make_folder):
    source, folder = make_folder("release_source"), make_folder("released")
    run("git", "archive", "--output", source / "release.tar", RELEASES[release], cwd=ROOT)
    run("tar", "-xf", "release.tar", cwd=source)
    # Its entry points then come before those of the installed package.
    run(sys.executable, "setup.py", "egg_info", cwd=source)
    run_offline(source, make_folder("tiny_hub"), folder, "store.py", release, tiny_model, tiny_causal_lm)
    return folder
