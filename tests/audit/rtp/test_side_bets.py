"""The side bets that are analysed are those that are dealt."""

from collections import Counter
from fractions import Fraction

import pytest

from audit.cert.evidence.proofs.blackjack import check_side_bets
from audit.rtp.blackjack.analysis import analyse
from audit.rtp.blackjack.side_bets import line_chances, pay_table, ways_in_shoe
from engine.cards import CARD_NAMES
from engine.games.blackjack import play
from engine.games.blackjack.side_bet_rules import NO_LINE
from tests.audit.rtp.exhaustion import by_rank, copies_of, every_play
from tests.support.games import game_with, with_side_bets
from tests.support.poor_players import always

RULES = game_with("blackjack-side-bets").rules
# Every line of every side bet can be made from these.
COPIES = copies_of(Qh=3, Qd=1, Qs=2, Kh=3, Ah=2, _6d=1)
BOLD = always("split", "surrender", "insure", "double")


def assert_engine_agrees(game, copies=COPIES, seats=1, choose=BOLD):
    """Each side bet at each seat ends in each way exactly as often as the analyser says."""
    rules = game.rules
    bet = game.read_bet(game.level_bet(game.bet_unit(), seats, None, rules.wagers))
    found = {stake: Counter() for stake in bet.side_stakes}
    for played, chance in every_play(game, bet, choose, copies):
        for stake, results in zip(bet.stakes, played.final.settlements, strict=True):
            if stake in found:
                [result] = results
                assert (result.on, result.staked) == (stake.place, stake.amount)
                found[stake][result.outcome, Fraction(result.paid, stake.amount)] += chance
    assert len(found) == seats * len(rules.side_bets)
    for stake, side_bet in zip(found, rules.side_bets * seats, strict=True):
        chances = line_chances(side_bet, ways_in_shoe(rules, copies))
        lines = [*side_bet.pays, (NO_LINE, 0)]
        assert found[stake] == Counter(dict(zip(lines, chances, strict=True)))
    return {line for outcomes in found.values() for line, _pay in outcomes}


@pytest.mark.slow
@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"peek": "ace", "surrender": "early"},
        {"peek": "ten", "mixed_pair": "13/2"},
        {"peek": "none", "surrender": "early", "blackjack_takes": "original-bet"},
    ],
    ids=str,
)
def test_every_card_sequence_gives_the_analysers_chances(changes):
    game = game_with("blackjack-side-bets", **{"max_split_hands": 1, **changes})
    seen = assert_engine_agrees(game)
    assert seen == {NO_LINE, *(line for each in RULES.side_bets for line, _pay in each.pays)}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changes", "seats", "copies"),
    [
        ({"peek": "none"}, 3, copies_of(Qh=6, Kh=3, Ah=2)),
        ({"decks": "infinite"}, 2, copies_of(Qh=2, Kh=1, Ah=1)),
    ],
)
def test_each_of_several_seats_gets_the_chances_of_one(changes, seats, copies):
    game = game_with("blackjack-side-bets", **changes)
    assert_engine_agrees(game, copies, seats, always("decline", "stand"))


def test_a_split_changes_no_side_bet():
    assert_engine_agrees(game_with("blackjack-side-bets"), copies_of(Qh=5, Ks=4, Ah=2))


def test_side_bets_leave_the_hand_its_own_fraction():
    game, copies = game_with("blackjack-side-bets", peek="none"), copies_of(Qh=8, Ah=2, _6d=2)
    analysis = analyse(game.rules, None, by_rank(copies))
    bet = game.read_bet(game.level_bet(2, 1, None, game.rules.wagers))
    net = sum(
        chance * (result.paid - result.staked) / 2
        for played, chance in every_play(game, bet, analysis.strategy.choose, copies)
        for result in played.final.settlements[0]
    )
    assert net == analysis.net


def test_the_proof_catches_a_dealer_who_takes_no_second_card_for_lucky_ladies(monkeypatch):
    game = game_with("blackjack-side-bets", peek="none", max_split_hands=1, stand_on_21=False)
    copies, busting = copies_of(Qh=6, Ah=1), always("decline", "hit")
    assert_engine_agrees(game, copies, choose=busting)
    monkeypatch.setattr(play.SideStake, "needs_dealers_second_card", False)
    with pytest.raises(AssertionError):
        assert_engine_agrees(game, copies, choose=busting)


@pytest.mark.slow
def test_the_engine_and_the_analyser_read_every_deal_alike():
    """Every rank is an up card. Suits are all alike to it, so each takes a turn."""
    for up in (4 * rank + rank % 4 for rank in range(13)):
        finding = check_side_bets(game_with("blackjack-side-bets"), up)
        assert finding == (52**2 * (2 if up >= CARD_NAMES.index("Tc") else 1), "")


def test_an_infinite_deck_has_the_chances_of_independent_cards():
    rules = game_with("blackjack-side-bets", decks="infinite").rules
    pairs, three, ladies = (pay_table(rules, each) for each in rules.side_bets)
    assert pairs.rtp == Fraction(26 + 13 + 2 * 7, 52)
    # In order of dealing: 12 runs in 6 orders, and 13^3 ranks in a suit.
    counts = [52, 4 * 72, 13 * 60, 72 * 60, 4 * (13**3 - 13 - 72)]
    assert ([line.combinations for line in three.lines[:-1]], three.total) == (counts, 52**3)
    assert Fraction(ladies.lines[0].combinations, ladies.total) == Fraction(2 * 4 * 16, 52**4)
    assert ladies.hit_frequency == Fraction(16 * 16 + 2 * 4 * 4, 52**2)


def test_an_unlisted_line_is_counted_with_the_next_that_its_cards_make():
    game = with_side_bets(perfect_pairs={"mixed_pair": "25/2"})
    table = pay_table(game.rules, *game.rules.side_bets)
    assert (table.hit_frequency, table.rtp) == (Fraction(31, 415), Fraction(31 * 25, 415 * 2))
