"""A job for the analysis pool's process, which imports this file and so little else."""

import os
import time

from audit.service.analysis_pool import Analysis


def wait_for_release(home, _question):
    (home.folder / "started").touch()
    while not (home.folder / "released").exists():
        time.sleep(0.01)
    return Analysis(None, {"pid": os.getpid()}, None)
