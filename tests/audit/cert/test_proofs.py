"""Each proof by exhaustion passes the real engine, and catches one wrong pay in one rare case."""

from dataclasses import replace
from math import prod

import pytest
from msgspec import structs

from audit.cert.evidence.proofs import blackjack, slot, video_poker
from audit.cert.evidence.proofs.families import PROVERS, prove
from audit.cert.evidence.proofs.proof import Subject
from audit.rtp.variant import Variant
from engine.catalog.files import load_game
from engine.games.baccarat import play as baccarat_play
from engine.games.baccarat.rules import BaccaratRules
from engine.games.blackjack import settlement, side_bets
from engine.games.chance import Draw
from engine.games.families import newest_families
from engine.games.video_poker.play import PokerRound
from tests.audit.cert.reports import ONE_PROCESS
from tests.support.cards import cards
from tests.support.fixed_odds import baccarat, wheel
from tests.support.games import game_with
from tests.support.slots import slot_game

PAYS = {"W": [0, 4, 50], "A": [0, 3, 20], "K": [1, 2, "13/2"], "S": [0, 1, 5]}
FEATURE = {"award": [0, 0, 4], "multiplier": 3, "retrigger": True}
SLOT = {"pays": PAYS, "rows": 2, "free_spins": FEATURE, "free": "A K - S - | W A - S | - K S A -"}
STRIPS = "A K S - - A K | W A S K - - A | K S A W - - K"
LINES = slot_game(STRIPS, lines=[[0, 0, 0], [0, 1, 0]], **SLOT)
WAYS = slot_game(STRIPS, ways=True, **SLOT | {"pays": {"A": PAYS["A"], "K": PAYS["K"]}})


def proofs_of(game, is_quick=False, math=True):
    return prove(Subject(game, math and Variant(game).analyse(), ONE_PROCESS, is_quick))


def overpaying(game, is_rare, at=0):
    """The game, with an engine that pays one unit too much on one result of some rounds."""

    def deal(rules, bet, chance):
        dealt = game.family.deal(rules, bet, chance)
        first, *others = map(list, dealt.settlements)
        if is_rare(dealt) and first[at:]:
            first[at] = structs.replace(first[at], paid=first[at].paid + 1)
        return structs.replace(dealt, settlements=tuple(map(tuple, [first, *others])))

    return replace(game, family=structs.replace(game.family, deal=deal))


def test_every_family_has_its_proofs():
    assert PROVERS.keys() == newest_families().keys()


@pytest.mark.parametrize(
    ("game", "rounds", "is_rare", "words"),
    [
        (load_game("roulette"), 37, lambda it: it.drawn == (29,), "With the ball in 29"),
        (game_with("roulette", la_partage=True, zeros=2), 38, lambda it: 37 in it.drawn, "in 00"),
        (load_game("plinko"), 4096, lambda it: it.drawn == (2000,), "For ticket 2,000"),
        (wheel([10**20, 1, 5], [0, 9, "1/3"]), 5, lambda it: it.drawn == (10**20,), "prize_2"),
        (load_game("keno"), 2800, lambda it: it.showdown[0].outcome == "catch_10", "With 10 of"),
        (LINES, 7**3 + 100, lambda it: it.drawn[:3] == (6, 3, 5), "at the stops 6, 3, 5"),
        (WAYS, 7**3 + 100, lambda it: it.drawn[:3] == (6, 3, 5), "at the stops 6, 3, 5"),
    ],
    ids=["roulette", "la partage", "wheel", "wide wheel", "keno", "lines", "ways"],
)
def test_one_wrong_pay_in_a_game_without_decisions(game, rounds, is_rare, words):
    (sound,), (faulty,) = proofs_of(game), proofs_of(overpaying(game, is_rare))
    assert (sound.verdict, sound.rounds, faulty.verdict) == ("pass", rounds, "fail")
    assert words in faulty.fault


def test_one_wrong_pay_in_a_free_spin():
    (proof,) = proofs_of(overpaying(LINES, lambda it: it.drawn[3:] == (4, 0, 1), at=1))
    assert "For a free spin at the stops 4, 0, 1" in proof.fault


@pytest.mark.parametrize(
    ("game", "number"), [*((LINES, each) for each in range(1, 5)), (WAYS, 1)], ids=lambda _: ""
)
def test_a_slot_with_too_many_stops_still_has_each_pay_tried(monkeypatch, game, number):
    plan = slot._plans(game.rules)[number]
    monkeypatch.setattr(slot, "_plans", lambda _rules: [plan])
    (sound,) = proofs_of(game)
    assert (sound.verdict, sound.name) == ("pass", plan.name)
    assert f"The rest of the {prod(map(len, game.rules.base))} comb" in sound.does_not_cover
    for symbol, pays in game.rules.pays.items():
        wrong = replace(game.rules, pays={**game.rules.pays, symbol: (*pays[:2], pays[2] + 1)})

        def deal(rules, bet, chance, wrong=wrong):
            return game.family.deal(replace(wrong, free_spins=rules.free_spins), bet, chance)

        (faulty,) = proofs_of(replace(game, family=structs.replace(game.family, deal=deal)))
        assert bool(faulty.fault) == (symbol != "W"), symbol  # the first reel has no wild


def test_a_quick_report_says_which_proof_it_left_out(monkeypatch):
    done, left_out = proofs_of(load_game("lighthouse"), is_quick=True)
    assert (done.name, done.verdict) == ("Every pattern on line 1", "pass")
    assert (left_out.name, left_out.verdict) == (slot._plans(LINES.rules)[1].name, "insufficient")
    monkeypatch.setattr(slot, "MOST_WORK", 1)
    (none,) = proofs_of(LINES)
    assert (none.verdict, bool(none.why_left_out)) == ("insufficient", True)


@pytest.mark.parametrize("game", [load_game("double-joker"), game_with("mega-jack", max_hold=3)])
def test_one_wrong_pay_on_one_hand_at_one_coin_level(monkeypatch, game):
    hands, honest = video_poker.hands_opening_with(game.rules, 33, 37), PokerRound._settle
    assert video_poker.check_hands(game, hands) == (5 * len(hands), "")

    def settle(self, place, hand):
        is_rare = set(hand) == set(cards("Td Jd Qd Kd Ad")) and self.bet.coins == 2
        result = honest(self, place, hand)
        return structs.replace(result, paid=result.paid - is_rare)

    monkeypatch.setattr(PokerRound, "_settle", settle)
    assert "For Td Jd Qd Kd Ad at 2 coins" in video_poker.check_hands(game, hands).fault


@pytest.mark.parametrize(("game", "count"), [("mega-jack", 2_598_960), ("double-joker", 3_162_510)])
def test_the_full_proof_asks_for_every_hand(monkeypatch, game, count):
    monkeypatch.setattr(video_poker, "check_hands", lambda _, it: video_poker.Finding(len(it)))
    (proof,) = proofs_of(load_game(game), math=None)
    assert (proof.rounds, f"{count:,} hands" in proof.covers) == (count, True)


@pytest.mark.slow
@pytest.mark.parametrize("decks", [2, "infinite"])
def test_every_kind_of_coup(monkeypatch, decks):
    class ShortShoe(Draw):
        items = bytes(cards("Ah Ah Ad 3c 3c 6d Qs Ks Ks 8d"))

    shoe = ShortShoe("short", 52, None if decks == "infinite" else 1, is_cards=True)
    monkeypatch.setattr(BaccaratRules, "draws", (shoe,))
    pairs = {"one_perfect_pair": 26, "two_perfect_pairs": 201}
    game = baccarat(decks, banker={"banker_win": "39/20", "tie": 1}, pairs=pairs)
    assert [each.verdict for each in proofs_of(game)] == ["pass"]
    (overpaid,) = proofs_of(overpaying(game, lambda it: it.drawn[:4] == cards("3c Ks 3c Ks")))
    assert "With the cards 3c Ks 3c Ks" in overpaid.fault
    monkeypatch.setitem(vars(baccarat_play), "STANDS_ON", 7)
    assert "combinations, and the analyser in" in proofs_of(game)[0].fault


@pytest.mark.slow
def test_faults_in_blackjack(monkeypatch):
    game = game_with("blackjack-side-bets", peek="none", blackjack_takes="original-bet")
    verdicts = {each.name: each.verdict for each in proofs_of(game, True, math=None)}
    assert [*verdicts.values()] == ["pass", "insufficient", "pass", "insufficient"]
    monkeypatch.setattr(settlement, "_refund", lambda _rules, _hand: 0)
    monkeypatch.setattr(settlement, "INSURANCE_ODDS", 1)
    shoes, _, insurance, _ = proofs_of(game, True, math=None)
    assert ("mean net win" in shoes.fault, "insurance" in insurance.fault) == (True, True)
    monkeypatch.setattr(side_bets, "_QUEEN_OF_HEARTS", *cards("Qd"))
    assert "Lucky Ladies" in blackjack.check_side_bets(game, *cards("As")).fault


def test_a_shoe_with_too_many_rounds_is_left_out_and_never_passes(monkeypatch):
    monkeypatch.setattr(blackjack, "_MOST_ROUNDS_A_SHOE", 10)
    shoes, _insurance = proofs_of(load_game("blackjack-classic"), math=None)
    assert (shoes.verdict, "more than 10 different rounds" in shoes.why_left_out) == (
        "insufficient",
        True,
    )
