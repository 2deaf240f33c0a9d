"""How often English is taken for another language, and how often another language is noticed.

    python benchmarks/language.py ENGLISH_FILE...

Each English text is also cut short, misspelt, and given a foreign phrase.
"""

import random
import re
import sys
from pathlib import Path

from spacy_smerti.english.grammar.foreign import is_foreign
from spacy_smerti.files import read_rows

FOREIGN = Path(__file__).parents[1] / "tests/cases/foreign.jsonl"


def main(paths: list[str]) -> None:
    rng = random.Random(0)
    english = sorted({row.text for path in paths for row in read_rows(path) if row.text.strip()})
    foreign = [row.text for row in read_rows(FOREIGN)]

    def start(text: str, most: int) -> str:
        return " ".join(text.split()[: rng.randint(1, most)])

    def slip(match: re.Match[str]) -> str:
        word, at = match[0], rng.randrange(1, len(match[0]))
        swapped = word[: at - 1] + word[at] + word[at - 1] + word[at + 1 :]
        return rng.choice([word[:at] + word[at + 1 :], word[: at + 1] + word[at:], swapped, word, word, word])

    misspelt = [re.sub("[a-z]{3,}", slip, text) for text in english]
    sets = {
        "English, as written": english,
        "Its first 1 to 4 words": [start(text, 4) for text in english],
        "A slip in half of its words": misspelt,
        "Both": [start(text, 4) for text in misspelt],
        "With 1 to 4 foreign words added": [f"{text} {start(rng.choice(foreign), 4)}" for text in english],
        "Other languages": foreign,
    }
    for name, texts in sets.items():
        refused = list(filter(is_foreign, texts))
        print(f"{name}: {len(refused)} of {len(texts)} refused ({len(refused) / len(texts):.2%}), as {refused[:3]}")


if __name__ == "__main__":
    main(sys.argv[1:])
