"""The clause table, and the one retest.

If any row fails an experiment, that experiment is run once more, larger and on a fresh seed, and
the retest decides every row that rests on it. A first result beyond all chance stands.
"""

from collections.abc import Sequence
from typing import NamedTuple

from audit.cert.clauses.answers import (
    EXACT,
    OF_THE_ENGINE,
    OF_THE_RNG,
    WHOLE_PAYTABLE,
    Answer,
    Status,
)
from audit.cert.clauses.requirements import OUR_OWN, Clause, requirements
from audit.cert.evidence.gather import Evidence
from audit.verdict import Verdict


class ClauseRow(NamedTuple):
    """One clause of a jurisdiction, with the answer of each run."""

    jurisdiction: str
    clause: Clause
    answers: Sequence[Answer]  # the test's, then any retest's

    @property
    def status(self) -> Status:
        """The last answer's status, but a first failure stands unless the retest excuses it."""
        first, last = self.answers[0], self.answers[-1]
        is_excused = last.status == Status.PASS and not first.is_beyond_chance
        return first.status if first.status == Status.FAIL and not is_excused else last.status


def judge(evidence: Evidence) -> list[ClauseRow]:
    """Run both experiments, each once more if a clause fails it, and return every row."""
    for run, checks in ((evidence.run_rng, OF_THE_RNG), (evidence.run_engine, OF_THE_ENGINE)):
        run()
        if any(row.status == Status.FAIL for row in _rows(evidence, [*checks])):
            run()
    return _rows(evidence, [*EXACT, *OF_THE_RNG, *OF_THE_ENGINE])


def exact_rows(evidence: Evidence) -> list[ClauseRow]:
    """Return the rows that need no statistical sample."""
    return _rows(evidence, [*EXACT])


def verdict_of(rows: Sequence[ClauseRow]) -> Verdict:
    """Return a report's verdict: FAIL if any row fails, and PASS if all our own rows pass.

    Deviations and untested clauses of a jurisdiction are for the lab to weigh.
    """
    if any(row.status == Status.FAIL for row in rows):
        return Verdict.FAIL
    our_own = {row.status for row in rows if row.jurisdiction == OUR_OWN}
    return Verdict.PASS if our_own == {Status.PASS} else Verdict.INSUFFICIENT


def _rows(evidence: Evidence, checks: Sequence[str]) -> list[ClauseRow]:
    return [
        ClauseRow(name, clause, _answers(evidence, clause))
        for name in (OUR_OWN, *evidence.terms.jurisdictions)
        for clause in requirements().jurisdictions[name].clauses
        if clause.check in checks and (clause.check != WHOLE_PAYTABLE or evidence.game.omissions)
    ]


def _answers(evidence: Evidence, clause: Clause) -> list[Answer]:
    if clause.check in OF_THE_RNG:
        return [OF_THE_RNG[clause.check](run.result, clause) for run in evidence.rng_runs]
    if clause.check in OF_THE_ENGINE:
        return [OF_THE_ENGINE[clause.check](run.result, clause) for run in evidence.engine_runs]
    return [EXACT[clause.check](evidence, clause)]
