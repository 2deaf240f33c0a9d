"""The glossary that `--glossary` gives."""

from argparse import Namespace

from ..core.errors import SmertiError
from ..core.settings import Glossary
from ..files import RowReader
from ..files.reader import STANDARD_STREAM
from ..files.rows import blaming, is_blank
from ..jobs.paths import check_paths

_FIX = 'Give a table with the columns "old" and "new".'


def read_glossary(options: Namespace) -> dict[str, str]:
    path, glossary = options.glossary, Glossary()
    if path == options.input == STANDARD_STREAM:
        raise SmertiError("Standard input can't hold both the texts and the glossary. Put one in a file.")
    check_paths([path], options.output or STANDARD_STREAM, options.html)
    try:
        reader = RowReader(path, text_fields=["old"])
    except SmertiError as error:
        # The reader's own advice is for the input's flags.
        cause, is_for_flags, _ = str(error).partition(" Name the text's column")
        raise SmertiError(f"{cause} {_FIX}" if is_for_flags else cause) from None
    with reader:
        if reader.header:
            reader.header.refuse_repeats(["new"])
        for row in reader:
            with blaming(path, row):
                # A spreadsheet stores a term such as 747 as a number.
                old, new = (str(cell) if type(cell) is int else cell for cell in map(row.get, ("old", "new")))
                if row.problem and type(row.get("old")) is not int:
                    raise SmertiError(f"{row.problem}. {_FIX}")
                if is_blank(old) or is_blank(row.given("new")):
                    raise SmertiError(f"the old or the new term is missing. {_FIX}")
                glossary.add(old, new)
    if not glossary:
        raise SmertiError(f"{path} has no terms. {_FIX}")
    return glossary
