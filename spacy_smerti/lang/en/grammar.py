"""English, as the one object that the rest of the package asks."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from spacy.tokens import Doc

from . import (
    casing,
    chats,
    choices,
    claims,
    clauses,
    cues,
    facts,
    foreign,
    forms,
    gaps,
    guarding,
    identities,
    inflection,
    lexicon,
    measuring,
    mentions,
    negation,
    opinions,
    opposites,
    phrases,
    prompts,
    ratings,
    remarks,
    retensing,
    review_prompts,
    seams,
    sentences,
    sites,
    sorts,
    spelling,
    strings,
    swapping,
    tenses,
    verdicts,
    visible_words,
    wordlists,
)
from .text import Text


class English:
    # Plain strings, as models read and write them.
    is_foreign = staticmethod(foreign.is_foreign)
    tidy = staticmethod(strings.tidy)
    with_topic = staticmethod(strings.with_topic)
    is_content_word = staticmethod(strings.is_content_word)
    is_in_alphabet = staticmethod(strings.is_in_alphabet)
    split_words = staticmethod(strings.split_words)
    divide_words = staticmethod(strings.divide_words)
    spell = staticmethod(strings.spell)
    PLAIN_TOKEN = strings.PLAIN_TOKEN
    SENTENCE_ENDS = strings.SENTENCE_ENDS
    may_write = staticmethod(spelling.may_write)
    PLAIN_WORD = spelling.PLAIN_WORD
    spelling_of = spelling.Spelling

    # Exchanging an entity.
    usual_choices = staticmethod(choices.usual_choices)
    all_choices = staticmethod(choices.all_choices)
    any_word_choices = staticmethod(choices.any_word_choices)
    named_choices = staticmethod(mentions.named_choices)
    describe_choice = staticmethod(choices.describe_choice)
    swap = staticmethod(swapping.swap)
    swap_named = staticmethod(swapping.swap_named)
    with_readings = staticmethod(claims.with_readings)
    is_personal = staticmethod(identities.is_personal)
    swaps_name = staticmethod(identities.swaps_name)
    is_label = staticmethod(identities.is_label)
    is_thing = staticmethod(identities.is_thing)
    is_rewritable = staticmethod(gaps.is_rewritable)
    is_plain_word = staticmethod(gaps.is_plain_word)
    is_place_or_person = staticmethod(gaps.is_place_or_person)
    is_proper = staticmethod(gaps.is_proper)
    describe_sorts = staticmethod(sorts.describe_sorts)
    describe_word = staticmethod(gaps.describe_word)
    tied_to = staticmethod(gaps.tied_to)
    is_compound = staticmethod(gaps.is_compound)
    prepositions_of = staticmethod(gaps.prepositions_of)
    may_fill = staticmethod(gaps.may_fill)
    keeps_sentiment = staticmethod(gaps.keeps_sentiment)
    changes_number = staticmethod(gaps.changes_number)
    openings = staticmethod(gaps.openings)
    with_any_article = staticmethod(gaps.with_any_article)
    with_fills = staticmethod(gaps.with_fills)
    about = staticmethod(prompts.about)
    association = staticmethod(prompts.association)
    sibling = staticmethod(prompts.sibling)
    SIBLING_PROMPT = prompts.SIBLING_PROMPT
    analogy = staticmethod(prompts.analogy)
    suits_tag = staticmethod(phrases.suits_tag)
    plural_of = staticmethod(inflection.plural_of)
    common_words = staticmethod(lexicon.common_words)
    writable_words = staticmethod(lexicon.writable_words)
    carries_sentiment = staticmethod(lexicon.carries_sentiment)
    REWRITING_PROMPT, ANALOGY_PROMPT = prompts.REWRITING_PROMPT, prompts.ANALOGY_PROMPT
    PLAIN_PREPOSITIONS = gaps.PLAIN_PREPOSITIONS
    NEGATIONS = lexicon.NEGATIONS
    PRAISE, BLAME = wordlists.PRAISE, wordlists.BLAME

    # Replacing labelled spans.
    form_of_phrase = staticmethod(forms.form_of_phrase)
    bare_phrase = staticmethod(forms.bare_phrase)
    shortenings = staticmethod(forms.shortenings)

    # Rewriting an attribute.
    short_sentences = staticmethod(sentences.short_sentences)
    read_cues = staticmethod(cues.read_cues)
    is_negator = staticmethod(cues.is_negator)
    negated = staticmethod(cues.negated)
    senses = staticmethod(opposites.senses)
    known_odds = staticmethod(opinions.known_odds)
    plain_polarity = staticmethod(opinions.plain_polarity)
    form_of = staticmethod(opinions.form_of)
    senses_in_use = staticmethod(opinions.senses_in_use)
    opposites_at = staticmethod(opinions.opposites_at)
    is_asserted = staticmethod(opinions.is_asserted)
    is_neutral_noun = staticmethod(opinions.is_neutral_noun)
    POLARITY_OF_LABEL = opinions.POLARITY_OF_LABEL
    POLARITY_PROMPTS = opinions.POLARITY_PROMPTS
    with_negation = staticmethod(negation.with_negation)
    without_negation = staticmethod(negation.without_negation)
    removal = staticmethod(negation.removal)
    other_tenses = staticmethod(tenses.other_tenses)
    instead_of_future = staticmethod(tenses.instead_of_future)
    in_tense = staticmethod(retensing.in_tense)
    retag_verbs = staticmethod(retensing.retag_verbs)
    TENSES = retensing.TENSES
    has_name = staticmethod(sites.has_name)
    open_sites = staticmethod(sites.open_sites)
    suits_site = staticmethod(sites.suits_site)
    fill_site = staticmethod(sites.fill_site)
    clause_end = staticmethod(sites.clause_end)
    is_clause_negated = staticmethod(sites.is_clause_negated)
    is_bare_predicate = staticmethod(sites.is_bare_predicate)
    is_lone_modifier = staticmethod(sites.is_lone_modifier)
    without_contrast = staticmethod(sites.without_contrast)
    NEGATOR, CONTRAST, TENSE_MARKERS = "not", "but", ("was", "is", "will")

    # Asking a chat model for a whole text, and guarding what it wrote.
    exchange_turns = staticmethod(chats.exchange_turns)
    rewrite_turns = staticmethod(chats.rewrite_turns)
    is_refusal = staticmethod(chats.is_refusal)
    without_preamble = staticmethod(chats.without_preamble)
    is_prose = staticmethod(chats.is_prose)
    kind_of_fact = staticmethod(guarding.kind_of_fact)
    find_quantities = staticmethod(guarding.find_quantities)
    find_names = staticmethod(guarding.find_names)
    rating_scales = staticmethod(ratings.rating_scales)

    # Rewriting a review clause by clause.
    clauses_of = staticmethod(clauses.clauses_of)
    read_clause = staticmethod(clauses.read_clause)
    clause_opening = staticmethod(clauses.clause_opening)
    reword_clause = staticmethod(clauses.reword_clause)
    particulars = staticmethod(facts.particulars)
    find_ratings = staticmethod(ratings.find_ratings)
    describe_clause = staticmethod(remarks.describe_clause)
    describe_rewording = staticmethod(remarks.describe_rewording)
    negate_clause = staticmethod(verdicts.negate_clause)
    plain_verdict = staticmethod(verdicts.plain_verdict)
    example_remarks = staticmethod(remarks.example_remarks)
    may_reword = staticmethod(remarks.may_reword)
    to_flip = staticmethod(review_prompts.to_flip)
    FLIPPING_PROMPTS, TONE_PROMPT = review_prompts.FLIPPING_PROMPTS, review_prompts.TONE_PROMPT
    TONE_FRAME, TONE_WORDS = review_prompts.TONE_FRAME, review_prompts.TONE_WORDS

    # Single words, and their case and seams.
    look_up = staticmethod(lexicon.look_up)
    is_offensive = staticmethod(lexicon.is_offensive)
    FUNCTION_WORDS = lexicon.FUNCTION_WORDS
    ARTICLES = wordlists.ARTICLES
    DETERMINERS = wordlists.DETERMINERS
    likeliest_kind = staticmethod(phrases.likeliest_kind)
    apply_case = staticmethod(casing.apply_case)
    style_around = staticmethod(casing.style_around)
    mend_seams = staticmethod(seams.mend_seams)
    POSSESSIVE_ENDINGS = frozenset(["'s", "’s", "'", "’"])
    PLURAL_TAGS = ("NNS", "NNPS")
    SPACY_CODE = "en"

    @staticmethod
    def read(
        docs: Sequence[Doc],
        protect: Mapping[str, Any] | None = None,
        annotate: Callable[[list[Doc]], Iterable[Doc]] | None = None,
        tokenize: Callable[[str], Doc] | None = None,
    ) -> list["Source"]:
        """`annotate` tags and parses, for the texts whose capitals or markup have misled the pipeline."""
        copies = visible_words.reannotate(docs, annotate, tokenize) if annotate else docs
        return [Source(doc, protect, copy) for doc, copy in zip(docs, copies, strict=True)]

    # For the evaluation.
    normalise = staticmethod(measuring.normalise)
    space_tokens = staticmethod(measuring.space_tokens)
    unigram_probability = staticmethod(measuring.unigram_probability)
    possible_lemmas = staticmethod(measuring.possible_lemmas)
    stem = staticmethod(measuring.stem)
    is_repairable = staticmethod(measuring.is_repairable)
    entity_phrases = staticmethod(measuring.entity_phrases)
    spoils_entity = staticmethod(measuring.spoils_entity)
    polarity = staticmethod(lexicon.polarity)
    valence = staticmethod(lexicon.valence)
    frequency = staticmethod(lexicon.frequency)


GRAMMAR = English()


class Source(Text):
    """An input text, with the grammar of its language."""

    lang = GRAMMAR
