"""The lines on which rewriters of sentiment are compared, and those on which their judge is fitted."""

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import srsly

from ..core.drafts import drafted
from ..core.errors import SmertiError
from ..core.tokens import WORD
from .preparation import open_corpus
from .splitting import MAX_WORDS, Splitter

TARGETS = {"positive": "negative", "negative": "positive"}


def write_cases(data_sets: Sequence[str], output: Path, lines: int | None, seed: int) -> Counter[str]:
    """Each data set is `NAME=CORPUS`. It is split as `prepare` splits it, so no case is a line that was trained on.

    Returns how many cases each gave.
    """
    if not lines:
        raise SmertiError("The comparison needs lines. Set rewriter_lines (--lines) to 1 or more.")
    files = {name: output / f"{name}.jsonl" for name in ("cases", "judge")}
    rows: dict[str, list[dict[str, str]]] = {name: [] for name in files}
    for data_set in data_sets:
        name, _, corpus = data_set.partition("=")
        if not name or not corpus:
            raise SmertiError(f"{data_set!r} doesn't name a data set and its corpus. Write it as films=reviews.csv.")
        # The judge learns from long texts too.
        splitter = Splitter(max_words=0, mix=False, seed=seed, needs_label=True)
        for source, records in open_corpus(corpus, splitter, files):
            splitter.add(source, records)
        short = [kept for kept in splitter.splits["test"] if len(WORD.findall(kept.text)) <= MAX_WORDS]
        for label, target in TARGETS.items():
            texts = [kept.text for kept in short if kept.label == label][:lines]
            if not texts:
                raise SmertiError(
                    f"The test split of {corpus} has no {label} text of up to {MAX_WORDS} words. "
                    "Give a corpus of sentences, with stars or with the labels positive and negative."
                )
            rows["cases"] += [{"text": text, "label": label, "target": target, "domain": name} for text in texts]
            rows["judge"] += [{"text": k.text, "label": label} for k in splitter.splits["train"] if k.label == label]
    output.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        for name, file in files.items():
            srsly.write_jsonl(stack.enter_context(drafted(file)), rows[name])
    return Counter(case["domain"] for case in rows["cases"])
