"""Checks the metrics against an independent scoring script, with its judges and constants.

python benchmarks/metric_agreement.py score_exchange.py CASES.jsonl OUTPUTS.jsonl [--lines N]
python benchmarks/metric_agreement.py score_transfer.py CASES.jsonl OUTPUTS.jsonl [--lines N]
"""

import argparse
import io
import json
import re
import runpy
import sys
from contextlib import redirect_stdout
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import srsly

from spacy_smerti.cli import main as smerti
from spacy_smerti.evaluation import Judges, css, slor, spa, stes
from spacy_smerti.evaluation.metrics.exchange import ExchangeLine, score_lines

TOLERANCE = 0.005
# For each figure that the script for rewrites prints: our name for it, and half of the last digit printed.
PRINTED = {
    "G": ("g", 0.05),
    "accuracy": ("accuracy", 0.05),
    "ref_BLEU": ("reference_bleu", 0.05),
    "self_BLEU": ("self_bleu", 0.05),
    "perplexity": ("perplexity", 0.5),
}

Rows = list[dict[str, Any]]
# From a figure's name to the script's value, ours, and the largest difference that passes.
Figures = dict[str, tuple[float, float, float]]


def exchange_figures(script: dict[str, Any], cases: Rows, rows: Rows) -> Figures:
    outputs = [row["replaced"] for row in rows]
    theirs = script["summarise"](script["score_lines"](cases, outputs))

    judges = Judges(fluency=script["FLUENCY_MODEL"], content=script["CONTENT_MODEL"], tone=script["TONE_MODEL"])
    texts, entities = ([case[field] for case in cases] for field in ("text", "entity"))
    lines = score_lines([ExchangeLine(*parts, []) for parts in zip(texts, entities, outputs, strict=True)], judges)
    ours = {name: fmean(line[name] for line in lines) for name in lines[0]}
    ours["slor"] = slor(outputs, judges, (script["SLOR_MEAN"], script["SLOR_STD"]))
    ours["stes"] = stes(spa(texts, outputs), ours["slor"], css(entities, outputs, judges))
    return {name: (value, ours[name.lower()], TOLERANCE) for name, value in theirs.items()}


def rewrite_figures(script: dict[str, Any], cases: Rows, rows: Rows) -> Figures:
    """Both are run as commands, on the same files."""
    with TemporaryDirectory() as folder:
        cases_file, outputs_file = f"{folder}/cases.jsonl", f"{folder}/system.jsonl"
        srsly.write_jsonl(cases_file, cases)
        srsly.write_jsonl(outputs_file, rows)
        with redirect_stdout(io.StringIO()) as printed, patch("sys.argv", ["", outputs_file, "--cases", cases_file]):
            script["main"]()
        judges = [f"--attribute-judge={script['DATA'] / 'train.jsonl'}", f"--fluency-judge={script['FLUENCY_MODEL']}"]
        if smerti(["evaluate", "--cases", cases_file, "--system", outputs_file, "--output", folder, *judges]):
            sys.exit(1)
        results = json.loads(Path(folder, "results.json").read_bytes())
    ours = results["comparisons"][0]["overall"]["systems"]["system"]
    theirs = dict(re.findall(r"(\w+) (\d\S*)", printed.getvalue()))
    return {
        name: (float(theirs[name]), ours[own]["mean"], rounding + TOLERANCE)
        for name, (own, rounding) in PRINTED.items()
        if name in theirs
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("script", "cases", "outputs"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--lines", type=int, help="score only this many, evenly spread")
    arguments = parser.parse_args()
    # One script imports the other.
    sys.path.append(str(arguments.script.parent))
    script = runpy.run_path(str(arguments.script))
    cases, rows = script["read"](arguments.cases), script["read"](arguments.outputs)
    step = max(1, len(cases) // (arguments.lines or len(cases)))
    cases, rows = cases[::step], rows[::step]
    figures = (rewrite_figures if "rewritten" in rows[0] else exchange_figures)(script, cases, rows)

    for name, (theirs, ours, tolerance) in figures.items():
        print(
            f"{name:12} script {theirs:.5f}  ours {ours:.5f}  apart {abs(theirs - ours):.1e}, of {tolerance:g} allowed"
        )
    agree = bool(figures) and all(abs(theirs - ours) <= tolerance for theirs, ours, tolerance in figures.values())
    print(f"Over {len(cases)} lines, the figures {'agree' if agree else 'DIFFER'}.")
    return not agree


if __name__ == "__main__":
    sys.exit(main())
