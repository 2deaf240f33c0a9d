"""What the form of a clause says about whether it is an opinion, and about how much a new wording changes."""

from collections import Counter
from importlib.resources import files

from ....core.tokens import TOKEN, WORD
from ....english.grammar.clauses import Clause
from ....english.grammar.cues import is_negator
from ....english.grammar.facts import kind_of_fact
from ....english.grammar.text import Text
from ....english.words.lexicon import FUNCTION_WORDS, look_up, valence
from ....english.words.measuring import stem
from ....english.words.opposites import senses
from ....english.words.readings import likeliest_kind
from ...guards import is_clean
from .verdicts import VERDICTS

_CHARACTERS = ("he", "she", "his", "her", "him", "who")


def example_remarks() -> tuple[list[str], list[str]]:
    """Clauses that are background, and clauses that are opinions."""
    listed = files(__package__).joinpath("remarks.txt").read_text(encoding="utf-8")
    background, opinions = listed.partition("[background]\n")[2].split("\n[opinion]\n")
    return background.splitlines(), opinions.splitlines()


def describe_clause(text: Text, clause: Clause) -> dict[str, float]:
    span = text.doc.char_span(clause.start, clause.end, alignment_mode="expand") or ()
    words = [text.lower[token.i] for token in span]
    tags = [text.tags[token.i] for token in span]
    return {
        "has_particular": text.fixed.overlaps(clause.start, clause.end),
        "has_number": "CD" in tags,
        "has_negation": any(map(is_negator, words)),
        "has_adverb": "RB" in tags,
        "has_predicate": any(token.dep_ in ("acomp", "oprd") for token in span),
        "tells_story": "VBZ" in tags and any(word in _CHARACTERS for word in words),
        "has_subject": bool(clause.subject) or any(token.dep_.startswith("nsubj") for token in span),
        "is_joined": clause.conjunction is not None or text.string.startswith((",", " and"), clause.end),
    }


def describe_rewording(old: str, new: str) -> dict[str, float]:
    before, after = (WORD.findall(reading.lower()) for reading in (old, new))
    old_stems, new_stems = ({stem(word) for word in words} for words in (before, after))
    lost = [word for word in before if stem(word) not in new_stems and _is_content(word)]
    added = [word for word in after if stem(word) not in old_stems and _is_content(word)]
    opposites = {opposite for word in lost for sense in senses().get(word, ()) for opposite in sense.opposites}
    negations = sum(map(_negates, after)) - sum(map(_negates, before))
    repeats = Counter(filter(_is_content, after)) - Counter(before)
    if new in VERDICTS:
        return {"is_verdict": 1.0, "verdict_loses": sum(map(_is_topic, lost)), "verdict_length": len(before)}
    return {
        "lost_nouns": sum(map(_is_topic, lost)),
        "added_nouns": sum(map(_is_topic, added)),
        "lost_words": min(len(lost), 5),
        "added_words": min(len(added), 5),
        "only_adds": not lost and not negations,
        "has_opposite": not opposites.isdisjoint(after),
        "adds_negation": negations > 0,
        "drops_negation": negations < 0,
        "negates_twice": negations > 0 and sum(map(_negates, after)) > 1,
        "repeats": any(after.count(word) > 1 for word in repeats),
        "length": min(len(before), 20),
    }


def may_reword(old: str, new: str) -> bool:
    """The words and marks that are new are plain ones: no fact, obscenity or markup, and none that is made up."""
    known = set(TOKEN.findall(old.lower()))
    added = [match for match in TOKEN.finditer(new) if match[0].lower() not in known]
    return all(
        is_clean(word[0])
        and word[0] not in "!?;"
        and not kind_of_fact(word[0], is_capital_telling=word.start() > 0)
        and (not word[0].isalpha() or look_up(word[0].lower()).log_frequency > -17)
        for word in added
    )


def _negates(word: str) -> bool:
    return is_negator(word) or word.endswith(("n't", "n’t"))


def _is_content(word: str) -> bool:
    return word.isalpha() and word not in FUNCTION_WORDS and not _negates(word)


def _is_topic(word: str) -> bool:
    return likeliest_kind(word) == "noun" and word not in senses() and not valence(word)
