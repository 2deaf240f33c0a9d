"""Label texts by a rule, as a corpus for an attribute other than sentiment. The rewriter sees only the labels.

    python benchmarks/attribute_corpus.py ATTRIBUTE TEXTS.jsonl corpus.jsonl [--limit N] [--per-label N]

A text is kept if the rule gives it exactly one label. With `--check`, TEXTS is the output of `smerti rewrite`, and
the number of rewrites that have their target by the same rule is printed.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import spacy
import srsly

TENSES = {"VBD": "past", "VBZ": "present", "VBP": "present", "MD": None}
CUISINES = {
    "italian": r"\b(italian|pizza|pasta|lasagna|spaghetti|meatball|calzone|ravioli|marinara)s?\b",
    "mexican": r"\b(mexican|taco|burrito|salsa|enchilada|guacamole|nacho|margarita|tortilla)s?\b",
}


def tenses(texts: Iterable[str]) -> list[set[str | None]]:
    nlp = spacy.load("en_core_web_sm", enable=["tok2vec", "tagger"])
    return [{TENSES[token.tag_] for token in doc if token.tag_ in TENSES} for doc in nlp.pipe(texts)]


def moods(texts: Iterable[str]) -> list[set[str | None]]:
    return [{"question" if "?" in text else "statement"} for text in texts]


def cuisines(texts: Iterable[str]) -> list[set[str | None]]:
    return [{name for name, words in CUISINES.items() if re.search(words, text.lower())} for text in texts]


RULES = {"tense": tenses, "mood": moods, "cuisine": cuisines}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("attribute", choices=RULES)
    parser.add_argument("texts", type=Path)
    goal = parser.add_mutually_exclusive_group(required=True)
    goal.add_argument("output", type=Path, nargs="?")
    goal.add_argument("--check", action="store_true")
    parser.add_argument("--limit", type=int, help="the most texts to read")
    parser.add_argument("--per-label", type=int, default=10**9, help="the most texts to keep of each label")
    arguments = parser.parse_args()
    rows: list = list(islice(srsly.read_jsonl(arguments.texts), arguments.limit))
    found = RULES[arguments.attribute](row["rewritten" if arguments.check else "text"] for row in rows)
    if arguments.check:
        right = sum(labels == {row["target"]} for row, labels in zip(rows, found, strict=True))
        print(f"{right} of {len(rows)} have their target throughout; {Counter(row['status'] for row in rows)}")
        return
    counts: Counter[str] = Counter()
    kept = []
    for row, labels in zip(rows, found, strict=True):
        if len(labels) == 1 and (label := labels.pop()) and counts[label] < arguments.per_label:
            counts[label] += 1
            kept.append({"text": row["text"], "label": label})
    srsly.write_jsonl(arguments.output, kept)


if __name__ == "__main__":
    main()
