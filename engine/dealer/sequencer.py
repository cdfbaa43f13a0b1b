"""Adds records to the Merkle tree, signs checkpoints, and refuses a rolled-back database.

A restored backup could reopen rounds whose seeds are public. So the newest checkpoint is also kept
in a file. Nothing is dealt or signed unless the database holds every record that this checkpoint
covers, and every record that a witness is known to have seen.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.dealer.custody import active_signer, read_register
from engine.dealer.keyring import Keyring
from engine.errors import InputError, UnavailableError
from engine.home import Home, write_durably
from engine.ledger.notes import Checkpoint, Note, NoteError, read_note, sign_checkpoint
from engine.store.database import Database
from engine.store.reading import Reader
from engine.store.writing import Writer

_SEQUENCER = "cutcard/sequencer"


class RolledBackError(UnavailableError):
    """The database lacks records that were once in it."""


def publish_checkpoint(database: Database, home: Home) -> str:
    """Put the waiting records into the tree, and return a signed checkpoint of it.

    Any process may call this: they take turns, and none repeats work that another has done.
    """
    while True:
        with _sequencing(database, home) as log:
            log.tree.drain_outbox()
        # Only a committed tree is signed, so a crash cannot leave two signed trees of one size.
        with _sequencing(database, home) as log:
            # If keys changed in between, the tree lacks the record of the key that would sign it.
            if not log.has_waiting_key():
                return _sign_and_keep(log, home)


def is_published(database: Database, home: Home) -> bool:
    """Whether the home's checkpoint covers every record already. It needs no right to write."""
    with database.reading() as log:
        refuse_if_behind(log, home)
        kept = kept_checkpoint(home.checkpoint)
        if kept is None or kept.text != log.tree.newest_checkpoint():
            return False
        return kept.checkpoint.size == log.tree.size() and not log.tree.has_waiting()


@contextmanager
def _sequencing(database: Database, home: Home) -> Iterator[Writer]:
    with database.writing() as log:
        log.lock([_SEQUENCER])
        refuse_if_behind(log, home)
        yield log


def _sign_and_keep(log: Writer, home: Home) -> str:
    register, size, note = read_register(log), log.tree.size(), log.tree.newest_checkpoint()
    if note is None or _read_stored(note).checkpoint.size < size:
        signer = active_signer(register, Keyring(home), "checkpoint")
        note = sign_checkpoint(signer, Checkpoint(register.origin, size, log.tree.root(size)))
        log.tree.add_checkpoint(size, note)
    kept = kept_checkpoint(home.checkpoint)
    if kept is None or kept.text != note:
        write_durably(home.checkpoint, note.encode())
    return note


def refuse_if_behind(log: Reader, home: Home) -> None:
    """Raise RolledBackError if the log is behind the home's kept or witnessed checkpoint."""
    for path in (home.checkpoint, home.witnessed):
        if note := lost_checkpoint(log, path):
            raise RolledBackError(
                f"The database does not hold the {note.checkpoint.size:,} records that the "
                f"checkpoint in {path} covers, so it is another log or an older copy of this one. "
                "Connect to the right database, or run `audit log restore`."
            )


def lost_checkpoint(log: Reader, path: Path) -> Note | None:
    """The checkpoint in a file, if the log lacks records that it covers.

    If the checkpoint names one of this log's keys but its signature is wrong, the file is damaged.
    That is not evidence that records were lost.
    """
    note = kept_checkpoint(path)
    if note is None or not is_behind(log, note.checkpoint):
        return None
    for key in read_register(log).for_purpose("checkpoint").values():
        if note.claimed_by(key.public_key) and not note.is_signed_by(key.public_key):
            raise _not_a_checkpoint(path, "it was changed after it was signed")
    return note


def keep_witnessed(log: Reader, home: Home, note: Note) -> None:
    """Keep a witness's checkpoint in the home, if it is stronger evidence than the one there.

    Raises InputError unless this log signed it, since otherwise anyone could stop the dealer with a
    forged checkpoint.
    """
    register = read_register(log)
    if not register.has_signed(note):
        raise InputError(
            "The witness's checkpoint was not signed by any checkpoint key of this log; check that "
            "the file comes from a witness of this log."
        )

    def weight(checkpoint: Checkpoint) -> tuple[bool, bool, int]:
        """A checkpoint that shows an undeclared loss of records outranks any larger one."""
        return is_behind(log, checkpoint), checkpoint.origin == register.origin, checkpoint.size

    kept = kept_checkpoint(home.witnessed)
    if kept is None or weight(kept.checkpoint) < weight(note.checkpoint):
        home.make()
        write_durably(home.witnessed, note.text.encode())


def is_behind(log: Reader, checkpoint: Checkpoint) -> bool:
    """Whether the log lacks the checkpoint's tree, with no restore to account for that.

    Records that were lost under an earlier origin have already been declared by the restore.
    """
    return not (holds_tree(log, checkpoint) or checkpoint.origin in read_register(log).origins[:-1])


def holds_tree(log: Reader, checkpoint: Checkpoint) -> bool:
    """Whether the log's first leaves give the checkpoint's root hash."""
    return checkpoint.size <= log.tree.size() and log.tree.root(checkpoint.size) == checkpoint.root


def kept_checkpoint(path: Path) -> Note | None:
    """The checkpoint in a file, or None if there is no file. Its signature is not checked."""
    try:
        return read_note(path.read_bytes().decode(errors="replace"))
    except FileNotFoundError:
        return None
    except OSError as error:
        raise UnavailableError(
            f"Cannot read {path} ({error.strerror}); fix that and try again."
        ) from None
    except NoteError as error:
        raise _not_a_checkpoint(path, str(error)) from None


def _not_a_checkpoint(path: Path, reason: str) -> UnavailableError:
    return UnavailableError(
        f"{path} is not a checkpoint, since {reason}; delete that file and try again, which loses "
        "no record. If the database was also replaced by an older copy, then run `audit log "
        "restore --in-place`."
    )


def _read_stored(note: str) -> Note:
    try:
        return read_note(note)
    except NoteError:
        raise UnavailableError(
            "The log's newest checkpoint is damaged; restore the log from a backup."
        ) from None
