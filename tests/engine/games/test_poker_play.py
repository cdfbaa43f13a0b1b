import pytest

from engine.errors import IllegalActionError
from rng.chance import StreamChance
from tests.support.cards import cards
from tests.support.games import game_with, play_stacked, poker_game


def mega_jack(stack, action="", coin=1, coins=1, hands=1, **changes):
    bet = {"coin": coin, "coins": coins, "hands": hands}
    return play_stacked(game_with("mega-jack", **changes), bet, stack, action)


@pytest.mark.parametrize(
    ("hand", "outcome", "pay"),
    [
        ("Th Jh Qh Kh Ah", "royal_flush", 250),
        ("5d 6d 7d 8d 9d", "straight_flush", 50),
        ("9c Tc Jc Qc Kc", "straight_flush", 50),
        ("As 2s 3s 4s 5s", "straight_flush", 50),
        ("7c 7d 7h 7s Jc", "four_of_a_kind", 25),
        ("Kc Kd Kh Ac Ad", "full_house", 9),
        ("2c 5c Tc Jc Ac", "flush", 6),
        ("Qc Kc Ac 2c 3c", "flush", 6),
        ("6c 7d 8c 9c Tc", "straight", 4),
        ("Ac 2d 3c 4c 5c", "straight", 4),
        ("Tc Jd Qc Kc Ac", "straight", 4),
        ("Kc Ad 2c 3c 4c", "nothing", 0),
        ("Kc Kd Kh Qc Tc", "three_of_a_kind", 3),
        ("Qc Qd 3c 6c 6d", "two_pair", 2),
        ("2c 2d 3c 3d 6d", "two_pair", 2),
        *[(f"{rank}c {rank}d 2c 5h 8s", "jacks_or_better", 1) for rank in "JQKA"],
        ("Tc Td Jc Qh Ks", "nothing", 0),
    ],
)
def test_the_sheets_combinations_and_their_pays(hand, outcome, pay):
    played = mega_jack(hand, "hold:12345")
    assert (played.outcomes, played.money) == ([outcome], {"hand 1": (1, pay)})


@pytest.mark.parametrize(("coins", "royal"), [(1, 250), (2, 500), (3, 750), (4, 1000), (5, 4000)])
def test_pays_grow_with_the_coins_and_the_royal_jumps_at_five(coins, royal):
    for hand, pay in (("Th Jh Qh Kh Ah", royal), ("Kc Kd Kh Ac Ad", 9 * coins)):
        played = mega_jack(hand, "hold:12345", coin=25, coins=coins)
        assert played.money == {"hand 1": (25 * coins, 25 * pay)}


def test_a_list_of_pays_sets_the_number_of_coin_levels():
    rules = poker_game({"flush": [5, 10, 20], "straight": 4}).rules
    assert rules.sections()["pays"] == {"flush": [5, 10, 20], "straight": [4, 8, 12]}
    assert rules.level_bet(1, hands=1, coins=None, wagers={})["coins"] == 3


@pytest.mark.parametrize(
    ("action", "draws", "hand"),
    [
        ("hold:24", "9d Td Jd", "9d 3c Td 5c Jd"),
        ("hold:1", "9d Td Jd Qd", "2c 9d Td Jd Qd"),
        ("hold:none", "9d Td Jd Qd Kd", "9d Td Jd Qd Kd"),
        ("hold:12345", "", "2c 3c 4c 5c 7h"),
    ],
)
def test_discards_are_replaced_from_the_left(action, draws, hand):
    assert mega_jack(f"2c 3c 4c 5c 7h {draws}", action).cards_at("hand 1") == hand


def test_only_the_final_hand_is_paid():
    assert mega_jack("Th Jh Qh Kh Ah 2c", "hold:1234").money == {"hand 1": (1, 0)}


@pytest.mark.parametrize("hands", [1, 5, 10])
def test_hands_share_the_deal_and_the_hold_and_are_paid_apart(hands):
    draws = ["Ah", "9h", "2h", "9c", "Jc", "2c", "Ah", "3c", "4c", "Ad"][:hands]
    pays = [4000, 250, 30, 20, 5, 0, 4000, 0, 0, 20][:hands]
    played = mega_jack(f"Th Jh 5s Qh Kh {' '.join(draws)}", "hold:1245", 2, 5, hands)
    assert list(played.money.values()) == [(10, 2 * pay) for pay in pays]
    assert (played.last.staked, played.last.paid) == (10 * hands, 2 * sum(pays))


def test_each_hand_draws_from_its_own_copy_of_the_cards_left():
    # With every word 0 the shoe deals from the top, so each copy starts with the same card.
    shoe = StreamChance(iter([0] * 10))
    shoe.shoe(cards("Th Jh Qh Kh 5s Ah 2c 3c 4c 5c"))
    game = game_with("mega-jack")
    dealt = game.deal(game.read_bet({"coin": 1, "coins": 1, "hands": 5}), shoe)
    assert dealt.act("hold:1234", shoe).paid == 5 * 250


@pytest.mark.parametrize(
    ("fewest", "most", "holds"), [(0, 5, 32), (1, 5, 31), (0, 4, 31), (2, 3, 20), (0, 0, 1)]
)
def test_limits_on_holding(fewest, most, holds):
    offered = mega_jack("2c 3c 4c 5c 7h", min_hold=fewest, max_hold=most).offered
    sizes = {sum(letter.isdigit() for letter in action) for action in offered}
    assert (len(offered), sizes) == (holds, set(range(fewest, most + 1)))


def test_a_hold_outside_the_limits_is_refused_with_the_limits():
    with pytest.raises(IllegalActionError, match="hold 1 to 5 cards"):
        mega_jack("2c 3c 4c 5c 7h", "hold:none", min_hold=1)
