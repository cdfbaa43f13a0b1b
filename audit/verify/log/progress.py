"""What a verification hands on to the next, so that a chain of runs finds what one whole run would.

Most findings are facts about records, and stand for good. Open rounds and void rates are judged
afresh by each run, since later records can change them; a judgement that lapses stays on record.
"""

from msgspec import Struct, field
from msgspec.structs import replace

from audit.verdict import Verdict
from audit.verify.log.result import Finding, LogResult, RoundGroup, Totals
from audit.verify.log.scan import Carried
from audit.verify.log.uncovered import Sighting
from engine.ledger.merkle import Frontier

# A doubt under these checks is about evidence that one run was given, and not about the log.
_OF_OUTSIDE_EVIDENCE = ("checkpoint", "player's receipts")


class Findings(Struct, frozen=True):
    """The findings that stand for good."""

    listed: list[Finding] = []
    count: int = 0
    verdicts: set[Verdict] = field(default_factory=lambda: {Verdict.PASS})

    @classmethod
    def of(cls, result: LogResult) -> "Findings":
        """Those of the result's findings so far that later runs must repeat."""
        listed = [
            each
            for each in result.findings
            if each not in result.foreign
            and (each.verdict == Verdict.FAIL or each.check not in _OF_OUTSIDE_EVIDENCE)
        ]
        unlisted = result.finding_count - len(result.findings)
        verdicts = result.verdicts if unlisted else {each.verdict for each in listed}
        return cls(listed, len(listed) + unlisted, {Verdict.PASS, *verdicts})


class Progress(Struct, frozen=True):
    """How far a log has been verified, and all that is known of it but its seeds and round IDs."""

    size: int = 0
    edge: tuple[bytes, ...] = ()  # the tree's frontier
    carried: Carried = field(default_factory=Carried)
    totals: list[tuple[RoundGroup, Totals]] = []  # of the rounds that have ended
    first_time: int | None = None
    notes: list[str] = []
    quick_records: int = 0  # whose receipts' signatures were not checked
    findings: Findings = field(default_factory=Findings)
    judgements: list[Finding] = []  # the last run's, of open rounds and void rates
    lapsed: list[Finding] = []
    uncovered: dict[bytes, Sighting] = {}  # seen beyond `size`, by their hashes

    def frontier(self) -> Frontier:
        return Frontier(self.size, self.edge)

    def result_so_far(self) -> LogResult:
        """A result that starts from all that the earlier runs found and added up."""
        register = self.carried.register
        result = LogResult(
            origin=register.origin if register.origins else None,
            checkpoint_size=self.size,
            first_time=self.first_time,
            last_time=self.carried.clock.now if self.first_time else 0,
            receipts_checked=not self.quick_records,
            findings=list(self.findings.listed),
            finding_count=self.findings.count,
            notes=list(self.notes),
            verdicts=set(self.findings.verdicts),
        )
        result.totals.update((group, replace(totals)) for group, totals in self.totals)
        return result

    def lapsed_after(self, findings: list[Finding]) -> list[Finding]:
        """The failures, among all earlier judgements, that these findings do not repeat."""
        repeated = {(each.check, each.round_id) for each in findings}
        earlier = {(each.check, each.round_id): each for each in (*self.lapsed, *self.judgements)}
        return [
            each
            for key, each in earlier.items()
            if key not in repeated and each.verdict == Verdict.FAIL
        ]
