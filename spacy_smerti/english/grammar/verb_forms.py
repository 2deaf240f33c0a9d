"""A finite verb in the other tenses, agreeing with its subject."""

from spacy.tokens import Span, Token

from ..words.inflection import inflect
from ..words.lexicon import look_up
from .text import Text

_MODALS = {"can": "could", "could": "can", "will": "would", "would": "will", "'ll": "would"}
_CLITICS = {"m": "be", "re": "be", "ai": "be", "ve": "have", "d": "have"}
_PERSON_OF_BE = {"were": "plural", "are": "plural", "re": "plural", "is": "third", "s": "third"}
_PLURAL_PRONOUNS = ("we", "you", "they", "these", "those", "both", "many")
_NEVER_PASSIVE = ("been", "got", "had", "become", "come", "arrived", "died", "happened", "lived", "tried")
SUBJECTS = ("nsubj", "nsubjpass", "expl")


def other_tenses(text: Text, verb: Token) -> list[str]:
    """The past, present and future forms but the one that it has. None for any other word."""
    lower, tag = text.lower[verb.i].replace("’", "'"), text.tags[verb.i]
    is_negated = has_negative_ending(text, verb)
    if tag == "MD":
        return [_MODALS[lower]] if lower in _MODALS and not is_negated else []
    if tag not in ("VBD", "VBZ", "VBP"):
        return []
    lemma = lemma_of(verb, tag)
    if lemma is None:
        return []
    past, present = past_and_present(lemma, verb)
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
    return phrase, list(past_and_present(phrase[-1].lower_, will))


def has_negative_ending(text: Text, verb: Token) -> bool:
    return text.lower[verb.i + 1 : verb.i + 2] in (["n't"], ["n’t"], ["nt"])


def bare(verb: Token) -> str:
    """In lower case, and without the apostrophe that many writers leave out."""
    return verb.lower_.lstrip("'’")


def stands_for_has(clitic: Token) -> bool:
    """The parser takes most for a passive's "is", but a passive has no object: "she's lost her phone"."""
    verb = next((word for word in clitic.doc[clitic.i + 1 : clitic.i + 5] if word.pos_ not in ("ADV", "PART")), None)
    if verb is None or "VBN" not in look_up(verb.lower_).tags or verb.tag_ in ("NN", "JJ"):
        return False
    has_object = any(word.dep_ in ("dobj", "dative") for word in verb.rights)
    return has_object or verb.lower_ in _NEVER_PASSIVE or clitic.dep_ == "aux"


def lemma_of(verb: Token, tag: str) -> str | None:
    if bare(verb) == "s":
        return "have" if stands_for_has(verb) else "be"
    return _CLITICS.get(bare(verb)) or look_up(verb.lower_).tags.get(tag) or look_up(verb.lower_).tags.get("VB")


def past_and_present(lemma: str, verb: Token) -> tuple[str, str]:
    """The forms that agree with the subject of `verb`."""
    # The verb's own form is a surer sign of its subject than the parse is.
    person = _PERSON_OF_BE.get(bare(verb)) or _person(verb)
    if verb.lower_ == "was" and person == "plural":
        person = "third"
    if lemma == "be":
        return {"first": ("was", "am"), "third": ("was", "is"), "plural": ("were", "are")}[person]
    past = "lied" if lemma == "lie" and _is_untruth(verb) else inflect(lemma, "VBD")
    return past, inflect(lemma, "VBZ") if person == "third" else lemma


def _is_untruth(lie: Token) -> bool:
    """What lies, and lay, does so somewhere or somehow."""
    places = (word for word in lie.children if word.dep_ in ("prep", "prt", "acomp", "oprd", "advmod"))
    return all(word.lower_ in ("about", "to", "for", "often", "always", "never") for word in places)


def clause_of(verb: Token) -> Token:
    """The main verb, on which the subject hangs."""
    return verb.head if verb.dep_ in ("aux", "auxpass") else verb


def subject_of(verb: Token) -> Token | None:
    """The subject in its own clause, which it lacks if it shares another's: "it smells and [stains]"."""
    return next((child for child in clause_of(verb).children if child.dep_ in SUBJECTS), None)


def _person(verb: Token) -> str:
    clause = clause_of(verb)
    while clause.dep_ in ("conj", "dep", "advcl") and subject_of(clause) is None:
        clause = clause.head
    subject = subject_of(clause)
    if subject is None and clause.pos_ == "NOUN" and clause != verb:
        # In "did the alarm ring", the parser may see one noun.
        subject = next((word for word in clause.lefts if word.dep_ == "compound"), clause)
    if subject is None:
        # Reviewers drop "I" more than any other subject.
        is_dropped = clause.dep_ == "ROOT" and not any(child.dep_ == "csubj" for child in clause.children)
        return "first" if is_dropped else "third"
    if subject.dep_ == "expl":
        subject = next((child for child in clause.rights if child.dep_ == "attr"), subject)
    elif clause.dep_ == "relcl" and subject.lower_ in ("that", "which", "who"):
        subject = clause.head
    # The parser may miss the second of a pair, but seldom the "and".
    is_pair = subject.conjuncts or any(word.lower_ == "and" for word in subject.rights)
    if is_pair or subject.lower_ in _PLURAL_PRONOUNS or subject.tag_ in ("NNS", "NNPS"):
        return "plural"
    return "first" if subject.lower_ == "i" else "third"
