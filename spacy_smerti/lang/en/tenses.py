"""A finite verb in the other tenses, agreeing with its subject."""

from spacy.tokens import Span, Token

from .inflection import inflect
from .lexicon import look_up
from .text import Text

_MODALS = {"can": "could", "could": "can", "will": "would", "would": "will", "'ll": "would"}
_CLITICS = {"'m": "be", "'re": "be", "'ve": "have"}
_PERSON_OF_BE = {"were": "plural", "are": "plural", "'re": "plural", "is": "third", "'s": "third"}
_PLURAL_PRONOUNS = ("we", "you", "they", "these", "those", "both", "many")
_SUBJECTS = ("nsubj", "nsubjpass", "expl")


def other_tenses(text: Text, verb: Token) -> list[str]:
    """The past, present and future forms but the one that it has. None for any other word."""
    lower, tag = text.lower[verb.i].replace("’", "'"), text.tags[verb.i]
    is_negated = text.lower[verb.i + 1 : verb.i + 2] in (["n't"], ["n’t"], ["nt"])
    if tag == "MD":
        return [_MODALS[lower]] if lower in _MODALS and not is_negated else []
    if tag not in ("VBD", "VBZ", "VBP"):
        return []
    lemma = _CLITICS.get(lower) or look_up(lower).tags.get(tag) or look_up(lower).tags.get("VB")
    if lower == "'s":
        lemma = "have" if verb.dep_ == "aux" and verb.head.tag_ == "VBN" else "be"
    if lemma is None:
        return []
    # The verb's own form is a surer sign of its subject than the parse is.
    person = _PERSON_OF_BE.get(lower) or _person(verb)
    past, present = _past_and_present(lemma, "third" if lower == "was" and person == "plural" else person)
    forms = [present if tag == "VBD" else past]
    if is_negated:
        # English has no "amn't", and "will be" can't take the negation after it.
        return [form for form in forms if form != "am"]
    return forms if lemma == "do" and verb.dep_ == "aux" else [*forms, f"will {lemma}"]


def instead_of_future(text: Text, will: Token) -> tuple[Span, list[str]] | None:
    """A "will" with the verb after it, and that verb in the past and the present."""
    phrase = text.doc[will.i : will.i + 2]
    if text.lower[will.i].replace("’", "'") not in ("will", "'ll") or text.tags[phrase[-1].i] != "VB":
        return None
    return phrase, list(_past_and_present(phrase[-1].lower_, _person(will)))


def _past_and_present(lemma: str, person: str) -> tuple[str, str]:
    if lemma == "be":
        return {"first": ("was", "am"), "third": ("was", "is"), "plural": ("were", "are")}[person]
    return inflect(lemma, "VBD"), inflect(lemma, "VBZ") if person == "third" else lemma


def _person(verb: Token) -> str:
    clause = verb.head if verb.dep_ in ("aux", "auxpass") else verb
    while clause.dep_ == "conj" and not any(child.dep_ in _SUBJECTS for child in clause.children):
        clause = clause.head
    subject = next((child for child in clause.children if child.dep_ in _SUBJECTS), None)
    if subject is None:
        # Reviewers drop "I" more than any other subject.
        return "first" if clause.dep_ == "ROOT" else "third"
    if subject.dep_ == "expl":
        subject = next((child for child in clause.rights if child.dep_ == "attr"), subject)
    elif clause.dep_ == "relcl" and subject.lower_ in ("that", "which", "who"):
        subject = clause.head
    if subject.conjuncts or subject.lower_ in _PLURAL_PRONOUNS or subject.tag_ in ("NNS", "NNPS"):
        return "plural"
    return "first" if subject.lower_ == "i" else "third"
