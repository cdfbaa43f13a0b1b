"""Edits by someone who has the database, but not the keys."""

import sqlite3
from contextlib import closing

import pytest

from engine.ledger.summary import RoundSummary
from tests.support.desk import faults, open_desk

pytestmark = pytest.mark.slow

desk = pytest.fixture(open_desk, name="desk")

LAST_ROUND = "(SELECT round_id FROM records WHERE type = 'close' ORDER BY id DESC LIMIT 1)"
EDITS = {
    **{
        f"UPDATE rounds SET {column} = {value}": f"The search index, column {column}"
        for column in RoundSummary.__struct_fields__[1:]
        for value in ("'other'", "x'ff'", 7)
    },
    "UPDATE rounds SET round_id = 'x' || round_id": "its records are gone",
    "DELETE FROM rounds": "missing from the log's search index",
    "UPDATE records SET type = 'void' WHERE id = 7": "search index as",
    "UPDATE records SET seq = 70 WHERE id = 7": "search index as",
    "UPDATE records SET round_id = x'ff' WHERE id IN (2, 7)": "search index as",
    "UPDATE records SET name = 'other' WHERE id = 2": "search index as",
    "UPDATE records SET body = replace(body, 'p1', 'p2')": "changed after it was logged",
    "UPDATE records SET body = x'ff' WHERE id = 7": "malformed",
    "UPDATE records SET signature = zeroblob(64) WHERE id = 6": "changed after signing",
    "UPDATE records SET key_id = x'ff' WHERE id = 6": "has no signature",
    "UPDATE records SET key_id = 'ab' WHERE id = 2": "only a round's records may have",
    "DELETE FROM records WHERE id = 7": "Record 6 has been deleted",
    "UPDATE leaves SET hash = zeroblob(32) WHERE position = 9": "Record 9 was changed",
    "UPDATE leaves SET position = 1000000000 WHERE position = 9": "where record 9 should",
    "DELETE FROM leaves WHERE position = 9": "kept out of the Merkle tree",
    "DELETE FROM leaves WHERE position > 9": "truncated",
    "UPDATE tree_nodes SET hash = zeroblob(32)": "stored hash of records 0 to 15",
    "DELETE FROM tree_nodes": "stored hash of records 0 to 15",
    "INSERT INTO tree_nodes VALUES (8, 0, zeroblob(32))": "which are not all there",
    "UPDATE checkpoints SET note = replace(note, char(10, 52, 10), char(10, 53, 10))": "not signed",
    "UPDATE checkpoints SET note = x'ff'": "checkpoint is malformed",
    "UPDATE checkpoints SET size = 1000 - size": "out of place",
    "INSERT INTO outbox VALUES (7)": "not a waiting record",
    "INSERT INTO outbox VALUES (7000)": "not a waiting record",
    "DELETE FROM outbox": "kept out of the Merkle tree",
    "INSERT INTO leaves SELECT -record_id, record_id, x'00' FROM outbox": "gaps: Record -",
    f"DELETE FROM records WHERE round_id = {LAST_ROUND}": "its records are gone",
}


@pytest.fixture(autouse=True)
def played(casino):
    """Five rounds under a checkpoint, and one that is still in the outbox."""
    for _ in range(5):
        casino.play()
    casino.dealer.checkpoint()
    casino.play()


def test_each_edit_is_found_and_named(desk, casino):
    assert desk.verify().code == 0
    with (
        closing(sqlite3.connect(casino.home.database)) as live,
        closing(sqlite3.connect("")) as copy,
    ):
        live.backup(copy)
        for statement, named in EDITS.items():
            casino.sql(statement)
            run = desk.verify()
            assert run.code == 1, (statement, run.err)
            assert named in faults(run), statement
            copy.backup(live)
    assert desk.verify().code == 0


def test_a_log_with_no_checkpoint_cannot_be_judged(desk, casino):
    casino.sql("DELETE FROM checkpoints")
    assert desk.verify().code == 3


def test_a_quick_pass_does_not_vouch_for_receipts(desk, casino):
    casino.sql("UPDATE records SET signature = zeroblob(64) WHERE id = 6")
    run = desk.verify("--quick")
    assert run.code == 0
    assert "receipts were not checked" in run.json["conclusion"]
