"""The forms of pronouns, and those that follow a replaced noun in number, or from a thing to a person."""

from collections.abc import Iterator

from spacy.tokens import Span, Token

from ...core.candidates import Doubt
from ...core.edits import Edit
from ...core.tokens import offsets
from ..words.casing import like
from ..words.lexicon import FUNCTION_WORDS, look_up
from ..words.people import gender_of, is_person, nouns
from ..words.readings import likeliest_kind
from .agreement import agree_verbs
from .doubts import doubt_between
from .text import MARKUP_TAG, Text

# Subject, object, possessive, standing possessive, reflexive.
FORMS = {
    "he": ("he", "him", "his", "his", "himself"),
    "she": ("she", "her", "her", "hers", "herself"),
    "it": ("it", "it", "its", "its", "itself"),
    "they": ("they", "them", "their", "theirs", "themselves"),
}
FAMILY = {form: pronoun for pronoun, forms in FORMS.items() for form in forms} | {"themself": "they"}
SUBJECT, OBJECT, POSSESSIVE, STANDING, REFLEXIVE = range(5)
SUBJECTS = ("nsubj", "nsubjpass")
# How many tokens after a noun a pronoun is taken to mean it: missed pronouns against wrong ones.
REACH = 25
# The log odds that the parser has read a doubtful "her" rightly.
PARSER_ODDS = 2.0
_TAKING_BARE_VERBS = frozenset(["make", "let", "help", "see", "hear", "watch"])
_WEATHER = frozenset(["rain", "snow", "sunny", "rainy", "cloudy", "windy", "foggy", "time", "take"])


def pronouns_for(noun: str, *, plural: bool, is_name: bool) -> tuple[str, ...]:
    """The pronouns that can stand for a noun; none for a name, which could be anyone or anything."""
    if plural:
        return ("they",)
    if is_person(noun):
        return (gender,) if (gender := gender_of(noun)) else ("he", "she")
    return () if is_name else ("it",)


def pronouns_for_new(noun: str, *, plural: bool, is_name: bool) -> tuple[str, ...]:
    """A "peeler" or a "printer" in the place of a thing is a thing."""
    may_be_thing = not plural and noun in nouns("person_or_thing") and not gender_of(noun)
    return (*pronouns_for(noun, plural=plural, is_name=is_name), *["it"] * may_be_thing)


def agree_pronouns(text: Text, noun: Token, new: tuple[str, ...]) -> Iterator[Edit]:
    old = _pronouns_of(text, noun)
    if not text.is_parsed or not new or old == new or noun.dep_ in ("compound", "npadvmod", "attr"):
        return
    for token in text.doc[noun.i + 1 : noun.i + 1 + REACH]:
        if text.kind(token) == "noun" and _takes_over(text, token, noun, old):
            return
        current = next((pronoun for pronoun in old if token.lower_ in FORMS[pronoun]), None)
        if current is None or current in new or (current == "it" and _is_empty_it(token)):
            continue
        # A person of unknown gender is "they"; an animal or a thing may well keep "he" or "she".
        target = new[0] if len(new) == 1 else "they"
        if target != current and (current not in ("he", "she") or new == ("they",)):
            yield from turned(text, token, target)


def turned(text: Text, pronoun: Token, target: str, pair: Span | None = None) -> list[Edit]:
    """Its own edit first, then those of its verbs. With the `pair` that it is in, one pronoun replaces the two."""
    current, words = FAMILY[pronoun.lower_], pair or text.doc[pronoun.i : pronoun.i + 1]
    if current == target and not pair:
        return []
    # "His" and "him" tell what "her" doesn't.
    role = role_of(text, next((word for word in words if word.lower_ != "her"), pronoun))
    has_verbs = role == SUBJECT and "they" in (current, target)
    return [
        text.edit(words, like(FORMS[target][role], words[0].text)),
        *(agree_verbs(text, words.root, plural=target == "they", last=words[-1]) if has_verbs else ()),
    ]


def pair_at(text: Text, pronoun: Token) -> Span | None:
    """The "he or she" or "his/her" that a pronoun is in."""
    for start in (pronoun.i, pronoun.i - 2):
        words = text.lower[start : start + 3] if start >= 0 else []
        if len(words) == 3 and words[1] in ("or", "/") and {FAMILY.get(word) for word in words[::2]} == {"he", "she"}:
            return text.doc[start : start + 3]
    return None


def doubt_of_form(text: Text, pronoun: Token, target: str) -> Doubt | None:
    """ "Her" before a word may own it or not: "made her cry", "gave her flowers"."""
    if pronoun.lower_ != "her" or target == "she" or not pronoun.i or _owns_nothing(text, pronoun):
        return None
    role = role_of(text, pronoun)
    if role == POSSESSIVE and text.kind(pronoun.nbor(-1)) != "verb":
        return None
    taken, other = (_form(text, pronoun, target, each) for each in (role, OBJECT + POSSESSIVE - role))
    return doubt_between(text, offsets(pronoun), [taken], [other], PARSER_ODDS)


def _form(text: Text, pronoun: Token, target: str, role: int) -> Edit:
    return text.edit(pronoun, like(FORMS[target][role], pronoun.text))


def _pronouns_of(text: Text, noun: Token) -> tuple[str, ...]:
    if noun.ent_type_ == "PERSON" and text.is_name(noun):
        return ("he", "she")
    return pronouns_for(noun.lower_, plural=text.tags[noun.i] in ("NNS", "NNPS"), is_name=False)


def _takes_over(text: Text, other: Token, noun: Token, pronouns: tuple[str, ...]) -> bool:
    """Whether later pronouns more likely mean `other`: it fits them, and is at least as prominent."""

    def prominence(token: Token) -> int:
        return {"nsubj": 3, "nsubjpass": 3, "ROOT": 3, "dobj": 2, "poss": 2, "pobj": 1}.get(token.dep_, 0)

    return not set(pronouns).isdisjoint(_pronouns_of(text, other)) and prominence(other) >= max(1, prominence(noun))


def _is_empty_it(token: Token) -> bool:
    """The "it" of "it rained" and "it is hard to say" stands for nothing."""
    if token.dep_ not in SUBJECTS:
        return False
    predicate = [token.head, *(word for word in token.head.rights if word.dep_ in ("acomp", "attr"))]
    has_clause = len(predicate) > 1 and any(word.dep_ in ("xcomp", "ccomp") for word in token.head.rights)
    return has_clause or any(
        not _WEATHER.isdisjoint(look_up(word.lower_).lemmas)
        for word in (*predicate, *token.doc[token.i + 1 : token.i + 3])
    )


def role_of(text: Text, token: Token) -> int:
    if token.lower_ == "it":
        return SUBJECT if token.dep_ in SUBJECTS else OBJECT
    if token.lower_ in ("his", "its"):
        return STANDING if _owns_nothing(text, token) else POSSESSIVE
    if token.lower_ == "her":
        return POSSESSIVE if not _owns_nothing(text, token) and _may_own(text, token) else OBJECT
    return REFLEXIVE if token.lower_ == "themself" else FORMS[FAMILY[token.lower_]].index(token.lower_)


def _owns_nothing(text: Text, token: Token) -> bool:
    """Whether what follows can't begin the rest of a noun phrase."""
    if (pair := pair_at(text, token)) and pair[0] == token:
        return _owns_nothing(text, pair[-1])
    following = text.doc[token.i + 1 : token.i + 5]
    word = next((word for word in following if not word.is_space and word.tag_ != MARKUP_TAG), None)
    if word is None or (word.is_punct and (word.whitespace_ or not word.nbor(-1).whitespace_)):
        return True
    if word.tag_ == "RB" and not text.is_hyphenated(word):
        # "His very own car", but "it is his too".
        return not any(text.kind(each) in ("adjective", "verb", "noun") for each in text.doc[word.i + 1 : word.i + 2])
    is_closed = word.tag_ in ("IN", "TO", "CC", "PRP", "PRP$", "MD", "WRB", "WP", "WDT", "DT") or word.pos_ == "AUX"
    is_closed = is_closed if text.is_tagged else word.lower_ in FUNCTION_WORDS
    return is_closed and word.lower_ != "every" and not text.is_hyphenated(word)


def _may_own(text: Text, token: Token) -> bool:
    """An object follows a verb or a preposition, so after anything else the parser isn't asked."""
    before = token.nbor(-1) if token.i else None
    if not text.is_parsed or before is None or before.is_punct or before.pos_ == "SCONJ":
        return True
    following = text.doc[token.i + 1]
    if before.lemma_ in _TAKING_BARE_VERBS and likeliest_kind(following.lower_) == "verb":
        return False
    if before.lemma_ == "give" and not any(w.lower_ in ("to", "up", "away") for w in before.rights):
        return False
    if before.pos_ == "ADP" and text.kind(following) == "noun" and following.dep_ != "npadvmod":
        return True
    return token.dep_ == "poss" or (token.tag_ == "PRP$" and token.dep_ not in ("dobj", "pobj", "attr", "dative"))
