"""What statistical tests of a generator say of a clause, whoever's generator it is."""

from collections.abc import Callable, Sequence

from audit.cert.clauses.requirements import Clause, requirements
from audit.cert.clauses.status import STATUS_OF, Answer, Status
from audit.render.figures import p_value
from audit.stats.battery import Reading
from audit.stats.judgement import Judgement
from audit.stats.nist.battery import BITS

# No retest excuses a result that chance gives so seldom.
BEYOND_CHANCE = 1e-9


def all_tests(readings: Sequence[Reading], clause: Clause) -> Answer:
    """Answer whether the generator passes all these tests, at the clause's confidence."""
    answer, ran = _judged(readings, clause), _that_ran(readings)
    absent = [name for name in clause.tests if ran.isdisjoint(requirements().tests[name])]
    if absent and answer.status == Status.PASS:
        note = f"Of the tests that the clause names, these did not run: {', '.join(absent)}."
        return answer._replace(evidence=f"{answer.evidence} {note}")
    return answer


def outcome_tests(readings: Sequence[Reading], clause: Clause) -> Answer:
    """Answer as `all_tests` does, from the game's draws alone and not from raw bits."""
    return all_tests([each for each in readings if each.data != BITS], clause)


def named_tests(readings: Sequence[Reading], clause: Clause) -> Answer:
    """Answer whether the generator passes the tests that the clause names.

    Each must have run. Only where the list is our own reading of the clause, and not a lab's, is a
    test excused if no amount of the game's draws would do for it.
    """
    ours = {name: requirements().tests[name] for name in clause.tests}
    answer = _judged(named_readings(readings, clause), clause)
    ran, could_run = _that_ran(readings), {it.test for it in readings if not it.not_applicable}
    absent = [name for name, tests in ours.items() if ran.isdisjoint(tests)]
    missing = [name for name in absent if not could_run.isdisjoint(ours[name])]
    if answer.status == Status.FAIL or not absent:
        return answer
    if missing or len(absent) == len(ours) or clause.source == "lab":
        return Answer(
            Status.NOT_TESTED, f"These tests did not run: {', '.join(missing or absent)}."
        )
    unsuited = (
        "These tests cannot be applied to the kind of draw that this game makes: "
        f"{', '.join(absent)}."
    )
    return answer._replace(evidence=f"{answer.evidence} {unsuited}")


def named_readings(readings: Sequence[Reading], clause: Clause) -> list[Reading]:
    """Return the readings of the tests that the clause names, where those ran."""
    ours = {test for name in clause.tests for test in requirements().tests[name]}
    return [each for each in readings if each.measurements and each.test in ours]


def smallest_p_value(p_values: Sequence[float], level: float) -> str:
    """Return a sentence that holds the smallest p-value against the level that it had to exceed."""
    return (
        f"The smallest of {len(p_values):,} p-values is {p_value(min(p_values)).text}, and a pass "
        f"needs each to exceed {level:.2g}."
    )


def is_beyond_chance(p_values: Sequence[float]) -> bool:
    return not all(each > BEYOND_CHANCE for each in p_values)  # true also of what is not a number


def _judged(readings: Sequence[Reading], clause: Clause) -> Answer:
    judgement = Judgement(tuple(readings), round(clause.confidence / 100, 12))
    p_values = [each.p_value for reading in readings for each in reading.measurements]
    evidence = [smallest_p_value(p_values, judgement.level) if p_values else "No test could run."]
    evidence += [finding for reading in readings for finding in judgement.findings(reading)][:1]
    if short := [each.test for each in readings if not (each.measurements or each.not_applicable)]:
        names = "; ".join(dict.fromkeys(short))
        evidence.append(f"The sample was too small for these tests: {names}.")
    status = STATUS_OF[judgement.verdict]
    return Answer(status, " ".join(evidence), is_beyond_chance(p_values), judgement)


def _that_ran(readings: Sequence[Reading]) -> set[str]:
    return {each.test for each in readings if each.measurements}


OF_THE_RNG: dict[str, Callable[[Sequence[Reading], Clause], Answer]] = {
    "all_tests": all_tests,
    "outcome_tests": outcome_tests,
    "named_tests": named_tests,
}
