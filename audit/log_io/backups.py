"""An archive of the whole log, read as a backup."""

import io
from collections.abc import Iterator

from audit.log_io.files import read_archive
from audit.verify.dating import read_cosigned
from audit.verify.mismatch import MismatchError
from audit.verify.receipts import check_receipts
from audit.verify.trust import read_record, with_key_entry
from engine.dealer.restoring import Backup
from engine.errors import InputError
from engine.ledger.cosignatures import Cosignature, claimed_cosignatures
from engine.ledger.documents import Cosigned, Gap
from engine.ledger.keys import Register
from engine.ledger.merkle import Frontier, leaf_hash
from engine.ledger.notes import NoteError, read_note
from engine.ledger.records import Action, Deal, Genesis, Key, Rules
from engine.ledger.signing import Entry


def read_backup(stream: io.BufferedReader, name: str) -> Backup:
    """The backup in a stream, whose entries are read as they are needed."""
    heading, items = read_archive(stream, name)

    def entries() -> Iterator[Entry | Cosignature]:
        register, tree = Register(), Frontier()
        for item in items:
            if isinstance(item, Gap):
                raise InputError(
                    f"{name} holds only a period of the log, so it cannot be restored; use a file "
                    "made by `audit log backup`."
                )
            place = tree.size
            try:
                if isinstance(item, Cosigned):
                    yield from _cosignatures(item, tree)
                    continue
                entry = item.entry()
                register = _vetted(register, entry, place)
            except MismatchError as mismatch:
                raise InputError(
                    f"{name} is damaged at record {place} ({str(mismatch).rstrip('.')}); use "
                    "another backup."
                ) from None
            tree.append(leaf_hash(entry.body))
            yield entry

    try:
        return Backup(read_note(heading.checkpoint), entries())
    except NoteError as error:
        raise InputError(
            f"The checkpoint in {name} is damaged: {error}; use another backup."
        ) from None


def _cosignatures(line: Cosigned, tree: Frontier) -> list[Cosignature]:
    """Only a witness's key can verify these, but they must be of the records before them."""
    note = read_cosigned(line.cosigned)
    if (note.checkpoint.size, note.checkpoint.root) != (tree.size, tree.root()):
        raise MismatchError("A cosigned checkpoint does not match the records before it.")
    return claimed_cosignatures(note)


def _vetted(register: Register, entry: Entry, place: int) -> Register:
    """Restoring checks the tree, but that covers no receipt, and not who vouches for its key."""
    if entry.index != place:
        raise MismatchError(f"Record {entry.index} was found in its place.")
    record = read_record(entry, "It")
    if isinstance(record, Genesis | Key):
        return with_key_entry(register, entry)
    if isinstance(record, Rules):
        return register
    # A deal or an action need not end its transaction.
    if entry.key_id or entry.signature or not isinstance(record, Deal | Action):
        check_receipts(register, [record], [entry], signatures=True)
    return register
