"""Fitting the three baselines on each data set, and saving each as a pipeline."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from spacy.language import Language

from ..core.drafts import drafted
from ..core.errors import SmertiError
from ..papers.stem.lines import tag_lines
from ..pipeline.baselines import BASELINES


def fit_baselines(
    nlp: Language, data_sets: Mapping[str, Iterable[str]], output: Path, *, stand_ins: Mapping[str, str], seed: int = 0
) -> None:
    """Write `output/BASELINE/DATA_SET`, in place of an earlier fit once all of the new one is saved."""
    for name in BASELINES:
        old = output / name
        if old.exists() and not (old.is_dir() and all((child / name / "fitted").is_file() for child in old.iterdir())):
            raise SmertiError(f"{old} holds more than fitted baselines, and would be replaced. Choose another folder.")
        pipe: Any = nlp.create_pipe(name)
        pipe.method.check_installed()
    output.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        drafts = {name: stack.enter_context(drafted(output / name, replace_folder=True)) for name in BASELINES}
        for data_set, texts in data_sets.items():
            lines = list(tag_lines(nlp, texts))
            for name in BASELINES:
                pipe = nlp.add_pipe(name, config={} if name == "w2v_stem" else {"stand_ins": dict(stand_ins)})
                pipe.method.fit(lines, seed)
                drafts[name].mkdir(exist_ok=True)
                nlp.to_disk(drafts[name] / data_set)
                nlp.remove_pipe(name)
