"""The words that an exchange may rewrite, what may take their place, and the repairs that follow a fill."""

from collections.abc import Sequence

from spacy.tokens import Span, Token

from ...core.edits import Edit, Ranges
from ...core.tokens import offsets, span_at
from ..words.lexicon import FUNCTION_WORDS, NEGATIONS, carries_sentiment, look_up, valence
from ..words.opposites import senses
from ..words.people import nouns, singular
from ..words.readings import Reading
from ..words.wordlists import NUMBERS, word_set
from .placing import place
from .seams import mend_seams
from .slots import Slot
from .text import QUANTITY_LABELS, Text

# From this valence on, a word is a verdict and not a description: "great" is, and "sweet" is not.
VERDICT = 2.1
# Those that a noun or a verb selects. The others mean something of their own: "without", "after".
PLAIN_PREPOSITIONS = word_set("in on at to from of for with by into")
_BELONGING_LABELS = ("NORP", "LANGUAGE")
_DEFINITE = word_set("the its their")
NEVER_WRITTEN = FUNCTION_WORDS | NEGATIONS | NUMBERS


def is_rewritable(text: Text, token: Token) -> bool:
    """Whether it is a word of the topic, as numbers, dates, negations and verdicts are not."""
    if not text.is_content(token) or text.kind(token) == "adverbial" or not token.is_ascii:
        return False
    is_quantity = token.ent_type_ in QUANTITY_LABELS and (token.dep_ == "npadvmod" or not _is_unit(token))
    return not (is_quantity or is_verdict(text, token) or text.is_hyphenated(token))


def is_verdict(text: Text, token: Token) -> bool:
    is_praise_or_blame = any(sense.tag == "JJ" and not sense.is_weak for sense in senses().get(token.lower_, ()))
    return (is_praise_or_blame or abs(valence(token.lower_)) >= VERDICT) and text.kind(token) != "noun"


def _is_unit(token: Token) -> bool:
    return token.ent_type_ in ("MONEY", "QUANTITY") and token.pos_ == "NOUN"


def is_plain_word(text: Text, token: Token) -> bool:
    """Whether even a small model may rewrite it: it is no name, has no sentiment, and stands under no negation."""
    is_name = text.is_name(token) or (not token.is_lower and text.case_at(token) == "as_given")
    is_special = is_name or token.ent_type_ in QUANTITY_LABELS or carries_sentiment(token.lower_)
    return is_rewritable(text, token) and not is_special and not _is_negated(text, token)


def _is_negated(text: Text, token: Token) -> bool:
    # "Doesn't work" and "can't wait" owe their sentiment to the verb.
    return text.kind(token) != "noun" and not NEGATIONS.isdisjoint(text.lower[max(0, token.i - 2) : token.i])


def is_place_or_person(text: Text, token: Token) -> bool:
    """Or a nationality, unless it is said of a thing, as in "Italian food"."""
    if token.ent_type_ == "NORP":
        described = token.head.head if token.head.dep_ == "compound" else token.head
        return singular(described.text) not in nouns("thing")
    return token.ent_type_ in ("GPE", "LOC", "PERSON") and text.is_name(token)


def is_proper(text: Text, token: Token) -> bool:
    """A name, or a word such as "Spanish"."""
    is_capitalised = not token.is_lower and text.case_at(token) == "as_given"
    return text.is_name(token) or token.ent_type_ in _BELONGING_LABELS or is_capitalised


def describe_word(text: Text, token: Token, mentions: Sequence[Span]) -> dict[str, float]:
    """The features of a word, beside the mentions near it, that need no model."""
    is_earlier = not any(mention.start < token.i for mention in mentions)
    return {
        "noun": text.kind(token) == "noun",
        "verb": text.kind(token) == "verb",
        "name": is_proper(text, token),
        "earlier": is_earlier,
        "tied": any(token.i in tied_to(mention) for mention in mentions),
        "in_compound": any(token.head in mention or mention.root.head == token for mention in mentions)
        and any(0 in (mention.start - token.i - 1, token.i - mention.end) for mention in mentions),
        "modifier": token.dep_ == "compound",
        # "The crust" leans on something that was named, and "a salad" doesn't.
        "definite": any(word.lower_ in _DEFINITE for word in token.lefts),
        "object": token.dep_ == "dobj",
        "same_sentence": any(token.sent == mention.root.sent for mention in mentions) if text.is_parsed else True,
        "commonness": look_up(token.lower_).log_frequency,
        "valence": abs(valence(token.lower_)),
    }


def tied_to(mention: Span) -> list[int]:
    """The words that a mention describes or governs, and those that describe or govern it."""
    root = mention.root
    dependents = [word for child in root.children for word in (child.children if child.dep_ == "prep" else [child])]
    described = {"nsubj": ("acomp", "attr"), "acomp": ("nsubj",), "attr": ("nsubj",)}.get(root.dep_, ())
    return [word.i for word in (root.head, *dependents, *(w for w in root.head.children if w.dep_ in described))]


def is_compound(first: Token, second: Token) -> bool:
    return first.dep_ == "compound" and first.head == second and first.i + 1 == second.i


def keeps_sentiment(word: str, old: str) -> bool:
    feeling, old_feeling = valence(word), valence(old)
    return word not in NEGATIONS and feeling * old_feeling >= 0 and abs(feeling) < max(VERDICT, abs(old_feeling))


def with_fills(text: Text, edits: Sequence[Edit], fills: Sequence[Edit], *, repairs: bool = True) -> list[Edit]:
    """Sorted edits, with fills and the repairs that those need. A fill wins over an earlier repair of its place."""
    filled = Ranges(fill[:2] for fill in fills)
    merged = [edit for edit in edits if not filled.overlaps(*edit[:2])] + list(fills)
    for repair in (repair for fill in fills if repairs for repair in _repairs(text, fill)):
        clashes = any(_clash(repair, edit) for edit in merged)
        merged += [] if clashes or text.fixed.overlaps(*repair[:2]) else [repair]
    return mend_seams(text, sorted(merged))


def _clash(first: Edit, second: Edit) -> bool:
    return first[:2] == second[:2] or (first.start < second.end and second.start < first.end)


def _repairs(text: Text, fill: Edit) -> list[Edit]:
    span = span_at(text.doc, fill[:2])
    head, (*before, last) = span[-1], fill.text.split() or [""]
    if not last or offsets(span) != fill[:2] or text.kind(head) != "noun" or is_proper(text, head):
        return []
    if head.dep_ == "compound" or span[0].dep_ == "det":
        return []
    reading = Reading("noun", "", "".join(f"{word} " for word in before), last.lower(), "", 0.0, keeps_number=True)
    return place(text, Slot(span, span, head), reading)[1:]
