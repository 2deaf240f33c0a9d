"""Through `transformers serve` on loopback, with a model too small to be good: the promises hold all the same."""

import os
import re
import signal
import subprocess
import sys

import pytest
import spacy
from huggingface_hub import snapshot_download

from spacy_smerti.core.errors import BackendError
from spacy_smerti.models.chat_server import Chat

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="module")
def block():
    folder = snapshot_download(MODEL, allow_patterns=["*.json", "merges.txt", "model.safetensors"])
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", folder]
    command += ["--host", "127.0.0.1", "--port", "0", "--device", "cpu", "--dtype", "float32"]
    offline = {**os.environ, "HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_UPDATE_CHECK": "1"}
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    # In a session of its own, since it starts another process for the model.
    with subprocess.Popen(command, env=offline, start_new_session=True, **output) as process:
        try:
            log = ""
            while not (started := re.search(r"running on (http://127\.0\.0\.1:\d+)", log)):
                line = process.stdout.readline()
                assert line, log
                log += line
            yield {
                "@architectures": "spacy-smerti.ChatServer.v1",
                "url": f"{started[1]}/v1",
                "name": folder,
                "timeout": 600,
            }
        finally:
            os.killpg(process.pid, signal.SIGKILL)


def test_an_exchange(block, open_config, exchange):
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("smerti", config={**open_config, "writer": block})
    result = exchange("The cow mooed in the field on Monday.", "horse", "cow", nlp)._.exchange
    assert result.status == "ok"
    assert result.text.startswith("The horse ") and result.text.endswith(" on Monday.")
    assert "fill" in [edit.kind for edit in result.edits]


def test_a_rewrite(block, tiny_config):
    nlp = spacy.load("en_core_web_sm")
    judged = {"judge": tiny_config["judge"], "min_score": 0}
    nlp.add_pipe("attribute_rewriter", config={"target": "negative", "writer": block, **judged})
    result = nlp("Bought this van in June for $900. It is roomy and kept us dry.")._.rewrite
    assert result.status == "ok"
    assert result.text.startswith("Bought this van in June for $900.") and "roomy" not in result.text


def test_a_cut_off_answer_and_an_unknown_model(block):
    chats = [Chat(["Hello.", "Hello!", "Tell me a long story."], max_tokens=2)]
    writer, unknown = (spacy.registry.resolve({"w": block | more})["w"] for more in ({}, {"name": "another"}))
    with pytest.raises(BackendError, match="cuts off"):
        writer.answer(chats)
    with pytest.raises(BackendError, match="another"):
        unknown.answer(chats)
