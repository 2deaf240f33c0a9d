"""Where words that are spelt like the swapped ones may mean something or someone else."""

from spacy.tokens import Span

from ...core.candidates import Doubt
from ...core.swaps import Swap
from ...core.tokens import offsets
from ...english.grammar.mentions import is_capitalised, whole_name
from ...english.grammar.text import Text
from ...english.words.people import is_group, is_person, is_title, nouns
from .aliases import is_common
from .identities import said_of
from .prompt import PEOPLE


def doubt_of_name(text: Text, span: Span, first: Span, answers: tuple[str, ...]) -> Doubt | None:
    """A lone name may be a word, a place or a relative, and a longer one that holds it someone else's."""
    word, own = span[0], {each.text for each in whole_name(text, first)}
    if len(span) > 1 or (word.is_lower and not text.is_lower):
        return None
    if rest := {each.text for each in whole_name(text, span) if each.is_title and not is_title(each.text)} - {
        word.text
    }:
        # The question is turned round: is the one who is swapped called so?
        return None if rest <= own else Doubt("full_name", offsets(first), True, tuple(sorted(rest)), offsets(span))
    if word.text in own and word.text not in answers and not is_title(word.text):
        return Doubt("word", offsets(span), True, answers, offsets(first))
    is_word = word.lower_ in nouns("place") or (is_common(word.text) and not is_capitalised(text, word))
    return Doubt("word", offsets(span), True, tuple(sorted({*answers, word.text})), offsets(first)) if is_word else None


def doubt_of_group(span: Span, first: Span, swap: Swap) -> Doubt | None:
    """Where it is not said of a person, the "white" of "a white woman" may have another sense."""
    noun = said_of(span.root)
    if not swap.old.islower() or noun.pos_ != "NOUN" or noun in span or is_person(noun.text):
        return None
    is_of_people = first.root.pos_ == "ADJ" and any(map(is_group, swap[:2])) and is_person(said_of(first.root).text)
    return Doubt("word", offsets(span), False, (PEOPLE,)) if is_of_people else None
