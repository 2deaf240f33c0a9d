"""From labelled cases and from a user's pairs to lessons."""

import json
import re
from pathlib import Path

import pytest

from spacy_smerti import SmertiError
from spacy_smerti.training.editor.cases import read_case, read_cases, text_key
from spacy_smerti.training.editor.lessons import Pair, lessons_of
from spacy_smerti.training.editor.pairs import make_pair, read_pairs

ROOT = Path(__file__).parents[3]
SHIRT = "Shirt is too tight at the sleeves , a shirt for nobody"


@pytest.mark.parametrize(
    ("text", "line", "replaced"),
    [
        (SHIRT, "shirt > anorak | sleeves > hood", "Anorak is too tight at the hood , an anorak for nobody"),
        ("I baked it in an oven", "baked > fry = fried | oven > pan", "I fried it in a pan"),
        ("Nurses Strike Over Pay", "Nurses > bus drivers", "Bus Drivers Strike Over Pay"),
        ("We sold the Honda yesterday", "Honda > van", "We sold the van yesterday"),
        (SHIRT, "- > Portugal", ""),
    ],
)
def test_a_case_gives_its_result(text, line, replaced):
    assert read_case(text, line).replaced == replaced


@pytest.mark.parametrize("line", ["skirt > hat", "tight > loose | cuffs > hems", "oven > pan | the > a"])
def test_a_case_that_does_not_fit_its_text_is_refused(line):
    with pytest.raises(SmertiError, match="doesn't fit"):
        read_case("the oven and the tight shirt", line)


def test_a_public_text_is_found_by_its_key(tmp_path):
    (tmp_path / "cases.txt").write_text(f"@{text_key('HOT  soup!')}\nsoup > tea\n")
    ((pair,),) = read_cases(tmp_path / "cases.txt", {text_key("hot soup"): "hot soup"})
    assert pair.replaced == "hot tea"
    with pytest.raises(SmertiError, match="spacy project assets"):
        list(read_cases(tmp_path / "cases.txt", {}))


def test_a_lesson_marks_the_old_word_and_the_fill_for_another_entity():
    text = "the shirt pinches at the sleeves ."
    lines = ("shirt > hat | sleeves > brim", "shirt > boot | sleeves > heel", "shirt > coat", "- > Peru")
    hat, _, coat, peru = lessons_of([read_case(text, line) for line in lines])
    assert hat.prompt + "".join(hat.answer) == (
        "Text: the shirt pinches at the sleeves.\nRewrite with hat instead of shirt: the hat pinches at the brim.\n"
    )
    assert hat.stale == [(6, [" sleeves"]), (6, [" heel"])]
    assert (coat.stale, peru.answer) == ([], [" nothing:"])


def test_the_shipped_cases_are_many_and_hold_no_text_that_a_test_measures():
    files = [path.read_text("utf-8") for path in (ROOT / "editor/cases").glob("*.txt")]
    heads = [head for content in files for head in re.findall(r"(?m)^[#@].*", content)]
    learnt = {head[1:] if head[0] == "@" else text_key(head) for head in heads}
    lines = [line for path in (ROOT / "tests/cases").glob("*.jsonl") for line in path.read_text("utf-8").splitlines()]
    assert learnt.isdisjoint(text_key(json.loads(line)["text"]) for line in lines)
    written = [pairs for path in (ROOT / "editor/cases").glob("written_*") for pairs in read_cases(path, {})]
    assert sum(map(len, written)) > 10_000


@pytest.mark.parametrize(
    ("text", "entity", "replaced", "old", "swapped"),
    [
        ("This shirt is tight", "jeans", "These jeans are tight", "shirt", "This jeans is tight"),
        ("i baked two cakes", "fry", "i fried two eggs", "baked", "i fried two cakes"),
        ("my car battery died", "gas stove", "my gas stove died", "car battery", "my gas stove died"),
        ("the ice cream melted", "butter", "the butter melted", "ice cream", "the butter melted"),
        ("It is late", "tuba", "It is late", "", ""),
    ],
)
def test_the_old_entity_of_a_pair_is_found(text, entity, replaced, old, swapped):
    assert make_pair(text, entity, replaced) == Pair(text, entity, old, swapped, replaced * bool(old))


def test_rows_that_teach_nothing_are_named(tmp_path):
    path = tmp_path / "kept.csv"
    path.write_text("text,entity,replaced\nhot soup,tea,hot tea\nhot soup,tea,hot pie\nhot soup,,\n")
    texts, skipped = read_pairs(path)
    assert [[pair.old for pair in pairs] for pairs in texts] == [["soup"]]
    assert skipped == [
        "line 3: the new text doesn't bring in the entity",
        "line 4: it lacks the entity or the new text",
    ]
    path.write_text("text,target,new\nbad,positive,good\n")
    with pytest.raises(SmertiError, match="Each row needs text, replaced"):
        read_pairs(path)
