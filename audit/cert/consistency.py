"""A report against itself: what its statement and its results.json must both say."""

import msgspec
from msgspec import Struct

from audit.cert.statement import Predicate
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
    exact: _Exact


def contradiction(stated: Predicate, results: object) -> str | None:
    """Return how the statement and results.json disagree, or None if they do not."""
    try:
        given, rows = (
            msgspec.convert(results, _Results),
            msgspec.convert(stated.clauses, list[_Row]),
        )
    except msgspec.ValidationError as error:
        return f"its results are not a report's ({error})"
    has_failure = any(row.status == "fail" for row in rows)
    holds = {
        "its ID": given.report_id == stated.report_id == stated.terms.report_id,
        "the RTP": given.exact.rtp == stated.rtp,
        "the clauses": given.clauses == rows and set(given.exact.clauses) <= set(rows),
        "the verdict": given.verdict == stated.verdict
        and has_failure == (stated.verdict == Verdict.FAIL),
    }
    return next((f"it contradicts itself on {what}" for what in holds if not holds[what]), None)
