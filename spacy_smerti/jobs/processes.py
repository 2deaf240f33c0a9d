"""Running batches in several processes of this machine.

Each has a pipe of its own. In the standard pools they share one, and a worker that is killed while writing to it can
hang the rest.
"""

import logging
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any

from ..core.errors import SmertiError
from .batches import Batch, Done, Work

logger = logging.getLogger(__name__)

# A batch that kills this many workers in a row is the cause, not a bystander.
MAX_ATTEMPTS = 3
# Batches read ahead for each worker: more ride out a slow batch, and hold more rows in memory.
_READ_AHEAD = 2


def in_processes(work: Work, batches: Iterable[Batch], *, count: int) -> Generator[Done, None, None]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = [_Worker(work, threads=max(1, cores // count)) for _ in range(count)]
    idle: SimpleQueue[_Worker] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def run(batch: Batch) -> Done:
        worker = idle.get()
        try:
            return worker.run(batch)
        finally:
            idle.put(worker)

    pending: deque[Future[Done]] = deque()
    with ThreadPoolExecutor(count) as threads:
        try:
            for batch in batches:
                pending.append(threads.submit(run, batch))
                while pending and (pending[0].done() or len(pending) > _READ_AHEAD * count):
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for worker in workers:
                worker.stop()


def run_catching(work: Work, batch: Batch) -> Done | SmertiError:
    """An error that is meant for the user travels back as a value, free of the worker's traceback."""
    try:
        return work(batch)
    except SmertiError as error:
        return SmertiError(str(error))


def deadly_batch_error(batch: Batch) -> SmertiError:
    return SmertiError(
        f"{MAX_ATTEMPTS} workers in a row died on the rows from line {batch.items[0].row.line}, "
        "perhaps for lack of memory. Run the same command with --resume and fewer --workers."
    )


class _Worker:
    """A process that starts at its first batch, and again whenever it has died."""

    def __init__(self, work: Work, threads: int) -> None:
        self._arguments = (work, threads)
        self._process: Any = None
        self._is_stopped = False
        self._lock = threading.Lock()

    def run(self, batch: Batch) -> Done:
        for _ in range(MAX_ATTEMPTS):
            try:
                connection = self._connect()
                connection.send(batch)
                answer = connection.recv()
            except (EOFError, OSError):
                self._bury()
                continue
            if isinstance(answer, SmertiError):
                raise answer
            return answer
        raise deadly_batch_error(batch)

    def stop(self) -> None:
        with self._lock:
            self._is_stopped = True
            if self._process is not None:
                self._process.terminate()
                self._process.join()

    def _connect(self) -> Connection:
        with self._lock:
            if self._is_stopped:
                raise SmertiError("The job has stopped.")
            if self._process is None:
                # Forking can hang once PyTorch has started its threads.
                context = multiprocessing.get_context("spawn")
                self._connection, theirs = context.Pipe()
                with theirs:
                    process = context.Process(target=_serve, args=(theirs, *self._arguments))
                    process.start()
                self._process = process
            return self._connection

    def _bury(self) -> None:
        with self._lock:
            if self._process is not None and not self._is_stopped:
                self._process.kill()
                self._process.join()
                self._connection.close()
                logger.warning("A worker died with exit code %s; its rows go to a new one.", self._process.exitcode)
                self._process = None


def _serve(connection: Connection, work: Work, threads: int) -> None:
    # Ctrl-C reaches every process of the terminal, and is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Standard output is the parent's, and holds results only.
    os.dup2(2, 1)
    os.environ.setdefault("OMP_NUM_THREADS", str(threads))
    with suppress(EOFError, ConnectionError):
        while True:
            connection.send(run_catching(work, connection.recv()))
