"""The clause table of a report on cutcard's own software, and the one retest.

If any row fails an experiment, that experiment is run once more, larger and on a fresh seed, and
the retest decides every row that rests on it. A first result beyond all chance stands.
"""

from collections.abc import Sequence

from audit.cert.clauses.answers import EXACT, OF_THE_ENGINE, PROOFS, WHOLE_PAYTABLE
from audit.cert.clauses.of_samples import OF_THE_RNG
from audit.cert.clauses.requirements import OUR_OWN, Clause, ClauseTable, requirements
from audit.cert.clauses.status import Answer, ClauseRow, Status, within_scope
from audit.cert.evidence.gather import Evidence
from audit.verdict import Verdict


def judge(evidence: Evidence) -> list[ClauseRow]:
    """Run both experiments, each once more if a clause fails it, and return every row."""
    for run, checks in ((evidence.run_rng, OF_THE_RNG), (evidence.run_engine, OF_THE_ENGINE)):
        run()
        if any(row.status == Status.FAIL for row in _rows(evidence, [*checks])):
            run()
    return _rows(evidence, [*EXACT, *OF_THE_RNG, *OF_THE_ENGINE])


def exact_rows(evidence: Evidence) -> list[ClauseRow]:
    """Return the rows that need no statistical sample and no proof by exhaustion."""
    return _rows(evidence, [check for check in EXACT if check != PROOFS])


def verdict_of(rows: Sequence[ClauseRow]) -> Verdict:
    """Return a report's verdict: FAIL if any row fails, and PASS if all our own rows pass.

    Deviations and untested clauses of a jurisdiction are for the lab to weigh, and so is a
    proof that was left out.
    """
    if any(row.status == Status.FAIL for row in rows):
        return Verdict.FAIL
    our_own = {
        row.status for row in rows if row.jurisdiction == OUR_OWN and row.clause.check != PROOFS
    }
    return Verdict.PASS if our_own == {Status.PASS} else Verdict.INSUFFICIENT


def _rows(evidence: Evidence, checks: Sequence[str]) -> list[ClauseRow]:
    table = ClauseTable.of(evidence.labs_clauses).only(evidence.terms.jurisdictions)
    jurisdictions = {OUR_OWN: requirements().jurisdictions[OUR_OWN]} | table.jurisdictions
    return [
        ClauseRow(
            name,
            jurisdiction.name,
            clause,
            [_for_cutcard(each, clause, evidence) for each in _answers(evidence, clause)],
        )
        for name, jurisdiction in jurisdictions.items()
        for clause in jurisdiction.clauses
        if clause.check in checks and (clause.check != WHOLE_PAYTABLE or evidence.game.omissions)
    ]


def _for_cutcard(answer: Answer, clause: Clause, evidence: Evidence) -> Answer:
    answer = within_scope(answer, clause, evidence.game.family.name)
    if answer.status == Status.NOT_TESTED and clause.of_cutcard:
        return answer._replace(evidence=f"{answer.evidence} {clause.of_cutcard}")
    return answer


def _answers(evidence: Evidence, clause: Clause) -> list[Answer]:
    if clause.check in OF_THE_RNG:
        return [OF_THE_RNG[clause.check](run.result, clause) for run in evidence.rng_runs]
    if clause.check in OF_THE_ENGINE:
        return [OF_THE_ENGINE[clause.check](run.result, clause) for run in evidence.engine_runs]
    return [EXACT[clause.check](evidence, clause)]
