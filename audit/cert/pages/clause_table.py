"""The requirements, each with its result and its evidence."""

from collections.abc import Iterator, Sequence

from audit.cert.clauses.requirements import OUR_OWN, requirements
from audit.cert.clauses.status import Answer, ClauseRow, Status
from audit.render.model import Cell, Facts, Marked, Section, Table, Tone

_TONES: dict[Status, Tone] = {
    Status.PASS: "good",
    Status.FAIL: "bad",
    Status.DEVIATION: "doubt",
    Status.NOT_TESTED: "faint",
    Status.NOT_APPLICABLE: "faint",
}
_MEANINGS = (
    "A deviation is a known difference from a requirement's wording, which the lab must weigh. "
    "Not tested means that this report's evidence does not settle the requirement. Not applicable "
    "means that the requirement does not cover this kind of game."
)
_SOURCES = (
    "Each requirement is given in this report's own words, so check it against the current text of "
    "the regulation. The Source column of each table says where the wording was taken from:"
)


def name_of(row: ClauseRow) -> str:
    """Return a requirement's name in a sentence, such as "GLI-19 v3, 3.2.2"."""
    if row.jurisdiction == OUR_OWN:
        return f"{row.clause.clause} (this report's own requirement)"
    return f"{row.jurisdiction_name}, {row.clause.clause}"


def passed_on_retest(row: ClauseRow) -> bool:
    """Whether the row failed its first test, and passed only on the retest."""
    return row.status == Status.PASS and row.answers[0].status == Status.FAIL


def counts_table(rows: Sequence[ClauseRow]) -> Table:
    """Return how many of each jurisdiction's requirements have each status."""
    results = [(row.jurisdiction, row.status) for row in rows]
    counts: list[list[Cell]] = [
        [title, *(results.count((name, each)) for each in Status)]
        for name, title in _names(rows).items()
    ]
    return Table(["Requirements of", *(status.capitalize() for status in Status)], counts)


def clause_sections(rows: Sequence[ClauseRow], notes: Sequence[str] = ()) -> Iterator[Section]:
    """Yield the counts with any `notes`, and then a table for each jurisdiction."""
    sources = [
        requirements().sources[name] for name in dict.fromkeys(row.clause.source for row in rows)
    ]
    meanings = Facts([(each.label, each.meaning) for each in sources])
    yield Section("", [counts_table(rows), _MEANINGS, *notes, _SOURCES, meanings])
    for name, title in _names(rows).items():
        cells: list[list[Cell]] = [
            [
                row.clause.clause,
                row.clause.requirement,
                _result(row),
                _evidence_for(row),
                requirements().sources[row.clause.source].label,
            ]
            for row in rows
            if row.jurisdiction == name
        ]
        table = Table(["Clause", "Requirement", "Result", "Evidence", "Source"], cells)
        yield Section(title, [table])


def _names(rows: Sequence[ClauseRow]) -> dict[str, str]:
    return {row.jurisdiction: row.jurisdiction_name for row in rows}


def _result(row: ClauseRow) -> Marked:
    if passed_on_retest(row):
        return Marked("pass on retest", "doubt")
    return Marked(row.status, _TONES[row.status])


def _evidence_for(row: ClauseRow) -> str:
    if len(row.answers) == 1:
        return row.answers[0].evidence
    first, retest = row.answers
    # There is a retest only if some requirement failed the first test.
    but = " but failed another" if first.status == Status.PASS else ""
    both = (
        f"The first test {_did(first)}{but}. {first.evidence} "
        f"The retest {_did(retest)}. {retest.evidence}"
    )
    if row.status != retest.status:
        return f"{both} The retest does not excuse the first result."
    return both


def _did(answer: Answer) -> str:
    verbs = {Status.PASS: "met", Status.FAIL: "failed"}
    return f"{verbs.get(answer.status, 'could not judge')} this requirement"
