"""Take Parquet to Parquet with a stand-in task, and set a long job's peak memory beside that of a short one.

    python benchmarks/parquet_job.py [--rows 200000]

The task upper-cases each text and loads no model, so the figures are those of reading, checkpoints and writing alone.
The short job has a tenth of the rows. Each input is one row group, as pandas writes it.
"""

import argparse
import io
import multiprocessing
import random
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from spacy_smerti import Edit
from spacy_smerti.jobs.runner import Job, in_this_process, run_job
from spacy_smerti.jobs.task import Task
from spacy_smerti.jobs.task_kinds import REWRITING

WORDS_PER_TEXT = 30


@dataclass(frozen=True)
class Shouting(Task):
    def load(self, *, needs_goal, keep_docs):
        return lambda orders: [[self._shout(order.text)] for order in orders]

    def _shout(self, text):
        return self.kind.outcome(text.upper(), "ok", [Edit(0, len(text), text.upper(), "fill")])


def write_input(path: Path, rows: int) -> None:
    chance = random.Random(0)
    words = [f"word{number}" for number in range(10_000)]
    table = {
        "id": pa.array(range(rows), pa.int32()),
        "text": [" ".join(chance.choices(words, k=WORDS_PER_TEXT)) for _ in range(rows)],
        "label": pa.array(chance.choices(["good", "bad"], k=rows)).dictionary_encode(),
        "at": pa.array(range(rows), pa.timestamp("ns", "UTC")),
        "tags": pa.array([[number % 7, 1] for number in range(rows)], pa.list_(pa.int8())),
    }
    pq.write_table(pa.table(table), path, row_group_size=rows)


def run(source: Path, target: Path) -> tuple[float, int]:
    """CPU seconds, and the process's peak memory in bytes."""
    start = time.process_time()
    run_job(
        Job(Shouting(REWRITING, ["loud"]), str(source), str(target)), in_this_process, lambda *_: None, io.BytesIO()
    )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return time.process_time() - start, peak


def is_copied(source: Path, target: Path) -> bool:
    before, after = pq.read_table(source), pq.read_table(target)
    # Row groups may number the same labels differently.
    same = after["label"].to_pylist() == before["label"].to_pylist()
    others = [name for name in before.column_names if name != "label"]
    return same and after.schema.types[:5] == before.schema.types and after.select(others).equals(before.select(others))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=200_000)
    most = parser.parse_args().rows
    print("| Rows | Input (MB) | CPU seconds | Peak memory (MB) | Columns unchanged |\n| --- | --- | --- | --- | --- |")
    # A new process for each step, so that a job's peak is its own.
    pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1)
    with pool, tempfile.TemporaryDirectory() as folder:
        for rows in (most // 10, most):
            source, target = Path(folder, f"{rows}.parquet"), Path(folder, f"{rows}.out.parquet")
            pool.submit(write_input, source, rows).result()
            seconds, peak = pool.submit(run, source, target).result()
            same = "yes" if pool.submit(is_copied, source, target).result() else "NO"
            print(f"| {rows:,} | {source.stat().st_size / 1e6:.0f} | {seconds:.1f} | {peak / 1e6:.0f} | {same} |")


if __name__ == "__main__":
    main()
