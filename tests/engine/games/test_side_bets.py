"""Side bets on stacked cards. With one seat a stack reads: player, up card, player, hole card."""

import tomllib

import pytest

from engine.catalog.files import game_text, load_game, read_game, with_changes
from engine.catalog.game import game_from_document
from engine.errors import InputError
from engine.games.events import Settled
from tests.support.cards import StackedCards
from tests.support.games import game_with, play_stacked, with_side_bets

GAME = load_game("blackjack-side-bets")
PAIRS, THREE, LADIES = "perfect_pairs", "twenty_one_plus_three", "lucky_ladies"


def settled(name, stack, game=GAME, amount=100):
    """The side bet's outcome and pay, when the player stands pat and the dealer draws tens."""
    bet, stack = {"seats": [100], "side_bets": {name: [amount]}}, stack.split()
    cards = StackedCards(" ".join([*stack, "7", "T", "T"]))
    state = game.deal(game.read_bet(bet), cards)
    while state.turn:
        state = state.act(state.stand_pat(), cards)
    [result] = [each for each in state.showdown if isinstance(each, Settled)][:-1]
    return result.outcome, result.paid


@pytest.mark.parametrize(
    ("name", "stack", "outcome", "pay"),
    [
        (PAIRS, "8h 5c 8h", "perfect_pair", 26),
        (PAIRS, "8h 5c 8d", "coloured_pair", 13),
        (PAIRS, "8c 5c 8s", "coloured_pair", 13),
        (PAIRS, "8h 5c 8s", "mixed_pair", 7),
        (PAIRS, "Kh Kh Qh", "lose", 0),
        (THREE, "8h 8h 8h", "suited_trips", 101),
        (THREE, "Qh Ah Kh", "straight_flush", 41),
        (THREE, "8h 8d 8h", "three_of_a_kind", 31),
        (THREE, "3h Ac 2h", "straight", 11),
        (THREE, "8h 2h 8h", "flush", 6),
        (THREE, "Kh Ac 2h", "lose", 0),
        (LADIES, "Qh Kc Qh Ad", "queen_of_hearts_pair_dealer_blackjack", 1001),
        (LADIES, "Qh 5c Qh 6d 7c", "queen_of_hearts_pair", 201),
        (LADIES, "Qd Ac Qd Kd", "matched_20", 26),
        (LADIES, "As 5c 9s", "suited_20", 11),
        (LADIES, "Qh 5c Qd", "unsuited_20", 6),
        (LADIES, "As 5c As", "lose", 0),
    ],
)
def test_each_line_is_paid(name, stack, outcome, pay):
    assert settled(name, stack) == (outcome, 100 * pay)


def test_an_unlisted_line_falls_to_the_next_that_the_cards_make():
    game = with_side_bets(perfect_pairs={"mixed_pair": 12}, twenty_one_plus_three={"flush": "5/2"})
    assert settled(PAIRS, "8h 5c 8h", game) == ("mixed_pair", 1200)
    assert settled(THREE, "8h 8h 8h", game, amount=2) == ("flush", 5)
    assert settled(THREE, "8h 8d 8h", game) == ("lose", 0)


def test_a_line_that_is_listed_at_nothing_does_not_fall():
    game = with_side_bets(perfect_pairs={"mixed_pair": 12, "perfect_pair": 0})
    assert settled(PAIRS, "8h 5c 8h", game) == ("perfect_pair", 0)


def test_each_seat_is_paid_on_the_cards_that_it_was_dealt_even_after_a_split():
    bet = {"seats": [100, 0, 200], "side_bets": {THREE: [0, 0, 300], PAIRS: [400, 0, 100]}}
    played = play_stacked(GAME, bet, "8h 5c 7c 8d 6c Ts 9 9", "split stand stand stand")
    assert played.money == {
        "seat 1 Perfect Pairs": (400, 5200),
        "seat 3 Perfect Pairs": (100, 0),
        "seat 3 21+3": (300, 12300),
        "seat 1": (100, 100),
        "seat 1b": (100, 100),
        "seat 3": (200, 0),
    }
    assert (played.last.staked, played.last.paid) == (1200, 17700)
    assert played.last.paid <= GAME.rules.max_payout(GAME.read_bet(bet))


def test_only_lucky_ladies_makes_the_dealer_take_a_second_card_for_a_bust_hand():
    game = game_with("blackjack-side-bets", peek="none")

    def bust(name, stack):
        return play_stacked(game, {"seats": [100], "side_bets": {name: [100]}}, stack, "hit")

    assert bust(LADIES, "Qh K Qh 5 A").outcomes[0] == "queen_of_hearts_pair_dealer_blackjack"
    assert bust(PAIRS, "Qh K Qh 5").outcomes == ["perfect_pair", "bust"]


@pytest.mark.parametrize(
    ("side_bets", "complaint"),
    [
        ({"perfect_pair": [100, 0]}, "did you mean perfect_pairs"),
        ({PAIRS: [100]}, "an amount for each of the 2"),
        ({PAIRS: [0, 100]}, "Seat 2 has the side bet perfect_pairs but no main bet"),
        ({PAIRS: [-100, 0]}, "bet.side_bets.perfect_pairs must be a list of whole numbers"),
        ({PAIRS: 100}, "bet.side_bets.perfect_pairs must be a list of whole numbers"),
    ],
)
def test_a_wrong_side_bet_is_refused(side_bets, complaint):
    with pytest.raises(InputError, match=complaint):
        GAME.read_bet({"seats": [100, 0], "side_bets": side_bets})


@pytest.mark.parametrize(
    ("seat", "side_bets", "complaint"),
    [
        (
            100,
            {LADIES: [2501]},
            "2501 on lucky_ladies is outside .* from 1 to 2500",
        ),
        (50_002, {}, "50002 on main is outside"),
        (100, {PAIRS: [101]}, "101 on perfect_pairs could win a fraction of a minor unit"),
    ],
)
def test_each_wager_has_its_own_limits_and_unit(seat, side_bets, complaint):
    game = with_changes(GAME, {"mixed_pair": "13/2"})
    game.read_bet({"seats": [50_000], "side_bets": {LADIES: [2500], PAIRS: [2], THREE: [1]}})
    with pytest.raises(InputError, match=complaint):
        game.read_bet({"seats": [seat], "side_bets": side_bets})


def with_limits(limits, game_id=GAME.id):
    return read_game(tomllib.loads(game_text(game_id)) | {"table": {"limits": limits}})


def test_a_wager_without_limits_of_its_own_has_the_tables():
    game = with_limits({"main": {"min_bet": 10, "max_bet": 20}})
    game.read_bet({"seats": [20], "side_bets": {LADIES: [50_000]}})
    with pytest.raises(InputError, match="bet from 10 to 20"):
        game.read_bet({"seats": [22]})
    assert (game.math_digest, game.digest == GAME.digest) == (GAME.math_digest, False)


@pytest.mark.parametrize(
    ("game_id", "limits", "complaint"),
    [
        (GAME.id, {"lucky_lady": {"min_bet": 1, "max_bet": 2}}, "did you mean lucky_ladies"),
        (GAME.id, {LADIES: {"min_bet": 3, "max_bet": 2}}, "lucky_ladies.min_bet is above"),
        (GAME.id, {LADIES: {"max_bet": 2}}, "table.limits.lucky_ladies.min_bet is missing"),
        (GAME.id, {LADIES: 2}, "table.limits.lucky_ladies must be a table"),
        ("blackjack-classic", {"main": {"min_bet": 2, "max_bet": 2}}, "has only one wager"),
    ],
)
def test_wrong_limits_are_refused(game_id, limits, complaint):
    with pytest.raises(InputError, match=complaint):
        with_limits(limits, game_id)


def test_a_game_without_side_bets_takes_not_even_an_empty_table_of_them():
    with pytest.raises(InputError, match="no side bets"):
        load_game("blackjack-classic").read_bet({"seats": [100], "side_bets": {}})


@pytest.mark.parametrize(
    ("path", "value", "complaint"),
    [
        ("side_bets.perfect_pairs.mixed_pair", 6.5, 'fraction such as "5/2", not 6.5'),
        ("side_bets.perfect_pairs.mixed_pair", "6:1", "with the stake included"),
        ("side_bets.perfect_pairs.mixed_pair", "5/0", "fraction such as"),
        ("side_bets.perfect_pairs.mixed_pair", True, "fraction such as"),
        ("side_bets.perfect_pairs.colored_pair", 5, "did you mean coloured_pair"),
        ("side_bets.buster.bust", 5, "use one of: perfect_pairs"),
        ("side_bets.perfect_pairs", {}, "pays nothing"),
        ("rules.decks.more", 5, "decks is a single value and not a table"),
        ("rules.side_bets", [], "Unknown key"),
    ],
)
def test_a_wrong_table_is_refused(path, value, complaint):
    with pytest.raises(InputError, match=complaint):
        with_changes(GAME, {path: value})


def test_a_pay_has_one_form_in_the_rules_document():
    assert with_changes(GAME, {"mixed_pair": "14/2"}).digest == GAME.digest
    game = with_changes(GAME, {"side_bets.perfect_pairs.mixed_pair": "26/4"})
    assert game.document["side_bets"][PAIRS]["mixed_pair"] == "13/2"
    assert game_from_document(game.document).rules == game.rules
    assert "mixed pair (11:2)." in " ".join(game.rules.describe())


def test_a_line_that_pays_more_than_the_one_before_it_is_pointed_out():
    assert GAME.rules.warnings() == ()
    [warning] = with_changes(GAME, {"mixed_pair": 70}).rules.warnings()
    assert "mixed_pair pays more than coloured_pair" in warning
