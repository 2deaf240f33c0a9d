"""The client, against a mock: what it sends, and which failures cost one text and which stop the work."""

import json
import logging
import re
import socket
import threading
import traceback
from pathlib import Path

import pytest

from spacy_smerti import SmertiError
from spacy_smerti.core.errors import BackendError
from spacy_smerti.core.locking import MODEL_LOCK
from spacy_smerti.models.architectures import build_chat_server
from spacy_smerti.models.chat_server import Answer, Chat

KEY = "sk-made-up-for-a-test"


def ask(server, *texts, **settings):
    writer = build_chat_server(getattr(server, "url", server), "large", **settings)
    writer.load()
    return writer.answer([Chat(["An example.", "Its answer.", text], 50) for text in texts])


def stop_of(server, **settings):
    with pytest.raises(BackendError) as caught:
        ask(server, "a", "b", **settings)
    return "".join(traceback.format_exception(caught.value))


@pytest.fixture
def key(monkeypatch):
    monkeypatch.setenv("SERVER_KEY", f"{KEY}\n")
    return {"key_variable": "SERVER_KEY"}


def test_other_threads_may_use_the_models_while_an_answer_is_awaited(server):
    def reply(text):
        with MODEL_LOCK:
            return text

    server.reply = reply
    with MODEL_LOCK:
        assert ask(server, "a", retries=0) == [Answer("a")]


def test_requests_run_at_once_up_to_the_setting_and_answers_keep_their_order(server):
    together, running, counts = threading.Barrier(3, timeout=60), set(), []

    def reply(text):
        running.add(text)
        counts.append(len(running))
        together.wait()
        running.remove(text)
        return text.upper()

    server.reply = reply
    assert ask(server, *"abcdefghi", concurrency=3) == [Answer(letter) for letter in "ABCDEFGHI"]
    assert max(counts) == 3


@pytest.mark.parametrize("has_key", [False, True])
def test_nothing_of_the_clients_own_variables_or_a_proxy_is_used(server, other_server, monkeypatch, key, has_key):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "authorization: Bearer ambient\nX-Team: ambient")
    for name in ("OPENAI_BASE_URL", "http_proxy", "HTTP_PROXY"):
        monkeypatch.setenv(name, other_server.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert ask(server, "a", **(key if has_key else {})) == [Answer("a")]
    [asked] = server.asked
    assert asked.headers.get_all("Authorization") == ([f"Bearer {KEY}"] if has_key else None)
    assert "ambient" not in str(asked.headers)
    assert (asked.path, asked.headers["Content-Type"]) == ("/v1/chat/completions", "application/json")
    assert not other_server.asked


def test_a_redirect_is_not_followed(server, other_server):
    server.reply = lambda text: (307, {}, ("Location", f"{other_server.url}/chat/completions"))
    assert "redirects" in stop_of(server)
    assert not other_server.asked


def test_parameters_add_to_a_request_and_take_from_it(server):
    ask(server, "a", parameters={"temperature": None, "max_tokens": None, "top_p": 0.5})
    body = server.asked[0].body
    assert body == {"model": "large", "messages": body["messages"], "top_p": 0.5}
    assert [message["role"] for message in body["messages"]] == ["user", "assistant", "user"]


def test_a_model_that_refuses_our_parameters_works_with_those_that_the_error_and_the_docs_give(server):
    said = "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."

    def reply(text):
        is_refused = server.asked[-1].body.keys() & {"max_tokens", "temperature"}
        return (400, {"error": {"message": said}}) if is_refused else text

    server.reply = reply
    advice = re.search(r'\{"max_completion_tokens.*?\}', stop_of(server))[0]
    assert advice in (Path(__file__).parents[3] / "docs/chat_servers.md").read_text(encoding="utf-8")
    assert ask(server, "a", parameters=json.loads(advice)) == [Answer("a")]


@pytest.mark.parametrize(
    ("given", "path"),
    [
        ("/v1/", "/v1/chat/completions"),
        ("/v1/chat/completions", "/v1/chat/completions"),
        (
            "/openai/deployments/d?api-version=2024-10-21",
            "/openai/deployments/d/chat/completions?api-version=2024-10-21",
        ),
        ("/d/chat/completions?api-version=2025-04-01-preview", "/d/chat/completions?api-version=2025-04-01-preview"),
    ],
)
def test_a_url_is_taken_as_servers_docs_give_it(server, key, given, path):
    assert ask(f"http://{server.host}{given}", "a", **key) == [Answer("a")]
    assert server.asked[0].path == path
    assert server.asked[0].headers["api-key"] == (KEY if "api-version" in given else None)


@pytest.mark.parametrize("failure", [(429, {}), (500, {}), (503, {}), (200, {"error": {"code": 429}})], ids=str)
def test_a_passing_failure_is_retried(server, failure):
    server.reply = lambda text: failure if len(server.asked) < 3 else text
    assert ask(server, "a") == [Answer("a")]


@pytest.mark.parametrize(
    ("status", "said"),
    [(401, "Check the key in SERVER_KEY"), (403, "denied access"), (404, "model's name"), (429, "concurrency")]
    + [(status, "No luck with [key]") for status in (400, 402, 500, 503)],
)
@pytest.mark.parametrize("is_in_body", [False, True])
def test_a_failure_for_every_text_stops_with_the_cause_and_no_key(server, key, caplog, status, said, is_in_body):
    caplog.set_level(logging.DEBUG)
    error = {"error": {"message": f"No luck with {KEY}", "code": status}}
    server.reply = lambda text: (200 if is_in_body else status, error)
    message = stop_of(server, **key)
    assert said in message and server.host in message and str(status) in message
    assert KEY not in message + caplog.text


@pytest.mark.parametrize(("status", "code"), [(400, 0), (413, 0), (500, 0), (200, 400), (200, 502), (200, "busy")])
def test_a_failure_for_one_text_costs_only_that(server, status, code):
    server.reply = lambda text: (status, {"error": {"message": "Too long.", "code": code}}) if text == "b" else text
    first, second, third = ask(server, *"abc")
    assert (first, third) == (Answer("a"), Answer("c"))
    assert "Too long." in second.fault


def test_an_answer_that_is_cut_off_or_withheld_has_a_fault(server):
    replies = {
        "cut off": server.completion("The sushi", "length"),
        "refused": server.completion(None, refusal="No."),
        "model refused": server.completion(None, "content_filter"),
        "the model refused": (200, {"choices": [{"index": 0, "finish_reason": "content_filter: PROHIBITED_CONTENT"}]}),
        "empty": (200, {"choices": []}),
        **{end: server.completion("fresh sal.", end) for end in ("abort", "repetition", "error", "model_length")},
    }
    server.reply = lambda text: replies.get(text, text)
    for fault, answer in zip(replies, ask(server, *replies), strict=True):
        assert fault in answer.fault and not answer.text


@pytest.mark.parametrize("end", [None, "stop", "STOP", "eos", "eos_token", "end_turn", "stop_sequence"])
def test_an_answer_that_the_model_ended_is_whole(server, end):
    server.reply = lambda text: server.completion(text, end)
    assert ask(server, "a") == [Answer("a")]


def test_a_model_that_spends_every_answer_on_thinking_stops_the_work_at_once(server):
    def reply(text):
        is_thinking = server.asked[-1].body.get("reasoning_effort") != "none"
        return server.completion("", "length", reasoning="Let me see") if is_thinking else text

    server.reply = reply
    advice = re.search(r'\{"reasoning_effort.*?\}', stop_of(server))[0]
    assert ask(server, "a", parameters=json.loads(advice)) == [Answer("a")]


@pytest.mark.parametrize("body", [b"<html>Welcome</html>", {"status": "up"}, [1]])
def test_another_kind_of_server_stops_the_work(server, body):
    server.reply = lambda text: (200, body)
    assert "other than a chat completion" in stop_of(server)


def test_a_server_that_is_down_or_silent_stops_the_work():
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{port.getsockname()[1]}/v1"
        assert "can't be reached" in stop_of(url, retries=0)
        port.listen()
        assert "no answer in 0.1 s" in stop_of(url, retries=0, timeout=0.1)


def test_an_address_that_the_client_refuses_is_no_texts_fault():
    assert "Check the URL" in stop_of("http://127.0.0.999/v1")


@pytest.mark.parametrize(("value", "said"), [("", "is not set"), ("sk-\nsecret", "characters that no key has")])
def test_a_key_that_is_missing_or_malformed_sends_nothing(server, monkeypatch, value, said):
    monkeypatch.setenv("SERVER_KEY", value)
    message = stop_of(server, key_variable="SERVER_KEY")
    assert said in message and "secret" not in message
    assert not server.asked


@pytest.mark.parametrize(
    "wrong",
    [
        {"url": ""},
        {"url": "localhost:8000"},
        {"url": "http://localhost:99999/v1"},
        {"url": "http://me:secret@localhost/v1"},
        {"url": "http://localhost/v1?key=secret"},
        {"url": "http://localhost/v1?api-version=1&key=secret"},
        {"key_variable": "hf_secret"},
        {"name": " "},
        {"concurrency": 0},
        {"timeout": float("nan")},
        {"retries": -1},
        {"parameters": {"stream": True}},
    ],
    ids=str,
)
def test_a_bad_setting_is_refused_without_repeating_a_secret(server, wrong):
    with pytest.raises(SmertiError) as caught:
        build_chat_server(**{"url": server.url, "name": "large", **wrong})
    assert "secret" not in str(caught.value)
