"""From labelled flips and from a user's rows to lessons."""

import json
import re
from pathlib import Path

import pytest

from spacy_smerti import SmertiError
from spacy_smerti.tasks.sentiment.by_editor.prompt import FLIP, NONE, SAME
from spacy_smerti.training.editor.cases import text_key
from spacy_smerti.training.editor.flip_cases import read_flip, read_flip_cases
from spacy_smerti.training.editor.flips import Flip, flip_lessons
from spacy_smerti.training.editor.pairs import read_pairs

ROOT = Path(__file__).parents[3]
TEXT = "not cheap, not good, but pretty"


@pytest.mark.parametrize(
    ("line", "flip"),
    [
        ("+ | not > | not > very | but > and", Flip(TEXT, "positive", "", "cheap, very good, and pretty")),
        ("- the look | 21..31 > and ugly", Flip(TEXT, "negative", "the look", "not cheap, not good, and ugly")),
        ("- price | same", Flip(TEXT, "negative", "price", "", SAME)),
        ("+ size | none", Flip(TEXT, "positive", "size", "", NONE)),
        ("+ | @a+b", Flip(TEXT, "positive", "", "Cheap. Good.")),
    ],
)
def test_a_case_gives_its_flip(line, flip):
    assert read_flip(TEXT, line, {"a": "Cheap.", "b": "Good."}) == flip


def test_changes_out_of_order_are_refused():
    with pytest.raises(SmertiError, match="doesn't fit"):
        read_flip(TEXT, "+ | good > bad | cheap > dear", {})


def test_a_lesson_marks_what_is_left_over_and_what_only_another_flip_changes():
    lines = ("- food | tasty > very bland", "- | tasty > bland | kind > rude", "+ | same")
    food, _, same = flip_lessons([read_flip("tasty soup , kind staff", line, {}) for line in lines])
    assert food.prompt + "".join(food.answer) == (
        "Review: tasty soup, kind staff\nFlip only food to negative? yes: very bland soup, kind staff\n"
    )
    assert (food.stale, same.answer) == ([(1, [" tasty"]), (5, [" rude"])], [SAME])


def test_the_shipped_flips_are_many_and_hold_no_text_that_a_test_measures():
    files = list((ROOT / "editor/flips").glob("*.txt"))
    heads = [head for path in files for head in re.findall(r"(?m)^[#@].*", path.read_text("utf-8"))]
    learnt = {head[1:] if head[0] == "@" else text_key(head) for head in heads}
    lines = [line for path in (ROOT / "tests/cases").glob("*.jsonl") for line in path.read_text("utf-8").splitlines()]
    assert learnt.isdisjoint(text_key(json.loads(line)["text"]) for line in lines)
    assert sum(len(own) for path in files if "written" in path.name for own in read_flip_cases(path, {})) > 4000


def test_what_keep_writes_of_rewrites_is_a_corpus(tmp_path):
    path = tmp_path / "kept.csv"
    path.write_text(
        "text,aspect,rewritten,status,rewritten_to,smerti_target\n"
        "bad soup,food,good soup,ok,positive,positive\n"
        "bad soup,,bad soup,already_target,negative,negative\n"
        "a soup,,a soup,not_turned,,Positive\n"
        "it is,,it was,ok,past,past\n"
        "odd soup,,odd soup,no_fit,,positive\n"
    )
    texts, skipped = read_pairs(path)
    assert [[(flip.target, flip.aspect, flip.finding) for flip in own] for own in texts] == [
        [("positive", "food", FLIP), ("negative", "", SAME)],
        [("positive", "", NONE)],
    ]
    assert [why[:6] for why in skipped] == ["line 5", "line 6"]
