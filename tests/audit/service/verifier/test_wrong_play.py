"""Rounds that a dealer played or paid wrongly, and signed with every sum in order."""

import re

import pytest
from msgspec.structs import replace

from engine.games.events import Dealt
from engine.ledger.notes import verifier_key
from engine.ledger.signing import Signer
from engine.money import format_money
from tests.audit.service.verifier.bundles import Forger, bundle_of, key_of
from tests.support.games import game_with
from tests.support.slots import slot_game

SIGNED = "The dealer signed these records under your root key."


@pytest.fixture
def verdict_on(tab):
    """The banner's heading and plain sentences, as a reader sees them."""

    def verdict_on(casino, bundle, key=None):
        tab.get_by_label("Bundle", exact=True).fill(bundle)
        tab.get_by_label("Root key", exact=True).fill(key_of(casino) if key is None else key)
        tab.get_by_role("button", name="Verify").click()
        tab.locator("#verdict h2").wait_for()
        return tab.locator("#verdict :is(h2, p):not(.note)").all_inner_texts()

    return verdict_on


def detail(tab):
    return tab.locator("#verdict .detail").inner_text()


def round_with(casino, outcome):
    """The records of a round of one hand, with no further stake, that has this outcome."""
    while True:
        reply = casino.deal(casino.open())
        while reply.turn:
            passive = {"stand", "decline", "hold:12345"} & set(reply.turn.actions)
            reply = casino.act(reply, passive.pop())
        steps = casino.records(reply)
        if steps[-1].shown[-1].outcome == outcome:
            return steps


def resettled(casino, steps, **changes):
    *showdown, settled = steps[-1].shown
    settled = replace(settled, **changes)
    return Forger(casino).of_change(steps, -1, shown=(*showdown, settled), paid=settled.paid)


def dealt_under(casino, monkeypatch, **changes):
    """From now on the dealer plays by other rules than those that it logs."""
    other, deal = game_with(casino.game.id, **changes), type(casino.game).deal
    monkeypatch.setattr(type(other), "deal", lambda _game, bet, cards: deal(other, bet, cards))


@pytest.mark.parametrize(
    ("game", "outcome", "paid", "sentence"),
    [
        ("blackjack-classic", "win", 0, "0.00 EUR, which is 2.00 EUR too little"),
        ("blackjack-classic", "blackjack", 220, "2.20 EUR, which is 0.30 EUR too little"),
        ("blackjack-classic", "lose", 10**6, "10,000.00 EUR, which is 10,000.00 EUR too much"),
        ("mega-jack", "jacks_or_better", 0, "0.00 EUR, which is 5.00 EUR too little"),
        ("deuces-wild", "three_of_a_kind", 501, "5.01 EUR, which is 0.01 EUR too much"),
    ],
)
def test_a_wrong_pay_fails_in_money(verdict_on, tab, casino_for, game, outcome, paid, sentence):
    casino = casino_for(game)
    steps = round_with(casino, outcome)
    assert verdict_on(casino, resettled(casino, steps))[0] == "Pass"
    heading, lead, blame = verdict_on(casino, resettled(casino, steps, paid=paid))
    assert (heading, blame) == ("Fail", SIGNED)
    assert lead.startswith(f"The player was paid {sentence}: the rules give ")
    assert tab.locator("#pays td:last-child").all_inner_texts() == ["Differs", "Differs"]


def test_a_win_that_is_logged_and_paid_as_a_loss_fails(verdict_on, casino):
    bundle = resettled(casino, round_with(casino, "win"), outcome="lose", paid=0)
    lead = "The player was paid 0.00 EUR, which is 2.00 EUR too little: the rules give 2.00 EUR."
    assert verdict_on(casino, bundle) == ["Fail", lead, SIGNED]


def test_a_wrong_outcome_fails_though_its_pay_is_right(verdict_on, tab, casino):
    heading, lead, _ = verdict_on(
        casino, resettled(casino, round_with(casino, "lose"), outcome="bust")
    )
    assert heading == "Fail"
    assert lead == "The total paid is right, but a bet was not settled as the rules require."
    assert 'The log settles "seat 1: bust; staked 1.00 EUR, paid 0.00 EUR", but' in detail(tab)


@pytest.mark.parametrize(
    "game",
    ["blackjack-classic", "mega-jack", "lighthouse", "roulette", "keno", "plinko", "baccarat"],
)
def test_a_payout_edited_after_signing_is_named_and_not_laid_on_the_dealer(
    verdict_on, casino_for, game
):
    casino = casino_for(game)
    reply = casino.play()
    edited = re.sub(r'(\\"paid\\":)\d+', r"\g<1>123456", bundle_of(casino, reply))
    heading, lead, blame = verdict_on(casino, edited)
    assert (heading, "cannot confirm that the dealer signed" in blame) == ("Fail", True)
    assert lead == (
        "This file was changed after it was signed: it shows a payout of 1,234.56 EUR, but the "
        f"dealer signed {format_money(reply.paid, 'EUR')}."
    )


def test_the_lead_claims_no_more_than_the_signatures_show(verdict_on, casino):
    steps = round_with(casino, "win")
    honest, underpaid = resettled(casino, steps), resettled(casino, steps, paid=50)
    unexplained = [
        underpaid.replace(r"\"paid\":50", r"\"paid\":0"),  # the dealer never signed the due pay
        honest.replace(r"\"outcome\":\"win", r"\"outcome\":\"push"),
        Forger(casino).of_steps(steps).replace(steps[-1].server_seed, "00" * 64),
    ]
    assert {verdict_on(casino, each)[1] for each in unexplained} == {
        "This file was changed or forged: its record of the result does not match the dealer's "
        "signature."
    }
    heading, lead, blame = verdict_on(casino, underpaid, key="")
    assert (heading, blame.startswith("No signature was checked")) == ("Fail", True)
    assert lead.startswith("According to this file, the player was paid 0.50 EUR")
    stranger = verifier_key("cutcard-root", Signer(bytes(32)).public_key)
    assert "does not belong with the root key" in verdict_on(casino, underpaid, stranger)[1]


@pytest.mark.parametrize(
    ("game", "bet"),
    [
        ("blackjack-classic", {"seats": [10**9]}),
        ("mega-jack", {"coin": 10**9, "coins": 1, "hands": 1}),
        ("lighthouse", {"credit": 10**9}),
        ("baccarat", {"stakes": [{"wager": "tie", "amount": 10**9}]}),
    ],
)
def test_a_broken_limit_is_told_in_currency(verdict_on, tab, casino_for, game, bet):
    casino = casino_for(game)
    bundle = Forger(casino).of_change(casino.records(casino.open()), 0, bet=bet)
    assert "accepted a bet that this game's rules and limits" in verdict_on(casino, bundle)[1]
    assert re.search(r"should be from [\d,.]+ EUR to [\d,.]+ EUR\.$", detail(tab))


def test_the_steps_are_told_in_words(verdict_on, tab, casino):
    reply = casino.finish(casino.act(casino.awaiting("insure"), "decline"))
    assert verdict_on(casino, bundle_of(casino, reply))[0] == "Pass"
    assert "2. Decline insurance" in tab.locator("#steps").inner_text()


@pytest.mark.parametrize(
    ("logged", "played", "action", "offer"),
    [
        (
            game_with("blackjack-6-deck", surrender="none"),
            {"surrender": "late"},
            "surrender",
            "hit, stand",
        ),
        (
            game_with("blackjack-6-deck", max_split_hands=1),
            {"max_split_hands": 2},
            "split",
            "hit, stand",
        ),
        (game_with("mega-jack", min_hold=1), {"min_hold": 0}, "hold:none", "a hold of 1 to 5"),
    ],
)
def test_an_action_that_the_rules_forbid_fails(
    verdict_on, tab, casino_for, monkeypatch, logged, played, action, offer
):
    casino = casino_for(logged)
    dealt_under(casino, monkeypatch, **played)
    steps = casino.records(casino.finish(casino.act(casino.awaiting(action), action)))
    heading, lead, blame = verdict_on(casino, Forger(casino).of_steps(steps))
    assert (heading, blame) == ("Fail", SIGNED)
    assert lead == "The dealer accepted a choice that the rules did not allow at that point."
    assert f'"{action}", but the rules offer only {offer}' in detail(tab)


def test_a_choice_that_is_withheld_or_added_fails(verdict_on, casino):
    opened, deal, *actions, close = round_with(casino, "lose")
    withheld, added = (
        verdict_on(casino, Forger(casino).of_steps([opened, deal, *each, close]))
        for each in (actions[:-1], [*actions, actions[-1]])
    )
    assert (withheld[0], added[0]) == ("Fail", "Fail")
    assert "still had a choice" in withheld[1]
    assert "after the player had none left" in added[1]


def test_a_dealer_who_stops_a_card_short_fails(verdict_on, tab, casino):
    while not isinstance((steps := round_with(casino, "lose"))[-1].shown[-2], Dealt):
        pass
    *before, last_card, settled = steps[-1].shown
    bundle = Forger(casino).of_change(steps, -1, shown=(*before, settled))
    heading, lead, _ = verdict_on(casino, bundle)
    assert heading == "Fail"
    assert lead == "What the round showed the player is not what its seeds and rules give."
    assert detail(tab).endswith(f'but the seeds and rules give "dealer gets {last_card.cards}".')


def test_a_dealer_who_hits_soft_17_against_the_rules_fails(verdict_on, casino, monkeypatch):
    dealt_under(casino, monkeypatch, dealer_hits_soft_17=True)
    while True:
        steps = round_with(casino, "lose")
        events = [*steps[1].shown, *steps[-1].shown]
        dealers = [e for e in events if "dealer" in (getattr(e, "to", ""), getattr(e, "by", ""))]
        if {each.cards[0] for each in dealers[:3:2]} == {"A", "6"}:
            break
    heading, _, blame = verdict_on(casino, Forger(casino).of_steps(steps))
    assert (heading, blame) == ("Fail", SIGNED)


def test_a_side_bet_passes_and_one_that_is_paid_wrongly_fails(verdict_on, casino_for):
    casino = casino_for("blackjack-side-bets")
    bet = {"seats": [100], "side_bets": {"twenty_one_plus_three": [50]}}
    opened = casino.dealer.ask(replace(casino.open_request(), bet=bet))
    steps = casino.records(casino.finish(casino.deal(opened)))
    close = steps[-1]

    def with_more_paid(more):
        shown = [
            replace(each, paid=each.paid + more) if getattr(each, "on", "").endswith("+3") else each
            for each in close.shown
        ]
        return Forger(casino).of_change(steps, -1, shown=tuple(shown), paid=close.paid + more)

    assert verdict_on(casino, with_more_paid(0))[0] == "Pass"
    heading, lead, _blame = verdict_on(casino, with_more_paid(50))
    assert (heading, "0.50 EUR too much" in lead) == ("Fail", True)


def test_the_longest_slot_round_passes_and_its_last_spin_is_checked(verdict_on, casino_for):
    feature = {"award": [500, 500], "retrigger": False}
    casino = casino_for(slot_game("S | 🍒 七", {"S": [1, 1], "🍒": [0, 0]}, free_spins=feature))
    steps = casino.records(casino.play())
    assert verdict_on(casino, Forger(casino).of_steps(steps))[0] == "Pass"
    *others, last = steps[-1].shown
    short = {"shown": (*others, replace(last, paid=0)), "paid": steps[-1].paid - last.paid}
    heading, lead, _blame = verdict_on(casino, Forger(casino).of_change(steps, -1, **short))
    assert (last.on, heading) == ("free spin 500", "Fail")
    assert "1.00 EUR too little" in lead
