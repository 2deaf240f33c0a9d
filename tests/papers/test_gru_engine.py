import re
from random import Random

import pytest
import spacy

from spacy_smerti.core.edits import splice
from spacy_smerti.english.grammar.sentences import short_sentences
from spacy_smerti.english.grammar.text import Text
from spacy_smerti.english.words.strings import split_words
from spacy_smerti.papers.gru.gru_engine import regenerate_sentences
from spacy_smerti.tasks.sentiment.whole_texts import Part

NLP = spacy.blank("en")


class Writer:
    """A model that writes what a test tells it to, in lower case. It doesn't know "gnocchi", emoji or addresses."""

    labels = ("hot", "cold")

    def __init__(self, write, longest=20):
        self.write, self.longest, self.inputs = write, longest, []

    def knows(self, word):
        return word.lower() != "gnocchi" and bool(re.fullmatch(r"[\w'’-]+|[.,!?()$]", word))

    def regenerate(self, sentences, targets, may_add):
        self.inputs += [" ".join(word.lower() if self.knows(word) else "UNK" for word in words) for words in sentences]
        written = map(self.write, self.inputs[-len(sentences) :], targets)
        return [text and [None if word == "UNK" else word for word in split_words(text)] for text in written]


def rewritten(string, writer, protect=None):
    text = Text(NLP(string), protect)
    sentences = short_sentences(text)
    found = regenerate_sentences(writer, [Part(text, sentence, 0, -1.0, 1) for sentence in sentences])
    for sentence, edits in zip(sentences, found, strict=True):
        assert all(sentence.start_char <= edit.start <= edit.end <= sentence.end_char for edit in edits)
        assert not any(text.fixed.overlaps(edit.start, edit.end) for edit in edits)
    return splice(string, [edit for edits in found for edit in edits])


@pytest.mark.parametrize(
    ("string", "output", "expected"),
    [
        # Only what differs is touched, and marks stay.
        ("The  soup\twas great!!! 😀", "the soup was awful .", "The  soup\twas awful!!! 😀"),
        ("The soup was great", "the soup was great !", "The soup was great"),
        ("The soup was great", "the soup was great once .", "The soup was great once"),
        ('"Great soup," we said.', "awful soup , UNK we said .", '"Awful soup," we said.'),
        # Case.
        ("The soup was GREAT.", "the soup was awful .", "The soup was AWFUL."),
        ("WE WILL COME BACK", "we will never come back", "WE WILL NEVER COME BACK"),
        ("Great Soup And Lovely People", "great soup and rude people", "Great Soup And Rude People"),
        ("The best soup.", "not the best soup .", "Not the best soup."),
        ("Not the best soup.", "the best soup .", "The best soup."),
        ("We love Paris food.", "we hate food near paris .", "We hate food near Paris."),
        ("I like it.", "sadly i like it .", "Sadly I like it."),
        ("The soup is fine.", "the tea not the soup is fine .", "The tea not the soup is fine."),
        ("So we loved it.", "so i'm over it .", "So I'm over it."),
        ("so we loved it.", "so I'm over it .", "so i'm over it."),
        # Spacing, ordinary and pre-tokenised.
        ("We will return.", "we won't return .", "We won't return."),
        ("we will return .", "we won't return .", "we wo n't return ."),
        ("we did n't like it .", "we did like it .", "we did like it ."),
        ("It’s what we like.", "it’s what we don't like .", "It’s what we don’t like."),
        ("It was good enough.", "it was good .", "It was good."),
        ("it was good enough .", "it was good .", "it was good ."),
        ("It was not\tgood.", "it was good .", "It was\tgood."),
        ("It was (not good).", "it was ( good ) .", "It was (good)."),
        ("It was hot and good.", "it was hot , bland good .", "It was hot, bland good."),
        ("it was hot and good .", "it was hot , bland good .", "it was hot , bland good ."),
        ("It was hot, good soup.", "it was hot but bad soup .", "It was hot but bad soup."),
        ("It was hot, sadly, and good.", "it was hot and good .", "It was hot and good."),
        ("It was hot.", "it was hot , not good .", "It was hot, not good."),
        ("It was hot, good, cheap.", "it was hot , , cheap .", "It was hot, good, cheap."),
        ("It cost $5 each.", "it cost $ only 5 each .", "It cost $5 each."),
        # Articles.
        ("It was a great meal.", "it was a awful meal .", "It was an awful meal."),
        ("It was a meal.", "it was a awful meal .", "It was an awful meal."),
        ("It was the best meal.", "it was a awful meal .", "It was an awful meal."),
        # What the model doesn't know survives, and so do numbers.
        ("The gnocchi was great.", "the UNK was awful .", "The gnocchi was awful."),
        ("We had great gnocchi.", "we had awful food .", "We had awful gnocchi."),
        ("The gnocchi was great.", "the was awful .", "The gnocchi was awful."),
        ("Gnocchi is great.", "no UNK is awful .", "Gnocchi is awful."),
        ("We got 12 great rolls.", "we got two awful rolls .", "We got 12 awful rolls."),
        # What may not be written.
        *(
            ("The nice soup was great.", f"the {word} soup was awful .", "The nice soup was awful.")
            for word in ("UNK", "unk", "shitty", "half-ass", "_num_", "7", "(")
        ),
        ("The soup was shitty.", "the soup was great .", "The soup was great."),
        ("The soup was great.", ". .", "The soup was great."),
        ("The soup was great.", None, "The soup was great."),
    ],
)
def test_the_differences_become_edits(string, output, expected):
    assert rewritten(string, Writer(lambda *_: output)) == expected


def test_addresses_markup_and_protected_words_stay():
    writer = Writer(lambda text, _: text.replace("good", "bad").replace("great wall", "poor old wall"))
    string = "A <b>good</b> day at Great Wall, see https://good.example/good #good"
    assert rewritten(string, writer, {"words": ["great wall"]}) == string.replace(">good<", ">bad<")
    assert writer.inputs[0].endswith("see UNK UNK .")
    inside = Writer(lambda text, _: text.replace("great wall", "great big wall"))
    assert rewritten(string, inside, {"words": ["great wall"]}) == string


def test_a_long_sentence_is_rewritten_whole_in_pieces():
    writer = Writer(lambda text, _: text.replace("good", "bad"), longest=8)
    string = "The soup was good, the tea was good and the rice was very good, " * 3 + "so all was good!"
    assert rewritten(string, writer) == string.replace("good", "bad")
    assert writer.inputs[0] == "the soup was good ." and max(len(text.split()) for text in writer.inputs) <= 8


def test_each_task_has_its_own_target_and_offsets_in_the_whole_text():
    text = Text(NLP("It was fine. So was the fine tea."))
    first, second = short_sentences(text)
    writer = Writer(lambda words, target: words.replace("fine", target))
    found = regenerate_sentences(writer, [Part(text, second, 0, -1.0, 1), Part(text, first, 1, -1.0, 0)])
    assert found == [[(24, 28, "hot", "fill")], [(7, 11, "cold", "fill")]]


def test_whatever_is_written_the_promises_hold():
    draws = Random(0)
    vocabulary = ["a", "the", "awful", "isn't", "i", ",", ",", ".", "(", "UNK", "shit", "_num_"]

    def scramble(words, _):
        kept = [word for word in words.split() if draws.random() < 0.8]
        for _ in range(draws.randrange(4)):
            kept.insert(draws.randrange(len(kept) + 1), draws.choice(vocabulary))
        return " ".join(kept)

    string = (
        "Well, I had a gnocchi (a big one) at Blue Door, and it was good,fast 👩‍🍳 for $5. Ask @chef, an old friend"
    )
    results = {rewritten(string, Writer(scramble, longest=12), {"words": ["blue door"]}) for _ in range(300)}
    assert len(results) > 200
    for result in results:
        assert re.findall(r"gnocchi|[().]|Blue Door|👩‍🍳|\$5|@chef", result) == re.findall(
            r"gnocchi|[().]|Blue Door|👩‍🍳|\$5|@chef", string
        )
        assert not re.search(r"UNK|shit|_num_|  | [,.)]|,[,.)]|\bi\b|^[^A-Z]|\. [a-z]|[ ,]$", result), result
        assert set(split_words(result.lower())) <= {*split_words(string.lower()), *vocabulary, "an"}, result
