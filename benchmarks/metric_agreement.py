"""Checks the metrics against an independent scoring script, with its judges and constants.

python benchmarks/metric_agreement.py score_exchange.py CASES.jsonl OUTPUTS.jsonl [--lines N]
"""

import argparse
import runpy
import sys
from pathlib import Path
from statistics import fmean

from spacy_smerti.evaluation import Judges, css, slor, spa, stes
from spacy_smerti.evaluation.metrics import Rewrite, score_lines

TOLERANCE = 0.005


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("script", "cases", "outputs"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--lines", type=int, help="score only this many, evenly spread")
    arguments = parser.parse_args()
    script = runpy.run_path(str(arguments.script))
    cases, rows = script["read"](arguments.cases), script["read"](arguments.outputs)
    step = max(1, len(cases) // (arguments.lines or len(cases)))
    cases, outputs = cases[::step], [row["replaced"] for row in rows[::step]]
    theirs = script["summarise"](script["score_lines"](cases, outputs))

    judges = Judges(fluency=script["FLUENCY_MODEL"], content=script["CONTENT_MODEL"], tone=script["TONE_MODEL"])
    texts, entities = ([case[field] for case in cases] for field in ("text", "entity"))
    lines = score_lines([Rewrite(*parts, []) for parts in zip(texts, entities, outputs, strict=True)], judges)
    ours = {name: fmean(line[name] for line in lines) for name in lines[0]}
    ours["slor"] = slor(outputs, judges, (script["SLOR_MEAN"], script["SLOR_STD"]))
    ours["stes"] = stes(spa(texts, outputs), ours["slor"], css(entities, outputs, judges))

    for name, value in theirs.items():
        print(f"{name:12} script {value:.5f}  ours {ours[name.lower()]:.5f}")
    largest = max(abs(value - ours[name.lower()]) for name, value in theirs.items())
    print(f"The largest difference over {len(cases)} lines is {largest:.1e}; at most {TOLERANCE} passes.")
    return largest > TOLERANCE


if __name__ == "__main__":
    sys.exit(main())
