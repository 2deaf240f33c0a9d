"""Running batches in several processes of this machine."""

import logging
import multiprocessing
import os
import pickle
import signal
import threading
from collections import deque
from collections.abc import Generator, Iterable
from concurrent import futures
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from multiprocessing.connection import Connection, wait
from pathlib import Path
from tempfile import TemporaryDirectory

from .batches import MAX_ATTEMPTS, Batch, Done, Work, deadly_batch_error

logger = logging.getLogger(__name__)

# Batches read ahead for each worker: more ride out a slow batch, and hold more rows in memory.
_READ_AHEAD = 2
_NUDGE_SECONDS = 2
# In a worker, what it does with each batch.
_work: Work


def in_processes(work: Work, batches: Iterable[Batch], *, count: int) -> Generator[Done, None, None]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    # Forking can hang once PyTorch has started its threads.
    context = multiprocessing.get_context("spawn")
    lifeline, our_end = context.Pipe(duplex=False)
    new_pool = partial(ProcessPoolExecutor, count, context, _start, (work, max(1, cores // count), lifeline))
    pool = new_pool()

    def submit(batch: Batch) -> Future[Path]:
        nonlocal pool
        try:
            return pool.submit(_run, batch, folder)
        except BrokenProcessPool:
            logger.warning("A worker died; the unfinished rows go to new ones.")
            pool.shutdown()
            pool = new_pool()
            return submit(batch)

    def result_of(future: Future[Path]) -> Path:
        while not futures.wait([future], _NUDGE_SECONDS).done:
            # The pool misses the death of the worker that it started last, until it is given more work.
            pool.submit(int)
        return future.result()

    def collect(batch: Batch, future: Future[Path]) -> Done:
        # A death fails every batch in the pool. They are tried again one by one, so that only a deadly one is blamed.
        for attempt in range(MAX_ATTEMPTS):
            try:
                path = result_of(submit(batch) if attempt else future)
            except BrokenProcessPool:
                continue
            done = pickle.loads(path.read_bytes())
            path.unlink()
            return done
        raise deadly_batch_error(batch)

    pending: deque[tuple[Batch, Future[Path]]] = deque()
    with TemporaryDirectory() as folder, lifeline:
        try:
            for batch in batches:
                pending.append((batch, submit(batch)))
                while pending and (pending[0][1].done() or len(pending) > _READ_AHEAD * count):
                    yield collect(*pending.popleft())
            while pending:
                yield collect(*pending.popleft())
        finally:
            our_end.close()
            pool.shutdown()


def _start(work: Work, threads: int, lifeline: Connection) -> None:
    global _work
    _work = work
    # Ctrl-C reaches every process of the terminal, and is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Standard output is the parent's, and holds results only.
    os.dup2(2, 1)
    os.environ.setdefault("OMP_NUM_THREADS", str(threads))
    threading.Thread(target=_end_with_job, args=[lifeline], daemon=True).start()


def _end_with_job(lifeline: Connection) -> None:
    """The pool can't stop a busy worker, and its workers outlive a parent that is killed."""
    wait([lifeline])
    os._exit(0)


def _run(batch: Batch, folder: str) -> Path:
    # Through a file: the pool waits for ever if a worker is killed while it sends more than a pipe holds.
    path = Path(folder, str(batch.items[0].number))
    path.write_bytes(pickle.dumps(_work(batch)))
    return path
