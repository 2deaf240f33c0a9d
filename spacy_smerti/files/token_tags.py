"""Rows of `tokens` and `ner_tags`: as `Doc`s, and back in the row's own tag scheme."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from ..core.errors import SmertiError
from .rows import Row, with_text

if TYPE_CHECKING:
    from spacy.tokens import Doc

TOKENS, TAGS = "tokens", "ner_tags"
TAG = re.compile(r"O|[BIESLU]-\S+")
_AS_IOB = {"S": "B", "U": "B", "E": "I", "L": "I"}


def with_doc(row: Row, names: Sequence[str] = ()) -> Row:
    """The row with its text and its `Doc`. `names` are the tags that numbers stand for."""
    from spacy.tokens import Doc
    from spacy.vocab import Vocab

    words = row.fields.get(TOKENS)
    if row.problem:
        raise SmertiError(f"{row.problem}.")
    if not isinstance(words, list) or not all(isinstance(word, str) and word for word in words):
        raise SmertiError(f'"{TOKENS}" is not a list of words. Give JSON Lines or Parquet that holds such lists.')
    tags = [_AS_IOB.get(tag[0], tag[0]) + tag[1:] for tag in named_tags(row, names)]
    doc = Doc(Vocab(), words, [index + 1 < len(words) for index in range(len(words))], ents=tags)
    checked = with_text(Row(row.line, {"text": doc.text}), ["text"])
    if checked.problem:
        raise SmertiError(f"{checked.problem}.")
    return replace(row, text=doc.text, doc=doc)


def named_tags(row: Row, names: Sequence[str]) -> list[str]:
    tags = row.fields.get(TAGS)
    if not isinstance(tags, list) or len(tags) != len(row.fields[TOKENS]):
        raise SmertiError(f'"{TAGS}" is not a list with a tag for each token. Mend the row, or leave it out.')
    for tag in tags:
        if type(tag) is int and not 0 <= tag < len(names):
            raise SmertiError(f"the tag {tag} has no name. Name them all in order, as in --tag-names O,B-PER,I-PER.")
        name = names[tag] if type(tag) is int else tag
        if not (isinstance(name, str) and TAG.fullmatch(name)):
            raise SmertiError(f"{name!r:.60} is no entity tag. Give tags such as O, B-PER and I-PER.")
    return [names[tag] if type(tag) is int else tag for tag in tags]


def retagged(row: Row, doc: Doc | None, names: Sequence[str]) -> dict[str, Any]:
    """The columns in which a version's `doc` differs from its row; for an original, the same ones as they are."""
    own = {key: value for key, value in row.fields.items() if key == "text" or isinstance(value, list)}
    if doc is None:
        return own
    old = named_tags(row, names)
    schemes = zip(_in_each_scheme(with_doc(replace(row, problem=None), names).doc), _in_each_scheme(doc), strict=True)
    _, tags = max(schemes, key=lambda pair: sum(map(str.__eq__, old, pair[0])))
    is_numbered = type(row.fields[TAGS][0]) is int
    if is_numbered and (unnamed := set(tags) - set(names)):
        raise SmertiError(f"The tag {min(unnamed)} has no number. Add it at the end of --tag-names.")
    # Any other list, such as pos_tags, describes the old tokens.
    new = {key: doc.text if key == "text" else None for key in own}
    return new | {TOKENS: [token.text for token in doc], TAGS: [names.index(t) if is_numbered else t for t in tags]}


def iob_tags(doc: Doc) -> list[str]:
    """These formats have no unknown tag. A word that took an "O" token's place is "O" again."""
    return [f"{token.ent_iob_}-{token.ent_type_}" if token.ent_type_ else "O" for token in doc]


def _in_each_scheme(doc: Any) -> list[list[str]]:
    """IOB2, IOB1, BILUO and BIOES. Any row with an entity tells which it has, so no file is read ahead."""
    from spacy.training import iob_to_biluo

    iob = iob_tags(doc)
    iob1 = [tag if tag == "O" or last[2:] == tag[2:] else f"I{tag[1:]}" for last, tag in pairwise(["O", *iob])]
    biluo = iob_to_biluo(iob)
    return [iob, iob1, biluo, [{"U": "S", "L": "E"}.get(tag[0], tag[0]) + tag[1:] for tag in biluo]]


def with_whole_words(doc: Doc) -> Doc:
    """An entity keeps the tokens that its corpus gave it, such as "Guinea-Bissau", which spaCy would split."""
    with doc.retokenize() as retokenizer:
        for entity in doc.ents:
            for word in re.finditer("[^ ]+", entity.text):
                span = doc.char_span(entity.start_char + word.start(), entity.start_char + word.end())
                if span is not None and len(span) > 1:
                    retokenizer.merge(span)
    return doc
