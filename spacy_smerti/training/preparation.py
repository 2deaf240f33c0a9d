"""From corpora to `train.jsonl`, `dev.jsonl` and `test.jsonl`, with an account of every row."""

import glob
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from tqdm import tqdm
from wasabi import table

from ..core.drafts import drafted
from ..core.errors import SmertiError
from ..core.segments import visible
from ..jobs.paths import refuse_overwriting
from .labels import read_labelled
from .open_corpora import OPEN_CORPORA, read_open_corpus
from .sources import SENTIMENTS, TEXT_FIELDS, Record, read_records
from .splitting import SPLITS, Kept, Splitter


def prepare(
    corpora: Sequence[str], output: Path, splitter: Splitter, *, exclude: Sequence[str] = (), **options: str | None
) -> None:
    """Write the splits. A corpus is a path, a pattern such as `*.csv`, or the name of an open one.

    `options` are those of `read_records`.
    """
    files = {split: output / f"{split}.jsonl" for split in SPLITS}
    sources = [source for corpus in corpora for source in open_corpus(corpus, splitter, files, **options)]
    for path in (path for pattern in exclude for path in _find(pattern, files)):
        splitter.exclude(_texts_to_exclude(path, options.get("text_field")))
    for name, records in sources:
        splitter.add(name, tqdm(records, desc=name, unit=" rows", disable=None, leave=False))
    labels = splitter.keep_trained_labels() if splitter.needs_label else []
    if len(labels) == 1:
        raise SmertiError(
            f"Every training text has the label {labels[0]!r}, and a rewriter needs two or more.\n\n"
            f"{describe(splitter)}\n\nAdd texts with another, or name the attribute's field with label_field."
        )
    if not splitter.splits["train"] or not splitter.splits["dev"]:
        raise SmertiError(
            f"Too few texts are left to train on and to score with.\n\n{describe(splitter)}\n\n"
            "Give a larger corpus, or change the setting that skipped its rows. If they have no text, name its "
            f"field with text_field: by default it is one of {', '.join(TEXT_FIELDS)}."
        )
    try:
        _write(splitter, files, labels)
    except OSError as error:
        raise SmertiError(f"Can't write to {output}: {error.strerror}. Check the folder and the disk.") from error


def open_corpus(
    corpus: str, splitter: Splitter, outputs: dict[str, Path], **options: str | None
) -> list[tuple[str, Iterator[Record]]]:
    """The name and the records of each of its sources, none of which may be among the `outputs`."""
    if corpus in OPEN_CORPORA and not Path(corpus).exists():
        return [(corpus, read_open_corpus(corpus))]
    read = read_labelled if splitter.needs_label else read_records
    return [(path.name, read(path, **options)) for path in _find(corpus, outputs)]


def describe(splitter: Splitter) -> str:
    """The table of splits by label, and the table of rows skipped."""
    counts = [Counter(kept.label for kept in texts) for texts in splitter.splits.values()]
    labels = sorted(counts[0], key=str) if splitter.needs_label else [*SENTIMENTS, None]
    lines = [
        ["Label" if splitter.needs_label else "Split", *splitter.splits],
        *([visible(label or "unlabelled"), *(f"{count[label]:,}" for count in counts)] for label in labels),
        ["Total", *(f"{count.total():,}" for count in counts)],
    ]
    # An attribute may have more values than fit across a terminal.
    header, *rows = lines if splitter.needs_label else map(list, zip(*lines, strict=True))
    kept = table(rows, header=header, aligns=["l", *"r" * (len(header) - 1)], divider=True)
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
    refuse_overwriting(paths, list(outputs.values()))
    return paths


def _texts_to_exclude(path: Path, text_field: str | None) -> list[str]:
    texts = [record.text for record in read_records(path, text_field=text_field) if record.text]
    if not texts:
        raise SmertiError(f"{path} has no text to exclude. Give it the same text field as the corpus has.")
    return texts


def _write(splitter: Splitter, files: dict[str, Path], labels: Sequence[str]) -> None:
    # No file is replaced until all are written, so that a full disk can't leave splits of two different runs.
    with ExitStack() as stack:
        for split, file in files.items():
            file.parent.mkdir(parents=True, exist_ok=True)
            with stack.enter_context(drafted(file)).open("w", encoding="utf-8") as stream:
                for kept in splitter.splits[split]:
                    row = {"text": kept.text, "label": kept.label, "source": kept.source}
                    if labels:
                        row["target"] = _other_label(kept, labels)
                    stream.write(json.dumps(row, ensure_ascii=False) + "\n")


def _other_label(kept: Kept, labels: Sequence[str]) -> str:
    """A seeded draw, which makes a split a file of cases for `smerti rewrite` and `smerti evaluate`."""
    others = [label for label in labels if label != kept.label]
    return others[int.from_bytes(kept.priority) % len(others)]
