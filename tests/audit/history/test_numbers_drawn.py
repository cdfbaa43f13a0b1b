"""Histories of roulette, keno and wheels."""

from bisect import bisect_right
from random import Random

import pytest

from audit.history.fairness import view
from audit.history.placements import NoSuchPlacementError, read_placement
from engine.catalog.files import with_changes
from engine.errors import InputError
from engine.games.roulette.layout import WAGERS, placements, pocket_name
from tests.support.fixed_odds import bet_of, wheel
from tests.support.seeded_histories import (
    assert_passes,
    dealt,
    euros,
    examined,
    game_named,
    history,
    named,
    renamed,
    spaced,
)

ROULETTE, KENO, PLINKO = map(game_named, ("roulette", "keno", "plinko"))
AMERICAN = with_changes(ROULETTE, {"zeros": 2})


@pytest.fixture
def examine(tmp_path):
    return lambda game, rows, name="draws.csv", **its: examined(game, tmp_path / name, rows, **its)


def failed(result):
    assert (result.verdict, result.findings) == ("fail", [])
    return " ".join(view.findings(result.fairness))


@pytest.mark.parametrize(
    ("place", "texts"),
    [
        ("even_money red", "red|RED|Rouge|color: red|even_money red|Red/Black red|bet on red"),
        ("even_money even", "even|pair|odd/even even|even money even"),
        ("even_money low", "low|1-18|1 to 18|manque|1to18"),
        ("dozen 1", "1st 12|1st12|first dozen|dozen 1|dozen_1|dozen1|1-12|1st Dozen|dozen 1-12"),
        ("dozen 3", "3rd 12|25-36|dozen:3"),
        ("column 2", "column 2|col2|2nd column|column 2-35"),
        ("straight 1", "1|straight 1|Straight Up 1|number 01|straight(1)"),
        ("straight 00", "00|straight 00|double zero"),
        ("split 17 20", "17/20|20-17|split 17,20|Split [17, 20]|17 20|17+20"),
        ("split 0 00", "0/00|split 00-0"),
        ("street 4 5 6", "4-6|4/5/6|street 4-6|4-5-6"),
        ("corner 1 2 4 5", "1/2/4/5|corner 1-5|corner 1,2,4,5"),
        ("six_line 1 2 3 4 5 6", "1-6|line 1-6|six line 1-6|double street 1-6|sixline 1-6"),
        ("five_numbers 0 00 1 2 3", "top line|0/00/1/2/3|basket"),
    ],
)
def test_bets_are_read_as_exports_write_them(place, texts):
    for text in texts.split("|"):
        wager, choice = read_placement(text, 2) or (None, None)
        assert f"{wager} {choice and choice.name}" == place, text


@pytest.mark.parametrize("zeros", [1, 2])
def test_every_place_is_read_by_our_own_name_and_by_its_numbers(zeros):
    for wager in WAGERS:
        for choice in placements(wager, zeros):
            numbers = "/".join(map(pocket_name, choice.numbers))
            for text in (f"{wager} {choice.name}", numbers):
                assert read_placement(text, zeros) == (wager, choice), text


def test_an_unclear_bet_is_not_guessed_and_an_impossible_one_is_refused():
    for text in ("2 to 1", "voisins", "street 4", "17-21", "dozen", "straight split 1", ""):
        assert read_placement(text, 1) is None, text
    for text in ("17/21", "split 3 4", "00", "straight 40", "5/5"):
        with pytest.raises(NoSuchPlacementError):
            read_placement(text, 1)


def spin(bet, number, win, round_id=""):
    return {"round_id": round_id, "bet": bet, "result": number, "stake": "1.00", "win": win}


def test_each_wrong_spin_is_named(examine):
    rows = [
        spin("00", "00", "36"),
        spin("0", "00", "0"),
        spin("red", "1 Red", "2"),
        spin("17", "17", "35"),
        spin("even", "0", "2"),
        spin("red", "38", "0"),
        spin("17/21", "5", "0"),
        spin("odd", "2 red", "0"),
        spin("top line", "9", "0"),
        spin("orphelins", "9", "0"),
    ]
    assert named(examine(AMERICAN, rows)) == {
        5: "straight (win) paid 35 times the stake instead of 36",
        6: "even money (lose) paid 2 times the stake instead of 0",
        7: "an impossible number",
        8: "a stake that the rules do not allow",
        9: "a wrong colour",
        10: "a stake that the rules do not allow",
        11: "an unknown bet?",
    }
    assert named(examine(ROULETTE, [spin("red", "00", "0")])) == {2: "an impossible number"}


def test_half_of_an_odd_stake_may_be_rounded(examine):
    game = with_changes(ROULETTE, {"la_partage": True})
    rows = [spin("red", 0, win) | {"stake": "0.05"} for win in ("0.02", "0.03", "0.00")]
    assert list(named(examine(game, rows))) == [4]


def spins(count):
    stakes = [("even_money", "red", 200), ("dozen", "1", 100), ("straight", "3", 50)]
    random = Random(1)
    return [dealt(ROULETTE, bet_of(*stakes), random)[0] for _ in range(count)]


def rows_of(spins):
    return [
        {
            "spin_id": f"S{at}",
            "bet_id": f"{at}-{number}",
            "bet_type": it.on.split()[0],
            "selection": it.on.split()[1],
            "winning_number": each.drawn[0],
            "bet_amount": euros(it.staked),
            "payout": euros(it.paid),
        }
        for at, each in enumerate(spins)
        for number, it in enumerate(each.showdown)
    ]


@pytest.mark.slow
def test_several_bets_on_a_spin_give_the_same_statistics_in_every_layout(examine):
    every = spins(1_100)
    ends = [{"number": it.drawn[0], "win": euros(it.paid)} for it in every]
    bets = [
        {"type": "red", "amount": 2},
        {"type": "1st 12", "amount": 1},
        {"type": "3", "amount": 0.5},
    ]
    results = [
        examine(ROULETTE, rows_of(every)),
        examine(ROULETTE, [{"Red": 2, "1st 12": 1, "3": 0.5, "Black": "", **it} for it in ends]),
        examine(ROULETTE, [{"bets": "red; 1-12; 3", "stake": "2; 1; 0.50", **it} for it in ends]),
        examine(ROULETTE, [{"bets": bets, **it} for it in ends], "spins.jsonl"),
    ]
    for result in results:
        assert_passes(result)
        assert result.fairness.rounds == 1_100
        p_values = [each.p_value for each in result.fairness.trials]
        assert p_values == pytest.approx([each.p_value for each in results[0].fairness.trials])


@pytest.mark.slow
def test_bets_sorted_by_their_wins_pass_and_each_spin_counts_once(examine):
    result = examine(ROULETTE, sorted(rows_of(spins(1_100)), key=lambda row: row["payout"]))
    assert_passes(result)
    assert (result.fairness.opened_rounds, result.fairness.kinds) == (1_100, ["openings"])
    assert "are not all next to each other" in " ".join(result.fairness.notes)


@pytest.mark.slow
def test_a_wheel_that_counts_instead_of_spinning_is_not_taken_for_a_sorted_file(examine):
    rows = [spin("1st 12", at % 37, 3 * (1 <= at % 37 <= 12)) for at in range(1_110)]
    assert "order of play" in failed(examine(ROULETTE, rows))


@pytest.mark.slow
def test_a_pocket_that_never_comes_is_named(examine):
    rows = [row for row in history(AMERICAN, 3_000, Random(2)) if row["number"] != "00"]
    assert "00 " in failed(examine(AMERICAN, rows))


def test_keno_passes_in_cells_or_in_columns(examine):
    rows = history(KENO, 100, Random(1))
    assert_passes(examine(KENO, renamed(rows, drawn="numbers", picks="Spots")))
    for row in rows:
        balls = row.pop("drawn").split()
        row |= {f"Ball {at}": f"{ball:0>2}" for at, ball in enumerate(balls, 1)}
        row["hits"] = len({*balls} & {*row["picks"].split()})
        row["picks"] = row["picks"].replace(" ", "-")
    assert_passes(examine(KENO, rows))
    rows[4]["hits"] += 1
    assert named(examine(KENO, rows)) == {6: "wrong catches"}


def test_each_wrong_ticket_is_named(examine):
    def ticket(picks, win, balls=range(1, 21)):
        return {"picks": picks, "drawn": spaced(balls), "stake": 1, "win": win}

    rows = [
        ticket("1 2", 9),
        ticket("1 2 3 40", 2),
        ticket("1 2 3", 0),
        ticket("1 1", 1),
        ticket("1 81", 1),
        ticket("30 40", 0, range(1, 20)),
        ticket("30 40", 0, range(20)),
        ticket("30 40", 0, [*range(1, 20), 7]),
        ticket("", 0),
    ]
    assert named(examine(KENO, rows)) == {
        3: "pick 4 (catch 3) paid 2 times the stake instead of 5",
        **dict.fromkeys((4, 5, 6), "a stake that the rules do not allow"),
        7: "the wrong number of balls",
        **dict.fromkeys((8, 9), "an impossible number"),
        10: "no picks stated?",
    }


@pytest.mark.slow
def test_sorted_balls_with_several_tickets_pass_and_a_shy_ball_fails(examine):
    def rows(dislikes):
        bet, random = bet_of(("pick_2", "1 2", 100), ("pick_4", "1 3 5 80", 100)), Random(3)
        draws = [dealt(KENO, bet, random, dislikes)[0] for _ in range(1_000)]
        return [
            {"draw_id": at, "ticket_id": f"{at} {it.on}", "picks": it.on.split(" ", 1)[1]}
            | {"balls": spaced(sorted(draw.drawn)), "stake": 1, "win": euros(it.paid)}
            for at, draw in enumerate(draws)
            for it in draw.showdown
        ]

    fair = examine(KENO, rows(None))
    assert_passes(fair)
    assert (fair.fairness.rounds, fair.fairness.openings.has_sorted_hands) == (1_000, True)
    assert "80 " in failed(examine(KENO, rows(lambda _, ball: ball == 79)))


def with_prizes(game, rows):
    for row in rows:
        row["segment"] = bisect_right(game.rules.running_totals, int(row["ticket"])) + 1
        row["prize"] = f"{float(row['win']):g}x"
    return rows


@pytest.mark.parametrize("kept", ["ticket", "segment", "prize", "ticket segment prize", ""])
def test_a_wheel_is_checked_by_whatever_the_file_has(examine, kept):
    rows = with_prizes(PLINKO, history(PLINKO, 100, Random(1)))
    rows = renamed(rows, **{it: None for it in ("ticket", "segment", "prize") if it not in kept})
    result = examine(PLINKO, rows)
    assert_passes(result)
    assert bool(result.gaps) == (kept in ("prize", ""))
    rows[3]["win"], rows[8]["round_id"] = "7.00", "R2"
    assert list(named(examine(PLINKO, rows))) == [5, 10]


def test_a_ticket_must_exist_and_win_the_stated_prize(examine):
    rows = with_prizes(PLINKO, history(PLINKO, 20, Random(1)))
    rows[0]["ticket"] = 4_096
    rows[1]["segment"] += 1
    assert named(examine(PLINKO, rows)) == {
        2: "an impossible number",
        3: "a prize that does not match the ticket",
    }


def test_tickets_from_1_are_settled_by_their_range_or_by_option_but_never_by_their_pays(examine):
    game = wheel([1] * 6, [0, 1, 2, 0, 1, 2])
    rows = [row | {"ticket": int(row["ticket"]) + 1} for row in history(game, 60, Random(1))]
    assert_passes(examine(game, rows))
    assert examine(game, rows, numbered_from=0, win_is="with-stake").verdict == "fail"
    with pytest.raises(InputError, match="--numbered-from 1"):
        examine(game, [row for row in rows if row["ticket"] != 6])


@pytest.mark.slow
@pytest.mark.parametrize("ticket", ["ticket", None])
def test_a_wheel_that_shuns_its_top_prize_fails(examine, ticket):
    game = wheel([2**70 * each for each in (30, 30, 37, 3)], [0, 0, 2, 8])

    def rows(dislikes):
        return renamed(history(game, 1_500, Random(4), dislikes), ticket=ticket)

    assert_passes(examine(game, rows(None)))
    assert '"prize 4" came' in failed(examine(game, rows(lambda _, it: it >= 97 * 2**70)))
