"""Running batches on a Ray cluster. Only this process touches the files, so the nodes need share none."""

import logging
import pickle
from collections import Counter
from collections.abc import Generator, Iterable
from typing import Any

from ..core.errors import SmertiError
from .batches import MAX_ATTEMPTS, Batch, Done, Work, deadly_batch_error
from .ray_cluster import LOCAL, connected

logger = logging.getLogger(__name__)


def on_ray(
    work: Work, batches: Iterable[Batch], *, address: str, count: int | None, use_gpu: bool
) -> Generator[Done, None, None]:
    gpus = count_gpus() if use_gpu and address == LOCAL else 0
    with connected(address, count or gpus or 1, gpus) as ray:
        import pyarrow
        from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

        count = _count_workers(ray, address, count, use_gpu)
        _configure(ray.data.DataContext.get_current())
        # One batch is one row of one block, so Ray never cuts the batches anew. The blocks wait in Ray's store.
        blocks = [ray.put(pyarrow.table({"batch": [pickle.dumps(batch)]})) for batch in batches]
        if not blocks:
            return
        # On this node, the only one that the job can't outlive.
        here = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=False)
        attempts = ray.remote(num_cpus=0, scheduling_strategy=here)(_Attempts).remote()
        dataset = ray.data.from_arrow_refs(blocks).map_batches(
            _Actor,
            fn_constructor_args=[work, attempts],
            batch_size=1,
            batch_format="pyarrow",
            compute=ray.data.ActorPoolStrategy(size=min(count, len(blocks))),
            num_cpus=1,
            num_gpus=int(use_gpu),
        )
        try:
            for row in dataset.iter_rows():
                answer = pickle.loads(row["done"])
                if isinstance(answer, SmertiError):
                    raise answer
                yield answer
        except ray.exceptions.RayError as error:
            raise SmertiError(
                f"The job failed on Ray: {str(error).strip().splitlines()[-1]} Check that every node has this "
                "version of spacy-smerti, the pipeline and enough memory; then run the command with --resume."
            ) from error


def count_gpus() -> int:
    # Not at the top: each of Ray's processes imports this module, and most never need torch.
    from ..models.devices import count_cuda_devices

    return count_cuda_devices()


def _count_workers(ray: Any, address: str, asked: int | None, use_gpu: bool) -> int:
    resource = "GPU" if use_gpu else "CPU"
    available = int(ray.cluster_resources().get(resource, 0))
    count = asked or max(1, available if use_gpu else sum(node["Alive"] for node in ray.nodes()))
    if count > available:
        shortage = f"Each worker needs a {resource}: {count} are needed, and Ray has {available}."
        if address == LOCAL:
            raise SmertiError(f"{shortage} Ask for fewer --workers, or drop --gpu-id.")
        logger.warning("%s Waiting for the cluster to grow.", shortage)
    return count


def _configure(context: Any) -> None:
    context.execution_options.preserve_order = True
    context.enable_progress_bars = False
    context.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.ERROR)


class _Attempts:
    """Ray Data gives a dead worker's batch to another without end, so a batch that kills them all is counted here."""

    def __init__(self) -> None:
        self._counts: Counter[int] = Counter()

    def begin(self, first_row: int) -> int:
        self._counts[first_row] += 1
        return self._counts[first_row]


class _Actor:
    def __init__(self, work: Work, attempts: Any) -> None:
        self._work = work
        self._attempts = attempts

    def __call__(self, block: Any) -> Any:
        import pyarrow

        answers = [self._run(pickle.loads(batch)) for batch in block["batch"].to_pylist()]
        return pyarrow.table({"done": [pickle.dumps(answer) for answer in answers]})

    def _run(self, batch: Batch) -> Done | SmertiError:
        import ray

        if ray.get(self._attempts.begin.remote(batch.items[0].number)) > MAX_ATTEMPTS:
            return deadly_batch_error(batch)
        try:
            return self._work(batch)
        except SmertiError as error:
            # It is meant for the user, so it travels back as a value, free of the worker's traceback.
            return type(error)(str(error))
