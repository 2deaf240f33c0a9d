"""A trained pipeline as a wheel."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy.cli.package import package

from ..errors import SmertiError


def build_wheel(pipeline: Path, output: Path, *, name: str, version: str) -> None:
    """Run `spacy package` in a new folder, where no earlier build's weights can find their way into the wheel."""
    output.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=output) as folder:
        package(pipeline, Path(folder), name=name, version=version, create_sdist=False, silent=False)
        (source,) = Path(folder).resolve().iterdir()
        # spaCy's own build fetches setuptools anew, and so needs a network.
        options = ["--no-deps", "--no-build-isolation", "--wheel-dir", str(output)]
        if subprocess.run([sys.executable, "-m", "pip", "wheel", *options, str(source)], check=False).returncode:
            raise SmertiError("pip couldn't build the wheel, for the reason above. It needs setuptools 70.1 or later.")
