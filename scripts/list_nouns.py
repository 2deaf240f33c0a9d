"""Write english/data/nouns.txt: what WordNet says of people, groups and things, so that users need no WordNet.

python scripts/list_nouns.py
"""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from spacy_smerti.english.words.countries import country_of_people
from spacy_smerti.english.words.lexicon import frequency
from spacy_smerti.papers.stem.wordnet import load_wordnet

TARGET = Path(__file__).parents[1] / "spacy_smerti/english/data/nouns.txt"
# WordNet's lexicographer files, by number.
ARTIFACTS, PEOPLE, PLACES = 6, 18, (15, 17)
THINGS = (5, 6, 13, 20, 27)
# The senses that head those files are filed elsewhere.
HEADS_OF_THINGS = ("animal.n.01", "artifact.n.01", "food.n.01", "plant.n.02", "substance.n.01")
LICENCE_LINES = 29
RAREST_THING, RAREST_IN_PHRASE = 2e-7, 1e-6
# Both the word's ending and its definition must state the gender: WordNet calls a chauffeur "a man".
GENDERS = {
    "female": r"\w*(ess|trix|woman|girl|maid|lady|mother|niece|ann(y|ie)): "
    r".*\b(woman|female|girl|wife|mother|daughter)\b",
    "male": r"\w*(man|boy|father|nephew|groom|husband|dad): (an? |the )?(\w+ )?(man|male|boy|father|son)\b(?!'| or)",
}
BELIEVERS = {"religious_person.n.01", "nonreligious_person.n.01", "religion.n.01", "religion.n.02"}
PEOPLES = {"ethnic_group.n.01", "people.n.01", "natural_language.n.01"}


def ancestors(sense) -> set[str]:
    return {each.name() for each in sense.closure(lambda each: each.hypernyms())}


def classes(wordnet, word: str) -> Iterator[str]:
    senses = [sense for sense in wordnet.synsets(word, "n") if word in map(str.lower, sense.lemma_names())]
    kinds = [sense for sense in senses if not sense.instance_hypernyms()]
    common = [sense for sense in kinds if word in sense.lemma_names()]
    named = [sense for sense in senses if word not in sense.lemma_names()]
    if common and (int(common[0].lexname()) == PEOPLE or common[0].name() == "person.n.01"):
        yield "person"
        # Senses that WordNet's corpus never met are in no order, so a "tiger" is first a person.
        is_met = any(lemma.count() for lemma in common[0].lemmas() if lemma.name() == word)
        if any(int(sense.lexname()) in ((ARTIFACTS,) if is_met else THINGS) for sense in common):
            yield "person_or_thing"
        entry = f"{word}: {common[0].definition()}"
        yield from (gender for gender, pattern in GENDERS.items() if re.match(pattern, entry))
    is_thing = common and (int(common[0].lexname()) in THINGS or common[0].name() in HEADS_OF_THINGS)
    if is_thing and frequency(word) > RAREST_THING:
        yield "thing"
    if named and named[0].instance_hypernyms() and int(named[0].lexname()) in PLACES:
        yield "place"
    # A "Speaker" and a "Fish" are people too, but those are seldom what the word means; "white" often is.
    titled = [sense for sense in named if sense in kinds and word.title() in sense.lemma_names()]
    usual = titled if wordnet.synsets(word, "a") or not common else []
    is_people = any(int(sense.lexname()) == PEOPLE or ancestors(sense) & PEOPLES for sense in usual)
    is_adjective = any(word.title() in sense.lemma_names() for sense in wordnet.synsets(word, "a"))
    if is_people or is_adjective or (kinds and ancestors(kinds[0]) & BELIEVERS):
        yield "group"


def set_phrases(wordnet) -> Iterator[str]:
    """Things whose name only looks like a nationality: "french_fries"."""
    for phrase in sorted(wordnet.all_lemma_names("n")):
        people, *rest = phrase.split("_")
        is_like = (
            len(rest) == 1 and len(people) > 3 and country_of_people(people) and frequency(rest[0]) > RAREST_IN_PHRASE
        )
        if is_like and int(wordnet.synsets(phrase, "n")[0].lexname()) in THINGS:
            yield phrase


def licence_lines(wordnet, script: str) -> list[str]:
    with wordnet.open("data.noun") as data:
        licence = [data.readline().strip().lstrip("0123456789").strip() for _ in range(LICENCE_LINES)]
    return [f"# Made from WordNet by scripts/{script}. Its licence:", *(f"# {line}".strip() for line in licence)]


def main() -> None:
    wordnet, listed = load_wordnet(), defaultdict(list)
    for word in sorted({*wordnet.all_lemma_names("n"), *wordnet.all_lemma_names("a")}):
        for name in classes(wordnet, word) if word.isalpha() and frequency(word) > frequency("") else ():
            listed[name].append(word)
    listed["set_phrase"] += set_phrases(wordnet)
    lines = licence_lines(wordnet, "list_nouns.py")
    for name, words in sorted(listed.items()):
        lines += textwrap.wrap(" ".join(words), 240, initial_indent=f"{name}: ", subsequent_indent=f"{name}: ")
    TARGET.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
