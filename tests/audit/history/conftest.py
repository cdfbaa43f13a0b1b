import pytest

from audit.history.examine import examine_history
from audit.history.request import HistoryRequest
from audit.history.statistics import Statistics
from audit.workers import Workers
from tests.support.histories import write_csv


@pytest.fixture
def examined(tmp_path, monkeypatch):
    """The audit of some rows, or of a file, with the command's options as keywords.

    It gathers no statistics, which need an exact analysis of each game and have their own tests.
    """
    monkeypatch.setattr(Statistics, "of", lambda *_arguments: Statistics())

    def examine(game, rows, **options):
        path = write_csv(tmp_path / "history.csv", rows) if isinstance(rows, list) else rows
        request = HistoryRequest.read(options)
        return examine_history(game, str(path), request, Workers(None, 1), lambda _bytes: None)

    return examine
