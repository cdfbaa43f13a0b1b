"""Reading files of draws as `audit rng test` does, and pasting the command that it suggests."""

import hashlib
import shlex

from audit.files.bulk import open_bulk
from audit.randomness.draws.reader import Reader
from audit.randomness.draws.request import Declared, Selection
from audit.randomness.draws.table import open_table
from engine.text import Decoder


def read_file(path, cards=False, **selection):
    """The rows and the notes, for cards or for numbers from 1 to 39."""
    declared = Declared(None, decks=1) if cards else Declared(range(1, 40))
    selection = Selection(**selection)
    with open_bulk(str(path), lambda _count: None) as data:
        table = open_table(data.stream, "data", declared, selection, Decoder())
        reader = Reader(table, declared, selection)
        rows = [row for chunk in reader.chunks() for row in chunk.values.tolist()]
    assert data.sha256() == hashlib.sha256(path.read_bytes()).hexdigest()
    return rows, reader.notes


def suggested(run):
    """The arguments of the command that a refusal ends with."""
    assert (run.code, run.out) == (2, ""), run
    program, *arguments = shlex.split(run.err.splitlines()[-1])
    assert program == "audit", run.err
    return arguments
