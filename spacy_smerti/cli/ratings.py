"""`smerti ratings export` and `smerti ratings report`."""

import json
from argparse import Namespace
from pathlib import Path
from typing import IO, Any

from ..core.errors import SmertiError
from .console import say
from .evaluate import aligned, whole_number


def add_command(commands: Any) -> None:
    summary = "Have people rate the outputs of an evaluation."
    parser = commands.add_parser("ratings", help=summary, description=summary, allow_abbrev=False)
    steps = parser.add_subparsers(required=True, metavar="STEP")

    step = steps.add_parser("export", help="write blind, shuffled sheets for each rater", allow_abbrev=False)
    step.set_defaults(run=_export)
    add = step.add_argument
    add("evaluation", type=Path, metavar="EVALUATION", help="the folder that smerti evaluate wrote")
    add("--output", type=Path, required=True, metavar="DIR", help="a new folder, for sheets/ and key.json")
    add("--system", action="append", metavar="NAME", help="a system to rate; repeatable (default: all)")
    add("--cases", type=whole_number(1), default=20, metavar="N", help="how many cases to rate (default: 20)")
    add("--raters", type=whole_number(1, 1000), default=3, metavar="N", help="how many raters (default: 3)")
    add("--format", choices=("xlsx", "csv", "tsv"), default="xlsx")
    add("--seed", type=whole_number(0), default=0, metavar="N")

    step = steps.add_parser("report", help="give the shares, means and agreement of filled sheets", allow_abbrev=False)
    step.set_defaults(run=_report)
    step.add_argument("sheets", type=Path, nargs="+", metavar="SHEET", help="each filled by one rater")
    step.add_argument("--key", type=Path, required=True, metavar="FILE", help="the key.json of their export")
    step.add_argument("--json", action="store_true")


def _export(options: Namespace, results: IO[bytes]) -> None:
    from ..evaluation.comparison import OUTPUTS, RESULTS
    from ..evaluation.ratings import KEY, SHEETS, export_sheets
    from ..evaluation.saving import read_json

    found = read_json(options.evaluation / RESULTS, "statuses", made_by="smerti evaluate")
    known = found["statuses"]
    for name in set(options.system or ()) - known.keys():
        raise SmertiError(f"The evaluation has no system {name!r}. Choose from: {', '.join(known)}.")
    outputs = {name: options.evaluation / OUTPUTS / f"{name}.jsonl" for name in options.system or known}
    settings = {name: getattr(options, name) for name in ("cases", "raters", "format", "seed")}
    cases, rows = export_sheets(found.get("task"), outputs, options.output, **settings)
    say(f"Each rater has {rows:,} rows in {options.output / SHEETS}, for {cases:,} cases. Keep {KEY} from the raters.")


def _report(options: Namespace, results: IO[bytes]) -> None:
    from ..evaluation.ratings import summarise_ratings

    summary = summarise_ratings(options.key, options.sheets)
    if options.json:
        results.write(f"{json.dumps(summary)}\n".encode())
        return

    def shown(value: float | None) -> str:
        return "-" if value is None else f"{value:.2f}"

    criteria = summary["criteria"].values()
    systems = dict.fromkeys(system for criterion in criteria for system in criterion["means"])
    undecided = [shown(criterion.get("no_preference")) for criterion in criteria]
    rows = [
        [f"Raters: {summary['raters']}", *summary["criteria"]],
        *([system, *(shown(criterion["means"].get(system)) for criterion in criteria)] for system in systems),
        *([["No preference", *undecided]] if "attribute" in summary["criteria"] else []),
        ["Cases rated for every system", *(f"{criterion['cases']:,}" for criterion in criteria)],
        ["Agreement (Krippendorff's alpha)", *(shown(criterion["alpha"]) for criterion in criteria)],
    ]
    results.write(aligned(rows).encode())
