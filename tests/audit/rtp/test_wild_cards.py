"""Any wild cards: the engine, the analyser, and a plain substitution of real cards must agree."""

import random
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement
from math import comb

import pytest

from audit.files.cards import read_hand
from audit.rtp.families import game_math
from audit.rtp.video_poker.classify import pay_lines
from audit.rtp.video_poker.deck import NO_SUIT, WILD
from audit.rtp.video_poker.draws import DrawTables
from engine.cards import CARD_NAMES, JOKER, names_of
from engine.catalog.files import load_game
from engine.errors import InputError
from engine.games.contract import Turn
from engine.games.video_poker.evaluator import pay_line
from tests.support.games import poker_game

pytestmark = pytest.mark.slow

RANKS = "23456789TJQKA"
# From the highest line down. Each is asked about five real cards, by their ranks and group sizes.
LINES = {
    "five_wilds": lambda hand: hand.wilds == 5,
    "royal_flush": lambda hand: hand.is_flush and hand.ranks == "TJQKA" and not hand.wilds,
    "four_deuces_with_a": lambda hand: hand.has_all("2") and hand.ranks == "2222A",
    "four_sevens": lambda hand: hand.has_all("7"),
    "four_deuces": lambda hand: hand.has_all("2"),
    "wild_royal_flush": lambda hand: hand.is_flush and hand.ranks == "TJQKA",
    "five_aces": lambda hand: hand.ranks == "AAAAA",
    "five_3_to_5": lambda hand: hand.sizes == [5] and hand.ranks[0] in "345",
    "five_of_a_kind": lambda hand: hand.sizes == [5],
    "straight_flush": lambda hand: hand.is_flush and hand.is_straight,
    "four_nines_with_3": lambda hand: hand.ranks == "39999",
    "four_of_a_kind": lambda hand: hand.sizes == [4, 1],
    "full_house": lambda hand: hand.sizes == [3, 2],
    "flush": lambda hand: hand.is_flush,
    "straight": lambda hand: hand.is_straight,
    "three_of_a_kind": lambda hand: hand.sizes[0] >= 3,
    "two_pair": lambda hand: hand.sizes[1:2] == [2],
    "kings_or_better": lambda hand: "KK" in hand.ranks or "AA" in hand.ranks,
}
# The wild ranks, the jokers, and the lines that are left out.
TABLES = [
    ("2", 2, "four_sevens"),
    ("2", 1, "four_sevens five_wilds wild_royal_flush four_of_a_kind"),
    ("27", 0, ""),
    ("27A", 1, "five_wilds four_deuces five_of_a_kind three_of_a_kind"),
    ("TK", 0, "five_wilds four_deuces_with_a four_sevens four_deuces five_aces"),
    ("", 2, "five_wilds four_deuces_with_a four_sevens four_deuces full_house"),
    (RANKS, 2, "five_wilds four_nines_with_3"),
]


class Substituted:
    """A hand in which each wild card has been exchanged for a real card."""

    def __init__(self, dealt, cards, wilds):
        self.dealt, self.wilds = dealt, wilds
        self.ranks = "".join(sorted((card[0] for card in cards), key=RANKS.index))
        self.sizes = sorted(Counter(self.ranks).values(), reverse=True)
        self.is_flush = len({card[1] for card in cards}) == 1
        self.is_straight = self.ranks in RANKS or self.ranks == "2345A"

    def has_all(self, rank):
        return all(rank + suit in self.dealt for suit in "cdhs")


def line_by_substitution(names, dealt, wild_ranks):
    naturals = [card for card in dealt if card != "Jk" and card[0] not in wild_ranks]
    wilds = 5 - len(naturals)
    # Beyond two wild cards there are too many choices, so they keep to a natural card's suit.
    suit = naturals[0][1] if naturals else "s"
    choices = CARD_NAMES[:JOKER] if wilds <= 2 else [rank + suit for rank in RANKS]
    hands = [
        Substituted(dealt, [*naturals, *chosen], wilds)
        for chosen in combinations_with_replacement(choices, wilds)
    ]
    return next((name for name in names if any(map(LINES[name], hands))), "nothing")


@cache
def table(wild_ranks, jokers, left_out):
    names = [name for name in LINES if name not in left_out.split()]
    pays = {name: (len(names) - at) ** 2 for at, name in enumerate(names)}
    rules = poker_game(pays, wild_ranks=[*wild_ranks], jokers=jokers, max_hold=4).rules
    assert [category.name for category in rules.categories] == names
    return rules, DrawTables(rules), [*names, "nothing"]


def every_class(rules, tables):
    """One real deal of each class, its line by the analyser, and how many deals it stands for."""
    wild_cards = tables.deck.wild_cards
    for shape in tables.shapes:
        if_mixed, if_suited = pay_lines(rules.categories, shape.ranks)
        # The line depends on the suits only through whether they are mixed.
        deals, suits_of = Counter(), {}
        for pattern in shape.patterns:
            is_suited = len(set(pattern.suits) - {NO_SUIT}) <= 1
            deals[is_suited] += pattern.deals
            suits_of[is_suited] = pattern.suits
        for is_suited, suits in suits_of.items():
            lines = (if_suited if is_suited else if_mixed).tolist()
            for ranks, line in zip(shape.ranks.tolist(), lines, strict=True):
                cards = [
                    4 * rank + suit if rank < WILD else wild_cards[rank][ranks[:at].count(rank)]
                    for at, (rank, suit) in enumerate(zip(ranks, suits, strict=True))
                ]
                yield tuple(cards), line, deals[is_suited]


def deal_rich_in_wild_cards(rules, chance):
    wilds = chance.sample(rules.wilds.cards, chance.randint(0, min(5, rules.wilds.count)))
    others = Counter([*range(JOKER), *[JOKER] * rules.wilds.jokers]) - Counter(wilds)
    return tuple(chance.sample([*wilds, *chance.sample([*others.elements()], 5 - len(wilds))], 5))


@pytest.mark.parametrize("case", TABLES, ids=lambda case: f"{case[0]}+{case[1]}")
def test_both_evaluators_agree_on_every_class_and_with_substitution(case):
    rules, tables, names = table(*case)
    by_line, hands = {}, Counter()
    for cards, line, deals in every_class(rules, tables):
        assert pay_line(rules, cards) == line, names_of(cards)
        by_line.setdefault(line, []).append(names_of(cards))
        hands[line] += deals
    assert hands.total() == comb(tables.deck.size, 5)
    assert tables.hands_by_line() == [hands[line] for line in range(len(names))]

    chance = random.Random(1)
    for line, deals in by_line.items():
        for dealt in chance.sample(deals, min(3, len(deals))):
            assert line_by_substitution(names[:-1], dealt, case[0]) == names[line], dealt


@pytest.mark.parametrize("case", TABLES[:4], ids=lambda case: f"{case[0]}+{case[1]}")
def test_advice_is_the_mean_of_every_draw_and_the_player_takes_it(case):
    rules, _tables, _names = table(*case)
    math, chance = game_math("video-poker", rules), random.Random(1)
    player, pays = math.player(), (*rules.pays_at(1), 0)
    for _ in range(40):
        deal = deal_rich_in_wild_cards(rules, chance)
        values = math.strategy.advise(read_hand(" ".join(names_of(deal)))).values
        action = player.choose(Turn("player", deal, rules.holds))
        held = [card for at, card in enumerate(deal, 1) if str(at) in action]
        assert values[f"hold {' '.join(names_of(held)) or 'none'}"] == max(values.values())

        left = Counter([*range(JOKER), *[JOKER] * rules.wilds.jokers]) - Counter(deal)
        paid = [pays[pay_line(rules, deal[:3] + two)] for two in combinations(left.elements(), 2)]
        assert values[f"hold {' '.join(names_of(deal[:3]))}"] == Fraction(sum(paid), len(paid))


def test_a_deal_holds_no_more_jokers_than_the_deck():
    strategy = game_math("video-poker", load_game("double-joker").rules).strategy
    assert strategy.advise(read_hand("Jk Jk Ah Kh Qh")).values["hold Jk Jk Ah Kh Qh"] == 100
    with pytest.raises(InputError, match="only two jokers"):
        strategy.advise(read_hand("Jk Jk Jk Kh Qh"))


def test_a_natural_royal_that_needs_a_wild_rank_is_warned_of():
    rules, _tables, _names = table(*TABLES[4])
    assert game_math("video-poker", rules).warnings()[0].startswith("royal_flush is never paid")
