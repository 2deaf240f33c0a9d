"""A server with OpenAI's chat API, as a writer. It holds no weights, key or connection, so it saves and forks."""

import json
import logging
import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from multiprocessing.pool import ThreadPool
from typing import Any, NamedTuple

from thinc.api import Model

from ..core.errors import BackendError, SmertiError
from ..core.locking import models_released
from ..core.servers import ServerSettings

logger = logging.getLogger(__name__)

# For the variants after the first.
TEMPERATURE = 0.9
# One text can cause these, by its length or its content. So can a server that would fail every text.
_AMBIGUOUS_STATUSES = (400, 403, 413, 422, 500, 502)
# What servers call an answer that the model itself ended. Any other is not whole.
_FINISHED = ("", "stop", "stop_sequence", "end_turn", "eos", "eos_token", "complete")
_CUT_OFF = "the answer was cut off"
_THINKING_ADVICE = (
    "cuts off its answer even to a short example, as happens when a model thinks first. In the writer's parameters "
    '(--writer-parameters), turn that off with {"reasoning_effort": "none"}, or give it room with {"max_tokens": 4000}'
)
_REASONING_ADVICE = (
    ". For a model that reasons, set the writer's parameters (--writer-parameters) to "
    '{"max_completion_tokens": 4000, "temperature": null}'
)
_MAX_QUOTED = 200


class Chat(NamedTuple):
    # The user's and the assistant's, in turn: worked examples, and then the question.
    turns: Sequence[str]
    max_tokens: int
    # With none, the likeliest answer is wanted.
    seed: int | None = None


class Answer(NamedTuple):
    text: str = ""
    # Why there is none.
    fault: str = ""


class ChatServer(Model[Sequence[Chat], list[Answer]]):
    def __init__(self, settings: ServerSettings) -> None:
        super().__init__("chat_server", _forward)
        self.server = settings
        self.source = f"{settings.name} at {settings.url}"
        self.came_with_pipeline = False
        self._is_announced = False

    def or_else(self, name: str) -> "ChatServer":
        return self

    def load(self) -> None:
        if self.came_with_pipeline:
            self.server.check_allowed()
        if find_spec("openai") is None:
            raise SmertiError('A chat server needs the package openai. Install the extra: pip install ".[chat]"')
        _read_key(self.server)
        if not self._is_announced:
            key = f", with the key in {self.server.key_variable}" if self.server.key_variable else ""
            logger.warning("The texts will be sent to the chat server at %s%s.", self.server.host, key)
            self._is_announced = True

    def answer(self, chats: Sequence[Chat]) -> list[Answer]:
        """Raises a `BackendError` for a failure that is no one text's."""
        if not chats:
            return []
        self.load()
        try:
            client = _client(self.server)
        except Exception as error:
            raise BackendError(f"No client for {self.server.host} can be made: {error}. Check the URL.") from error
        # Unlike an executor's, this pool's threads aren't waited for, so an error or Ctrl-C ends the work at once.
        with client, ThreadPool(min(len(chats), self.server.concurrency)) as pool:
            answers = pool.imap(partial(self._answer, client), chats)
            with models_released():
                return list(answers)

    def _answer(self, client: Any, chat: Chat, *, is_example: bool = False) -> Answer:
        import openai

        answer = None
        try:
            answer = _read_completion(self._post(client, chat))
            if answer.fault != _CUT_OFF:
                return answer
            failure, is_ambiguous = _THINKING_ADVICE, not is_example
        except openai.APIStatusError as error:
            failure = _describe_status(error, self.server)
            is_ambiguous = error.status_code in _AMBIGUOUS_STATUSES and not is_example
        except openai.APITimeoutError:
            failure = (
                f"gave no answer in {self.server.timeout:g} s. Raise the writer's timeout, or lower its concurrency"
            )
            is_ambiguous = False
        except openai.APIConnectionError as error:
            failure = f"can't be reached ({_quoted(error.__cause__, self.server)}). Start it, or correct the URL"
            is_ambiguous = False
        except (ValueError, LookupError, TypeError, AttributeError):
            failure = "sent something other than a chat completion. Check the URL, which usually ends in /v1"
            is_ambiguous = False
        # Raised out here, so that no traceback shows the client's own error, which may quote the key.
        if not is_ambiguous:
            raise BackendError(f"The chat server at {self.server.host} {failure}.")
        # If it can answer a worked example, the text was to blame.
        self._answer(client, chat._replace(turns=chat.turns[:-2]), is_example=True)
        return answer or Answer(fault=f"the server {failure}")

    def _post(self, client: Any, chat: Chat) -> Any:
        import openai

        sampling = {"temperature": 0} if chat.seed is None else {"temperature": TEMPERATURE, "seed": chat.seed}
        limit = {} if self.server.parameters.get("max_completion_tokens") else {"max_tokens": chat.max_tokens}
        body = {**limit, **sampling, **self.server.parameters}
        # The client takes an organisation, a project and any other header from OPENAI_* variables, so all go.
        headers: dict[str, Any] = dict.fromkeys(client.default_headers, openai.omit)
        key = _read_key(self.server)
        headers |= {"Content-Type": "application/json", "Authorization": f"Bearer {key}" if key else openai.omit}
        if key and self.server.query:
            # Azure reads its key here.
            headers["api-key"] = key
        return client.chat.completions.create(
            model=self.server.name,
            messages=[{"role": ("user", "assistant")[n % 2], "content": turn} for n, turn in enumerate(chat.turns)],
            extra_body={name: value for name, value in body.items() if value is not None},
            extra_headers=headers,
        )


def _forward(model: ChatServer, chats: Sequence[Chat], is_train: bool) -> tuple[list[Answer], Callable]:
    return model.answer(chats), lambda gradient: []


def _client(settings: ServerSettings) -> Any:
    import openai

    # A redirect, or a proxy for a local server, would take the texts to a host that the user didn't name.
    http = openai.DefaultHttpxClient(
        follow_redirects=False, trust_env=not settings.is_on_this_machine, event_hooks={"response": [_set_error_status]}
    )
    # Each request sets its own Authorization. With no key here, the client would look for OPENAI_API_KEY.
    return openai.OpenAI(
        base_url=settings.base_url,
        default_query=settings.query,
        api_key="unused",
        timeout=settings.timeout,
        max_retries=settings.retries,
        http_client=http,
    )


def _set_error_status(response: Any) -> None:
    """A gateway may answer 200 and then report an error, which the client should retry or raise as any other."""
    with suppress(ValueError, LookupError, TypeError):
        if response.is_success and (error := json.loads(response.read())["error"]):
            code = str(error.get("code") if isinstance(error, dict) else None)
            response.status_code = int(code) if re.fullmatch(r"[45]\d\d", code) else 500


def _read_key(settings: ServerSettings) -> str:
    if settings.key_variable is None:
        return ""
    key = os.environ.get(settings.key_variable, "").strip()
    if not re.fullmatch("[!-~]+", key):
        state = "has characters that no key has" if key else "is not set"
        raise BackendError(f"The variable {settings.key_variable} {state}. Set it to the key for {settings.host}.")
    return key


def _read_completion(completion: Any) -> Answer:
    if completion.choices == []:
        return Answer(fault="the answer is empty")
    choice = completion.choices[0]
    reason = (choice.finish_reason or "").lower()
    if reason.startswith("content_filter") or getattr(choice.message, "refusal", None):
        return Answer(fault="the model refused")
    if reason in ("length", "max_tokens"):
        return Answer(fault=_CUT_OFF)
    if reason not in _FINISHED:
        return Answer(fault=f"the server ended the answer with {reason[:_MAX_QUOTED]!r}")
    content = getattr(choice.message, "content", None) or ""
    # Some servers send a list of parts.
    return Answer(content if isinstance(content, str) else "".join(part.get("text", "") for part in content))


def _describe_status(error: Any, settings: ServerSettings) -> str:
    status = error.status_code
    if status in (401, 403):
        # Its own words are left out, since servers quote a part of the key.
        if settings.key_variable:
            return f"denied access ({status}). Check the key in {settings.key_variable}"
        return (
            f"denied access ({status}). Name the variable that holds its key, in key_variable (--writer-key-variable)"
        )
    if status < 400:
        return f"redirects ({status}), and texts go only to the URL that was given. Give the final one"
    advice = {
        404: ". Check the model's name, and the URL, which usually ends in /v1",
        429: ". Wait, or lower the writer's concurrency",
    }
    said = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
    if re.search("max_completion_tokens|temperature", str(said)):
        advice[400] = _REASONING_ADVICE
    return f"answered {status} ({_quoted(said or error.response.reason_phrase, settings)}){advice.get(status, '')}"


def _quoted(message: object, settings: ServerSettings) -> str:
    words, key = " ".join(str(message).split()), _read_key(settings)
    return (words.replace(key, "[key]") if key else words)[:_MAX_QUOTED]
