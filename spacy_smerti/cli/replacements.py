"""What `smerti replace` is to put in: entities, swaps or a glossary."""

from argparse import Namespace
from collections.abc import Sequence

from ..core.errors import SmertiError
from ..core.settings import Glossary, Settings
from ..core.swaps import Swap, read_swaps, refuse_entity
from ..files import RowReader, read_rows
from ..files.formats import format_from_name
from ..files.reader import STANDARD_STREAM
from ..files.rows import blaming, is_blank, is_unset, plain_name
from ..jobs.paths import check_paths

# Every row is run once for each entity, so a longer list is more likely the wrong file.
MAX_ENTITIES = 10_000
_GLOSSARY_FIX = 'Give a table with the columns "old" and "new".'


def read_entities(options: Namespace) -> list[str]:
    entities = [entity.strip() for entity in options.entity]
    if not all(entities):
        raise SmertiError("--entity is empty. Give a word or a phrase.")
    if options.entities_file is not None:
        _check_second_input(options.entities_file, "entities", options)
        entities += _read_entities_file(options.entities_file)
    return list(dict.fromkeys(entities))


def _read_entities_file(path: str) -> list[str]:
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


def read_swap_flags(options: Namespace, entities: Sequence[str]) -> tuple[Swap, ...]:
    refuse_entity({"swaps": options.swap, "entity": next(iter(entities), None), "instead_of": options.instead_of})
    swaps = [flag.partition("=") for flag in options.swap]
    for old, sign, _ in swaps:
        if not sign:
            raise SmertiError(f"--swap {old!r} has no '='. Write OLD=NEW, as in --swap husband=wife.")
    pronouns = {}
    for flag in options.pronouns:
        new, _, given = map(str.strip, flag.rpartition("="))
        if not given or new not in (words.strip() for *_, words in swaps):
            raise SmertiError(
                f"--pronouns {flag!r} names no swap's new words, or no pronouns. "
                "Write NEW=PRONOUNS, as in --swap John=Aisha --pronouns Aisha=she."
            )
        pronouns[new] = given
    return read_swaps([{"old": old, "new": new, "pronouns": pronouns.get(new.strip())} for old, _, new in swaps])


def read_glossary(options: Namespace) -> dict[str, str]:
    path, glossary = options.glossary, Glossary()
    _check_second_input(path, "glossary", options)
    try:
        reader = RowReader(path, text_fields=["old"])
    except SmertiError as error:
        # The reader's own advice is for the input's flags.
        cause, is_for_flags, _ = str(error).partition(" Name the text's column")
        raise SmertiError(f"{cause} {_GLOSSARY_FIX}" if is_for_flags else cause) from None
    with reader:
        if reader.header:
            reader.header.refuse_repeats(["new"])
        for row in reader:
            with blaming(path, row):
                # A spreadsheet stores a term such as 747 as a number.
                old, new = (str(cell) if type(cell) is int else cell for cell in map(row.get, ("old", "new")))
                if row.problem and type(row.get("old")) is not int:
                    raise SmertiError(f"{row.problem}. {_GLOSSARY_FIX}")
                if is_blank(old) or is_blank(row.given("new")):
                    raise SmertiError(f"the old or the new term is missing. {_GLOSSARY_FIX}")
                glossary.add(old, new)
    if not glossary:
        raise SmertiError(f"{path} has no terms. {_GLOSSARY_FIX}")
    return glossary


def _check_second_input(path: str, content: str, options: Namespace) -> None:
    if path == options.input == STANDARD_STREAM:
        raise SmertiError(f"Standard input can't hold both the texts and the {content}. Put one in a file.")
    check_paths([path], options.output or STANDARD_STREAM, options.html)
