"""The bet that a player's options ask for."""

from collections.abc import Sequence

from engine.catalog.game import Game
from engine.errors import InputError
from engine.games.contract import Document
from engine.games.fixed_odds.rules import FixedOddsRules
from engine.schema import quoted

_USUAL_AMOUNT = 100
_MOST_DIGITS = 15


def usual_amount(game: Game, wager: str | None = None) -> int:
    """Return an amount near 100 that the table takes on this wager, or on the usual one."""
    unit, limits = game.bet_unit(wager), game.table.limits_of(wager or game.usual_wager)
    amount = min(max(_USUAL_AMOUNT, limits.min_bet), limits.max_bet) // unit * unit
    return amount if amount >= limits.min_bet else amount + unit


def chosen_bet(
    game: Game, amount: int | None, hands: int, coins: int | None, wagers: Sequence[str]
) -> Document:
    """Return a bet that the table takes, or raise InputError.

    Each of `wagers` is written NAME or NAME=AMOUNT. Without an amount of its own it gets `amount`.
    In a game of fixed odds, NAME may end with what the stake is on, as in split:17,20.
    """
    amounts = {}
    for written in wagers:
        name, equals, own = written.partition("=")
        wager = name.partition(":")[0] if isinstance(game.rules, FixedOddsRules) else name
        game.bet_unit(wager)  # refuses an unknown wager
        if name in amounts:
            raise InputError(f"--wager names {name} twice; give each once.")
        if equals and not (own.isascii() and own.isdigit() and len(own) <= _MOST_DIGITS):
            raise InputError(
                f"--wager takes an amount in minor units (such as cents), as in {name}=250, not "
                f"{quoted(own)}."
            )
        amounts[name] = int(own) if equals else amount or usual_amount(game, wager)
    bet = game.level_bet(amount or usual_amount(game), hands, coins, amounts)
    game.read_bet(bet)
    return bet
