"""The share of reviews that a rewriter flipped whole, and what that cost in fluency.

    smerti rewrite --input CASES.jsonl --output OUT.jsonl
    python benchmarks/whole_reviews.py OUT.jsonl

A review is whole when each phrase in its `gone` is missing or negated, and each in its `kept` is still there.
"""

import re
import sys

import srsly

from spacy_smerti.evaluation import perplexity

NEGATED = re.compile(r"(?:not|n't|never) $")


def is_left(phrase: str, text: str) -> bool:
    found = re.finditer(rf"(?<!\w){re.escape(phrase.lower())}(?!\w)", text)
    return any(not NEGATED.search(text[: match.start()]) for match in found)


def is_whole(row: dict) -> bool:
    text = row["rewritten"].lower()
    return all(fact.lower() in text for fact in row["kept"]) and not any(is_left(old, text) for old in row["gone"])


def main(path: str) -> None:
    rows = list(srsly.read_jsonl(path))
    before, after = (perplexity([row[column] for row in rows]) for column in ("text", "rewritten"))
    print(f"{sum(map(is_whole, rows))} of {len(rows)} are whole; perplexity is {after / before:.2f} times the input's")


if __name__ == "__main__":
    main(*sys.argv[1:])
