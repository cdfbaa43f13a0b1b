"""Hypothesis strategies for valid games of each family, and for bets that they take."""

from hypothesis import strategies as st

from engine.catalog.files import read_game
from engine.errors import InputError
from engine.games.fixed_odds.rules import FixedOddsRules
from tests.support.fixed_odds import random_bet, random_sections, table_game
from tests.support.games import poker_game

BLACKJACK_CHOICES = {
    "decks": (*range(1, 9), "infinite"),
    "dealer_hits_soft_17": (False, True),
    "peek": ("none", "ten", "ace", "ace-and-ten"),
    "blackjack_takes": ("all-bets", "original-bet"),
    "blackjack_pays": ("3:2", "6:5", "1:1", "7:3", "25:1"),
    "double_on": ("any", "9-11", "10-11"),
    "double_after_split": (True, False),
    "max_split_hands": (4, 3, 2, 1),
    "resplit_aces": (False, True),
    "hit_split_aces": (False, True),
    "split_tens": ("any", "same-rank"),
    "surrender": ("none", "late", "early", "early-not-ace"),
    "charlie": (0, 3, 5, 10),
    "stand_on_21": (False, True),
    "dealer_22_pushes": (False, True),
}
SLOT_SYMBOLS = ("A", "S", "W", "10", "Étoile 🌟")
_NATURAL_HANDS = (
    *("royal_flush", "straight_flush", "four_aces_with_2_to_4", "four_aces", "four_2_to_4"),
    *("four_of_a_kind", "full_house", "flush", "straight", "three_of_a_kind", "two_pair"),
    *("kings_or_better", "tens_or_better"),
)
_WILD_HANDS = ("four_deuces", "wild_royal_flush", "five_of_a_kind", "five_aces", "five_3_to_5")
_BLACKJACK_RULES = st.fixed_dictionaries(
    {key: st.sampled_from(values) for key, values in BLACKJACK_CHOICES.items()}
)


@st.composite
def blackjack_games(draw):
    rules = draw(_BLACKJACK_RULES)
    if rules["peek"] != "ace-and-ten" and rules["surrender"] == "late":
        rules["surrender"] = "none"
    return read_game({"id": "random", "name": "Random", "family": "blackjack", "rules": rules})


@st.composite
def poker_games(draw):
    wild_ranks = draw(st.lists(st.sampled_from("27A"), max_size=2, unique=True))
    wild = {"wild_ranks": wild_ranks, "jokers": draw(st.integers(0, 2))}
    count = 4 * len(wild_ranks) + wild["jokers"]
    names = _NATURAL_HANDS + _WILD_HANDS * (count > 0) + ("five_wilds",) * (count >= 5)
    left_out = draw(st.sets(st.sampled_from(names), max_size=len(names) - 1))
    amounts = st.integers(0, 1000)
    line = amounts | st.lists(amounts, min_size=5, max_size=5)
    pays = {name: draw(line) for name in names if name not in left_out}
    min_hold, max_hold = sorted([draw(st.integers(0, 5)), 5 - draw(st.integers(0, 5))])
    return poker_game(pays, **wild, min_hold=min_hold, max_hold=max_hold, hands=[1, 5, 10])


@st.composite
def slot_games(draw, most_reels=5, most_stops=8):
    """Few symbols on short strips, so that long runs, ties and free spins are common."""
    reels, rows = draw(st.integers(1, most_reels)), draw(st.integers(1, 3))
    by_ways = draw(st.booleans())

    def one_a_reel(values):
        return st.lists(values, min_size=reels, max_size=reels)

    def strips():
        strip = st.lists(st.sampled_from(SLOT_SYMBOLS), min_size=1, max_size=most_stops)
        first, *others = draw(one_a_reel(strip))
        return [["A" if by_ways and each == "W" else each for each in first], *others]

    sections = {"reels": {"base": strips()}}
    rules = {"rows": rows, "pays": "ways" if by_ways else "lines", "bet": draw(st.integers(1, 5))}
    if any("S" in strip for strip in sections["reels"]["base"]) and draw(st.integers(0, 3)):
        sections["reels"] |= {"free": strips()} if draw(st.booleans()) else {}
        sections["free_spins"] = {
            "award": draw(one_a_reel(st.integers(0, 2)).filter(any)),
            "multiplier": draw(st.integers(1, 3)),
            "retrigger": draw(st.booleans()),
            "cap": draw(st.sampled_from([500, 500, 4, 1])),
        }
    shown = {each for strips in sections["reels"].values() for strip in strips for each in strip}
    rules |= {key: each for key, each in (("wild", "W"), ("scatter", "S")) if each in shown}
    if not by_ways:
        rules["lines"] = draw(
            st.lists(one_a_reel(st.integers(0, rows - 1)), min_size=1, max_size=4)
        )
        rules |= {"wild_multiplier": draw(st.integers(1, 3))} if "W" in shown else {}
    pay = st.sampled_from([0, 0, 1, 2, 3, 6, 50, "5/2"])
    unpaid = draw(st.sets(st.sampled_from(sorted(shown)), max_size=len(shown) - 1))
    sections["pays"] = {each: draw(one_a_reel(pay)) for each in sorted(shown - unpaid)}
    file = {"id": "random", "name": "Random", "family": "slot", "rules": rules, **sections}
    try:
        return read_game(file)
    except InputError:  # the free spins would never end
        sections["free_spins"]["retrigger"] = False
        return read_game(file)


def fixed_odds_games(family):
    return st.randoms(use_true_random=True).map(
        lambda random: table_game(family, **random_sections(family, random))
    )


@st.composite
def bets(draw, game):
    if isinstance(game.rules, FixedOddsRules):
        return random_bet(game, draw(st.randoms(use_true_random=True)))
    amounts = st.integers(1, 100).map(lambda units: units * game.bet_unit())
    if game.family.name == "blackjack":
        return {"seats": draw(st.lists(amounts, min_size=1, max_size=game.rules.max_hands))}
    if game.family.name == "slot":
        return {"credit": draw(amounts)}
    hands = draw(st.sampled_from(game.rules.draw.hands))
    return {"coin": draw(amounts), "coins": draw(st.integers(1, 5)), "hands": hands}
