from collections import Counter
from pathlib import Path
from zipfile import ZipFile

import pytest
import srsly

from spacy_smerti import SmertiError
from spacy_smerti.english.grammar.text import KIND_OF_TAG
from spacy_smerti.evaluation.data_sets import data_set_name
from spacy_smerti.evaluation.entities import opinion_words, pick_entities
from spacy_smerti.files import read_rows
from spacy_smerti.papers.stem.lines import Word


def tagged(words):
    pairs = [word.split("/") for word in words.split()]
    return [[Word(word, tag, KIND_OF_TAG.get(tag[:2], ""), i) for i, (word, tag) in enumerate(pairs)]]


def test_entities_are_frequent_specific_and_carry_no_opinion():
    counts = {
        **{"thing/NN": 9, "pizza/NN": 8, "soup/NN": 5, "sushi/NN": 2},
        **{"love/VB": 9, "order/VB": 5, "great/JJ": 9, "spicy/JJ": 5},
        **{"ice/NN cream/NN": 3, "check/VB out/RP": 2, "very/RB mild/JJ": 2},
    }
    # With these the first 10% are three nouns, three verbs and three adjectives.
    rare = [f"rare{tag}{number}/{tag}" for tag in ("NN", "VB", "JJ") for number in range(22)]
    lines = [tagged(words) for words in [*Counter(counts).elements(), *rare]]
    assert list(pick_entities(lines, {"love", "great", "mild"}.__contains__)) == [
        ("pizza", "noun", 8),
        ("soup", "noun", 5),
        ("check", "verb", 2),
        ("spicy", "adjective", 5),
        ("ice cream", "phrase", 3),
        ("check out", "phrase", 2),
    ]
    assert [entity for entity, pos, _ in pick_entities(lines, lambda word: False, 1) if pos == "noun"] == ["pizza"]


def test_the_opinion_lexicon(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    assert opinion_words(None)("awful") and "VADER" in caplog.text
    (tmp_path / "assets/open").mkdir(parents=True)
    with ZipFile("assets/open/opinion_lexicon.zip", "w") as archive:
        archive.writestr("opinion_lexicon/positive-words.txt", b";\r\n; table\r\n\r\nspicy\r\nna\xefve\r\n")
        archive.writestr("opinion_lexicon/README.txt", "table")
    assert list(map(opinion_words(None), ["spicy", "table", "awful"])) == [True, False, False]
    Path("bad.zip").write_text("no zip")
    with pytest.raises(SmertiError, match="Fetch it again"):
        opinion_words(Path("bad.zip"))


@pytest.mark.parametrize(
    ("source", "name"),
    [("train_yelp.jsonl", "yelp"), ("Yelp-test.csv.gz", "yelp"), ("test.txt", "all"), ("../x", "all")],
)
def test_data_set_names(source, name):
    assert data_set_name(source) == name


@pytest.fixture
def draw(smerti):
    rows = [
        {"text": f"{text} {number}", "label": label, "source": source}
        for number in range(12)
        for text in ("Too short .", "We had two Pizzas and a salad", "The waiter brought us the bill")
        for label, source in (("positive", "yelp"), ("negative", "yelp"), ("neutral", "yelp"), (None, "news"))
    ]
    srsly.write_jsonl("test.jsonl", rows)

    def run(entities, *options, status=0):
        Path("entities.csv").write_text(entities)
        command = ["cases", "test.jsonl", "--entities", "entities.csv", "--output", "cases.jsonl", "--lines", 4]
        written = smerti(*command, *options, status=status)
        return written.err if status else [row.fields for row in read_rows("cases.jsonl")]

    return run


def test_cases_are_balanced_long_enough_and_lack_the_entity(draw):
    cases = draw("Entity;POS;Domain\npizza;noun;\n")
    assert all(case["text"].startswith("The waiter") and case["pos"] == "noun" for case in cases)
    assert Counter((case["domain"], case["label"]) for case in cases) == {
        ("yelp", "positive"): 8,
        ("yelp", "negative"): 8,
        ("news", None): 16,
    }
    assert Counter(case["mask_rate"] for case in cases) == dict.fromkeys([0.2, 0.4, 0.6, 0.8], 8)


def test_cases_follow_the_seed_and_not_the_other_entities(draw):
    alone = draw("entity,domain\npizza,news\n", "--one-rate")
    assert sorted(case["mask_rate"] for case in alone) == [0.2, 0.4, 0.6, 0.8]
    assert draw("entity,domain\nsoup,news\npizza,news\n", "--one-rate")[4:] == alone
    assert draw("entity,domain\npizza,news\n", "--one-rate", "--seed", 1) != alone


def test_bad_entities_and_paths(draw):
    assert "line 2: the corpus has no data set 'amazon'" in draw("entity,domain\npizza,amazon\n", status=1)
    assert "no cases" in draw("entity,domain\n", status=1)
    assert "would be overwritten" in draw("entity\npizza\n", "--output", "test.jsonl", status=1)
    assert "has to be a table" in draw("entity\npizza\n", "--output", "cases.txt", status=1)
