"""What the checks of a log found, and the checks that need all of it: void rates and seeds."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import exp, lgamma, log
from typing import NamedTuple, Protocol

from msgspec import Struct

from audit.verdict import Verdict, worst_of
from engine.ledger.cosignatures import WitnessKey
from rng.commitments import ROUND_ID_BYTES

MOST_FINDINGS_KEPT = 100_000
SEED_MARK_BYTES = 16
_FEWEST_VOIDS_JUDGED = 5
_VOID_RATE_LEVEL = 0.001


class Finding(Struct, frozen=True):
    """A check that failed or could not be decided, with the round that it concerns, if any."""

    check: str
    round_id: str | None
    detail: str
    verdict: Verdict = Verdict.FAIL


class RoundGroup(Struct, frozen=True, order=True):
    """The game, mode and currency by which rounds are totalled."""

    game: str
    mode: str
    currency: str


class Totals(Struct):
    """The number of rounds of each status, and the recomputed money of the closed ones."""

    closed: int = 0
    void: int = 0
    open: int = 0
    frozen: int = 0
    staked: int = 0
    paid: int = 0

    @property
    def rounds(self) -> int:
        return self.closed + self.void + self.open + self.frozen

    def add(self, other: "Totals") -> None:
        for name in self.__struct_fields__:
            setattr(self, name, getattr(self, name) + getattr(other, name))

    def less(self, other: "Totals") -> "Totals":
        return Totals(*(getattr(self, f) - getattr(other, f) for f in self.__struct_fields__))


class RepeatFinder(Protocol):
    """Takes items that start with a key, and tells which keys occur twice. See `Repeats`."""

    def add(self, item: bytes) -> None: ...

    def __contains__(self, key: bytes) -> bool: ...

    def pairs(self) -> Iterator[tuple[bytes, bytes]]: ...


class Seen(NamedTuple):
    """What must never come twice in a log."""

    opened: RepeatFinder  # round IDs
    seeds: RepeatFinder  # each a seed's mark, then its round's ID

    @classmethod
    def in_memory(cls) -> "Seen":
        return cls(
            Repeats(ROUND_ID_BYTES, ROUND_ID_BYTES),
            Repeats(SEED_MARK_BYTES, SEED_MARK_BYTES + ROUND_ID_BYTES),
        )


class Repeats:
    """Finds keys that occur twice, among millions, in a few bytes more than the keys take."""

    def __init__(self, key_bytes: int, item_bytes: int) -> None:
        self._key_bytes, self._item_bytes = key_bytes, item_bytes
        self._buckets: defaultdict[int, bytearray] = defaultdict(bytearray)

    def add(self, item: bytes) -> None:
        """Keep an item of `item_bytes` bytes, which starts with its key."""
        self._buckets[item[0]] += item

    def __contains__(self, key: bytes) -> bool:
        bucket = self._buckets[key[0]]
        at = bucket.find(key)
        while at > 0 and at % self._item_bytes:
            at = bucket.find(key, at + 1)
        return at >= 0

    def pairs(self) -> Iterator[tuple[bytes, bytes]]:
        """Each item whose key has occurred before, with the first such item."""
        for bucket in map(bytes, self._buckets.values()):
            first: dict[bytes, int] = {}
            for at in range(0, len(bucket), self._item_bytes):
                if (earlier := first.setdefault(bucket[at : at + self._key_bytes], at)) != at:
                    size = self._item_bytes
                    yield bucket[at : at + size], bucket[earlier : earlier + size]


class Continuation(Struct, frozen=True):
    """How a run stands to the runs before it."""

    start: int  # the number of records that they had verified
    size: int  # the number verified now
    is_saved: bool
    lapsed: list[Finding]  # earlier judgements that later records have overtaken
    is_paused: bool = False  # whether it stopped short of the log's newest checkpoint
    has_kept_a_fork: bool = False  # whether the state took in that finding, and nothing else


class WitnessSummary(Struct, frozen=True):
    """The size and time of a required witness's latest cosignature, if it has one."""

    key: WitnessKey
    size: int
    time: int | None
    covers_all: bool


@dataclass
class LogResult:
    """What the check of a log covered and found."""

    origin: str | None = None
    records: int = 0
    checkpoint_size: int = 0
    rounds: int = 0
    first_time: int | None = None
    last_time: int = 0
    is_whole: bool = True  # False for a file that holds only a period
    first_gap: int | None = None  # where such a file first leaves records out
    period_end: int = 0
    receipts_checked: bool = True
    totals: defaultdict[RoundGroup, Totals] = field(default_factory=lambda: defaultdict(Totals))
    findings: list[Finding] = field(default_factory=list)
    finding_count: int = 0
    notes: list[str] = field(default_factory=list)
    verdicts: set[Verdict] = field(default_factory=lambda: {Verdict.PASS})
    continuation: Continuation | None = None
    witnesses: list[WitnessSummary] = field(default_factory=list)
    cosignatures_unchecked: bool = False

    def __post_init__(self) -> None:
        self._listed = set(self.findings)
        self.foreign: set[Finding] = set()

    @property
    def size(self) -> int | None:
        """How many records are verified, from the first on. None if a gap comes before them."""
        if self.continuation:
            return self.continuation.size
        if self.first_gap is None:
            return self.checkpoint_size
        return (
            min(self.period_end, self.checkpoint_size)
            if self.first_gap >= self.period_end
            else None
        )

    @property
    def verdict(self) -> Verdict:
        return worst_of(self.verdicts)

    def report(self, finding: Finding, is_foreign: bool = False) -> None:
        """Count a new finding towards the verdict, and keep it unless too many are kept.

        A foreign one is of outside evidence that the log's keys did not sign, so no state keeps it.
        """
        if finding in self._listed:
            return
        self.verdicts.add(finding.verdict)
        self.finding_count += 1
        if len(self.findings) < MOST_FINDINGS_KEPT:
            self.findings.append(finding)
            self._listed.add(finding)
            if is_foreign:
                self.foreign.add(finding)

    def check_void_rates(self, allowed: float) -> None:
        """Report each game whose rate of voids is significantly above `allowed`.

        A dealer can drop a winning deal only by voiding it, so voids must stay rare. If no game of
        a mode is reported, its games are also tested together.
        """
        for mode in sorted({group.mode for group in self.totals}):
            games = [each for each in sorted(self.totals.items()) if each[0].mode == mode]
            high = [(group.game, each) for group, each in games if _voids_too_often(each, allowed)]
            # The dealer names the games, so it could spread its voids thinly over many.
            together = Totals()
            for _group, totals in games:
                together.add(totals)
            if not high and _voids_too_often(together, allowed):
                high = [("all games", together)]
            for game, totals in high:
                voids, rounds = totals.void, totals.rounds
                detail = (
                    f"{voids:,} of {rounds:,} {mode} rounds of {game} were voided "
                    f"({voids / rounds:.1%}), well above the {allowed:.1%} allowed. The dealer may "
                    "be voiding rounds that the player would have won, though that cannot be shown "
                    "for any single round."
                )
                self.report(Finding("void rate", None, detail))


def _voids_too_often(totals: Totals, allowed: float) -> bool:
    voids, rounds = totals.void, totals.rounds
    is_high = voids >= _FEWEST_VOIDS_JUDGED and voids > allowed * rounds
    return is_high and _chance_of_at_least(voids, rounds, allowed) < _VOID_RATE_LEVEL


def _chance_of_at_least(count: int, trials: int, chance: float) -> float:
    """The binomial tail, for a count above the mean, where its terms only fall."""
    if chance == 0:
        return 0.0
    log_ways = lgamma(trials + 1) - lgamma(count + 1) - lgamma(trials - count + 1)
    term = exp(log_ways + count * log(chance) + (trials - count) * log(1 - chance))
    total = 0.0
    while term > 1e-18:
        total += term
        term *= (trials - count) / (count + 1) * chance / (1 - chance)
        count += 1
    return total
