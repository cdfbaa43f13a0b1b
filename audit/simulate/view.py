"""The engine against the math."""

from audit.render.figures import exact, number, p_value, percent
from audit.render.model import Cell, Facts, Section, Table
from audit.render.verdicts import banner
from audit.simulate.cross_check import FEWEST_ROUNDS, CrossCheck
from audit.verdict import Verdict

Z_99 = 2.5758293035489


def simulation_section(check: CrossCheck) -> Section:
    """Return the section that sets simulated outcomes beside the exact ones."""
    rounds = check.tally.rounds
    sample = f"{rounds:,} rounds"
    if check.hands > 1:
        sample += f" of {check.hands} hands; one hand of each round is tested, in rotation"
    margin = percent(Z_99 * check.standard_error, 3).text
    facts = Facts(
        [
            ("Simulated", sample),
            ("Seed", check.seed.hex()),
            ("Simulated RTP", f"{percent(check.rtp, 3).text} +/- {margin} (99%, normal)"),
            ("Exact RTP", percent(check.exact_rtp)),
            ("Test of the gap", f"p = {p_value(check.rtp_p_value).text} ({check.rtp_method})"),
        ]
    )
    rows: list[list[Cell]] = [
        [each.outcome.name, number(each.chance * rounds, 1), each.count, p_value(each.p_value)]
        for each in check.frequencies
    ]
    verdict = banner(check.verdict, conclusion(check))
    table = Table(["Outcome", "Expected", "Seen", "p (binomial)"], rows)
    return Section("The engine against the math", [facts, table, verdict])


def simulation_json(check: CrossCheck) -> dict[str, object]:
    margin = Z_99 * check.standard_error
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
        "exact_rtp": exact(check.exact_rtp),
        "simulated_rtp": check.rtp,
        "simulated_rtp_interval": [check.rtp - margin, check.rtp + margin],
        "rtp_p_value": check.rtp_p_value,
        "rtp_method": check.rtp_method,
        "outcomes": [
            {
                "name": each.outcome.name,
                "probability": exact(each.chance),
                "count": each.count,
                "p_value": each.p_value,
            }
            for each in check.frequencies
        ],
    }


def conclusion(check: CrossCheck) -> str:
    """Say what the simulation found, and on a pass, what it could have missed."""
    if check.verdict == Verdict.INSUFFICIENT:
        return f"Too few rounds to judge; play at least {FEWEST_ROUNDS:,}."
    if check.verdict == Verdict.PASS:
        unseen = ", ".join(each.outcome.name for each in check.frequencies if not each.count)
        return (
            f"The engine agrees with the math at {100 * check.confidence:g}% confidence: every "
            f"p-value exceeds {check.level:.2g}, and no pay was impossible. An RTP error under "
            f"about {100 * check.smallest_rtp_error:.2f} points could have gone unseen."
        ) + (f" These never came up, so their pay was not tested: {unseen}." if unseen else "")
    if check.tally.unbalanced:
        return f"In {check.tally.unbalanced:,} rounds the totals are not the sums of the hands."
    worst = min(check.frequencies, key=lambda each: (each.p_value, each.chance))
    if worst.p_value > check.level:
        return f"The engine returned {percent(check.rtp, 3).text}, too far from the exact RTP."
    seen = f'The engine gave "{worst.outcome.name}" {worst.count:,} times'
    if not worst.chance:
        return f"{seen} at a net win of {worst.outcome.net} bets, which the rules never give."
    return f"{seen}, where about {float(worst.chance * check.tally.rounds):,.1f} were expected."
