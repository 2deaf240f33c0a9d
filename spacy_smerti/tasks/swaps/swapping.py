"""All the edits that swaps take: at the words themselves, at their aliases, and at what points back to them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain

from spacy.tokens import Span

from ...core.candidates import Candidate, Doubt
from ...core.edits import Edit, Offsets
from ...core.swaps import Swap, by_precedence
from ...core.tokens import offsets, span_at
from ...english.grammar.dates import preposition_for
from ...english.grammar.doubts import Doubts
from ...english.grammar.mentions import (
    all_mentions,
    is_capitalised,
    is_mention,
    is_part,
    occurrences,
    other_forms,
    slot_at,
)
from ...english.grammar.placing import place
from ...english.grammar.pronouns import FAMILY, FORMS, agree_pronouns, turned
from ...english.grammar.seams import mend_seams
from ...english.grammar.slots import Slot, with_and_without_article
from ...english.grammar.text import Text
from ...english.words.countries import country_named, takes_article
from ...english.words.first_names import genders_of_name
from ...english.words.lexicon import look_up
from ...english.words.people import GENDERS, gender_of, is_group, is_person, is_title, read_name
from ...english.words.readings import Reading, read_entity
from .aliases import (
    Alias,
    country_aliases,
    date_aliases,
    firm_aliases,
    is_other_word,
    is_someone,
    member_aliases,
    person_aliases,
    without_article,
)
from .claims import Claims
from .coreference import title_before
from .genders import Transition, follow_genders
from .prompt import LANGUAGE
from .pronoun_swaps import family_of, name_for_pronoun, pronoun_for_name, pronouns_named
from .proper_names import doubt_of_article, final_stop, put_name
from .referents import answers_for
from .senses import doubt_of_group, doubt_of_name


@dataclass
class Target:
    """A swap at the place where it was found."""

    swap: Swap
    where: Offsets
    slot: Slot
    reading: Reading
    is_someone: bool
    mentions: list[Offsets] = field(default_factory=list)
    # The words by which a model may name that someone.
    answers: tuple[str, ...] = ()


def swap_named(text: Text, swaps: Sequence[Swap], odds: Mapping[Doubt, float] | None = None) -> Candidate:
    """`odds` are those of the doubts that a model has settled. Of the others, the rule's guess stands."""
    text.release(swap.old for swap in swaps)
    plan, targets = Swapping(text, odds), {}
    for index in by_precedence(swaps):
        swap = swaps[index]
        places = _places(text, swap)
        where = next((each for each in places if _is_pronoun(swap) or plan.claims.is_open(each)), None)
        if where is None:
            return Candidate(status="not_found", cause=_why_not_found(text, swap))
        slot, reading = slot_at(text, span_at(text.doc, where), read_entity(swap.new))
        where = where[0], min(where[1], slot.span.end_char)
        is_named = swap.pronouns in GENDERS and not slot.head.is_lower
        target = Target(swap, where, slot, reading, is_named or is_someone(text, slot.core, swap.new))
        targets[index] = target
        plan.put_first(target, is_guess=True)
    candidate = plan.finish([targets[index] for index in sorted(targets)])
    return candidate._replace(is_named=True, redo=partial(swap_named, text, swaps))


def swap(text: Text, slot: Slot, reading: Reading, entity: str, odds: Mapping[Doubt, float] | None = None) -> Candidate:
    """The same for a slot that was chosen."""
    is_named = not slot.keeps_noun and is_someone(text, slot.core, entity)
    plan = Swapping(text, odds)
    target = Target(Swap(slot.span.text, entity), offsets(slot.span), slot, reading, is_named)
    plan.put_first(target, is_guess=False)
    return plan.finish([target])._replace(original=offsets(slot.span), redo=partial(swap, text, slot, reading, entity))


def _why_not_found(text: Text, swap: Swap) -> str:
    is_protected = any(text.fixed.overlaps(*match.span()) for match in text.find(swap.old))
    why = "are protected, or stand in a link, code or markup" if is_protected else "are not in the text"
    return f"the old words of the swap {swap} {why}"


def _is_pronoun(swap: Swap) -> bool:
    """Whether one pronoun becomes another, whoever it means."""
    return family_of(swap.old) in FORMS and (family_of(swap.new) in FORMS or FAMILY.get(swap.new.lower()) == "it")


def _places(text: Text, swap: Swap) -> list[Offsets]:
    if swap.start is not None:
        where = swap.start, swap.start + len(swap.old)
        return [] if text.fixed.overlaps(*where) else [where]
    if family_of(swap.old):
        return [offsets(span) for span in pronouns_named(text, swap)]
    is_name = not swap.old.islower()
    found = occurrences(text, swap.old, [reading.kind for reading in read_entity(swap.new)])
    found = found or other_forms(text, swap.old) or [alias.where for alias in member_aliases(text, *swap[:2])]
    return [where for where in found if not (is_name and _is_small_word(text, where))]


def _is_small_word(text: Text, where: Offsets) -> bool:
    """The "may" that is no month, and the "us" that is no country."""
    span = span_at(text.doc, where)
    return len(span) == 1 and span[0].is_lower and span[0].tag_ in ("MD", "PRP")


class Swapping:
    """The swaps of one text, while their edits are being made."""

    def __init__(self, text: Text, odds: Mapping[Doubt, float] | None) -> None:
        self.text = text
        self.claims = Claims(text)
        # They wait until every entity has its place.
        self.repairs: list[Edit] = []
        self.doubts = Doubts(odds)

    def put(self, edits: Sequence[Edit], mentions: list[Offsets]) -> None:
        entity, *repairs = edits
        if self.claims.is_open(entity[:2]):
            self.claims.add([entity])
            self.repairs += repairs
            mentions += [entity[:2]] * (entity.start < entity.end)

    def put_first(self, target: Target, *, is_guess: bool) -> None:
        if _is_pronoun(target.swap):
            return
        if family_of(target.swap.old):
            self._put_for_pronouns(target)
            return
        if not _is_literal(self.text, target):
            self.put(_put_words(self.text, target, self.doubts, is_guess=is_guess), target.mentions)
            return
        names = self.text, without_article(target.swap.old), target.swap.new
        aliases = chain(country_aliases(*names), member_aliases(*names))
        # "Italian" stays as typed, but "Italians" takes a plural.
        own = next((a for a in aliases if a.where == target.where and a.new.startswith(target.swap.new)), None)
        self._put_alias(target, Alias(target.where, own.new if own else target.swap.new))

    def _put_for_pronouns(self, target: Target) -> None:
        text, swap = self.text, target.swap
        for words in pronouns_named(text, swap) if swap.start is None else [span_at(text.doc, target.where)]:
            if (family := family_of(swap.new)) in FORMS:
                own, *repairs = turned(text, words[0], family, words)
                self.put([own._replace(kind="entity"), *repairs], target.mentions)
            elif placed := name_for_pronoun(text, swap, words):
                self.put(placed, target.mentions if placed[0].kind == "entity" else [])

    def finish(self, targets: Sequence[Target]) -> Candidate:
        text = self.text
        ordered = [targets[index] for index in by_precedence([target.swap for target in targets])]
        words = [target for target in ordered if not family_of(target.swap.old) and not target.slot.keeps_noun]
        for target in words:
            target.answers = answers_for(text, [span_at(text.doc, target.where)]) if target.is_someone else ()
            self._put_repeats(target)
        for target in words:
            for alias in _aliases(text, target):
                span = span_at(text.doc, alias.where)
                if offsets(span) != alias.where or self._is_meant(target, span, guess=not is_other_word(text, span)):
                    self._put_alias(target, alias)
        pronouns = {FAMILY[t.swap.old.lower()]: FAMILY[t.swap.new.lower()] for t in targets if _is_pronoun(t.swap)}
        edits = list(follow_genders(text, list(self._transitions(words)), pronouns, self.doubts))
        for target in (target for target in targets if _is_pronoun(target.swap)):
            target.mentions = _places(text, target.swap._replace(start=None))
        swapped = {where for target in targets for where in target.mentions}
        self.claims.add(_as_entities(edits, swapped))
        self.claims.add(self.repairs)
        parts = (Doubt("part", where) for target in words for where in _parts(text, target))
        doubts = [*self.doubts.raised, *(doubt for doubt in parts if self.claims.is_open(doubt.where))]
        swaps = [target.swap._replace(mentions=tuple(sorted(target.mentions))) for target in targets]
        first = targets[0]
        original = first.mentions[0] if first.mentions else first.where
        edits = mend_seams(text, sorted(self.claims.edits))
        return Candidate(edits, "ok", original, swaps[0].mentions, swaps=swaps, doubts=doubts)

    def _put_repeats(self, target: Target) -> None:
        text, slot, new = self.text, target.slot, target.swap.new
        is_literal = _is_literal(text, target)
        if not is_literal:
            for own, reading in all_mentions(text, slot, target.reading, read_entity(new)):
                if self._is_meant(target, own.core, guess=not _has_other_sense(text, target, own.core)):
                    self.put(place(text, own, reading), target.mentions)
        words = without_article(" ".join(text.string[slice(*target.where)].split()))
        countries = {alias.where for alias in country_aliases(text, words, new)}
        for where in occurrences(text, words):
            span = span_at(text.doc, where)
            if offsets(span) != where and text.string[slice(*where)] == words:
                self._put_alias(target, Alias(where, new))
            elif is_literal and where not in countries:
                # A first name or a surname is the same person's inside a full name.
                is_theirs = target.is_someone and span.text == words and span[-1].ent_type_ == "PERSON"
                is_alike = (is_theirs and len(span) == 1) or is_mention(text, span, slot.core)
                if self._is_meant(target, span, guess=is_alike and not _has_other_sense(text, target, span)):
                    self._put_alias(target, Alias(where, new))

    def _is_meant(self, target: Target, span: Span, *, guess: bool) -> bool:
        """Whether words that are spelt like the swapped ones mean the same. Where there is a choice, it is a doubt."""
        text, first = self.text, span_at(self.text.doc, target.where)
        if not self.claims.is_open(offsets(span)):
            return False
        title = title_before(text, span) if target.is_someone else None
        if title is not None and (own := self._gender_of(target)) and gender_of(title.text) not in (None, own):
            return False
        if target.is_someone:
            doubt = doubt_of_name(text, span, first, target.answers)
        else:
            doubt = doubt_of_group(span, first, target.swap)
        return self.doubts.holds(doubt._replace(guess=guess and doubt.guess)) if doubt else guess

    def _put_alias(self, target: Target, alias: Alias) -> None:
        text, (start, end), new = self.text, alias.where, alias.new
        if not self.claims.is_open(alias.where):
            return
        span = span_at(text.doc, alias.where)
        if not new:
            self.doubts.weigh(Doubt("unknown", alias.where))
            return
        if target.is_someone and (title := title_before(text, span)) is not None:
            now = read_name(target.swap.new)
            new = read_name(new).bare
            # "Baron" and "Earl" are first names too.
            if now.title and (gender_of(title.text) or not gender_of(now.title)) and not genders_of_name(now.title):
                self.claims.add([Edit(title.idx, start, f"{now.title} ", "grammar")])
        if (family := family_of(new)) in FORMS:
            self.put(pronoun_for_name(text, span, family), target.mentions)
            return
        if target.is_someone and span.text.isupper() and span.text.lower() in target.swap.old.lower():
            new = new if span.text in target.swap.old else new.upper()
        is_bracketed = text.string[start - 2 : start] + text.string[end : end + 1] == " ()"
        if is_bracketed and new == target.swap.new and self.claims.has_edge(start - 2):
            # A name of one word has no initials to bring in.
            self.claims.add([Edit(start - 2, end + 1, "", "grammar")])
            return
        if alias.language and self.doubts.holds(Doubt("language", alias.where, False, (LANGUAGE,))):
            new = alias.language
        placed = put_name(text, alias.where, new, self.doubts, is_someone=target.is_someone)
        self.put(placed, target.mentions if alias.is_same or not target.mentions else [])

    def _gender_of(self, target: Target) -> str | None:
        """By the old name's title. Its first name tells only which of two with one surname it is."""
        text, was = self.text, read_name(target.swap.old)
        title = title_before(text, span_at(text.doc, target.where))
        others = (where for where in occurrences(text, was.family) if self.claims.is_open(where))
        genders = genders_of_name(was.given) if any(is_part(text, span_at(text.doc, w)) for w in others) else set()
        by_title = gender_of(was.title if was.title or title is None else title.text)
        return by_title or (genders.pop() if len(genders) == 1 else None)

    def _transitions(self, targets: Sequence[Target]) -> Iterator[Transition]:
        text = self.text
        for target in targets:
            swap, head = target.swap, target.slot.head
            stated = gender_of(read_name(swap.new).title if target.reading.is_name else target.reading.head)
            was = gender_of(read_name(swap.old).title if target.is_someone else head.text)
            stated = family if (family := family_of(swap.new)) in GENDERS else stated
            new, spans = swap.pronouns or stated, [span_at(text.doc, where) for where in target.mentions]
            if not new or not spans or (text.tags[head.i] == "NNS" and not target.is_someone):
                continue
            if target.is_someone or is_person(head.text) or swap.pronouns or head.dep_ == "amod":
                yield Transition(spans, was, new)
            if swap.pronouns and not target.is_someone and not is_person(head.text):
                self.repairs[:0] = [edit for span in spans for edit in agree_pronouns(text, span.root, (new,))]


def _has_other_sense(text: Text, target: Target, words: Span) -> bool:
    """The "rose" that is no Rose, and the "straight" of "went straight home"."""
    swap, first, word = target.swap, target.slot.head, words.root
    if offsets(words) == offsets(target.slot.core):
        return False
    if not swap.old.islower():
        is_small = target.is_someone and len(words) == 1 and word.is_lower and not first.is_lower
        return is_other_word(text, words) or (is_small and bool(look_up(word.lower_).tags))
    return first.pos_ == "ADJ" and word.dep_ == "advmod" and first.dep_ != "advmod"


def _parts(text: Text, target: Target) -> Iterator[Offsets]:
    """Where a word of someone's old name stands."""
    words = {word for word in target.swap.old.split() if word[0].isupper() and word[2:] and not is_title(word)}
    found = (match for word in sorted(words) if target.is_someone for match in text.find(word))
    return (match.span() for match in found if match[0][0].isupper())


def _as_entities(edits: Iterable[Edit], swapped: set[Offsets]) -> Iterator[Edit]:
    return (edit._replace(kind="entity") if edit[:2] in swapped else edit for edit in edits)


def _is_literal(text: Text, target: Target) -> bool:
    """Whether the new words go in as they were typed, with no form of them fitted to the slot."""
    new, core = target.swap.new, target.slot.core
    span = span_at(text.doc, target.where)
    if offsets(span) != target.where or (target.swap.start is not None and _is_labelled(span)):
        return True
    if family_of(new) in FORMS and text.kind(core[-1]) != "verb" and not target.slot.keeps_noun:
        return True
    if target.slot.keeps_noun or target.reading.determiner.lower() not in ("", "the "):
        return False
    if preposition_for(span.text) is not None and preposition_for(new) is not None:
        return True
    is_name = text.is_name(core[-1]) or is_capitalised(text, core[-1]) or target.is_someone or country_named(span.text)
    return (
        not any(map(str.isalpha, new)) or span[0].like_email or span[0].like_url or bool(is_name and not new.islower())
    )


def _is_labelled(span: Span) -> bool:
    return span[0].ent_iob_ == "B" and all(word.ent_iob_ == "I" for word in span[1:])


def _put_words(text: Text, target: Target, doubts: Doubts, *, is_guess: bool) -> list[Edit]:
    """A name in a common noun's place may or may not keep its article, if no model has chosen."""
    slot, new = target.slot, target.swap.new
    if is_guess and len(slots := with_and_without_article(text, slot, target.reading)) > 1:
        is_bare = is_person(slot.head.text) or bool(country_named(new) or read_name(new).title)
        is_bare = is_bare or bool(target.swap.pronouns) or target.where[0] < slot.span.start_char
        is_bare = is_bare and not (takes_article(new) or is_group(new))
        doubt = doubt_of_article(text, slot.span[0].nbor(-1), text.edit(slot.span, new), keeps=not is_bare)
        target.slot = slots[not doubts.holds(doubt)]
    edits = place(text, target.slot, target.reading)
    return [*edits, *final_stop(text, slot.span, edits[0].text)]


def _aliases(text: Text, target: Target) -> Iterable[Alias]:
    old, new = without_article(" ".join(text.string[slice(*target.where)].split())), target.swap.new
    # The text may have "Edna MARLOW", or "Anne - Marie".
    old = without_article(target.swap.old) if target.is_someone and target.swap.old.istitle() else old
    if countries := list(country_aliases(text, old, new)) if not target.is_someone else []:
        return countries
    if not _is_literal(text, target):
        return []
    firms = firm_aliases(text, old, without_article(new))
    if not target.is_someone:
        return chain(date_aliases(text, old, new), firms, member_aliases(text, old, new))
    return [*person_aliases(text, old, new), *(alias for alias in firms if text.string[slice(*alias.where)].isupper())]
