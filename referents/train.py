"""Train the adapter that says whom a word means. README.md tells what it learns from.

    python referents/train.py GAP --output FOLDER [--steps N] [--seed N] [--gpu-id N] [--resume]

GAP is gap-development.tsv, or a JSONL file with its paragraphs under `text`. Ship FOLDER/adapter/adapter.safetensors
in spacy_smerti/tasks/swaps, and then run tuning/certainties.py.
"""

import argparse
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from thinc.api import require_gpu

from spacy_smerti.core.arguments import unquoted
from spacy_smerti.english.grammar.pronouns import FAMILY
from spacy_smerti.english.words.people import is_title
from spacy_smerti.models.adapter_training import Lesson
from spacy_smerti.pipeline.defaults import SMALL_LM
from spacy_smerti.tasks.swaps.prompt import asking, context_of
from spacy_smerti.training.editor.cases import gap_texts
from spacy_smerti.training.editor.run import EditorRun, train_adapter

HERE = Path(__file__).parent
WORD = re.compile(r"\w+")
MARKED = re.compile(r"(\w+)\{(.+?)\}")
NAME = re.compile(r"[A-Z]\w+(?: [A-Z]\w+)*")
# The answers that need not stand in the text, by their labels.
FIXED = {"-": "someone", "x": "nothing", **{word: word for word in ("several", "people", "language")}}
# The share of trivial repeats that are asked about, and of written cases that are read to their end first.
REPEATS, AHEAD = 0.3, 0.25


def lesson(text: str, start: int, label: str, *, looks_ahead: bool) -> Lesson:
    word = WORD.match(text, start)
    label = word[0] if label == "-" and word[0].lower() not in FAMILY else label
    context = context_of(text, word.span(), looks_ahead=looks_ahead)
    answer = FIXED.get(label) or telling_word(label, context, word[0])
    return Lesson(asking(text, word.span(), looks_ahead=looks_ahead), [f" {answer}"], first_read=1)


def telling_word(name: str, context: str, asked: str) -> str:
    """A word of the name that the model has seen: at best no title, nor in another name, and the one most used."""
    words, seen = WORD.findall(name), Counter(WORD.findall(context))
    others = [run.split() for run in NAME.findall(context)]
    shared = {w for run in others if any(w not in words and not is_title(w) for w in run) for w in run}

    def rank(word: str) -> tuple:
        return is_title(word), len(word) < 3, word == asked, word in shared, -seen[word]

    return min((word for word in words if seen[word]), key=rank, default=FIXED["-"])


def name_lessons(text: str, labels: set[str]) -> Iterator[Lesson]:
    """Whether a lone "Collins" is the "Sandra Collins" of the same paragraph, where the labels tell."""
    runs = list(NAME.finditer(text))
    for word, run in {run[0]: run for run in runs if " " not in run[0]}.items():
        owners = [label for label in labels if word in label.split()]
        longer = [other for other in runs if word in other[0].split() and other[0] != word]
        if len(owners) == 1 and longer:
            yield lesson(text, run.start(), owners[0], looks_ahead=longer[0].start() > run.start())


def gap_lessons(line: str, texts: dict[str, str], draws: random.Random) -> Iterator[Lesson]:
    head, *fields = line.split(" | ")
    key, named_at, checked = head[1:].split()
    if key not in texts:
        raise SystemExit(f"gap.txt labels the paragraph {key}, which this file lacks. Give GAP's development set.")
    text, last = texts[key], (0, None)
    labels = {int(start): label for start, _, label in (field.partition("=") for field in fields)}
    yield from islice(name_lessons(text, set(labels.values())), 1)
    for start, label in labels.items():
        is_repeat = label == last[1] and not NAME.search(text, last[0] + 1, start - 1)
        # GAP's own pronoun is a hard one, and people agreed on it, so it counts twice.
        count = 2 if start == int(checked) else not is_repeat or draws.random() < REPEATS
        yield from [lesson(text, start, label, looks_ahead=start < int(named_at))] * count
        last = start, label


def written_lessons(line: str, draws: random.Random) -> Iterator[Lesson]:
    text, is_ahead = MARKED.sub(r"\1", line), draws.random() < AHEAD
    for match in MARKED.finditer(line):
        start, label = len(MARKED.sub(r"\1", line[: match.start()])), match[2]
        is_later = label not in FIXED and text.index(label) > start
        yield lesson(text, start, label, looks_ahead=is_ahead or is_later)


def all_lessons(gap: Path, seed: int) -> list[list[Lesson]]:
    texts, draws = gap_texts(gap), random.Random(seed)
    labelled, written = ((HERE / name).read_text("utf-8").splitlines() for name in ("gap.txt", "written.txt"))
    lessons = [list(gap_lessons(line, texts, draws)) for line in labelled]
    return lessons + [list(written_lessons(line, draws)) for line in written]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("gap", type=Path)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--steps", type=lambda value: int(value or 0), default=0)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--gpu-id", type=int, default=-1)
    parser.add_argument("--resume", action="store_true")
    arguments = parser.parse_args(unquoted(sys.argv[1:]))
    if arguments.gpu_id >= 0:
        require_gpu(arguments.gpu_id)
    run = EditorRun(arguments.output, SMALL_LM, "none", 1, arguments.steps, arguments.seed)
    train_adapter(all_lessons(arguments.gap, arguments.seed), run, resume=arguments.resume)


if __name__ == "__main__":
    main()
