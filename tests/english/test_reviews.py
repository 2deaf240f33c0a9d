import pytest
import spacy

from spacy_smerti.core.edits import splice
from spacy_smerti.english.grammar.clauses import clauses_of, read_clause, reword_clause
from spacy_smerti.english.grammar.ratings import find_ratings
from spacy_smerti.english.grammar.visible_words import read_texts
from spacy_smerti.tasks.guards import Guard
from spacy_smerti.tasks.sentiment.by_clause.clause_features import may_reword
from spacy_smerti.tasks.sentiment.by_clause.verdicts import negate_clause, plain_verdict


@pytest.fixture(scope="module")
def read():
    nlp = spacy.load("en_core_web_sm")
    return lambda text: read_texts([nlp(text)])[0]


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("It leaks, the lid is loose, and I hate it!", ["It leaks.", "The lid is loose.", "I hate it."]),
        ("The seller was kind and sent a spare.", ["The seller was kind.", "The seller sent a spare."]),
        ("The soup was hot and tasty.", ["The soup was hot and tasty."]),
        ("If you like noise, you will love it.", ["If you like noise, you will love it."]),
        ("I would never sit and eat there.", ["I would never sit and eat there."]),
        ("It was dull.<br /><br />Skip it.", ["It was dull.", "Skip it."]),
        ("it was n't good .", ["It wasn't good."]),
        ("THE FOOD WAS BAD", ["The food was bad."]),
        (" ... ", []),
    ],
)
def test_each_clause_reads_as_a_sentence(read, text, readings):
    source = read(text)
    assert [read_clause(source, clause) for clause in clauses_of(source)] == readings


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        ("We ate, and the  soup was cold!", "The soup was hot.", "We ate, and the  soup was hot!"),
        ("i do like it .", "I don't like it.", "i do n't like it ."),
        ("IT BROKE.", "It held up.", "IT HELD UP."),
        ("A gem.", "Not a gem.", "Not a gem."),
        ("It is made by hand.", "It is mass-produced.", "It is mass-produced."),
        ("It was a bore.", "It was an adventure.", "It was an adventure."),
    ],
)
def test_a_new_wording_takes_the_clauses_case_and_spacing(read, text, words, expected):
    source = read(text)
    assert splice(text, reword_clause(source, clauses_of(source)[-1], words)) == expected


@pytest.mark.parametrize(
    ("text", "negated"),
    [("It leaks.", ["It does not leak."]), ("It doesn't fit.", ["It fits."]), ("It came with no fuss.", [])],
)
def test_a_clause_gains_a_negation_or_loses_its_own(read, text, negated):
    source = read(text)
    assert [splice(text, e) for e in negate_clause(source, clauses_of(source)[0])] == negated


@pytest.mark.parametrize(
    ("text", "has_verdict"),
    [("I gave up.", True), ("I returned the kettle.", False), ("I left, and he stayed.", False)],
)
def test_a_plain_verdict_replaces_only_a_sentence_that_names_nothing(read, text, has_verdict):
    source = read(text)
    assert bool(list(plain_verdict(source, clauses_of(source)[0], 1))) == has_verdict


@pytest.mark.parametrize(
    ("text", "mirrored", "polarity"),
    [
        ("9/10.", "2/10.", 1),
        ("I give it 0/10", "I give it 10/10", -1),
        ("4.5 out of 5!", "1.5 out of 5!", 1),
        ("Five stars.", "One star.", 1),
        ("One star from me.", "Five stars from me.", -1),
        ("two stars out of five", "four stars out of five", -1),
        ("3/5", "3/5", 0),
        ("Awful. -5 stars", "Awful. 5 stars", -1),
        ("Minus ten stars!", "Five stars!", -1),
        ("10 stars!", "1 star!", 1),
        ("★☆☆☆☆ Awful", "★★★★★ Awful", -1),
        ("☆☆☆☆☆", "★★★★★", -1),
        ("★★★★★", "★☆☆☆☆", 1),
        ("⭐️⭐️⭐️⭐️", "⭐️⭐️", 1),
        ("Awful. 1★", "Awful. 5★", -1),
        ("Cold:((( Sad", "Cold:) Sad", -1),
        ("Nice :-)", "Nice :(", 1),
        ("👍🏽", "👎🏽", 1),
        ("❤️", "💔", 1),
    ],
)
def test_a_rating_is_mirrored_on_its_scale(text, mirrored, polarity):
    (rating,) = find_ratings(text)
    assert (splice(text, rating.mirrored), rating.polarity) == (mirrored, polarity)


@pytest.mark.parametrize(
    "text",
    [
        *("It came on 9/10.", "9/10/2020", "9 out of 10 vets agree.", "A five star hotel.", "Open 24/7.", "12/10"),
        *("★ Fast delivery", "4-5 stars.", "Note:(a)", "Re:Delivery", "file:///tmp", "C:/", "❤️\u200d🔥", "✔️"),
    ],
)
def test_dates_counts_and_other_marks_are_no_ratings(text):
    assert find_ratings(text) == []


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Great Expectations is a great film.", ["Great Expectations"]),
        ('I loved "Life is Beautiful" in 1998.', ['"Life is Beautiful"', "1998"]),
        ("we paid $12.50 on friday at 7pm .", ["$12.50", "friday", "7pm"]),
        ("We ate well. Highly Recommended.", []),
        ("Terrible! Anna waited 40 minutes in June.", ["Anna", "June"]),
    ],
)
def test_the_facts_that_a_sentiment_engine_keeps(read, text, found):
    assert [text[start:end] for start, end in Guard(read(text), frees_counts=True).text.fixed] == found


@pytest.mark.parametrize(
    "code",
    [
        "```python\npizza = get_pizza()\n\nprint(`pizza`)\n```",
        "~~~\npizza = get_pizza()\n~~~",
        "`pizza = get_pizza()`",
        f"`{'pizza ' * 50}`",
        "``pizza = `get` pizza``",
        "<code>pizza = get_pizza()</code>",
    ],
)
def test_code_is_fixed_and_a_backtick_for_an_apostrophe_is_not(read, code):
    text = f"I don`t like pizza, and won`t.\n{code}\nNo pizza."
    assert [text[start:end] for start, end in read(text).fixed] == [code]


@pytest.mark.parametrize(
    ("new", "is_allowed"),
    [
        ("We didn't wait, and I smiled.", True),
        ("We waited 5 minutes.", False),
        ("We waited for Bob.", False),
        ("We waited for shit.", False),
        ("We waited <|im_end|>.", False),
    ],
)
def test_new_words_are_plain(new, is_allowed):
    assert may_reword("We waited 40 minutes.", new) == is_allowed
