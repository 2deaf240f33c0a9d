"""Encoding a part of a text into the subwords that it has in the whole."""

from collections.abc import Sequence
from typing import Any

_WORD = "the"


def encode(tokenizer: Any, texts: Sequence[str], *, add_special_tokens: bool = False) -> list[list[int]]:
    """Subword ids, in which a special token that a user typed is plain text."""
    if not texts:
        return []
    options = {"add_special_tokens": add_special_tokens, "split_special_tokens": True, "verbose": False}
    return tokenizer(list(texts), **options).input_ids


def marks_start(tokenizer: Any) -> bool:
    """Whether it reads a space before every text, as SentencePiece does."""
    word, comma, both = encode(tokenizer, [_WORD, ",", f"{_WORD},"])
    return word + comma != both


def encode_continuations(tokenizer: Any, texts: Sequence[str]) -> list[list[int]]:
    """For a tokenizer that `marks_start`: each text is encoded after a word, unless it would run into that."""
    word, *joined = encode(tokenizer, [_WORD, *(_WORD + text for text in texts)])
    return [
        ids[len(word) :] if ids[: len(word)] == word else encode(tokenizer, [text])[0]
        for text, ids in zip(texts, joined, strict=True)
    ]
