"""Roulette, keno, wheels and baccarat: what their files and bets may hold, and how they play."""

from itertools import product

import pytest

from engine.catalog.files import load_game
from engine.errors import InputError
from engine.games.contract import Board, Win
from engine.games.events import Drew, Settled, Staked
from engine.games.roulette.layout import WAGERS, placements
from tests.support.fixed_odds import baccarat, bet_of, keno, table_game, wheel
from tests.support.games import game_with, play_stacked


def roulette(zeros=1, la_partage=False, **pays):
    return table_game("roulette", rules={"zeros": zeros, "la_partage": la_partage}, pays=pays)


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda: wheel([5, 0], [0, 2]), "Item 2 of prizes.weights must be a weight: a whole"),
        (lambda: wheel([5, 1], [0, 2.5]), 'Item 2 of prizes.pays must be .* such as "5/2"'),
        (lambda: wheel([], []), "a list of 1 to 250,000 weights"),
        (lambda: wheel([1, 2], [3]), "weights lists 2 and prizes.pays lists 1"),
        (lambda: wheel([1], [0]), "The game pays nothing"),
        (lambda: wheel([1] * 3, ["1/999983", "1/999979", "1/7"]), "different denominators"),
        (lambda: roulette(five_numbers=7), "needs zeros = 2"),
        (lambda: roulette(3, split=18), "rules.zeros must be 1 or 2"),
        (lambda: roulette(True, split=18), "rules.zeros must be 1 or 2"),
        (lambda: roulette(stright=36), "did you mean straight"),
        (lambda: roulette(split=18, corner=0), "The wager corner pays nothing"),
        (roulette, r"\[pays\] is empty"),
        (lambda: keno(80, 20, pick_3=[0, 2, 40]), "must list 4 pays, for 0 to 3 catches, not 3"),
        (lambda: keno(80, 20, pick_1=3), "pays.pick_1 must be a list of pays"),
        (lambda: keno(5, 2, pick_6=[1] * 7), "use pick_1 to pick_5"),
        (lambda: keno(80, 20, spot_1=[0, 3]), "use pick_1 to pick_40"),
        (lambda: keno(20, 20, pick_1=[0, 3]), "rules.drawn must be less than rules.balls"),
        (lambda: keno(80, 20), r"\[pays\] is empty"),
        (lambda: baccarat(9, tie={"tie": 9}), 'from 1 to 8, or "infinite"'),
        (lambda: baccarat(b={"banker_wins": 2}), r"\[bets.b\]: .* did you mean banker_win\?"),
        (lambda: baccarat(b={"tie_by_1": 2}), "Unknown outcome"),
        (lambda: baccarat(b={"banker_win": 1.95}), "bets.b.banker_win must be the pay"),
        (lambda: baccarat(**{"a:b": {"tie": 9}}), "cannot be the name of a bet"),
        (baccarat, "1 to 64 bets, not 0"),
        (
            lambda: baccarat(b={"banker_win": 2, "banker_win_3_card_7": 1}),
            "overlap: both happen when the player has 0 in 3 cards and the banker has 7 in 3 cards",
        ),
    ],
)
def test_wrong_rules_are_refused_by_name(make, complaint):
    with pytest.raises(InputError, match=complaint):
        make()


@pytest.mark.parametrize(
    ("decks", "one", "other", "do_overlap"),
    [
        (8, "player_pair", "banker_pair", True),
        (8, "player_pair", "tie", True),
        (8, "player_pair", "player_natural_win_with_9", False),  # a pair's total is even
        (8, "player_pair", "player_win_3_card_9", True),
        (8, "both_pairs", "banker_natural_win_by_1", False),
        (8, "banker_win_with_6", "banker_win_by_7", False),
        (8, "banker_win_with_7", "banker_win_by_7", True),
        (8, "4_cards", "banker_win_with_5", False),
        (8, "banker_win_2_card_3", "banker_win_by_3", True),  # 2, then an 8
        (8, "player_win_3_card_7", "5_cards", True),
        (8, "one_perfect_pair", "either_pair", True),
        (1, "one_perfect_pair", "either_pair", False),
    ],
)
def test_overlap_is_decided_by_the_coups_that_can_happen(decks, one, other, do_overlap):
    try:
        baccarat(decks, bet={one: 2, other: 3})
    except InputError as error:
        assert (do_overlap, "overlap" in str(error)) == (True, True)  # noqa: PT017
    else:
        assert not do_overlap


@pytest.mark.parametrize(
    ("game", "warning"),
    [
        (roulette(straight=35), "pays.straight is 35, where 36 is usual"),
        (roulette(2, five_numbers=7), None),
        (roulette(1, True, split=18), "no even_money wager"),
        (keno(80, 20, pick_3=[0, 0, 40, 2]), "less for catching 3 numbers than for catching 2"),
        (keno(80, 20, pick_3=[40, 2, 0, 0]), "list them from 0 catches up"),
        (keno(80, 20, pick_4=[3, 1, 0, 5, 90]), None),
        (keno(9, 2, pick_3=[0, 1, 5, 0]), None),
        (wheel([1, 1], [0, 1]), "can never win"),
        (baccarat(b={"player_win": 1, "tie": 1}), "never wins"),
        (baccarat(b={"banker_win_not_6": 2, "banker_win_with_6": "3/2"}), "loses on a tie"),
    ],
)
def test_pays_that_look_wrong_draw_a_warning(game, warning):
    assert [warning in each for each in game.rules.warnings()] == [True] * bool(warning)


def test_digests_ignore_order_and_spelling():
    assert roulette(split=18, corner=9).digest == roulette(corner="18/2", split=18).digest
    game = wheel(["7", 2**53 - 1, 2**53], [0, "10/4", 1])
    assert game.document["prizes"] == {"weights": [7, 2**53 - 1, str(2**53)], "pays": [0, "5/2", 1]}


@pytest.mark.parametrize(
    ("zeros", "counts"),
    [(1, [37, 60, 14, 23, 0, 11, 3, 3, 6]), (2, [38, 62, 15, 22, 1, 11, 3, 3, 6])],
)
def test_the_layout_has_every_placement(zeros, counts):
    assert [len({it.numbers for it in placements(wager, zeros)}) for wager in WAGERS] == counts


@pytest.mark.parametrize(
    ("game_id", "stakes", "complaint"),
    [
        ("roulette", [("split", "3 4", 1)], 'no split on "3 4"; some of the choices are "2 3"'),
        ("roulette", [("straight", "00", 1)], 'no straight on "00"'),
        (
            "roulette",
            [("dozen", "", 1)],
            'the stake on dozen covers; the choices are "1", "2", "3"',
        ),
        ("roulette", [("split", "1 2", 1), ("split", "2 1", 2)], "two stakes on split 1 2"),
        ("roulette", [("red", "", 1)], 'no wager "red"'),
        ("roulette", [], "a list of 1 to 200 stakes"),
        ("keno", [("pick_2", "5 5", 1)], "2 different numbers from 1 to 80"),
        ("keno", [("pick_2", "5 81", 1)], "2 different numbers from 1 to 80"),
        ("baccarat", [("banker", "", 110)], "bet a multiple of 20"),
        ("baccarat", [("tie", "6", 100)], "takes no numbers"),
        ("plinko", [("main", "", 0)], "outside the table's limits"),
    ],
)
def test_a_wrong_bet_is_refused_by_name(game_id, stakes, complaint):
    with pytest.raises(InputError, match=complaint):
        load_game(game_id).read_bet(bet_of(*stakes))


def test_one_pocket_settles_every_stake():
    game = game_with("roulette", zeros=2, la_partage=True)
    bet = bet_of(("split", "3 00", 10), ("even_money", "odd", 20), ("column", "1", 30))
    played = play_stacked(game, bet, [37])
    assert played.shown == [
        *(Staked("split 00 3", 10), Staked("even_money odd", 20), Staked("column 1", 30)),
        Drew("pocket", "37"),
        Settled("split 00 3", "win", 10, 180),
        Settled("even_money odd", "half_back", 20, 10),
        Settled("column 1", "lose", 30, 0),
    ]
    win = Win("split 00 3", (), 180)
    title = "Pocket, green (logged as 37)"
    assert played.last.boards() == (Board(title, (("00",),), (win,), "green"),)
    assert [play_stacked(game, bet, [n]).last.boards()[0].colour for n in (18, 19, 10, 11)] == [
        *("red", "red", "black", "black")
    ]


def test_keno_numbers_its_balls_from_1_and_marks_the_catches():
    game = keno(30, 12, pick_2=[0, 0, 5])
    bet = bet_of(("pick_2", "30 1", 10), ("pick_2", "2 4", 10), ("pick_2", "2 3", 10))
    played = play_stacked(game, bet, [29, 0, 3, *range(10, 19)])
    assert played.last.drawn == (30, 1, 4, *range(11, 20))
    assert played.money == {"pick_2 1 30": (10, 50), "pick_2 2 4": (10, 0), "pick_2 2 3": (10, 0)}
    (board,) = played.last.boards()
    assert {board.rows[row][column] for row, column in board.marked} == {"1", "4", "30"}
    words = [win.words for win in board.wins]
    assert words == ["pick 2 catches balls 1, 30", "pick 2 catches ball 4"]


def test_a_ticket_belongs_to_the_first_prize_whose_running_total_is_above_it():
    game = wheel([2**64, 1, 2**64], [0, 7, 1])
    tickets = [0, 2**64 - 1, 2**64, 2**64 + 1, 2**65]
    paid = [play_stacked(game, game.level_bet(1), [each]).last.paid for each in tickets]
    assert paid == [0, 0, 7, 1, 1]


def test_a_coup_is_dealt_in_turn_and_pairs_are_by_rank():
    game = load_game("baccarat")
    bet = game.level_bet(100, wagers=dict.fromkeys(game.rules.wagers, 100))
    played = play_stacked(game, bet, "Th 2c Kh 2d 5s 3s")
    assert [played.cards_at(f"{it} hand") for it in ("player", "banker")] == [
        "Th Kh 5s",
        "2c 2d 3s",
    ]
    assert [each.paid for each in played.settled] == [195, 0, 0, 0, 1200]
    assert played.last.boards()[0].title == "Banker wins"


def test_third_cards_follow_the_tableau():
    # By the banker's total: against a third card of 0 to 9, and then if the player stood.
    tableau = ["DDDDDDDDDDD"] * 3 + ["DDDDDDDD.DD", "..DDDDDD..D", "....DDDD..D", "......DD..."]
    tableau += ["..........."]
    game, ranks = load_game("baccarat"), "TA23456789"
    for player, banker, third in product(range(10), repeat=3):
        stack = [ranks[player], ranks[banker], "K", "Q"]
        if max(player, banker) < 8:
            stack += [ranks[third]] * (player <= 5)
            stack += ["J"] * (tableau[banker][third if player <= 5 else 10] == "D")
        played = play_stacked(game, game.level_bet(20), " ".join(stack))
        assert played.cards_at("banker hand").endswith("Js") == ("J" in stack)
