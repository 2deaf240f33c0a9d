"""`smerti evaluate`."""

from argparse import ArgumentTypeError, Namespace
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from ..core.errors import SmertiError
from ..jobs.paths import refuse_overwriting
from .console import say, titled_bar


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


def add_command(commands: Any) -> None:
    summary = "Compare systems of exchange, or attribute rewriters, on the same cases, and write a report."
    parser = commands.add_parser("evaluate", help=summary, description=summary, allow_abbrev=False)
    parser.set_defaults(run=run, stopped="Run it again to go on from the last finished system.")
    add = parser.add_argument
    cases = (
        "rows of text, entity, mask_rate, domain and pos; for rewriters, of text, target, label and references; "
        "to check which words change, with no judge, of text, entity, old, stale, free and kind"
    )
    add("--cases", type=Path, required=True, metavar="FILE", help=cases)
    add("--output", type=Path, required=True, metavar="DIR", help="for report.html, results.json and outputs/")
    add(
        "--system",
        action="append",
        default=[],
        metavar="[NAME=]WHAT",
        help="a preset, a pipeline (add :PRESET or :decoder), a fitted baseline or a file of outputs; repeatable",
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
    add("--decoders", action="store_true", help="with --systems-in, also score each GRU's decoder alone")
    add("--judge-label-field", metavar="NAME", help="the field of that file that holds the labels")


def run(options: Namespace, results: IO[bytes]) -> None:
    from ..evaluation.comparison import OUTPUTS, REPORT, RESULTS, Comparison
    from ..evaluation.systems import OutputFile, find_systems, parse_systems
    from ..evaluation.tasks import read_task
    from ..jobs.loading import use_gpu

    gpu_id = options.gpu_id if options.gpu_id >= 0 else None
    task = read_task(options.cases, vars(options))
    if options.decoders and not options.systems_in:
        raise SmertiError(
            "--decoders is for the models that --systems-in finds. For one, give --system FOLDER:decoder."
        )
    specs = options.system + (
        find_systems(options.systems_in, task, decoders=options.decoders) if options.systems_in else []
    )
    systems = parse_systems(specs or ["default"], task, gpu_id)
    written = [options.output / name for name in (REPORT, RESULTS, *(f"{OUTPUTS}/{name}.jsonl" for name in systems))]
    given = [system.path for system in systems.values() if isinstance(system, OutputFile)]
    judge = [Path(options.attribute_judge)] if options.attribute_judge else []
    refuse_overwriting([options.cases, *given, *judge], written)
    try:
        options.output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SmertiError(f"Can't make the folder {options.output}: {error.strerror}. Choose another.") from error
    use_gpu(gpu_id)
    found = Comparison(task, systems, options.output, titled_bar, options.samples, options.seed).run()
    tables = [_describe(each["overall"], task.printed, 1 if task.in_percent else 3) for each in found["comparisons"]]
    results.write("\n".join([*tables, *map(aligned, task.tables(found))]).encode())
    for name, counts in found["statuses"].items():
        say(f"{name}: {', '.join(f'{count:,} {status}' for status, count in counts.items())}")
    say(f"The report is {options.output / REPORT}.")


def _describe(table: Mapping[str, Any], measures: Sequence[str], digits: int) -> str:
    shown = [name for name in measures if any(name in own for own in table["systems"].values())]
    rows = [
        [system, *(f"{own[name]['mean']:.{digits}f}" if name in own else "n/a" for name in shown)]
        for system, own in table["systems"].items()
    ]
    return aligned([[f"{table['cases']:,} shared cases", *shown], *rows])
