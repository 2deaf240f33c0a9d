"""A first guess at whom each pronoun means, and all that `fast` has: people compete by grammar and nearness."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice

from spacy.tokens import Span, Token

from ...english.grammar.pronouns import FAMILY, FORMS, OBJECT, REFLEXIVE, SUBJECTS, family_at
from ...english.grammar.text import Text
from ...english.grammar.verb_forms import subject_of
from ...english.words.lexicon import NEGATIONS, look_up
from ...english.words.people import SEXES, gender_of, is_person, is_title

# Set by hand: what a mention's role is worth, and what each sentence since it costs.
_PROMINENCE = {"nsubj": 3.0, "nsubjpass": 3.0, "ROOT": 3.0, "dobj": 2.0, "dative": 2.0, "poss": 2.0}
OTHER_ROLE, PER_SENTENCE, SAME_GENDER, OTHER_PRONOUN, UNCHANGED = 1.5, 1.5, 1.5, 4.0, 0.5
# How many of the latest people compete, so that time is linear.
N_RIVALS = 8
# How many verbs may share a subject.
MAX_SHARING = 8
_OBJECTS = ("dobj", "dative")


@dataclass(eq=False)
class Referent:
    # The pronoun that the text's nouns or titles call for, and the one that it is to have, which it less likely has.
    gender: str | None = None
    target: str | None = None
    is_named: bool = False
    # The pronoun that it has been found with.
    pronoun: str | None = None
    prominence: float = 0.0
    sentence: int = 0


def resolve(text: Text, known: Mapping[int, Referent], families: tuple[str, ...]) -> dict[int, Referent]:
    """Whom the pronouns, names and words for people mean, by their tokens' indices. `known` gives that for some."""
    named: dict[str, Referent] = {}
    latest: list[Referent] = []
    owners: dict[int, Referent] = dict(known)
    sentence = 0
    for token in text.doc:
        sentence += bool(token.is_sent_start)
        words = [token]
        if family_at(token) in families and token.i not in known:
            referent, words = _resolved(token, latest or _announced(token, known), owners, sentence), []
            referent.pronoun = FAMILY[token.lower_]
        elif (subject := described_by(token)) is not None and subject.i in owners and token.i not in known:
            _describe(owners[subject.i], token, owners)
            continue
        elif len(latest) == 1 and token.i not in known and _restates(token, latest[0], sentence):
            referent = latest[0]
        elif token.i in known or _is_someone(text, token, families):
            is_plural = text.tags[token.i] in ("NNS", "NNPS") and token.ent_type_ != "PERSON"
            referent = known.get(token.i) or named.setdefault(token.lower_, Referent("they" if is_plural else None))
            words = list(_descriptions(text, token, is_known=token.i in known))
        else:
            continue
        owners[token.i] = referent
        for word in words:
            _describe(referent, word, owners)
        role = _PROMINENCE.get(token.head.dep_ if token.dep_ in ("conj", "appos") else token.dep_, OTHER_ROLE)
        referent.prominence, referent.sentence = max(role, _faded(referent, sentence)), sentence
        latest = [referent, *(other for other in latest if other is not referent)][:N_RIVALS]
    return owners


def described_by(noun: Token) -> Token | None:
    """Whom a noun restates: "he is a boy", "Ann, a mother of two", "as a girl she sang"."""
    if noun.dep_ == "appos":
        return noun.head
    if noun.dep_ == "conj" and noun.head.dep_ in ("attr", "appos"):
        return described_by(noun.head)
    if noun.dep_ == "acomp" and noun.lower_ in SEXES:
        return shared_subject_of(noun.head)
    if noun.left_edge.lower_ in ("a", "an") and noun.dep_ in ("advcl", "npadvmod", "dep") and noun.i < noun.head.i:
        # "A widow at twenty, Ann opened a shop."
        return subject_of(noun.head) if noun.pos_ == "NOUN" else None
    is_role = noun.dep_ == "pobj" and noun.head.lower_ == "as" and noun.head.head.pos_ in ("VERB", "AUX")
    verb = noun.head.head if is_role else noun.head if noun.dep_ in ("attr", "oprd") else None
    objects = [] if verb is None or noun.dep_ == "attr" else [word for word in verb.rights if word.dep_ == "dobj"]
    return None if verb is None else objects[0] if objects and objects[0].i < noun.i else shared_subject_of(verb)


def shared_subject_of(verb: Token) -> Token | None:
    """Its own, or the one that it shares with the verb before."""
    for word in islice(chain([verb], verb.ancestors), MAX_SHARING):
        subject = subject_of(word)
        is_objects = word.dep_ == "xcomp" and any(each.dep_ == "dobj" for each in word.head.rights)
        if subject is not None or word.dep_ not in ("conj", "xcomp") or is_objects:
            return subject if subject and subject.dep_ != "expl" and subject.i < word.i else None
    return None


def title_before(text: Text, name: Span) -> Token | None:
    # The tokenizer splits the stop from a title that it doesn't know: "Mx.", "Sgt.".
    is_split = name.start > 1 and text.lower[name.start - 1] == "." and not look_up(text.lower[name.start - 2]).tags
    index = name.start - 1 - is_split
    index -= index > 0 and text.doc[index].is_space and "\n" not in text.lower[index]
    return text.doc[index] if index >= 0 and is_title(text.doc[index].text) else None


def _descriptions(text: Text, token: Token, *, is_known: bool) -> Iterator[Token]:
    """The noun itself, or the words before a name: "my brother Tom", "Mr. Tom Lee"."""
    if token.dep_ == "appos" and is_person(token.head.text):
        yield token.head
    if not text.is_name(token):
        yield from () if is_known else [token]
        return
    start = token.i
    while start and token.i - start < 3 and text.doc[start - 1].is_title and not is_title(text.doc[start - 1].text):
        start -= 1
    if (title := title_before(text, text.doc[start : token.i + 1])) is not None:
        yield title
    elif start and text.doc[start - 1].dep_ == "compound":
        yield text.doc[start - 1]


def _restates(noun: Token, only: Referent, sentence: int) -> bool:
    """ "Maria is a nurse. The woman loves her job." """
    is_bare = noun.lower_ in ("man", "woman", "boy", "girl", "lady") and noun.left_edge.lower_ == "the"
    is_like = only.is_named and gender_of(noun.text) != only.target
    return is_bare and is_like and noun.dep_ in SUBJECTS and sentence > only.sentence


def _describe(referent: Referent, word: Token, owners: dict[int, Referent]) -> None:
    gender = gender_of(word.text)
    referent.gender = referent.gender or gender
    owners[word.i] = referent if gender in (None, referent.gender) else Referent(gender)


def _is_someone(text: Text, token: Token, families: tuple[str, ...]) -> bool:
    if text.kind(token) != "noun" or token.dep_ == "compound" or text.is_hyphenated(token) or token.lower_ in NEGATIONS:
        return False
    if text.tags[token.i] in ("NNS", "NNPS") and token.ent_type_ != "PERSON":
        return "they" in families
    if text.is_name(token):
        # The recogniser takes many a rare name for a firm's or a town's.
        is_actor = token.dep_ in (*SUBJECTS, *_OBJECTS) and not any(word.dep_ == "det" for word in token.lefts)
        return (
            token.ent_type_ == "PERSON" or is_actor or title_before(text, text.doc[token.i : token.i + 1]) is not None
        )
    return is_person(token.text) and not any(word.dep_ == "appos" and word.is_title for word in token.rights)


def _announced(pronoun: Token, known: Mapping[int, Referent]) -> list[Referent]:
    """ "Before he left, Tom ate." """
    subjects = (shared_subject_of(word.head) for word in pronoun.ancestors if word.dep_ in ("advcl", "prep"))
    return [known[word.i] for word in subjects if word is not None and word.i > pronoun.i and word.i in known][:1]


def _faded(referent: Referent, sentence: int) -> float:
    return referent.prominence - PER_SENTENCE * (sentence - referent.sentence)


def _resolved(pronoun: Token, people: list[Referent], owners: Mapping[int, Referent], sentence: int) -> Referent:
    family = FAMILY[pronoun.lower_]
    verb = pronoun.head.head if pronoun.dep_ == "pobj" else pronoun.head
    subject = shared_subject_of(verb)
    actor = None if subject is None or subject == pronoun else owners.get(subject.i)
    if pronoun.lower_ == FORMS[family][REFLEXIVE] and actor:
        return actor
    is_object = pronoun.lower_ == FORMS[family][OBJECT] and (
        pronoun.dep_ in _OBJECTS or pronoun.head.lower_ in ("to", "at")
    )
    # "His wife" is not he.
    owned = owners.get(pronoun.head.i) if pronoun.dep_ == "poss" else None

    def odds(one: Referent) -> float:
        agreement = SAME_GENDER if family in (one.gender, one.pronoun) else -OTHER_PRONOUN if one.pronoun else 0.0
        return _faded(one, sentence) + agreement - UNCHANGED * (family == one.target)

    fitting = [one for one in people if one.gender in (None, family) and one is not owned]
    best = max((one for one in fitting if not (is_object and one is actor)), key=odds, default=None)
    return best if best and best.pronoun in (None, family) else Referent(family)
