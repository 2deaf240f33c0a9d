"""Loading a spaCy pipeline onto a device, and finding the pipes that do a task."""

from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from thinc.api import require_gpu

from ..core.errors import SmertiError
from ..core.servers import ServerSettings
from ..core.settings import LANGUAGES
from ..core.targets import Attributes
from ..models.chat_server import ChatServer
from ..models.devices import current_device, raise_if_device_failed
from ..pipeline.defaults import CAUSAL_LM
from ..pipeline.plans import server_of
from .task_kinds import REWRITER, REWRITING, STEPS, TaskKind

DEFAULT_PIPELINE = "en_core_web_sm"


def use_gpu(gpu_id: int | None) -> None:
    if gpu_id is not None and gpu_id >= 0:
        try:
            require_gpu(gpu_id)
        except (ValueError, RuntimeError) as error:
            raise SmertiError(
                f"GPU {gpu_id} can't be used: {error}. Install spacy-smerti[gpu] and a CUDA build of torch, "
                "or set --gpu-id (gpu_id in the project) to -1 for the CPU."
            ) from error
        # Now, as a pipeline that holds a transformer would fail less clearly.
        current_device()


def load_pipeline(name: str | None, gpu_id: int | None, **options: Any) -> Language:
    use_gpu(gpu_id)
    try:
        return spacy.load(name or DEFAULT_PIPELINE, **options)
    except SmertiError:
        raise
    except Exception as error:
        # A pipeline runs its components' own code as it loads, so anything may be raised.
        raise_if_device_failed(error)
        cause = " ".join(str(error).split())
        raise SmertiError(
            f"The pipeline {name or DEFAULT_PIPELINE!r} can't be loaded: {cause} "
            f"Give --pipeline a saved pipeline's folder, or install one: python -m spacy download {DEFAULT_PIPELINE}"
        ) from error


def time_saved(name: str | Path | None) -> int | None:
    """For the key of a cache, so that a folder that was saved again since is loaded again."""
    config = Path(name or "", "config.cfg")
    return config.stat().st_mtime_ns if name and config.is_file() else None


def check_language(name: str | None) -> None:
    """Without its components, a pipeline loads at once."""
    code = str(load_pipeline(name, None, config={"nlp": {"pipeline": [], "disabled": []}}).lang)
    if code not in LANGUAGES:
        raise SmertiError(f"Only English is handled, and the pipeline {name!r} is {code!r}. Give an English one.")


def find_pipes(nlp: Language, kind: TaskKind) -> dict[str, Any]:
    """The active pipes that do the task, by name."""
    return {name: pipe for name, pipe in nlp.pipeline if nlp.get_pipe_meta(name).factory in kind.factories}


def ensure_pipes(nlp: Language, kind: TaskKind) -> dict[str, Any]:
    """The same, after adding the usual one to a pipeline that has none."""
    if not find_pipes(nlp, kind):
        usual = kind.factories[0]
        (nlp.enable_pipe if usual in nlp.disabled else nlp.add_pipe)(usual)
    return find_pipes(nlp, kind)


def check_pipes(nlp: Language, kind: TaskKind, *, needs_goal: bool) -> None:
    """Refuse a pipeline that would do a part of the task, or do it twice."""
    pipes = ensure_pipes(nlp, kind)
    factories = {nlp.get_pipe_meta(name).factory for name in pipes}
    if factories < set(STEPS):
        missing = " or ".join(step for step in STEPS if step not in factories)
        raise SmertiError(f"The pipeline has {', '.join(pipes)} but not {missing}. Add what is missing.")
    if kind == REWRITING:
        only_rewriter(nlp)
    if needs_goal and not any(getattr(pipe.settings, kind.goal) or pipe.settings.glossary for pipe in pipes.values()):
        raise SmertiError(kind.no_goal)


def set_writer(nlp: Language, kind: TaskKind, writer: str, server: ServerSettings | None) -> None:
    """Build the block `writer` anew. As an override to `spacy.load`, the saved weights would win over the name."""
    pipes = {name: pipe for name, pipe in find_pipes(nlp, kind).items() if "writer" in pipe.models}
    if not pipes:
        raise SmertiError("No component of the pipeline has a writer. Drop --writer, or give another --pipeline.")
    config = nlp.config.interpolate()["components"]
    for name, pipe in pipes.items():
        # Nothing of a pipeline's own server carries over: its key is not for another host.
        block = {**(CAUSAL_LM if server_of(pipe.models) else config[name]["writer"]), "name": writer}
        pipe.models["writer"] = ChatServer(server) if server else spacy.registry.resolve({"writer": block})["writer"]


def rewriter_attributes(nlp: Language) -> Attributes:
    """It loads the rewriter's own model, and no causal LM."""
    ensure_pipes(nlp, REWRITING)
    rewriter = only_rewriter(nlp)
    rewriter.model.load()
    return rewriter.attributes


def only_rewriter(nlp: Language) -> Any:
    names = list(find_pipes(nlp, REWRITING))
    if len(names) != 1:
        raise SmertiError(
            f"The pipeline has {len(names)} components of the factory {REWRITER}, and this needs one. "
            + (f"Disable all but one of: {', '.join(names)}." if names else f'Call nlp.add_pipe("{REWRITER}").')
        )
    return nlp.get_pipe(names[0])
