"""`--writer-url`, and pipelines that bring a server of their own."""

import json
from pathlib import Path

import pytest

from spacy_smerti.cli import main
from spacy_smerti.jobs import batches

TEXT = "The pizza was hot and the crust was perfect."
FILLED = "The sushi was hot and the rice was perfect."
REPLACE = ["replace", "--entity", "sushi", "--instead-of", "pizza"]


@pytest.fixture(scope="module")
def saved(served, tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    served.to_disk(folder)
    return str(folder)


@pytest.fixture
def smerti(saved, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: (main([*REPLACE, "--pipeline", saved, *arguments]), *capsys.readouterr())


def test_a_pipelines_own_server_is_used_once_it_is_allowed_or_given_again(smerti, server, monkeypatch):
    server.reply = lambda text: FILLED
    code, out, err = smerti(TEXT)
    assert (code, out, server.asked) == (1, "", [])
    assert f"SMERTI_ALLOW={server.host}" in err
    assert smerti(TEXT, "--writer", "large", "--writer-url", server.url)[:2] == (0, f"{FILLED}\n")
    monkeypatch.setenv("SMERTI_ALLOW", server.host)
    code, out, err = smerti(TEXT)
    assert (code, out) == (0, f"{FILLED}\n")
    assert f"will be sent to the chat server at {server.host}" in err


def test_workers_that_load_the_pipeline_need_it_allowed_too(smerti, server, monkeypatch):
    server.reply = lambda text: FILLED
    Path("in.txt").write_text(TEXT)
    code, _, err = smerti("--input", "in.txt", "--workers", "2")
    assert (code, server.asked) == (1, [])
    assert f"SMERTI_ALLOW={server.host}" in err
    monkeypatch.setenv("SMERTI_ALLOW", server.host)
    assert smerti("--input", "in.txt", "--workers", "2")[:2] == (0, f"{FILLED}\n")


def test_a_writer_with_no_url_is_local(smerti, server, tiny_causal_lm):
    code, _, err = smerti(TEXT, "--writer", str(tiny_causal_lm))
    assert (code, server.asked) == (0, [])
    assert server.host not in err


def test_a_wrong_key_stops_the_job_and_it_resumes(smerti, server, other_server, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_ORDERS", 2)
    monkeypatch.setenv("SERVER_KEY", "sk-made-up")
    Path("in.txt").write_text(f"{TEXT}\n" * 5)
    job = ["--input", "in.txt", "--output", "out.jsonl", "--writer", "other", "--writer-url", other_server.url]
    job += ["--writer-key-variable", "SERVER_KEY", "--writer-parameters", '{"top_p": 0.5}']
    other_server.reply = lambda text: FILLED if len(other_server.asked) <= 2 else (401, {"error": "sk-made-up"})
    code, _, err = smerti(*job)
    assert code == 1 and not Path("out.jsonl").exists()
    assert f"{other_server.host}, with the key in SERVER_KEY" in err and "denied access" in err and "--resume" in err
    assert "sk-made-up" not in err + Path("out.jsonl.partial/state.json").read_text()

    monkeypatch.setenv("SERVER_KEY", "sk-right")
    other_server.reply = lambda text: FILLED
    assert smerti(*job, "--resume", "--writer-timeout", "300")[0] == 0
    assert [json.loads(line)["replaced"] for line in Path("out.jsonl").read_text().splitlines()] == [FILLED] * 5
    # A request of the stopped job may arrive late, so the key tells the two apart.
    resumed = [asked for asked in other_server.asked if asked.headers["Authorization"] == "Bearer sk-right"]
    assert [(asked.body["model"], asked.body["top_p"]) for asked in resumed] == [("other", 0.5)] * 3
    assert not server.asked


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--writer-url", "URL"], "needs --writer"),
        (["--writer", "large", "--writer-timeout", "5"], "Add --writer-url"),
        (["--writer", "large", "--writer-url", ""], "URL must be like"),
        (["--writer", "large", "--writer-url", "URL", "--writer-parameters", "top_p=1"], "not JSON"),
        (["--writer", "large", "--writer-url", "URL", "--writer-parameters", "[1]"], "must be an object"),
    ],
)
def test_bad_flags_are_refused(smerti, server, flags, said):
    code, _, err = smerti(TEXT, *(server.url if flag == "URL" else flag for flag in flags))
    assert (code, server.asked) == (1, [])
    assert said in err
