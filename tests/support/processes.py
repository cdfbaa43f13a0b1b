"""Other processes: the `audit` command, and forks, which start in a moment with all imported."""

import multiprocessing
import os
import sys
from contextlib import suppress

import pytest

AUDIT = [sys.executable, "-u", "-c", "from audit.cli.main import main; main()"]

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


class Child:
    """Runs `work(tell)`. Close every database first: connections must not cross a fork."""

    def __init__(self, work):
        self._messages, sender = multiprocessing.Pipe(duplex=False)
        forking = multiprocessing.get_context("fork")
        self._process = forking.Process(target=work, args=[sender.send], daemon=True)
        self._process.start()
        sender.close()

    def told(self, exit_code=0):
        """All that it said before it ended."""
        messages = []
        with self._messages, suppress(EOFError, OSError):  # a kill can cut a message short
            while True:
                messages.append(self._messages.recv())
        self._process.join()
        assert self._process.exitcode == exit_code
        return messages
