"""Histories of baccarat, in each layout."""

from random import Random

import pytest

from engine.cards import names_of
from engine.errors import InputError
from tests.support.fixed_odds import baccarat, bet_of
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

GAME = game_named("baccarat")
WAGERS = ("player", "banker", "tie", "player_pair")


@pytest.fixture
def examine(tmp_path):
    return lambda rows, game=GAME, name="coups.csv", **its: examined(
        game, tmp_path / name, rows, **its
    )


def coups(count=120, dislikes=None):
    random, bet = Random(1), bet_of(*((wager, "", 500) for wager in WAGERS))
    return [dealt(GAME, bet, random, dislikes)[0] for _ in range(count)]


def hands(coup):
    player, banker = (spaced(hand.cards) for hand in coup.view())
    return {"Player": player, "Banker": banker}


def by_rows(coups):
    return [
        {"coup_id": at, **hands(coup), "bet": it.on, "amount": "5.00", "payout": euros(it.paid)}
        for at, coup in enumerate(coups)
        for it in coup.showdown
    ]


def by_columns(coups, stake="{}_bet", win="{}_win"):
    return [
        {"round": at, **hands(coup)}
        | {stake.format(it.on): euros(it.staked) for it in coup.showdown}
        | ({win.format(it.on): euros(it.paid) for it in coup.showdown} if win else {})
        for at, coup in enumerate(coups)
    ]


def coup(player, banker, win="0.00", bet_on="tie", **more):
    return {
        "player_cards": player,
        "banker_cards": banker,
        "bet_on": bet_on,
        "stake": "5.00",
        "win": win,
        **more,
    }


def test_a_row_for_each_coup_passes_with_suits_or_without(examine):
    rows = history(GAME, 150, Random(1))
    assert_passes(examine(rows))
    assert_passes(examine(renamed(rows, bet_on="Bet"), name="coups.jsonl"))
    for row in rows:
        for side in ("player_cards", "banker_cards"):
            row[side] = spaced(card[0] for card in row[side].split())
        row["bet_on"] = row["bet_on"][0].upper()
    assert_passes(examine(rows))


def test_a_column_for_each_card_passes_beside_an_account_and_stated_results(examine):
    rows = []
    for each in coups():
        row = {"player": 7, "bet_type": "Banker", "stake": 5, "win": euros(each.showdown[1].paid)}
        for side, hand in zip(("player", "banker"), each.view(), strict=True):
            row |= {f"{side}_card_{at + 1}": [*hand.cards, ""][at] for at in range(3)}
            row[f"{side}_total"] = hand.reading.split(",")[0][-1]
        rows.append(row | {"result": each.boards()[0].title})
    result = examine(rows)
    assert_passes(result)
    assert {"winner", "player_total", "banker_total"} <= result.reader.setup.columns.by_role.keys()


def test_cards_in_the_order_drawn_may_be_followed_by_spare_ones_only_if_all_are(examine):
    def rows(cards):
        return [
            {
                "cards": spaced(names_of(cards(it.drawn))),
                "bet_on": "player",
                "stake": 5,
                "win": euros(it.showdown[0].paid),
            }
            for it in coups()
        ]

    assert_passes(examine(rows(lambda drawn: (*drawn, 0, 1)[:6])))
    exact = rows(lambda drawn: drawn)
    assert_passes(examine(exact))
    exact[3]["cards"], exact[5]["cards"] = "9s Kd Kh 2c 5d", "2s Kd Kh 2c 5d"
    assert named(examine(exact)) == {
        5: "a third card was drawn against the rules",
        7: "the banker stood on 2, against the rules",
    }
    in_pairs = rows(lambda it: (it[0], it[2], it[1], *it[3:]))
    assert_passes(examine(in_pairs, deal_order="PPBB"))
    with pytest.raises(InputError, match="--deal-order PPBB"):
        examine(in_pairs)


def test_each_broken_rule_is_named_with_its_cause(examine):
    rows = [
        coup("Ks 5d", "Kh 7c"),
        coup("Ks 6d Ac", "Kh 6c"),
        coup("Ks 2d 8c", "Kh 3c 5d"),
        coup("Ks 2d 7c", "Kh 6c"),
        coup("Ks 2d 3c", "Kh 8c"),
        coup("Ks 9d", "Kh 8c", winner="B"),
        coup("Ks 9d", "Kh 8c", banker_score="7"),
        coup("Ks 8d", "Kh 9c", "10.00", "banker"),
        coup("Ks 8d", "Kh 8c", "0.00", "player"),
        coup("Ks", "Kh 8c"),
        coup("Ks 9d", "Kh 8c", bet_on="dragon"),
        coup("Ks 2d 8c", "Kh 3c"),
    ]
    result = examine([{"winner": "", "banker_score": "", **row} for row in rows])
    assert list(named(result).values()) == [
        "the player stood on 5, against the rules",
        "the player drew on 6, against the rules",
        "the banker drew on 3, against the rules",
        "the banker stood on 6, against the rules",
        "the player drew after a natural, against the rules",
        "a wrong winner",
        "a wrong total",
        "banker (banker win) paid 2 times the stake instead of 1.95",
        "player (tie) paid 0 times the stake instead of 1",
        "cards are missing",
        "an unknown bet?",
    ]
    assert [(it.overpaid, it.underpaid) for it in result.money] == [(0.25, 5)]


def test_one_deck_has_no_card_twice(examine):
    result = examine([coup("Ks 9d", "Ks 8c")], baccarat(1, tie={"tie": 9}))
    assert named(result) == {2: "an impossible card"}


def test_a_perfect_pair_cannot_be_checked_without_suits(examine):
    rows = [coup("9 9", "K 7", "130.00", "pp2"), coup("9 K", "K 7", "130.00", "pp2")]
    result = examine(rows, baccarat(pp2={"player_perfect_pair": 26}))
    assert [each.verdict for each in result.findings] == ["insufficient", "fail"]


def test_rows_that_share_a_coup_must_agree_and_repeat_no_bet(examine):
    rows = by_rows(coups())
    result = examine(rows)
    assert_passes(result)
    assert (result.fairness.rounds, result.fairness.tally.turnover) == (
        120,
        result.tally.money[""].staked,
    )
    other = coup("Ks 9d", "Kh 8c")
    rows[6] |= {"Player": other["player_cards"], "Banker": other["banker_cards"], "payout": "0"}
    rows += [rows[40], rows[6] | {"coup_id": 50, "amount": "1.00"}]
    assert named(examine(rows)) == {
        8: "rows of one round that disagree",
        482: "a repeated round ID",
        483: "rows of one round that disagree",
    }


@pytest.mark.parametrize(
    "headings", [("{}_bet", "{}_win"), ("Bet on {} (EUR)", "Payout {} (EUR)"), ("{}Stake", None)]
)
@pytest.mark.parametrize("has_totals", [False, True])
def test_a_column_for_each_wager(examine, headings, has_totals):
    rows = by_columns(coups(), *headings)
    for row, each in zip(rows, coups(), strict=True):
        row |= {"total_bet": "20.00"} if has_totals else {}
        row |= {"total_win": euros(each.paid)} if has_totals or not headings[1] else {}
    assert_passes(examine(rows))
    rows[9][headings[0].format("tie")] = rows[9][headings[0].format("player")] = "15.00"
    rows[9][headings[0].format("banker")] = "25.00"
    assert list(named(examine(rows))) == [11]


def test_wins_in_the_wrong_columns_are_named_although_their_sum_is_right(examine):
    rows = by_columns(coups())
    row = next(row for row in rows if row["player_win"] == "10.00")
    row["player_win"], row["banker_win"] = row["banker_win"], row["player_win"]
    assert named(examine(rows)) == {row["round"] + 2: 'the win under "player_win" is wrong'}


def test_a_file_that_names_no_bet_is_refused(examine):
    with pytest.raises(InputError, match="--column wager=HEADING"):
        examine(renamed(history(GAME, 5, Random(1)), bet_on=None))


@pytest.mark.slow
def test_third_cards_that_favour_one_side_fail_with_every_pay_right(examine):
    def high(drawn, card):
        return len(drawn) == 4 and 2 <= card // 4 <= 7

    assert_passes(examine(by_rows(coups(1_000))))
    fairness = examine(by_columns(coups(8_000, high))).fairness
    assert {it.kind for it in fairness.trials if it.verdict(0.01) == "fail"} == {"outcomes"}
