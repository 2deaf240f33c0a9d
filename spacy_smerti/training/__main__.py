"""The steps behind `project.yml`. An empty value leaves an option at its default, as an unset variable does there."""

import argparse
import logging
import sys
from collections.abc import Sequence
from pathlib import Path

from thinc.api import ConfigValidationError, require_gpu

from ..core.arguments import SafeParser, unquoted
from ..core.errors import SmertiError
from ..core.segments import visible
from ..pipeline.defaults import SMALL_LM
from .checkpoints import find_latest, find_named
from .open_corpora import FOLDER
from .packaging import build_wheel, gather_wheels
from .preparation import describe, prepare
from .rewriting_cases import write_cases
from .runs import run_training
from .splitting import MAX_WORDS, Splitter

INTERRUPTED = 130
EDITOR_EPOCHS = 2


def _count(value: str) -> int | None:
    if value and not value.isdecimal():
        raise argparse.ArgumentTypeError(f"{value!r} is not a whole number of 0 or more")
    return int(value) if value else None


def _make_parser() -> argparse.ArgumentParser:
    parser = SafeParser(prog="python -m spacy_smerti.training", description=__doc__)
    steps = parser.add_subparsers(required=True)

    step = steps.add_parser("prepare", help="split corpora into train, dev and test files")
    step.set_defaults(run=_prepare)
    step.add_argument("corpora", nargs="+", help="files, patterns, folders of .spacy shards, or open corpora by name")
    step.add_argument("--output", type=Path, required=True, help="the folder for the splits")
    step.add_argument("--exclude", action="append", default=[], help="a file of texts to leave out of every split")
    step.add_argument("--attribute", action="store_true", help="for a rewriter: any label counts, and none is mixed")
    step.add_argument("--text-field")
    step.add_argument("--label-field", help="the field with stars from 1 to 5, a sentiment, or the attribute's value")
    step.add_argument("--encoding")
    step.add_argument("--max-words", type=_count, help=f"skip longer texts (default {MAX_WORDS}; 0 keeps all)")
    step.add_argument("--size", type=_count, help="the most texts from each corpus (default the paper's; 0 keeps all)")
    step.add_argument("--mix", type=str.lower, choices=["true", "false"], default="true", help="mix sentiments 2:2:1")
    step.add_argument("--seed", type=_count)

    step = steps.add_parser("cases", help="draw lines of several corpora, to compare rewriters of sentiment on")
    step.set_defaults(run=_cases)
    step.add_argument("corpora", nargs="+", metavar="NAME=CORPUS", help="a data set's name, and its corpus")
    step.add_argument("--output", type=Path, required=True, help="the folder for cases.jsonl and judge.jsonl")
    step.add_argument("--lines", type=_count, required=True, help="how many of each data set, in each direction")
    step.add_argument("--seed", type=_count)

    step = steps.add_parser("fit", help="train an infiller or a rewriter")
    step.set_defaults(run=_fit)
    step.add_argument("config", type=Path)
    step.add_argument("--corpus", type=Path, required=True, help="the folder that prepare wrote")
    step.add_argument("--output", type=Path, required=True, help="the folder for model-best and model-last")
    step.add_argument("--steps", type=_count, help="in place of the config's max_steps")
    step.add_argument("--epochs", type=_count, help="in place of the config's max_epochs")
    step.add_argument("--seed", type=_count)
    step.add_argument("--gpu-id", type=int, default=-1)
    step.add_argument("--resume", nargs="?", const="", help="go on from this checkpoint, or else from the latest")

    step = steps.add_parser("editor", help="train an adapter for the editor")
    step.set_defaults(run=_editor)
    step.add_argument("pairs", type=Path, help="a file of pairs, or a folder of labelled cases")
    step.add_argument("--output", type=Path, required=True, help="the folder for adapter and model-best")
    step.add_argument("--model", help="the causal LM (default: the default preset's)")
    step.add_argument("--start", help="shipped (the default), none, or an adapter's folder")
    step.add_argument("--encoding")
    step.add_argument("--assets", type=Path, default=FOLDER, help="for cases: the folder of the open corpora")
    step.add_argument("--requests", type=Path, default=FOLDER / "data_full.json", help="for cases: CLINC150")
    step.add_argument("--films", type=Path, help="for cases that are flips: the revised IMDb reviews")
    step.add_argument("--rate", type=float, help="the highest learning rate")
    step.add_argument("--steps", type=_count, help="stop after so many")
    step.add_argument("--epochs", type=_count, help=f"default: {EDITOR_EPOCHS}")
    step.add_argument("--seed", type=_count)
    step.add_argument("--gpu-id", type=int, default=-1)
    step.add_argument("--resume", action="store_true", help="go on from the last checkpoint")

    step = steps.add_parser("package", help="build a wheel of a trained pipeline")
    step.set_defaults(run=_package)
    step.add_argument("pipeline", type=Path)
    step.add_argument("--output", type=Path, required=True, help="the folder for the wheel")
    step.add_argument("--name", required=True, help="the package is called en_NAME")
    step.add_argument("--version", required=True)

    step = steps.add_parser("wheelhouse", help="fetch wheels of all that the project in this folder depends on")
    step.set_defaults(run=lambda arguments: gather_wheels(Path(), arguments.output))
    step.add_argument("--output", type=Path, required=True, help="the folder for the wheels")
    return parser


def _prepare(arguments: argparse.Namespace) -> None:
    max_words = MAX_WORDS if arguments.max_words is None else arguments.max_words
    mix = arguments.mix == "true" and not arguments.attribute
    splitter = Splitter(max_words, arguments.size, mix, arguments.seed or 0, needs_label=arguments.attribute)
    options = {name: getattr(arguments, name) or None for name in ("text_field", "label_field", "encoding")}
    prepare(arguments.corpora, arguments.output, splitter, exclude=list(filter(None, arguments.exclude)), **options)
    print(describe(splitter))


def _cases(arguments: argparse.Namespace) -> None:
    counts = write_cases(arguments.corpora, arguments.output, arguments.lines, arguments.seed or 0)
    print("\n".join(f"{name}: {count:,} cases" for name, count in counts.items()))


def _fit(arguments: argparse.Namespace) -> None:
    overrides = {
        "paths.train": str(arguments.corpus / "train.jsonl"),
        "paths.dev": str(arguments.corpus / "dev.jsonl"),
        "training.max_steps": arguments.steps,
        "training.max_epochs": arguments.epochs,
        "system.seed": arguments.seed,
    }
    resume = None
    if arguments.resume is not None:
        resume = find_named(Path(arguments.resume)) if arguments.resume else find_latest(arguments.output)
    overrides = {key: value for key, value in overrides.items() if value is not None}
    run_training(arguments.config, arguments.output, overrides=overrides, gpu_id=arguments.gpu_id, resume=resume)


def _editor(arguments: argparse.Namespace) -> None:
    from .editor.cases import public_texts, read_cases
    from .editor.flip_cases import public_reviews, read_flip_cases
    from .editor.pairs import read_pairs
    from .editor.run import EditorRun, train_editor

    skipped: list[str] = []
    files = sorted(arguments.pairs.glob("*.txt"))
    if files and arguments.films:
        public = public_reviews(arguments.assets, arguments.films)
        texts: list[list] = [flips for file in files for flips in read_flip_cases(file, public)]
    elif files:
        public = public_texts(arguments.assets, arguments.requests)
        texts = [pairs for file in files for pairs in read_cases(file, public)]
    else:
        texts, skipped = read_pairs(arguments.pairs, arguments.encoding or None)
    print(f"Pairs: {sum(map(len, texts)):,}. Skipped: {len(skipped):,}.", *map(visible, skipped[:5]), sep="\n")
    if arguments.gpu_id >= 0:
        require_gpu(arguments.gpu_id)
    choices = arguments.model or SMALL_LM, arguments.start or "shipped", arguments.epochs or EDITOR_EPOCHS
    run = EditorRun(arguments.output, *choices, arguments.steps or 0, arguments.seed or 0, arguments.rate)
    train_editor(texts, run, resume=arguments.resume)


def _package(arguments: argparse.Namespace) -> None:
    build_wheel(arguments.pipeline, arguments.output, name=arguments.name, version=arguments.version)


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _make_parser().parse_args(unquoted(sys.argv[1:] if argv is None else argv))
    try:
        arguments.run(arguments)
    except (SmertiError, ConfigValidationError, OSError) as error:
        print(visible(f"Error: {error}"), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        command = {_fit: "resume` (or resume_rewriter)", _editor: "resume_editor`"}.get(arguments.run)
        hint = f" `spacy project run {command}, with the same variables, goes on from the last save."
        print(f"Interrupted.{hint if command else ''}", file=sys.stderr)
        return INTERRUPTED
    return 0


if __name__ == "__main__":
    logging.getLogger("spacy_smerti").addHandler(logging.StreamHandler())
    logging.getLogger("spacy_smerti").setLevel(logging.INFO)
    sys.exit(main())
