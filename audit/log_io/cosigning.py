"""Has outside witnesses cosign the log's newest checkpoint, and keeps what verifies."""

import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from audit.log_io.exports import newest_checkpoint
from audit.log_io.files import read_witness_key
from audit.log_io.witness_protocol import Answer, add_checkpoint, read_witness_url
from audit.render.figures import timestamp
from audit.verify.dating import TOLERANCE, TOLERANCE_MINUTES
from engine.dealer.custody import read_register
from engine.dealer.sequencer import publish_checkpoint
from engine.errors import InputError, UnavailableError
from engine.home import Home
from engine.ledger.cosignatures import Cosignature, WitnessKey
from engine.ledger.merkle import prove_consistency
from engine.ledger.notes import Note, NoteError, read_note, verifier_key
from engine.ledger.signing import SignatureError
from engine.schema import quoted
from engine.store.database import Database
from engine.store.reading import Reader

_MOST_TRIES = 5  # other processes of this log may be moving the witness on
_LOCK = "cutcard/cosignatures"
_AFTER_A_CONFLICT = (
    "Either this database is an older or altered copy, or another copy of the log is dealing with "
    "the same keys. Stop any other copy, and put the right database back. If it is lost, run "
    "`audit log restore --in-place` and have the witness add the new origin."
)


class DisputedError(UnavailableError):
    """The witness has seen a history of this log that the database does not hold."""


@dataclass(frozen=True)
class Witness:
    """Where a witness takes checkpoints, and the key that it must answer with."""

    url: str
    key: WitnessKey


@dataclass(frozen=True)
class Outcome:
    """What came of asking one witness. A cosignature can come with a problem: a doubtful time."""

    witness: Witness
    cosignature: Cosignature | None = None
    problem: str | None = None
    is_disputed: bool = False

    def sentence(self) -> str:
        """The outcome in words."""
        name = self.witness.key.name
        if self.cosignature is None:
            return f"{name} did not cosign. {self.problem}"
        size, time = self.cosignature.checkpoint.size, timestamp(self.cosignature.time)
        return f"{name} cosigned {size:,} records at {time}. {self.problem or ''}".rstrip()

    def json(self) -> dict[str, object]:
        kept = self.cosignature
        return {
            "name": self.witness.key.name,
            "url": self.witness.url,
            "cosigned": kept is not None,
            "size": kept and kept.checkpoint.size,
            "witnessed_at": kept and timestamp(kept.time),
            "problem": self.problem,
        }


def read_witnesses(urls: Sequence[str], keys: Sequence[str]) -> tuple[Witness, ...]:
    """The witnesses that --witness and --witness-key name, paired in the order given."""
    if len(urls) != len(keys):
        raise InputError(
            f"Each --witness needs one --witness-key, in the same order, but there are {len(urls)} "
            f"of --witness and {len(keys)} of --witness-key."
        )
    witnesses = tuple(map(Witness, map(read_witness_url, urls), map(read_witness_key, keys)))
    if len({each.key for each in witnesses}) < len(witnesses):
        raise InputError("Two witnesses have the same --witness-key; give each witness once.")
    return witnesses


def cosign_all(home: Home, witnesses: Sequence[Witness], clock: Callable[[], int]) -> list[Outcome]:
    """Sign a fresh checkpoint, and ask all the witnesses at once."""
    Database.for_reading(home).close()
    if not home.holds_signing_keys:
        raise InputError(
            "A witness must be sent a freshly signed checkpoint, and this home folder has no key "
            "to sign one; run this with CUTCARD_HOME set to the dealer's folder."
        )
    with Database.for_writing(home) as database, ThreadPoolExecutor(len(witnesses)) as threads:
        publish_checkpoint(database, home)
        return list(threads.map(partial(cosign, database, clock=clock), witnesses))


def cosign(database: Database, witness: Witness, clock: Callable[[], int]) -> Outcome:
    """Offer the newest checkpoint to one witness. No transaction is open while it is waited for.

    The checkpoint must be fresh: the records that a stale one leaves out would seem backdated.
    """
    try:
        cosignature = _ask(database, witness)
        with database.writing() as log:
            log.lock([_LOCK])
            log.cosignatures.add(cosignature)
    except UnavailableError as error:
        return Outcome(witness, None, str(error), isinstance(error, DisputedError))
    # It is kept even so: if the dealer's clock is the wrong one, this is the evidence.
    return Outcome(witness, cosignature, doubt_about_time(cosignature.time, clock()))


def doubt_about_time(witness_time: int, now: int) -> str | None:
    """A warning if a witness's time, just given, is too far from this machine's."""
    if abs(witness_time - now) <= TOLERANCE:
        return None
    return (
        f"Its clock said {timestamp(witness_time)} when this machine's said {timestamp(now)}. "
        f"Records fail a check against this witness if the two differ by more than "
        f"{TOLERANCE_MINUTES} minutes; find out which clock is wrong."
    )


def _ask(database: Database, witness: Witness) -> Cosignature:
    with database.reading() as log:
        old_size = _size_last_cosigned(log, witness.key)
    for _ in range(_MOST_TRIES):
        # Read again each time, or a witness that another process has moved on would seem ahead.
        with database.reading() as log:
            note = newest_checkpoint(log)
            if old_size > note.checkpoint.size:
                raise DisputedError(
                    f"It has seen {old_size:,} records of this log, but the database has only "
                    f"{note.checkpoint.size:,}. {_AFTER_A_CONFLICT}"
                )
            proof = prove_consistency(log.tree.hash_of, old_size, note.checkpoint.size)
            log_key = _key_that_signed(log, note)
        answer = add_checkpoint(witness.url, old_size, proof, note.text)
        if answer.status == 200:
            return _cosignature_in(answer, note, witness.key)
        its_size = re.fullmatch(r"([0-9]{1,20})\n?", answer.text) if answer.status == 409 else None
        if its_size is None or int(its_size[1]) == old_size:
            raise _refusal(answer, old_size, note.checkpoint.origin, log_key)
        old_size = int(its_size[1])
    raise UnavailableError(
        f"It reported a different number of records at each of {_MOST_TRIES} tries; try again."
    )


def _size_last_cosigned(log: Reader, key: WitnessKey) -> int:
    """Where the witness probably stands. A restore starts a new origin, which it has not seen."""
    newest, current = log.cosignatures.newest(key.witness), newest_checkpoint(log).checkpoint
    is_current = newest and newest.note.startswith(f"{current.origin}\n")
    return min(newest.size, current.size) if newest and is_current else 0


def _key_that_signed(log: Reader, note: Note) -> str:
    for key in read_register(log).for_purpose("checkpoint").values():
        if note.is_signed_by(key.public_key):
            return verifier_key(note.checkpoint.origin, key.public_key)
    raise UnavailableError(
        "The log's newest checkpoint was not signed by any of its keys; run `audit log verify` to "
        "see what is wrong."
    )


def _cosignature_in(answer: Answer, sent: Note, key: WitnessKey) -> Cosignature:
    try:
        found = key.cosignatures_on(read_note(f"{sent.checkpoint.text()}\n{answer.text}"))
    except NoteError:
        raise UnavailableError(
            f"Its reply, {quoted(answer.text)}, is not a cosignature; check its address."
        ) from None
    except SignatureError:
        raise UnavailableError(
            "Its cosignature does not verify for the checkpoint that was sent, so it was not "
            "kept; tell the witness's operator."
        ) from None
    if not found:
        raise UnavailableError(
            f"It signed with a key other than {key.witness}, so nothing was kept; check "
            "--witness-key with the witness's operator."
        )
    return found[0]


def _refusal(answer: Answer, old_size: int, origin: str, log_key: str) -> UnavailableError:
    match answer.status:
        case 403:
            return UnavailableError(
                "It does not know the log's checkpoint key, as happens after a key rotation. "
                f"Ask its operator to add the key {log_key} for the origin {origin}."
            )
        case 404:
            return UnavailableError(
                "It does not know this log, as happens at first and after a restore; or its "
                f"address is wrong. Ask its operator to add the origin {origin} with the key "
                f"{log_key} to the logs that it follows."
            )
        case 409 | 422:
            return DisputedError(
                f"It says that the first {old_size:,} records of this log are not those that it "
                f"has seen (status {answer.status}). {_AFTER_A_CONFLICT}"
            )
        case 400:
            return UnavailableError(
                "It rejected the request as malformed (status 400, "
                f"{quoted(answer.text.strip())}); check that the address is that of a C2SP witness."
            )
        case status if 300 <= status < 400:
            return UnavailableError(
                f"It redirects (status {status}), and no redirect is followed; ask its operator "
                "for the address to give to --witness."
            )
    return UnavailableError(
        f"It answered with status {answer.status}, {quoted(answer.text.strip())}; try again later."
    )
