"""Restoring a log: carrying on from an older copy of it.

The copy may lack the endings of rounds whose seeds have since been revealed, and a whole home
folder can be rolled back with no checkpoint left to show it. So restoring freezes every open round,
and gives the log a new origin and new keys. The old records stay, as the first leaves of the new
tree.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from msgspec.structs import replace

from engine.dealer.custody import active_signer, read_own, read_register, start_origin
from engine.dealer.keyring import Keyring
from engine.dealer.sequencer import holds_tree, lost_checkpoint, publish_checkpoint
from engine.errors import InputError
from engine.home import Home
from engine.ledger import records
from engine.ledger.cosignatures import Cosignature
from engine.ledger.merkle import leaf_hash
from engine.ledger.notes import Note
from engine.ledger.records import Close, Frozen, Open, RoundRecord, Rules, Void
from engine.ledger.signing import Entry, Signer, sign_receipt
from engine.ledger.summary import RoundSummary, summarise
from engine.store.database import Database
from engine.store.reading import RoundFilter
from engine.store.writing import Writer
from rng.commitments import seed_fingerprint

_RECORDS_AT_ONCE = 5_000


@dataclass(frozen=True)
class Backup:
    """A log's records and cosignatures in order, with the checkpoint that covers them."""

    checkpoint: Note
    entries: Iterable[Entry | Cosignature]


@dataclass(frozen=True)
class Restored:
    """What a restore left: the new origin, the number of records kept, and the frozen rounds."""

    origin: str
    records: int
    frozen: list[str]
    newest_known: Note | None  # a checkpoint whose records the restored log does not all hold


def restore(home: Home, root: Signer, now: int, backup: Backup | None) -> Restored:
    """Load a backup into an empty database. With no backup, carry on from the database as it is."""
    keyring = Keyring(home)
    with Database.for_writing(home) as database:
        with database.writing(alone=True) as log:
            if bool(log.key_entries()) == bool(backup):
                raise InputError(
                    (
                        f"{database.name} already holds a log, and a backup can only be loaded "
                        "into an empty database. Move that log away first, or carry on from it "
                        "with --in-place and no file."
                    )
                    if backup
                    else (
                        f"{database.name} holds no log to carry on from; name a backup file to "
                        "load into it."
                    )
                )
            if backup:
                _load(log, backup)
            lost = [lost_checkpoint(log, path) for path in (home.checkpoint, home.witnessed)]
            newest = max(filter(None, lost), key=lambda note: note.checkpoint.size, default=None)
            size, previous = log.tree.drain_outbox(), log.tree.newest_checkpoint()
            start_origin(log, keyring, root, now, previous, newest.text if newest else None)
            register = read_register(log)
            frozen = _freeze_open_rounds(log, active_signer(register, keyring, "receipt"), now)
        keyring.keep_seal_check(keyring.sealer())  # with no round open, any seal key will do
        publish_checkpoint(database, home)
    return Restored(register.origin, size, frozen, newest)


def _load(log: Writer, backup: Backup) -> None:
    game_ids: dict[str, str] = {}
    unfinished: dict[str, list[RoundRecord]] = {}

    def listing(steps: list[RoundRecord]) -> tuple[RoundSummary, bytes | None]:
        opened, last = steps[0], steps[-1]
        if not isinstance(opened, Open) or opened.rules_digest not in game_ids:
            raise InputError(
                "The backup holds a broken round, so it was not restored; `audit log verify FILE` "
                "shows which round."
            )
        is_revealed = isinstance(last, Close | Void)
        seed = bytes.fromhex(getattr(last, "server_seed", ""))
        summary = summarise(game_ids[opened.rules_digest], opened, steps[1:])
        return summary, seed_fingerprint(seed) if is_revealed else None

    entries = _keeping_cosignatures(log, backup.entries)
    while batch := [(read_own(each.body), each) for each in islice(entries, _RECORDS_AT_ONCE)]:
        finished = []
        for record, _entry in batch:
            if isinstance(record, Rules):
                game_ids[record.digest] = str(record.document.get("game"))
            elif isinstance(record, RoundRecord):
                unfinished.setdefault(record.round, []).append(record)
                if records.status_after(record) != "open":
                    finished.append(listing(unfinished.pop(record.round)))
        log.append(batch)
        log.add_rounds(finished)
    log.add_rounds([listing(steps) for steps in unfinished.values()])

    checkpoint = backup.checkpoint.checkpoint
    if log.tree.drain_outbox() != checkpoint.size or not holds_tree(log, checkpoint):
        raise InputError(
            "The backup's records do not match its signed checkpoint, so it is damaged or "
            "incomplete; use another backup."
        )
    if not read_register(log).has_signed(backup.checkpoint):
        raise InputError(
            "The backup's checkpoint was not signed by its log's key; use another backup."
        )
    log.tree.add_checkpoint(checkpoint.size, backup.checkpoint.text)


def _keeping_cosignatures(log: Writer, items: Iterable[Entry | Cosignature]) -> Iterator[Entry]:
    for item in items:
        if isinstance(item, Cosignature):
            log.cosignatures.add(item)
        else:
            yield item


def _freeze_open_rounds(log: Writer, signer: Signer, now: int) -> list[str]:
    still_open = list(log.search(RoundFilter(status="open"), oldest_first=True))
    for summary in still_open:
        entries = log.entries([summary.round_id])[summary.round_id]
        record = Frozen(
            round=summary.round_id,
            seq=len(entries),
            prev=leaf_hash(entries[-1].body).hex(),
            time=max(now, read_own(entries[-1].body).time),
        )
        log.append([(record, sign_receipt(signer, records.encode(record)))])
        log.update_rounds([replace(summary, status="frozen")])
        log.drop_seeds([summary.round_id])
    return [summary.round_id for summary in still_open]
