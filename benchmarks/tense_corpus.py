"""Label texts with their tense by the tagger, as a corpus for an attribute other than sentiment.

    python benchmarks/tense_corpus.py TEXTS.jsonl tense.jsonl [--limit N]

A text is kept if all its finite verbs are in the past, or all in the present. With `--check`, TEXTS is the output of
`smerti rewrite`, and the share of rewrites that have their target by the same rule is printed.
"""

import argparse
import json
from itertools import islice
from pathlib import Path

import spacy
from spacy.tokens import Doc

TENSES = {"VBD": "past", "VBZ": "present", "VBP": "present", "MD": None}


def tense_of(doc: Doc) -> str | None:
    tenses = {TENSES[token.tag_] for token in doc if token.tag_ in TENSES}
    return tenses.pop() if len(tenses) == 1 else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("texts", type=Path)
    goal = parser.add_mutually_exclusive_group(required=True)
    goal.add_argument("output", type=Path, nargs="?")
    goal.add_argument("--check", action="store_true")
    parser.add_argument("--limit", type=int)
    arguments = parser.parse_args()
    with arguments.texts.open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in islice(lines, arguments.limit)]
    nlp = spacy.load("en_core_web_sm", enable=["tok2vec", "tagger"])
    tenses = [tense_of(doc) for doc in nlp.pipe(row["rewritten" if arguments.check else "text"] for row in rows)]
    if arguments.check:
        right = sum(tense == row["target"] for row, tense in zip(rows, tenses, strict=True))
        print(f"{right} of {len(rows)} have their target throughout")
        return
    labelled = [{"text": row["text"], "label": tense} for row, tense in zip(rows, tenses, strict=True) if tense]
    arguments.output.write_text("".join(json.dumps(row) + "\n" for row in labelled), encoding="utf-8")


if __name__ == "__main__":
    main()
