"""Picking the test entities of a data set, by the paper's procedure."""

import logging
import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from ..core.errors import SmertiError
from ..english.words.lexicon import frequency, is_offensive, valence
from ..english.words.measuring import entity_phrases
from ..papers.stem.lines import Line, commonest_kinds, words_of
from ..training.open_corpora import FOLDER

logger = logging.getLogger("spacy_smerti")

# The paper's numbers.
FREQUENT_SHARE = 0.1
WORDS_PER_KIND = 10
PHRASES = {"noun": 3, "verb": 1, "adjective": 1}
# A word more frequent than this in English ("thing", "want") says too little to be a topic.
MAX_FREQUENCY = 3e-4
LEXICON = FOLDER / "opinion_lexicon.zip"


def pick_entities(
    lines: Sequence[Line], is_opinion: Callable[[str], bool], per_kind: int = WORDS_PER_KIND
) -> Iterator[tuple[str, str, int]]:
    """Each entity with its part of speech, or "phrase", and its count. A small corpus gives fewer."""
    usual_kinds = commonest_kinds((word.lower, word.kind) for line in lines for word in words_of(line))
    counts: dict[tuple[str, bool], Counter[str]] = defaultdict(Counter)
    for line in lines:
        for run in line:
            for kind, words in entity_phrases(run):
                if len(words) > 1 or usual_kinds[words[0].lower] == kind:
                    counts[kind, len(words) > 1][" ".join(word.lower for word in words)] += 1
    total = sum(len(run) for line in lines for run in line)
    wanted = [(kind, False, per_kind) for kind in PHRASES] + [(kind, True, n) for kind, n in PHRASES.items()]
    for kind, is_phrase, number in wanted:
        listed = counts[kind, is_phrase]
        frequent = [entity for entity, _ in listed.most_common(math.ceil(FREQUENT_SHARE * len(listed)))]
        usable = [entity for entity in frequent if _is_usable(entity, kind, usual_kinds, is_opinion)]
        if not is_phrase:
            usable.sort(key=lambda entity: -_strength(entity, listed[entity] / total))
        yield from ((entity, "phrase" if is_phrase else kind, listed[entity]) for entity in usable[:number])


def _is_usable(entity: str, kind: str, usual_kinds: dict[str, str], is_opinion: Callable[[str], bool]) -> bool:
    words = entity.split()
    may_not_opine = [word for word in words if kind != "noun" or usual_kinds[word] != "noun"]
    if any(map(is_opinion, may_not_opine)) or "not" in words or any(map(is_offensive, words)):
        return False
    return len(entity) > 2 and min(map(frequency, words)) <= MAX_FREQUENCY


def _strength(word: str, share: float) -> float:
    """The paper's authors judged "strong meaning" by eye. Here it is being far more frequent than in English."""
    return share * math.log(share / frequency(word))


def opinion_words(path: Path | None) -> Callable[[str], bool]:
    """Hu and Liu's lexicon as NLTK packs it, or a list with a word on each line."""
    if path is None and not LEXICON.is_file():
        logger.warning(
            "Hu and Liu's opinion lexicon is not at %s, so VADER's takes its place. "
            "`spacy project assets --extra` fetches it.",
            LEXICON,
        )
        return lambda word: bool(valence(word))
    path = path or LEXICON
    try:
        if path.suffix == ".zip":
            with ZipFile(path) as archive:
                data = b"\n".join(archive.read(name) for name in archive.namelist() if name.endswith("-words.txt"))
        else:
            data = path.read_bytes()
    except (OSError, BadZipFile) as error:
        raise SmertiError(f"Can't read the opinion lexicon {path}: {error}. Fetch it again.") from error
    words = frozenset(re.findall(r"^([^;\s]+)\s*$", data.decode("utf-8-sig", "replace").lower(), re.MULTILINE))
    if not words:
        raise SmertiError(f"{path} has no words. Give opinion_lexicon.zip, or a list with a word on each line.")
    return words.__contains__
