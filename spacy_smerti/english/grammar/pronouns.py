"""The forms of pronouns, and those that follow a replaced noun in number, or from a thing to a person."""

from collections.abc import Iterator

from spacy.tokens import Span, Token

from ...core.candidates import Doubt
from ...core.edits import Edit
from ...core.tokens import offsets
from ..words.casing import apply_case, like
from ..words.lexicon import FUNCTION_WORDS, look_up
from ..words.people import gender_of, is_person, nouns
from ..words.readings import likeliest_kind
from .agreement import agree_verbs
from .doubts import wording
from .text import MARKUP_TAG, Text
from .verb_forms import subject_of

# Subject, object, possessive, standing possessive, reflexive.
FORMS = {
    "he": ("he", "him", "his", "his", "himself"),
    "she": ("she", "her", "her", "hers", "herself"),
    "it": ("it", "it", "its", "its", "itself"),
    "they": ("they", "them", "their", "theirs", "themselves"),
    "i": ("i", "me", "my", "mine", "myself"),
    "we": ("we", "us", "our", "ours", "ourselves"),
    "you": ("you", "you", "your", "yours", "yourself"),
}
FAMILY = {form: pronoun for pronoun, forms in FORMS.items() for form in forms} | {
    "themself": "they",
    "yourselves": "you",
}
_SINGULAR = ("he", "she", "it")
SUBJECT, OBJECT, POSSESSIVE, STANDING, REFLEXIVE = range(5)
SUBJECTS = ("nsubj", "nsubjpass")
# How many tokens after a noun a pronoun is taken to mean it: missed pronouns against wrong ones.
REACH = 25
_TAKING_BARE_VERBS = frozenset(["make", "let", "help", "see", "hear", "watch"])
# After these "her" gets what follows: always, or where a thing is the subject, as in "the role won her fame".
_GIVING = frozenset(["give", "grant", "offer", "award", "hand", "deny", "owe", "wish"])
_EARNING = frozenset(["win", "earn", "garner", "gain", "cost", "lose", "bring", "land", "net", "cause"])
_AWAY = ("to", "up", "away", "over", "back")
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
    has_verbs = role == SUBJECT and not (current in _SINGULAR and target in _SINGULAR)
    own = text.edit(words, written(text, FORMS[target][role], words[0]))
    return [own, *(agree_with(text, words, target) if has_verbs else ())]


def agree_with(text: Text, subject: Span, pronoun: str) -> Iterator[Edit]:
    """The verbs of a subject that becomes a pronoun."""
    return agree_verbs(text, subject.root, plural=pronoun not in _SINGULAR, last=subject[-1], is_first=pronoun == "i")


def written(text: Text, pronoun: str, place: Token) -> str:
    """In the case of its place, of which the capital of "I" or of a name tells nothing."""
    is_telling = place.lower_ in FAMILY and place.text != "I"
    cased = like(pronoun, place.text) if is_telling else apply_case(pronoun, text.case_at(place))
    return "I" if pronoun == "i" and not text.is_lower else cased


def family_at(token: Token) -> str | None:
    """None for "the US", "a mine" and "World War I"."""
    family = FAMILY.get(token.lower_)
    return None if family in ("i", "we") and token.tag_.startswith(("NN", "VB", "CD")) else family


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
    where = offsets(pronoun)
    wordings = tuple(wording(text, where, [her_as(text, pronoun, target, owns=owns)]) for owns in (True, False))
    return Doubt("her", where, role == POSSESSIVE, wordings=wordings)


def her_as(text: Text, her: Token, target: str, *, owns: bool) -> Edit:
    return text.edit(her, like(FORMS[target][POSSESSIVE if owns else OBJECT], her.text))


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
    if token.lower_ in ("it", "you"):
        return SUBJECT if token.dep_ in SUBJECTS else OBJECT
    if token.lower_ in ("his", "its"):
        return STANDING if _owns_nothing(text, token) else POSSESSIVE
    if token.lower_ == "her":
        return POSSESSIVE if not _owns_nothing(text, token) and _may_own(text, token) else OBJECT
    return REFLEXIVE if "sel" in token.lower_ else FORMS[FAMILY[token.lower_]].index(token.lower_)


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
        after = text.doc[word.i + 1 : word.i + 2]
        return not any(text.kind(each) in ("adjective", "verb", "noun") and each.tag_ != "VBZ" for each in after)
    is_closed = word.tag_ in ("IN", "TO", "CC", "PRP", "PRP$", "MD", "WRB", "WP", "WDT", "DT") or word.pos_ == "AUX"
    is_closed = is_closed or word.lower_ == "such"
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
    if _has_two_objects(before):
        return False
    if before.pos_ == "ADP" and text.kind(following) == "noun" and following.dep_ != "npadvmod":
        return True
    return token.dep_ == "poss" or (token.tag_ == "PRP$" and token.dep_ not in ("dobj", "pobj", "attr", "dative"))


def _has_two_objects(verb: Token) -> bool:
    lemmas, rest = look_up(verb.lower_).lemmas, list(verb.rights)
    if verb.pos_ != "VERB" or any(w.dep_ in ("prep", "dative", "prt", "advmod") and w.lower_ in _AWAY for w in rest):
        return False
    subject = subject_of(verb)
    is_thing = subject is not None and (
        subject.lower_ in ("it", "this", "that", "which") or (subject.pos_ == "NOUN" and not is_person(subject.text))
    )
    is_alone = sum(word.dep_ in ("dobj", "dative") and word.lower_ != "her" for word in rest) < 2
    return is_alone and not lemmas.isdisjoint(_GIVING | _EARNING if is_thing else _GIVING)
