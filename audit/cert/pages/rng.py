"""The tests of a generator in a report: the results, and the appendix of p-values behind them."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from audit.cert.clauses.status import ClauseRow
from audit.cert.pages.clause_table import name_of
from audit.randomness.purposes import PURPOSES
from audit.randomness.view import Criterion, RngReport
from audit.render.model import Section, Table

APPENDIX = "Appendix: the statistical tests"
_P_VALUES = (
    "A p-value is the chance that a fair generator would give a result at least as extreme as the "
    "one seen. Among many p-values, some are small by chance, and a fair generator could fail: a "
    "false alarm. So the chance of a false alarm that a requirement allows (1% at 99% confidence) "
    "is shared equally among the p-values that it judges. This is Bonferroni's correction."
)
_TABLES = (
    "The tables mark a p-value as failing if it fails any requirement that judges it. A row of a "
    "sample is one shuffle or draw, and a column is one position or reel in each row."
)


def criteria_of(rows: Sequence[ClauseRow], run: int = 0) -> list[Criterion]:
    """Return each requirement that judged this run of the RNG tests. Run 1 is the retest."""
    return [
        Criterion(name_of(row), judgement)
        for row in rows
        if run < len(row.answers) and (judgement := row.answers[run].judgement)
    ]


def rng_results(runs: Mapping[str, RngReport]) -> Iterator[Section]:
    """Yield a section for each run, under its title: the verdict, and then the reasons for it."""
    for title, report in runs.items():
        yield Section(title, report.results())


def rng_appendix(runs: Mapping[str, RngReport]) -> Iterator[Section]:
    """Yield what each test looks for, and then every run's tables of p-values."""
    if not runs:
        return
    readings = [reading for report in runs.values() for reading in report.judgement.readings]
    tests = dict.fromkeys(reading.test for reading in readings if reading.measurements)
    purposes = Table(["Test", "What it looks for"], [[test, PURPOSES[test]] for test in tests])
    yield Section("", [_P_VALUES, _TABLES])
    yield Section("What each test looks for", [purposes])
    for title, report in runs.items():
        yield Section(f"{title}: result" if len(runs) > 1 else "Result", [report.banner()])
        for each in report.workings():
            heading = each.title or "p-values"
            yield replace(each, title=f"{title}: {heading}" if len(runs) > 1 else _upper(heading))


def _upper(heading: str) -> str:
    return heading[0].upper() + heading[1:]
