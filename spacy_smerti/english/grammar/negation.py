"""Adding a negation to a clause, and taking one away, with the repairs that each needs."""

from collections.abc import Iterator

from spacy.tokens import Span, Token

from ...core.edits import Edit
from ...core.tokens import offsets
from ..words.articles import indefinite_article
from ..words.casing import apply_case, like
from ..words.inflection import inflect, needs_determiner
from ..words.lexicon import look_up
from ..words.wordlists import word_set
from .cues import RUN_TOGETHER
from .text import Text

# What is left of an auxiliary that "n't" or "nt" was cut from.
_WHOLE_AUXILIARY = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
_DO = {"do": "VB", "does": "VBZ", "did": "VBD"}
_DO_FOR_TAG = {"VBD": "did", "VBZ": "does", "VBP": "do", "VB": "do"}
_AUXILIARIES = word_set("am is are was were will would can could should must may might 'm 's 're 'll 'd 've")
# What a negative word becomes, best first. An empty string drops it.
_AFFIRMED = {
    "never": ("always", "definitely", ""),
    "no": ("plenty of", "some"),
    "nothing": ("everything", "something"),
    "rarely": ("always",),
    "seldom": ("always",),
    "none": ("all",),
    "nobody": ("everybody",),
    "without": ("with",),
    "neither": ("both",),
    "nor": ("and",),
    "cannot": ("can",),
}
# Words that only a negation licenses.
_UNLICENSED = {
    "any": "some",
    "anything": "everything",
    "anyone": "everyone",
    "anybody": "everybody",
    "anymore": "again",
    "either": "too",
    "nor": "and",
    "ever": "",
    "even": "",
    "whatsoever": "",
    "at all": "",
    "any longer": "again",
    "any more": "again",
}
# These make way for a negation: "I highly recommend it" is not to become "I highly do not recommend it".
_EMPHATIC = word_set("definitely highly certainly absolutely totally surely always truly strongly def")
_CLAUSE_ENDS = word_set(", . ; : ! ? but because and")


def without_negation(text: Text, sentence: Span, negator: Token) -> Iterator[list[Edit]]:
    """Ways to say the clause without `negator`, plainest first."""
    lower = negator.lower_.replace("’", "'")
    before = negator.nbor(-1) if negator.i > sentence.start else None
    after = negator.nbor() if negator.i + 1 < sentence.end else None
    repairs = list(_relicense(text, sentence, negator))
    if lower == "no" and after is not None and after.lower_ in ("one", "longer"):
        yield [_put(text, text.doc[negator.i : after.i + 1], "everyone" if after.lower_ == "one" else "still")]
    elif (unspaced := lower.replace("'", "")) in RUN_TOGETHER:
        # The tokenizer also leaves "AREN'T" whole.
        yield [_put(text, negator, _WHOLE_AUXILIARY.get(unspaced[:-2], unspaced[:-2])), *repairs]
    elif lower in ("n't", "nt", "not") and before is not None and _is_negated_auxiliary(before, lower):
        for edits in _affirm_auxiliary(text, sentence, before, negator):
            yield [*edits, *(repair for repair in repairs if repair.start >= edits[-1].end)]
    else:
        words = _AFFIRMED.get(lower, ("", "very") if after is not None and after.tag_ == "JJ" else ("",))
        if lower == "no" and after is not None and after.tag_ in ("JJ", "JJR") and after.dep_ != "amod":
            words = ("",)
        elif lower == "no" and negator.head.tag_ == "NN" and needs_determiner(negator.head.lower_) and after:
            words = (indefinite_article(after.text),)
        if lower == "never" and before is not None and before.tag_ == "MD":
            words = ("definitely", "always", "")
        if lower == "no" and (after is None or not after.is_alpha or after.lower_ in ("way", "thanks", "more")):
            return
        for word in words:
            edit = _put(text, negator, word) if word else removal(text, negator)
            yield [edit, *(repair for repair in repairs if repair.start >= edit.end)]


def _is_negated_auxiliary(before: Token, negator: str) -> bool:
    return negator != "not" or before.lower_ in _DO or before.lower_.replace("’", "'") in _AUXILIARIES


def _affirm_auxiliary(text: Text, sentence: Span, auxiliary: Token, negator: Token) -> Iterator[list[Edit]]:
    both = text.doc[auxiliary.i : negator.i + 1]
    whole = _WHOLE_AUXILIARY.get(auxiliary.lower_, auxiliary.lower_)
    if auxiliary.lower_ == "ai" and auxiliary.i:
        whole = {"i": "am", "we": "are", "you": "are", "they": "are"}.get(text.lower[auxiliary.i - 1], whole)
    rest = [token for token in text.doc[negator.i + 1 : sentence.end] if token.lower_ not in ("even", "ever")][:1]
    has_verb = rest and "VB" in look_up(rest[0].lower_).tags and rest[0].pos_ != "PRON"
    # In "did not greet or seat us", the second verb would be left without a tense.
    if whole in _DO and has_verb and (whole == "do" or all(other.tag_ != "VB" for other in rest[0].conjuncts)):
        # "Did not like" becomes "liked".
        phrase, verb = text.doc[auxiliary.i : rest[0].i + 1], inflect(rest[0].lower_, _DO[whole])
        yield [_put(text, phrase, verb)]
        if whole == "do":
            yield [_put(text, phrase, f"definitely {verb}")]
    yield [_put(text, both, whole)]
    if rest and (rest[0].tag_ == "JJ" or whole in ("will", "would", "'ll", "’ll")):
        yield [_put(text, both, f"{whole} {'very' if rest[0].tag_ == 'JJ' else 'definitely'}")]


def _relicense(text: Text, sentence: Span, negator: Token) -> Iterator[Edit]:
    reached = 0
    for token in text.doc[negator.i + 1 : sentence.end]:
        if token.lower_ in _CLAUSE_ENDS:
            return
        is_pair = " ".join(text.lower[token.i : token.i + 2]) in _UNLICENSED and token.i + 1 < sentence.end
        part = text.doc[token.i : token.i + 1 + is_pair]
        new = _UNLICENSED.get(part.text.lower())
        if token.lower_ == "or" and token.head.tag_ == "JJ":
            new = "and"
        if new is not None:
            edit = _put(text, part, new) if new else removal(text, part)
            if edit.start >= reached:
                reached = edit.end
                yield edit._replace(kind="grammar")


def with_negation(text: Text, sentence: Span, word: Token) -> Iterator[list[Edit]]:
    """Ways to negate the clause in which `word` stands."""
    verb = next((t for t in (word, *word.ancestors) if t.tag_.startswith("VB") and _is_clause(t)), None)
    if verb is None or not sentence.start <= verb.i < sentence.end:
        first = sentence[0]
        is_graded = text.tags[first.i] in ("JJ", "RB") and first.dep_ != "amod"
        if is_graded or first.lower_ in ("a", "an"):
            yield [_put(text, first, "not") if first.lower_ in _EMPHATIC else text.insertion(first, "not")]
        return
    helpers = [token for token in verb.lefts if token.dep_ in ("aux", "auxpass") and token.i >= sentence.start]
    finite = helpers[0] if helpers else verb
    if finite.tag_ in ("TO", "VBN", "VBG"):
        return
    if helpers or finite.lower_.replace("’", "'") in _AUXILIARIES:
        after = finite.nbor() if finite.i + 1 < sentence.end else None
        before = finite.nbor(-1) if finite.i > sentence.start else None
        if after is not None and after.lower_ in _EMPHATIC:
            yield [_put(text, after, "never" if after.lower_ == "always" else "not")]
        elif after is not None and not (after.dep_.startswith("nsubj") and after.head == verb):
            negated = "cannot" if finite.lower_ == "can" else f"{finite.lower_} not"
            is_emphatic = before is not None and before.lower_ in ("highly", "always")
            yield [_put(text, text.doc[finite.i - is_emphatic : finite.i + 1], negated)]
        return
    lemma = look_up(verb.lower_).tags.get("VB" if verb.tag_ == "VBP" else verb.tag_)
    start = verb.i - (verb.i > sentence.start and text.lower[verb.i - 1] in _EMPHATIC)
    if text.lower[start] == "always":
        yield [_put(text, text.doc[start], "never")]
    elif lemma and lemma not in ("be", "thank") and verb.tag_ in _DO_FOR_TAG:
        yield [_put(text, text.doc[start : verb.i + 1], f"{_DO_FOR_TAG[verb.tag_]} not {lemma}")]


def _is_clause(verb: Token) -> bool:
    """Whether the verb is one that a negation can go with, and not an infinitive or a modifier."""
    has_helper = any(token.dep_ in ("aux", "auxpass") and token.tag_ != "TO" for token in verb.lefts)
    return has_helper or (verb.tag_ in _DO_FOR_TAG and verb.dep_ not in ("xcomp", "amod", "aux", "acomp"))


def _put(text: Text, part: Token | Span, words: str) -> Edit:
    first = part if isinstance(part, Token) else part[0]
    if first.text[0] in "'’" or first.lower_ in ("n't", "n’t"):
        return text.edit(part, words.upper() if first.is_upper else words, "fill")
    case = text.case_at(first)
    return text.edit(part, like(words, first.text) if case == "as_given" else apply_case(words, case), "fill")


def removal(text: Text, part: Token | Span) -> Edit:
    """Drops the words with the space after them, or else with the space before."""
    start, end = offsets(part)
    if text.string[end : end + 1] == " " and not text.string[max(0, start - 1) : start].isalnum():
        return Edit(start, end + 1, "", "fill")
    return Edit(start - (text.string[max(0, start - 1) : start] == " "), end, "", "fill")
