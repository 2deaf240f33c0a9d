"""`spacy project run evaluate`, with a tiny pipeline for the presets and tiny judges."""

import shutil
from pathlib import Path

import spacy
import srsly
from weasel.cli import run as weasel

from spacy_smerti.evaluation import systems
from spacy_smerti.training.__main__ import main as training

ROOT = Path(__file__).parents[2]
BASELINES = ["w2v_stem", "nwn_stem", "gwn_stem"]


def test_the_workflow_compares_presets_trained_models_and_baselines(
    smerti, judge_flags, tiny_pipeline, tmp_path, monkeypatch
):
    shutil.copy(ROOT / "project.yml", tmp_path)
    (tmp_path / "assets").mkdir()
    shutil.copy(ROOT / "assets/sample.jsonl", tmp_path / "assets")
    shutil.copytree(tiny_pipeline, "training/main/mine/model-best")
    logs = []

    def run_here(command, capture):
        if command[2] == "spacy_smerti.training":
            assert training(command[3:]) == 0
        else:
            logs.append(smerti(*command[3:], *(judge_flags if command[3] == "evaluate" else [])).err)

    monkeypatch.setattr(weasel, "run_command", run_here)
    monkeypatch.setattr(systems, "DEFAULT_PIPELINE", str(tiny_pipeline))
    weasel.project_run(tmp_path, "evaluate", overrides={"vars.lines": 2})
    statuses = srsly.read_json("training/main/evaluation/results.json")["statuses"]
    assert list(statuses) == ["default", "fast", "paper", "mine", *BASELINES]
    assert all(counts["ok"] and "error" not in counts for counts in statuses.values())
    assert "unsupported" not in statuses["mine"] and statuses["nwn_stem"]["unsupported"]

    logs.clear()
    weasel.project_run(tmp_path, "evaluate", overrides={"vars.lines": 2})
    assert len(logs) == 1 and "writing" not in logs[0] and "scoring" not in logs[0]

    Path("corpus/main/entities.csv").write_text("entity\nsoup\n")
    for command in ("entities", "cases"):
        weasel.project_run(tmp_path, command)
    assert {case["entity"] for case in srsly.read_jsonl("corpus/main/cases.jsonl")} == {"soup"}


def test_each_data_set_has_its_own_saved_baselines(smerti, judge_flags):
    Path("pets.txt").write_text("The dog chased a lion.\n")
    Path("farm.txt").write_text("The dog chased a horse.\nI met Obama.\n")
    smerti("baselines", "pets.txt", "farm.txt", "--output", "fitted", "--stand-in", "obama=president")
    text = "The wolf saw a cat."
    cases = [{"text": text, "entity": "dog", "domain": domain} for domain in ("pets", "farm", "news")]
    srsly.write_jsonl("cases.jsonl", cases)
    smerti("evaluate", "--cases=cases.jsonl", "--output=out", "--system=fitted/nwn_stem", *judge_flags)
    assert [(row["replaced"], row["status"]) for row in srsly.read_jsonl("out/outputs/nwn_stem.jsonl")] == [
        ("The dog saw a lion.", "ok"),
        ("The dog saw a dog.", "ok"),
        (text, "unsupported"),
    ]
    assert smerti("replace", text, "--entity=dog", "--pipeline=fitted/gwn_stem/pets").out == "The dog saw a lion.\n"
    nlp = spacy.load("fitted/nwn_stem/farm", config={"components.nwn_stem.entity": "Obama"})
    assert nlp("The president spoke.")._.replaced == "The Obama spoke."

    Path("fitted/w2v_stem/notes.txt").write_text("Mine.")
    assert "would be replaced" in smerti("baselines", "pets.txt", "--output", "fitted", status=1).err
