"""The places in a sentence that carry its attribute."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from spacy.tokens import Span, Token

from ...core.edits import Offsets
from ...core.tokens import offsets
from ...lang.en.cues import Cue, is_negator, negated
from ...lang.en.lexicon import valence
from ...lang.en.opposites import Sense, senses
from ...lang.en.tenses import instead_of_future, other_tenses
from ...lang.en.wordlists import EXTREME_ADJECTIVES, word_set
from ...models.attributes.markers import Leans
from .changes import Sentence

# A cue that leans this far from the target, in nats, is a marker.
MARKED = 1.6
# What an opposite, or another tense, must gain where the attribute is known to be sentiment, or tense.
OPPOSITE_GAIN, TENSE_GAIN = 1.0, 0.7
# What a change must gain where only the counts speak for it.
SURE_GAIN = 2.5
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
            if gain > 0 and (leans.markers.knows_sentiment or gain > SURE_GAIN + len(governed)):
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
    if span is None or is_name(sentence, span):
        return None
    within = None if offsets(span) == cue[:2] else cue[:2]

    def gain(words: str) -> float:
        new = sum(leans.of(negated(word) if cue.negation else word) for word in _features(words))
        return new - leans.of(cue.feature)

    tag = text.tags[span.root.i if text.is_parsed else span[-1].i]
    if _is_about_tense(leans) and len(span) == 1 and not within:
        verb, forms = instead_of_future(text, span[0]) or (span, other_tenses(text, span[0]))
        # A form's first word holds its tense.
        best = max(forms, key=lambda form: gain(form.split()[0]), default=None)
        if best and gain(best.split()[0]) > TENSE_GAIN:
            return Site(verb, tag, (best,), is_plain=True)
    if cue.negation or not (within or text.is_free(span)):
        return None
    wanted = leans.markers.polarity(leans.target) - leans.markers.polarity(leans.source)
    usable = _senses_in_use(sentence, span, tag, [s for s in senses().get(cue.words, ()) if s.polarity * wanted <= 0])
    barred = EXTREME_ADJECTIVES if text.lower[span.start - 1] in ("very", "too") else ()
    ranked = (word for row in zip_longest(*(sense.opposites for sense in usable)) for word in row if word)
    offers = tuple(
        dict.fromkeys(
            word for word in ranked if gain(word) > (OPPOSITE_GAIN if wanted else SURE_GAIN) and word not in barred
        )
    )
    lean = leans.of(cue.feature)
    if usable and (offers or (lean < -0.5 and span.root.pos_ != "AUX")):
        if all(sense.is_weak for sense in usable):
            is_plain = lean < (0 if wanted and _is_asserted(span.root, as_blame=wanted > 0) else -MARKED)
        else:
            is_plain = lean < (0 if wanted else -MARKED)
        return Site(span, usable[0].tag or tag, offers, is_plain, within)
    is_one_word = len(span) == 1 and not within
    if lean < -MARKED and is_one_word and text.is_content(span[0]) and not is_topic(sentence, span[0]):
        return Site(span, tag, is_plain=text.kind(span[0]) == "adjective")
    return None


def _is_about_tense(leans: Leans) -> bool:
    auxiliaries = [leans.of(word) for word in ("was", "is", "will")]
    return not leans.markers.knows_sentiment and max(auxiliaries) - min(auxiliaries) > SURE_GAIN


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


def is_topic(sentence: Sentence, token: Token) -> bool:
    """Training finds "manager" in complaints, but it is what they are about, and no sentiment."""
    has_feeling = token.lower_ in senses() or valence(token.lower_)
    return sentence.leans.markers.knows_sentiment and sentence.text.kind(token) == "noun" and not has_feeling


def is_name(sentence: Sentence, span: Span) -> bool:
    """As in "Best Buy" and "Italian". A capital that starts a sentence, or that all nearby words have, marks none."""
    text = sentence.text
    capitalised = (token for token in span if token.is_title and text.case_at(token) == "as_given")
    return any(text.is_name(token) or token.ent_type_ == "NORP" for token in capitalised)
