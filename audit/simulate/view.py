"""The engine against the math."""

from audit.render.figures import exact, number, p_value, percent
from audit.render.model import Block, Cell, Facts, Section, Table
from audit.render.verdicts import banner
from audit.rtp.contract import GameMath
from audit.rtp.variant import Variant
from audit.simulate.cross_check import FEWEST_ROUNDS, CrossCheck, WagerCheck
from audit.verdict import Verdict

Z_99 = 2.5758293035489


def simulation_section(check: CrossCheck) -> Section:
    """Return the section that sets simulated outcomes beside the exact ones."""
    sample = f"{check.tally.rounds:,} rounds"
    if check.hands > 1:
        sample += f" of {check.hands} hands; one hand of each round is tested, in rotation"
    blocks: list[Block] = []
    run: list[tuple[str, Cell]] = [("Simulated", sample), ("Seed", check.seed.hex())]
    for wager in check.wagers:
        blocks += [Facts([*run, *_figures(check, wager)]), _outcomes(wager, check.tally.rounds)]
        run = []
    verdict = banner(check.verdict, conclusion(check))
    return Section("The engine against the math", [*blocks, verdict])


def _figures(check: CrossCheck, wager: WagerCheck) -> list[tuple[str, Cell]]:
    margin = percent(Z_99 * wager.standard_error, 3).text
    return [
        *([] if check.is_only_wager else [("Wager", wager.name)]),
        ("Simulated RTP", f"{percent(wager.rtp, 3).text} +/- {margin} (99%, normal)"),
        ("Exact RTP", percent(wager.exact_rtp)),
        ("Test of the gap", f"p = {p_value(wager.rtp_p_value).text} ({wager.rtp_method})"),
    ]


def _outcomes(wager: WagerCheck, rounds: int) -> Table:
    rows: list[list[Cell]] = [
        [each.outcome.name, number(each.chance * rounds, 1), each.count, p_value(each.p_value)]
        for each in wager.frequencies
    ]
    return Table(["Outcome", "Expected", "Seen", "p (binomial)"], rows)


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
        "outcomes": [
            {
                "name": each.outcome.name,
                "probability": exact(each.chance),
                "count": each.count,
                "p_value": each.p_value,
            }
            for each in wager.frequencies
        ],
    }


def conclusion(check: CrossCheck) -> str:
    """Say what the simulation found, and on a pass, what it could have missed."""
    if check.verdict == Verdict.INSUFFICIENT:
        return f"Too few rounds to judge; play at least {FEWEST_ROUNDS:,}."
    if check.verdict == Verdict.PASS:
        return _what_passed(check)
    if check.tally.unbalanced:
        return f"In {check.tally.unbalanced:,} rounds the totals are not the sums of the hands."
    wager = min(check.wagers, key=lambda each: min(each.p_values))
    worst = min(wager.frequencies, key=lambda each: (each.p_value, each.chance))
    if worst.p_value > check.level:
        returned = percent(wager.rtp, 3).text + check.on(wager)
        return f"The engine returned {returned}, too far from the exact RTP."
    seen = f'The engine gave "{worst.outcome.name}"{check.on(wager)} {worst.count:,} times'
    if not worst.chance:
        return f"{seen} at a net win of {worst.outcome.net} bets, which the rules never give."
    return f"{seen}, where about {float(worst.chance * check.tally.rounds):,.1f} were expected."


def _what_passed(check: CrossCheck) -> str:
    tested = "" if check.is_only_wager else f" on {', '.join(each.name for each in check.wagers)}"
    errors = ", ".join(
        f"{100 * each.smallest_rtp_error(check.level):.2f} points{check.on(each)}"
        for each in check.wagers
    )
    unseen = ", ".join(check.unseen)
    return (
        f"The engine agrees with the math{tested} at {100 * check.confidence:g}% confidence: every "
        f"p-value exceeds {check.level:.2g}, and no pay was impossible. An RTP error under "
        f"about {errors} could have gone unseen."
    ) + (f" These never came up, so their pay was not tested: {unseen}." if unseen else "")
