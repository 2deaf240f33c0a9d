"""`smerti replace` and `smerti rewrite`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from dataclasses import replace
from typing import IO, Any

from ..core.errors import SmertiError
from ..core.settings import PRESETS, REWRITE_PRESETS
from ..files.rows import parse_label, parse_number
from ..jobs.task import Task
from ..jobs.task_kinds import EXCHANGING, REWRITING, TaskKind
from .files import add_file_options, refuse_file_options, run_file
from .one_text import run_text
from .replacements import read_entities, read_glossary, read_swap_flags
from .writer_flags import add_writer_flags, read_server_flags

_SETTING_FLAGS = (
    "instead_of",
    "mask_rate",
    "similarity_threshold",
    "preset",
    "n_variants",
    "seed",
    "min_score",
    "keep_names",
    "aspect",
)


def add_commands(commands: Any) -> None:
    summary = (
        "Put a new entity in a text, or in each row of a file, and rewrite the words that depended on the old one."
    )
    parser = _add_command(commands, "replace", summary, "--entity X", EXCHANGING)
    add = parser.add_argument_group("the exchange").add_argument
    add("--entity", action="append", default=[], metavar="X", help="the new word or phrase; repeat it for several")
    add("--entities-file", metavar="FILE", help='more of them: one a line, or a table with a column "entity"')
    add("--instead-of", metavar="WORDS", help="the words to replace, in place of the automatic choice")
    add(
        "--swap", action="append", default=[], metavar="OLD=NEW", help="swap exactly these words; repeat it for several"
    )
    add("--pronouns", action="append", default=[], metavar="NEW=she", help="a swap's pronouns: he, she, they or it")
    add("--glossary", metavar="FILE", help='a table with "old" and "new": swap whichever of its terms a text has')
    add("--mask-rate", type=_number, metavar="R", help="the largest share of other words to rewrite (default: 0.4)")
    add("--similarity-threshold", type=_number, metavar="S", help="how related a word must be to be rewritten")
    presets = "default; best, with a larger model; fast, with a masked LM only; or paper, the published method"
    add("--preset", choices=PRESETS, help=presets)
    add("--n-variants", type=int, metavar="N", help="the most distinct rewrites to make of each text (default: 1)")
    add("--seed", type=int, metavar="N", help="picks the variants (default: 0)")
    _add_shared_options(parser, add, EXCHANGING)

    summary = "Give a text, or each row of a file, another sentiment or other attribute, and keep its content."
    parser = _add_command(commands, "rewrite", summary, "--to VALUE", REWRITING)
    add = parser.add_argument_group("the rewrite").add_argument
    to = (
        "positive or negative, or a value that --pipeline was trained on; past, present or future; "
        "feminine, masculine, gender-neutral or gender-swapped; "
        "or one of each, as in negative+past. Repeat it for a result toward each"
    )
    add("--to", action="append", default=[], metavar="VALUE", help=to)
    add("--preset", choices=REWRITE_PRESETS, help="default; best, with a larger model; or fast, with a masked LM only")
    add("--aspect", metavar="WORDS", help='flip only the opinions about this thing, as in "battery life"')
    add("--keep-names", action="store_true", default=None, help="with a gender, leave first names as they are")
    cat = "the category of a .spacy input that stands for a value, as in positive=LABEL_1; repeatable"
    add("--cat", type=_category, action="append", default=[], metavar="VALUE=NAME", help=cat)
    _add_shared_options(parser, add, REWRITING)


def _add_command(commands: Any, name: str, summary: str, goal: str, kind: TaskKind) -> ArgumentParser:
    """`goal` is the flag that says what to make of a text, as a usage line has it."""
    usage = f'%(prog)s "TEXT" {goal} [options]\n       %(prog)s --input IN --output OUT [{goal}] [options]'
    parser = commands.add_parser(name, help=summary, description=summary, usage=usage, allow_abbrev=False)
    stopped = "A job that writes to a file goes on from here with --resume."
    parser.set_defaults(run=_run, kind=kind, stopped=stopped, example=f'smerti {name} "TEXT" {goal}')
    parser.add_argument("text", nargs="?", metavar="TEXT")
    return parser


def _add_shared_options(parser: ArgumentParser, add: Callable, kind: TaskKind) -> None:
    add("--min-score", type=_number, metavar="S", help="leave a text unchanged if no result scores this (default: 0.5)")
    add("--keep-unchanged", action="store_true", help="in .spacy output, also write the rows with no new text")
    add("--protect-word", action="append", metavar="WORDS", help="a word or phrase that never changes; repeatable")
    add("--protect-ent", action="append", metavar="LABEL", help="likewise an entity label, such as PERSON")
    add("--protect-span", action="append", metavar="KEY", help="likewise a span group")
    pipeline = f"a spaCy pipeline, with or without {kind.factories[0]} (default: en_core_web_sm)"
    add("--pipeline", metavar="NAME_OR_DIR", help=pipeline)
    add("--gpu-id", type=int, metavar="N", help="run on this GPU")
    add("--json", action="store_true", help="write each result as a line of JSON, with its edits and status")
    add_writer_flags(parser)
    add_file_options(parser)


def _run(options: Namespace, results: IO[bytes]) -> None:
    if (options.text is None) == (options.input is None):
        raise SmertiError(f"Give either a text, as in {options.example}, or --input FILE.")
    if options.input is None:
        refuse_file_options(options)
    # As in spaCy's own commands, -1 is the CPU.
    if options.gpu_id is not None and options.gpu_id < 0:
        options.gpu_id = None
    goals = _targets(options) if options.kind == REWRITING else read_entities(options)
    server = read_server_flags(options)
    task = Task(options.kind, goals, _settings(options), options.pipeline, options.gpu_id, options.writer, server)
    task = replace(task, keep_unchanged=options.keep_unchanged)
    if options.kind == EXCHANGING:
        task = replace(task, swaps=read_swap_flags(options, goals))
    else:
        task = replace(task, cats=options.cat)
        task = task if options.pipeline else task.with_labels()
    if options.input is None:
        run_text(task, options, results)
    else:
        asks_pipeline = options.kind == REWRITING and options.pipeline
        run_file(task, options, results, (lambda job, _: job.task.with_labels()) if asks_pipeline else None)


def _settings(options: Namespace) -> dict[str, Any]:
    settings = {name: value for name in _SETTING_FLAGS if (value := getattr(options, name, None)) is not None}
    if getattr(options, "glossary", None) is not None:
        settings["glossary"] = read_glossary(options)
    given = {"words": options.protect_word, "ents": options.protect_ent, "spans": options.protect_span}
    protect = {key: values for key, values in given.items() if values}
    return settings | ({"protect": protect} if protect else {})


def _targets(options: Namespace) -> list[str]:
    targets = {parse_label(target): target.strip() for target in options.to}
    if None in targets:
        raise SmertiError("--to is empty. Give a value such as negative.")
    return list(targets.values())


def _category(flag: str) -> tuple[str, str]:
    value, sign, name = flag.partition("=")
    if not sign:
        raise ArgumentTypeError(f"{flag!r} has no '='; write VALUE=NAME, as in positive=LABEL_1")
    return value.strip(), name


def _number(value: str) -> float:
    number = parse_number(value)
    if number is None:
        raise ArgumentTypeError(f"{value!r} is not a number; give one such as 0.4")
    return number
