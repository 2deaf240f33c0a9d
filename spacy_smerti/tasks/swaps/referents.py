"""Asking a causal language model, with the adapter in this folder, whether words mean the one who is swapped."""

import math
import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cache
from itertools import islice
from pathlib import Path

from spacy.tokens import Span

from ...core.candidates import Doubt
from ...core.edits import Offsets
from ...core.tokens import offsets, span_at
from ...english.grammar.mentions import whole_name
from ...english.grammar.text import Text
from ...english.words.people import is_title
from ...models.adapters import Adapter, read_adapter
from ...models.causal_lm import CausalLM
from ...models.editor import Editor, Response
from ..fitted import log_odds
from ..passages import MAX_RUN, stretches
from .prompt import asking

# A passage has up to this many tokens, as the paragraphs that the adapter learnt from do.
PASSAGE_TOKENS = 160
# The characters that are read before a passage, and on each side of a mention that is outside it.
LEAD_IN, AROUND = 300, 100
# The words of a name that count, and the places at which each is looked for in another name.
MAX_ANSWERS, MAX_NAMESAKES = 5, 20
# A model parks its attention on the first token, and so can't copy a name that stands there.
OPENING = "Text: "
_WORD = re.compile(r"\w+")


@cache
def shipped_adapter() -> Adapter:
    return read_adapter(Path(__file__).parent)


def reader_among(models: Sequence[CausalLM]) -> Editor | None:
    """With the first model that the adapter is for."""
    fitting = (model.weights for model in models if shipped_adapter().fits(model.weights.network))
    return next((Editor(weights, shipped_adapter(), "") for weights in fitting), None)


def answers_for(text: Text, mentions: Sequence[Span]) -> tuple[str, ...]:
    """The words by which the model may name someone. One that others have too counts only if there is no other."""
    own = dict.fromkeys(word for span in mentions for word in _WORD.findall(whole_name(text, span).text))
    words = [word for word in own if 1 < len(word) < MAX_RUN and not is_title(word)][:MAX_ANSWERS] or list(own)[:1]

    def is_shared(word: str) -> bool:
        names = (whole_name(text, span_at(text.doc, match.span())) for match in islice(text.find(word), MAX_NAMESAKES))
        return any(
            w.is_title and w.is_alpha and w.text not in own and not is_title(w.text) for n in names if n[1:] for w in n
        )

    return tuple([word for word in words if not is_shared(word)] or words)


def read_referents(asked: Sequence[tuple[Text, Doubt]], reader: Editor) -> list[float]:
    """For each doubt, the log odds that the model gives one of its answers."""
    cuts = {text: _cuts(text) for text in {text for text, _ in asked}}
    prompts = [_prompt(text, doubt, cuts[text]) for text, doubt in asked]
    responses = [Response(p, (f" {word}",)) for p, (_, d) in zip(prompts, asked, strict=True) for word in d.answers]
    chances = (math.exp(answer.log_prob) for (answer,) in reader.read(responses))
    return [round(log_odds(sum(next(chances) for _ in doubt.answers)), 3) for _, doubt in asked]


def _cuts(text: Text) -> list[int]:
    return [0, *(offsets(span)[0] for span in stretches(text, most=PASSAGE_TOKENS)[1:]), len(text.string)]


def _prompt(text: Text, doubt: Doubt, cuts: Sequence[int]) -> str:
    """A long text is read a passage at a time, with the nearest mention of whoever is in question."""
    string, named_at, number = text.without_markup, doubt.named_at or doubt.where, bisect_right(cuts, doubt.where[0])
    start, end = _from_word(string, cuts[number - 1], LEAD_IN), max(cuts[number], doubt.where[1])
    mention = string[_from_word(string, named_at[0], AROUND) : named_at[1] + AROUND]
    before, after = f"{mention}… " * (named_at[0] < start), f" … {mention}" * (named_at[1] > end)
    where: Offsets = (doubt.where[0] - start + len(before), doubt.where[1] - start + len(before))
    return OPENING + asking(before + string[start:end] + after, where, looks_ahead=named_at[0] > doubt.where[0])


def _from_word(string: str, offset: int, most: int) -> int:
    """The start of a word, at most so many characters before `offset`."""
    return 0 if offset <= most else string.find(" ", offset - most, offset) + 1 or offset
