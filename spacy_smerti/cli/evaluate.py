"""`smerti evaluate`."""

from argparse import ArgumentTypeError, Namespace
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import IO, Any

from ..core.errors import SmertiError
from ..files import Row
from .console import say, titled_bar

# The measures that are printed, each with its format.
_SHOWN_FOR_EXCHANGES = dict.fromkeys(
    ("stes", "spa", "slor", "css", "tone", "garbled", "repeats", "achieved_rate"), ".3f"
)
_SHOWN_FOR_REWRITES = dict.fromkeys(
    ("g", "accuracy", "reference_bleu", "self_bleu", "round_trip_bleu_1", "round_trip_bleu_4", "perplexity"), ".1f"
)
_EXCHANGE_FLAGS = ("content_judge", "tone_judge", "slor_scale")
_REWRITE_FLAGS = ("attribute_judge", "judge_label_field")


def whole_number(lowest: int, highest: int = 2**32 - 1) -> Callable[[str], int]:
    def parse(value: str) -> int:
        if not value.isdecimal() or not lowest <= int(value) <= highest:
            raise ArgumentTypeError(f"{value!r} is not a whole number from {lowest:,} to {highest:,}")
        return int(value)

    return parse


def aligned(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in rows)
    return "".join("  ".join(line) + "\n" for line in lines)


def refuse_overwriting(inputs: Sequence[Path], outputs: Sequence[Path]) -> None:
    for path in filter(Path.exists, inputs):
        if any(output.exists() and output.samefile(path) for output in outputs):
            raise SmertiError(f"{path} is an input, and would be overwritten. Choose another --output.")


def add_command(commands: Any) -> None:
    summary = "Compare systems of exchange, or attribute rewriters, on the same cases, and write a report."
    parser = commands.add_parser("evaluate", help=summary, description=summary, allow_abbrev=False)
    parser.set_defaults(run=run, stopped="Run it again to go on from the last finished system.")
    add = parser.add_argument
    cases = "rows of text, entity, mask_rate, domain and pos; for rewriters, of text, target, label and references"
    add("--cases", type=Path, required=True, metavar="FILE", help=cases)
    add("--output", type=Path, required=True, metavar="DIR", help="for report.html, results.json and outputs/")
    add(
        "--system",
        action="append",
        default=[],
        metavar="[NAME=]WHAT",
        help="a preset, a pipeline with an optional :PRESET, a fitted baseline or a file of outputs; repeatable",
    )
    add("--systems-in", type=Path, metavar="DIR", help="also every model and baseline that the project saved there")
    add("--samples", type=whole_number(0, 100), default=4, metavar="N", help="lines to show in the report (default: 4)")
    add("--seed", type=whole_number(0), default=0, metavar="N", help="picks the samples and the bootstrap's draws")
    add("--gpu-id", type=int, default=-1, metavar="N", help="run on this GPU")
    add = parser.add_argument_group("judges, each a hub name or a folder").add_argument
    add("--fluency-judge", metavar="MODEL", help="a left-to-right language model (default: gpt2)")
    add = parser.add_argument_group("for exchanges only").add_argument
    add("--content-judge", metavar="MODEL", help="a sentence encoder (default: all-mpnet-base-v2)")
    add("--tone-judge", metavar="MODEL", help='a sentiment classifier (default: the SST-2 DistilBERT), or "none"')
    add("--slor-scale", type=float, nargs=2, metavar=("MEAN", "DEVIATION"), help="in place of these systems' own")
    add = parser.add_argument_group("for rewrites only").add_argument
    add("--attribute-judge", metavar="FILE_OR_MODEL", help="required: labelled texts to fit one on, or a classifier")
    add("--judge-label-field", metavar="NAME", help="the field of that file that holds the labels")


def run(options: Namespace, results: IO[bytes]) -> None:
    from ..evaluation.cases import read_case_rows
    from ..evaluation.rewriting.cases import asks_for_rewrites
    from ..evaluation.trial import REPORT

    options.gpu_id = options.gpu_id if options.gpu_id >= 0 else None
    rows = read_case_rows(options.cases)
    if asks_for_rewrites(rows):
        _refuse_flags(options, _EXCHANGE_FLAGS, "exchanges, and these cases have a target and no entity")
        found, shown = _compare_rewriters(options, rows), _SHOWN_FOR_REWRITES
    else:
        _refuse_flags(options, _REWRITE_FLAGS, "rewrites, whose cases have a target and no entity")
        found, shown = _compare_exchangers(options, rows), _SHOWN_FOR_EXCHANGES
    results.write("\n".join(_describe(comparison["overall"], shown) for comparison in found["comparisons"]).encode())
    for name, counts in found["statuses"].items():
        say(f"{name}: {', '.join(f'{count:,} {status}' for status, count in counts.items())}")
    say(f"The report is {options.output / REPORT}.")


def _refuse_flags(options: Namespace, names: Sequence[str], purpose: str) -> None:
    for name in names:
        if getattr(options, name) is not None:
            raise SmertiError(f"--{name.replace('_', '-')} is for {purpose}. Drop it.")


def _compare_exchangers(options: Namespace, rows: Sequence[Row]) -> dict[str, Any]:
    from ..evaluation.cases import exchange_case, parse_cases
    from ..evaluation.comparison import Comparison
    from ..evaluation.judges import Judges
    from ..evaluation.metrics import check_scale
    from ..evaluation.systems import find_systems, make_exchanger

    if options.slor_scale:
        check_scale(options.slor_scale)
    cases = parse_cases(options.cases, rows, exchange_case)
    systems = _prepare(options, cases, find_systems, make_exchanger)
    named = {role: name for role in ("fluency", "content", "tone") if (name := getattr(options, f"{role}_judge"))}
    if named.get("tone") == "none":
        named["tone"] = None
    return Comparison(
        cases, systems, Judges(**named), options.output, titled_bar, options.samples, options.seed, options.slor_scale
    ).run()


def _compare_rewriters(options: Namespace, rows: Sequence[Row]) -> dict[str, Any]:
    from ..evaluation.judges import FLUENCY
    from ..evaluation.rewriting.cases import parse_rewrite_cases
    from ..evaluation.rewriting.comparison import RewriteComparison
    from ..evaluation.rewriting.judges import AttributeJudge, FluencyJudge, RewriteJudges
    from ..evaluation.rewriting.systems import find_rewriters, make_rewriter

    cases = parse_rewrite_cases(options.cases, rows)
    if not options.attribute_judge:
        raise SmertiError(
            "Rewrites need a judge of their attribute that no system uses. Give --attribute-judge a file of "
            "labelled texts to fit one on, such as the training split, or the name of a Hugging Face classifier."
        )
    systems = _prepare(options, cases, find_rewriters, make_rewriter)
    attribute = AttributeJudge(options.attribute_judge, label_field=options.judge_label_field)
    judges = RewriteJudges(attribute, FluencyJudge(options.fluency_judge or FLUENCY))
    return RewriteComparison(cases, systems, judges, options.output, titled_bar, options.samples, options.seed).run()


def _prepare(options: Namespace, cases: Sequence[Any], find: Callable, make: Callable) -> dict[str, Any]:
    """The systems, once the folder and the device are ready for them."""
    from ..evaluation.systems import OutputFile, parse_systems
    from ..evaluation.trial import OUTPUTS, REPORT, RESULTS
    from ..jobs.loading import use_gpu

    specs = options.system + (find(options.systems_in) if options.systems_in else [])
    systems = parse_systems(specs or ["default"], partial(make, cases=cases, gpu_id=options.gpu_id))
    written = [options.output / name for name in (REPORT, RESULTS, *(f"{OUTPUTS}/{name}.jsonl" for name in systems))]
    given = [system.path for system in systems.values() if isinstance(system, OutputFile)]
    judge = [Path(options.attribute_judge)] if options.attribute_judge else []
    refuse_overwriting([options.cases, *given, *judge], written)
    try:
        options.output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SmertiError(f"Can't make the folder {options.output}: {error.strerror}. Choose another.") from error
    use_gpu(options.gpu_id)
    return systems


def _describe(table: Mapping[str, Any], formats: Mapping[str, str]) -> str:
    shown = [name for name in formats if any(name in own for own in table["systems"].values())]
    rows = [
        [system, *(format(own[name]["mean"], formats[name]) if name in own else "n/a" for name in shown)]
        for system, own in table["systems"].items()
    ]
    return aligned([[f"{table['cases']:,} shared cases", *shown], *rows])
