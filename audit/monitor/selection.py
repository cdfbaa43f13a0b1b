"""Finds the rounds to be monitored in the records themselves, and accounts for all the others.

Nothing signs the `rounds` table, so it selects nothing: it is only compared with the records.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec.structs import replace

from audit.monitor.result import Accounting
from audit.monitor.signed_tree import every_record, signed_roots
from audit.verdict import Verdict
from audit.verify.log.result import Finding
from audit.verify.mismatch import MismatchError, require_equal
from audit.verify.receipts import check_own_receipt, is_covered
from audit.verify.trust import NO_OUTSIDE_KEY, check_root, establish_trust, logged_game
from engine.errors import UnsupportedError
from engine.ledger.keys import Register
from engine.ledger.notes import ROOT_KEY_NAME, Note, verifier_key
from engine.ledger.records import Hex16
from engine.ledger.signing import Entry, PublicKey
from engine.ledger.summary import Filing
from engine.store.reading import Reader, RoundFilter

_ID_BYTES = 16
_LISTINGS_AT_ONCE = 2_000
_STATUS_AFTER = {"close": "closed", "void": "void", "frozen": "frozen"}


class Version(NamedTuple):
    """One version of a game's rules."""

    game: str
    rules_digest: str


class RoundIds:
    """Round IDs, packed so that a million take 24 MB, and given back in the order of opening.

    When a round ends depends on its cards. In that order neighbours would be alike, and tests that
    compare one round's cards with the next would fail a fair generator.
    """

    def __init__(self) -> None:
        self._packed, self._opened_at = bytearray(), array("q")

    def __len__(self) -> int:
        return len(self._opened_at)

    def add(self, round_id: str, opened_at: int) -> None:
        """Add a round, with the place of its first record in the log."""
        self._packed += bytes.fromhex(round_id)
        self._opened_at.append(opened_at)

    def in_batches(self, size: int) -> Iterator[list[str]]:
        ids = np.frombuffer(self._packed, np.uint8).reshape(-1, _ID_BYTES)
        order = np.argsort(self._opened_at)
        for start in range(0, len(order), size):
            yield ids[order[start : start + size]].tobytes().hex(" ", _ID_BYTES).split()


@dataclass
class Selection:
    """The finished rounds to be monitored, and the rest."""

    mode: str
    register: Register
    accounting: Accounting
    versions: dict[Version, RoundIds] = field(default_factory=lambda: defaultdict(RoundIds))
    left_out: Counter[str] = field(default_factory=Counter)  # of the period's rounds, by why
    has_real_rounds: bool = False  # anywhere in the log

    @property
    def rounds(self) -> int:
        return sum(map(len, self.versions.values()))


def select(
    log: Reader, wanted: RoundFilter, root_key: PublicKey | None, kept: Note | None
) -> Selection:
    """Select the closed rounds of a period, a mode and perhaps a game, from the whole log.

    Unless a mode is given it takes real rounds, or demo ones if the log holds no real one.
    `root_key` and the checkpoint `kept` come from outside the database, and were read before it.
    """
    is_listed_real = any(log.search(RoundFilter(mode="real"), limit=1))
    mode = wanted.mode or ("real" if is_listed_real else "demo")
    selection = _select(log, replace(wanted, mode=mode), root_key, kept)
    if not wanted.mode and selection.has_real_rounds and not is_listed_real:
        return _select(log, replace(wanted, mode="real"), root_key, kept)
    return selection


def _select(
    log: Reader, wanted: RoundFilter, root_key: PublicKey | None, kept: Note | None
) -> Selection:
    assert wanted.mode
    accounting = Accounting(verifier_key(ROOT_KEY_NAME, root_key) if root_key else None)
    try:
        register = establish_trust(log.key_entries())
        if root_key:
            check_root(register, root_key)
    except MismatchError as mismatch:
        accounting.report(Finding("keys", None, str(mismatch)))
        return Selection(wanted.mode, Register(), accounting)
    if root_key is None:
        accounting.report(Finding("root key", None, NO_OUTSIDE_KEY, Verdict.INSUFFICIENT))

    own = kept.text if kept and kept.checkpoint.origin == register.origin else None
    notes = [note for note in (log.tree.newest_checkpoint(), own) if note is not None]
    roots = signed_roots(register, notes, accounting.report)
    accounting.signed_size = max((size for size, _root in roots), default=0)
    selection = _Sorter(log, wanted, Selection(wanted.mode, register, accounting)).sort(roots)
    if any(each.check == "checkpoint" for each in accounting.findings):
        # The tree vouches for nothing, so only the receipts can show which rounds were changed.
        accounting.signed_size = 0
        selection = _Sorter(log, wanted, Selection(wanted.mode, register, accounting)).sort(roots)
    return selection


class _Heading(msgspec.Struct, frozen=True):
    """The fields that decide whether a record is selected. Replay reads the rest."""

    type: str
    time: int
    round: Hex16 | None = None
    seq: int | None = None
    mode: str = ""
    rules_digest: str = ""


_read_heading = msgspec.json.Decoder(_Heading).decode


class _Round(NamedTuple):
    opened: _Heading
    opened_at: int  # how many records had been read
    first: Entry
    last: Entry


class _Sorter:
    """One pass over the log, which puts each round into the selection or leaves it out."""

    def __init__(self, log: Reader, wanted: RoundFilter, selection: Selection) -> None:
        self._log, self._wanted, self._selection = log, wanted, selection
        self._accounting = selection.accounting
        self._unfinished: dict[str, _Round] = {}
        self._to_compare: dict[str, tuple[str, str]] = {}  # left-out rounds' modes and statuses
        self._version_of = cache(self._read_version)

    def sort(self, roots: set[tuple[int, bytes]]) -> Selection:
        self._accounting.records = 0
        for entry, filing in every_record(self._log, roots, self._accounting.report):
            self._accounting.records += 1
            self._take(entry, filing)
        for round_id, unfinished in self._unfinished.items():
            self._place(round_id, unfinished, "open")
        self._compare_listings()
        for round_id in self._log.listed_without_records():
            self._fail(
                round_id,
                "The round is in the search index, but its records are missing from the log.",
            )
        return self._selection

    def _take(self, entry: Entry, filing: Filing) -> None:
        try:
            heading = _read_heading(entry.body)
        except (ValueError, RecursionError):
            self._fail(filing.round_id, "A record is too damaged to be read.")
            return
        round_id = heading.round
        if (filing.round_id, filing.seq) != (round_id, heading.seq):
            self._fail(
                round_id or filing.round_id,
                "A record is stored under a different round or step from the one that it names.",
            )
        if round_id is None:
            return
        if so_far := self._unfinished.pop(round_id, None):
            so_far = _Round(so_far.opened, so_far.opened_at, so_far.first, entry)
        elif heading.type == "open" and heading.seq == 0:
            so_far = _Round(heading, self._accounting.records, entry, entry)
        else:
            self._fail(
                round_id,
                "The round has a record that comes before its opening record, or after its last "
                "one.",
            )
            return
        if status := _STATUS_AFTER.get(heading.type):
            self._place(round_id, so_far, status)
        else:
            self._unfinished[round_id] = so_far

    def _place(self, round_id: str, found: _Round, status: str) -> None:
        opened, wanted, selection = found.opened, self._wanted, self._selection
        selection.has_real_rounds |= opened.mode == "real"
        version = self._version_of(opened.rules_digest)
        is_asked_for = (
            wanted.game in (None, version.game)
            and (wanted.since is None or opened.time >= wanted.since)
            and (wanted.before is None or opened.time < wanted.before)
        )
        if is_asked_for and (opened.mode, status) == (wanted.mode, "closed"):
            selection.versions[version].add(round_id, found.opened_at)
            return
        self._check_reasons(round_id, found)
        if is_asked_for:
            selection.left_out[status if opened.mode == wanted.mode else opened.mode] += 1
            self._to_compare[round_id] = opened.mode, status
            if len(self._to_compare) == _LISTINGS_AT_ONCE:
                self._compare_listings()

    def _check_reasons(self, round_id: str, found: _Round) -> None:
        """Check the first and last records' signatures, since they justify leaving a round out."""
        try:
            for entry in (found.first, found.last):
                if not is_covered(entry, self._accounting.signed_size):
                    check_own_receipt(self._selection.register, entry)
        except MismatchError as mismatch:
            self._fail(round_id, str(mismatch))

    def _compare_listings(self) -> None:
        listings = self._log.summaries(self._to_compare)
        for round_id, (mode, status) in self._to_compare.items():
            try:
                if (listed := listings.get(round_id)) is None:
                    raise MismatchError("The round is missing from the search index.")
                require_equal(
                    "In the search index, the round's mode", listed.mode, mode, "the records give"
                )
                require_equal(
                    "In the search index, the round's status",
                    listed.status,
                    status,
                    "the records give",
                )
            except MismatchError as mismatch:
                self._fail(round_id, str(mismatch))
        self._to_compare.clear()

    def _read_version(self, digest: str) -> Version:
        """Rules that cannot be read might be any game's, so they count as the game asked for."""
        try:
            return Version(logged_game(self._log.rules(digest), digest).id, digest)
        except (MismatchError, UnsupportedError):
            listed = [each.game for each in self._log.search(RoundFilter(rules_digest=digest), 1)]
            return Version(self._wanted.game or str(listed[0] if listed else "unknown"), digest)

    def _fail(self, round_id: str | None, detail: str) -> None:
        self._accounting.report(Finding("records", round_id, detail))
