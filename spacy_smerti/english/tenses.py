"""A finite verb in the other tenses, agreeing with its subject."""

from spacy.tokens import Token

from .inflection import inflect
from .lexicon import look_up
from .text import Text

_MODALS = {"can": "could", "could": "can", "will": "would", "would": "will", "'ll": "would"}
_CLITICS = {"'m": "be", "'re": "be", "'ve": "have"}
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
    person = _person(verb)
    if lemma == "be":
        person = {"were": "plural", "are": "plural", "'re": "plural", "is": "third", "'s": "third"}.get(lower, person)
        person = "third" if lower == "was" and person == "plural" else person
        past, present = {"first": ("was", "am"), "third": ("was", "is"), "plural": ("were", "are")}[person]
    else:
        past, present = inflect(lemma, "VBD"), inflect(lemma, "VBZ") if person == "third" else lemma
    forms = [present if tag == "VBD" else past]
    if is_negated:
        # English has no "amn't", and "will be" can't take the negation after it.
        return [form for form in forms if form != "am"]
    return forms if lemma == "do" and verb.dep_ == "aux" else [*forms, f"will {lemma}"]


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
