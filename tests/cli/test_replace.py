import csv
import io
import json
import os
import pty
import shutil
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
import spacy
from spacy.tokens import DocBin, Span

from spacy_smerti import Edit
from spacy_smerti.cli import main
from spacy_smerti.core.edits import splice
from spacy_smerti.files import read_docs
from spacy_smerti.jobs import loading
from spacy_smerti.jobs.task_kinds import STEPS

TEXT = "The pizza was hot and the crust was perfect."
COLUMNS = ["replaced", "masked", "original", "edits", "status", "smerti_score", "smerti_suggestion"]


@pytest.fixture
def command():
    return "replace"


@pytest.fixture
def loaded(smerti, nlp, monkeypatch):
    """The command with the preset `fast` on the real pipeline, which is loaded only once. Gives the JSON rows."""
    monkeypatch.setattr(loading, "load_pipeline", lambda name, gpu_id: nlp)

    def run(*arguments, rows=None):
        if rows is not None:
            Path("in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
            arguments = ("--input", "in.jsonl", *arguments)
        result = smerti("--preset=fast", *arguments, "--json")
        assert result.code == 0, result.err
        return [json.loads(line) for line in result.out.splitlines()]

    return run


def test_one_text_with_the_default_pipeline_prints_the_result_alone(smerti, nlp):
    result = smerti(TEXT, "--entity", "sushi")
    assert result[:2] == (0, nlp(TEXT, component_cfg={"smerti": {"entity": "sushi"}})._.replaced + "\n")
    assert "sushi" in result.out


def test_json_holds_the_edits_that_make_the_result(loaded):
    [row] = loaded(TEXT, "--entity", "sushi", "--instead-of", "crust")
    assert list(row) == ["text", *COLUMNS]
    assert (row["original"], row["status"]) == ("crust", "ok")
    assert splice(TEXT, [Edit(**edit) for edit in row["edits"]]) == row["replaced"]


def test_an_unchanged_text_is_printed_and_its_status_goes_to_standard_error(smerti, loaded):
    result = smerti(TEXT, "--entity", "sushi", "--instead-of", "train", "--preset=fast")
    assert result[:2] == (0, TEXT + "\n")
    assert "not_found" in result.err


def test_rows_keep_their_order_and_columns_and_use_their_own_settings(loaded):
    rows = [
        {"id": 1, "text": TEXT, "entity": "soup", "mask_rate": "0,0", "instead_of": "pizza"},
        {"id": 2, "text": "", "entity": "soup"},
        {"id": 3, "text": TEXT},
        {"id": 4, "text": TEXT, "entity": "soup", "mask_rate": 7},
        {"id": 5, "text": TEXT, "entity": ["soup"]},
    ]
    output = loaded(rows=rows)
    assert [{key: new[key] for key in old} for old, new in zip(rows, output, strict=True)] == rows
    assert list(output[0]) == [*rows[0], *COLUMNS]
    assert output[0]["replaced"] == TEXT.replace("pizza", "soup")
    assert [row["status"] for row in output] == ["ok", "no_candidate", "no_entity", "error", "error"]
    assert output[3]["error"].startswith("line 4: mask_rate is 7")
    assert output[3]["replaced"] == TEXT


@pytest.mark.parametrize("name", ["in.csv", "in.xlsx", "in.jsonl"])
def test_a_cell_that_marks_a_missing_value_is_empty(loaded, name):
    marks = ["#N/A", "NaN", "NA", "None", "#REF!", "=VLOOKUP(A4,F:G,2,0)", *[float("nan")] * (name != "in.xlsx")]
    header, others = ["text", "entity", "mask_rate", "instead_of", "swaps"], ["Nan", "", "", ""]
    rows = [*([TEXT, mark, "", "", ""] for mark in marks), *([TEXT, "Nan", mark, mark, mark] for mark in marks)]
    rows.append([TEXT, *others])
    workbook = openpyxl.Workbook()
    for row in [header, *rows]:
        workbook.active.append(row)
    workbook.save("in.xlsx")
    with open("in.csv", "w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    Path("in.jsonl").write_text("\n".join(json.dumps(dict(zip(header, row, strict=True))) for row in rows))
    *results, usual = [(row["status"], row["replaced"]) for row in loaded("--input", name)]
    assert "Nan" in usual[1]
    assert results == [("no_entity", TEXT)] * len(marks) + [usual] * len(marks)


def test_a_list_of_entities_leaves_out_the_missing_ones(loaded):
    Path("entities.csv").write_text("entity\nsoup\n#N/A\nNaN\ntea\n")
    assert [row["replacement"] for row in loaded(TEXT, "--entities-file", "entities.csv")] == ["soup", "tea"]


def test_a_terminal_named_as_the_output_obeys_no_text(smerti, loaded):
    Path("in.txt").write_text("The pizza \x1b[2J\n")
    screen, device = pty.openpty()
    options = ["--entity=soup", "--instead-of=pizza", "--mask-rate=0", "--preset=fast"]
    assert smerti("--input", "in.txt", "--output", os.ttyname(device), *options).code == 0
    assert os.read(screen, 1000).decode().strip() == "The soup \\x1b[2J"
    os.close(screen)
    os.close(device)


def test_an_unknown_argument_is_spelt_out(smerti):
    result = smerti(TEXT, "--\x1b[2J")
    assert result.code == 2
    assert "--\\x1b[2J" in result.err


def test_a_flag_wins_over_a_row(loaded):
    row = {"text": TEXT, "entity": "soup", "mask_rate": "n/a", "instead_of": "pizza"}
    [output] = loaded("--entity", "rice", "--mask-rate", "0", "--instead-of", "crust", rows=[row])
    assert output["replaced"] == TEXT.replace("crust", "rice")


def test_every_setting_reaches_the_pipe(loaded, nlp, monkeypatch):
    seen = {}
    pipe = nlp.pipe
    monkeypatch.setattr(
        nlp, "pipe", lambda docs, **options: seen.update(options["component_cfg"]) or pipe(docs, **options)
    )
    flags = "--mask-rate 0.2 --similarity-threshold 0.3 --preset fast --n-variants 2 --seed 5 --protect-ent PERSON"
    loaded(
        TEXT, "--entity", "tea", *flags.split(), "--protect-word", "a b", "--protect-word", "c", "--protect-span", "sc"
    )
    protect = {"words": ["a b", "c"], "ents": ["PERSON"], "spans": ["sc"]}
    settings = {"mask_rate": 0.2, "similarity_threshold": 0.3, "preset": "fast", "n_variants": 2, "seed": 5}
    assert {name: seen["smerti"][name] for name in [*settings, "protect"]} == {**settings, "protect": protect}


def test_a_protected_word_stays(loaded):
    flags = ("--entity", "sushi", "--instead-of", "pizza", "--mask-rate", "1", "--similarity-threshold", "-1")
    assert "crust" not in loaded(TEXT, *flags)[0]["masked"]
    assert "crust" in loaded(TEXT, *flags, "--protect-word", "crust")[0]["masked"]


def test_variants_are_rows_that_name_their_source(loaded, nlp):
    text = "The pizza came with cheese, pepperoni and olives, and the crust was baked in a wood oven."
    variants = nlp(
        text, component_cfg={"smerti": {"entity": "sushi", "n_variants": 3, "seed": 4, "preset": "fast"}}
    )._.variants
    output = loaded("--entity", "sushi", "--n-variants", "3", "--seed", "4", rows=[{"text": ""}, {"text": text}])
    assert len(variants) > 1
    expected = [(1, 1, ""), *((2, number, variant) for number, variant in enumerate(variants, 1))]
    assert [(row["source_row"], row["variant"], row["replaced"]) for row in output] == expected


@pytest.mark.parametrize(
    ("name", "content"), [("e.txt", "soup\r\n\r\n rice \r\ntea"), ("e.csv", "n;Entity\n1;soup\n2;rice")]
)
def test_several_entities_give_a_row_each(loaded, name, content):
    Path(name).write_text(content, encoding="utf-16")
    output = loaded("--entity", "tea", "--entity", "cake", "--entities-file", name, rows=[{"text": TEXT}] * 2)
    expected = [(row, entity) for row in (1, 2) for entity in ("tea", "cake", "soup", "rice")]
    assert [(row["source_row"], row["replacement"]) for row in output] == expected
    assert all(row["replacement"] in row["replaced"] for row in output)


def test_html_shows_each_result_escaped(loaded):
    loaded("--entity", "soup", "--html", "file.html", rows=[{"text": "The pizza <script>x</script>"}, {"id": 2}])
    page = Path("file.html").read_text()
    assert 'data-entity="soup" data-status="ok"' in page
    assert 'data-status="error"' in page
    assert "<script>x" not in page
    loaded(TEXT, "--entity", "soup", "--html", "text.html")
    assert "<ins>soup</ins>" in Path("text.html").read_text()


@pytest.mark.parametrize("no_colour", ["", "1"])
def test_a_terminal_gets_the_edits_in_colour_and_obeys_no_text(loaded, monkeypatch, no_colour):
    monkeypatch.setenv("NO_COLOR", no_colour)
    monkeypatch.setenv("TERM", "xterm")
    screen, device = pty.openpty()
    with open(device, "w") as terminal, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", terminal)
        assert (
            main(
                [
                    "replace",
                    "The pizza \x1b[2J",
                    "--entity",
                    "soup",
                    "--instead-of",
                    "pizza",
                    "--mask-rate=0",
                    "--preset=fast",
                ]
            )
            == 0
        )
        shown = b""
        while shown.count(b"\n") < 2:
            shown += os.read(screen, 1000)
    os.close(screen)
    result, marked = shown.decode().splitlines()
    assert result == "The soup \\x1b[2J"
    assert "\x1b[2J" not in marked
    assert ("[pizza => soup]" in marked, "\x1b[0m" in marked) == (bool(no_colour), not no_colour)


def test_spacy_files_keep_their_labels_and_gain_no_predicted_ones(smerti, loaded):
    doc = spacy.blank("en")("The pizza in Paris was hot.")
    doc.set_ents([Span(doc, 1, 2, "FOOD")], default="missing")
    doc.cats = {"good": 1.0}
    DocBin(docs=[doc]).to_disk("in.spacy")
    flags = ("--entity", "fried rice", "--instead-of", "pizza", "--mask-rate", "0", "--preset=fast")
    assert smerti("--input", "in.spacy", "--output", "out.spacy", *flags).code == 0
    [new] = read_docs("out.spacy")
    assert (new.text, new.cats) == ("The fried rice in Paris was hot.", {"good": 1.0})
    assert [(entity.text, entity.label_) for entity in new.ents] == [("fried rice", "FOOD")]
    assert not new.has_annotation("TAG")


@pytest.mark.parametrize("flag", [("--protect-ent", "FOOD"), ("--protect-span", "keep")])
def test_a_docs_own_labels_protect_it_and_leave_the_pipeline_as_it_was(loaded, nlp, flag):
    labels = nlp.get_pipe("ner").labels
    doc = nlp.make_doc(TEXT)
    doc.ents = doc.spans["keep"] = [Span(doc, 6, 7, "FOOD")]
    doc._.replacement_entity, doc._.instead_of, doc._.mask_rate = "sushi", "pizza", 1
    DocBin(docs=[doc], store_user_data=True).to_disk("in.spacy")
    job = ("--input", "in.spacy", "--similarity-threshold", "-1")
    assert "crust" not in loaded(*job)[0]["masked"]
    assert loaded(*job, *flag)[0]["masked"].count("crust") == 1
    assert nlp.get_pipe("ner").labels == labels


def test_a_text_that_breaks_another_component_costs_no_other(loaded, nlp, monkeypatch):
    def tokenize(text):
        if text == "boom":
            raise RuntimeError("no")
        return nlp.tokenizer(text)

    monkeypatch.setattr(nlp, "make_doc", tokenize)
    output = loaded("--entity", "soup", rows=[{"text": TEXT}, {"text": "boom"}, {"text": TEXT}])
    assert [row["status"] for row in output] == ["ok", "error", "ok"]


def test_a_job_leaves_no_words_in_the_vocabulary(loaded, nlp):
    loaded("--entity", "soup", rows=[{"text": "The pizza at Zqxjkv was hot."}])
    assert "Zqxjkv" not in nlp.vocab.strings


def test_workers_give_the_same_bytes_on_a_saved_pipeline(smerti, tiny_pipeline):
    Path("in.csv").write_text("text\n" + "".join(f"The pizza was hot for {number} days.\n" for number in range(70)))
    job = ("--input", "in.csv", "--entity", "soup", "--pipeline", tiny_pipeline, "--preset=fast")
    alone, shared = smerti(*job), smerti(*job, "--workers", "2")
    assert alone[:2] == shared[:2]
    assert [row["status"] for row in csv.DictReader(io.StringIO(shared.out))] == ["ok"] * 70


@pytest.mark.parametrize("parts", [["smerti"], list(STEPS)])
def test_a_pipelines_own_components_and_entity_are_used(smerti, monkeypatch, tiny_config, parts):
    own = spacy.blank("en")
    for part in parts:
        known = own.get_factory_meta(part).default_config
        config = {
            key: value for key, value in (tiny_config | {"entity": "soup", "n_variants": 3}).items() if key in known
        }
        own.add_pipe(part, name=f"my_{part}", config=config)
    monkeypatch.setattr(loading, "load_pipeline", lambda name, gpu_id: own)
    result = smerti(TEXT, "--pipeline", "own", "--instead-of", "pizza", "--mask-rate", "0", "--preset=fast")
    assert result.out == TEXT.replace("pizza", "soup") + "\n"
    assert len(own.pipe_names) == len(parts)


def test_a_pipeline_with_no_entity_of_its_own_needs_one(smerti, loaded):
    result = smerti(TEXT, "--pipeline", "own")
    assert result[:2] == (1, "")
    assert "--entity" in result.err


def test_a_model_that_cannot_be_loaded_leaves_no_output(smerti, tiny_pipeline):
    shutil.copytree(tiny_pipeline, "broken")
    for path in Path("broken/smerti").rglob("*"):
        if path.is_file() and path.stat().st_size > 2000:
            path.write_bytes(b"damaged")
    Path("in.txt").write_text(TEXT)
    result = smerti("--input", "in.txt", "--output", "out.csv", "--entity", "soup", "--pipeline", "broken")
    assert result.code == 1
    assert "smerti: error:" in result.err
    assert sorted(os.listdir()) == ["broken", "in.txt"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "either a text"),
        ([TEXT, "--input", "in.txt", "--entity", "tea"], "either a text"),
        ([TEXT], "no replacement entity"),
        (["--input", "in.txt", "--output", "out.csv"], "no replacement entity"),
        ([TEXT, "--entity", " "], "--entity is empty"),
        ([TEXT, "--entity", "x" * 201], "at most 200"),
        (["bad \udcff byte", "--entity", "tea"], "aren't text"),
        ([TEXT, "--entity", "tea", "--mask-rate", "1.5"], "from 0 to 1"),
        ([TEXT, "--entity", "tea", "--mask-rate", "nan"], "not a number"),
        ([TEXT, "--entity", "tea", "--min-score", "2"], "min_score is 2"),
        ([TEXT, "--entity", "tea", "--writer", ""], "--writer is empty"),
        ([TEXT, "--entity", "tea", "--n-variants", "0"], "from 1 to 100"),
        ([TEXT, "--entity", "tea", "--preset", "quick"], "invalid choice"),
        ([TEXT, "--entity", "tea", "--colour"], "unrecognized arguments"),
        ([TEXT, "--entity", "tea", "--workers", "0"], "--workers is for files"),
        ([TEXT, "--entity", "tea", "--pipeline", "nowhere"], "'nowhere' can't be loaded"),
        ([TEXT, "--entity", "tea", "--gpu-id", "99"], "GPU 99 can't be used"),
        ([TEXT, "--entities-file", "empty.txt"], "has no entities"),
        (["--input", "nowhere.csv", "--entity", "tea"], "No such file"),
        (["--input", "in.txt", "--entity", "tea", "--output", "out.csv", "--json"], "--json asks for JSON"),
        (["--input", "in.txt", "--entities-file", "empty.txt", "--output", "empty.txt"], "an input of this job"),
    ],
)
def test_a_wrong_call_names_its_cause_and_writes_nothing(smerti, arguments, cause):
    Path("in.txt").write_text(TEXT)
    Path("empty.txt").touch()
    result = smerti(*arguments)
    assert result.code in (1, 2)
    assert result.out == ""
    assert cause in result.err
    assert sorted(os.listdir()) == ["empty.txt", "in.txt"]


def test_the_installed_command_refuses_a_wrong_call_without_the_heavy_imports():
    command = [sys.executable, "-X", "importtime", Path(sys.executable).with_name("smerti"), "replace", TEXT]
    result = subprocess.run(command, capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    assert "spacy_smerti.cli" in imported
    assert not imported & {"spacy", "torch", "ray", "openpyxl"}


def test_a_closed_pipe_ends_the_command_quietly(tmp_path):
    (tmp_path / "in.csv").write_text("text\n")
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "spacy_smerti.cli", "replace", "--input", tmp_path / "in.csv"]
    result = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert result.returncode == 141
    assert "Error" not in result.stderr


def test_ctrl_c_says_how_to_go_on(smerti, monkeypatch):
    def interrupt(name, gpu_id):
        raise KeyboardInterrupt

    monkeypatch.setattr(loading, "load_pipeline", interrupt)
    Path("in.txt").write_text(TEXT)
    result = smerti("--input", "in.txt", "--output", "out.csv", "--entity", "soup")
    assert result.code == 130
    assert "--resume" in result.err
    assert not Path("out.csv").exists()
