"""One pass over a log in the tree's order. It gathers each round's records for replay, and makes
every check that looks across rounds. Only open rounds, and 48 bytes for each other, are held.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime

from msgspec import Struct, field
from msgspec.structs import astuple

from audit.verdict import Verdict
from audit.verify.heading import ENDINGS, RecordHeading, heading_of
from audit.verify.log.clock import LogClock
from audit.verify.log.receipts import ReceiptSearch
from audit.verify.log.result import SEED_MARK_BYTES, Finding, LogResult, Seen
from audit.verify.log.rounds import BatchResult
from audit.verify.log.tree import TreeCheck
from audit.verify.log.witnesses import WitnessCheck, Witnessed
from audit.verify.mismatch import MismatchError
from audit.verify.receipts import check_receipts
from audit.verify.trust import (
    NO_OUTSIDE_KEY,
    check_origin,
    check_root,
    logged_game,
    read_record,
    with_key_entry,
)
from engine.errors import UnsupportedError
from engine.ledger.cosignatures import WitnessKey
from engine.ledger.documents import Cosigned, Leaf
from engine.ledger.keys import Register
from engine.ledger.merkle import leaf_hash, subtrees_covering
from engine.ledger.notes import NoteError, read_note
from engine.ledger.records import Genesis, RoundRecord
from engine.ledger.signing import Entry, PublicKey
from engine.ledger.summary import Filing, filing_of
from rng.commitments import ROUND_ID_BYTES

_NOT_CARRIED = (
    "The round ends in this file, but the file lacks its first records, so it was not replayed; "
    "ask for the period to be exported again with this release of cutcard."
)


class Carried(Struct):
    """All that the checks of later records need to know of earlier ones, but for repeats."""

    register: Register = Register()
    rules: dict[str, Entry] = {}
    unfinished: dict[str, list[Entry]] = {}
    clock: LogClock = field(default_factory=LogClock)
    last_use_of_key: dict[str, tuple[int, str]] = {}
    headless: set[str] = set()  # rounds with a record that no open came before
    open_at_a_restore: set[str] = set()
    backdated: set[str] = set()  # unfinished rounds that have been reported as that
    witnessed: Witnessed = field(default_factory=Witnessed)


class LogScan:
    """The state of one pass over a log. What it finds is reported to a `LogResult`."""

    def __init__(
        self,
        result: LogResult,
        tree: TreeCheck,
        receipts: Sequence[Entry],
        carried: Carried | None = None,
        seen: Seen | None = None,
        witness_keys: Sequence[WitnessKey] = (),
    ) -> None:
        """With `carried` and `seen`, it goes on from where an earlier pass left them."""
        self._result, self._tree = result, tree
        self.carried = carried or Carried()
        self.witnesses = WitnessCheck(result, tree, witness_keys, self.carried.witnessed)
        self._opened, self._seeds = seen or Seen.in_memory()
        self.follows_a_gap = False  # if so, a round's first records may lie in that gap
        self.period_starts = 0  # earlier steps only travel with a file, and do not date it
        self.finished: list[tuple[str, list[Entry]]] = []
        self.on_record: Callable[[Entry], None] = lambda _entry: None
        self._begun_earlier: dict[str, list[Entry]] = {}
        self._receipts = ReceiptSearch(receipts)
        for round_id, entries in self.carried.unfinished.items():
            for entry in entries:
                self._receipts.add(round_id, entry)

    @property
    def register(self) -> Register:
        return self.carried.register

    def add_leaf(
        self, entry: Entry, filing: Filing | None = None, stored: bytes | None = None
    ) -> str | None:
        """Take in a record and add its hash to the tree. Return its round's ID, if it has one."""
        leaf, round_id = leaf_hash(entry.body), self.add_record(entry, filing)
        if stored is not None and stored != leaf:
            self._fail(
                "tree",
                round_id,
                f"Record {entry.index} was changed after it was logged: it no longer matches its "
                "stored hash.",
            )
        self.add_hash(entry.index or 0, leaf)
        return round_id

    def add_line(self, line: Leaf | Cosigned) -> str | None:
        """Take in a record, as `add_leaf` does, or a cosigned checkpoint of the records so far."""
        if isinstance(line, Leaf):
            return self.add_leaf(line.entry())
        self.witnesses.add_cosigned(line.cosigned, self.register)
        return None

    def add_hash(self, index: int, node: bytes, level: int = 0) -> None:
        """Add a leaf's or a subtree's hash to the tree, and report it if it is out of place."""
        if index != self._tree.size:
            self._fail(
                "gaps",
                None,
                f"Record {index} was found where record {self._tree.size} should be, so records "
                "are missing, repeated or out of order.",
            )
            if index < self._tree.size:
                return
            # Stand-ins keep the later records in their places, so one fault is one finding.
            for missing in subtrees_covering(self._tree.size, index):
                self._tree.add(self.register, b"", missing.level)
        self._tree.add(self.register, node, level)

    def add_record(self, entry: Entry, filing: Filing | None) -> str | None:
        """Take in a record, but not into the tree. Return its round's ID, if it has one."""
        heading = heading_of(entry.body)
        self._result.records += 1
        self.on_record(entry)
        self.witnesses.add_record(entry.index, heading)
        round_id = heading.round or (str(filing.round_id) if filing and filing.round_id else None)
        if round_id is None:
            self._add_context(entry, heading, filing)
            return None
        if filing and filing != Filing(heading.type, None, heading.round, heading.seq):
            self._fail(
                "listing",
                round_id,
                f"Step {heading.seq} is filed in the log's search index as {_in_words(filing)}, "
                "which does not match the record.",
            )
        self._add_step(round_id, entry, heading)
        return round_id

    def add_batch(self, batch: BatchResult) -> None:
        """Take in the findings, totals and seed marks of replayed rounds."""
        for finding in batch.findings:
            self._result.report(finding)
        for group, totals in batch.totals:
            self._result.totals[group].add(totals)
        for seed in batch.seeds:
            self._seeds.add(seed)

    def finish(self, root_key: PublicKey | None, complete_before: float) -> None:
        """Make the checks that need the whole pass: of keys, repeats and receipts."""
        result, register = self._result, self.register
        if not register.origins:
            self._fail(
                "keys",
                None,
                "The log's first (genesis) record, which names its root key, is missing.",
            )
        elif root_key is None:
            result.report(Finding("root key", None, NO_OUTSIDE_KEY, Verdict.INSUFFICIENT))
        else:
            with self._reporting("root key"):
                check_root(register, root_key)
        result.origin = register.origin if register.origins else None
        for round_id in sorted(self.carried.headless):
            if _id_bytes(round_id) in self._opened:
                self._fail(
                    "records",
                    round_id,
                    "The round has records from before it was opened or after it ended.",
                )
        for repeated, _first in self._opened.pairs():
            self._fail("records", repeated.hex(), "The round was opened twice.")
        for later, first in self._seeds.pairs():
            other = first[SEED_MARK_BYTES:].hex()
            self._fail(
                "seeds",
                later[SEED_MARK_BYTES:].hex(),
                f"This round reuses a server seed: round {other} had the same seed.",
            )
        self._receipts.report(result, register, complete_before)
        for round_id, entries in self._begun_earlier.items():
            with self._reporting("receipts", round_id):
                logged = [read_record(entry, f"Record {entry.index}") for entry in entries]
                steps = [record for record in logged if isinstance(record, RoundRecord)]
                check_receipts(register, steps, entries, signatures=True)
            if any(heading_of(entry.body).type in ENDINGS for entry in entries):
                result.report(Finding("gaps", round_id, _NOT_CARRIED, Verdict.INSUFFICIENT))

    def check_origins(self) -> None:
        """Report each origin that the root key has signed no key for."""
        for origin in sorted({*self.register.origins}):
            with self._reporting("keys"):
                check_origin(self.register, origin)

    def _add_step(self, round_id: str, entry: Entry, heading: RecordHeading) -> None:
        carried = self.carried
        steps = carried.unfinished.get(round_id)
        self._receipts.add(round_id, entry)
        if steps is None:
            if heading.type != "open":
                carried.headless.add(round_id)
            if self.follows_a_gap and heading.seq:
                self._begun_earlier.setdefault(round_id, []).append(entry)
                return
            steps = carried.unfinished[round_id] = []
            self._result.rounds += 1
        if heading.time and (entry.index is None or entry.index >= self.period_starts):
            self._check_time(round_id, entry, heading.time, steps)
        steps.append(entry)
        # Otherwise a dealer could freeze the rounds that it is losing, or play on a known seed.
        if round_id in carried.open_at_a_restore:
            if heading.type != "frozen":
                self._fail(
                    "records",
                    round_id,
                    "The round went on after a restore of the log, which should have frozen it.",
                )
        elif heading.type == "frozen":
            self._fail("records", round_id, "The round was frozen, but no restore interrupted it.")
        if entry.key_id and entry.index is not None:
            carried.last_use_of_key[entry.key_id] = entry.index, round_id
        if heading.type == "open":
            self._opened.add(_id_bytes(round_id))
            if heading.rules_digest not in carried.rules:
                self._fail(
                    "rules", round_id, "The round's rules were not logged before it was opened."
                )
            if (heading.origin,) != self.register.origins[-1:]:
                self._fail(
                    "round ID",
                    round_id,
                    "The round does not have the log's current origin (its name), so it belongs "
                    "to another log or to the time before a restore.",
                )
        elif heading.type in ENDINGS:
            self.finished.append((round_id, carried.unfinished.pop(round_id)))
            carried.backdated.discard(round_id)

    def _check_time(self, round_id: str, entry: Entry, time: int, earlier: list[Entry]) -> None:
        result, clock = self._result, self.carried.clock
        if clock.is_backdated(time) and round_id not in self.carried.backdated:
            self.carried.backdated.add(round_id)
            detail = (
                f"A record of the round is dated {_utc(time)}, but the log had already reached "
                f"{_utc(clock.settled)}. It was backdated, or a dealer's clock was wrong."
            )
            self._fail("time", round_id, detail)
        # A round never goes back in time, so a step may repeat a time that the clock has left.
        if not earlier or time > heading_of(earlier[-1].body).time:
            clock.read(time, entry.index)
        result.first_time = min(result.first_time or time, time)
        result.last_time = clock.now

    def _check_retirements(self) -> None:
        """A retirement may reach back to records that have been replayed already."""
        uses = self.carried.last_use_of_key
        for name, (index, round_id) in list(uses.items()):
            if (key := self.register.keys.get(name)) and not key.may_sign_record(index):
                self._fail("keys", round_id, f"The key {name} signed records after its retirement.")
                del uses[name]

    def _add_context(self, entry: Entry, heading: RecordHeading, filing: Filing | None) -> None:
        with self._reporting("rules" if heading.type == "rules" else "keys"):
            record = read_record(entry, f"Record {entry.index}")
            if filing and filing != filing_of(record):
                self._fail(
                    "listing",
                    None,
                    f"Record {entry.index} is filed in the log's search index as "
                    f"{_in_words(filing)}, which does not match the record.",
                )
            if heading.type == "rules":
                self.carried.rules = {heading.digest or "": entry} | self.carried.rules
                logged_game(entry, heading.digest or "")
                return
            self.carried.register = with_key_entry(self.register, entry)
            if not isinstance(record, Genesis):
                self._check_retirements()
            elif len(self.register.origins) == 1:
                self.carried.clock.settled = record.time
            else:
                self.carried.open_at_a_restore.update(self.carried.unfinished)
                self._note_restore(record)

    def _note_restore(self, genesis: Genesis) -> None:
        note = (
            f"After {self._tree.size:,} records the log was restored from a copy, and continued "
            f"under the new origin {genesis.origin}."
        )
        try:
            cited = read_note(genesis.previous).checkpoint if genesis.previous else None
            newest = read_note(genesis.newest_known).checkpoint if genesis.newest_known else None
        except NoteError as error:
            raise MismatchError(
                f"The genesis record of a restore refers to a malformed checkpoint: {error}."
            ) from None
        if cited and (
            cited.size > self._tree.size
            or (cited.size == self._tree.size and cited.root != self._tree.root())
        ):
            raise MismatchError(
                "The genesis record of a restore refers to a checkpoint that does not match the "
                "records before it."
            )
        if newest:
            note += f" Records were lost: the log had reached at least {newest.size:,} records."
        self._result.notes.append(note)

    @contextmanager
    def _reporting(self, check: str, round_id: str | None = None) -> Iterator[None]:
        try:
            yield
        except MismatchError as mismatch:
            self._fail(check, round_id, str(mismatch))
        except UnsupportedError as newer:
            self._result.report(Finding(check, round_id, str(newer), Verdict.INSUFFICIENT))

    def _fail(self, check: str, round_id: str | None, detail: str) -> None:
        self._result.report(Finding(check, round_id, detail))


def _in_words(filing: Filing) -> str:
    columns = zip(("type", "name", "round", "step"), astuple(filing), strict=True)
    return ", ".join(f"{name} {value!r}" for name, value in columns if value is not None)


def _utc(time: int) -> str:
    return f"{datetime.fromtimestamp(time // 1000, UTC):%Y-%m-%d %H:%M:%S} UTC"


def _id_bytes(round_id: str) -> bytes:
    try:
        return bytes.fromhex(round_id).ljust(ROUND_ID_BYTES)[:ROUND_ID_BYTES]
    except ValueError:  # replay reports an ID that is not one
        return round_id.encode().ljust(ROUND_ID_BYTES)[:ROUND_ID_BYTES]
