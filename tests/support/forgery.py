"""Rewrites a log as a dealer with the real keys could: rechained, rehashed and signed again."""

from msgspec.structs import replace

from engine.ledger import records
from engine.ledger.documents import FIRST_VERSION, ArchiveHeading, leaf_of, write_line
from engine.ledger.merkle import Frontier, leaf_hash
from engine.ledger.notes import Checkpoint, sign_checkpoint
from engine.ledger.signing import sign_receipt
from engine.ledger.summary import summarise


def chained(steps, signer):
    """Each step as a record and its signed entry."""
    forged, previous = [], None
    for seq, step in enumerate(steps):
        record = replace(step, seq=seq, prev=previous)
        entry = sign_receipt(signer, records.encode(record))
        forged.append((record, entry))
        previous = leaf_hash(entry.body).hex()
    return forged


def forge(casino, reply, steps, signer=None):
    """The round's new records go to the end of the log. The tree is left as it was."""
    forged = chained(steps, signer or casino.signer("receipt"))
    casino.sql("DELETE FROM records WHERE round_id = :id", id=reply.round_id)
    casino.sql("DELETE FROM outbox WHERE record_id NOT IN (SELECT id FROM records)")
    with casino.dealer.database.writing() as log:
        log.append(forged)
        if isinstance(steps[0], records.Open):
            log.update_rounds([summarise(casino.game.id, steps[0], steps[1:])])


def forge_step(casino, reply, index, **changes):
    steps = casino.records(reply)
    steps[index] = replace(steps[index], **changes)
    forge(casino, reply, steps)


def rewrite_last_step(casino, reply, **changes):
    """The record keeps its place in the log, and is signed again."""
    last = replace(casino.records(reply)[-1], **changes)
    entry = sign_receipt(casino.signer("receipt"), records.encode(last))
    change = "UPDATE records SET body = :body, signature = :signature"
    where = {"id": reply.round_id, "seq": last.seq}
    casino.sql(
        f"{change} WHERE round_id = :id AND seq = :seq",
        body=entry.body,
        signature=entry.signature,
        **where,
    )


def erase(casino, reply):
    for table in ("records", "rounds", "sealed_seeds"):
        casino.sql(f"DELETE FROM {table} WHERE round_id = :id", id=reply.round_id)


def cover_up(casino):
    """Build and sign a new tree of the records as they now are, and destroy the old one."""
    for table in ("leaves", "tree_nodes", "checkpoints", "outbox"):
        casino.sql(f"DELETE FROM {table}")
    casino.sql("INSERT INTO outbox SELECT id FROM records")
    casino.home.checkpoint.unlink()
    casino.dealer.checkpoint()


def logged_entries(casino):
    casino.dealer.checkpoint()
    with casino.dealer.database.reading() as log:
        return [entry for entry, _filing, _hash in log.in_tree_order(0, log.tree.size())]


def signed_archive(casino, entries, signer=None):
    """Any records at all under a sound checkpoint, even those that a database would refuse."""
    tree = Frontier()
    for entry in entries:
        tree.append(leaf_hash(entry.body))
    checkpoint = Checkpoint(casino.dealer.register.origin, tree.size, tree.root())
    note = sign_checkpoint(signer or casino.signer("checkpoint"), checkpoint)
    leaves = [leaf_of(replace(entry, index=index)) for index, entry in enumerate(entries)]
    heading = ArchiveHeading("cutcard-archive", FIRST_VERSION, note, 0, tree.size)
    return b"".join(map(write_line, [heading, *leaves]))
