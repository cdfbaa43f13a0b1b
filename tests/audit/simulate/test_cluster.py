"""A cluster's workers must run the client's own code."""

import shutil
import subprocess
import sys
from contextlib import contextmanager
from os import environ

import pytest

from audit.simulate import cluster
from engine.errors import UnavailableError
from tests.support.checkout import ROOT

pytestmark = pytest.mark.slow
PATIENCE_SECONDS = 300


@contextmanager
def worker_from(folder, scheduler):
    command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.scheduler_address]
    command += ["--host", "127.0.0.1", "--no-nanny", "--no-dashboard", "--nthreads", "1"]
    command += ["--dashboard-address", "127.0.0.1:0"]
    environment = environ | {"PYTHONPATH": str(folder)}
    with subprocess.Popen(
        command, cwd=folder, env=environment, stderr=subprocess.DEVNULL
    ) as worker:
        try:
            yield
        finally:
            worker.kill()


def test_a_worker_with_altered_code_that_joins_later_runs_no_job(tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed", reason="no Dask; install the cluster extra")
    monkeypatch.setattr(cluster, "_WAIT_SECONDS", PATIENCE_SECONDS)
    for name in cluster._PACKAGES:
        shutil.copytree(ROOT / name, tmp_path / name)
    altered = tmp_path / "audit" / "verdict.py"
    sound = altered.read_bytes()
    altered.write_bytes(sound + b"# altered\n")
    with (
        distributed.LocalCluster(
            n_workers=1,
            processes=False,
            protocol="tcp",
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
        ) as scheduler,
        cluster.workers_for(None, scheduler.scheduler_address) as workers,
    ):
        assert list(workers.map(abs, [-1, -2])) == [1, 2]
        scheduler.scale(0)
        scheduler.sync(scheduler._correct_state)
        with worker_from(tmp_path, scheduler):
            for _ in range(2):
                with pytest.raises(UnavailableError, match="another build"):
                    list(workers.map(abs, [-1]))
                altered.write_bytes(sound)  # too late: the altered code is loaded
            with (
                pytest.raises(UnavailableError, match="another build"),
                cluster.workers_for(None, scheduler.scheduler_address),
            ):
                pass
