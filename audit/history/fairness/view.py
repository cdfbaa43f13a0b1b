"""A history's statistics in sentences, as sections of a page, and as JSON."""

from collections.abc import Callable
from fractions import Fraction
from itertools import groupby
from operator import attrgetter

from audit.history.fairness.result import Fairness, Trial
from audit.luck.line import FEWEST_ROUNDS, Line
from audit.luck.view import (
    confidence,
    frequencies_json,
    frequency_blocks,
    mistake_sections,
    mistakes_json,
    points,
    rtp,
    span,
)
from audit.render.figures import exact, p_value
from audit.render.model import Block, Bullets, Cell, Facts, Figure, Section, Table
from audit.render.verdicts import verdict_cell
from audit.verdict import Verdict, worst_of

_FINDINGS_SHOWN = 8
_KIND_NAMES = {
    "outcomes": "How often each outcome came",
    "luck": "The RTP, against the band that luck explains",
}


def conclusion(result: Fairness) -> str:
    """Return one or two sentences on the statistics, to follow those on the rounds."""
    if result.verdict is None:
        if result.rounds < FEWEST_ROUNDS:
            return (
                "Whether the draws were fair was not tested, because that needs at least "
                f"{FEWEST_ROUNDS:,} rounds."
            )
        return (
            "Whether the draws were fair was not tested, because too few rounds show enough of "
            "their cards or numbers."
        )
    at = f"at {100 * (1 - result.level):.6g}% confidence"
    if result.verdict == Verdict.PASS:
        return f"The statistical tests found no bias in the draws, {at}."
    if result.verdict == Verdict.FAIL:
        return f"The statistical tests found a bias in the draws, {at}. {findings(result)[0]}"
    return f"The statistical tests cannot tell whether the draws were fair. {findings(result)[0]}"


def findings(result: Fairness) -> list[str]:
    """Return the strongest finding of each test that did not pass, the plainest first."""
    strongest: dict[str, Trial] = {}
    for trial in sorted(
        result.trials, key=lambda each: (_is_of_order(result, each), each.adjusted)
    ):
        if trial.verdict(result.level) == result.verdict != Verdict.PASS:
            strongest.setdefault(trial.name, trial)
    return [*dict.fromkeys(_finding(result, each) for each in strongest.values())]


def _is_of_order(result: Fairness, trial: Trial) -> bool:
    return bool(result.openings and trial.test in result.openings.across_rounds)


def _finding(result: Fairness, trial: Trial) -> str:
    words = trial.finding
    if result.openings and trial.kind == "openings":
        words = f"In {result.openings.words} ({trial.name}): {words}"
    if _is_of_order(result, trial):
        words += (
            " This test assumes that the rounds are listed in the order of play, so a file that "
            "was sorted in another way can fail it."
        )
    if trial.verdict(result.level) == Verdict.INSUFFICIENT:
        words += (
            f" However, the rounds that had to be left out of the test ({trial.left_out:,}) could "
            "explain that."
        )
    return words


def notes(result: Fairness) -> list[str]:
    """Return what the statistics left out, and what they could have missed."""
    found = list(result.notes)
    if not result.trials:
        return found
    for kind, rounds in (("deal", result.opened_rounds), ("RTP", result.tally.rounds)):
        if 0 < rounds < result.rounds:
            found.append(
                f"The tests of the {kind} leave out {result.rounds - rounds:,} of the "
                f"{result.rounds:,} rounds. They fail only if the bias is too large for the "
                "missing rounds to explain."
            )
    if result.openings and (
        needs := [
            each.rows_needed
            for each in result.openings.readings
            if not (each.measurements or each.not_applicable)
        ]
    ):
        found.append(
            f"{len(needs)} of the tests of {result.openings.words} did not run, because there are "
            f"too few rounds. They need from {min(needs):,} to {max(needs):,} rounds."
        )
    if result.line and "luck" in result.kinds and result.verdict == Verdict.PASS:
        found.append(
            "With this many rounds, unfair draws that lowered the RTP by about "
            f"{points(result.line.reach)} could have passed as bad luck."
        )
    return found


def sections(result: Fairness, amount: Callable[[Fraction], Figure]) -> list[Section]:
    """Return the statistics' part of the page. `amount` writes money that the sample counted."""
    blocks: list[Block] = [_summary(result)] if result.trials else []
    if found := findings(result):
        more = len(found) - _FINDINGS_SHOWN
        blocks.append(
            Bullets(found[:_FINDINGS_SHOWN] + [f"There are {more:,} more findings."] * (more > 0))
        )
    if remarks := notes(result):
        blocks.append(Bullets(remarks))
    parts = [Section("Whether the draws were fair", blocks)] if blocks else []
    if result.line:
        parts.append(_luck(result, result.line, amount))
        parts += mistake_sections(result.mistakes, result.inexact_rounds, amount)
    if "outcomes" in result.kinds:
        parts.append(Section("Outcomes", frequency_blocks(result.frequencies, _verdicts(result))))
    return parts


def _summary(result: Fairness) -> Table:
    rows: list[list[Cell]] = []
    for kind, group in groupby(result.trials, attrgetter("kind")):
        trials = list(group)
        name = _KIND_NAMES.get(kind) or f"RNG tests of {result.openings and result.openings.words}"
        rows.append(
            [
                name,
                trials[0].rounds,
                len(trials),
                p_value(min(each.p_value for each in trials)),
                p_value(result.level * trials[0].share),
                verdict_cell(worst_of(each.verdict(result.level) for each in trials)),
            ]
        )
    return Table(["Tests", "Rounds", "p-values", "Smallest", "Must exceed", "Verdict"], rows)


def _luck(result: Fairness, line: Line, amount: Callable[[Fraction], Figure]) -> Section:
    def with_share(money: Fraction) -> str:
        return f"{amount(money).text}, or {rtp(line.share(money)).text} of turnover"

    facts: list[tuple[str, Cell]] = [
        ("Rounds", line.tally.rounds),
        ("RTP, if paid by the rules", rtp(line.actual)),
        ("Theoretical RTP", f"{rtp(line.theoretical).text} of turnover (all the money staked)"),
    ]
    if result.mistakes:
        facts += [
            ("Cost of players' decisions", with_share(line.tally.cost)),
            ("Expected RTP", f"{rtp(line.expected).text}, given those decisions"),
        ]
    facts.append(("Luck", with_share(line.tally.luck)))
    if "luck" not in result.kinds:
        return Section("Theory and luck", [Facts(facts)])
    band = (
        f"{confidence(line)} band",
        f"Luck explains an RTP from {span(line.band)}; p = {p_value(line.p_value).text}",
    )
    return Section("Theory and luck", [Facts([*facts, band]), result.method])


def _verdicts(result: Fairness) -> Callable[[str], Verdict]:
    """The verdict on each outcome's frequency, by its name."""
    trials = [each for each in result.trials if each.kind == "outcomes"]
    return {each.name: each.verdict(result.level) for each in trials}.__getitem__


def as_json(result: Fairness) -> dict[str, object]:
    is_judged = "outcomes" in result.kinds
    return {
        "verdict": result.verdict,
        "conclusion": conclusion(result),
        "level": result.level,
        "p_value": result.p_value,
        "findings": findings(result),
        "notes": notes(result),
        "tests": [
            {
                "kind": each.kind,
                "name": each.name,
                "rounds": each.rounds,
                "left_out": each.left_out,
                "p_value": each.p_value,
                "level": result.level * each.share,
                "verdict": each.verdict(result.level),
            }
            for each in result.trials
        ],
        "luck": result.line and _luck_json(result, result.line),
        "frequencies": frequencies_json(result.frequencies, _verdicts(result)) if is_judged else [],
    }


def _luck_json(result: Fairness, line: Line) -> dict[str, object]:
    """Each cost, and the luck, is a share of the turnover."""
    band = {"confidence": 1 - line.level, "low": line.band[0], "high": line.band[1]}
    return {
        "rounds": line.tally.rounds,
        "rtp_by_the_rules": exact(line.actual),
        "theoretical_rtp": exact(line.theoretical),
        "expected_rtp": exact(line.expected),
        "decision_cost": exact(line.share(line.tally.cost)),
        "luck": exact(line.share(line.tally.luck)),
        "mistakes": mistakes_json(
            {name: it._replace(cost=line.share(it.cost)) for name, it in result.mistakes.items()}
        ),
        "rounds_with_approximate_cost": result.inexact_rounds,
        "band": band if "luck" in result.kinds else None,
    }
