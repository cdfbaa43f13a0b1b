"""Whether a sample holds a game's final outcomes, as opposed to raw output or other draws."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from audit.files.weights import Weights
from audit.par_sheet.sheet import ParSheet
from audit.randomness.draws.request import Declared
from audit.randomness.request import DrawsRequest, SampleRequest
from audit.rtp.contract import GameMath
from audit.rtp.pay_table import PayTable
from engine.catalog.game import Game
from engine.games.chance import Draw
from rng.shoe import DECK_SIZE

# Where rounds vary in length. It is a poker hand with all its replacements.
FEWEST_CARDS = 10
_SMALLEST_WORD = 2**8


class Relevance(NamedTuple):
    """What one sample can show of a game's draws."""

    is_final: bool  # it holds final outcomes, so a fault in it is a fault in those
    covers: frozenset[Draw] = frozenset()  # the draws that it shows in full
    note: str = ""  # what it cannot show, as the end of a sentence that starts with its name
    is_foreign: bool = False  # it holds neither raw output nor anything that the game draws


def relevance(request: SampleRequest, row_length: int, par: ParSheet | None) -> Relevance:
    """Return what a sample with rows of this length can show of the game, if there is one."""
    if not isinstance(request, DrawsRequest) or request.declared.is_fractions:
        return Relevance(
            False,
            note="holds the generator's raw output, not the final outcomes (the cards or numbers) "
            "that a game uses",
        )
    declared = request.declared
    draws = _drawn(declared, row_length, uncertain_draws(par.variant.game), par.math) if par else []
    if not draws and _are_words(declared):
        note = "holds whole binary words, such as bytes, which count as the generator's raw output"
        return Relevance(False, note=note)
    if par is None:
        return Relevance(True)
    if not draws:
        game = par.variant.game
        note = f"is a sample of something that this game does not draw. It draws {in_words(game)}"
        return Relevance(False, note=note, is_foreign=True)
    note = "" if declared.weights else _what_is_lost(declared, row_length, draws[0])
    return Relevance(True, frozenset(() if note else draws), note)


def uncertain_draws(game: Game) -> list[Draw]:
    """Return the game's draws that have more than one possible result."""
    return [each for each in game.rules.draws if each.values > 1]


def in_words(game: Game, draws: Sequence[Draw] = ()) -> str:
    """Return these draws, or else all the game's, as the object of "It draws"."""
    first, *others = draws = draws or uncertain_draws(game) or game.rules.draws
    if first.is_cards:
        return f"cards from {first.name}"
    if first.copies:
        return f"{first.each_round} of {first.values:,} numbers, without replacement"
    if not others:
        return f"one of {first.values:,} equally likely numbers for {first.name}"
    sizes = ", ".join(f"{size:,}" for size in sorted({each.values for each in draws}))
    return f"a stop on each reel, from strips with these numbers of stops: {sizes}"


def _are_words(declared: Declared) -> bool:
    size = len(declared.numbers or ())
    is_plain = not (declared.decks or declared.weights or declared.without_replacement)
    return is_plain and size >= _SMALLEST_WORD and size.bit_count() == 1


def _drawn(declared: Declared, length: int, draws: list[Draw], math: GameMath) -> list[Draw]:
    """Return the draws that the declared sample would be of, if it came from this game."""
    if declared.weights:
        return draws if _are_the_prizes(declared.weights, draws, math) else []
    if declared.decks:
        deck = (declared.decks, DECK_SIZE + declared.jokers, ())
        return [
            each
            for each in draws
            if each.is_cards and (each.copies, each.values, declared.missing_ranks) == deck
        ]
    sizes = {len(each) for each in declared.column_ranges or [declared.required_numbers]}
    is_from_a_shoe = declared.without_replacement
    found = [
        each
        for each in draws
        if each.widest_range in sizes and (bool(each.copies) == is_from_a_shoe or length == 1)
    ]
    return found if sizes == {each.widest_range for each in found} else []


def _are_the_prizes(given: Weights, draws: list[Draw], math: GameMath) -> bool:
    """Whether one draw picks a prize of the game's only wager, with these chances in this order."""
    table, *others = math.wagers
    if others or not isinstance(table, PayTable) or [table.total] != [it.values for it in draws]:
        return False
    total = sum(given.weights)
    chances = [Fraction(line.combinations, table.total) for line in table.lines]
    return [weight / total for weight in given.weights] == chances


def _what_is_lost(declared: Declared, length: int, draw: Draw) -> str:
    needed = draw.each_round or (FEWEST_CARDS if draw.copies else 1)
    if length < needed:
        return f"shows only {length} values of each draw, but {needed} are needed"
    is_whole_set = draw.copies and length == draw.each_round
    if declared.is_sorted and length > 1 and not is_whole_set:
        return "has sorted rows, so it does not show the order in which the game drew them"
    return ""
