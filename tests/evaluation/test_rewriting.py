"""The metrics of rewriting, and `smerti evaluate` on cases with a target."""

import math
import re
import shutil
from pathlib import Path

import numpy
import pytest
import sacrebleu
import spacy
import srsly

from spacy_smerti import SmertiError
from spacy_smerti.evaluation import AttributeJudge, attribute_accuracy, bleu, g_score, perplexity, round_trip_bleu
from spacy_smerti.evaluation.systems import find_systems
from spacy_smerti.evaluation.tasks import ExchangeEvaluation, RewriteEvaluation
from spacy_smerti.jobs import loading
from spacy_smerti.pipeline.defaults import MASK_AND_FILL

NOUNS = ["soup", "room", "staff", "view"]
LABELLED = [
    {"text": f"The {noun} was {word}.", "label": label}
    for noun in NOUNS
    for word, label in [("great", "Positive"), ("awful", "negative"), ("there", "neutral")]
]
CASES = [
    {"text": "The soup was great.", "label": "positive", "target": "negative", "references": ["the soup was awful ."]},
    {"text": "The <b>room</b> was awful.", "label": "negative", "target": "positive", "references": "It was great."},
    {"text": "The view was great.", "label": "positive", "target": "neutral", "references": '["So so.", "A view."]'},
]
OUTPUTS = ["The soup was awful.", "The <b>room</b> was great.", "The view was great."]
REFERENCES = [["the soup was awful ."], "It was great.", ["So so.", "A view."]]


@pytest.fixture
def evaluate(smerti, judge_names):
    outputs = [{"rewritten": text} for text in OUTPUTS]
    for name, rows in (("cases", CASES), ("theirs", outputs), ("labelled", LABELLED)):
        srsly.write_jsonl(f"{name}.jsonl", rows)

    def run(*options, status=0):
        files = ["--cases=cases.jsonl", "--output=out", "--system=theirs.jsonl", "--attribute-judge=labelled.jsonl"]
        return smerti("evaluate", *files, "--fluency-judge", judge_names["fluency"], *options, status=status)

    return run


def tables():
    return [comparison["overall"] for comparison in srsly.read_json("out/results.json")["comparisons"]]


def means(table, system):
    return {name: estimate["mean"] for name, estimate in table["systems"][system].items()}


def test_bleu_is_sacrebleus_on_tokens_whatever_the_case_and_spacing():
    outputs = ["It isn't bad, really!", "We LOVED the old place."]
    tokens = ["it is n't bad , really !", "we loved the old place ."]
    references = [["it is n't bad at all !", "bad , really"], ["we loved the place ."]]
    columns = [[references[0][0], references[1][0]], [references[0][1], None]]
    for order in (1, 4):
        expected = sacrebleu.BLEU(tokenize="none", force=True, max_ngram_order=order).corpus_score(tokens, columns)
        assert 0 < bleu(outputs, references, order) == pytest.approx(expected.score)
    assert bleu(outputs, tokens) == pytest.approx(100) and bleu([""], ["a text"]) == 0
    for arguments in [(outputs, tokens[:1]), ("ab", "ab"), (["a"], [[]]), (outputs, tokens, 5)]:
        with pytest.raises(SmertiError):
            bleu(*arguments)


def test_perplexity_is_the_models_own_loss_over_all_subwords(judge_names):
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    name, texts = judge_names["fluency"], ["the soup was good.", "no"]
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModelForCausalLM.from_pretrained(name)
    rows = [torch.tensor([tokenizer(text)["input_ids"][:-1]]) for text in texts]
    loss = numpy.average([model(r, labels=r).loss.item() for r in rows], weights=[r.shape[1] - 1 for r in rows])
    assert perplexity(["The soup was good .", "No"], name) == pytest.approx(math.exp(loss), rel=1e-4)


def test_a_pretrained_judges_verdicts_are_its_labels(judge_names, tmp_path):
    from transformers import pipeline

    folder = shutil.copytree(judge_names["tone"], tmp_path / "judge")
    config = srsly.read_json(folder / "config.json") | {"id2label": {"1": "BAD", "0": "GOOD"}, "label2id": None}
    srsly.write_json(folder / "config.json", config)
    verdicts = [found["label"] for found in pipeline("text-classification", str(folder))(NOUNS)]
    assert attribute_accuracy(verdicts, NOUNS, AttributeJudge(folder)) == 100
    with pytest.raises(SmertiError, match="only: good, bad"):
        attribute_accuracy(["positive"], ["Fine."], AttributeJudge(folder))


def test_a_file_of_outputs_gets_the_figures_of_the_functions_and_a_report(evaluate, judge_names):
    written = evaluate()
    (table,) = tables()
    accuracy = attribute_accuracy([case["target"] for case in CASES], OUTPUTS, AttributeJudge("labelled.jsonl"))
    assert accuracy == pytest.approx(200 / 3)
    expected = {
        "g": g_score(accuracy, bleu(OUTPUTS, REFERENCES)),
        "accuracy": accuracy,
        "reference_bleu": bleu(OUTPUTS, REFERENCES),
        "self_bleu": bleu(OUTPUTS, [case["text"] for case in CASES]),
        "perplexity": perplexity(OUTPUTS, judge_names["fluency"]),
        "changed": 200 / 3,
        "behind_leader": 0,
    }
    assert means(table, "theirs") == pytest.approx(expected, rel=1e-4)
    assert table["systems"]["theirs"]["g"]["low"] < expected["g"] < table["systems"]["theirs"]["g"]["high"]
    assert "66.7" in written.out
    page = Path("out/report.html").read_text(encoding="utf-8")
    assert "Accuracy by target" in page and "<del>great</del><ins>awful</ins>" in page and "<svg" in page
    assert "<b>room" not in page and not re.search(r"<script|src=|href=\"[^#]", page)


def test_a_pipeline_makes_the_round_trip_on_the_targets_that_it_knows(evaluate, monkeypatch):
    nlp = spacy.load("en_core_web_sm")
    monkeypatch.setattr(loading, "load_pipeline", lambda name, gpu_id: nlp)
    assert "n/a" in evaluate("--system=default").out
    everything, shared = tables()
    assert (list(everything["systems"]), shared["cases"]) == (["theirs"], 2)
    found = means(shared, "default")
    expected = round_trip_bleu(nlp, *([case[name] for case in CASES[:2]] for name in ("text", "label", "target")))
    assert (found["round_trip_bleu_1"], found["round_trip_bleu_4"]) == pytest.approx(expected)
    assert "round_trip_bleu_1" not in means(shared, "theirs")
    first = next(srsly.read_jsonl("out/outputs/default.jsonl"))
    assert first["text"] != first["rewritten"] != first["round_trip"]
    assert "default:" not in evaluate("--system=default").err.split("theirs: 3 ok")[0]


@pytest.mark.parametrize("system", ["fast", "fast=en_core_web_sm:fast"])
def test_a_rewriter_runs_under_the_preset_that_is_named(evaluate, system):
    evaluate("--system", system)
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("attribute_rewriter", config={"preset": "fast", "target": "negative"})
    first = next(srsly.read_jsonl("out/outputs/fast.jsonl"))
    assert first["text"] != first["rewritten"] == nlp(first["text"])._.rewrite.text


def test_a_figure_is_given_only_where_every_case_has_ground_for_it(evaluate):
    srsly.write_jsonl("cases.jsonl", [*CASES[:2], {**CASES[2], "references": []}])
    assert 'lack "references", first on line 3' in evaluate().err
    (comparison,) = srsly.read_json("out/results.json")["comparisons"]
    tables = [comparison["overall"], *comparison["by"]["target"]]
    assert ["g" in table["systems"]["theirs"] for table in tables] == [False, True, False, True]


def test_a_changed_judge_scores_again_and_writes_nothing_again(evaluate):
    evaluate()
    assert "scoring" not in evaluate().err
    srsly.write_jsonl("labelled.jsonl", LABELLED[1:])
    assert set(re.findall("writing|scoring", evaluate().err)) == {"scoring"}


def test_saved_models_are_sorted_by_what_they_do(evaluate):
    for folder, factory in [("lm", "smerti"), ("stray", "attribute_rewriter"), ("rewriters/gru", "attribute_rewriter")]:
        Path("models", folder, "model-best").mkdir(parents=True)
        config = f'[components]\n[components.x]\nfactory = "{factory}"\n'
        Path("models", folder, "model-best/config.cfg").write_text(config)
    assert find_systems(Path("models"), ExchangeEvaluation) == ["models/lm/model-best"]
    assert find_systems(Path("models"), RewriteEvaluation) == [
        "models/stray/model-best",
        "models/rewriters/gru/model-best",
    ]


def test_the_default_rewriters_classifier_is_no_judge_of_it(evaluate, judge_names):
    own = shutil.copytree(judge_names["tone"], Path(MASK_AND_FILL["classifier"]).name)
    config = srsly.read_json(f"{own}/config.json") | {"id2label": {"0": "negative", "1": "positive"}, "label2id": None}
    srsly.write_json(f"{own}/config.json", config)
    srsly.write_jsonl("cases.jsonl", CASES[:1] * 3)
    assert "its own text" in evaluate("--system=default", "--attribute-judge", own, status=1).err


@pytest.mark.parametrize(
    ("file", "rows", "arguments", "message"),
    [
        ("cases", [CASES[0], {"text": "No target."}], [], 'line 2: the case has no "target"'),
        ("cases", [CASES[0] | {"references": [1]}], [], "something other than text"),
        ("cases", [CASES[0] | {"references": "['One']"}], [], "is not JSON"),
        ("cases", [CASES[0] | {"target": "past"}] * 3, [], "knows no label 'past'"),
        ("cases", [CASES[0] | {"entity": "tea"}], [], "--attribute-judge is for rewrites"),
        ("theirs", [{"replaced": "x"}] * 3, [], 'its output under "rewritten"'),
        ("theirs", [{"rewritten": "x", "target": "negative"}] * 3, [], "line 2: its target is not that of its case"),
        ("labelled", LABELLED[:1], [], "needs two or more"),
        ("labelled", [{"text": row["label"], "label": row["label"]} for row in LABELLED[:3]], [], "makes no judge"),
        ("cases", CASES, ["--attribute-judge="], "Give --attribute-judge a file"),
        ("cases", CASES, ["--attribute-judge=absent.csv"], "Can't read absent.csv"),
        ("cases", CASES, ["--judge-label-field=mood"], "has a label in 'mood'"),
        ("cases", CASES, ["--system=paper"], "no system 'paper' for rewrites"),
        ("cases", CASES, ["--system=default:decoder"], "no pipeline with a GRU"),
        ("cases", CASES, ["--decoders"], "--system FOLDER:decoder"),
        ("cases", CASES, ["--systems-in=."], "no NAME/model-best for rewrites"),
        ("cases", CASES, ["--tone-judge=none"], "--tone-judge is for exchanges"),
    ],
)
def test_bad_input(evaluate, file, rows, arguments, message):
    srsly.write_jsonl(f"{file}.jsonl", rows)
    assert message in evaluate(*arguments, status=1).err
