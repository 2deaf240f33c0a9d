"""These start a Ray on loopback, each time in a new process, since Ray reads its network settings on import."""

import importlib.util
import ipaddress
import json
import sys
from pathlib import Path

import pytest

from spacy_smerti import SmertiError

needs_ray = pytest.mark.skipif(not importlib.util.find_spec("ray"), reason="needs the `ray` extra")

# Notes what Ray runs and where it listens, just before it is shut down. It is told of three GPUs.
WATCH = """
import json, pathlib, contextlib
from spacy_smerti.jobs import ray_data
ray_data.count_gpus = lambda: 3
connected = ray_data.connected
@contextlib.contextmanager
def watched(*arguments):
    with connected(*arguments) as ray:
        remote = ray.remote
        def noting(*given, **options):
            if given:
                return remote(*given, **options)
            return lambda made: noted.update({made: options}) or remote(**options)(made)
        ray.remote, noted = noting, {}
        yield ray
        import psutil
        seen = {"commands": [], "addresses": [], "usage": ray._common.usage.usage_lib.usage_stats_enabled()}
        strategy = noted[ray_data._Attempts]["scheduling_strategy"]
        is_pinned = (strategy.node_id, strategy.soft) == (ray.get_runtime_context().get_node_id(), False)
        seen.update(resources=ray.cluster_resources(), is_pinned=is_pinned)
        for process in [psutil.Process(), *psutil.Process().children(recursive=True)]:
            with contextlib.suppress(psutil.Error):
                seen["commands"].append(" ".join(process.cmdline()))
                ends = (end for each in process.net_connections("inet") for end in (each.laddr, each.raddr))
                seen["addresses"] += [end.ip for end in ends if end]
        pathlib.Path("seen.json").write_text(json.dumps(seen))
ray_data.connected = watched
"""


@needs_ray
def test_local_ray_gives_out_gpus_keeps_to_loopback_and_outlives_a_killed_worker(shout, shout_apart, write_table):
    write_table(600, {300: "die once"})
    job = shout_apart("--input", "in.csv", "--ray", "local", "--gpu-id", "0", before=WATCH)
    assert job.returncode == 0, job.stderr
    assert Path("died").exists()
    loads = Path("loads").read_text().split()
    assert len(loads) == len(set(loads)) <= 4
    assert set(Path("gpus").read_text().splitlines()) <= {"0", "1", "2"}
    assert job.stdout == shout("--input", "in.csv").decode()

    seen = json.loads(Path("seen.json").read_text())
    # A CPU for the worker of each GPU, and one to spare.
    assert (seen["resources"]["GPU"], seen["resources"]["CPU"]) == (3, 4)
    assert seen["is_pinned"]
    addresses = [ipaddress.ip_address(address.removeprefix("::ffff:")) for address in seen["addresses"]]
    assert addresses
    assert all(address.is_loopback for address in addresses)
    assert any("gcs_server" in command for command in seen["commands"])
    assert not any("dashboard/dashboard.py" in command for command in seen["commands"])
    assert not seen["usage"]


@needs_ray
def test_a_running_cluster_is_joined_by_address_and_a_deadly_batch_ends_the_job(shout_apart, write_table, tmp_path):
    write_table(70, {68: "die always"})
    start_cluster = """
import subprocess, sys
from spacy_smerti.jobs.ray_cluster import connected
with connected("local", 1) as ray:
    address = ray.get_runtime_context().gcs_address
    assert address.startswith("127.0.0.1:")
    job = subprocess.run([sys.executable, "-c", "import shouting; shouting.main()", *sys.argv[1:], "--ray", address])
sys.exit(job.returncode)
"""
    job = shout_apart("--input", "in.csv", "--output", "out.csv", before=start_cluster)
    assert job.returncode == 1
    assert "3 workers in a row died on the rows from line 130" in job.stderr
    assert json.loads((tmp_path / "out.csv.partial/state.json").read_text())["rows"] == 64


class MockRay:
    """Stands in for the module, and starts nothing."""

    __version__ = "0"

    def __init__(self, resources=None, nodes=0):
        self.cluster_resources = lambda: resources
        self.nodes = lambda: [{"Alive": True}] * nodes + [{"Alive": False}]
        self.inits = []

    def init(self, **options):
        self.inits.append(options)


def test_a_ray_that_cannot_be_confined_is_not_started(monkeypatch):
    from spacy_smerti.jobs.ray_cluster import _start_local

    monkeypatch.delitem(sys.modules, "ray._private.node", raising=False)
    ray = MockRay()
    with pytest.raises(SmertiError, match="can't be kept to this machine"):
        _start_local(ray, 1)
    assert not ray.inits


def test_there_is_a_worker_for_each_node_or_each_gpu():
    from spacy_smerti.jobs.ray_data import _count_workers

    ray = MockRay({"CPU": 48, "GPU": 6}, nodes=3)
    assert _count_workers(ray, "auto", None, use_gpu=False) == 3
    assert _count_workers(ray, "auto", None, use_gpu=True) == 6
    assert _count_workers(ray, "auto", 20, use_gpu=False) == 20
    with pytest.raises(SmertiError, match="Each worker needs a GPU"):
        _count_workers(MockRay({"CPU": 2}, nodes=1), "local", None, use_gpu=True)


def test_without_ray_the_error_names_the_extra(shout, write_table, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    monkeypatch.setitem(sys.modules, "ray.data", None)
    write_table(1)
    with pytest.raises(SmertiError, match="`ray` extra"):
        shout("--input", "in.csv", "--ray", "local")
