"""Change the sentiment and the tense of texts in one call, and count those that have both.

    python benchmarks/several_attributes.py CASES.jsonl TRAIN.jsonl [--limit N] [--seed N] [--output OUT.jsonl]

A case has a sentiment as its `target`. Those that the tagger finds all in the past are also put in the present, and
the reverse. The tagger then reads the tense, and a classifier of TRAIN the sentiment.
"""

import argparse
import random
from collections import Counter
from pathlib import Path

import spacy
import srsly
from attribute_corpus import tenses

from spacy_smerti.evaluation import AttributeJudge

OTHER = {"past": "present", "present": "past"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path)
    parser.add_argument("train")
    parser.add_argument("--limit", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0, help="picks the cases")
    parser.add_argument("--preset", default="fast")
    parser.add_argument("--output", type=Path)
    arguments = parser.parse_args()
    rows: list = list(srsly.read_jsonl(arguments.cases))
    random.Random(arguments.seed).shuffle(rows)
    cases = [
        (row["text"], [row["target"], OTHER[tense]])
        for row, found in zip(rows, tenses(row["text"] for row in rows), strict=True)
        for tense in OTHER
        if found == {tense}
    ][: arguments.limit]
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("attribute_rewriter", config={"preset": arguments.preset})
    docs = [nlp.make_doc(text) for text, _ in cases]
    for doc, (_, target) in zip(docs, cases, strict=True):
        doc._.target_attribute = target
    results = [doc._.rewrite for doc in nlp.pipe(docs)]
    texts = [result.text for result in results]
    counts: Counter[str] = Counter()
    sentiments = AttributeJudge(arguments.train).classify(texts)
    for result, sentiment, found in zip(results, sentiments, tenses(texts), strict=True):
        has = {"sentiment": sentiment == result.target[0], "tense": found == {result.target[1]}}
        names = [name for name, is_right in {**has, "both": all(has.values())}.items() if is_right]
        counts.update([result.status, *names, *(f"{result.status} with {name}" for name in names)])
    print(f"Of {len(cases)}:", dict(sorted(counts.items())))
    if arguments.output:
        rows = [{"text": r.doc.text, "target": r.target, "rewritten": r.text, "status": r.status} for r in results]
        srsly.write_jsonl(arguments.output, rows)


if __name__ == "__main__":
    main()
