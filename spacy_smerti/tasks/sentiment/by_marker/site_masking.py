"""The places in a sentence that carry its attribute."""

from collections.abc import Iterator, Mapping

from spacy.tokens import Token

from ....core.edits import Offsets
from ....core.tokens import offsets
from ....english.grammar import sites
from ....english.grammar.cues import Cue, is_negator, negated
from ....english.grammar.opinions import is_asserted, is_neutral_noun, opposites_at, senses_in_use
from ....english.grammar.sites import CONTRAST, TENSE_MARKERS, Site
from ....english.grammar.verb_forms import instead_of_future, other_tenses
from ....english.words.opposites import senses
from ....models.attributes.markers import MarkerScores
from .sentence import Sentence

# A cue that points this far from the target, in nats, is a marker.
MARKED = 1.6
# What an opposite, or another tense, must gain where the attribute is known to be sentiment, or tense.
OPPOSITE_GAIN, TENSE_GAIN = 1.0, 0.7
# What a change must gain where only the counts speak for it.
SURE_GAIN = 2.5
# A noun or verb that points this far from the target may be replaced once the markers were not enough.
OPENED = 0.6
# What a place's share of the classifier's attention is worth, against a nat of marker score.
SALIENCE = 12.0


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
    scores, found = sentence.scores, []
    for cue in sentence.cues:
        span = sentence.text.doc.char_span(cue.start, cue.end, alignment_mode="expand")
        if is_negator(cue.words) and span is not None and len(span):
            governed = [other.words for other in sentence.cues if other.negation == cue[:2]]
            gain = sum(scores.of(word) - scores.of(negated(word)) for word in governed) - scores.of(cue.words)
            if gain > 0 and (scores.markers.knows_sentiment or gain > SURE_GAIN + len(governed)):
                found.append((span[-1], gain > 1.0))
    return found


def is_marked(sentence: Sentence) -> bool:
    """Whether anything in it plainly signals the source label."""
    has_negation = any(is_plain for _, is_plain in marked_negations(sentence))
    has_marker = any(sentence.scores.of(cue.feature) < -MARKED for cue in sentence.cues)
    return has_negation or has_marker or any(site.is_plain for site in marked_sites(sentence))


def lost_contrasts(sentence: Sentence) -> list[Token]:
    """Each "but" that sets the target against the source, and so will have nothing left to contrast."""
    found = []
    for index, cue in enumerate(sentence.cues):
        if cue.words == CONTRAST and sentence.scores.markers.knows_sentiment:
            sides = sentence.cues[:index], sentence.cues[index + 1 :]
            low, high = sorted(sum(sentence.scores.of(other.feature) for other in side) for side in sides)
            found += list(sentence.tokens(cue) or ()) if low < -MARKED and high > MARKED else []
    return found


def _marked_site(sentence: Sentence, cue: Cue) -> Site | None:
    text, scores = sentence.text, sentence.scores
    span = text.doc.char_span(cue.start, cue.end, alignment_mode="expand")
    if span is None:
        return None
    within = None if offsets(span) == cue[:2] else cue[:2]

    def gain(words: str) -> float:
        features = [words] if words in senses() else words.split()
        new = sum(scores.of(negated(word) if cue.negation else word) for word in features)
        return new - scores.of(cue.feature)

    tag = text.tags[span.root.i if text.is_parsed else span[-1].i]
    if _is_about_tense(scores) and len(span) == 1 and not within:
        verb, forms = instead_of_future(text, span[0]) or (span, other_tenses(text, span[0]))
        # A form's first word holds its tense.
        best = max(forms, key=lambda form: gain(form.split()[0]), default=None)
        if best and gain(best.split()[0]) > TENSE_GAIN:
            return Site(verb, tag, (best,), is_plain=True)
    if cue.negation or not (within or text.is_free(span)):
        return None
    wanted = scores.markers.polarity(scores.target) - scores.markers.polarity(scores.source)
    listed = [sense for sense in senses().get(cue.words, ()) if sense.polarity * wanted <= 0]
    usable = senses_in_use(text, sentence.span, span, tag, listed)
    least = OPPOSITE_GAIN if wanted else SURE_GAIN
    offers = tuple(word for word in opposites_at(text, span, usable) if gain(word) > least)
    score = scores.of(cue.feature)
    if usable and (offers or (score < -0.5 and span.root.pos_ != "AUX")):
        if all(sense.is_weak for sense in usable):
            is_plain = score < (0 if wanted and is_asserted(span.root, as_blame=wanted > 0) else -MARKED)
        else:
            is_plain = score < (0 if wanted else -MARKED)
        return Site(span, usable[0].tag or tag, offers, is_plain, within)
    is_one_word = len(span) == 1 and not within
    if score < -MARKED and is_one_word and text.is_content(span[0]) and not _is_topic(sentence, span[0]):
        return Site(span, tag, is_plain=text.kind(span[0]) == "adjective")
    return None


def _is_about_tense(scores: MarkerScores) -> bool:
    auxiliaries = [scores.of(word) for word in TENSE_MARKERS]
    return not scores.markers.knows_sentiment and max(auxiliaries) - min(auxiliaries) > SURE_GAIN


def _is_topic(sentence: Sentence, token: Token) -> bool:
    """Training finds "manager" in complaints, but it is what they are about, and no sentiment."""
    return sentence.scores.markers.knows_sentiment and is_neutral_noun(sentence.text, token)


def salient_tokens(sentence: Sentence, saliences: Mapping[Offsets, float]) -> list[Token]:
    """The words that the classifier's verdict and the markers rest on most, in that order."""
    cues = [cue for cue in sentence.cues if "_" not in cue.words]
    markers = {token.idx: sentence.scores.of(cue.feature) for cue in cues for token in sentence.tokens(cue) or ()}
    ranks = {}
    for token in sentence.span:
        start, end = offsets(token)
        if token.is_alpha and token.idx in markers and sentence.text.is_free(token):
            share = sum(value for (left, right), value in saliences.items() if left < end and start < right)
            bonus = 1.0 if sentence.text.kind(token) in ("adjective", "adverbial") else 0.0
            ranks[token] = round(SALIENCE * share - markers[start] + bonus, 2)
    return sorted(ranks, key=lambda token: -ranks[token])


def open_sites(sentence: Sentence, token: Token, *, any_verb: bool) -> Iterator[Site]:
    """Further places to mask, for a sentence whose markers were not enough."""
    is_marker = sentence.scores.of(token.lower_) < -OPENED and not _is_topic(sentence, token)
    return sites.open_sites(sentence.text, sentence.span, token, is_marker=is_marker, any_verb=any_verb)
