"""A spin of roulette: one pocket is drawn, and it settles every stake."""

from functools import partial

from engine.games.chance import Chance
from engine.games.contract import Board, Family, Win
from engine.games.events import Drew, Event, Settled
from engine.games.fixed_odds.play import settle, staking
from engine.games.fixed_odds.rules import LOSE, FixedOddsBet
from engine.games.instant import InstantRound
from engine.games.roulette.layout import RED, ZEROS, pocket_name
from engine.games.roulette.rules import (
    EVEN_MONEY,
    HALF_BACK,
    WIN,
    RouletteRules,
    RouletteSections,
    make_rules,
)


def deal(rules: RouletteRules, bet: FixedOddsBet, chance: Chance) -> InstantRound:
    """The round, with the ball in its pocket and every stake settled."""
    pocket = rules.draws[0].source(chance).draw()
    outcomes = [_outcome(rules, stake.wager, covered, pocket) for stake, covered in bet]
    settlements = settle(rules, bet, outcomes)
    events: tuple[Event, ...] = (*staking(bet), Drew.of("pocket", [pocket]))
    return InstantRound(
        events, settlements, (pocket,), boards=partial(_boards, pocket, settlements)
    )


def _outcome(rules: RouletteRules, wager: str, covered: frozenset[int], pocket: int) -> str:
    if pocket in covered:
        return WIN
    return HALF_BACK if rules.la_partage and wager == EVEN_MONEY and pocket in ZEROS else LOSE


def _boards(pocket: int, settlements: tuple[tuple[Settled], ...]) -> tuple[Board]:
    """The board of the pocket and the winning stakes. The tile is unmarked, to show its colour."""
    wins = tuple(
        Win(result.on.replace("_", " "), (), result.paid)
        for (result,) in settlements
        if result.outcome == WIN
    )
    tiles = ((pocket_name(pocket),),)
    if pocket in ZEROS:
        logged = "" if pocket_name(pocket) == str(pocket) else f" (logged as {pocket})"
        return (Board(f"Pocket, green{logged}", tiles, wins, "green"),)
    if pocket in RED:
        return (Board("Pocket, red", tiles, wins, "red"),)
    return (Board("Pocket, black", tiles, wins, "black"),)


FAMILY = Family("roulette", 1, RouletteSections, make_rules, deal)
