"""What monitoring found, and how it is judged.

The chance of a false alarm is shared out (Bonferroni): equally among the checks that are planned,
then among the games, then among one game's tests as `_SHARES` says.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from audit.luck.frequencies import ObservedOutcome
from audit.luck.line import Line
from audit.luck.mistakes import Mistake
from audit.luck.tally import Tally
from audit.monitor.parts import Part
from audit.monitor.players import PlayerLuck
from audit.stats.battery import Reading
from audit.stats.judgement import Judgement
from audit.verdict import Verdict, worst_of
from audit.verify.log.result import Finding
from engine.money import decimals_of

POINTS_ON_A_CHART = 40
_FINDINGS_KEPT = 20
_SHARES = {"bands": 1 / 2, "players": 1 / 6, "frequencies": 1 / 6, "cards": 1 / 6}


@dataclass(frozen=True)
class MonitorOptions:
    """The period to monitor, how to split it, and the confidence to judge it at."""

    confidence: float = 0.99
    checks: int = 1  # how many runs, such as one a day for a year, share that confidence
    splits: Sequence[str] = ()
    since: int | None = None
    before: int | None = None

    @property
    def level(self) -> float:
        """The chance of a false alarm that one run may have."""
        return (1 - self.confidence) / self.checks


@dataclass(frozen=True)
class Play:
    """What only a log shows: the decisions, the players and the cards."""

    mistakes: Mapping[str, Mistake]
    inexact_rounds: int
    player_count: int
    luckiest: Sequence[PlayerLuck]
    frequencies: Mapping[str, ObservedOutcome]
    cards: Sequence[Reading]
    sampled: str = "the first draws"  # what `cards` tested of each round
    has_decisions: bool = True


@dataclass(frozen=True)
class Group:
    """The finished rounds of one version of a game, in one currency and mode."""

    game: str
    rules_digest: str | None
    currency: str
    decimals: int
    level: float
    deviation: float
    tally: Tally
    part_tallies: Mapping[Part, Tally]
    course_tallies: Sequence[Tally]  # running totals, in the order of play
    notes: Sequence[str]
    play: Play | None = None
    unsound_rounds: int = 0  # that the rules cannot have paid so
    examples: Sequence[Finding] = ()
    obstacle: Finding | None = None  # why its rounds could not be judged, or may not be all

    @property
    def shown_decimals(self) -> int:
        """The decimals to show: the currency's own, or more if a file's amounts need them."""
        return max(self.decimals, decimals_of(self.currency) if self.currency else 0)

    def level_of(self, test: str) -> float:
        """Return one kind of test's share of the level. With no log, the bands have it all."""
        return self.level * _SHARES[test] if self.play else self.level

    @cached_property
    def total(self) -> Line | None:
        """The line of all the group's rounds, or None if no round could be counted."""
        level = self.level_of("bands") / (2 if self.part_tallies else 1)
        return Line(self.tally, level, self.deviation) if self.tally.turnover else None

    @cached_property
    def parts(self) -> dict[Part, Line]:
        tallies = self.part_tallies
        return {
            part: Line(tallies[part], self.level_of("bands") / 2 / len(tallies), self.deviation)
            for part in sorted(tallies)
        }

    @property
    def course(self) -> list[Line]:
        """A line for each running total, in the order of play."""
        total, tallies = self.total, self.course_tallies
        return [
            Line(each, total.level, self.deviation) for each in tallies if total and each.turnover
        ]

    @property
    def flagged_players(self) -> list[PlayerLuck]:
        """The players who are too lucky for chance."""
        luckiest = self.play.luckiest if self.play else []
        return [each for each in luckiest if not each.p_value > self.level_of("players")]

    @property
    def odd_frequencies(self) -> list[str]:
        """The names of the outcomes that came too often or too seldom."""
        counts = self.play.frequencies if self.play else {}
        return [name for name in counts if self.verdict_on_outcome(name) == Verdict.FAIL]

    def verdict_on_outcome(self, name: str) -> Verdict:
        counts = self.play.frequencies if self.play else {}
        is_credible = counts[name].p_value > self.level_of("frequencies") / len(counts)
        return Verdict.PASS if is_credible else Verdict.FAIL

    @cached_property
    def cards(self) -> Judgement:
        """The judgement of the RNG tests on the first draws of each round."""
        return Judgement(tuple(self.play.cards if self.play else ()), 1 - self.level_of("cards"))

    @property
    def verdict(self) -> Verdict:
        """FAIL if any test fails, and PASS only if the band of the whole passes.

        Any other test with too little data is only reported.
        """
        others = [self.cards.verdict, *(line.verdict for line in self.parts.values())]
        if self.flagged_players or self.odd_frequencies or Verdict.FAIL in others:
            return Verdict.FAIL
        band = self.total.verdict if self.total else Verdict.INSUFFICIENT
        problems = [*self.examples, *([self.obstacle] if self.obstacle else [])]
        return worst_of([band, *(each.verdict for each in problems)])


@dataclass
class Accounting:
    """How far the log's records were shown to be whole, and as they were signed."""

    root_key: str | None  # the trusted one, as `audit keys root` prints it
    records: int = 0
    signed_size: int = 0  # the records under a checkpoint; receipts must vouch for the rest
    findings: list[Finding] = field(default_factory=list)  # the first few, of each kind

    def report(self, finding: Finding) -> None:
        """Keep a finding, unless its round has one or enough like it are kept."""
        alike = [each for each in self.findings if each.check == finding.check]
        is_new = all((each.round_id or each) != (finding.round_id or finding) for each in alike)
        if is_new and len(alike) < _FINDINGS_KEPT:
            self.findings.append(finding)
            self.findings.sort(key=lambda each: (each.verdict != Verdict.FAIL, not each.round_id))


@dataclass(frozen=True)
class Monitoring:
    """The result of one run: a group for each version of a game, or for each currency."""

    source: str
    mode: str | None
    terms: MonitorOptions
    groups: Sequence[Group]
    left_out: Mapping[str, int] = field(default_factory=dict)  # rounds, by why
    notes: Sequence[str] = ()
    accounting: Accounting | None = None  # for our own log
    caveat: str = ""  # what the source holds that was not examined, whatever the verdict

    @property
    def log_findings(self) -> Sequence[Finding]:
        """What is wrong with the log itself, whichever game it concerns."""
        return self.accounting.findings if self.accounting else ()

    @property
    def named_rounds(self) -> list[str]:
        """The IDs of the rounds that any finding concerns."""
        found = [*self.log_findings, *(each for group in self.groups for each in group.examples)]
        return [*dict.fromkeys(each.round_id for each in found if each.round_id)]

    @property
    def verdict(self) -> Verdict:
        parts: list[Group | Finding] = [*self.groups, *self.log_findings]
        return worst_of(each.verdict for each in parts)
