"""Word forms: plurals, verb forms and degrees, and whether a noun can be counted."""

from .lexicon import frequency, look_up
from .word_forms import lemminflect
from .wordlists import BARE_NOUNS, MASS_NOUNS, PLURAL_NOUNS, SAME_IN_PLURAL

# Where the dictionary's first plural is not the everyday one.
EVERYDAY_PLURALS = {"person": "people", **{noun: noun for noun in SAME_IN_PLURAL}}
# A noun whose plural is this common, against its singular, is taken to need a determiner.
COUNTED_SHARE = 0.2
UNCOUNTED_SHARE = 0.01
# The same for a noun that the dictionary lacks.
UNLISTED_SHARE = 0.05
COMMON_NAME = 2e-6


def inflect(lemma: str, tag: str) -> str:
    """The form of a lemma for a Penn tag. The letters that stay keep their case: iPhone, iPhones."""
    lower = lemma.lower()
    if tag in ("NN", "VB", "JJ", "RB") or not lower[-1:].isalpha() or not lower.isascii():
        return lemma
    if tag == "NNS" and "-in-" in lower.strip("-"):
        head = lower.index("-in-")
        return inflect(lemma[:head], tag) + lemma[head:]
    if tag == "NNS" and lemma.isupper() and not look_up(lower).tags:
        return f"{lemma}s"
    if tag == "NNS" and lower in EVERYDAY_PLURALS:
        form = EVERYDAY_PLURALS[lower]
    elif tag in ("JJR", "JJS"):
        forms = lemminflect.getAllInflections(lower, "ADJ").get(tag)
        form = forms[0] if forms else lower
        return form if forms else f"{'more' if tag == 'JJR' else 'most'} {lemma}"
    else:
        form = next(iter(lemminflect.getInflection(lower, tag)), lower)
    same = next((i for i, (old, new) in enumerate(zip(lower, form, strict=False)) if old != new), len(lower))
    return form.upper() if lemma.isupper() and len(lemma) > 1 else lemma[: min(same, len(form))] + form[same:]


def is_plural(noun: str) -> bool:
    lower = noun.lower()
    tags = look_up(lower).tags
    if lower in PLURAL_NOUNS:
        return True
    if "NNS" in tags or "NN" in tags:
        # "Opera" is seldom the plural of "opus".
        is_own_noun = (
            "NN" in tags and not lower.endswith("s") and frequency(f"{lower}s") > UNLISTED_SHARE * frequency(lower)
        )
        return tags.get("NNS", lower) != lower and lower not in MASS_NOUNS and not is_own_noun
    # An unknown word that starts with a capital is a name, as in "Paris".
    return (
        lower.endswith("s")
        and not lower.endswith(("ss", "us", "is", "'s", "’s"))
        and not noun.istitle()
        and not noun.isupper()
    )


def is_mass(noun: str) -> bool:
    if noun in SAME_IN_PLURAL or noun in PLURAL_NOUNS:
        return False
    # The dictionary gives "lemonade" no plural, but people do.
    is_uncounted = look_up(noun).tags.get("NNS") == noun and frequency(f"{noun}s") < UNCOUNTED_SHARE * frequency(noun)
    return noun in MASS_NOUNS or is_uncounted


def is_known_name(word: str) -> bool:
    """A common word that has no dictionary entry and no plural, as a name typed in lower case has: "paris"."""
    is_common = frequency(word) > COMMON_NAME and not look_up(word).tags and not is_plural(word)
    return is_common and frequency(f"{word}s") < UNCOUNTED_SHARE * frequency(word)


def needs_determiner(noun: str) -> bool:
    """Whether the singular can't stand alone: "a car", but "soup"."""
    if noun in BARE_NOUNS or noun in SAME_IN_PLURAL or is_mass(noun) or "NN" not in look_up(noun).tags:
        return False
    plurals = lemminflect.getAllInflections(noun, "NOUN").get("NNS", ())
    return noun not in plurals or _plural_share(noun) >= COUNTED_SHARE


def is_seldom_counted(noun: str) -> bool:
    """Whether its plural is a rare thing, as with "ice cream", so that it keeps its number in a plural's place."""
    plurals = lemminflect.getAllInflections(noun, "NOUN").get("NNS", ())
    return noun not in SAME_IN_PLURAL and _plural_share(noun) < (
        COUNTED_SHARE if noun in plurals else UNLISTED_SHARE * (not plurals)
    )


def _plural_share(noun: str) -> float:
    # The dictionary's first plural of "ink" is "ink".
    plural = inflect(noun, "NNS")
    return frequency(f"{noun}s" if plural == noun else plural) / frequency(noun)


def plural_of(word: str) -> str | None:
    return inflect(word, "NNS") if "NN" in look_up(word).tags else None


def form_share(lemma: str, tag: str) -> float:
    """How common a form is, against its lemma."""
    return frequency(inflect(lemma, tag)) / frequency(lemma)
