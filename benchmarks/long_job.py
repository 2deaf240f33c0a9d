"""Take a long CSV job through a kill and a resume, and set its rate and peak memory beside a short job's.

    python benchmarks/long_job.py TEXTS.jsonl [--rows 20000] [--preset fast]

The short job has a tenth of the rows. The long one is killed half-way. Rates are end to end, start-up included.
"""

import argparse
import csv
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from spacy_smerti.files import read_rows
from spacy_smerti.jobs.batches import BATCH_ORDERS

ENTITIES = ("sushi", "coffee", "hotel", "movie", "laptop")
POLL_SECONDS = 0.05


class Run(NamedTuple):
    rows: int
    seconds: float
    peak_bytes: int


def write_table(path: Path, texts: list[str]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = ((number, text, ENTITIES[number % len(ENTITIES)]) for number, text in enumerate(texts))
        csv.writer(file).writerows([("id", "text", "entity"), *rows])


def output_of(table: Path) -> Path:
    return table.with_suffix(".out.csv")


def rows_done(table: Path) -> int:
    state = Path(f"{output_of(table)}.partial", "state.json")
    try:
        return json.loads(state.read_bytes())["rows"]
    except FileNotFoundError:
        return 0


def run(table: Path, rows: int, flags: list[str], kill_at: int | None = None) -> Run:
    command = [sys.executable, "-m", "spacy_smerti.cli", "replace", "--input", table, "--output", output_of(table)]
    before, start = rows_done(table), time.perf_counter()
    with subprocess.Popen([*command, *flags]) as process:
        # wait4 gives this one process's peak memory, which Popen.wait doesn't.
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            if kill_at and rows_done(table) >= kill_at:
                os.kill(process.pid, signal.SIGKILL)
            time.sleep(POLL_SECONDS)
        process.returncode = os.waitstatus_to_exitcode(ended[1])
    if process.returncode != (-signal.SIGKILL if kill_at else 0):
        sys.exit(f"The job ended with status {process.returncode}.")
    peak = ended[2].ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Run((rows_done(table) if kill_at else rows) - before, time.perf_counter() - start, peak)


def read_output(table: Path) -> list[dict[str, str]]:
    with output_of(table).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("texts", help='any file that smerti reads, with a field "text"')
    parser.add_argument("--rows", type=int, default=20_000)
    parser.add_argument("--preset", default="fast")
    parser.add_argument("--unbroken", action="store_true", help="also run the long job unbroken, and compare bytes")
    options = parser.parse_args()
    texts = [row.text for row in read_rows(options.texts) if not row.problem]
    if not BATCH_ORDERS < options.rows <= len(texts):
        parser.error(f"--rows must be above {BATCH_ORDERS} and at most the file's {len(texts):,} texts")
    texts = random.Random(0).sample(texts, options.rows)
    # Unguarded, so that a text that starts with "=" can be compared with its input.
    flags = ["--preset", options.preset, "--no-formula-guard"]

    with tempfile.TemporaryDirectory() as folder:
        short, long, unbroken = (Path(folder, f"{name}.csv") for name in ("short", "long", "unbroken"))
        write_table(short, texts[: options.rows // 10])
        write_table(long, texts)
        runs = {"Short job": run(short, options.rows // 10, flags)}
        killed = runs["Long job, until the kill"] = run(long, options.rows, flags, kill_at=options.rows // 2)
        checks = {"The kill left no file under the output's name": not output_of(long).exists()}
        resumed = runs["Long job, resumed"] = run(long, options.rows, [*flags, "--resume"])
        peak = max(killed.peak_bytes, resumed.peak_bytes)
        whole = runs["Long job, in all"] = Run(options.rows, killed.seconds + resumed.seconds, peak)
        output = read_output(long)
        checks["Each row is there once, in order"] = [(int(row["id"]), row["text"]) for row in output] == list(
            enumerate(texts)
        )
        if options.unbroken:
            write_table(unbroken, texts)
            runs["Long job, unbroken"] = run(unbroken, options.rows, flags)
            checks["The same bytes as unbroken"] = output_of(unbroken).read_bytes() == output_of(long).read_bytes()

    print("| Run | Rows | Seconds | Rows a second | Peak memory (MB) |\n| --- | --- | --- | --- | --- |")
    for name, (rows, seconds, peak) in runs.items():
        print(f"| {name} | {rows:,} | {seconds:.0f} | {rows / seconds:.1f} | {peak / 1e6:,.0f} |")
    base = runs["Short job"]
    rate = whole.rows / whole.seconds / (base.rows / base.seconds)
    print(
        f"\nLong against short: {rate:.2f} times the rate, {whole.peak_bytes / base.peak_bytes:.2f} times the memory."
    )
    print("Statuses:", dict(Counter(row["status"] for row in output)))
    for name, holds in checks.items():
        print(f"{name}: {'yes' if holds else 'NO'}")
    sys.exit(not all(checks.values()))


if __name__ == "__main__":
    main()
