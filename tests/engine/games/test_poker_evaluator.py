from collections import Counter
from itertools import combinations
from math import comb

import pytest

from engine.cards import JOKER
from engine.games.video_poker.evaluator import pay_line
from tests.support.cards import cards
from tests.support.games import game_with, poker_game

pytestmark = pytest.mark.slow

# The textbook counts of five-card hands. Of the 1,098,240 pairs, 4 in 13 are jacks or better.
NATURAL_COUNTS = {
    "royal_flush": 4,
    "straight_flush": 36,
    "four_of_a_kind": 624,
    "full_house": 3_744,
    "flush": 5_108,
    "straight": 10_200,
    "three_of_a_kind": 54_912,
    "two_pair": 123_552,
    "jacks_or_better": 337_920,
    "nothing": 760_320 + 1_302_540,
}
DEUCES = (
    "royal_flush four_deuces wild_royal_flush five_of_a_kind straight_flush four_of_a_kind "
    "full_house flush straight three_of_a_kind"
)
JOKER_POKER = (
    "royal_flush five_of_a_kind wild_royal_flush straight_flush four_of_a_kind full_house flush "
    "straight three_of_a_kind two_pair kings_or_better"
)
BONUS = "four_5_to_k four_2_to_4 four_aces four_2_to_4_with_a_to_4 four_aces_with_2_to_4"


def listing(names, wild="none"):
    """Rules that list these hands, each paying more than the one before."""
    return poker_game({name: pay for pay, name in enumerate(names.split(), 1)}, wild=wild).rules


def line_names(rules):
    return [*(category.name for category in rules.categories), "nothing"]


def category_of(rules, hand):
    return line_names(rules)[pay_line(rules, cards(hand))]


def tally(rules, hands):
    lines = Counter(pay_line(rules, hand) for hand in hands)
    return Counter({line_names(rules)[line]: count for line, count in lines.items()})


def test_all_2_598_960_hands():
    assert sum(NATURAL_COUNTS.values()) == 2_598_960
    assert tally(game_with("mega-jack").rules, combinations(range(52), 5)) == NATURAL_COUNTS


def test_every_hand_with_the_joker():
    rules = listing(JOKER_POKER.replace("kings", "twos"), "joker")
    # The textbook counts for 53 cards, less those for 52.
    assert tally(rules, ((*four, JOKER) for four in combinations(range(52), 4))) == {
        "five_of_a_kind": 13,
        "wild_royal_flush": 20,
        "straight_flush": 180 - 36,
        "four_of_a_kind": 3_120 - 624,
        "full_house": 6_552 - 3_744,
        "flush": 7_804 - 5_108,
        "straight": 20_532 - 10_200,
        "three_of_a_kind": 137_280 - 54_912,
        "twos_or_better": 1_268_088 - 1_098_240,
    }


def test_every_hand_with_a_wild_deuce():
    rules, counts = listing(DEUCES, "deuces"), Counter()
    for wilds in range(1, 5):
        hands = ((*range(wilds), *rest) for rest in combinations(range(4, 52), 5 - wilds))
        counts.update({name: n * comb(4, wilds) for name, n in tally(rules, hands).items()})
    del counts["nothing"]
    # The textbook counts for deuces wild, less those of the 48 other cards alone.
    assert counts == {
        "four_deuces": 48,
        "wild_royal_flush": 480,
        "five_of_a_kind": 624,
        "straight_flush": 2_068 - 7 * 4,
        "four_of_a_kind": 31_552 - 12 * 44,
        "full_house": 12_672 - 12 * 4 * 11 * 6,
        "flush": 14_472 - 4 * (comb(12, 5) - 8),
        "straight": 62_232 - 8 * (4**5 - 4),
        "three_of_a_kind": 355_080 - 12 * 4 * comb(11, 2) * 4**2,
    }


@pytest.mark.parametrize(
    ("names", "wild", "hand", "category"),
    [
        (DEUCES, "deuces", "Th Jh Qh Kh Ah", "royal_flush"),
        (DEUCES, "deuces", "Th Jh Qh Kh 2h", "wild_royal_flush"),
        (DEUCES, "deuces", "2c 2d 2h 2s Ah", "four_deuces"),
        (DEUCES, "deuces", "2c 2d 2h Ks Kh", "five_of_a_kind"),
        (DEUCES, "deuces", "Ah 2c 3h 4h 5h", "straight_flush"),
        (DEUCES, "deuces", "Ah Ac 3h 3c 9d", "nothing"),
        (JOKER_POKER, "joker", "Jk Kc 3d 7h 9s", "kings_or_better"),
        (JOKER_POKER, "joker", "Jk Qc 3d 7h 9s", "nothing"),
        (JOKER_POKER, "joker", "2c Kc 3d 7h 9s", "nothing"),
        ("four_deuces five_of_a_kind", "joker", "2c 2d 2h Jk 9s", "four_deuces"),
        ("four_deuces five_of_a_kind", "joker", "2c 2d 2h 2s Jk", "five_of_a_kind"),
        ("four_deuces_with_ace four_deuces", "deuces", "2c 2d 2h 2s Ac", "four_deuces_with_ace"),
        ("four_deuces_with_ace four_deuces", "deuces", "2c 2d 2h 2s Kc", "four_deuces"),
        (BONUS, "joker", "Ac Ad Ah Jk 3c", "four_aces_with_2_to_4"),
        (BONUS, "joker", "Ac Ad Ah As Jk", "four_aces_with_2_to_4"),
    ],
)
def test_wild_cards(names, wild, hand, category):
    assert category_of(listing(names, wild), hand) == category


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("four", "kickers", "category"),
    [
        ("A", "234", "four_aces_with_2_to_4"),
        ("A", "5K", "four_aces"),
        ("2", "A34", "four_2_to_4_with_a_to_4"),
        ("4", "A23", "four_2_to_4_with_a_to_4"),
        ("4", "5K", "four_2_to_4"),
        ("5", "A2K", "four_5_to_k"),
        ("K", "A2Q", "four_5_to_k"),
    ],
)
def test_the_most_specific_four_is_paid_whatever_the_amounts(order, four, kickers, category):
    rules = listing(" ".join(["four_of_a_kind", *BONUS.split()][::order]))
    for kicker in kickers:
        assert category_of(rules, f"{four}c {four}d {kicker}c {four}h {four}s") == category


@pytest.mark.parametrize(
    ("names", "hand", "category"),
    [
        ("royal_flush straight_flush flush", "Th Jh Qh Kh Ah", "royal_flush"),
        ("straight_flush flush", "Th Jh Qh Kh Ah", "straight_flush"),
        ("flush straight", "5h 6h 7h 8h 9h", "flush"),
        ("straight", "5h 6h 7h 8h 9h", "straight"),
        ("three_of_a_kind two_pair", "Kc Kd Kh 2c 2d", "three_of_a_kind"),
        ("two_pair", "Kc Kd Kh 2c 2d", "two_pair"),
        ("four_aces three_of_a_kind", "Kc Kd Kh Ks 2d", "three_of_a_kind"),
        ("jacks_or_better", "2c 2d 2h Jc Jd", "jacks_or_better"),
        ("jacks_or_better", "2c 2d 3h 3c Ad", "nothing"),
        ("aces_or_better tens_or_better", "Ac Ad 3h 4c 9d", "aces_or_better"),
        ("aces_or_better tens_or_better", "Tc Td 3h 4c 9d", "tens_or_better"),
        ("aces_or_better tens_or_better", "9c 9d 3h 4c Ad", "nothing"),
    ],
)
def test_a_hand_is_paid_as_the_highest_listed_category_that_it_makes(names, hand, category):
    assert category_of(listing(names), hand) == category
