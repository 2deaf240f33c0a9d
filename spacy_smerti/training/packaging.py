"""A trained pipeline as a wheel, and the wheels that it needs."""

import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy.cli.package import package

from ..core.errors import SmertiError


def build_wheel(pipeline: Path, output: Path, *, name: str, version: str) -> None:
    """Run `spacy package` in a new folder, where no earlier build's weights can find their way into the wheel."""
    output.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=output) as folder:
        package(pipeline, Path(folder), name=name, version=version, create_sdist=False, silent=False)
        (source,) = Path(folder).resolve().iterdir()
        # spaCy's own build fetches setuptools anew, and so needs a network.
        _pip_wheel(source, output, ["--no-deps", "--no-build-isolation"], "It needs setuptools 70.1 or later.")


def gather_wheels(project: Path, output: Path) -> None:
    """Fetch what `project` depends on, in the versions that are installed here and that training therefore ran on."""
    # A local part, as in torch's "+cpu", names a build that only some indexes have.
    pins = {found.name: found.version.partition("+")[0] for found in distributions()}
    with TemporaryDirectory() as folder:
        constraints = Path(folder, "constraints.txt")
        constraints.write_text("".join(f"{name}=={version}\n" for name, version in pins.items()), encoding="utf-8")
        _pip_wheel(project.resolve(), output, ["--constraint", str(constraints)], "This step needs a network.")


def _pip_wheel(source: Path, output: Path, options: list[str], advice: str) -> None:
    command = [sys.executable, "-m", "pip", "wheel", *options, "--wheel-dir", str(output), str(source)]
    if subprocess.run(command, check=False).returncode:
        raise SmertiError(f"pip failed, for the reason above. {advice}")
