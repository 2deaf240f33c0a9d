"""The swaps that `--swap` and `--pronouns` give."""

from argparse import Namespace
from collections.abc import Sequence

from ..core.errors import SmertiError
from ..core.swaps import Swap, read_swaps, refuse_entity


def read_swap_flags(options: Namespace, entities: Sequence[str]) -> tuple[Swap, ...]:
    refuse_entity({"swaps": options.swap, "entity": next(iter(entities), None), "instead_of": options.instead_of})
    swaps = [flag.partition("=") for flag in options.swap]
    for old, sign, _ in swaps:
        if not sign:
            raise SmertiError(f"--swap {old!r} has no '='. Write OLD=NEW, as in --swap husband=wife.")
    pronouns = {}
    for flag in options.pronouns:
        new, _, given = map(str.strip, flag.rpartition("="))
        if not given or new not in (words.strip() for *_, words in swaps):
            raise SmertiError(
                f"--pronouns {flag!r} names no swap's new words, or no pronouns. "
                "Write NEW=PRONOUNS, as in --swap John=Aisha --pronouns Aisha=she."
            )
        pronouns[new] = given
    return read_swaps([{"old": old, "new": new, "pronouns": pronouns.get(new.strip())} for old, _, new in swaps])
