"""Writing the rows that a reviewer kept, with their corrections."""

import os
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import repeat
from typing import IO

from ..core.errors import SmertiError
from ..files import read_docs
from ..files.docbins import pack_doc
from ..files.output_formats import make_writer
from ..files.writers import OutputRow, TableWriter, Writer
from ..review.corrections import corrected_edits
from ..review.decisions import Decision, read_decisions
from ..review.entries import LABEL_COLUMN, JobName, Table
from .finished import FinishedJob, FinishedRow
from .input_watch import InputWatch
from .outputs import write_whole


@dataclass
class Tally:
    total: int
    kept: int
    corrected: int
    rejected: int
    # What the writer had to say, and about how many rows.
    notes: Counter[str] = field(default_factory=Counter)


def write_kept(
    results: FinishedJob, decisions_file: str, output: str, format: str, formula_guard: bool, standard_output: IO[bytes]
) -> Tally:
    """Nothing is written unless every decision fits the results."""
    watch = InputWatch(results.path, " Run the command again.")
    name, total, labels = JobName(), 0, dict(results.table.labels)
    for entry, _ in results:
        name.add(entry)
        total += 1
        labels |= {key: key for key in (*entry.fields, *entry.added) if key not in labels}
    decisions = read_decisions(decisions_file, results.path, str(name), total)
    kept = {number: decision for number, decision in decisions.items() if decision.is_kept}
    if not kept and (not decisions or os.path.isfile(output)):
        raise SmertiError(
            f"{decisions_file} keeps no row, so nothing is written. Give the file that the page's "
            '"Save decisions" gives once a row is kept.'
        )
    tally = Tally(total, len(kept), sum(each.text is not None for each in kept.values()), len(decisions) - len(kept))

    with results.open() as reader, tempfile.TemporaryFile() as spool:
        writer = make_writer(format, results.format, [results.table.text_column], formula_guard, reader.parquet)
        if isinstance(writer, TableWriter):
            writer.columns = labels
        if writer.max_rows and len(kept) > writer.max_rows:
            raise SmertiError(f"{len(kept):,} rows are kept, and a sheet holds {writer.max_rows:,}. Write CSV instead.")
        spool.writelines(_encoded(_records(results, kept, with_docs=format == "spacy"), writer, tally.notes))
        watch.check()
        spool.seek(0)
        write_whole(output, writer, spool, standard_output)
    return tally


def _records(results: FinishedJob, kept: Mapping[int, Decision], *, with_docs: bool) -> Iterator[OutputRow]:
    docs = read_docs(results.path) if with_docs and results.format == "spacy" else repeat(None)
    for number, (row, doc) in enumerate(zip(results, docs, strict=False), 1):
        if number not in kept:
            continue
        record = _record(row, results.table, kept[number].text)
        if doc is not None:
            from ..review.corrected_docs import corrected_doc

            if kept[number].text is not None:
                _refuse_stale_cats(number, row, doc.cats)
            record = record._replace(doc=pack_doc(corrected_doc(doc, record.text)))
        yield record


def _record(row: FinishedRow, table: Table, correction: str | None) -> OutputRow:
    entry, added = row.entry, dict(row.entry.added)
    if correction is not None:
        added[table.result_column] = correction
        if entry.goal and (label := entry.added_key(LABEL_COLUMN)):
            added[label] = entry.goal
        if table.edits_column in added:
            added[table.edits_column] = [
                edit._asdict() for edit in corrected_edits(entry.text, entry.edits, correction)
            ]
    return OutputRow(row.source, added, added.get(table.result_column, entry.text))


def _refuse_stale_cats(number: int, row: FinishedRow, cats: Mapping[str, float]) -> None:
    """Only the job knew which categories stand for its target, and it left those of a failed rewrite as they were."""
    if cats and (label := row.entry.added_key(LABEL_COLUMN)) and not row.entry.added[label]:
        raise SmertiError(
            f"Row {number} is kept with a new text, but its rewrite had failed, so its Doc has the old text's "
            "categories. Write CSV or JSON Lines, reject the row, or run the job with --min-score 0."
        )


def _encoded(records: Iterable[OutputRow], writer: Writer, notes: Counter[str]) -> Iterator[bytes]:
    yield writer.start()
    for place, record in enumerate(records):
        if reason := writer.misfit(record.row.fields | record.added):
            raise SmertiError(
                f"Row {record.row.line} doesn't fit the output: {reason}. Write CSV or JSON Lines instead."
            )
        data, note = writer.encode(record, is_first=place == 0)
        notes.update(filter(None, [note]))
        yield data
    yield writer.end()
