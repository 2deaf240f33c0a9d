"""`smerti review` and `smerti keep`."""

from argparse import ArgumentParser, Namespace
from typing import IO, Any

from ..core.errors import SmertiError
from ..files.formats import FORMATS
from ..files.reader import STANDARD_STREAM
from ..jobs.finished import FinishedJob
from ..jobs.kept_rows import write_kept
from ..jobs.paths import check_paths
from ..jobs.runner import output_format
from ..review.page import PageFile
from .console import say, say_notes


def add_commands(commands: Any) -> None:
    summary = "Make the page on which to keep, reject and correct the rows of a finished job."
    parser = commands.add_parser("review", help=summary, description=summary, allow_abbrev=False)
    parser.set_defaults(run=_review)
    parser.add_argument(
        "--html", default="review.html", metavar="PAGE", help="the file to write (default: review.html)"
    )
    _add_results(parser)

    summary = "Write the rows that a review kept, with their corrections."
    parser = commands.add_parser("keep", help=summary, description=summary, allow_abbrev=False)
    parser.set_defaults(run=_keep)
    add = parser.add_argument
    add("--decisions", required=True, metavar="FILE", help='the file that the page\'s "Save decisions" gives')
    output = "a file, a new folder/ for .spacy shards, or - for standard output (default)"
    add("--output", default=STANDARD_STREAM, metavar="OUT", help=output)
    add("--output-format", choices=FORMATS, help="when the name doesn't tell")
    add("--no-formula-guard", action="store_true", help="in CSV and TSV, put no apostrophe before a leading =")
    _add_results(parser)


def _add_results(parser: ArgumentParser) -> None:
    parser.add_argument("results", metavar="RESULTS", help="the output of replace, rewrite or augment")
    add = parser.add_argument_group("where RESULTS doesn't tell").add_argument
    add("--prefix", help="the job's own; it picks among jobs that were chained (default: the last)")
    add("--text-field", metavar="NAME", help="the column that holds the original text")
    add("--input-format", choices=FORMATS)
    add("--encoding", metavar="NAME")
    add("--sheet", metavar="NAME")


def _open(options: Namespace) -> FinishedJob:
    if not options.results:
        raise SmertiError("RESULTS is empty. Give the job's output file.")
    given = {name: getattr(options, name) for name in ("prefix", "text_field", "encoding", "sheet")}
    return FinishedJob(options.results, format=options.input_format, **given)


def _review(options: Namespace, _: IO[bytes]) -> None:
    results = _open(options)
    check_paths([options.results], STANDARD_STREAM, options.html)
    if results.format == "text":
        say(f"smerti: warning: {options.results} holds the new texts alone, so the page can show no edits or scores.")
    count = 0
    with PageFile(options.html, results.table) as page:
        for row in results:
            page.write(row.entry)
            count += 1
    say(f"Rows to review: {count:,}. Open {options.html} in a browser.")


def _keep(options: Namespace, standard_output: IO[bytes]) -> None:
    results = _open(options)
    check_paths([options.results, options.decisions], options.output, None)
    format = output_format(options.output, options.output_format, results.format)
    tally = write_kept(
        results, options.decisions, options.output, format, not options.no_formula_guard, standard_output
    )
    say_notes(tally.notes)
    undecided = tally.total - tally.kept - tally.rejected
    say(
        f"Rows kept: {tally.kept:,} ({tally.corrected:,} corrected). "
        f"Left out: {tally.rejected:,} rejected, {undecided:,} undecided."
    )
