"""A text as the baselines see it: runs of whole, tagged words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from spacy.language import Language

from ...core.errors import SmertiError
from ...english.grammar.text import Text
from ...english.grammar.visible_words import read_texts

_TAGGING = ("tok2vec", "transformer", "curated_transformer", "tagger")


class Word(NamedTuple):
    lower: str
    tag: str
    # Noun, verb, adjective or adverbial; empty for a function word.
    kind: str
    position: int


# Words with only spaces between them. Punctuation, numbers, contractions, hyphens and protected text end a run.
Run = Sequence[Word]
Line = Sequence[Run]


def runs_of(text: Text) -> list[Run]:
    runs: list[list[Word]] = []
    for token in text.doc:
        if token.is_alpha and text.is_free(token) and not text.is_hyphenated(token):
            if not runs or runs[-1][-1].position != token.i - 1:
                runs.append([])
            kind = text.kind(token) if text.is_content(token) else None
            runs[-1].append(Word(text.lower[token.i], text.tags[token.i], kind or "", token.i))
    return list(runs)


def words_of(line: Line) -> list[Word]:
    return [word for run in line for word in run]


def tag_lines(nlp: Language, texts: Iterable[str]) -> Iterator[Line]:
    factories = {name: nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}
    if "tagger" not in factories.values():
        raise SmertiError("The pipeline has no tagger, so it can't tell nouns from verbs. Use en_core_web_sm.")
    unneeded = [name for name, factory in factories.items() if factory not in _TAGGING]
    return (runs_of(*read_texts([doc])) for doc in nlp.pipe(texts, disable=unneeded, batch_size=128))


def commonest_kinds(uses: Iterable[tuple[str, str]]) -> dict[str, str]:
    """From each use of a word with its kind there, the kind that the word most often has."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for word, kind in uses:
        counts[word][kind] += 1
    return {word: kinds.most_common(1)[0][0] for word, kinds in counts.items()}
