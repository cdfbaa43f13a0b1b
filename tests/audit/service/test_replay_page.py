"""What a replay's page says of stakes, choices and paytables, in every family of games."""

import re

import pytest
from msgspec.structs import replace

from engine.catalog.files import load_game
from engine.games.families import newest_families
from engine.money import format_money
from tests.audit.service.harness import shared_service
from tests.support.browser import browser  # noqa: F401
from tests.support.games import game_with

pytestmark = pytest.mark.slow

# For each family, a game and one row of its paytable.
EXAMPLES = {
    "baccarat": ("baccarat", "banker banker win 1.95 19:20"),
    "blackjack": ("blackjack-side-bets", "Perfect Pairs perfect pair 26 25:1"),
    "keno": ("keno", "Catches pick_"),
    "roulette": ("roulette", "straight win 36 35:1"),
    "slot": ("lighthouse", "ANCHOR 0 0 10 30 120"),
    "video-poker": ("mega-jack", "royal flush 250 500 750 1,000 4,000"),
    "wheel": ("plinko", "Prize Weight Pays 1 "),
}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with shared_service(tmp_path_factory) as served:
        yield served


@pytest.fixture(scope="module")
def texts_of(browser, served):  # noqa: F811
    """Gives the text of each element that a selector finds on a round's page."""
    page = browser.new_page()
    served.sign_in(page, "regulator")

    def texts_of(reply, selector):
        page.goto(f"{served.url}/rounds/{reply.round_id}")
        return [" ".join(each.split()) for each in page.locator(selector).all_inner_texts()]

    yield texts_of
    page.close()


@pytest.fixture
def casino_for(served):
    def casino_for(game):
        served.casino.game = load_game(game) if isinstance(game, str) else game
        served.casino.dealer.offer(served.casino.game)
        return served.casino

    return casino_for


@pytest.mark.parametrize("family", newest_families())
def test_the_page_has_the_paytable_and_labels_every_amount(family, casino_for, texts_of):
    game, row = EXAMPLES[family]
    reply = casino_for(game).play()
    assert row in texts_of(reply, "#rules details[open]")[0]
    for table in texts_of(reply, ".baize"):
        assert set(re.findall(r"(\S+) [\d,.]+ EUR", table)) <= {"Staked", "Paid", "pays"}


def test_the_paytable_is_the_rounds_own_and_not_the_one_on_offer(casino_for, texts_of):
    reply = casino_for(game_with("blackjack-classic", blackjack_pays="6:5")).play()
    assert "Main bet blackjack 2.2 6:5" in texts_of(reply, "#rules details")[0]


@pytest.mark.parametrize(
    ("game", "bet"),
    [
        ("mega-jack", {"coin": 100, "coins": 5, "hands": 10}),
        ("blackjack-side-bets", {"seats": [100, 200], "side_bets": {"perfect_pairs": [50, 70]}}),
    ],
)
def test_each_hand_and_side_bet_shows_its_own_stake_and_pay(game, bet, casino_for, texts_of):
    casino = casino_for(game)
    reply = casino.finish(casino.deal(casino.dealer.ask(replace(casino.open_request(), bet=bet))))
    spots = texts_of(reply, ".scene:last-child .spot:has(.spot-stake)")
    settled = [each for each in casino.records(reply)[-1].shown if hasattr(each, "paid")]
    assert len(spots) == len(settled) >= 4
    for each in settled:
        staked, paid = (format_money(amount, "EUR") for amount in (each.staked, each.paid))
        ending = f"Staked {staked} Paid {paid}"
        assert any(spot.startswith(f"{each.on} ") and spot.endswith(ending) for spot in spots)


@pytest.mark.parametrize(
    ("game", "offer", "action", "words"),
    [
        ("blackjack-classic", "insure", "decline", "declines insurance on seat 1"),
        ("blackjack-classic", "insure", "insure", "takes insurance on seat 1"),
        ("blackjack-classic", "hit", "hit", "hits on seat 1"),
        ("blackjack-classic", "double", "double", "doubles on seat 1"),
        ("blackjack-classic", "split", "split", "splits the pair on seat 1"),
        ("blackjack-6-deck", "surrender", "surrender", "surrenders on seat 1"),
        ("mega-jack", "hold:3", "hold:3", "holds card 3"),
        ("mega-jack", "hold:none", "hold:none", "holds no cards"),
    ],
)
def test_a_choice_is_told_in_words(game, offer, action, words, casino_for, texts_of):
    casino = casino_for(game)
    reply = casino.finish(casino.act(casino.awaiting(offer), action))
    assert texts_of(reply, "#step-2 h3") == [f"The player {words}"]


def test_declining_to_surrender_is_not_told_as_declining_insurance(casino_for, texts_of):
    casino = casino_for(game_with("blackjack-6-deck", surrender="early"))
    while "surrender" not in (reply := casino.awaiting("decline")).turn.actions:
        casino.finish(reply)
    reply = casino.finish(casino.act(reply, "decline"))
    assert texts_of(reply, "#step-2 h3") == ["The player declines early surrender on seat 1"]
