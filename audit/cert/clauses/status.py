"""What a report can say of one clause, and a row of the clause table."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from audit.cert.clauses.requirements import Clause, requirements
from audit.stats.judgement import Judgement
from audit.verdict import Verdict


class Status(StrEnum):
    """What a report says of one clause."""

    PASS = "pass"
    FAIL = "fail"
    DEVIATION = "deviation"
    NOT_TESTED = "not tested"
    NOT_APPLICABLE = "not applicable"


STATUS_OF = {
    Verdict.PASS: Status.PASS,
    Verdict.FAIL: Status.FAIL,
    Verdict.INSUFFICIENT: Status.NOT_TESTED,
}


class Answer(NamedTuple):
    """A clause's status, and the evidence for it in words."""

    status: Status
    evidence: str
    is_beyond_chance: bool = False
    judgement: Judgement | None = None  # of the RNG tests, if the answer rests on them


class ClauseRow(NamedTuple):
    """One clause of a jurisdiction, with the answer of each run."""

    jurisdiction: str  # its id
    jurisdiction_name: str
    clause: Clause
    answers: Sequence[Answer]  # the test's, then any retest's

    @property
    def status(self) -> Status:
        """The last answer's status, but a first failure stands unless the retest excuses it."""
        first, last = self.answers[0], self.answers[-1]
        is_excused = last.status == Status.PASS and not first.is_beyond_chance
        return first.status if first.status == Status.FAIL and not is_excused else last.status

    @property
    def stated(self) -> dict[str, str]:
        """The row as a report's signed statement gives it."""
        clause = self.clause.clause
        return {"jurisdiction": self.jurisdiction, "clause": clause, "status": self.status}


def passes_if(holds: bool, evidence: str) -> Answer:
    return Answer(Status.PASS if holds else Status.FAIL, evidence)


def within_scope(answer: Answer, clause: Clause, family: str | None) -> Answer:
    """Return a check's answer, limited to the games and the part of the clause that it covers.

    `family` is None if the report has no game.
    """
    families_of = requirements().families_of
    if clause.covers and family not in families_of(clause.covers):
        if family is None:
            why = "No game file was submitted, so it is not known whether this clause applies."
            return Answer(Status.NOT_TESTED, why)
        games = f"{family.replace('-', ' ')} games"
        if family not in families_of(clause.may_cover):
            return Answer(Status.NOT_APPLICABLE, f"This clause does not cover {games}.")
        found = {Status.PASS: " The game would meet it.", Status.FAIL: " The game would fail it."}
        return Answer(
            Status.NOT_TESTED,
            f"The lab must decide whether this clause covers {games}."
            f"{found.get(answer.status, '')} {answer.evidence}",
        )
    if clause.untested_part and answer.status == Status.PASS:
        return Answer(Status.NOT_TESTED, f"{answer.evidence} {clause.untested_part}")
    return answer
