"""The engine against the math."""

from audit.render.figures import exact, number, p_value, percent
from audit.render.model import Block, Cell, Facts, Section, Table
from audit.render.verdicts import banner
from audit.rtp.contract import GameMath
from audit.rtp.variant import Variant
from audit.simulate.cross_check import CrossCheck
from audit.simulate.wager_check import FEWEST_ROUNDS, SimulatedOutcome, WagerCheck
from audit.verdict import Verdict
from engine.games.video_poker.categories import hand_in_words

Z_99 = 2.5758293035489
_MOST_IMPOSSIBLE_SHOWN = 10


def simulation_section(check: CrossCheck) -> Section:
    """Return the section that sets simulated outcomes beside the exact ones."""
    sample = f"{check.tally.rounds:,} rounds"
    if check.hands > 1:
        sample += f" of {check.hands} hands; one hand of each round is tested, in rotation"
    blocks: list[Block] = []
    run: list[tuple[str, Cell]] = [("Simulated", sample), ("Seed", check.seed.hex())]
    for wager in check.wagers:
        blocks += [Facts([*run, *_figures(check, wager)]), *_outcomes(wager)]
        run = []
    verdict = banner(check.verdict, conclusion(check))
    return Section("Simulation of the engine, compared with the exact math", [*blocks, verdict])


def _figures(check: CrossCheck, wager: WagerCheck) -> list[tuple[str, Cell]]:
    margin = percent(Z_99 * wager.standard_error, 3).text
    test = wager.rtp_method
    if wager.rtp_p_value is not None:
        test = f"p = {p_value(wager.rtp_p_value).text} ({test})"
    return [
        *([] if check.is_only_wager else [("Wager", wager.name)]),
        (
            "Simulated RTP",
            f"{percent(wager.rtp, 3).text} +/- {margin} (99% interval, normal approximation)",
        ),
        ("Exact RTP", percent(wager.exact_rtp)),
        ("Test of the difference", test),
    ]


def _outcomes(wager: WagerCheck) -> list[Block]:
    possible = [each for each in wager.frequencies if each.chance]
    impossible = [each for each in wager.frequencies if not each.chance]
    rows: list[list[Cell]] = [
        [_label(each), number(each.expected, 1), each.count, p_value(each.p_value)]
        for each in [*possible, *impossible[:_MOST_IMPOSSIBLE_SHOWN]]
    ]
    blocks: list[Block] = [Table(["Outcome", "Expected", "Seen", "p (binomial)"], rows)]
    if more := len(impossible[_MOST_IMPOSSIBLE_SHOWN:]):
        blocks.append(f"The results in JSON list {more:,} more impossible outcomes.")
    return blocks


def _label(each: SimulatedOutcome) -> str:
    name, net = hand_in_words(each.outcome.name), each.outcome.net
    return name if each.chance or net is None else f"{name}, at an impossible net win of {net}"


def variant_simulation_json(
    variant: Variant, math: GameMath, check: CrossCheck
) -> dict[str, object]:
    """Return the run's figures, after what was simulated."""
    return {
        **variant.json(),
        "strategy": math.strategy.name if math.strategy else None,
        "strategy_in_words": math.strategy.in_words if math.strategy else None,
        "warnings": [*variant.warnings, *math.warnings()],
        **simulation_json(check),
    }


def simulation_json(check: CrossCheck) -> dict[str, object]:
    """Return the run's figures. The first wager's stand at the top, and every wager's in a list."""
    return {
        "verdict": check.verdict,
        "conclusion": conclusion(check),
        "seed": check.seed.hex(),
        "rounds": check.tally.rounds,
        "hands": check.hands,
        "staked": check.tally.staked,
        "paid": check.tally.paid,
        "confidence": check.confidence,
        "level": check.level,
        **_wager_json(check.wagers[0]),
        "wagers": [{"name": each.name, **_wager_json(each)} for each in check.wagers],
    }


def _wager_json(wager: WagerCheck) -> dict[str, object]:
    margin = Z_99 * wager.standard_error
    return {
        "exact_rtp": exact(wager.exact_rtp),
        "simulated_rtp": wager.rtp,
        "simulated_rtp_interval": [wager.rtp - margin, wager.rtp + margin],
        "rtp_p_value": wager.rtp_p_value,
        "rtp_method": wager.rtp_method,
        "untested": wager.untested,
        "outcomes": [
            {
                "name": each.outcome.name,
                "net": None if each.outcome.net is None else exact(each.outcome.net),
                "expected": float(each.expected),
                "probability": exact(each.chance),
                "count": each.count,
                "p_value": each.p_value,
            }
            for each in wager.frequencies
        ],
    }


def conclusion(check: CrossCheck) -> str:
    """Say what the simulation found, and on a pass, what it could have missed."""
    if check.verdict == Verdict.INSUFFICIENT and check.untested:
        return (
            "The engine was only partly tested. The game is too large for all of its exact math to "
            f"be computed, so these were not tested: {', '.join(check.untested)}, and the RTP. The "
            "other tests found no fault."
        )
    if check.verdict == Verdict.INSUFFICIENT:
        return (
            f"Too few rounds were simulated to judge the engine; play at least {FEWEST_ROUNDS:,}."
        )
    if check.verdict == Verdict.PASS:
        return _what_passed(check)
    if check.tally.unbalanced:
        return (
            f"In {check.tally.unbalanced:,} rounds, the engine's total stake or payout is not the "
            "sum over the round's hands."
        )
    wager = min(check.wagers, key=lambda each: min(each.p_values))
    worst = min(wager.frequencies, key=lambda each: (each.p_value, each.chance))
    if worst.p_value > check.level:
        returned = percent(wager.rtp, 3).text + check.on(wager)
        return (
            f"The engine returned {returned} in the simulation, which is too far from the exact "
            "RTP for chance to explain."
        )
    name = hand_in_words(worst.outcome.name)
    seen = f'The engine gave "{name}"{check.on(wager)} {worst.count:,} times'
    if not worst.chance:
        net = "" if worst.outcome.net is None else f" at a net win of {worst.outcome.net} bets"
        return f"{seen}{net}, which the rules never give."
    return f"{seen}, where about {float(worst.expected):,.1f} were expected."


def _what_passed(check: CrossCheck) -> str:
    tested = "" if check.is_only_wager else f" on {', '.join(each.name for each in check.wagers)}"
    errors = ", ".join(
        f"{max(100 * each.smallest_rtp_error(check.level), 0.01):.2f} percentage "
        f"points{check.on(each)}"
        for each in check.wagers
    )
    unseen = ", ".join(check.unseen)
    return (
        f"The engine agrees with the math{tested} at {100 * check.confidence:g}% confidence: its "
        "RTP and the count of each outcome are within what chance explains (every p-value exceeds "
        f"{check.level:.2g}), and it made no payout that the rules do not allow. An error in the "
        f"RTP of less than about {errors} could have gone unnoticed."
    ) + (f" These outcomes never came up, so their pay was not tested: {unseen}." if unseen else "")
