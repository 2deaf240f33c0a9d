import pytest
import spacy

from spacy_smerti.core.edits import splice
from spacy_smerti.english.grammar.ratings import find_ratings
from spacy_smerti.english.grammar.visible_words import read_texts
from spacy_smerti.tasks.guards import Guard


@pytest.fixture(scope="module")
def read():
    nlp = spacy.load("en_core_web_sm")
    return lambda text: read_texts([nlp(text)])[0]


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
