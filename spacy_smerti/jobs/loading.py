"""Loading a spaCy pipeline onto a device, with errors that say what to do."""

import spacy
from spacy.language import Language
from thinc.api import require_gpu

from ..core.errors import SmertiError

DEFAULT_PIPELINE = "en_core_web_sm"


def use_gpu(gpu_id: int | None) -> None:
    if gpu_id is not None:
        try:
            require_gpu(gpu_id)
        except (ValueError, RuntimeError) as error:
            raise SmertiError(
                f"GPU {gpu_id} can't be used: {error}. Install spacy-smerti with its `gpu` extra, or drop --gpu-id."
            ) from error


def load_pipeline(name: str | None, gpu_id: int | None) -> Language:
    use_gpu(gpu_id)
    try:
        return spacy.load(name or DEFAULT_PIPELINE)
    except SmertiError:
        raise
    except Exception as error:
        # A pipeline runs its components' own code as it loads, so anything may be raised.
        cause = " ".join(str(error).split())
        raise SmertiError(
            f"The pipeline {name or DEFAULT_PIPELINE!r} can't be loaded: {cause} "
            f"Give --pipeline a saved pipeline's folder, or install one: python -m spacy download {DEFAULT_PIPELINE}"
        ) from error
