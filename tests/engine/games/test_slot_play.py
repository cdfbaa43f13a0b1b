"""Spins on chosen stops, with every pay worked out from docs/specification/slots.md."""

import pytest

from engine import canonical
from engine.games.contract import Win
from engine.games.events import Drew, Settled, Staked
from engine.games.slot.game_file import MAX_FREE_SPINS, MAX_REELS, MAX_STOPS
from engine.ledger import records
from rng.drbg import MAX_REQUEST_BYTES
from tests.support.slots import slot_game, spun

PAYS = {"W": [0, 7, 0, 90], "A": [0, 2, 30, 40], "K": [1, 3, 5, 8], "S": [0, 0, 0, 0]}
FEATURE = {"award": [0, 2], "multiplier": 3, "retrigger": True}


@pytest.mark.parametrize(
    ("line", "paid"),
    [
        ("A A A A", 40),
        ("A A A K", 30),
        ("A A K A", 2),
        ("A K A A", 0),
        ("K A A A", 1),
        ("A A A W", 80),
        ("A W W A", 80),  # the multiplier applies once
        ("A A K W", 2),  # and not for a wild beyond the run
        ("W W W W", 90),  # nor to the wild's own pay
        ("W W A K", 60),
        ("W W - A", 7),
        ("W W W K", 60),  # three wilds as A beat four of K
        ("W - A A", 2),  # one wild as K
        ("A A S A", 2),
        ("S W W W", 0),
    ],
)
def test_a_line_pays_its_best_run(line, paid):
    strips = " | ".join(f"{symbol} W A K S" for symbol in line.split())
    assert spun(slot_game(strips, PAYS, wild_multiplier=2), credit=5).paid == 5 * paid


def test_a_run_is_paid_for_its_whole_length_even_if_less_would_pay_more():
    assert spun(slot_game("A | A | A", {"A": [0, 9, 1]})).paid == 1


def test_the_window_wraps_round_and_each_line_pays():
    lines = [[0, 0], [0, 1], [1, 0], [1, 1]]
    game = slot_game("K - A | - K A", {"A": [0, 10], "K": [0, 1]}, rows=2, lines=lines)
    (board,) = spun(game, [2, 1]).boards()
    assert (board.title, board.rows) == ("paid spin", (("A", "K"), ("K", "A")))
    assert board.wins == (
        Win("line 2, 2 of A", ((0, 0), (1, 1)), 10),
        Win("line 3, 2 of K", ((1, 0), (0, 1)), 1),
    )


def test_ways_multiply_the_counts_of_each_symbols_longest_run():
    pays = {"A": [0, 1, 10, 100], "K": [0, 0, 0, 7]}
    game = slot_game("A A K | A W K | W - - | K K -", pays, rows=3, ways=True)
    (board,) = spun(game).boards()
    assert [(win.words, win.paid) for win in board.wins] == [
        ("4 ways, 3 of A", 40),
        ("4 ways, 4 of K", 28),
    ]
    assert board.wins[0].tiles == ((0, 0), (1, 0), (0, 1), (1, 1), (0, 2))


@pytest.mark.parametrize("ways", [False, True])
@pytest.mark.parametrize(
    ("strips", "times"),
    [
        ("S - | W W | W W", 1),
        ("- - | - S | S W", 2),
        ("S S | - S | W -", 5),
        ("S S | S S | S W", 5),
    ],
)
def test_scatters_pay_multiples_of_the_bet_anywhere_and_without_wilds(strips, times, ways):
    assert spun(slot_game(strips, {"S": [1, 2, 5]}, rows=2, bet=20, ways=ways)).paid == 20 * times


def test_fractions_set_the_unit_of_a_credit():
    game = slot_game("A S | A S", {"A": [0, "5/2"], "S": ["1/4", "1/3"]}, bet=4)
    assert (game.bet_unit(), spun(game, credit=6).paid, spun(game, [1, 1], 6).paid) == (6, 15, 8)


def with_free_spins(**changes):
    pays = {"A": [0, 5], "S": [0, 1]}
    return slot_game("S A - | S A -", pays, bet=2, free_spins=FEATURE | changes)


def test_free_spins_retrigger_and_multiply_every_pay():
    stops = [0, 0, 1, 1, 0, 0, 2, 1, 1, 1]
    last = spun(with_free_spins(), stops, credit=10)
    assert last.settlements == (
        (
            Settled("paid spin", "win, 2 free spins", 20, 20),
            Settled("free spin 1", "win", 0, 150),
            Settled("free spin 2", "win, 2 free spins", 0, 60),
            Settled("free spin 3", "no win", 0, 0),
            Settled("free spin 4", "win", 0, 150),
        ),
    )
    assert last.events[:2] == (Staked("paid spin", 20), Drew("stops of paid spin", "0 0"))
    assert (last.events[4], list(last.drawn)) == (Drew("stops of free spin 3", "2 1"), stops)
    assert [win.words for win in last.boards()[2].wins] == [
        "scatters, 2 of S, 2 free spins awarded, free spin x3"
    ]


def test_without_retriggers_scatters_in_a_free_spin_only_pay():
    last = spun(with_free_spins(retrigger=False), [0] * 6)
    assert [(each.outcome, each.paid) for each in last.showdown[1:]] == [("win", 6)] * 2


def test_the_cap_ends_a_round_and_its_board_says_so():
    last = spun(with_free_spins(cap=3), [0] * 8)
    assert last.boards()[-1].title == "free spin 3 of 3, the last that the cap allows of 8 awarded"


def test_free_spins_use_their_own_strips():
    game = slot_game("S | S", {"A": [0, 5]}, free="- A | - - A", free_spins=FEATURE)
    assert spun(game, [0, 0, 1, 2, 0, 0]).paid == 15
    assert [(each.name, each.values) for each in game.rules.draws] == [
        *(("reel 1", 1), ("reel 2", 1), ("free-spin reel 1", 2), ("free-spin reel 2", 3))
    ]


@pytest.mark.parametrize("ways", [False, True])
def test_a_round_at_its_best_pays_exactly_max_payout(ways):
    feature = FEATURE | {"award": [1, 1], "cap": 6}
    pays = {"A": [0, 5], "S": [1, 1]}
    game = slot_game("A S - - - | A - -", pays, rows=2, free_spins=feature, ways=ways)
    assert spun(game, [0] * 14).paid == game.rules.max_payout(game.read_bet({"credit": 1})) == 114


def test_the_longest_round_of_the_largest_game_fits_its_records_and_its_stream():
    strips = " | ".join(["- " * (MAX_STOPS - 1) + "S"] * MAX_REELS)
    feature = {"award": [0] * (MAX_REELS - 1) + [MAX_FREE_SPINS], "retrigger": True}
    game = slot_game(strips, {"S": [0] * MAX_REELS}, free_spins=feature)
    last = spun(game, [MAX_STOPS - 1] * MAX_REELS * (MAX_FREE_SPINS + 1))
    most = canonical.MAX_INTEGER
    place = {"time": records.LATEST_TIME, "round": "0" * 32, "seq": 1, "prev": "0" * 64}
    results = tuple(Settled(each.on, each.outcome, most, most) for each in last.showdown[:1])
    results += tuple(Settled(each.on, each.outcome, 0, most) for each in last.showdown[1:])
    for record in (
        records.Deal(**place, client_seed="0" * 64, shown=last.events, deadline=most),
        records.Close(**place, server_seed="0" * 128, shown=results, staked=most, paid=most),
    ):
        assert len(records.encode(record)) < 60_000
    # A word is rejected less than one time in six, and the stream has six words for each stop.
    assert 6 * MAX_STOPS < 2**16
    assert 6 * len(last.drawn) < MAX_REQUEST_BYTES // 2
