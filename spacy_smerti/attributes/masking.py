"""The places in a sentence that carry its attribute, or could carry the target."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, zip_longest
from typing import NamedTuple

from spacy.tokens import Span, Token

from ..edits import Offsets
from ..english.cues import Cue, is_negator, negated
from ..english.lexicon import valence
from ..english.opposites import Sense, senses
from ..english.tenses import instead_of_future, other_tenses
from ..english.text import QUANTITY_LABELS, offsets
from ..english.wordlists import EXTREME_ADJECTIVES, word_set
from .changes import Sentence

# A cue that leans this far from the target, in nats, is a marker.
MARKED = 1.6
# A noun or verb that leans this far may be replaced once the markers were not enough.
OPENED = 0.6
# What an opposite, or another tense of the same word, must gain to be offered.
OPPOSITE_GAIN, FORM_GAIN = 1.0, 2.0
# The longest phrase that one fill replaces, in tokens.
LONGEST_PHRASE = 8
# What a place's share of the classifier's attention is worth, against a nat of lean.
SALIENCE = 12.0
_PREDICATES = ("acomp", "attr", "oprd", "dobj", "xcomp", "advmod", "prep", "advcl", "ccomp")
_LINKING_VERBS = word_set("be seem look taste smell feel sound get become stay remain appear")
_BEFORE_VERBS = word_set("i we you they it and but , just really highly definitely absolutely totally")


class Site(NamedTuple):
    """Words to mask. An empty span is the place before the token at its start."""

    span: Span
    # The Penn tag that a guess must be able to carry.
    tag: str
    # What is known to fit there: opposites, and other tenses of the word. Likeliest first.
    offers: tuple[str, ...] = ()
    # Whether to change it without asking the classifier.
    is_plain: bool = False
    # Where the words are, if they are only part of a token, as in "<b>great</b>".
    within: Offsets | None = None

    @property
    def offsets(self) -> Offsets:
        if self.within:
            return self.within
        start = self.span.doc[self.span.start].idx
        return start, self.span.end_char if len(self.span) else start


def marked_sites(sentence: Sentence) -> list[Site]:
    """The words that signal the source label. One under a negation is left to the removal of that."""
    sites = (_marked_site(sentence, cue) for cue in sentence.cues if not is_negator(cue.words))
    # "Will be" is one site, and holds the cue after it.
    found: list[Site] = []
    for site in filter(None, sites):
        if not found or found[-1].offsets[1] <= site.offsets[0]:
            found.append(site)
    return found


def marked_negations(sentence: Sentence) -> list[tuple[Token, bool]]:
    """The negations whose removal would lead toward the target, and whether it plainly would."""
    leans, found = sentence.leans, []
    for cue in sentence.cues:
        span = sentence.text.doc.char_span(cue.start, cue.end, alignment_mode="expand")
        if is_negator(cue.words) and span is not None and len(span):
            governed = [other.words for other in sentence.cues if other.negation == cue[:2]]
            gain = sum(leans.of(word) - leans.of(negated(word)) for word in governed) - leans.of(cue.words)
            if gain > 0 and (leans.markers.knows_sentiment or gain > FORM_GAIN + len(governed)):
                found.append((span[-1], gain > 1.0))
    return found


def is_marked(sentence: Sentence) -> bool:
    """Whether anything in it plainly signals the source label."""
    has_negation = any(is_plain for _, is_plain in marked_negations(sentence))
    has_marker = any(sentence.leans.of(cue.feature) < -MARKED for cue in sentence.cues)
    return has_negation or has_marker or any(site.is_plain for site in marked_sites(sentence))


def lost_contrasts(sentence: Sentence) -> list[Token]:
    """Each "but" that sets the target against the source, and so will have nothing left to contrast."""
    found = []
    for index, cue in enumerate(sentence.cues):
        if cue.words == "but" and sentence.leans.markers.knows_sentiment:
            sides = sentence.cues[:index], sentence.cues[index + 1 :]
            low, high = sorted(sum(sentence.leans.of(other.feature) for other in side) for side in sides)
            found += list(sentence.tokens(cue) or ()) if low < -MARKED and high > MARKED else []
    return found


def _marked_site(sentence: Sentence, cue: Cue) -> Site | None:
    text, leans = sentence.text, sentence.leans
    span = text.doc.char_span(cue.start, cue.end, alignment_mode="expand")
    if span is None or _is_name(sentence, span):
        return None
    within = None if offsets(span) == cue[:2] else cue[:2]

    def gain(words: str) -> float:
        new = sum(leans.of(negated(word) if cue.negation else word) for word in _features(words))
        return new - leans.of(cue.feature)

    tag = text.tags[span.root.i if text.is_parsed else span[-1].i]
    if not leans.markers.knows_sentiment and len(span) == 1 and not within:
        verb, forms = instead_of_future(text, span[0]) or (span, other_tenses(text, span[0]))
        if forms := [form for form in forms if gain(form) > FORM_GAIN]:
            return Site(verb, tag, tuple(sorted(forms, key=gain, reverse=True)), is_plain=True)
    if cue.negation or not (within or text.is_free(span)):
        return None
    wanted = leans.markers.polarity(leans.target) - leans.markers.polarity(leans.source)
    usable = _senses_in_use(sentence, span, tag, [s for s in senses().get(cue.words, ()) if s.polarity * wanted <= 0])
    barred = EXTREME_ADJECTIVES if text.lower[span.start - 1] in ("very", "too") else ()
    ranked = (word for row in zip_longest(*(sense.opposites for sense in usable)) for word in row if word)
    offers = tuple(dict.fromkeys(word for word in ranked if gain(word) > OPPOSITE_GAIN and word not in barred))
    lean = leans.of(cue.feature)
    if usable and (offers or (lean < -0.5 and span.root.pos_ != "AUX")):
        if all(sense.is_weak for sense in usable):
            is_plain = lean < (0 if _is_asserted(span.root, as_blame=wanted > 0) else -MARKED)
        else:
            is_plain = lean < (0 if wanted else -MARKED)
        return Site(span, usable[0].tag or tag, offers, is_plain, within)
    if (
        lean < -MARKED
        and len(span) == 1
        and not within
        and text.is_content(span[0])
        and not _is_topic(sentence, span[0])
    ):
        return Site(span, tag, is_plain=text.kind(span[0]) == "adjective")
    return None


def _senses_in_use(sentence: Sentence, span: Span, tag: str, listed: Sequence[Sense]) -> list[Sense]:
    """Those that suit the tag. The tagger errs on fragments such as "love it", so a plain word may overrule it."""
    before = sentence.text.lower[span.start - 1] if span.start > sentence.span.start else ""
    if (before, span.text.lower()) == ("as", "well"):
        return []
    # "Broken" and "welcoming" are plainer as adjectives than as verbs.
    if tag in ("VBN", "VBG") and (adjectives := [sense for sense in listed if sense.tag == "JJ" and not sense.is_weak]):
        return adjectives
    if exact := [sense for sense in listed if sense.tag in (tag, "", "VB" if tag == "VBP" else "")]:
        return exact
    is_degree = tag == "RB" and span.root.head.i == span.end and span.root.head.tag_ in ("JJ", "RB")
    may_be_verb = tag.startswith("VB") or (tag != "IN" and (not before or before in _BEFORE_VERBS))
    loose = [
        sense
        for sense in listed
        if (not sense.is_weak or len(span) > 1 or tag in ("VBN", "VBD"))
        and not is_degree
        and (may_be_verb or not sense.tag.startswith("VB"))
    ]
    return [sense for sense in loose if sense.tag == loose[0].tag]


def _features(words: str) -> list[str]:
    return [words] if words in senses() else words.split()


def _is_asserted(token: Token, *, as_blame: bool) -> bool:
    """Whether a word is what its clause says: "the soup was cold" and "the zip broke", but not "a cold beer"."""
    if token.pos_ == "VERB" and token.tag_ != "VBN":
        return as_blame and all(child.dep_ != "dobj" for child in token.children)
    roles = {word.dep_ for word in (token, *token.conjuncts)}
    return token.tag_ in ("JJ", "VBN") and not roles.isdisjoint(("acomp", "oprd", "ROOT", "conj"))


def _is_topic(sentence: Sentence, token: Token) -> bool:
    """Training finds "manager" in complaints, but it is what they are about, and no sentiment."""
    has_feeling = token.lower_ in senses() or valence(token.lower_)
    return sentence.leans.markers.knows_sentiment and sentence.text.kind(token) == "noun" and not has_feeling


def _is_name(sentence: Sentence, span: Span) -> bool:
    """As in "Best Buy" and "Italian". A capital that starts a sentence, or that all nearby words have, marks none."""
    text = sentence.text
    capitalised = (token for token in span if token.is_title and text.case_at(token) == "as_given")
    return any(text.is_name(token) or token.ent_type_ == "NORP" for token in capitalised)


def salient_tokens(sentence: Sentence, saliences: Mapping[Offsets, float]) -> list[Token]:
    """The words that the classifier's verdict and the markers rest on most, in that order."""
    cues = [cue for cue in sentence.cues if "_" not in cue.words]
    leans = {token.idx: sentence.leans.of(cue.feature) for cue in cues for token in sentence.tokens(cue) or ()}
    scores = {}
    for token in sentence.span:
        start, end = offsets(token)
        if token.is_alpha and token.idx in leans and sentence.text.is_free(token):
            share = sum(value for (left, right), value in saliences.items() if left < end and start < right)
            bonus = 1.0 if sentence.text.kind(token) in ("adjective", "adverbial") else 0.0
            scores[token] = round(SALIENCE * share - leans[start] + bonus, 2)
    return sorted(scores, key=lambda token: -scores[token])


def open_sites(sentence: Sentence, token: Token, *, any_verb: bool) -> Iterator[Site]:
    """The ways to mask a word that has no known counterpart: alone, with its phrase, or by a new word before it."""
    text, doc = sentence.text, token.doc
    kind, word = text.kind(token), doc[token.i : token.i + 1]
    if token.lower_ == "no" and token.dep_ == "det":
        yield Site(word, "JJ")
    if _is_name(sentence, word) or is_negator(token.lower_):
        return
    is_degree = token.lower_ in ("too", "barely", "so") and token.head.i == token.i + 1
    # Nouns and verbs are the content, unless they are markers themselves.
    is_marker = sentence.leans.of(token.lower_) < -OPENED and not _is_topic(sentence, token)
    is_free_kind = kind in ("adjective", "adverbial") or (any_verb and kind == "verb")
    is_open = is_degree or (text.is_content(token) and (is_marker or is_free_kind))
    if is_open and token.ent_type_ not in QUANTITY_LABELS and not text.is_hyphenated(token):
        yield Site(word, text.tags[token.i])
    if kind == "noun":
        first = token.left_edge if token.dep_ != "compound" else token
        first = next((t for t in doc[first.i : token.i + 1] if t.dep_ in ("amod", "compound") or t == token), token)
        is_bare = first.dep_ != "amod" and not (first.i and text.kind(first.nbor(-1)) in ("adjective", "noun"))
        if first.i >= sentence.span.start and is_bare and (not first.i or first.nbor(-1).whitespace_):
            yield Site(doc[first.i : first.i], "JJ")
    for head in islice((token, *token.ancestors), 3):
        phrase = doc[head.left_edge.i : head.right_edge.i + 1]
        is_inside = sentence.span.start <= phrase.start and phrase.end <= sentence.span.end
        is_predicate = head.dep_ in _PREDICATES and not _LINKING_VERBS.isdisjoint(text.lemmas(head.head))
        # What stands between the verb and the phrase, such as an adjective, would clash with the fill.
        is_next = all(word.dep_ in ("neg", "advmod") for word in doc[head.head.i + 1 : phrase.start])
        if is_predicate and is_inside and is_next and head.i > head.head.i and 1 < len(phrase) <= LONGEST_PHRASE:
            is_plain = all(word.is_alpha for word in phrase) and not _is_name(sentence, phrase)
            if is_plain and text.is_free(phrase) and phrase[0].nbor(-1).whitespace_:
                yield Site(phrase, "JJ")
            return
