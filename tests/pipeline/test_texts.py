"""Texts as scrapers and users give them: in other languages, with markup, as templates, or with merged tokens."""

import re

import pytest
import spacy
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from spacy_smerti.english.grammar.foreign import is_foreign
from spacy_smerti.english.grammar.sentences import short_sentences

FOREIGN = [
    "这家店的披萨很好吃。",
    "كانت البيتزا لذيذة جدا",
    "Das Essen war wunderbar.",
    "<b>Купил iPhone</b> и очень доволен.",
]
ENGLISH = [
    *("", "ok", "gr8 piza", "Teh pizaa wsa realy good", "🍕🍕 10/10", "chicken tikka masala"),
    *(
        "The pizza at 東京 Kitchen was отлично.",
        "Play Besame Mucho by Consuelo Velázquez",
        "https://example.de/über/uns",
    ),
]
MARKUP = [
    *(("<b>", "</b>"), ('<a href="https://example.com/a b" class=x>', "</a>"), ("<p><em>", "</em></p>")),
    *(("**", "**"), ("*", "*"), ("_", "_"), ("~~", "~~"), ("[", "](https://example.com/a)"), ("[b]", "[/b]")),
]
# Each with the word to replace.
SENTENCES = {
    "The pizza was great and the crust was thin .": "pizza",
    "She ate a banana at home .": "banana",
    "This soup is delicious !": "soup",
    "Pizza is my weakness , and this pizza beats all others .": "pizza",
}


@pytest.mark.filterwarnings("ignore:.*no tagger")
@pytest.mark.parametrize("engine", ["smerti default", "steps", "attribute_rewriter default"])
def test_a_text_in_another_language_is_unsupported_and_unchanged(cold_pipeline, outcome, engine):
    results = [outcome(doc) for doc in cold_pipeline(engine).pipe(FOREIGN)]
    assert results == [("unsupported", [text], [None]) for text in FOREIGN]


def test_short_misspelt_and_mixed_english_is_not_refused():
    assert list(filter(is_foreign, ENGLISH)) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The <b>pizza</b> was great.", "The <b>sushi</b> was great."),
        ("The [pizza](https://example.com) was great.", "The [sushi](https://example.com) was great."),
        ("I ordered the pizza(large) and left.", "I ordered the sushi(large) and left."),
        ("The&nbsp;pizza&nbsp;was great.", "The&nbsp;sushi&nbsp;was great."),
    ],
)
def test_the_visible_word_is_chosen(exchange, text, expected):
    doc = exchange(text, "sushi", preset="fast", mask_rate=0)
    original = doc._.exchange.original
    assert (doc._.replaced, text[original.start_char : original.end_char]) == (expected, "pizza")


@settings(derandomize=True, database=None, deadline=None, max_examples=60, phases=[Phase.generate])
@given(st.sampled_from(list(SENTENCES)), st.sampled_from(MARKUP), st.sampled_from(["apple", "noodles"]), st.data())
def test_markup_around_any_word_survives_an_exchange(tiny_nlp, exchange, sentence, markup, entity, data):
    def joined(words):
        return re.sub(" (?=[.,!])", "", " ".join(words))

    words, (opening, closing) = sentence.split(), markup
    plain = exchange(joined(words), entity, SENTENCES[sentence], tiny_nlp, preset="fast", mask_rate=0)._.replaced
    index = data.draw(st.sampled_from([n for n, word in enumerate(words) if word.isalpha()]))
    words[index] = opening + words[index] + closing
    swapped = exchange(joined(words), entity, SENTENCES[sentence], tiny_nlp, preset="fast", mask_rate=0)
    filled = exchange(joined(words), entity, None, tiny_nlp, preset="fast", mask_rate=1, similarity_threshold=-1)
    pattern = rf"(.*){re.escape(opening)}([\w ]*){re.escape(closing)}(.*)"
    assert "".join(re.fullmatch(pattern, swapped._.replaced).groups()).split() == plain.split()
    assert filled._.exchange.status == "ok"
    assert re.fullmatch(pattern, filled._.replaced)


def test_a_template_with_no_place_for_the_entity_scores_low(exchange):
    doc = exchange("Book a flight to [city] on {date} for %(name)s.", "Madrid")
    assert doc._.exchange.score < 0.2
    assert re.search(r"\[city].*\{date}.*%\(name\)s", doc._.replaced)


def test_merged_tokens_change_nothing(nlp, exchange):
    merging = spacy.load("en_core_web_sm")
    merging.add_pipe("merge_noun_chunks")
    merging.add_pipe("smerti")
    for text in ("Local Pizza Shop Wins Award For Its Crust", "The hot pizza had a thin crust."):
        merged, usual = (exchange(text, "sushi", pipeline=each, preset="fast") for each in (merging, nlp))
        assert len(merged) < len(usual)
        assert merged._.exchange.edits == usual._.exchange.edits != []


@pytest.mark.parametrize("text", ["# Pizza\n\nThe crust was great.", "<h1>Pizza</h1><p>The crust was great.</p>"])
def test_a_heading_that_gives_no_opinion_is_no_sentence_to_rewrite(tiny_nlp, text):
    def sentences(string):
        [source] = tiny_nlp.get_pipe("smerti")._read([tiny_nlp(string, disable=["smerti"])])
        return [sentence.text for sentence in short_sentences(source)]

    assert sentences(text) == ["The crust was great."]
    assert sentences(text.replace("Pizza", "Great pizza")) == ["Great pizza", "The crust was great."]
