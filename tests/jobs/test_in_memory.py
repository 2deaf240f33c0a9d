"""`spacy_smerti.replace` and `rewrite`, and results as plain data."""

import copy
import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import pandas
import pytest
import spacy
import srsly
from datasets import Dataset

import spacy_smerti
from spacy_smerti import SmertiError
from spacy_smerti.cli import main
from spacy_smerti.jobs import in_memory, loading

TEXTS = ["The pizza was hot.", "I ate a pizza."]
NEW = ["The apple was hot.", "I ate an apple."]
EXACTLY = {"instead_of": "pizza", "mask_rate": 0, "preset": "fast"}


@pytest.fixture
def replace(tiny_nlp):
    return lambda data, entity="apple", **more: spacy_smerti.replace(data, entity, nlp=tiny_nlp, **EXACTLY | more)


@pytest.fixture(scope="module")
def rewriter(tiny_model, tmp_path_factory):
    from transformers import AutoTokenizer, BertForSequenceClassification

    folder = tmp_path_factory.mktemp("classifier")
    labels = {0: "NEGATIVE", 1: "POSITIVE"}
    BertForSequenceClassification.from_pretrained(tiny_model, id2label=labels).save_pretrained(folder)
    AutoTokenizer.from_pretrained(tiny_model).save_pretrained(folder)
    nlp = spacy.load("en_core_web_sm")
    model = {"classifier": str(folder), "language_model": str(tiny_model)}
    nlp.add_pipe("attribute_rewriter", config={"model": model, "preset": "fast"})
    return nlp


@pytest.mark.parametrize(
    "make",
    [
        list,
        iter,
        pandas.Series,
        lambda texts: [{"text": text} for text in texts],
        lambda texts: {"text": texts},
        lambda texts: pandas.DataFrame({"Text": texts, 7: [1, 2]}, index=["b", "a"]),
        lambda texts: Dataset.from_dict({"text": texts}),
        lambda texts: Dataset.from_dict({"text": texts}).to_iterable_dataset(),
    ],
)
def test_texts_are_taken_as_users_hold_them(replace, make):
    assert [row["replaced"] for row in replace(make(TEXTS))] == NEW


def test_one_text_and_none(replace):
    assert replace(TEXTS[0]) == replace({"text": TEXTS[0]}) == replace(TEXTS)[:1]
    assert replace([]) == replace(pandas.DataFrame({"text": []})) == []


def test_the_rows_are_those_that_the_command_writes(replace, tiny_nlp, tmp_path, monkeypatch, capsys):
    given = [{"id": number, "review": text} for number, text in enumerate([*TEXTS, "Tea."])]
    srsly.write_jsonl(tmp_path / "in.jsonl", given)
    monkeypatch.setattr(loading, "load_pipeline", lambda name, gpu_id: tiny_nlp)
    flags = "--entity apple --entity pie --instead-of pizza --mask-rate 0 --preset fast --text-field review --prefix a_"
    assert main(["replace", "--input", str(tmp_path / "in.jsonl"), *flags.split()]) == 0
    rows = replace(given, ["apple", "pie"], text_field="review", prefix="a_")
    written = list(map(json.loads, capsys.readouterr().out.splitlines()))
    assert len(rows) == 6 and rows == written and list(rows[0]) == list(written[0])


def test_a_frame_keeps_its_types_and_its_rows_may_ask_or_be_bad(tiny_nlp):
    frame = pandas.DataFrame(
        {
            "text": [TEXTS[0], None, TEXTS[0], TEXTS[1]],
            "swaps": [{"pizza": "apple"}, None, None, '{"pizza": "apple"}'],
            "entity": pandas.array([None] * 4, dtype="string"),
            "day": pandas.date_range("2024-01-01", periods=4),
            "stars": [1.5, 2, float("nan"), 4],
        }
    )
    rows = spacy_smerti.replace(frame, nlp=tiny_nlp, preset="fast", mask_rate=0)
    new = pandas.DataFrame(rows)
    assert new.status.tolist() == ["ok", "error", "no_entity", "ok"] and new.replaced[[0, 3]].tolist() == NEW
    assert rows[1]["error"].startswith("line 2:") and all(list(row) == list(rows[1]) for row in rows)
    pandas.testing.assert_frame_equal(new[["day", "stars"]], frame[["day", "stars"]])


def test_inside_a_datasets_map(tiny_pipeline, monkeypatch):
    loads, load = [], in_memory.load_pipeline
    monkeypatch.setattr(in_memory, "load_pipeline", lambda name, gpu_id: loads.append(name) or load(name, gpu_id))

    def swap(batch):
        rows = spacy_smerti.replace(batch, swaps={"pizza": "apple"}, nlp=tiny_pipeline, preset="fast", mask_rate=0)
        return {"replaced": [row["replaced"] for row in rows]}

    data = Dataset.from_dict({"text": TEXTS * 2, "label": [0, 1, 0, 1]})
    assert data.map(swap, batched=True, batch_size=3).to_dict() == data.to_dict() | {"replaced": NEW * 2}
    assert loads == [str(tiny_pipeline)]


def test_a_rewrite_gives_its_label_and_refuses_an_unknown_target(rewriter):
    data = Dataset.from_dict({"text": ["The soup was cold.", "?!"], "label": [0, 1]})
    rows = spacy_smerti.rewrite(data, to="Future", nlp=rewriter)
    new = Dataset.from_list(rows).to_dict()
    assert (new["rewritten"], new["rewritten_to"]) == (["The soup will be cold.", "?!"], ["future", None])
    for row in rows:
        result = rewriter(row["text"], component_cfg={"attribute_rewriter": {"target": "future"}})._.rewrite
        assert result.to_dict() | {"label": row["label"]} == row
    with pytest.raises(SmertiError, match="knows no target 'angry'"):
        spacy_smerti.rewrite(data, to="angry", nlp=rewriter)
    with pytest.raises(SmertiError, match="no setting 'mask_rate'"):
        spacy_smerti.rewrite(data, to="past", nlp=rewriter, mask_rate=0)


@pytest.mark.parametrize(
    ("data", "arguments", "message"),
    [
        (TEXTS, {"entity": None}, "as in entity=sushi"),
        (TEXTS, {"entity": " "}, "Give a word or a phrase"),
        (TEXTS, {"entity": 7}, "Give a word or a phrase"),
        (TEXTS, {"entity": []}, "Give a word or a phrase"),
        (TEXTS, {"swaps": {"a": "b"}}, "both swaps and the entity"),
        (TEXTS, {"min_scor": 0}, "no setting 'min_scor'.*min_score"),
        (TEXTS, {"min_score": 2}, "from 0 to 1"),
        ([{"review": "Pizza."}], {}, "text_field=; the rows have: 'review'"),
        ([{"text": "Pizza.", "status": "new"}], {}, "as in prefix=new_"),
        ({"text": TEXTS, "id": [1]}, {}, "a list as long"),
        (pandas.DataFrame([TEXTS], columns=["text", "text"]), {}, "two columns of one name"),
        (7, {}, "Can't read int data"),
    ],
)
def test_a_wrong_call_names_its_cause(replace, data, arguments, message):
    with pytest.raises(SmertiError, match=message):
        replace(data, **arguments)


def test_a_pipeline_that_lacks_the_component_does_afterwards_what_it_did(monkeypatch, tiny_config):
    nlp, add_pipe = spacy.blank("en"), spacy.Language.add_pipe
    monkeypatch.setattr(spacy.Language, "add_pipe", lambda nlp, name: add_pipe(nlp, name, config=tiny_config))
    with pytest.warns(UserWarning, match="no tagger"):
        assert spacy_smerti.replace(TEXTS[0], "apple", nlp=nlp, **EXACTLY)[0]["replaced"] == NEW[0]
    assert spacy_smerti.replace(TEXTS[0], "apple", nlp=nlp, **EXACTLY)[0]["replaced"] == NEW[0]
    assert nlp.pipe_names == [] and nlp.component_names == ["smerti"]


def test_threads_get_their_own_rows(replace):
    words = [f"zorp{letter}" for letter in "abcdef"]
    with ThreadPoolExecutor(3) as threads:
        answers = list(threads.map(lambda word: replace(TEXTS[0], word)[0]["replaced"], words))
    assert answers == [f"The {word} was hot." for word in words]


def test_only_long_work_shows_progress(replace, monkeypatch, capsys):
    monkeypatch.setattr(in_memory, "QUIET_SECONDS", 0)
    replace(TEXTS)
    assert "2/2" in capsys.readouterr().err
    replace(TEXTS, progress=False)
    monkeypatch.setattr(in_memory, "QUIET_SECONDS", 10**6)
    replace(TEXTS)
    assert capsys.readouterr().err == ""


@pytest.fixture
def result(tiny_nlp):
    doc = tiny_nlp.make_doc(TEXTS[1])
    doc._.replacement_entity, doc._.instead_of, doc._.mask_rate = "apple", "pizza", 0
    return tiny_nlp(doc, component_cfg={"smerti": {"preset": "fast"}})._.exchange


def test_a_results_dict_is_its_row(result, replace):
    assert list(result.to_dict().items()) == list(replace(TEXTS[1])[0].items())


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda result: pickle.loads(pickle.dumps(result))])
def test_a_result_is_copied_and_pickled_with_its_spans(result, duplicate):
    other = duplicate(result)
    assert other.to_dict() == result.to_dict() and other.to_doc().text == NEW[1]
    for span in (other.original, *other.mentions, *other.swaps[0].mentions):
        assert span.doc is other.doc and span == other.doc[3:4]


def test_results_make_a_frame(result):
    assert asdict(result)["original"].text == "pizza"
    assert pandas.DataFrame([result]).status.tolist() == ["ok"]


def test_importing_the_package_stays_light():
    code = "import sys, spacy_smerti; assert not {'spacy', 'torch', 'pandas', 'datasets'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
