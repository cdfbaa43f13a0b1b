"""The clause table of an assessment. Only the supplier's own evidence can pass a row."""

from collections.abc import Iterable, Sequence

from audit.cert.assess.findings import Findings, GameFindings, SampleFindings
from audit.cert.assess.relevance import in_words, uncertain_draws
from audit.cert.clauses.of_samples import OF_THE_RNG, named_readings
from audit.cert.clauses.of_the_math import INCOMPLETE, OF_THE_MATH
from audit.cert.clauses.requirements import OUR_OWN, Clause, requirements
from audit.cert.clauses.status import STATUS_OF, Answer, ClauseRow, Status, within_scope
from audit.history.fairness import view as fairness_view
from audit.randomness.view import RngReport
from audit.stats.battery import Reading
from audit.verdict import Verdict, worst_of

_NO_GAME = Answer(Status.NOT_TESTED, "No game file was submitted.")
_NO_SAMPLE = Answer(Status.NOT_TESTED, "No sample of the generator was submitted.")
_NO_HISTORY = Answer(Status.NOT_TESTED, "No history of rounds was submitted.")
_OF_THE_SYSTEM = "This depends on the supplier's running system, which was not examined."
_OF_THE_SOURCE = "This needs a review of the supplier's source code."
_BORDERLINE = (
    "The result is borderline, and a fresh sample is needed to settle it. This requirement's tests "
    "pass when all the submitted evidence is judged together, but fail when they are judged alone."
)
_FREQUENCY_TESTS = ("each outcome against its weight", *requirements().tests["frequency"])


def _own(name: str, requirement: str) -> Clause:
    return Clause(clause=name, requirement=requirement, check="", source="own")


CLAIM = _own("Claimed RTP", "The exact RTP rounds to the figure that the supplier claims.")
PAYTABLE = _own("Paytable", "The game file holds every pay in the supplier's paytable.")
SAMPLES = _own("RNG samples", "Every submitted sample passes the statistical tests.")
ROUNDS = _own("Rounds", "Every round in the histories was played and paid by the game's rules.")
DEALS = _own("Deals", "The cards or numbers in the histories pass the statistical tests.")


def judge(found: Findings) -> list[ClauseRow]:
    """Return the report's own rows, and then those of each jurisdiction."""
    own = [(CLAIM, _claim(found.game))]
    own += [(PAYTABLE, INCOMPLETE)] if found.game and found.game.game.omissions else []
    own += [(SAMPLES, _samples(found)), (ROUNDS, _rounds(found)), (DEALS, _deals(found))]
    family = found.game.game.family.name if found.game else None
    return [ClauseRow(OUR_OWN, "This assessment", clause, [answer]) for clause, answer in own] + [
        ClauseRow(name, place.name, clause, [within_scope(_answer(found, clause), clause, family)])
        for name, place in found.submission.table.jurisdictions.items()
        for clause in place.clauses
    ]


def exact_rows(rows: Sequence[ClauseRow]) -> list[ClauseRow]:
    """Return those of the rows that rest on the game file alone."""
    return [it for it in rows if it.clause in (CLAIM, PAYTABLE) or it.clause.check in OF_THE_MATH]


def verdict_of(found: Findings, rows: Sequence[ClauseRow]) -> Verdict:
    """Return FAIL if any row fails, and PASS only if all that was submitted could be judged."""
    if any(row.status == Status.FAIL for row in rows):
        return Verdict.FAIL
    return Verdict.INSUFFICIENT if doubts(found, rows) else Verdict.PASS


def doubts(found: Findings, rows: Sequence[ClauseRow]) -> list[str]:
    """Return a sentence on each thing that was submitted but could not be judged."""
    sentences, game = [], found.game
    if game and game.game.omissions:
        sentences.append("Part of the paytable was left out of the game file.")
    elif game and game.claimed and game.claimed.verdict == Verdict.INSUFFICIENT:
        sentences.append("The claimed return to player (RTP) could not be judged.")
    sentences += [
        f"The sample {each.given.name} could not be judged."
        for each in found.samples
        if each.judgement.verdict == Verdict.INSUFFICIENT
    ]
    sentences += [
        f"The history {each.given.name} could not be checked in full."
        for each in found.histories
        if each.result.verdict == Verdict.INSUFFICIENT
    ]
    # Or more files, by sharing the chance of a false alarm, could turn a failure into a pass.
    confidence = 100 * found.submission.terms.confidence
    if any(
        row.clause.check != "named_tests" and row.clause.confidence >= round(confidence, 9)
        for row in borderline(rows)
    ):
        sentences.append("The samples are borderline, and a fresh one is needed.")
    if not (game or found.samples):
        return ["No game, sample or history was submitted, so nothing was examined."]
    if not (sentences or any(row.status in (Status.PASS, Status.FAIL) for row in rows)):
        return ["No requirement could be judged from what was submitted."]
    return sentences


def rng_report(sample: SampleFindings) -> RngReport:
    """Return a sample's results, as `audit rng test` gives them, at its share of the confidence."""
    given, examination = sample.given, sample.examination
    scope = {"file": given.table.file, "sha256": given.sha256, "data": examination.description}
    notes = [*_relevance_notes([sample]), *examination.notes]
    return RngReport(given.name, scope, examination.unit, sample.judgement, notes)


def _claim(game: GameFindings | None) -> Answer:
    if not (game and (sheet := game.claimed) and sheet.claim):
        return Answer(Status.NOT_TESTED, "No RTP was claimed.") if game else _NO_GAME
    evidence = sheet.claim.conclusion(game.game, sheet.math)
    if strategy := sheet.math.strategy:
        evidence += f" The claim was judged under the {strategy.name} strategy."
    return Answer(STATUS_OF[sheet.claim.verdict(game.game, sheet.math)], evidence)


def _of_files(results: Iterable[tuple[str, Verdict, str]]) -> Answer:
    """Return one answer from each file's name, verdict and conclusion."""
    listed = list(results)
    evidence = " ".join(f"{name}: {conclusion}" for name, _, conclusion in listed)
    return Answer(STATUS_OF[worst_of(verdict for _, verdict, _ in listed)], evidence)


def _samples(found: Findings) -> Answer:
    if not found.samples:
        return _NO_SAMPLE
    return _of_files(
        (each.given.name, each.judgement.verdict, rng_report(each).summary())
        for each in found.samples
    )


def _rounds(found: Findings) -> Answer:
    if not found.histories:
        return _NO_HISTORY
    return _of_files(
        (each.given.name, each.result.verdict_on_rounds, each.result.conclusion_on_rounds)
        for each in found.histories
    )


def _deals(found: Findings) -> Answer:
    if not found.histories:
        return _NO_HISTORY
    return _of_files(
        (name, fairness.verdict or Verdict.INSUFFICIENT, fairness_view.conclusion(fairness))
        for name, fairness in ((each.given.name, each.result.fairness) for each in found.histories)
    )


def _answer(found: Findings, clause: Clause) -> Answer:
    if clause.check in OF_THE_MATH:
        game = found.game
        return OF_THE_MATH[clause.check](game.game, game.par.math, clause) if game else _NO_GAME
    if clause.check in OF_THE_RNG:
        return _by_statistics(found, clause)
    if clause.check == "unbiased":
        return _unbiased(found)
    why = {"not_tested": clause.why, "outcomes_available": _OF_THE_SOURCE}
    return Answer(Status.NOT_TESTED, why.get(clause.check, _OF_THE_SYSTEM))


def _by_statistics(found: Findings, clause: Clause) -> Answer:
    """A row fails only at the report's one confidence, and passes only at the clause's too."""
    if not found.samples:
        return _NO_SAMPLE
    is_of_outcomes = clause.check != "all_tests"
    samples = [
        each
        for each in found.samples
        if (each.relevance.is_final if is_of_outcomes else not each.relevance.is_foreign)
    ]
    readings = [reading for each in samples for reading in each.judgement.readings]
    judged = named_readings(readings, clause) if clause.check == "named_tests" else readings
    if failure := _failure(samples, judged):
        return failure
    if reason := _why_no_pass(found, samples, is_of_outcomes):
        return Answer(Status.NOT_TESTED, reason)
    answer = OF_THE_RNG[clause.check](readings, clause)
    basis = f"This rests on {', '.join(each.given.name for each in samples)}."
    alone = (
        f"For this row, the requirement's own tests are judged alone, at {clause.confidence:g}% "
        "confidence."
    )
    if answer.status == Status.FAIL:
        return Answer(Status.NOT_TESTED, f"{_BORDERLINE} {basis} {alone} {answer.evidence}")
    if is_of_outcomes and not found.game:
        basis += " With no game file, the draws were taken to be as the submission declares them."
    return Answer(answer.status, f"{basis} {alone} {answer.evidence}")


def borderline(rows: Sequence[ClauseRow]) -> list[ClauseRow]:
    """Return the rows whose own tests fail, although all the evidence together passes."""
    return [row for row in rows if row.answers[0].evidence.startswith(_BORDERLINE)]


def _failure(samples: Sequence[SampleFindings], among: Sequence[Reading]) -> Answer | None:
    """Return the first failure among these readings of the samples, if there is one."""
    for sample in samples:
        for reading in sample.judgement.readings:
            if (findings := sample.judgement.findings(reading)) and reading in among:
                failed = f'{sample.given.name} failed the test "{reading.test}".'
                return Answer(Status.FAIL, f"{failed} {findings[0]}")
    return None


def _why_no_pass(found: Findings, samples: Sequence[SampleFindings], is_of_outcomes: bool) -> str:
    if (is_of_outcomes or not samples) and (lack := lack_of_outcomes(found)):
        return " ".join([lack, *_relevance_notes(found.samples)])
    for each in samples:
        if each.judgement.verdict == Verdict.FAIL:
            return f"{each.given.name} passed this requirement's tests, but failed other tests."
        if each.judgement.verdict == Verdict.INSUFFICIENT:
            return f"{each.given.name}: {rng_report(each).summary()}"
    for history in found.histories:
        if history.result.fairness.verdict == Verdict.FAIL:
            return f"The samples passed, but the draws in {history.given.name} are biased."
    return ""


def lack_of_outcomes(found: Findings) -> str:
    """Say which of the game's final outcomes no sample shows in full, or return "" if none."""
    if not any(each.relevance.is_final for each in found.samples):
        return (
            "No sample of the game's final outcomes (the cards or numbers that it uses) was "
            "submitted."
        )
    if found.game is None:
        return ""
    covered = {draw for each in found.samples for draw in each.relevance.covers}
    if missing := [each for each in uncertain_draws(found.game.game) if each not in covered]:
        return f"No sample shows in full how the game draws {in_words(found.game.game, missing)}."
    return ""


def _relevance_notes(samples: Sequence[SampleFindings]) -> list[str]:
    return [f"{it.given.name} {it.relevance.note}." for it in samples if it.relevance.note]


def _unbiased(found: Findings) -> Answer:
    """Samples can show that scaling is biased, but never that it is free of bias."""
    samples = [each for each in found.samples if each.relevance.is_final]
    of_frequency = [
        reading
        for each in samples
        for reading in each.judgement.readings
        if reading.test in _FREQUENCY_TESTS
    ]
    return _failure(samples, of_frequency) or Answer(
        Status.NOT_TESTED, f"A sample can reveal a bias, but cannot rule one out. {_OF_THE_SOURCE}"
    )
