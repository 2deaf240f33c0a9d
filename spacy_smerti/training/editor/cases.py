"""Reading the labelled cases that the shipped adapter learnt from. `editor/README.md` gives their format."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import srsly

from ...core.edits import Edit, splice
from ...core.errors import SmertiError
from ...english.words.articles import indefinite_article
from ...english.words.casing import apply_case
from ..open_corpora import read_open_corpus
from ..sources import read_records
from .lessons import Pair

_CORPORA = ("cebab", "product_reviews", "headlines")
_ARTICLE = re.compile(r"\b([Aa])n? $")


def text_key(text: str) -> str:
    """What stands for a public text, however it is spaced or cased."""
    return hashlib.sha256(re.sub(r"\W", "", text.lower()).encode()).hexdigest()[:8]


def public_texts(folder: Path, requests: Path) -> dict[str, str]:
    """The open corpora in `folder` and CLINC150's `requests`, by their keys."""
    if not requests.is_file():
        raise SmertiError(f"There is no {requests}. Run `spacy project assets --extra`.")
    if requests.suffix == ".json":
        texts = [text for split in srsly.read_json(requests).values() for text, _ in split]
    else:
        texts = [record.text for record in read_records(requests)]
    texts += [record.text for name in _CORPORA for record in read_open_corpus(name, folder)]
    return {text_key(text): " ".join(text.split()) for text in reversed(texts)}


def gap_texts(path: Path) -> dict[str, str]:
    """GAP's paragraphs by their keys, from its own table or from JSONL."""
    if not path.is_file():
        raise SmertiError(f"There is no {path}. Run `spacy project assets --extra`.")
    if path.suffix == ".tsv":
        texts = [line.split("\t")[1] for line in path.read_text("utf-8").strip().split("\n")[1:]]
    else:
        texts = [row["text"] for row in srsly.read_jsonl(path)]
    return {text_key(text): text for text in texts}


def read_cases(path: Path, public: Mapping[str, str]) -> Iterator[list[Pair]]:
    """The pairs of each text. `public` has the public texts by their keys."""
    return ([read_case(text, line) for line in lines] for text, lines in blocks_of(path, public))


def blocks_of(path: Path, public: Mapping[str, str]) -> Iterator[tuple[str, list[str]]]:
    """Each text, and the lines of its cases."""
    for head, *lines in (block.splitlines() for block in re.split(r"(?m)^(?=[#@])", path.read_text("utf-8"))[1:]):
        yield named_text(head, public) if head[0] == "@" else head[2:], list(filter(None, lines))


def named_text(name: str, public: Mapping[str, str]) -> str:
    """After the "@" stands a public text's key, or those of several sentences with "+" between."""
    keys = name[1:].split("+")
    if not public.keys() >= set(keys):
        raise SmertiError(f"A case labels the text {name}, which no corpus has. Run `spacy project assets --extra`.")
    return " ".join(public[key] for key in keys)


def read_case(text: str, line: str) -> Pair:
    (old, entity), *changes = ([side.strip() for side in field.split(">")] for field in line.split("|"))
    entity, _, form = (part.strip() for part in entity.partition("="))
    if old == "-":
        return Pair(text, entity)
    mentions = list(find_spelt(old, text, re.IGNORECASE))
    swaps = [Edit(*match.span(), _cased(form or entity, match), "entity") for match in mentions]
    fills = [Edit(*match.span(), new, "fill") for stale, new in changes for match in find_spelt(stale, text)]
    if not mentions or len(fills) != len(changes):
        raise SmertiError(f"The case {line!r} doesn't fit its text. Name words that stand there, and a stale one once.")
    return Pair(text, entity, mentions[0][0], _edited(text, swaps), _edited(text, sorted(swaps + fills)))


def find_spelt(words: str, text: str, flags: int = 0) -> Iterator[re.Match[str]]:
    start, end = r"(?<!\w)" * words[0].isalnum(), r"(?!\w)" * words[-1].isalnum()
    return re.finditer(start + re.escape(words) + end, text, flags)


def _cased(entity: str, old: re.Match[str]) -> str:
    text = old.string
    if not old[0][0].isupper():
        return entity
    if text.isupper() or not any(word.islower() for word in re.findall(r"\b\w{5,}", text)):
        return apply_case(entity, "upper" if text.isupper() else "title")
    return apply_case(entity, "sentence") if re.search(r"(^|[.!?])\W*$", text[: old.start()]) else entity


def _edited(text: str, edits: Sequence[Edit]) -> str:
    """With "a" or "an" as each edit needs."""
    mended: list[Edit] = []
    for edit in edits:
        if article := _ARTICLE.search(text, mended[-1].end if mended else 0, edit.start):
            mended.append(Edit(*article.span(), f"{article[1]}{indefinite_article(edit.text)[1:]} ", "grammar"))
        mended.append(edit)
    return splice(text, mended)
