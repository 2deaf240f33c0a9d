"""A user's own pairs, such as the rows that `smerti keep` writes."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from ...core.categories import SENTIMENTS
from ...core.diffing import diff_edits
from ...core.edits import splice
from ...core.errors import SmertiError
from ...core.swaps import find_words
from ...core.tokens import DETERMINERS, WORD
from ...english.words.lexicon import look_up
from ...files import Row, read_rows
from ...jobs.task_kinds import TARGET_COLUMN
from ...review.entries import LABEL_COLUMN
from ...tasks.sentiment.by_editor.prompt import NONE, SAME
from .flips import Flip
from .lessons import Pair

# The editor reads a passage at a time, so it learns nothing from a longer text.
MAX_WORDS = 100
_COLUMNS = "Each row needs text, replaced, and entity or replacement_entity; or else text, rewritten and target."
_TARGET_COLUMNS = (TARGET_COLUMN, LABEL_COLUMN, "target")


def read_pairs(path: Path, encoding: str | None = None) -> tuple[list[list[Any]], list[str]]:
    """The exchanges or the flips of each text, whichever come first, and why each other row was skipped."""
    texts, skipped, read = defaultdict[str, list[Pair | Flip]](list), [], None
    for row in read_rows(path, text_fields=["text"], encoding=encoding):
        read = read or (_pair if row.given("replaced") else _flip if row.given("rewritten") else None)
        try:
            if row.problem or len(row.text.split()) > MAX_WORDS or not read:
                long = f"the text has more than {MAX_WORDS} words"
                raise SmertiError(row.problem or (long if read else "it lacks the new text"))
            pair = read(row)
            texts[row.text].append(pair)
        except SmertiError as error:
            skipped.append(f"line {row.line}: {error}")
    if not texts:
        raise SmertiError(f"{path} has no pair to learn from{''.join(f' ({why})' for why in skipped[:1])}. {_COLUMNS}")
    return list(texts.values()), skipped


def _pair(row: Row) -> Pair:
    entity, replaced = row.given("replacement_entity") or row.given("entity"), row.given("replaced")
    if not isinstance(entity, str) or not isinstance(replaced, str):
        raise SmertiError("it lacks the entity or the new text")
    return make_pair(row.text, entity.strip(), replaced, str(row.given("instead_of") or ""))


def _flip(row: Row) -> Flip:
    """An unchanged text has nothing to flip. If it has a label, it had that already."""
    target, rewritten = str(next(filter(None, map(row.given, _TARGET_COLUMNS)), "")), row.given("rewritten")
    if target.strip().lower() not in SENTIMENTS or not isinstance(rewritten, str):
        raise SmertiError("it lacks the new text, or its target is not positive or negative")
    flip = Flip(row.text, target.strip().lower(), " ".join(str(row.given("aspect") or "").split()), rewritten)
    if rewritten != row.text:
        return flip
    if row.given("status") == "no_fit":
        raise SmertiError("its rewrite was declined, and not corrected")
    return flip._replace(rewritten="", finding=SAME if row.given(LABEL_COLUMN) else NONE)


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
