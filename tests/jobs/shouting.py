"""A task with no model, which upper-cases each text, and a command that runs it as `smerti replace` runs its own.

Each result names its place in its batch, so a batch that is cut differently gives different bytes. A text
"die once" or "die always" kills the process that meets it, and each load adds a line to the files "loads" and "gpus".
"""

import argparse
import contextlib
import os
import signal
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from spacy_smerti.cli.files import add_file_options, run_file
from spacy_smerti.core.edits import Edit
from spacy_smerti.core.errors import SmertiError
from spacy_smerti.jobs.task import Task
from spacy_smerti.jobs.task_kinds import REWRITING, Outcome

SHOUTING = REWRITING._replace(columns=("loud", "place", "status"), goal_column="goal", last_columns=("smerti_score",))


@dataclass(frozen=True)
class Shouting(Task):
    folder: Path = Path()

    def load(self, *, needs_goal, keep_docs):
        with (self.folder / "loads").open("a") as loads:
            loads.write(f"{os.getpid()}\n")
        with (self.folder / "gpus").open("a") as gpus:
            gpus.write(f"{os.environ.get('CUDA_VISIBLE_DEVICES')}\n")
        self._wait_for_other_workers()
        return self._run

    def _wait_for_other_workers(self):
        """The first worker could take every batch before another starts. The file "workers" says how many to expect."""
        workers = self.folder / "workers"
        deadline = time.monotonic() + 120
        while workers.exists() and time.monotonic() < deadline:
            if len((self.folder / "loads").read_text().split()) >= int(workers.read_text()):
                return
            time.sleep(0.05)

    def _run(self, orders):
        return [[self._shout(text, f"{index}/{len(orders)}")] for index, (text, *_) in enumerate(orders)]

    def _shout(self, text, place):
        if text == "refuse" and not (self.folder / "allowed").exists():
            raise SmertiError("The model refuses.")
        if text == "die always" or (text == "die once" and not (self.folder / "died").exists()):
            (self.folder / "died").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        if text == "kill the job":
            os.kill(os.getppid(), signal.SIGKILL)
        columns = {"loud": text.upper(), "place": place, "status": "ok"}
        return Outcome(text.upper(), "ok", [Edit(0, len(text), text.upper(), "fill")], "loud", columns)


def run(folder, arguments, output, repeats=1):
    parser = argparse.ArgumentParser()
    parser.set_defaults(json=False)
    parser.add_argument("--gpu-id", type=int)
    add_file_options(parser)
    run_file(
        Shouting(SHOUTING, ["loud"] * repeats, folder=folder), parser.parse_args(list(map(str, arguments))), output
    )


def main():
    output = sys.stdout.buffer
    try:
        with contextlib.redirect_stdout(sys.stderr):
            run(Path.cwd(), sys.argv[1:], output)
    except SmertiError as error:
        sys.exit(str(error))
