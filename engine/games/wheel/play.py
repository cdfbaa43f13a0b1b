"""A spin of a wheel: one ticket is drawn, and each prize holds as many tickets as its weight."""

from bisect import bisect_right
from functools import partial

from engine.games.chance import Chance
from engine.games.contract import MAIN_WAGER, Board, Family, Win
from engine.games.events import Drew, Event, Settled
from engine.games.fixed_odds.play import settle, staking
from engine.games.fixed_odds.rules import FixedOddsBet
from engine.games.instant import InstantRound
from engine.games.pays import as_multiple
from engine.games.wheel.rules import WheelRules, WheelSections, make_rules, prize_name


def deal(rules: WheelRules, bet: FixedOddsBet, chance: Chance) -> InstantRound:
    """The round. The prize won is the first whose running total of weights exceeds the ticket."""
    ticket = rules.draws[0].source(chance).draw()
    index = bisect_right(rules.running_totals, ticket)
    settlements = settle(rules, bet, [prize_name(index)])
    events: tuple[Event, ...] = (*staking(bet), Drew.of("ticket", [ticket]))
    boards = partial(_boards, rules, index, settlements[0][0])
    return InstantRound(events, settlements, (ticket,), boards=boards)


def _boards(rules: WheelRules, index: int, result: Settled) -> tuple[Board]:
    pay, end = rules.pays[MAIN_WAGER][result.outcome], rules.running_totals[index]
    start = end - rules.weights[index]
    tickets = f"ticket {start}" if start == end - 1 else f"tickets {start} to {end - 1}"
    title = f"Prize {index + 1:,} of {len(rules.weights):,}, which holds {tickets}"
    wins = (Win(f"{as_multiple(pay)} times the bet", ((0, 0),), result.paid),) if pay else ()
    return (Board(title, ((f"{as_multiple(pay)}x",),), wins),)


FAMILY = Family("wheel", 1, WheelSections, make_rules, deal)
