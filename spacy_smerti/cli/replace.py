"""`smerti replace`."""

from argparse import ArgumentTypeError, Namespace
from typing import IO, Any

from ..errors import SmertiError
from ..files import parse_number, read_rows
from ..files.formats import format_from_name
from ..files.reader import STANDARD_STREAM
from ..files.rows import plain_name
from ..jobs.paths import check_paths
from ..jobs.replace import ReplaceTask
from ..settings import PRESETS, Settings
from .files import add_file_options, refuse_file_options, run_file
from .one_text import run_text

# Every row is run once for each entity, so a longer list is more likely the wrong file.
MAX_ENTITIES = 10_000
_SETTING_FLAGS = ("instead_of", "mask_rate", "similarity_threshold", "preset", "n_variants", "seed")


def add_command(commands: Any) -> None:
    summary = (
        "Put a new entity in a text, or in each row of a file, and rewrite the words that depended on the old one."
    )
    usage = '%(prog)s "TEXT" --entity X [options]\n       %(prog)s --input IN --output OUT [--entity X] [options]'
    parser = commands.add_parser("replace", help=summary, description=summary, usage=usage, allow_abbrev=False)
    parser.set_defaults(run=run, stopped="A job that writes to a file goes on from here with --resume.")
    parser.add_argument("text", nargs="?", metavar="TEXT")
    add = parser.add_argument_group("the exchange").add_argument
    add("--entity", action="append", default=[], metavar="X", help="the new word or phrase; repeat it for several")
    add("--entities-file", metavar="FILE", help='more of them: one a line, or a table with a column "entity"')
    add("--instead-of", metavar="WORDS", help="the words to replace, in place of the automatic choice")
    add("--mask-rate", type=_number, metavar="R", help="the largest share of other words to rewrite (default: 0.4)")
    add("--similarity-threshold", type=_number, metavar="S", help="how related a word must be to be rewritten")
    add("--preset", choices=PRESETS, help="fast trades quality for speed; paper is the published method")
    add("--n-variants", type=int, metavar="N", help="the most distinct rewrites to make of each text (default: 1)")
    add("--seed", type=int, metavar="N", help="picks the variants (default: 0)")
    add("--protect-word", action="append", metavar="WORDS", help="a word or phrase that never changes; repeatable")
    add("--protect-ent", action="append", metavar="LABEL", help="likewise an entity label, such as PERSON")
    add("--protect-span", action="append", metavar="KEY", help="likewise a span group")
    add("--pipeline", metavar="NAME_OR_DIR", help="a spaCy pipeline, with or without smerti (default: en_core_web_sm)")
    add("--gpu-id", type=int, metavar="N", help="run on this GPU")
    add("--json", action="store_true", help="write each result as a line of JSON, with its edits and status")
    add_file_options(parser)


def run(options: Namespace, results: IO[bytes]) -> None:
    if (options.text is None) == (options.input is None):
        raise SmertiError('Give either a text, as in smerti replace "TEXT" --entity X, or --input FILE.')
    if options.input is None:
        refuse_file_options(options)
    settings = {name: value for name in _SETTING_FLAGS if (value := getattr(options, name)) is not None}
    protect = {"words": options.protect_word, "ents": options.protect_ent, "spans": options.protect_span}
    if any(protect.values()):
        settings["protect"] = {key: values for key, values in protect.items() if values}
    # As in spaCy's own commands, -1 is the CPU.
    if options.gpu_id is not None and options.gpu_id < 0:
        options.gpu_id = None
    task = ReplaceTask(_entities(options), settings, options.pipeline, options.gpu_id)
    (run_text if options.input is None else run_file)(task, options, results)


def _number(value: str) -> float:
    number = parse_number(value)
    if number is None:
        raise ArgumentTypeError(f"{value!r} is not a number; give one such as 0.4")
    return number


def _entities(options: Namespace) -> list[str]:
    entities = [entity.strip() for entity in options.entity]
    if not all(entities):
        raise SmertiError("--entity is empty. Give a word or a phrase.")
    if options.entities_file is not None:
        if options.entities_file == options.input == STANDARD_STREAM:
            raise SmertiError("Standard input can't hold both the texts and the entities. Put one in a file.")
        check_paths([options.entities_file], options.output or STANDARD_STREAM, options.html)
        entities += _read_entities(options.entities_file)
    return list(dict.fromkeys(entities))


def _read_entities(path: str) -> list[str]:
    entities = []
    is_list = format_from_name(path) == "text"
    for row in read_rows(path, text_fields=["entity"], format="text" if is_list else None):
        try:
            if row.problem:
                raise SmertiError(f"{row.problem}.")
            Settings(entity=row.text.strip())
        except SmertiError as error:
            raise SmertiError(f"{path}, line {row.line}: {error}") from None
        is_heading = is_list and row.line == 1 and plain_name(row.text) == "entity"
        if row.text.strip() and not is_heading:
            entities.append(row.text.strip())
        if len(entities) > MAX_ENTITIES:
            raise SmertiError(f"{path} has more than {MAX_ENTITIES:,} entities. Split it, and run a job for each part.")
    if not entities:
        raise SmertiError(f"{path} has no entities. Write one on each line.")
    return entities
