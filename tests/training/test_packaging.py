"""`wheelhouse` with the real pip, and a folder of made-up wheels in place of an index."""

import os
from zipfile import ZipFile

import pytest

from spacy_smerti.training.__main__ import main


def describe(version):
    return f"Metadata-Version: 2.1\nName: madeup\nVersion: {version}\n"


@pytest.fixture
def offer(tmp_path, monkeypatch):
    """A project that depends on `madeup`, of which 1.0+cpu is installed. Gives a function that publishes versions."""
    index, project, installed = (tmp_path / name for name in ("index", "project", "site/madeup-1.0+cpu.dist-info"))
    for folder in (index, project, installed):
        folder.mkdir(parents=True)
    (installed / "METADATA").write_text(describe("1.0+cpu"))
    (project / "pyproject.toml").write_text('[project]\nname = "mine"\nversion = "3"\ndependencies = ["madeup"]\n')
    monkeypatch.syspath_prepend(installed.parent)
    monkeypatch.chdir(project)
    # pip reads "no build isolation" backwards from the environment: 0 turns isolation off.
    settings = {"NO_INDEX": 1, "FIND_LINKS": index, "NO_BUILD_ISOLATION": 0, "CONFIG_FILE": os.devnull}
    for name, value in settings.items():
        monkeypatch.setenv(f"PIP_{name}", str(value))

    def offer(*versions):
        for version in versions:
            with ZipFile(index / f"madeup-{version}-py3-none-any.whl", "w") as wheel:
                wheel.writestr(f"madeup-{version}.dist-info/METADATA", describe(version))
                wheel.writestr(f"madeup-{version}.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")

    return offer


def test_the_wheelhouse_holds_the_installed_versions_and_not_the_latest(offer):
    offer("1.0", "2.0")
    assert main(["wheelhouse", "--output", "packages"]) == 0
    assert sorted(os.listdir("packages")) == ["madeup-1.0-py3-none-any.whl", "mine-3-py3-none-any.whl"]


def test_a_version_that_cannot_be_fetched_fails_the_step(offer, capsys):
    offer("2.0")
    assert main(["wheelhouse", "--output", "packages"]) == 1
    assert "needs a network" in capsys.readouterr().err
