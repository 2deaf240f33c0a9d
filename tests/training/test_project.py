"""The commands of project.yml, with the real configs but for tiny pretrained models."""

import json
import shutil
import subprocess
import sys
from itertools import islice
from pathlib import Path
from zipfile import ZipFile

import pytest
import spacy
import srsly
from spacy.language import Language
from spacy.util import load_config
from thinc.compat import has_cupy_gpu
from weasel.cli import run as weasel

from spacy_smerti.cli import main as smerti
from spacy_smerti.models.adapter_training import Trainer
from spacy_smerti.pipeline.attribute_rewriter import AttributeRewriter
from spacy_smerti.pipeline.trainable import TrainableComponent
from spacy_smerti.training.__main__ import main
from spacy_smerti.training.checkpoints import find_latest
from spacy_smerti.training.runs import _count_steps
from spacy_smerti.training.schedules import PROGRESS_KEY, noam

ROOT = Path(__file__).parents[2]
TEXT = "The pizza in Paris cost $5, and y'all loved the crust."
TENSES = {"fed": "past", "feed": "present"}


@pytest.fixture(scope="module")
def blank_base(tmp_path_factory):
    folder = tmp_path_factory.mktemp("blank")
    spacy.blank("en").to_disk(folder)
    return str(folder)


def shrink_rewriter(config, tiny_model):
    model = config["components"]["attribute_rewriter"]["model"]
    model.update({key: tiny_model for key in ("classifier", "language_model") if key in model})
    model.update({key: 8 for key in model if key.endswith("width")})
    config["corpora"]["dev"]["limit"] = 3


@pytest.fixture
def project(tmp_path, tiny_config, blank_base, monkeypatch):
    shutil.copy(ROOT / "project.yml", tmp_path)
    (tmp_path / "assets").mkdir()
    (tmp_path / "configs").mkdir()
    shutil.copy(ROOT / "assets/sample.jsonl", tmp_path / "assets")
    for path in (ROOT / "configs").glob("*.cfg"):
        config = load_config(path)
        if pipe := config["components"].get("smerti"):
            pipe.update(tiny_config, model=tiny_config["model"] if path.stem == "masked_lm" else pipe["model"])
        else:
            shrink_rewriter(config, tiny_config["model"]["name"])
        config.to_disk(tmp_path / "configs" / path.name, interpolate=False)
    # For tests of checkpoints, which load many, and need no tagger or parser.
    for name, source, pipe, overrides in [
        ("bare", "rnn_small", "smerti", {"components.smerti.model.width": 8}),
        ("bare_rewriter", "gru_small", "attribute_rewriter", {}),
    ]:
        config = load_config(tmp_path / f"configs/{source}.cfg", overrides=overrides)
        config["paths"]["base"] = blank_base
        config["nlp"]["pipeline"], config["training"]["frozen_components"] = [pipe], []
        config["components"] = {pipe: config["components"][pipe]}
        config.to_disk(tmp_path / f"configs/{name}.cfg", interpolate=False)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def run(project, monkeypatch):
    """`spacy project run`, but for its Python commands running in this process."""

    def run_here(command, capture):
        if command[1:3] == ["-m", "spacy_smerti.training"] and (status := main(command[3:])):
            raise SystemExit(status)

    def run(name, infiller="bare", steps=4, **variables):
        variables.update(infiller=infiller, steps=steps)
        weasel.project_run(project, name, overrides={f"vars.{key}": value for key, value in variables.items()})
        return project / "training/main" / infiller

    monkeypatch.setattr(weasel, "run_command", run_here)
    return run


def test_the_commands_run_on_windows_where_quotes_are_passed_on(project, run, monkeypatch):
    monkeypatch.setattr("weasel.util.commands.is_windows", True)
    (project / "assets/sample.jsonl").rename(project / "my reviews.jsonl")
    assert (run("train", steps=1, corpus="my reviews.jsonl") / "model-best").is_dir()
    monkeypatch.setattr(weasel, "run_command", lambda command, capture: smerti(command[3:]))
    run("entities")
    assert (project / "corpus/main/entities.csv").is_file()


def meta(folder):
    return srsly.read_json(folder / "meta.json")


def weights(folder):
    return (folder / "smerti/model/seq2seq.msgpack").read_bytes()


def annotations(doc):
    return doc.to_array(["NORM", "TAG", "POS", "LEMMA", "DEP", "HEAD", "ENT_TYPE"]).tolist()


@pytest.mark.parametrize("infiller", ["masked_lm", "transformer_small", "rnn_small"])
def test_the_train_workflow_gives_a_pipeline_that_exchanges(run, infiller, tiny_nlp, capsys):
    best = run("train", infiller, steps=2) / "model-best"
    assert meta(best)["performance"]["infill_prob"] > 0 and meta(best)[PROGRESS_KEY]["steps_done"] == 2
    nlp = spacy.load(best, config={"components.smerti.entity": "soup"})
    assert "soup" in nlp(TEXT)._.replaced.lower()
    assert annotations(nlp(TEXT)) == annotations(tiny_nlp(TEXT, component_cfg={"smerti": {"entity": "soup"}}))
    capsys.readouterr()
    assert smerti(["replace", TEXT, "--entity", "soup", "--pipeline", str(best)]) == 0
    assert capsys.readouterr().out == nlp(TEXT)._.replaced + "\n"


def test_plain_spacy_train_takes_a_config(run, project):
    run("prepare")
    paths = ["--paths.train", "corpus/main/train.jsonl", "--paths.dev", "assets/sample.jsonl"]
    command = [sys.executable, "-m", "spacy", "train", "configs/bare.cfg", "-o", "out", "--training.max_steps", "1"]
    subprocess.run([*command, *paths], check=True)
    assert meta(project / "out/model-best")["performance"]["infill_prob"] > 0


@pytest.fixture
def interrupt(run, monkeypatch):
    """Press Ctrl-C after some steps of a run of 12."""

    def train(after, command="train"):
        rates, step = [], TrainableComponent.finish_update

        def watched(pipe, optimizer):
            if len(rates) == after:
                raise KeyboardInterrupt
            rates.append(optimizer.learn_rate)
            step(pipe, optimizer)

        with monkeypatch.context() as patch:
            patch.setattr(TrainableComponent, "finish_update", watched)
            with pytest.raises(SystemExit, match="130"):
                run(command, steps=12)
        return rates

    return train


def test_an_interrupted_run_goes_on_with_its_weights_and_its_schedule(run, interrupt, project):
    output = project / "training/main/bare"
    rates = interrupt(after=4)
    saved = weights(output / "model-last")
    assert interrupt(after=0, command="resume") == [] and weights(output / "model-last") == saved
    rates += interrupt(after=4, command="resume")
    assert rates == pytest.approx([step * rates[1] for step in range(8)]) and rates[1] > 0
    assert meta(run("resume", steps=12) / "model-last")[PROGRESS_KEY]["steps_done"] == 12
    assert weights(output / "model-last") != saved


def test_a_new_start_keeps_the_weights_from_before(run, capsys):
    output = run("train")
    saved = weights(output / "model-last")
    with pytest.raises(SystemExit):
        run("resume")
    assert "has taken all 4 steps" in capsys.readouterr().err
    run("train", seed=1)
    assert weights(output / "earlier/1/model-last") == saved != weights(output / "model-last")
    run("resume", steps=6, checkpoint=str(output / "earlier/1/model-last"))
    assert (
        meta(output / "model-last")[PROGRESS_KEY]["run"] == meta(output / "earlier/1/model-last")[PROGRESS_KEY]["run"]
    )


def test_a_checkpoint_cut_short_by_a_kill_is_passed_over(run):
    output = run("train")
    assert find_latest(output).path == output / "model-last"
    (output / "model-last/smerti/model/seq2seq.msgpack").write_bytes(weights(output / "model-last")[:1000])
    assert find_latest(output).path == output / "model-best"


def test_the_best_model_from_before_a_resume_stays_the_best(run):
    best = run("train") / "model-best"
    srsly.write_json(best / "meta.json", {**meta(best), "performance": {"infill_prob": 0.99}})
    saved = weights(best)
    assert weights(run("resume", steps=6) / "model-best") == saved


def test_a_misspelt_score_is_refused_and_moves_nothing(run, project, capsys):
    output, config = run("train"), project / "configs/bare.cfg"
    config.write_text(config.read_text().replace("infill_prob =", "infil_prob ="))
    with pytest.raises(SystemExit):
        run("fit")
    assert "'infil_prob'" in capsys.readouterr().err and (output / "model-best").is_dir()


def test_there_is_nothing_to_resume_before_a_start(run, capsys):
    run("prepare")
    with pytest.raises(SystemExit):
        run("resume")
    assert "Start with `spacy project run train`" in capsys.readouterr().err


@pytest.mark.skipif(has_cupy_gpu, reason="needs a machine without a GPU")
def test_gpu_id_without_a_gpu_says_what_to_install(run, capsys):
    with pytest.raises(SystemExit):
        run("train", gpu_id=0)
    assert "spacy-smerti[gpu]" in capsys.readouterr().err


def test_the_wheel_holds_the_weights_and_requires_the_plugin(run, project):
    best = run("train") / "model-best"
    run("package")
    with ZipFile(project / "packages/en_smerti_main-0.1.0-py3-none-any.whl") as wheel:
        assert wheel.read("en_smerti_main/en_smerti_main-0.1.0/smerti/model/seq2seq.msgpack") == weights(best)
        assert b"Requires-Dist: spacy-smerti" in wheel.read("en_smerti_main-0.1.0.dist-info/METADATA").replace(
            b"_", b"-"
        )


@pytest.mark.parametrize(("steps", "epochs", "expected"), [(0, 3, 24), (10, 3, 10), (99, 3, 24), (99, 0, 99)])
def test_a_run_ends_at_its_steps_or_its_epochs(steps, epochs, expected):
    # 250 texts in batches of 32 are 8 steps.
    overrides = {
        "paths.train": str(ROOT / "assets/sample.jsonl"),
        "training.max_steps": steps,
        "training.max_epochs": epochs,
    }
    assert _count_steps(load_config(ROOT / "configs/masked_lm.cfg", overrides, interpolate=True)) == expected


def test_the_train_rewriter_workflow_needs_no_argument_and_gives_a_pipeline_that_rewrites(run, project, capsys):
    run("train_rewriter", steps=1)
    best = project / "training/main/rewriters/mask_and_fill/model-best"
    assert meta(best)["performance"]["rewrite_score"] is not None and meta(best)[PROGRESS_KEY]["steps_done"] == 1
    assert sorted(path.name for path in project.glob("*/main/*")) == ["rewriter", "rewriters"]
    capsys.readouterr()
    assert smerti(["rewrite", "--input=corpus/main/rewriter/test.jsonl", "--to=angry", f"--pipeline={best}"]) == 1
    assert "negative, neutral, positive" in capsys.readouterr().err
    targets = ["negative", "neutral", "positive"]
    flags = [f"--pipeline={best}", "--preset=fast", "--json", *(f"--to={target}" for target in targets)]
    assert smerti(["rewrite", TEXT, *flags]) == 0
    rows = list(map(json.loads, capsys.readouterr().out.splitlines()))
    model = spacy.load(best).get_pipe("attribute_rewriter").model
    verdicts = [model.labels[each.argmax()] for each in model.classify([row["rewritten"] for row in rows])]
    reached = [target if target == verdict else None for target, verdict in zip(targets, verdicts, strict=True)]
    assert [row["rewritten_to"] for row in rows] == reached and any(reached)
    assert [row["status"] == "not_turned" for row in rows] == [target is None for target in reached]


def test_a_rewriter_of_any_attribute_resumes_and_is_packaged(run, project, monkeypatch):
    rows = [{"text": f"They {verb} {n} cats.", "tense": tense} for n in range(30) for verb, tense in TENSES.items()]
    srsly.write_jsonl("tenses.jsonl", rows)
    variables = {"rewriter": "bare_rewriter", "corpus": "tenses.jsonl", "label_field": "tense"}
    output = project / "training/main/rewriters/bare_rewriter"
    run("train_rewriter", steps=1, **variables)
    best = output / "model-best"
    srsly.write_json(best / "meta.json", {**meta(best), "performance": {"rewrite_score": 1.1}})
    saved = spacy.load(best).get_pipe("attribute_rewriter").to_bytes()

    monkeypatch.setattr(AttributeRewriter, "initialize", lambda *_, **__: pytest.fail("The weights were reset."))
    run("resume_rewriter", steps=3, **variables)
    last = spacy.load(output / "model-last").get_pipe("attribute_rewriter")
    assert meta(output / "model-last")[PROGRESS_KEY]["steps_done"] == 3 and last.to_bytes() != saved
    assert sorted(last.labels) == ["past", "present"] and meta(best)[PROGRESS_KEY]["steps_done"] == 1

    run("package_rewriter", **variables)
    with ZipFile(project / "packages/en_smerti_rewriter_main-0.1.0-py3-none-any.whl") as wheel:
        assert any("/attribute_rewriter/model" in name for name in wheel.namelist())


def test_a_rewriter_cannot_be_chosen_by_an_infillers_score(run, project, capsys):
    config = project / "configs/bare_rewriter.cfg"
    config.write_text(config.read_text().replace("rewrite_score =", "infill_prob ="))
    with pytest.raises(SystemExit):
        run("train_rewriter", rewriter="bare_rewriter")
    assert "The scores are: rewrite_score" in capsys.readouterr().err


def test_noam_peaks_when_the_warm_up_ends():
    rates = list(islice(noam(512, 2000), 8000))
    assert rates[1999] == max(rates) == pytest.approx((512 * 2000) ** -0.5)
    assert [rates[999], rates[7999]] == pytest.approx([max(rates) / 2] * 2)


@pytest.fixture
def run_editor(project, run, tiny_config, monkeypatch):
    shutil.copy(ROOT / "assets/pairs.jsonl", project / "assets")
    for block in ("encoder", "language_model", "model"):
        monkeypatch.setitem(Language.get_factory_meta("smerti").default_config, block, tiny_config[block])

    def run_editor(name, **variables):
        return run(name, "editor", **{"model": tiny_config["writer"]["name"], "start": "none", **variables})

    return run_editor


def test_a_tuned_editor_resumes_exactly_and_its_pipeline_needs_no_other_file(project, run_editor, monkeypatch):
    monkeypatch.setattr("spacy_smerti.training.editor.run.CHECKPOINT_STEPS", 2)
    output = run_editor("train_editor")
    whole, step, calls = (output / "adapter/adapter.safetensors").read_bytes(), Trainer.step, iter(range(3))
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Trainer, "step", lambda *given: step(*given) if next(calls, None) is not None else press_ctrl_c())
        (project / "project.lock").unlink()
        run_editor("train_editor")
    assert (output / "earlier/1/adapter/adapter.safetensors").read_bytes() == whole
    assert (output / "adapter/adapter.safetensors").read_bytes() != whole
    with pytest.raises(SystemExit):
        run_editor("resume_editor", seed=1)
    run_editor("resume_editor")
    assert (output / "adapter/adapter.safetensors").read_bytes() == whole

    shutil.rmtree(output / "adapter")
    nlp = spacy.load(output / "model-best")
    assert nlp.get_pipe("smerti").models["writer"].own_adapter.to_bytes() == whole
    assert "soup" in nlp(TEXT, component_cfg={"smerti": {"entity": "soup", "min_score": 0}})._.replaced.lower()


def test_the_editor_is_tuned_on_flips_too(project, run_editor):
    (project / "flips.csv").write_text("text,target,rewritten\n" + "the soup was cold,positive,the soup was hot\n" * 3)
    output = run_editor("train_editor", pairs="flips.csv")
    writer = spacy.load(output / "model-best").get_pipe("attribute_rewriter").models["writer"]
    assert writer.own_adapter.to_bytes() == (output / "adapter/adapter.safetensors").read_bytes()


def press_ctrl_c():
    raise KeyboardInterrupt


def test_the_shipped_adapter_is_no_start_for_another_model(run_editor, capsys):
    with pytest.raises(SystemExit):
        run_editor("train_editor", start="shipped")
    assert "Set start to none" in capsys.readouterr().err
