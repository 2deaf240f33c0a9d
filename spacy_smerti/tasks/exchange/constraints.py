"""Which words the editor may change, and what it may write in their place. It has learnt what else to spare."""

import re

from spacy.tokens import Span, Token

from ...core.candidates import Request
from ...core.edits import Ranges
from ...core.tokens import ARTICLES, offsets
from ...english.grammar.facts import find_quantities, kind_of_fact
from ...english.grammar.rewritable import (
    NEVER_WRITTEN,
    PLAIN_PREPOSITIONS,
    is_place_or_person,
    is_proper,
    keeps_sentiment,
)
from ...english.grammar.text import Text
from ...english.words.lexicon import RAREST, frequency, is_offensive, look_up
from ...english.words.wordlists import PARTICLES, word_set
from .gaps import free_words, mention_spans

# The small words that follow a noun's number or a word's choice. One gives way only to another.
_SMALL = (
    ARTICLES
    | PLAIN_PREPOSITIONS
    | PARTICLES
    | word_set("this that these those it they them its their is are was were has have")
)


def changeable_words(request: Request[Text]) -> list[Token]:
    text = request.text
    # A time of day may follow a meal. A clock time is a number.
    times = Ranges(offsets(ent) for ent in text.doc.ents if ent.label_ == "TIME" and not any(t.like_num for t in ent))
    facts = Ranges(where for where in find_quantities(text) if not times.covers(*where))
    words = (token for token in free_words(request) if _is_open(text, token))
    if (
        request.goal.islower()
        and not text.is_lower
        and not any(is_proper(text, m.root) for m in mention_spans(request))
    ):
        # Paris belongs to France, but to no hotel, and a sport makes nobody Canadian.
        words = (token for token in words if not is_place_or_person(text, token))
    return [token for token in words if token.is_ascii and not facts.overlaps(*offsets(token))]


def may_replace(old: Span, new: str) -> bool:
    """Whether words bring no number, date, negation, pronoun for a person, obscenity or other sentiment."""
    had, words = {token.lower_ for token in old}, re.findall(r"[\w'’]+", new.lower())
    content = [token.lower_ for token in old if token.lower_ not in _SMALL]
    added = [word for word in words if word not in had and word not in _SMALL]
    if not content or not set(words) - _SMALL:
        return not content and not added and len(words) <= len(old) + 1
    is_time = any(token.ent_type_ == "TIME" for token in old)
    if any(kind_of_fact(word, is_capital_telling=False) not in (None, is_time and "date") for word in added):
        return False
    if any(_is_grammatical(word) or is_offensive(word) or word.endswith(("n't", "n’t")) for word in added):
        return False
    # The editor writes in pieces of words, and may join them into none.
    is_real = all(frequency(word) > RAREST for word in added)
    return is_real and all(any(keeps_sentiment(word, replaced) for replaced in content) for word in added)


def _is_open(text: Text, token: Token) -> bool:
    is_full_verb = token.pos_ == "VERB" and not _is_grammatical(token.lower_)
    return text.is_content(token) or is_full_verb or token.lower_ in _SMALL


def _is_grammatical(word: str) -> bool:
    """The list of function words also has such verbs as "make" and "see"."""
    return word in NEVER_WRITTEN and not any(
        tag.startswith("VB") and lemma not in ("be", "do", "have") for tag, lemma in look_up(word).tags.items()
    )
