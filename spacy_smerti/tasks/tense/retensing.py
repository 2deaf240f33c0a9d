"""Putting a whole text in one tense, verb by verb."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from spacy.tokens import Token

from ...core.edits import Edit, Ranges
from ...core.tokens import offsets
from ...english.grammar.agreement import delete
from ...english.grammar.text import Text
from ...english.grammar.verb_forms import bare, clause_of, has_negative_ending, lemma_of, past_and_present, subject_of
from ...english.words.casing import apply_case, like, style_around
from ...english.words.lexicon import look_up
from . import FUTURE, PAST, PRESENT

_TENSE_OF_TAG = {"VBD": PAST, "VBZ": PRESENT, "VBP": PRESENT}
# Other modals, such as "should" and "would", read alike in any tense.
_TENSE_OF_MODAL = {"could": PAST, "can": PRESENT, "ca": PRESENT, "will": FUTURE, "wo": FUTURE, "ll": FUTURE}
_BEFORE_ENDING = {"will": "wo", "can": "ca"}
_AUXILIARIES = ("aux", "auxpass")
# Without a subject these have lost an "I", as in "Love this place".
_NEVER_COMMANDS = ("love", "like", "adore", "hate", "dislike", "recommend")
_QUOTED = re.compile(r'(?<!\w)"[^"\n]{1,500}"|“[^“”\n]{1,500}”')
# How many tokens away another verb is looked for.
REACH = 8


def in_tense(text: Text, tense: str) -> dict[Token, list[Edit]]:
    """For each verb that tells the text's tense, the edits that give it this one: none if it has it."""
    quoted = Ranges(match.span() for match in _QUOTED.finditer(text.string))
    finite = ((token, tag) for token in text.doc if (tag := _tag(text, token)))
    verbs = {v: tag for v, tag in finite if not quoted.overlaps(*offsets(v)) and not _is_timeless(text, v, tag)}
    is_all_future = all(_tense_of(verb, tag) == FUTURE for verb, tag in verbs.items())
    changes = {verb: _change(text, verb, tag, tense, is_all_future=is_all_future) for verb, tag in verbs.items()}
    return {
        verb: [edit for edit in edits if edit.text != text.string[edit.start : edit.end]]
        for verb, edits in changes.items()
        if edits is not None
    }


def risks(verbs: Mapping[Token, Sequence[Edit]]) -> Counter[str]:
    """How many verbs of each kind changed."""
    return Counter(
        "modal" if verb.tag_ == "MD" else "main" if _is_main(clause_of(verb)) else "subordinate"
        for verb, edits in verbs.items()
        if edits
    )


def retag_verbs(old: Text, edits: Sequence[Edit], new: Text) -> None:
    """Where `edits` put "rocks" in a verb's place, it is a verb in `new`, though the tagger takes it for a plural."""
    growth = 0
    for edit in edits:
        replaced = old.doc.char_span(edit.start, edit.end, alignment_mode="expand") or ()
        written = new.doc.char_span(
            edit.start + growth, edit.start + growth + len(edit.text), alignment_mode="contract"
        )
        growth += len(edit.text) - (edit.end - edit.start)
        if written and len(written) == 1 and any(old.kind(word) == "verb" for word in replaced):
            word = written[0]
            if new.tags[word.i] == "NNS" and "VBZ" in look_up(word.lower_).tags:
                new.tags[word.i] = "VBZ"


def _tense_of(verb: Token, tag: str) -> str:
    return _TENSE_OF_MODAL[bare(verb)] if tag == "MD" else _TENSE_OF_TAG[tag]


def _tag(text: Text, token: Token) -> str | None:
    """A finite verb's tag. The tagger often takes one for the participle or infinitive that is spelt the same."""
    tag = text.tags[token.i]
    if tag in _TENSE_OF_TAG or (tag == "MD" and bare(token) in _TENSE_OF_MODAL):
        return tag
    if token.dep_ == "conj" and tag in ("NNS", "VB") and not _has(token, *_AUXILIARIES, "nsubj", "det", "amod"):
        # In a list it has the form of the verb before: "cooks, cleans", "cut it and let".
        shared = text.tags[token.head.i] if token.head.pos_ == "VERB" else None
        if shared == {"NNS": "VBZ", "VB": "VBD"}[tag] and shared in look_up(token.lower_).tags:
            return shared
    if tag not in ("VB", "VBN") or token.dep_ not in ("ROOT", "conj") or _has(token, *_AUXILIARIES):
        return None
    is_active = _has(token, "dobj", "ccomp", "xcomp")
    if token.dep_ == "conj" and subject_of(token) is None:
        is_shared = (tag, text.tags[token.head.i]) == ("VBN", "VBD") and (is_active or token.head.pos_ != "AUX")
        return "VBD" if is_shared else None
    if tag == "VBN":
        return "VBD" if is_active else None
    has_subject = any(word.dep_ == "nsubj" and word.tag_ == "PRP" for word in token.lefts)
    return "VBP" if has_subject or token.lower_ in _NEVER_COMMANDS else None


def _has(verb: Token, *deps: str) -> bool:
    return any(child.dep_ in deps for child in verb.children)


def _is_timeless(text: Text, verb: Token, tag: str) -> bool:
    """A command, a wish, what didn't happen, or a word of a title."""
    clause, following = clause_of(verb), text.lower[verb.i + 1 : verb.i + 3]
    if _is_in_title(text, verb):
        return True
    if tag == "VBP" and text.is_parsed and verb.lower_ in ("do", "thank") and not subject_of(verb):
        return clause.lower_ not in _NEVER_COMMANDS
    if (verb.lower_, *following[:1]) in (("used", "to"), ("had", "better")):
        return True
    if verb.lower_ == "could" and any(word.lower_ in ("have", "'ve") and word.dep_ == "aux" for word in clause.lefts):
        return True
    is_wished = clause.dep_ == "ccomp" and clause.head.lower_.startswith("wish")
    is_unreal = any(word.lower_ == "if" for word in clause.lefts) and any(
        bare(word) in ("would", "d") for word in clause.head.lefts
    )
    return is_wished or is_unreal


def _is_in_title(text: Text, verb: Token) -> bool:
    """In a headline every verb has a capital, and that marks nothing."""
    if not verb.is_title or text.starts_sentence(verb):
        return False
    around = text.doc[max(0, verb.i - REACH) : verb.i + REACH]
    return style_around(verb) is None or any(word.is_lower and text.kind(word) == "verb" for word in around)


def _change(text: Text, verb: Token, tag: str, tense: str, *, is_all_future: bool) -> list[Edit] | None:
    """None for a verb that the dictionary lacks."""
    own = _tense_of(verb, tag)
    # "When it comes, it will be cold", and "can" has no future.
    if tense == FUTURE != own and (tag == "MD" or not _is_main(clause_of(verb))):
        tense = PRESENT
    if own == tense:
        return []
    if own == FUTURE and is_all_future:
        return list(_without_will(text, verb, tense))
    if own == FUTURE:
        # It stays later than the rest of the text: "It was good, and I would be back."
        return [_put(text, verb, "would")] if tense == PAST else []
    if tag == "MD":
        return [_put(text, verb, "could" if tense == PAST else "can")]
    if (lemma := lemma_of(verb, tag)) is None:
        return None
    return _with_will(text, verb, lemma) if tense == FUTURE else [_put(text, verb, _form(lemma, verb, tense))]


def _form(lemma: str, verb: Token, tense: str) -> str:
    return past_and_present(lemma, verb)[tense == PRESENT]


def _is_main(clause: Token) -> bool:
    while clause.dep_ == "conj":
        clause = clause.head
    # The parser hangs the first of two clauses that a comma joins on the second.
    is_spliced = clause.dep_ == "ccomp" and clause.i < clause.head.i and not _has(clause, "mark")
    return clause.dep_ in ("ROOT", "parataxis", "") or is_spliced


def _inverted_subject(verb: Token) -> Token | None:
    """As in "Is it good?" and "Did you go?", but not "Here comes the bus"."""
    subject = subject_of(verb)
    if subject is None or subject.i < verb.i:
        return None
    is_question = subject.pos_ == "PRON" or verb.doc[clause_of(verb).right_edge.i].text == "?"
    return subject if verb.dep_ in _AUXILIARIES or (verb.pos_ == "AUX" and is_question) else None


def _with_will(text: Text, verb: Token, lemma: str) -> list[Edit]:
    following = text.lower[verb.i + 1 : verb.i + 2]
    is_negated = has_negative_ending(text, verb) or following in (["not"], ["never"])
    subject = _inverted_subject(verb)
    if lemma == "do" and (verb.dep_ == "aux" or is_negated):
        return [_put(text, verb, "will")]
    if subject is not None or (is_negated and lemma in ("be", "have")):
        last = verb.nbor() if subject is None else subject.right_edge
        end = offsets(last)[1]
        return [_put(text, verb, "will"), Edit(end, end, f" {_cased(verb, lemma)}", "grammar")]
    first = verb
    while first.i and first.nbor(-1).head == verb and text.tags[first.i - 1] == "RB" and _follows_subject(first):
        first = first.nbor(-1)
    if first == verb:
        return [_put(text, verb, f"will {lemma}")]
    return [Edit(first.idx, first.idx, f"{_cased(verb, 'will')} ", "grammar"), _put(text, verb, lemma)]


def _follows_subject(word: Token) -> bool:
    """Whether the adverb before it stands between the subject and the verb, as in "we never came"."""
    subject = subject_of(word.nbor(-1).head)
    return subject is not None and subject.i < word.i - 1


def _without_will(text: Text, will: Token, tense: str) -> Iterator[Edit]:
    verb = _verb_after(text, will)
    between = text.lower[will.i + 1 : will.i + 2 if verb is None else verb.i]
    needs_do = has_negative_ending(text, will) or "not" in between or _inverted_subject(will) is not None
    if verb is not None and (verb.lower_ == "be" or (verb.lower_ == "have" and verb.dep_ == "aux")):
        yield _put(text, will, _form(verb.lower_, will, tense))
        yield Edit(offsets(verb.nbor(-1))[1], offsets(verb)[1], "", "grammar")
    elif verb is None or needs_do:
        yield _put(text, will, _form("do", will, tense))
    else:
        yield text.edit(will, "") if _clings(text, will) else delete(will)
        yield _put(text, verb, _form(verb.lower_, will, tense))
    if verb is not None and not needs_do:
        for other in verb.conjuncts:
            if other.i > verb.i and other.tag_ == "VB" and not (subject_of(other) or _has(other, *_AUXILIARIES)):
                yield _put(text, other, _form(other.lower_, will, tense))


def _verb_after(text: Text, will: Token) -> Token | None:
    for word in text.doc[will.i + 1 : will.i + REACH]:
        if text.tags[word.i] == "VB":
            return word
        if word.is_punct or word.lower_ == "to" or _tag(text, word):
            break
    return None


def _clings(text: Text, word: Token) -> bool:
    return text.string[word.idx - 1 : word.idx].isalnum()


def _put(text: Text, verb: Token, words: str) -> Edit:
    """Contractions are opened where the new form has none: "it's", "cannot" and "I wasn't"."""
    start, end = offsets(verb)
    if not has_negative_ending(text, verb):
        space = " " * text.string[end : end + 1].isalpha()
    elif words == "am" and _inverted_subject(verb) is None:
        words, space, end = "am not", "", offsets(verb.nbor())[1]
    else:
        words, space = "are" if words == "am" else _BEFORE_ENDING.get(words, words), ""
    # Where a space comes before the apostrophe, the tokenizer parts that from "ve".
    start -= bare(verb) in ("ve", "re", "ll", "m") and text.string[start - 1 : start] in ("'", "’")
    words = like(_cased(verb, words), verb.text)
    return Edit(start, end, " " * _clings(text, verb) + words + space, "grammar")


def _cased(verb: Token, words: str) -> str:
    """In the case of the words around the verb."""
    if verb.text.islower():
        return words
    return apply_case(words, "upper" if verb.is_upper else style_around(verb) or "as_given")
