"""What a result depends on besides its text and settings. Work is resumed or reused only if that is the same."""

import hashlib
from importlib.metadata import version
from pathlib import Path
from typing import Any


def describe_pipeline(pipeline: str | None, gpu_id: int | None) -> dict[str, Any]:
    return {
        "pipeline": _identify(pipeline),
        "device": "CPU" if gpu_id is None else "GPU",
        "version of spacy-smerti": version("spacy-smerti"),
    }


def _identify(pipeline: str | None) -> str | None:
    """A folder goes by its content, since it may be trained again, or moved, before a job is resumed."""
    if pipeline is None or not Path(pipeline, "config.cfg").is_file():
        return pipeline
    digest = hashlib.sha256()
    for path in sorted(filter(Path.is_file, Path(pipeline).rglob("*"))):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
