"""Gender, by rules: everyone's pronouns, titles, gendered nouns and first names."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from spacy.tokens import Token

from ...core.candidates import Candidate, Models, Request
from ...english.grammar.mentions import is_capitalised
from ...english.grammar.pronouns import FAMILY, doubt_of_form, pair_at, turned
from ...english.grammar.seams import mend_seams
from ...english.grammar.text import Text
from ...english.words.lexicon import look_up
from ...english.words.people import is_title
from ..certainty import certainty_of
from ..swaps.claims import Claims
from . import NEUTRAL, TURNS
from .capitals import Capitals
from .names import turn_names
from .nouns import turn_nouns
from .rulings import AT_TARGET, CLOSE, GRADES, HER, LEFT_OVER, SURE, Ruling


class GenderEngine:
    needs = ()

    def propose(self, requests: Sequence[Request[Text]], models: Models) -> list[list[Candidate]]:
        return [[regender(each.text, each.goal, keep_names=each.settings.keep_names)] for each in requests]


def regender(text: Text, target: str, *, keep_names: bool = False) -> Candidate:
    """Protected words stay, and don't count."""
    claims, rulings = Claims(text), rulings_for(text, target, keep_names=keep_names)
    made = []
    for ruling in rulings:
        if not ruling.edits or claims.is_open(ruling.edits[0][:2]):
            claims.add(ruling.edits)
            made.append(ruling)
    if claims.edits:
        return Candidate(mend_seams(text, sorted(claims.edits)), certainty=certainty_of("gender", risks(made)))
    is_left = made != rulings or any(ruling.grade == LEFT_OVER for ruling in rulings)
    has_target = not is_left and (target == NEUTRAL or AT_TARGET in rulings)
    return Candidate(status="already_target" if has_target else "not_turned")


def rulings_for(text: Text, target: str, *, keep_names: bool) -> list[Ruling]:
    turns, capitals = TURNS[target], Capitals(text)
    rulings = [*_turn_pronouns(text, capitals, turns), *turn_nouns(text, capitals, turns)]
    return rulings if keep_names else [*rulings, *turn_names(text, capitals, turns)]


def risks(rulings: Sequence[Ruling]) -> Counter[str]:
    """How many rulings have each grade, and how many changed a name."""
    names = ["name" for ruling in rulings if ruling.edits and ruling.edits[0].kind == "entity"]
    return Counter([*names, *(GRADES[ruling.grade - 1] for ruling in rulings if ruling != AT_TARGET)])


def _turn_pronouns(text: Text, capitals: Capitals, turns: Mapping[str, str]) -> Iterator[Ruling]:
    for token in text.doc:
        if (family := FAMILY.get(token.lower_, "")) not in turns:
            continue
        pair = pair_at(text, token) if turns["he"] == turns["she"] else None
        if _is_in_title(text, capitals, token):
            yield from [Ruling((), CLOSE)] * (turns[family] != family)
        elif edits := turned(text, token, turns[family], pair):
            yield Ruling(edits, HER if not pair and doubt_of_form(text, token, turns[family]) else SURE)
        else:
            yield AT_TARGET


def _is_in_title(text: Text, capitals: Capitals, pronoun: Token) -> bool:
    """ "She Loves You" and "His Dark Materials", but not "Her Majesty"."""
    following = text.doc[pronoun.i + 1 : pronoun.i + 2]
    if pronoun.is_lower or any(is_title(word.text) or word.lower_ == "royal" for word in following):
        return False
    goes_on = any(word.is_title and look_up(word.lower_).tags and is_capitalised(text, word) for word in following)
    is_odd = is_capitalised(text, pronoun) and pronoun.is_title
    is_alone = is_odd and pronoun.lower_ != "his" and all(word.is_punct for word in following)
    is_work = is_odd or pronoun.lower_ in ("he", "she") or pronoun.ent_type_ == "WORK_OF_ART"
    return capitals.is_quoted(pronoun) or is_alone or (goes_on and is_work)
