"""NLTK's WordNet: finding it, a word's sense, and how similar two senses are."""

import io
import os
import warnings
from functools import cache, lru_cache
from typing import Any

from ...core.errors import SmertiError

POS_OF_KIND = {"noun": "n", "verb": "v", "adjective": "a"}
_LEXICOGRAPHER_FILES = 45
CACHED_PAIRS = 2**16
MISSING = (
    "WordNet is missing. Get it with `python -m nltk.downloader wordnet`, or install Debian's wordnet-base and copy "
    "/usr/share/wordnet into ~/nltk_data/corpora/."
)


def find_wordnet() -> Any:
    import nltk

    for resource in ("corpora/wordnet/", "corpora/wordnet.zip/wordnet/"):
        try:
            return nltk.data.find(resource)
        except LookupError:
            continue
    raise SmertiError(MISSING)


@cache
def _reader(process: int) -> Any:
    """One for each process: a forked worker would share its parent's place in the open files."""
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class DebianWordNet(WordNetCorpusReader):
        """Does without the two files that Debian leaves out. Neither bears on similarity."""

        def open(self, file: str) -> Any:
            if file == "lexnames":
                return io.StringIO("".join(f"{number} {number} 0\n" for number in range(_LEXICOGRAPHER_FILES)))
            return super().open(file)

        def map_wn(self, version: str = "wordnet") -> None:
            return None

    root = find_wordnet()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        try:
            return DebianWordNet(root, None)
        except OSError as error:
            raise SmertiError(f"{root} is incomplete, so {MISSING}") from error


def load_wordnet() -> Any:
    return _reader(os.getpid())


def sense(word: str, kind: str) -> Any:
    """The first synset, or `None`. NLTK tries the word itself, and then what Morphy makes of it."""
    return next(iter(load_wordnet().synsets(word, POS_OF_KIND[kind])), None)


@lru_cache(CACHED_PAIRS)
def similarity(word: str, kind: str, other: str, other_kind: str) -> float:
    """Path similarity, or 0 where there is no path.

    Verbs and adjectives have no common root, so one is supposed, which also joins them to the nouns. From a noun none
    is, as in the NLTK of the paper's time: that is why GWN-STEM equals NWN-STEM on nouns.
    """
    first, second = sense(word, kind), sense(other, other_kind)
    if first is None or second is None:
        return 0.0
    return first.path_similarity(second, simulate_root=kind != "noun") or 0.0
