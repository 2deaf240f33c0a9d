import json
from pathlib import Path

import pytest
import spacy

from spacy_smerti.core.edits import splice
from spacy_smerti.english.grammar.visible_words import read_texts
from spacy_smerti.tasks.tense import TENSES
from spacy_smerti.tasks.tense.tense_engine import retense

HARD = [json.loads(line) for line in (Path(__file__).parents[2] / "cases/tense.jsonl").open(encoding="utf-8")]
SAME = None
# A text, and what it is in the past, the present and the future.
CASES = [
    (
        "It's great, and I can't wait.",
        "It was great, and I couldn't wait.",
        SAME,
        "It will be great, and I can't wait.",
    ),
    ("I wasn't happy.", SAME, "I am not happy.", "I won't be happy."),
    ("I’ve seen it.", "I had seen it.", SAME, "I will have seen it."),
    ("We never came back.", SAME, "We never come back.", "We will never come back."),
    ("She didn't like it.", SAME, "She doesn't like it.", "She won't like it."),
    ("I'll come and eat.", "I came and ate.", "I come and eat.", SAME),
    ("They won't be there.", "They weren't there.", "They aren't there.", SAME),
    ("Will go again.", "Went again.", "Go again.", SAME),
    ("It is good. I'll be back.", "It was good. I would be back.", SAME, "It will be good. I'll be back."),
    ("Is it good? Did you go?", "Was it good? Did you go?", "Is it good? Do you go?", "Will it be good? Will you go?"),
    ("I cannot see.", "I could not see.", SAME, SAME),
    ("He left when it rained.", SAME, "He leaves when it rains.", "He will leave when it rains."),
    ('She says "it is fine".', 'She said "it is fine".', SAME, 'She will say "it is fine".'),
    ("We saw Life Is Beautiful.", SAME, "We see Life Is Beautiful.", "We will see Life Is Beautiful."),
    ("Love this place!", "Loved this place!", SAME, "Will love this place!"),
    ("Don't go there. Thank you!", SAME, SAME, SAME),
    ("If it was cheap I would go.", SAME, SAME, SAME),
    ("THE FOOD IS GREAT", "THE FOOD WAS GREAT", SAME, "THE FOOD WILL BE GREAT"),
    ("Unions Are Winning Again", "Unions Were Winning Again", SAME, "Unions Will Be Winning Again"),
    (
        "i 've seen that it does n't work .",
        "i had seen that it did n't work .",
        SAME,
        "i will have seen that it does n't work .",
    ),
]


@pytest.fixture(scope="module")
def parser():
    return spacy.load("en_core_web_sm")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[0])
def test_a_text_in_each_tense(parser, case):
    string, *expected = case
    [text] = read_texts([parser(string)], annotate=parser.pipe)
    for tense, wanted in zip(TENSES, expected, strict=True):
        assert splice(string, retense(text, tense).edits) == (wanted or string)


@pytest.mark.parametrize("case", HARD, ids=lambda case: case["text"][:30])
def test_hard_cases(parser, case):
    [text] = read_texts([parser(case["text"])])
    assert splice(text.string, retense(text, case["target"]).edits) in case.get("accept", [case.get("equals")])
