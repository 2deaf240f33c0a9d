"""Connecting to Ray, or starting one that keeps to this machine.

Left to its defaults, Ray listens on every interface, finds its own address by routing toward a public DNS server, and
asks the cloud providers' metadata services where it runs, even with usage statistics and the dashboard off.
"""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

from ..core.errors import SmertiError

LOCAL = "local"
_NO_REPORTS = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_DATA_USAGE_DISABLED": "1"}
# Despite its name, this is the switch that keeps every server of a Ray on loopback, on Linux too.
_LOOPBACK_ONLY = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
# Holds the batches that wait. Ray's default is a third of the machine's memory; past the cap it spills to disk.
_OBJECT_STORE_BYTES = 256 * 2**20


@contextmanager
def connected(address: str, workers: int, gpus: int = 0) -> Iterator[Any]:
    """Give the `ray` module, connected. `workers` and `gpus` size a local Ray."""
    if address.startswith("ray://"):
        raise SmertiError("Ray Data can't run over ray://. Run on a node of the cluster, with --ray HOST:PORT or auto.")
    is_loopback = address == LOCAL or urlsplit(f"//{address}").hostname in ("localhost", "127.0.0.1", "::1")
    # Ray reads these as it is imported, and its own processes inherit them.
    with patch.dict(os.environ, _NO_REPORTS | (_LOOPBACK_ONLY if is_loopback else {})):
        ray = _import_ray()
        try:
            if address == LOCAL:
                _start_local(ray, workers, gpus)
            else:
                _join(ray, address)
            yield ray
        finally:
            ray.shutdown()


def _import_ray() -> Any:
    try:
        import ray.data
    except ImportError as error:
        raise SmertiError(f"--ray needs Ray Data ({error}). Install spacy-smerti with its `ray` extra.") from error
    return ray


def _start_local(ray: Any, workers: int, gpus: int = 0) -> None:
    node = getattr(sys.modules.get("ray._private.node"), "Node", None)
    constants = sys.modules.get("ray._private.ray_constants")
    if not hasattr(node, "start_api_server") or getattr(constants, "ENABLE_RAY_CLUSTER", True):
        raise SmertiError(
            f"Ray {ray.__version__} can't be kept to this machine: it was imported earlier, or is of an unknown "
            "version. Use --workers alone, or start Ray yourself and pass its address."
        )
    # The API server is what asks the metadata services. No setting turns it off, and Ray Data doesn't need it.
    with patch.object(node, "start_api_server"):
        ray.init(
            address=LOCAL,
            include_dashboard=False,
            # One more than the workers, for Ray Data's own small tasks.
            num_cpus=workers + 1,
            num_gpus=gpus,
            # Ray would ask a metadata service about any TPU that it found.
            resources={"TPU": 0},
            object_store_memory=_OBJECT_STORE_BYTES,
            logging_level=logging.ERROR,
        )


def _join(ray: Any, address: str) -> None:
    try:
        ray.init(address=address, logging_level=logging.ERROR)
    except (OSError, ValueError, RuntimeError) as error:
        raise SmertiError(
            f"Can't join a Ray cluster at {address}: {error} Run on one of its nodes and give the head's HOST:PORT, "
            "or use --ray local."
        ) from error
