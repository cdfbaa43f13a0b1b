"""A keno draw: balls come from a shuffle, and each ticket is paid by its catches."""

from functools import partial

from engine.games.chance import Chance
from engine.games.contract import Board, Family, Win
from engine.games.events import Drew, Event, Settled
from engine.games.fixed_odds.play import settle, staking
from engine.games.fixed_odds.rules import FixedOddsBet
from engine.games.instant import InstantRound
from engine.games.keno.rules import KenoRules, KenoSections, catch_name, make_rules

_BALLS_A_ROW = 10


def deal(rules: KenoRules, bet: FixedOddsBet, chance: Chance) -> InstantRound:
    """The round, with its balls drawn and every ticket settled."""
    (draw,) = rules.draws
    source = draw.source(chance)
    balls = tuple([draw.first + source.draw() for _ in range(rules.drawn)])
    outcomes = [catch_name(len(ticket.intersection(balls))) for ticket in bet.numbers]
    settlements = settle(rules, bet, outcomes)
    events: tuple[Event, ...] = (*staking(bet), Drew.of("balls", balls))
    return InstantRound(
        events, settlements, balls, boards=partial(_boards, balls, bet, settlements)
    )


def _boards(
    balls: tuple[int, ...], bet: FixedOddsBet, settlements: tuple[tuple[Settled], ...]
) -> tuple[Board]:
    """The balls in rising order. Each ticket's catches are marked, whether or not they pay."""
    rising, wins = sorted(balls), []
    for (stake, ticket), (result,) in zip(bet, settlements, strict=True):
        if caught := sorted(ticket.intersection(balls)):
            tiles = tuple(divmod(rising.index(ball), _BALLS_A_ROW) for ball in caught)
            which = f"ball{'s' * (len(caught) > 1)} {', '.join(map(str, caught))}"
            words = f"{stake.wager.replace('_', ' ')} catches {which}"
            wins.append(Win(words, tiles, result.paid))
    starts = range(0, len(rising), _BALLS_A_ROW)
    rows = tuple(tuple(map(str, rising[start : start + _BALLS_A_ROW])) for start in starts)
    return (Board("Balls, in rising order", rows, tuple(wins)),)


FAMILY = Family("keno", 1, KenoSections, make_rules, deal)
