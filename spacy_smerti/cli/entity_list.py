"""The entities that `--entity` and `--entities-file` give."""

from argparse import Namespace

from ..core.errors import SmertiError
from ..core.settings import Settings
from ..files import read_rows
from ..files.formats import format_from_name
from ..files.reader import STANDARD_STREAM
from ..files.rows import blaming, is_unset, plain_name
from ..jobs.paths import check_paths

# Every row is run once for each entity, so a longer list is more likely the wrong file.
MAX_ENTITIES = 10_000


def read_entities(options: Namespace) -> list[str]:
    entities = [entity.strip() for entity in options.entity]
    if not all(entities):
        raise SmertiError("--entity is empty. Give a word or a phrase.")
    if options.entities_file is not None:
        if options.entities_file == options.input == STANDARD_STREAM:
            raise SmertiError("Standard input can't hold both the texts and the entities. Put one in a file.")
        check_paths([options.entities_file], options.output or STANDARD_STREAM, options.html)
        entities += _read_file(options.entities_file)
    return list(dict.fromkeys(entities))


def _read_file(path: str) -> list[str]:
    entities = []
    is_list = format_from_name(path) == "text"
    for row in read_rows(path, text_fields=["entity"], format="text" if is_list else None):
        with blaming(path, row):
            if row.problem:
                raise SmertiError(f"{row.problem}.")
            Settings(entity=row.text.strip())
        is_heading = is_list and row.line == 1 and plain_name(row.text) == "entity"
        if not is_unset(row.text) and not is_heading:
            entities.append(row.text.strip())
        if len(entities) > MAX_ENTITIES:
            raise SmertiError(f"{path} has more than {MAX_ENTITIES:,} entities. Split it, and run a job for each part.")
    if not entities:
        raise SmertiError(f"{path} has no entities. Write one on each line.")
    return entities
