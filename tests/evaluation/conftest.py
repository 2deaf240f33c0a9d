import shutil

import pytest


@pytest.fixture(scope="session")
def judge_names(tiny_model, tmp_path_factory):
    """Folders with tiny random judges."""
    import torch
    from transformers import AutoTokenizer, BertForSequenceClassification, GPT2Config, GPT2LMHeadModel

    folder = tmp_path_factory.mktemp("judges")
    tokenizer = AutoTokenizer.from_pretrained(tiny_model, bos_token="[CLS]")
    sizes = {"n_embd": 16, "n_layer": 1, "n_head": 2, "n_positions": 32, "initializer_range": 0.5}
    with torch.random.fork_rng():
        torch.manual_seed(0)
        models = {
            "fluency": GPT2LMHeadModel(GPT2Config(vocab_size=len(tokenizer), bos_token_id=2, eos_token_id=3, **sizes)),
            "tone": BertForSequenceClassification.from_pretrained(tiny_model),
        }
    for role, model in models.items():
        model.save_pretrained(folder / role)
        tokenizer.save_pretrained(folder / role)
    shutil.copytree(tiny_model, folder / "content")
    return {role: str(folder / role) for role in ("fluency", "content", "tone")}


@pytest.fixture(scope="session")
def judge_flags(judge_names):
    return [part for role, name in judge_names.items() for part in (f"--{role}-judge", name)]


@pytest.fixture
def smerti(capsys, tmp_path, monkeypatch):
    """Runs the command in an empty folder, checks its exit status, and gives what it wrote."""
    from spacy_smerti.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        capsys.readouterr()
        returned = main(list(map(str, arguments)))
        written = capsys.readouterr()
        assert returned == status, written.err
        return written

    return run
