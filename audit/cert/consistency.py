"""Checks that a report's signed statement and its results.json agree."""

import msgspec
from msgspec import Struct

from audit.cert.statement import Assessed, Predicate
from audit.verdict import Verdict


class _Row(Struct, frozen=True):
    jurisdiction: str
    clause: str
    status: str


class _Exact(Struct):
    rtp: dict[str, str]
    clauses: list[_Row]


class _Results(Struct):
    report_id: str
    verdict: Verdict
    clauses: list[_Row]
    exact: _Exact | None  # None in an assessment that has no game


def contradiction(stated: Predicate | Assessed, results: object) -> str | None:
    """Return how the statement and results.json disagree, or None if they do not."""
    try:
        given, rows = (
            msgspec.convert(results, _Results),
            msgspec.convert(stated.clauses, list[_Row]),
        )
    except msgspec.ValidationError as error:
        return f"results.json does not have the form of a report's results ({error})"
    has_failure = any(row.status == "fail" for row in rows)
    exact = given.exact or _Exact({}, [])
    holds = {
        "its ID": given.report_id == stated.report_id == stated.terms.report_id,
        "the game": bool(given.exact) == bool(stated.terms.game),
        "the RTP": isinstance(stated, Assessed) or exact.rtp == stated.rtp,
        "the clauses": given.clauses == rows and set(exact.clauses) <= set(rows),
        "the verdict": given.verdict == stated.verdict
        and has_failure == (stated.verdict == Verdict.FAIL),
    }
    return next(
        (
            f"its signed statement and results.json contradict each other on {what}"
            for what in holds
            if not holds[what]
        ),
        None,
    )
