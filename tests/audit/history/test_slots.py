"""Histories of slots, with free spins in the paid spin's row or under it."""

from functools import cache
from itertools import accumulate
from random import Random

import pytest

from audit.history import examine as examining
from audit.history.fairness import view
from engine.errors import InputError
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
    write,
)
from tests.support.slots import slot_game

GAME = slot_game(
    "A K S Q W J A Q | K A Q S J A K W Q | Q S A K J W A",
    {"A": [0, 1, 10], "K": [0, 0, 6], "Q": [0, 0, 4], "J": [0, 0, 3], "S": [0, 0, 2]},
    free="A K S W Q J | K A S W Q J | A S K W J Q",
    free_spins={"award": [0, 0, 3], "multiplier": 2, "retrigger": True},
    rows=3,
    bet=3,
    lines=[[1, 1, 1], [0, 1, 2]],
)


@pytest.fixture
def examine(tmp_path):
    return lambda rows, game=GAME, name="spins.csv", **its: examined(
        game, tmp_path / name, rows, **its
    )


@cache
def rounds(count=200):
    random = Random(1)
    return [dealt(GAME, {"credit": 10}, random)[0] for _ in range(count)]


def spins_of(each, first=0):
    return [
        [stop + first for stop in each.drawn[at : at + 3]] for at in range(0, len(each.drawn), 3)
    ]


def in_one_row(first=0):
    return [
        {"spin_id": at, **{f"reel{reel}": stop for reel, stop in enumerate(paid, 1)}}
        | {"free_spins": "|".join(map(spaced, free)), "bet": "0.30", "win": euros(each.paid)}
        for at, each in enumerate(rounds())
        for paid, *free in [spins_of(each, first)]
    ]


def in_rows(count=200):
    return [
        {"round_id": at, "type": it.on.split()[0], "stops": spaced(stops)}
        | {
            "window": "/".join(map(spaced, board.rows)),
            "bet": euros(it.staked),
            "win": euros(it.paid),
        }
        for at, each in enumerate(rounds(count))
        for it, stops, board in zip(each.showdown, spins_of(each), each.boards(), strict=True)
    ]


def first_free(rows):
    """The place of the first free spin of a round that has just three."""
    kinds = "".join(row["type"][0] for row in rows)
    return kinds.index("pfffp") + 1


def test_free_spins_may_stand_in_the_paid_spins_row(examine):
    assert_passes(examine(history(GAME, 200, Random(1))))
    assert_passes(examine(in_one_row()))
    lists = [
        {"stops": paid, "free_stops": free, "stake": 0.3, "win": each.paid / 100}
        for each in rounds()
        for paid, *free in [spins_of(each)]
    ]
    assert_passes(examine(lists, name="spins.jsonl"))


def test_faults_within_one_row_are_named(examine):
    rows = in_one_row()
    short, long, *_ = (at for at, row in enumerate(rows) if row["free_spins"] and at > 3)
    rows[short]["free_spins"] = ""
    rows[long]["free_spins"] += "|0 0 0"
    rows[0]["reel3"], rows[1]["reel2"], rows[2]["reel1"] = 7, "", -1
    assert named(examine(rows)) == {
        2: "an impossible number",
        3: "the wrong number of stops",
        4: "an impossible number",
        short + 2: "free spins are missing",
        long + 2: "a free spin that was not awarded",
    }


def test_a_file_that_never_shows_free_spins_cannot_pass(examine):
    result = examine(renamed(in_one_row(), free_spins=None))
    assert set(named(result).values()) == {"free spins are missing?"}


def test_stops_from_1_are_settled_by_their_range_or_by_option(examine, audit, tmp_path):
    result = examine(in_one_row(first=1))
    assert_passes(result)
    assert "Stops are counted from 1" in " ".join(result.readings)
    rows = history(game_named("lighthouse"), 40, Random(1))
    for row in rows:
        row["stops"] = spaced(int(stop) + 1 for stop in row["stops"].split())
    path = write(tmp_path / "lighthouse.csv", rows)
    command = ("history", "lighthouse", path, "--stop-row", 1, "--numbered-from")
    codes = [audit(*command, first).code for first in (0, 1)]
    assert codes == [1, 0]


def test_stops_that_name_the_middle_row_raise_a_question(examine):
    rows = in_one_row()
    for row in rows:
        for reel, strip in enumerate(GAME.rules.base, 1):
            row[f"reel{reel}"] = (row[f"reel{reel}"] + 1) % len(strip)
    rows = [row for row in rows if not row["free_spins"]]
    with pytest.raises(InputError, match="--stop-row 2"):
        examine(rows)
    assert_passes(examine(rows, stop_row=2))


@pytest.mark.parametrize("layout", ["marked", "unmarked", "staked", "no ids", "own ids"])
def test_free_spins_may_follow_in_rows_of_their_own(examine, layout, monkeypatch):
    monkeypatch.setattr(examining, "BATCH_ROWS", 7)
    rows = in_rows()
    for line, row in enumerate(rows):
        row |= {"staked": {"bet": "0.30"}, "own ids": {"round_id": line}}.get(layout, {})
    rows = renamed(rows, type=None) if layout in ("unmarked", "staked") else rows
    result = examine(renamed(rows, round_id=None) if layout == "no ids" else rows)
    assert_passes(result)
    assert (result.fairness.rounds, result.fairness.tally.rounds) == (200, 200)
    assert [it.paid * 100 for it in result.money] == [sum(each.paid for each in rounds())]


def test_only_the_wrong_row_of_a_round_is_named(examine):
    def causes(change):
        rows = in_rows()
        change(rows, at := first_free(rows))
        return {line - 2 - at: cause for line, cause in named(examine(rows)).items()}

    ((place, cause),) = causes(lambda rows, at: rows[at + 1].update(win="99.00")).items()
    assert place == 1
    assert "in a free spin" in cause
    assert causes(lambda rows, at: rows[at].update(bet="0.30")) == {
        0: "a free spin with a stake of its own"
    }
    assert causes(lambda rows, at: rows[at].update(stops="6 0 0")) == {0: "an impossible number"}
    assert causes(lambda rows, at: rows.pop(at)) == {1: "free spins are missing"}
    assert causes(lambda rows, at: rows.insert(at, rows[at])) == {
        3: "a free spin that was not awarded"
    }
    assert causes(lambda rows, at: rows.insert(at + 3, rows[at - 1])).keys() == {3}
    assert causes(lambda rows, at: rows[at].update(window="A " * 9)) == {
        0: "a window that the stops do not give"
    }
    assert causes(lambda rows, at: rows[at].update(window="1 2 3")) == {0: "a cell cannot be read?"}


def test_a_repeated_id_is_no_free_spin(examine):
    rows = renamed(
        [row for row in in_rows() if len(rounds()[row["round_id"]].showdown) == 1], type=None
    )
    rows[5]["round_id"], rows[9]["round_id"] = rows[4]["round_id"], rows[0]["round_id"]
    assert named(examine(rows)) == dict.fromkeys((7, 11), "a repeated round ID")


def test_a_rounds_win_may_stand_in_one_of_its_rows_but_running_totals_are_in_doubt(examine):
    rows = in_rows()
    for row in rows:
        row["win"] = euros(rounds()[row["round_id"]].paid) if row["type"] == "paid" else ""
    assert_passes(examine(rows))
    running = (accumulate(it.paid for it in each.showdown) for each in rounds())
    wins = [euros(win) for totals in running for win in totals]
    result = examine([row | {"win": win} for row, win in zip(rows, wins, strict=True)])
    assert (result.verdict, result.tally.wrong) == ("insufficient", 0)


def test_a_window_may_be_listed_reel_by_reel(examine):
    rows = in_rows()
    for row in rows:
        reels = zip(*map(str.split, row["window"].split("/")), strict=True)
        row["window"] = ",".join(map("".join, reels))
    assert_passes(examine(rows))


def test_interleaved_rounds_are_refused(examine):
    with pytest.raises(InputError, match="each round's rows together"):
        examine(sorted(in_rows(), key=lambda row: row["type"], reverse=True))


def test_one_wrong_pay_of_a_symbol_is_one_cause(examine):
    rows, lines = in_rows(), []
    for line, row in enumerate(rows, 2):
        if (row["type"], row["win"]) == ("paid", "0.60") and "S" not in row["window"][:5]:
            row["win"] = "0.50"
            lines.append(line)
    result = examine(rows)
    assert list(named(result)) == lines
    assert result.causes[0].words == "3 of K paid 0.50 instead of 0.60"


@pytest.mark.slow
def test_a_weighted_reel_fails_with_every_pay_right(examine):
    assert_passes(examine(in_rows(1_000)))
    result = examine(
        history(GAME, 1_000, Random(2), lambda drawn, stop: len(drawn) == 1 and stop == 7)
    )
    assert (result.verdict, result.findings) == ("fail", [])
    assert "column 2" in " ".join(view.findings(result.fairness))
