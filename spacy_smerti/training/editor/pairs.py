"""A user's own pairs, such as the rows that `smerti keep` writes."""

from collections import defaultdict
from pathlib import Path

from ...core.diffing import diff_edits
from ...core.edits import splice
from ...core.errors import SmertiError
from ...core.swaps import find_words
from ...core.tokens import DETERMINERS, WORD
from ...english.words.lexicon import look_up
from ...files import Row, read_rows
from .lessons import Pair

# The editor reads a passage at a time, so it learns nothing from a longer text.
MAX_WORDS = 100
_COLUMNS = "Each row needs text, replaced, and entity or replacement_entity."


def read_pairs(path: Path, encoding: str | None = None) -> tuple[list[list[Pair]], list[str]]:
    """The pairs of each text, and why each other row was skipped."""
    texts, skipped = defaultdict[str, list[Pair]](list), []
    for row in read_rows(path, text_fields=["text"], encoding=encoding):
        try:
            pair = _pair(row)
            texts[row.text].append(pair)
        except SmertiError as error:
            skipped.append(f"line {row.line}: {error}")
    if not texts:
        raise SmertiError(f"{path} has no pair to learn from{''.join(f' ({why})' for why in skipped[:1])}. {_COLUMNS}")
    return list(texts.values()), skipped


def _pair(row: Row) -> Pair:
    entity, replaced = row.given("replacement_entity") or row.given("entity"), row.given("replaced")
    if row.problem or not isinstance(entity, str) or not isinstance(replaced, str):
        raise SmertiError(row.problem or "it lacks the entity or the new text")
    if len(row.text.split()) > MAX_WORDS:
        raise SmertiError(f"the text has more than {MAX_WORDS} words")
    return make_pair(row.text, entity.strip(), replaced, str(row.given("instead_of") or ""))


def make_pair(text: str, entity: str, replaced: str, old: str = "") -> Pair:
    """Unless it is given, the old entity is what stood where the new one first stands. An unchanged text has none."""
    if replaced == text:
        return Pair(text, entity)
    words = [word for word in WORD.findall(entity.lower()) if word not in DETERMINERS]
    lemmas = {lemma for word in words for lemma in look_up(word).lemmas}
    placed = [
        edit
        for edit in diff_edits(text, replaced)
        if any(lemmas & look_up(word).lemmas for word in WORD.findall(edit.text.lower()))
    ]
    if not placed:
        raise SmertiError("the new text doesn't bring in the entity")
    own = [placed[0], *placed[1 : len(words)]]
    end = max(edit.end for edit in own if not text[own[0].end : edit.start].strip())
    found = next(find_words(old, text), None) if old else None
    if not (old := found[0] if found else text[own[0].start : end].strip()):
        raise SmertiError("the entity replaces no words")
    return Pair(text, entity, old, splice(text, placed), replaced)
