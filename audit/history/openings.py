"""For each family, the start of a round that a history always shows, whatever was drawn."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from audit.history.contract import Replayed, RoundReader
from audit.history.fairness.opening import Opening
from audit.randomness.own_draws import BANDS
from audit.stats.shape import MAX_SYMBOLS, Shape
from audit.stats.sources.columns import Columns
from audit.stats.sources.weighted import Weighted
from engine.games.baccarat.rules import BaccaratRules
from engine.games.blackjack.rules import BlackjackRules
from engine.games.contract import MAIN_WAGER
from engine.games.keno.rules import KenoRules
from engine.games.pays import as_multiple
from engine.games.roulette.layout import pocket_name
from engine.games.slot.rules import SlotRules
from engine.games.video_poker.rules import HAND_SIZE, PokerRules
from engine.games.wheel.rules import WheelRules


def opening_of(reader: RoundReader, has_suits: bool) -> Opening | str:
    """Return what fair rows of `start_of` look like, or a sentence on why none can be tested."""
    rules, draw = reader.game.rules, reader.game.rules.draws[0]
    of_cards = Opening.of_cards if has_suits else Opening.of_ranks
    try:
        match rules:
            case PokerRules():
                return of_cards("the five dealt cards", draw, HAND_SIZE, [range(HAND_SIZE)])
            case BlackjackRules():
                return of_cards("the first two cards and the up card", draw, 3, [(0, 1)])
            case BaccaratRules():
                return of_cards("the first four cards", draw, 4, [(0, 2), (1, 3)])
            case KenoRules():
                shape = Shape(rules.balls, 1, rules.drawn)
                return Opening.of_numbers("the balls", shape, range(1, rules.balls + 1))
            case SlotRules():
                return _of_reels([each.values for each in rules.base_draws if each.values > 1])
            case WheelRules():
                return _of_wheel(reader, rules)
        pockets = [pocket_name(each) for each in range(draw.values)]
        return Opening.of_numbers("the pockets", Shape(draw.values, None, 1), pockets)
    except ValueError as error:
        return f"The statistical tests cannot be applied to what this game draws. {error}"


def start_of(reader: RoundReader, replayed: Replayed) -> Sequence[int] | None:
    """Return a round's first cards or numbers, counted from 0, or None if they were made up."""
    rules, drawn = reader.game.rules, replayed.played.final.drawn
    places: Sequence[int]
    match rules:
        case PokerRules():
            places = range(HAND_SIZE)
        case BlackjackRules():  # those of the first seat, and then the dealer's
            seats = len(replayed.played.bet.taken_seats)
            places = (0, seats + 1, seats)
        case BaccaratRules():
            places = range(4)
        case KenoRules():
            return [ball - 1 for ball in drawn]
        case SlotRules():
            places = [at for at, reel in enumerate(rules.base_draws) if reel.values > 1]
        case WheelRules() if "ticket" not in reader.setup.columns:
            (result,) = replayed.played.final.settlements[0]
            return [_places_of_pays(reader)[rules.pays[MAIN_WAGER][result.outcome]]]
        case WheelRules() if (tickets := rules.draws[0].values) > MAX_SYMBOLS:
            return [drawn[0] * BANDS // tickets]
        case _:
            places = (0,)
    return [drawn[at] for at in places] if replayed.made_up.isdisjoint(places) else None


def _of_reels(lengths: Sequence[int]) -> Opening:
    words = "the stops of the paid spins, counted from 0"
    if len(lengths) == 1:
        return Opening.of_numbers(words, Shape(lengths[0], None, 1), range(lengths[0]))
    return Opening.of_source(words, Columns([*map(range, lengths)]))


def _of_wheel(reader: RoundReader, rules: WheelRules) -> Opening:
    if "ticket" in reader.setup.columns:
        tickets, words = rules.draws[0].values, "the tickets, counted from 0"
        if tickets > MAX_SYMBOLS:
            tickets, words = BANDS, f"the tickets, put into {BANDS:,} equal bands"
        return Opening.of_numbers(words, Shape(tickets, None, 1), range(tickets))
    weights = Counter[Fraction]()
    for pay, weight in zip(rules.pays[MAIN_WAGER].values(), rules.weights, strict=True):
        weights[pay] += weight
    pays = _places_of_pays(reader)
    labels = [f"{as_multiple(pay)}x" for pay in pays]
    return Opening.of_source("the prizes", Weighted(labels, [weights[pay] for pay in pays]))


@lru_cache(maxsize=1)
def _places_of_pays(reader: RoundReader) -> dict[Fraction, int]:
    """Each of a wheel's different pays, with its place from the lowest up."""
    assert isinstance(reader.game.rules, WheelRules)
    pays = sorted(set(reader.game.rules.pays[MAIN_WAGER].values()))
    return {pay: place for place, pay in enumerate(pays)}
