"""Asking the server for passages, and finding the new text in whatever it says."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import partial
from typing import NamedTuple

from ...core.candidates import Candidate
from ...core.tokens import WORD
from ...english.words.strings import SENTENCE_ENDS
from ...models.chat_server import Answer, Chat, ChatServer
from .stand_ins import restored
from .turns import is_refusal, without_preamble

# A token of a chat template, or a tag.
MARKER = r"<\|[^<>\s]{1,40}\|>|</?\w{1,40}>|\[/?\w{1,40}\]"
# An answer is about something else if it has less than this share of the text's words. A short text may lose all.
MIN_KEPT, SHORT_TEXT = 0.25, 6
# Nor is it the text if one of the two has more than twice the other's words, and this many besides.
SLACK = 4
_THOUGHT = r"(?:\w+:)?(?:think|thinking|thought|reasoning)"
_OPENS = rf"<{_THOUGHT}>|\[THINK\]|◁think▷|<\|channel\|?>|<\|START_THINKING\|>"
_CLOSES = rf"</{_THOUGHT}>|\[/THINK\]|◁/think▷|<channel\|>|<\|channel\|>final<\|message\|>|<\|END_THINKING\|>"
# Up to the last mark that closes a model's reasoning, and from one that opens it and is never closed.
_THINKING = re.compile(rf"\A.*(?:{_CLOSES})|(?:{_OPENS}).*", re.DOTALL | re.IGNORECASE)
_OUTER_MARKERS = re.compile(rf"\A(?:\s*(?:{MARKER}))+|(?:{MARKER})+\Z")
_QUOTES = '"“”`'


class Question(NamedTuple):
    # A passage on one line, the words behind its stand-ins, and the turns of a chat that asks for its new version.
    text: str
    hidden: Mapping[str, str]
    turns: Callable[[str], list[str]]
    seed: int | None = None

    @property
    def chat(self) -> Chat:
        # The space keeps a typed "<|im_end|>" or "[INST]" from being read as the template's own.
        turns = [re.sub(r"(?<=[<\[])(?=\S)", " ", turn) for turn in self.turns(self.text)]
        return Chat(turns, max_tokens=len(self.text) // 2 + 40, seed=self.seed)


def ask(server: ChatServer, groups: Sequence[Sequence[Question]]) -> list[list[Answer]]:
    """The new text for each question of each group. All are asked at once."""
    answers = iter(server.answer([question.chat for group in groups for question in group]))
    return [[read_answer(question, next(answers)) for question in group] for group in groups]


def failure(answers: Sequence[Answer]) -> Candidate | None:
    """A text fails if any of its passages does: one that is partly rewritten would pass for a whole one."""
    causes = (f"The chat server gave no new text: {answer.fault}." for answer in answers if answer.fault)
    return next((Candidate(status="error", cause=cause) for cause in causes), None)


def read_answer(question: Question, answer: Answer) -> Answer:
    if answer.fault:
        return answer
    text, said = question.text, _THINKING.sub("", answer.text)
    if is_refusal(said, text):
        return Answer(fault="the model refused")
    readings = [reading for reading in _readings(question, said) if _resembles(reading, text)]
    if not readings:
        return Answer(fault="the answer is not a version of the text" if said.strip() else "the answer is empty")
    return Answer(restored(max(readings, key=partial(_promise, text)), question.hidden))


def _promise(text: str, reading: str) -> tuple[bool, float]:
    """A model may repeat the text before it rewrites it. A short text's rewrite may share only its length with it."""
    alike, (shorter, longer) = likeness(reading, text), sorted([len(reading), len(text)])
    return alike < 1, alike + shorter / longer


def _readings(question: Question, said: str) -> Iterator[str]:
    """Each line may be the text, with remarks on the others; or the text may be spread over them."""
    lines = list(filter(None, map(partial(_unwrapped, question), said.splitlines())))
    lines = [line for line in lines if not line.endswith(":") or question.text.endswith(":")]
    yield from lines
    if len(lines) > 1 and all(likeness(line, question.text) < 1 for line in lines):
        yield " ".join(lines)


def _unwrapped(question: Question, line: str) -> str:
    text = question.text
    line = line.strip() if "**" in text else line.replace("**", "").strip()
    line = without_preamble(line if _OUTER_MARKERS.search(text) else _OUTER_MARKERS.sub("", line), text)
    if line[:1] in _QUOTES and line[-1:] in _QUOTES and not (text[0] in _QUOTES and text[-1] in _QUOTES):
        line = line[1:-1].strip("`")
    return (line if text.endswith(SENTENCE_ENDS) else line.removesuffix(".")).strip()


def _resembles(reading: str, text: str) -> bool:
    old, new = WORD.findall(text.lower()), WORD.findall(reading.lower())
    if not new or max(len(old), len(new)) > 2 * min(len(old), len(new)) + SLACK:
        return False
    return len(old) < SHORT_TEXT or len(set(old) & set(new)) >= MIN_KEPT * len(set(old))


def likeness(reading: str, text: str) -> float:
    return SequenceMatcher(None, WORD.findall(text.lower()), WORD.findall(reading.lower()), autojunk=False).ratio()
