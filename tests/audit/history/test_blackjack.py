"""Blackjack histories: every honest way of writing one passes, and each fault is named."""

from functools import cache
from random import Random

import pytest

from audit.files.question import UnclearFileError
from engine.games.blackjack.hands import count
from tests.support.histories import (
    RandomChance,
    assert_all_right,
    blackjack_row,
    changed,
    deal_rounds,
    euros,
    game_of,
    spelt,
    write_json_lines,
)
from tests.support.seeded_histories import examined as with_statistics
from tests.support.seeded_histories import named

ROUNDS = 150
LETTERS = dict(
    zip(
        ["hit", "stand", "double", "split", "surrender", "insure", "decline"],
        "HSDPRIN",
        strict=True,
    )
)
TABLES = {
    "six decks": ("blackjack-6-deck", {}, 1),
    "three seats": ("blackjack-6-deck", {"hit_split_aces": True, "charlie": 5}, 3),
    "no hole card": ("blackjack-european", {"blackjack_takes": "original-bet"}, 2),
    "early surrender": ("blackjack-6-deck", {"surrender": "early", "decks": "infinite"}, 2),
    "stands on 21": ("blackjack-6-deck", {"stand_on_21": True, "dealer_hits_soft_17": True}, 2),
}
SIX_DECKS = game_of("blackjack-6-deck")


@pytest.fixture(autouse=True)
def _many_pairs(monkeypatch):
    """Most cards are aces, eights and tens, so that a few rounds have many splits and naturals."""
    plain = RandomChance.below

    def below(self, n):
        cards = self._cards or range(n)
        return next(
            (at for at in (plain(self, n) for _ in range(2)) if cards[at] // 4 in (6, 8, 12)),
            plain(self, n),
        )

    monkeypatch.setattr(RandomChance, "below", below)


@cache
def table(name):
    game_id, changes, seats = TABLES[name]
    game = game_of(game_id, **changes)

    def bet(random):
        return {"seats": [random.choice((200, 500, 1000)) for _ in range(seats)]}

    return game, list(deal_rounds(game, ROUNDS, bet))


def plain(dealt):
    """With each seat's total stake."""
    totals = [sum(each.staked for each in seat) for seat in dealt.final.settlements]
    return changed(blackjack_row(dealt), stake="|".join(map(euros, totals)))


def first_bets(dealt):
    return changed(blackjack_row(dealt), stake="|".join(map(euros, dealt.bet.seats)))


def in_order(dealt):
    cards = spelt(dealt.final.drawn)
    return changed(first_bets(dealt), ("player_cards", "dealer_cards"), cards=cards)


def unmarked(dealt):
    return changed(first_bets(dealt), player_cards=plain(dealt)["player_cards"].replace("| ", ""))


def without_needless_stands(dealt):
    kept = [a for turn, a in dealt.decisions if a != "stand" or count(turn.cards)[0] < 21]
    return " ".join(kept)


def never_hits_21(dealt):
    return all(
        a in ("stand", "insure", "decline") or count(t.cards)[0] < 21 for t, a in dealt.decisions
    )


def by_hand(dealt):
    """Each hand's own actions, with a stand on every hand that is neither bust nor given up."""
    opening = [a for turn, a in dealt.decisions if "insure" in turn.actions]
    hands = []
    for hand in dealt.final.hands:
        own = [
            a
            for t, a in dealt.decisions
            if t.place == hand.place and a not in ("insure", "decline")
        ]
        is_open = count(hand.cards)[0] <= 21 and hand.ended_by not in ("stand", "surrender")
        hands.append(" ".join(own + ["stand"] * is_open))
    return " ".join(opening), hands


def with_all_stands(dealt):
    opening, hands = by_hand(dealt)
    return " ".join([opening, *hands])


def is_decided(dealt):
    """Whether no hand was compared with the dealer's, and no stake turned on the hole card."""
    outcomes = {each.outcome for seat in dealt.final.settlements for each in seat}
    is_open = "blackjack" in outcomes or dealt.final.staked > dealt.bet.total
    is_unchecked = dealt.final.rules.peek == "none" and is_open
    return outcomes <= {"bust", "surrender", "blackjack"} and not is_unchecked


def played_out(dealt):
    cards, shoe = (
        dealt.final.dealer,
        dealt.final.rules.shoe.source(dealt.chance.fork() if dealt.chance._cards else dealt.chance),
    )
    hits_soft_17 = dealt.final.rules.dealer_hits_soft_17
    while is_decided(dealt) and (
        count(cards)[0] < 17 or (hits_soft_17 and count(cards) == (17, True))
    ):
        cards += (shoe.draw(),)
    return cards


def one_a_column(dealt):
    cards = [card for hand in dealt.final.hands for card in hand.cards]
    columns = {f"Player Card {at + 1}": spelt(cards[at : at + 1]) for at in range(60)}
    columns |= {f"Dealer Card {at + 1}": spelt(dealt.final.dealer[at : at + 1]) for at in range(12)}
    return changed(first_bets(dealt), ("player_cards", "dealer_cards"), **columns)


LAYOUTS = {
    "total stakes": plain,
    "first bets": first_bets,
    "both stakes": lambda d: changed(first_bets(d), total_bet=euros(d.final.staked)),
    "in the order drawn": in_order,
    "hands not marked off": unmarked,
    "one card a column": one_a_column,
    "letters": lambda d: changed(plain(d), actions=",".join(LETTERS[a] for a in d.actions)),
    "joined letters": lambda d: changed(
        in_order(d), actions="".join(LETTERS[a] for a in d.actions)
    ),
    "every stand": lambda d: changed(plain(d), actions=with_all_stands(d)),
    "every stand, in order": lambda d: changed(in_order(d), actions=with_all_stands(d)),
    "no stand at all": lambda d: changed(
        plain(d), actions=" ".join(a for a in d.actions if a != "stand")
    ),
    "hole card hidden": lambda d: changed(
        plain(d), dealer_cards=spelt(d.final.dealer[: 1 if is_decided(d) else None])
    ),
    "dealer plays out": lambda d: changed(plain(d), dealer_cards=spelt(played_out(d))),
    "ranks alone": lambda d: {
        key: cell.translate(dict.fromkeys(b"cdhs")) if "cards" in key else cell
        for key, cell in plain(d).items()
    },
    "net in cents": lambda d: changed(
        first_bets(d),
        ("stake", "win"),
        initial_bet_cents="|".join(map(str, d.bet.seats)),
        net_cents=d.final.paid - d.final.staked,
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("name", TABLES)
@pytest.mark.slow
def test_every_layout_passes_at_every_table(examined, name, layout):
    game, rounds = table(name)
    result = examined(game, list(map(LAYOUTS[layout], rounds)))
    assert_all_right(result, ROUNDS)
    (money,) = result.money
    if layout != "first bets":  # which need not show which seat was split
        assert money.staked * 100 == sum(each.final.staked for each in rounds)
    assert money.paid * 100 == sum(each.final.paid for each in rounds)


@pytest.mark.parametrize("layout", [in_order, unmarked, plain])
def test_an_engine_may_stand_on_21_without_a_word(examined, layout):
    game, rounds = table("three seats")
    rounds = list(filter(never_hits_21, rounds))
    rows = [changed(layout(d), actions=without_needless_stands(d)) for d in rounds]
    assert_all_right(examined(game, rows), len(rounds))


def test_json_lines_may_nest_hands_and_leave_out_declined_insurance(examined, tmp_path):
    game, rounds = table("six decks")
    records = [
        {
            "id": d.id,
            "player": {"hands": [spelt(hand.cards).split() for hand in d.final.hands]},
            "dealer": {"cards": spelt(d.final.dealer).split()},
            "actions": [a for a in d.actions if a not in ("insure", "decline")],
            "bet": d.bet.total / 100,
            "payout": d.final.paid / 100,
        }
        | ({"insurance": d.bet.total / 200} if "insure" in d.actions else {})
        for d in rounds
    ]
    assert_all_right(examined(game, write_json_lines(tmp_path / "h.jsonl", records)), ROUNDS)


@pytest.mark.parametrize("heading", ["stake", "total stake"])
def test_side_bets_are_paid_from_their_own_columns(examined, heading):
    game, sides = (
        game_of("blackjack-side-bets"),
        ("perfect_pairs", "twenty_one_plus_three", "lucky_ladies"),
    )

    def bet(random):
        return {"seats": [1000], "side_bets": {name: [random.choice((0, 100))] for name in sides}}

    rows = []
    for d in deal_rounds(game, ROUNDS, bet):
        amounts = {name: euros(d.bet.side_bets[name][0]) for name in sides}
        stake = d.final.staked if "total" in heading else 1000
        rows.append(changed(blackjack_row(d), ["stake"], **{heading: euros(stake)}, **amounts))
    assert_all_right(examined(game, rows), ROUNDS)
    rows[7]["win"] = euros(round(float(rows[7]["win"]) * 100) + 100)
    assert list(named(examined(game, rows))) == [9]


def row(player, dealer, actions, stake, win):
    cells = {"player_cards": player, "dealer_cards": dealer, "actions": actions}
    return {"round_id": "X", **cells, "stake": stake, "win": win}


FAULTS = [
    (row("As Kd", "9c 7d", "", "10", "22"), "blackjack paid 2.2 times the stake instead of 2.5"),
    (row("Ts Kd", "Tc Qd", "stand", "10", "0"), "push paid 0 times the stake instead of 1"),
    (
        row("Ts 6d", "Tc Qd", "surrender", "10", "0"),
        "surrender paid 0 times the stake instead of 0.5",
    ),
    (row("Ts 9d", "Tc 7d 3s", "stand", "10", "0"), "the dealer drew against the rules"),
    (row("Ts 9d", "Ac 6d 3s", "stand", "10", "0"), "the dealer drew against the rules"),
    (row("Ts 5d", "Tc 6d", "stand", "10", "0"), "the dealer stood against the rules"),
    (row("Ts 5d Kh", "2c 3d 4s", "hit", "10", "0"), "the dealer stood against the rules"),
    (row("Ts 9d", "Tc", "stand", "10", "20"), "cards are missing"),
    (row("Ts 5d", "Tc 7d", "hit stand", "10", "0"), "cards are missing"),
    (row("8s 9d", "Tc 7d", "split stand stand", "20", "0"), "cards are missing"),
    (row("Ts 5d 4c", "Tc 7d", "stand", "10", "20"), "cards are left over"),
    (row("Ts 5d Kh 2c", "Tc 7d", "hit hit", "10", "0"), "an illegal action"),
    (row("Ts 5d Kh", "Tc 7d", "hit stand", "10", "0"), "an illegal action"),
    (row("2s 3d 6h Kc", "Tc 7d", "hit double", "20", "40"), "an illegal action"),
    (row("5s 6d 2h 7c", "Tc 7d", "double hit", "20", "40"), "an illegal action"),
    (row("2s 3d Th", "Tc 7d", "hit surrender", "10", "5"), "an illegal action"),
    (row("8s Td | 9h Kc", "Tc 7d", "split stand stand", "20", "40"), "an illegal action"),
    (row("As 2d 8c | Ah Kc", "Tc 7d", "split hit stand", "20", "40"), "an illegal action"),
    (row("Ts 9d", "Tc 7d", "insure stand", "15", "20"), "an illegal action"),
    (row("Ts 2d 9c", "Ac Kd", "decline hit stand", "10", "0"), "an illegal action"),
    (row("2s 2s 2s 2s 2s 2s 2s", "Tc 7d", "H H H H H S", "10", "0"), "an impossible card"),
    (row("Jk 2s", "Tc 7d", "stand", "10", "0"), "an impossible card"),
    (row("Ts 9d", "Tc 7d", "stand", "0.01", "0.02"), "a stake that the rules do not allow"),
    (row("5s 6d 2h", "Tc 7d", "double", "20.01", "0"), "a stake that the rules do not allow"),
]


def test_each_fault_is_named_on_its_own_line(examined):
    rows = list(map(plain, table("six decks")[1]))
    for at, (faulty, _cause) in enumerate(FAULTS):
        rows[5 * at] = changed(faulty, round_id=f"F{at}")
    result = examined(SIX_DECKS, rows)
    assert named(result) == {5 * at + 2: cause for at, (_row, cause) in enumerate(FAULTS)}
    assert result.tally.wrong == len(FAULTS)


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("layout", [plain, in_order, unmarked])
@pytest.mark.slow
def test_any_changed_pay_or_lost_card_is_named(examined, name, layout):
    game, rounds = table(name)
    rows = list(map(layout, rounds))
    for each in rows[::7]:
        each["win"] = euros(round(float(each["win"]) * 100) + 1)
    for each in rows[3::7]:
        role = "cards" if "cards" in each else "player_cards"
        each[role] = each[role][:-3]
    lines = {at + 2 for at in range(ROUNDS) if at % 7 in (0, 3)}
    assert set(named(examined(game, rows))) == lines


def test_a_double_paid_as_a_single_bet_cannot_pass_as_a_total_stake(examined):
    rows = [changed(row("Ts 9d", "Tc 7d", "stand", "10", "20"), round_id=at) for at in range(9)]
    result = examined(SIX_DECKS, [*rows, row("5s 6d 9h", "Tc 7d", "double", "10", "20")])
    assert list(named(result)) == [11]


def test_the_user_is_asked_if_only_the_pays_show_what_the_stake_is(examined):
    rows = [row("5s 6d 9h", "Tc 7d", "double", "10", "40")]
    with pytest.raises(UnclearFileError) as question:
        examined(SIX_DECKS, rows)
    assert question.value.options == {"--stake-is": ("first",)}
    assert_all_right(examined(SIX_DECKS, rows, stake_is="first"), 1)
    assert examined(SIX_DECKS, rows, stake_is="total").verdict == "fail"


def test_another_order_of_dealing_is_asked_about_and_then_read(examined):
    rows = []
    for dealt in table("six decks")[1]:
        first, up, second, *rest = dealt.final.drawn
        rows.append(changed(in_order(dealt), cards=spelt([first, second, up, *rest])))
    with pytest.raises(UnclearFileError) as question:
        examined(SIX_DECKS, rows)
    assert question.value.options == {"--deal-order": ("PPDD",)}
    assert_all_right(examined(SIX_DECKS, rows, deal_order="PPDD"), ROUNDS)


@pytest.mark.parametrize(
    ("cells", "options"),
    [
        (row("8s 3d Kc | 8h Tc", "Tc 7d", "split hit stand | split stand", "20", "40"), {}),
        (row("8s 8h 3d Kc Tc", "Tc 7d", "split hit stand stand", "20", "20|20"), {}),
        (row("8s 8h 3d Tc 2c", "Tc 7d", "P H S S", "20", "20"), {"split_cards": "at-once"}),
        (row("5s|6d|9h", "Tc|7d", "Double Down", "20", "40"), {}),
        (row("Ts 9d", "Ac 7d", "No Insurance, Stand", "10", "20"), {}),
        (row("AsKd", "9c ??", "blackjack", "10", "25"), {}),
        (row("Ten of Spades, 9♦", "10C 7D", "stay", "10", "20"), {}),
        (row("Ts 9d | 5c 6c 2d", "Tc 7d", "stand | double", "10 | 10", "20 | 0"), {}),
        (changed(row("Ts 9d", "7d Ac", "insure stand", "15", "20"), up_card="Ac"), {}),
    ],
)
def test_other_engines_habits(examined, cells, options):
    assert_all_right(examined(SIX_DECKS, [cells], **options), 1)


def test_a_pay_may_be_rounded_to_the_cent_but_no_further(examined):
    wins = ("0.12", "0.13", "0.125", "0.11", "0.14")
    rows = [changed(row("As Kd", "9c 7d", "", "0.05", win), round_id=win) for win in wins]
    assert list(named(examined(SIX_DECKS, rows))) == [5, 6]
    assert list(named(examined(SIX_DECKS, rows, rounding="down"))) == [3, 5, 6]
    assert list(named(examined(SIX_DECKS, rows, rounding="none"))) == [2, 3, 5, 6]


@pytest.mark.parametrize(
    "cells",
    [
        row("As Kd", "Ac", "decline", "10", "10"),
        row("Ts 9d | 5c 6c", "Tc 7d", "stand stand", "30", "40"),
        row("Ts 9d", "Tc 7d", "even money", "10", "20"),
        changed(row("Ts 9d", "Ac Kd", "", "10", "6"), insurance="2"),
        changed(row("Ts Ts", "Tc 7d", "stand", "10", "46"), perfect_pairs="1"),
    ],
)
def test_a_row_that_does_not_say_enough_is_not_called_wrong(examined, cells):
    result = examined(SIX_DECKS, [cells])
    assert (result.verdict, list(named(result))) == ("insufficient", [2])


def test_a_round_may_have_a_row_for_each_seat(examined):
    seats = [row("Ts 9d", "Tc 7d", "stand", "10", "20"), row("9s 7s", "Tc 7d", "stand", "5", "0")]
    rows = [changed(each, seat=at) for at, each in enumerate(seats, 1)]
    assert_all_right(examined(SIX_DECKS, rows), 2)
    rows[1]["dealer_cards"] = "Tc 8d"
    assert named(examined(SIX_DECKS, rows)) == {3: "rows of one round that disagree"}
    rows[1] = changed(rows[0], seat=2)
    assert named(examined(game_of("blackjack-6-deck", decks=1), rows)) == {3: "an impossible card"}


def test_pays_that_went_to_the_wrong_hand_are_named_although_the_total_is_right(examined):
    seats = {"player": "Ts 9h | 7h 6d", "dealer": "9d 8c", "actions": "S | S", "stake": "10 | 25"}
    split = {"player": "8s Td | 8h 7d", "dealer": "9d 8c", "actions": "P S | S", "stake": "10 | 10"}
    rows = [each | {"win": win} for win in ("20 | 0", "0 | 20") for each in (seats, split)]
    result = examined(SIX_DECKS, rows)
    assert named(result) == dict.fromkeys((4, 5), "hands paid wrongly, with the right total")
    assert (result.money[0].overpaid, result.money[0].underpaid) == (40, 40)
    totals = [changed(row, ["win"], hand_wins=row["win"], total_win="20") for row in rows]
    assert [*named(examined(SIX_DECKS, totals))] == [4, 5]


INSURED = {
    "player": "Ts 9h",
    "dealer": "Ad Kc",
    "actions": "I",
    "first bet": "10",
    "total win": "15",
}


@pytest.mark.parametrize(
    ("cells", "verdict"),
    [
        ({"insurance": "5.00", "insurance win": "15", "player total": "19"}, "pass"),
        ({"insurance": "0.00"}, "insufficient"),
        ({"insurance": "yes", "actions": "N"}, "insufficient"),
        ({"cards": "Ts Ad 9h Kc"}, "pass"),
        ({"cards": "Ts Ad 8h Kc"}, "insufficient"),
        ({"insurance win": "5"}, "fail"),
        ({"player total": "20"}, "fail"),
        ({"dealer total": "20"}, "fail"),
    ],
)
def test_every_column_that_is_read_must_agree_with_the_round(examined, cells, verdict):
    assert examined(SIX_DECKS, [INSURED | cells]).verdict == verdict


def test_the_dealers_cards_may_stand_in_three_columns(examined):
    dealer = {"Dealer Draws": "Ks", "Dealer Up": "Tc", "Dealer Hole": "2d"}
    row = {"player": "Ts 9h", **dealer, "actions": "S", "stake": 10, "win": 20}
    assert_all_right(examined(SIX_DECKS, [row]), 1)


def test_a_split_in_two_rows_is_not_called_wrong(examined):
    row = {"Round ID": 1, "dealer": "9d 8c", "stake": 10, "win": 20}
    first = row | {"Hand": 1, "player": "8s Td", "actions": "split stand"}
    result = examined(SIX_DECKS, [first, row | {"Hand": 2, "player": "8h Kd", "actions": "S"}])
    assert (result.verdict, named(result)) == ("insufficient", {2: "a split over several rows?"})


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("layout", [plain, in_order, unmarked])
@pytest.mark.slow
def test_no_muddle_of_actions_and_cards_crashes_the_reader(examined, name, layout):
    (game, rounds), random = table(name), Random(1)
    rows = list(map(layout, rounds))
    for row in rows[::3]:
        words = row["actions"].split()
        words.insert(random.randint(0, len(words)), random.choice([*LETTERS]))
        row["actions"] = " ".join(words)
    for row in rows[1::6]:
        row["actions"] = random.choice(rows)["actions"]
    result = examined(game, rows, stake_is="total" if layout is plain else "first")
    assert (result.verdict, result.rounds) == ("fail", ROUNDS)


def test_resplit_rounds_count_in_the_statistics(tmp_path):
    row = {"dealer": "9d 8c", "actions": "P P S S S", "stake": 30, "win": 60}
    result = with_statistics(SIX_DECKS, tmp_path / "a.csv", [row | {"player": "8s Td|8h Kd|8c Qs"}])
    assert result.fairness.tally.rounds == 1
