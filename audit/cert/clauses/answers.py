"""What the evidence says of one clause."""

from collections.abc import Callable, Collection, Sequence
from enum import StrEnum
from fractions import Fraction
from math import log2
from typing import NamedTuple

from audit.cert.clauses.requirements import Clause, requirements
from audit.cert.evidence.drill import ROUNDS
from audit.cert.evidence.exhaustion import SMALL_DECK, ranges_of
from audit.cert.evidence.gather import Evidence
from audit.render.figures import one_in, p_value, percent
from audit.render.model import text_of
from audit.rtp.contract import Distribution
from audit.rtp.pay_table import listed_returns
from audit.simulate.cross_check import CrossCheck
from audit.simulate.view import conclusion
from audit.stats.battery import Reading
from audit.stats.judgement import Judgement
from audit.verdict import Verdict
from rng.draws import WORD_VALUES
from rng.seeds import SERVER_SEED_BYTES

# No retest excuses a result that chance gives so seldom.
BEYOND_CHANCE = 1e-9
_MISSES_ORDERS = f"The shuffle of {SMALL_DECK} cards misses some orders."


class Status(StrEnum):
    """What a report says of one clause."""

    PASS = "pass"
    FAIL = "fail"
    DEVIATION = "deviation"
    NOT_TESTED = "not tested"


class Answer(NamedTuple):
    """A clause's status, and the evidence for it in words."""

    status: Status
    evidence: str
    is_beyond_chance: bool = False
    judgement: Judgement | None = None  # of the RNG tests, if the answer rests on them


_STATUS_OF = {
    Verdict.PASS: Status.PASS,
    Verdict.FAIL: Status.FAIL,
    Verdict.INSUFFICIENT: Status.NOT_TESTED,
}
_INCOMPLETE = Answer(Status.NOT_TESTED, "Part of the paytable was left out of this game file.")


def _passes_if(holds: bool, evidence: str) -> Answer:
    return Answer(Status.PASS if holds else Status.FAIL, evidence)


def engine(check: CrossCheck, _clause: Clause) -> Answer:
    """Answer whether the engine's simulated rounds agree with the exact math."""
    p_values = check.p_values
    evidence = _least(len(p_values), min(p_values), check.level)
    if check.verdict != Verdict.PASS:
        evidence = conclusion(check)
    elif unseen := check.unseen:
        evidence += f" Not among the outcomes tested: {', '.join(unseen)}."
    is_certain = bool(check.tally.unbalanced) or _is_beyond_chance(p_values)
    status = Status.FAIL if is_certain else _STATUS_OF[check.verdict]
    sample = f"{check.tally.rounds:,} rounds, at the top bet level only."
    return Answer(status, f"{sample} {evidence}", is_certain)


def all_tests(readings: Sequence[Reading], clause: Clause) -> Answer:
    """Answer whether the generator passes all these tests, at the clause's confidence."""
    judgement = Judgement(tuple(readings), clause.confidence)
    p_values = [each.p_value for reading in readings for each in reading.measurements]
    evidence = [_least(len(p_values), min(p_values, default=1), judgement.level)]
    evidence += [finding for reading in readings for finding in judgement.findings(reading)][:1]
    if short := [each.test for each in readings if not (each.measurements or each.not_applicable)]:
        evidence.append(f"Too little data for: {', '.join(dict.fromkeys(short))}.")
    status = _STATUS_OF[judgement.verdict]
    return Answer(status, " ".join(evidence), _is_beyond_chance(p_values), judgement)


def _is_beyond_chance(p_values: Sequence[float]) -> bool:
    return not all(each > BEYOND_CHANCE for each in p_values)  # true also of what is not a number


def named_tests(readings: Sequence[Reading], clause: Clause) -> Answer:
    """Answer whether the generator passes the tests that the clause names.

    Each must have run, unless no amount of the game's draws would do for it.
    """
    ours = {name: requirements().tests[name] for name in clause.tests}
    ran = {each.test: each for each in readings if each.measurements}
    answer = all_tests(
        [each for test, each in ran.items() if any(test in names for names in ours.values())],
        clause,
    )
    could_run = {each.test for each in readings if not each.not_applicable}
    absent = [name for name, tests in ours.items() if ran.keys().isdisjoint(tests)]
    missing = [name for name in absent if not could_run.isdisjoint(ours[name])]
    if answer.status == Status.FAIL or not absent:
        return answer
    if missing or len(absent) == len(ours):
        return Answer(Status.NOT_TESTED, f"These did not run: {', '.join(missing or absent)}.")
    unsuited = f"These cannot be applied to this game's draws: {', '.join(absent)}."
    return answer._replace(evidence=f"{answer.evidence} {unsuited}")


def _least(count: int, least: float, level: float) -> str:
    return (
        f"The least of {count:,} p-values is {p_value(least).text}; each must exceed {level:.2g}."
    )


def self_test(evidence: Evidence, _clause: Clause) -> Answer:
    """Answer whether the generator gave the expected outputs for its fixed test inputs."""
    failure = evidence.self_test_failure
    return _passes_if(
        not failure, failure or "The DRBG, a commitment and a shuffle each gave theirs."
    )


def unbiased(evidence: Evidence, _clause: Clause) -> Answer:
    """Answer whether scaling to a range, and the shuffle, favour no outcome."""
    if biased := evidence.biased_ranges:
        return Answer(Status.FAIL, f"{len(biased)} ranges are uneven, the first being {biased[0]}.")
    if not evidence.small_deck_is_uniform:
        return Answer(Status.FAIL, _MISSES_ORDERS)
    draws = evidence.game.rules.draws
    ranges = ranges_of(draws)
    if ranges[-1] > WORD_VALUES:
        return Answer(
            Status.NOT_TESTED,
            f"A draw from {ranges[-1]:,} values joins several words, which have too many "
            "combinations for each to be tried. Only the statistical tests cover it.",
        )
    even = f"Of all {WORD_VALUES:,} words, those kept fall evenly on every range"
    if not any(draw.copies for draw in draws):
        return Answer(Status.PASS, f"{even} that the game uses: {', '.join(map(str, ranges))}.")
    return Answer(
        Status.PASS,
        f"{even} up to {ranges[-1]}. The shuffle gives each order of {SMALL_DECK} cards in "
        "exactly one way.",
    )


def outcomes_available(evidence: Evidence, _clause: Clause) -> Answer:
    """Answer whether the server's seed is large enough to reach every outcome of a round."""
    if not evidence.small_deck_is_uniform:
        return Answer(Status.FAIL, _MISSES_ORDERS)
    if idle := evidence.idle_seed_bits:
        return Answer(Status.FAIL, f"{idle} bits of the server's seed do not change the shuffle.")
    what, count = evidence.math.outcome_space()
    bits, seed_bits = log2(count), 8 * SERVER_SEED_BYTES
    sentence = f"The {what} span {bits:,.0f} bits, and the server's seed has {seed_bits}."
    if bits > seed_bits:
        return Answer(Status.DEVIATION, f"{sentence} So not every one can be reached.")
    return Answer(
        Status.PASS,
        f"{sentence} Each of its bits changes the shuffle. That is room enough, though no run "
        "can see every outcome.",
    )


def rtp_floor(evidence: Evidence, clause: Clause) -> Answer:
    """Answer whether every wager's RTP is at least the clause's minimum."""
    if evidence.game.omissions:
        return _INCOMPLETE
    math, floor = evidence.math, Fraction(clause.floor, 100)
    wager, lowest = min(math.every_rtp().items(), key=lambda each: each[1])
    play = " under best play" if math.strategy else ""
    sentence = f"The lowest RTP{play} is {percent(lowest).text} {wager}."
    if lowest - math.most_lost_to_cap < floor <= lowest:
        return Answer(
            Status.NOT_TESTED,
            f"{sentence} But the cap on a dealt round may take that below the minimum.",
        )
    return _passes_if(lowest >= floor, sentence)


def top_award(evidence: Evidence, clause: Clause) -> Answer:
    """Answer whether the top award comes at least as often as the clause requires."""
    if evidence.game.omissions:
        return _INCOMPLETE
    math = evidence.math
    scope = f"On {math.wagers[0].name}" if math.wagers[1:] else f"In one {math.one_play}"
    scope = "Under best play" if math.strategy else scope
    awards = [
        (evidence.distribution, math.fixed_returns(), scope),
        *(
            (each.distribution(), listed_returns(each), f"On {each.name}")
            for each in math.wagers[1:]
        ),
    ]
    answers = [_top_award_of(*each, clause) for each in awards]
    statuses = [each.status for each in answers]
    status = min(statuses, key=[Status.DEVIATION, Status.NOT_TESTED, Status.PASS].index)
    return Answer(status, " ".join(each.evidence for each in answers))


def _top_award_of(
    distribution: Distribution,
    returns: Collection[Fraction] | None,
    scope: str,
    clause: Clause,
) -> Answer:
    if (by_net := distribution.by_net) is None:
        why = distribution.why_inexact
        return Answer(Status.NOT_TESTED, f"{why}, its odds are not computed exactly.")
    top = max(returns or [max(by_net) + 1]) - 1
    chance = by_net.get(top, Fraction(0))
    odds = f"1 in {text_of(one_in(chance))}" if chance else "never at the top bet"
    sentence = f"{scope}, a net win of {float(top):,.10g} bets comes {odds}."
    if chance * clause.one_in >= 1:
        return Answer(Status.PASS, sentence)
    return Answer(Status.DEVIATION, f"{sentence} Its odds must be shown to players.")


def _drilled(finding: str, what_held: str) -> Callable[[Evidence, Clause], Answer]:
    def check(evidence: Evidence, _clause: Clause) -> Answer:
        if evidence.self_test_failure:
            return Answer(Status.NOT_TESTED, "The dealer will not deal after a failed self-test.")
        if isinstance(evidence.drill, str):
            return Answer(Status.FAIL, f"The dealer did not finish the drill: {evidence.drill}")
        holds = getattr(evidence.drill, finding)
        return _passes_if(holds, f"{'All' if holds else 'Not all'} of {ROUNDS} rounds {what_held}.")

    return check


# Asked only of a game that is known to be incomplete. Of any other, we cannot know.
WHOLE_PAYTABLE = "whole_paytable"

OF_THE_ENGINE = {"engine": engine}
OF_THE_RNG = {"all_tests": all_tests, "named_tests": named_tests}
EXACT: dict[str, Callable[[Evidence, Clause], Answer]] = {
    "self_test": self_test,
    "unbiased": unbiased,
    "outcomes_available": outcomes_available,
    "rtp_floor": rtp_floor,
    "top_award": top_award,
    WHOLE_PAYTABLE: lambda _evidence, _clause: _INCOMPLETE,
    "exported": _drilled("exported", "were exported with their stakes and pays"),
    "replayed": _drilled("replayed", "replayed from the log to the same result"),
    "resumed": _drilled("resumed", "stood as they were after a restart of the dealer, and ended"),
    "kept_rules": _drilled(
        "kept_rules", "kept their rules when new ones were offered in mid-round"
    ),
    "not_tested": lambda _evidence, clause: Answer(Status.NOT_TESTED, clause.why),
    "deviation": lambda _evidence, clause: Answer(Status.DEVIATION, clause.why),
}
