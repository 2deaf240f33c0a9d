"""`smerti replace`."""

from argparse import ArgumentTypeError, Namespace
from typing import IO, Any

from ..core.errors import SmertiError
from ..core.settings import PRESETS, Settings
from ..files import parse_number, read_rows
from ..files.formats import format_from_name
from ..files.reader import STANDARD_STREAM
from ..files.rows import plain_name
from ..jobs.paths import check_paths
from ..jobs.replace import ReplaceTask
from .files import add_file_options
from .tasks import add_pipeline_options, add_task_command, check_options, protect_setting, run_task

# Every row is run once for each entity, so a longer list is more likely the wrong file.
MAX_ENTITIES = 10_000
_SETTING_FLAGS = ("instead_of", "mask_rate", "similarity_threshold", "preset", "n_variants", "seed")


def add_command(commands: Any) -> None:
    summary = (
        "Put a new entity in a text, or in each row of a file, and rewrite the words that depended on the old one."
    )
    parser = add_task_command(commands, "replace", summary, "--entity X", run)
    add = parser.add_argument_group("the exchange").add_argument
    add("--entity", action="append", default=[], metavar="X", help="the new word or phrase; repeat it for several")
    add("--entities-file", metavar="FILE", help='more of them: one a line, or a table with a column "entity"')
    add("--instead-of", metavar="WORDS", help="the words to replace, in place of the automatic choice")
    add("--mask-rate", type=_number, metavar="R", help="the largest share of other words to rewrite (default: 0.4)")
    add("--similarity-threshold", type=_number, metavar="S", help="how related a word must be to be rewritten")
    add("--preset", choices=PRESETS, help="fast trades quality for speed; paper is the published method")
    add("--n-variants", type=int, metavar="N", help="the most distinct rewrites to make of each text (default: 1)")
    add("--seed", type=int, metavar="N", help="picks the variants (default: 0)")
    add_pipeline_options(add, "smerti")
    add_file_options(parser)


def run(options: Namespace, results: IO[bytes]) -> None:
    check_options(options)
    settings = {name: value for name in _SETTING_FLAGS if (value := getattr(options, name)) is not None}
    task = ReplaceTask(_entities(options), settings | protect_setting(options), options.pipeline, options.gpu_id)
    run_task(task, options, results)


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
