"""A report's result in one line. It is a bare PASS only if every requirement was met at once."""

from collections import Counter
from collections.abc import Sequence

from audit.cert.clauses.status import ClauseRow, Status
from audit.cert.pages.clause_table import name_of, passed_on_retest
from audit.render.model import Marked
from audit.render.verdicts import banner
from audit.verdict import Verdict


def headline(verdict: Verdict, rows: Sequence[ClauseRow], why: str = "") -> Marked:
    """Return the line that opens a report. `why` gives the cause of a failure or a doubt."""
    words = conclusion(verdict, rows, why)
    is_qualified = any(row.status != Status.PASS or passed_on_retest(row) for row in rows)
    if verdict == Verdict.PASS and is_qualified:
        return Marked(words, "blue")
    return banner(verdict, words)


def conclusion(verdict: Verdict, rows: Sequence[ClauseRow], why: str = "") -> str:
    """Say which requirements failed, if any did, and how many were not tested."""
    counts = Counter(row.status for row in rows)
    untested, deviations = counts[Status.NOT_TESTED], counts[Status.DEVIATION]
    not_tested = f"{untested} of the {len(rows)} {_was(untested)} not tested"
    if failed := [name_of(row) for row in rows if row.status == Status.FAIL]:
        opening = f"{len(failed)} of {len(rows)} requirements failed: {'; '.join(failed)}."
        return _joined(opening, why, f"{not_tested}." if untested else "")
    opening = f"No requirement failed, but {not_tested}." if untested else "No requirement failed."
    passed = f"{counts[Status.PASS]} passed"
    if retested := sum(map(passed_on_retest, rows)):
        passed += f" ({retested} of them only on a retest)"
    if deviations:
        kind = "is a deviation" if deviations == 1 else "are deviations"
        passed += f", and {deviations} {kind} for the lab to weigh"
    passed += "."
    if inapplicable := counts[Status.NOT_APPLICABLE]:
        passed += f" {inapplicable} {'does' if inapplicable == 1 else 'do'} not apply to this game."
    if verdict == Verdict.PASS:
        return _joined(opening, passed, why)
    return _joined(why, opening, passed)


def _was(count: int) -> str:
    return "was" if count == 1 else "were"


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
