"""A blind reading of several systems' exchanges or rewrites.

    python benchmarks/blind_reading.py CASES.jsonl OUT.jsonl... > sheet.txt
    python benchmarks/blind_reading.py CASES.jsonl OUT.jsonl... --kept kept.txt

The first prints each text with its distinct results, numbered and in a seeded order. A reader who knows none of the
systems writes the numbers of those to keep in kept.txt, and the second counts them. It leaves out `no_fit` cases.
"""

import argparse
import json
import random
from pathlib import Path


def read(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def new_text(row: dict) -> str:
    return row["replaced"] if "replaced" in row else row["rewritten"]


def goal(case: dict) -> str:
    return case.get("entity") or f"{case['target']} ({case.get('aspect') or 'whole'})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path)
    parser.add_argument("outputs", type=Path, nargs="+")
    parser.add_argument("--kept", type=Path)
    arguments = parser.parse_args()
    lines = zip(read(arguments.cases), *map(read, arguments.outputs), strict=True)
    lines = [(case, rows) for case, *rows in lines if case.get("kind") != "no_fit"]
    draws, numbers = random.Random(0), {}
    for index, (case, rows) in draws.sample(list(enumerate(lines)), len(lines)):
        results = sorted({new_text(row) for row in rows})
        for result in draws.sample(results, len(results)):
            numbers[index, result] = len(numbers) + 1
        if not arguments.kept:
            listed = sorted((numbers[index, result], result) for result in results)
            print(f"\nText: {case['text']}\nNew: {goal(case)}", *(f"{n}. {text}" for n, text in listed), sep="\n")
    if arguments.kept:
        kept = set(map(int, arguments.kept.read_text(encoding="utf-8").split()))
        for system, path in enumerate(arguments.outputs):
            marks = [
                (case.get("kind", "all"), row.get("smerti_score") or 0, numbers[index, new_text(row)] in kept)
                for index, (case, rows) in enumerate(lines)
                for row in [rows[system]]
            ]
            groups = {kind: [mark for its, _, mark in marks if its == kind] for kind, *_ in sorted(marks)}
            groups["scored 0.5 or more"] = [mark for _, score, mark in marks if score >= 0.5]
            print(path.name, *(f"{name}: {sum(own)} of {len(own)}" for name, own in groups.items()), sep="  ")


if __name__ == "__main__":
    main()
