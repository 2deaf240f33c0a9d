"""The client, against a mock: what it sends, and which failures cost one text and which stop the work."""

import logging
import socket
import threading
import traceback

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
    ask(server, "a", parameters={"temperature": None, "max_tokens": None, "max_completion_tokens": 900})
    body = server.asked[0].body
    assert body == {"model": "large", "messages": body["messages"], "max_completion_tokens": 900}
    assert [message["role"] for message in body["messages"]] == ["user", "assistant", "user"]


@pytest.mark.parametrize("status", [429, 500, 503])
def test_a_passing_failure_is_retried(server, status):
    server.reply = lambda text: (status, {}) if len(server.asked) < 3 else text
    assert ask(server, "a") == [Answer("a")]


@pytest.mark.parametrize(
    ("status", "said"),
    [(401, "Check the key in SERVER_KEY"), (403, "denied access"), (404, "model's name"), (429, "concurrency")]
    + [(status, "No luck with [key]") for status in (400, 402, 500, 503)],
)
def test_a_failure_for_every_text_stops_with_the_cause_and_without_the_key(server, key, caplog, status, said):
    caplog.set_level(logging.DEBUG)
    server.reply = lambda text: (status, {"error": {"message": f"No luck with {KEY}"}})
    message = stop_of(server, **key)
    assert said in message and server.host in message and str(status) in message
    assert KEY not in message + caplog.text


@pytest.mark.parametrize("status", [400, 413, 500])
def test_a_failure_for_one_text_costs_only_that(server, status):
    server.reply = lambda text: (status, {"error": {"message": "Too long."}}) if text == "b" else text
    first, second, third = ask(server, *"abc")
    assert (first, third) == (Answer("a"), Answer("c"))
    assert "Too long." in second.fault


def test_an_answer_that_is_cut_off_or_withheld_has_a_fault(server):
    replies = {
        "cut off": server.completion("The sushi", "length"),
        "refused": server.completion(None, refusal="No."),
        "model refused": server.completion(None, "content_filter"),
        "empty": (200, {"choices": []}),
    }
    server.reply = replies.get
    for fault, answer in zip(replies, ask(server, *replies), strict=True):
        assert fault in answer.fault and not answer.text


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
