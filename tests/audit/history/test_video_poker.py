"""Video poker histories: every honest way of writing one passes, and each fault is named."""

from functools import cache

import pytest

from engine.errors import InputError
from tests.support.histories import (
    assert_all_right,
    changed,
    deal_rounds,
    euros,
    game_of,
    held_places,
    poker_row,
    spelt,
    write_json_lines,
)
from tests.support.seeded_histories import named

ROUNDS = 150
JACKS = game_of("mega-jack")
ROUND = {
    "round_id": "R1",
    "dealt": "Js 6c Ks 7h Kc",
    "held": "Ks Kc",
    "final": "Ks Kc Qd Td 2d",
    "stake": "5.00",
    "win": "5.00",
}
ROYAL = changed(ROUND, ["dealt", "held"], final="As Ks Qs Js Ts")


@cache
def table(name, hands):
    game = game_of(name)
    return game, list(
        deal_rounds(game, ROUNDS, lambda _random: {"coin": 20, "coins": 5, "hands": hands})
    )


def flags(dealt):
    held = held_places(dealt)
    return changed(poker_row(dealt), held="".join(str(int(at in held)) for at in range(5)))


def positions(dealt):
    return changed(poker_row(dealt), held=" ".join(str(at + 1) for at in held_places(dealt)))


def discards(dealt):
    cards = [card for at, card in enumerate(dealt.final.drawn[:5]) if at not in held_places(dealt)]
    return changed(poker_row(dealt), ["held"], discards=spelt(cards))


def replacements(dealt):
    row = changed(poker_row(dealt), ["final"], drawn=spelt(dealt.final.drawn[5:]))
    return row | {"hands": dealt.bet.hands}


def without_holds(dealt):
    return changed(poker_row(dealt), ["held"])


def final_cards_only(dealt):
    return changed(poker_row(dealt), ["dealt", "held"])


def a_column_for_each_card(dealt):
    cards = spelt(dealt.final.drawn[:5]).upper().replace("T", "10").split()
    return changed(poker_row(dealt), ["dealt"]) | {f"Deal {n}": c for n, c in enumerate(cards, 1)}


def in_coins(dealt):
    row = changed(poker_row(dealt), ["stake", "win"], coins=5, denomination="0.20")
    return row | {"win (credits)": dealt.final.paid // 20}


def all_hands_coins(dealt):
    row = changed(poker_row(dealt), ["stake", "win"])
    return row | {"Coins bet": dealt.final.staked // 20, "Coins won": dealt.final.paid // 20}


def net_result(dealt):
    return changed(poker_row(dealt), ["win"], net=euros(dealt.final.paid - dealt.final.staked))


@pytest.mark.parametrize(
    "layout",
    [
        poker_row,
        flags,
        positions,
        discards,
        replacements,
        without_holds,
        final_cards_only,
        a_column_for_each_card,
        in_coins,
        all_hands_coins,
        net_result,
    ],
)
@pytest.mark.parametrize(
    ("name", "hands"), [("mega-jack", 1), ("mega-jack", 5), ("double-joker", 1)]
)
def test_honest_rounds_pass_in_every_layout(examined, layout, name, hands):
    game, rounds = table(name, hands)
    result = examined(game, list(map(layout, rounds)))
    assert_all_right(result, ROUNDS)
    (money,), finals = result.money, [each.final for each in rounds]
    assert money.due * sum(it.staked for it in finals) == money.staked * sum(
        it.paid for it in finals
    )


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"win": "0.00"}, "jacks or better paid 0 times the stake instead of 1"),
        ({"final": "Ks Kc Js Td 2d"}, "a discarded card was drawn again"),
        ({"final": "Ks Kd Qd Td 2d"}, "a held card changed"),
        ({"final": "Ks Kc Qd Qd 2d"}, "an impossible card"),
        ({"final": "Ks Kc Qd Td Jk"}, "an impossible card"),
        ({"dealt": "Js Js Ks 7h Kc"}, "an impossible card"),
        ({"held": "Ks Kc Qd"}, "an illegal action"),
        ({"final": "Ks Kc Qd Td"}, "cards are missing"),
        ({"dealt": "Js 6c Ks 7h Kc 3c"}, "cards are left over"),
        ({"final": "Ks Kc Qd Td 2d | Ks Kc 9d 3d 4d"}, "a stake that the rules do not allow"),
        ({"round_id": "R1"}, "a repeated round ID"),
    ],
)
def test_each_fault_is_named(examined, cells, cause):
    result = examined(JACKS, [ROUND, ROUND | {"round_id": "R2"} | cells])
    assert (result.verdict, named(result)) == ("fail", {3: cause})


@pytest.mark.parametrize(
    "cells", [{"final": ""}, {"final": "Ks Kc Qd Td 1x"}, {"stake": ""}, {"win": ""}, {"win": "?"}]
)
def test_a_row_that_cannot_be_checked_prevents_a_pass(examined, cells):
    result = examined(JACKS, [ROUND, ROUND | {"round_id": "R2"} | cells])
    assert (result.verdict, [*named(result)]) == ("insufficient", [3])


def test_a_hold_that_the_rules_forbid_is_named(examined):
    row = ROUND | {"held": "", "final": "As Ad Qd Td 2d"}
    assert examined(JACKS, [ROUND, row | {"round_id": "R2"}]).verdict == "pass"
    assert named(examined(game_of("mega-jack", min_hold=1), [row])) == {2: "an illegal action"}


@pytest.mark.parametrize(
    ("win", "options", "verdict"),
    [
        ("4000.00", {}, "pass"),
        ("1250.00", {}, "fail"),
        ("1250.00", {"coins": 1}, "pass"),
        ("4000.00", {"coin_value": "5"}, "fail"),
    ],
)
def test_a_royal_is_paid_by_its_coins(examined, win, options, verdict):
    assert examined(JACKS, [ROYAL | {"win": win}], **options).verdict == verdict


def test_a_pass_on_final_cards_says_what_they_cannot_show(examined):
    conclusion = examined(JACKS, [ROYAL | {"win": "4000"}]).conclusion
    assert "check for a final hand that does not follow from the deal" in conclusion


def test_a_file_with_no_cards_is_refused_with_the_option_to_use(examined):
    with pytest.raises(InputError, match="--column final=HEADING"):
        examined(JACKS, [changed(ROUND, ["dealt", "held", "final"])])


@pytest.mark.parametrize(
    ("cells", "verdict", "unread"),
    [
        ({"cards": "Js 6c Ks 7h Kc Qd Td 2d"}, "pass", []),
        ({"cards": "As As As As As"}, "insufficient", []),
        ({"hand": "Jacks or Better"}, "pass", [6]),
        ({"Final hand": "Jacks or Better"}, "pass", [6]),
        ({"Adjustment": "7"}, "insufficient", [6]),
    ],
)
def test_a_further_column_is_checked_or_else_listed_as_not_read(examined, cells, verdict, unread):
    result = examined(JACKS, [ROUND | cells])
    assert (result.verdict, result.reader.setup.columns.unread) == (verdict, unread)


def test_the_hands_of_one_deal_may_have_a_row_each(examined):
    rows = [ROUND | {"Hand": at, "final": f"Ks Kc Qd Td {at + 2}d"} for at in range(1, 6)]
    assert_all_right(examined(JACKS, rows), 5)


def test_json_may_nest_its_keys_and_write_each_card_as_an_object(examined, tmp_path):
    cards = [{"rank": rank, "suit": "spades"} for rank in ("A", "K", "Q", "J", "10")]
    row = {"final": cards, "bet": {"coins": 1, "denomination": 0.25}, "result": {"win": 62.5}}
    assert_all_right(examined(JACKS, write_json_lines(tmp_path / "a.jsonl", [row, row])), 2)
