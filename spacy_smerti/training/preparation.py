"""From corpora to `train.jsonl`, `dev.jsonl` and `test.jsonl`, with an account of every row."""

import glob
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from tqdm import tqdm
from wasabi import table

from ..errors import SmertiError
from .open_corpora import OPEN_CORPORA, read_open_corpus
from .sources import SENTIMENTS, TEXT_FIELDS, Record, read_records
from .splitting import SPLITS, Splitter


def prepare(
    corpora: Sequence[str], output: Path, splitter: Splitter, *, exclude: Sequence[str] = (), **options: str | None
) -> None:
    """Write the splits. A corpus is a path, a pattern such as `*.csv`, or the name of an open one.

    `options` are those of `read_records`.
    """
    files = {split: output / f"{split}.jsonl" for split in SPLITS}
    sources: list[tuple[str, Iterator[Record]]] = []
    for corpus in corpora:
        if corpus in OPEN_CORPORA and not Path(corpus).exists():
            sources.append((corpus, read_open_corpus(corpus)))
        else:
            sources += [(path.name, read_records(path, **options)) for path in _find(corpus, files)]
    for path in (path for pattern in exclude for path in _find(pattern, files)):
        splitter.exclude(_texts_to_exclude(path, options.get("text_field")))
    for name, records in sources:
        splitter.add(name, tqdm(records, desc=name, unit=" rows", disable=None, leave=False))
    if not splitter.splits["train"] or not splitter.splits["dev"]:
        raise SmertiError(
            f"Too few texts are left to train on and to score with.\n\n{describe(splitter)}\n\n"
            "Give a larger corpus, or change the setting that skipped its rows. If they have no text, name its "
            f"field with text_field: by default it is one of {', '.join(TEXT_FIELDS)}."
        )
    try:
        _write(splitter, files)
    except OSError as error:
        raise SmertiError(f"Can't write to {output}: {error.strerror}. Check the folder and the disk.") from error


def describe(splitter: Splitter) -> str:
    """The table of splits by sentiment, and the table of rows skipped."""
    rows = []
    for split, texts in splitter.splits.items():
        counts = Counter(kept.sentiment for kept in texts)
        rows.append([split, *(f"{counts[sentiment]:,}" for sentiment in (*SENTIMENTS, None)), f"{len(texts):,}"])
    header = ["Split", *SENTIMENTS, "unlabelled", "Total"]
    kept = table(rows, header=header, aligns=("l", "r", "r", "r", "r", "r"), divider=True)
    reasons = [[f"{count:,}", reason, splitter.examples[reason]] for reason, count in splitter.skipped.most_common()]
    header = ["Skipped", "Why", "For example"]
    skipped = table(reasons, header=header, aligns=("r", "l", "l"), divider=True, max_col=200) if reasons else None
    return "\n\n".join(part.strip("\n") for part in (kept, skipped or "No row was skipped."))


def _find(pattern: str, outputs: dict[str, Path]) -> list[Path]:
    paths = [Path(pattern)] if Path(pattern).exists() else [Path(path) for path in sorted(glob.glob(pattern))]
    if not paths:
        raise SmertiError(
            f"There is no file {pattern}. Give a path, a pattern such as 'data/*.csv', "
            f"or one of the open corpora: {', '.join(OPEN_CORPORA)}."
        )
    for path in paths:
        if any(output.exists() and output.samefile(path) for output in outputs.values()):
            raise SmertiError(f"{path} would be overwritten by the split of that name. Choose another output folder.")
    return paths


def _texts_to_exclude(path: Path, text_field: str | None) -> list[str]:
    texts = [record.text for record in read_records(path, text_field=text_field) if record.text]
    if not texts:
        raise SmertiError(f"{path} has no text to exclude. Give it the same text field as the corpus has.")
    return texts


def _write(splitter: Splitter, files: dict[str, Path]) -> None:
    # No file is replaced until all are written, so that a full disk can't leave splits of two different runs.
    drafts = {split: file.with_suffix(".part") for split, file in files.items()}
    for split, draft in drafts.items():
        draft.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("w", encoding="utf-8") as stream:
            for kept in splitter.splits[split]:
                row = {"text": kept.text, "label": kept.sentiment, "source": kept.source}
                stream.write(json.dumps(row, ensure_ascii=False) + "\n")
    for split, draft in drafts.items():
        draft.replace(files[split])
