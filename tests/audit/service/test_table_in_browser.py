"""The test table in Chromium. Any console error, CSP violation or outside request fails a test."""

import json
from collections import Counter
from contextlib import nullcontext
from dataclasses import replace
from itertools import product

import pytest

from audit.service.auth.store import SIGN_IN_SECONDS
from audit.service.console.table_rounds import FULL_BALANCE
from engine.cards import JOKER
from engine.catalog.game import TableTerms
from engine.dealer.requests import DealRound, OpenRound
from engine.ledger.records import Deal, Open
from rng.commitments import client_commitment
from tests.support.browser import browser
from tests.support.games import game_with
from tests.support.table import expect, is_over, offers, tester, venue

__all__ = ["browser", "tester", "venue"]

PHONE = {"width": 375, "height": 667}
WINDOWS = [(1366, 650), (1280, 720), (390, 720), (360, 640), (320, 568)]
ONE_SEAT = {"seats": [500, 0, 0]}
THREE_SEATS = {"seats": [500, 500, 500]}
ONE_HAND = {"coin": 10, "coins": 1, "hands": 1}


def spot(tester, number):
    return tester.page.get_by_role("button", name=f"Bet on seat {number}")


def stakes(tester):
    return tester.page.locator(".seat-stake").all_text_contents()


def bet_one_seat(tester, *steps):
    tester.sit("blackjack-classic")
    tester.rig(ONE_SEAT, *steps)
    tester.type("1")


def assert_blackjack_is_as_it_stands(tester):
    step = tester.standing()
    for hand in step["hands"]:
        assert tester.cards(f"[data-place='{hand['place']}']") == hand["cards"]
    assert tester.totals[0] == tester.money(step["staked"])
    if turn := step["turn"]:
        assert tester.offered == turn["actions"]
        active = tester.page.locator(".hand[aria-current]")
        assert active.get_attribute("data-place") == turn["place"]
    else:
        tester.assert_totals_are_the_logs()


def play_blackjack(tester, actions):
    for action in actions:
        assert_blackjack_is_as_it_stands(tester)
        tester.page.click(f"[data-action={action}]")
        tester.settle()
    assert_blackjack_is_as_it_stands(tester)


class TestBlackjack:
    def test_chips_go_on_and_come_off(self, tester):
        tester.sit("blackjack-classic")
        assert tester.offered == []
        spot(tester, 1).dblclick()
        tester.page.get_by_role("radio", name="0.50").check()
        spot(tester, 1).click()
        spot(tester, 3).click()
        assert stakes(tester) == ["10.50 EUR", "", "0.50 EUR"]
        assert tester.totals == ("11.00 EUR", "–")  # noqa: RUF001

        spot(tester, 1).click(modifiers=["Shift"])
        tester.press("Remove a chip from seat 3")
        assert stakes(tester) == ["10.00 EUR", "", ""]
        tester.press("Undo")
        assert stakes(tester) == ["10.00 EUR", "", "0.50 EUR"]
        tester.press("Clear Bets")
        assert (stakes(tester), tester.offered) == (["", "", ""], ["undo"])
        assert tester.posts == []

    def test_a_round_is_logged_as_a_demo_and_links_to_its_replay(self, tester):
        bet_one_seat(tester, "stand", lambda state: state.paid)
        tester.press("Deal", "Stand")
        tester.assert_totals_are_the_logs()
        opened, dealt, *_ = tester.logged()
        assert (opened.mode, opened.channel, opened.client_seed_by) == ("demo", "table", "player")
        assert (opened.player, opened.bet) == (f"tester-{tester.token.id}", ONE_SEAT)
        assert dealt.client_seed == tester.seed.hex()
        assert tester.stored == []
        first = f"/rounds/{tester.round_id}"

        tester.press("Rebet")
        assert (stakes(tester), tester.cards(".felt")) == (["5.00 EUR", "", ""], [])
        tester.rig(ONE_SEAT, is_over)
        tester.press("Deal")
        assert_blackjack_is_as_it_stands(tester)
        assert tester.page.get_attribute("#replay", "href") == f"/rounds/{tester.round_id}"
        tester.press("New Game")
        assert (stakes(tester), tester.offered) == (["", "", ""], [])

        tester.page.click(f"#history a[href='{first}']")
        expect(tester.page.locator("main")).to_contain_text(opened.round)
        expect(tester.page.locator("main")).to_contain_text("replay", ignore_case=True)

    def test_insurance_a_split_and_a_double_on_three_seats_of_a_phone(self, tester):
        actions = ["insure", "decline", "insure", "split", "double", "hit"] + 3 * ["stand"]
        tester.page.set_viewport_size(PHONE)
        tester.sit("blackjack-3-hand")
        tester.rig({"seats": [500, 500, 1000]}, *actions, is_over)
        tester.type("1", "2", "3", "3")
        assert tester.overflow == 0
        tester.press("Deal")
        play_blackjack(tester, actions)
        assert tester.overflow == 0

        first, second, third = tester.page.locator(".seat-insurance").all_text_contents()
        assert (first[:18], second, third[:18]) == ("Insurance 2.50 EUR", "", "Insurance 5.00 EUR")
        for settled in tester.logged()[-1].shown:
            if getattr(settled, "on", "insurance").endswith("insurance"):
                continue
            shown = tester.text(f"[data-place='{settled.on}']")
            assert settled.outcome.replace("_", " ").capitalize() in shown
            assert f"Bet {tester.money(settled.staked)}" in shown
            assert (f"paid {tester.money(settled.paid)}" in shown) == (settled.paid > 0)

    def test_early_surrender_is_a_question_of_its_own(self, tester):
        tester.sit("early-blackjack")
        tester.rig(ONE_SEAT, offers("decline"), "surrender")
        tester.type("1", "d")
        assert_blackjack_is_as_it_stands(tester)
        assert "before the dealer checks" in tester.text("#prompt")
        expect(tester.button("Play On")).to_be_visible()
        tester.press("Surrender")
        assert tester.totals == ("5.00 EUR", "2.50 EUR")

    def test_side_bets_go_with_their_seat_keep_their_limits_and_are_paid(self, tester):
        def side_stakes():
            return tester.page.locator(".side-stake").all_text_contents()

        tester.page.set_viewport_size(PHONE)
        tester.sit("blackjack-side-bets")
        expect(tester.button("Side bet on seat 1 21+3")).to_be_disabled()
        tester.page.get_by_role("radio", name="10", exact=True).check()
        tester.type("1", "5", "Shift+Digit1", "2", "4", "6", "6", "6")
        assert side_stakes() == ["", "", "", "10.00 EUR", "", "20.00 EUR", "", "", ""]
        assert "seat 2 Lucky Ladies over the limit of 25.00 EUR" in tester.text("#prompt")

        side_bets = {"perfect_pairs": [0, 1000, 0], "lucky_ladies": [0, 2000, 0]}
        bet = {"seats": [0, 1000, 0], "side_bets": side_bets}
        tester.rig(bet, "stand", lambda state: state.paid and state.settlements[1][0].paid)
        tester.press("Deal")
        play_blackjack(tester, ["stand"])
        opened, *_, closed = tester.logged()
        [won] = [each for each in closed.shown if getattr(each, "on", "").endswith("Pairs")]
        assert (opened.bet, tester.overflow) == (bet, 0)
        assert f"paid {tester.money(won.paid)}" in tester.text(f"[data-place='{won.on}']")

    def test_the_keyboard_alone_plays_a_round(self, tester):
        tester.sit("blackjack-classic")
        tester.rig({"seats": [0, 1000, 0]}, "hit", "stand", is_over)
        tester.type("v", "2", "2", "1", "Shift+Digit2", "u", "Shift+Digit2", "Shift+Digit1")
        assert stakes(tester) == ["", "10.00 EUR", ""]
        tester.button("Deal").focus()
        tester.type("Enter")
        tester.type("Tab")
        expect(tester.button("Hit")).to_be_focused()
        assert "face-down card" in tester.page.get_by_role("status").text_content()
        tester.page.get_by_label("Use these keys").uncheck()
        tester.type("s")
        tester.page.get_by_label("Use these keys").check()
        tester.type("r", "d", "h", "s")
        assert tester.actions == ["hit", "stand"]
        tester.type("g")
        assert tester.totals[0] == "0.00 EUR"

    def test_other_limits_seats_and_rules_are_followed(self, tester):
        tester.page.set_viewport_size(PHONE)
        tester.sit("yen-blackjack")
        assert tester.text("h1") == "yen-blackjack <b>"
        assert tester.page.locator("#chip span").all_inner_texts() == ["100", "500", "1K", "1,200"]
        tester.type("1", "1", "1", "3", "2")
        assert stakes(tester) == ["1,000 JPY", "", "500 JPY"]
        expect(spot(tester, 2)).to_be_disabled()
        tester.type("1")
        assert "over the limit of 1,205 JPY" in tester.text("#prompt")

        actions = ["split", "split", "stand", "stand", "stand", "surrender"]
        tester.rig({"seats": [1000, 0, 500]}, *actions)
        tester.press("Deal")
        play_blackjack(tester, actions)
        assert tester.overflow == 0


class TestPoker:
    def test_ten_hands_on_a_phone(self, tester):
        tester.page.set_viewport_size(PHONE)
        tester.sit("mega-jack")
        page, bet = tester.page, {"coin": 100, "coins": 4, "hands": 10}
        page.get_by_label("Coin value").select_option("100")
        page.get_by_role("group", name="Hands").get_by_label("10").check()
        tester.type("b", "b", "b")
        assert tester.totals[0] == "40.00 EUR"
        assert page.locator("[data-line=royal_flush] .is-level").inner_text() == "1,000"

        tester.rig(bet, "hold:14", lambda state: len({it.outcome for it in state.showdown}) > 3)
        tester.press("Deal")
        dealt = tester.standing()["turn"]["cards"]
        assert (tester.cards("#first-hand"), tester.offered) == (dealt, ["draw"])
        expect(page.get_by_label("Coin value")).to_be_disabled()
        page.get_by_role("button", name="Hold card 1").click()
        tester.type("2", "4", "2")
        expect(page.locator(".held:visible")).to_have_text(["Held", "Held"])
        assert tester.cards("[aria-label='Hand 10']") == [dealt[0], "??", "??", dealt[3], "??"]

        tester.press("Draw")
        assert (tester.logged()[0].bet, tester.actions) == (bet, ["hold:14"])
        tester.assert_totals_are_the_logs()
        for number, hand in enumerate(tester.standing()["hands"], 1):
            assert tester.cards(f"[aria-label='Hand {number}']") == hand["cards"]
        wins = Counter(each.outcome for each in tester.logged()[-1].shown if each.paid)
        assert page.locator(".is-won").count() == len(wins)
        for line, times in wins.items():
            assert tester.text(f".is-won[data-line={line}] .times")[1:] == str(times)
        assert tester.overflow == 0

        tester.type("h")
        assert page.locator(".is-won, .held:visible").count() == 0
        tester.rig({**bet, "hands": 1})
        tester.type("d", "w")
        assert (tester.logged()[0].bet["hands"], tester.actions) == (1, ["hold:none"])

    def test_two_jokers_limits_on_holding_and_a_bet_too_large_to_record(self, tester):
        tester.page.set_viewport_size(PHONE)
        tester.sit("dinar-joker")
        page = tester.page
        page.get_by_role("group", name="Hands").get_by_label("100").check()
        page.get_by_role("group", name="Bet level").get_by_label("25").check()
        page.get_by_label("Coin value").select_option(str(10**12))
        assert (tester.offered, tester.overflow) == ([], 0)

        page.get_by_label("Coin value").select_option("250")
        tester.rig(
            {"coin": 250, "coins": 25, "hands": 100}, lambda state: state.drawn.count(JOKER) == 2
        )
        tester.press("Deal")
        expect(page.get_by_role("button", name="Hold card 1")).to_be_in_viewport()
        assert tester.cards("#first-hand") == tester.standing()["turn"]["cards"]
        assert tester.offered == []
        tester.type("1", "2", "3", "4", "w")
        assert tester.actions == ["hold:123"]
        assert tester.totals[0] == "625.000 KWD"
        tester.assert_totals_are_the_logs()


class TestPresses:
    @pytest.mark.parametrize("game", ["blackjack-classic", "mega-jack"])
    def test_a_second_enter_or_space_never_plays_on(self, tester, game):
        is_poker = game == "mega-jack"
        bet = ONE_HAND if is_poker else ONE_SEAT
        label, action = ("Draw", "hold:none") if is_poker else ("Stand", "stand")
        tester.sit(game)
        tester.rig(bet, action, is_over)
        tester.type("1")
        tester.button("Deal").focus()
        with tester.slow_network():
            tester.page.keyboard.down("Enter")
            tester.page.keyboard.press("Space")
        assert "(Deal), made before you could see the new cards" in tester.text("#ignored")
        tester.wait(1000)
        tester.page.keyboard.down("Enter")  # it is still down, and repeats
        tester.page.keyboard.up("Enter")
        tester.type("Enter", "Space")
        assert "no button is selected" in tester.text("#ignored")
        assert tester.actions == []

        tester.button(label).focus()
        tester.type("Enter", "Enter", "Space")
        assert (tester.actions, tester.posts.count("rounds")) == ([action], 1)
        tester.assert_totals_are_the_logs()

    def test_a_key_plays_nothing_while_the_cards_are_scrolled_away(self, tester):
        tester.sit("mega-jack")
        tester.rig(ONE_HAND)
        tester.type("D")
        tester.page.evaluate("scrollTo(0, document.body.scrollHeight)")
        tester.type("W")
        assert "scrolled out of view" in tester.text("#ignored")
        assert (tester.actions, tester.out_of_sight("#first-hand")) == ([], [])
        tester.type("W")
        assert tester.actions == ["hold:none"]

    def test_a_key_pressed_while_the_table_loads_is_reported(self, tester):
        tester.sit("blackjack-classic")
        held = []
        tester.page.route("**/table/blackjack.js", lambda route: held.append(route))
        tester.page.reload()
        tester.page.keyboard.press("1")
        assert "Ignored a press (1)" in tester.text("#ignored")
        tester.page.unroute("**/table/blackjack.js")

    def test_the_narrowest_phone_shows_the_whole_width_of_the_paytable(self, tester):
        tester.page.set_viewport_size({"width": 320, "height": 568})
        tester.sit("mega-jack")
        hidden = tester.page.locator("#paytable").evaluate("it => it.scrollWidth - it.clientWidth")
        assert hidden == 0

    @pytest.mark.parametrize("count", [2, 1], ids=["double click", "double tap"])
    def test_a_second_click_never_plays_what_has_come_under_it(self, tester, count):
        def twice(name):
            point = tester.middle_of(name)
            tester.click_at(point)
            tester.settle(look_ms=300)
            tester.click_at(point, count)
            tester.settle()
            return tester.text("#ignored")

        tester.page.set_viewport_size(PHONE)
        tester.sit("mega-jack")
        tester.rig(ONE_HAND)
        assert "(Draw)" in twice("Deal")
        assert tester.actions == []
        assert "(Deal)" in twice("Draw")
        tester.assert_totals_are_the_logs()

        bet_one_seat(tester, "hit", "stand", is_over)
        assert "Ignored" in twice("Deal")
        assert "(Hit)" in twice("Hit")
        assert "Ignored" in twice("Stand")
        assert tester.actions == ["hit", "stand"]
        tester.assert_totals_are_the_logs()
        assert "Ignored" in twice("Rebet")
        assert (tester.posts.count("rounds"), stakes(tester)[0]) == (2, "5.00 EUR")

    def test_three_quick_stands_count_by_key_and_by_click_on_any_network(self, tester):
        def by_key(_count):
            tester.page.keyboard.press("s")

        def by_click(count):
            tester.click_at(stand, count)

        tester.page.set_viewport_size(PHONE)
        tester.sit("blackjack-classic")
        tester.type("1", "2", "3")
        for press, is_slow in product([by_key, by_click], [True, False]):
            tester.rig(THREE_SEATS, "stand", "stand", "stand", is_over)
            tester.type("d")
            stand = tester.middle_of("Stand")
            with tester.slow_network() if is_slow else nullcontext():
                for count in (1, 2, 3):
                    press(count)
                    (tester.wait if is_slow else tester.settle)(100)
                if is_slow:
                    expect(tester.page.locator("#sending")).to_have_text(
                        "Sending Stand, then Stand, then Stand…"
                    )
            assert (tester.actions, tester.text("#ignored")) == (["stand"] * 3, "")
            tester.wait(1000)
            tester.type("r")

    def test_a_press_that_cannot_count_is_reported(self, tester):
        def quickly(keys):
            with tester.slow_network():
                tester.page.keyboard.type(keys)
            tester.wait(1000)
            return tester.text("#ignored")

        played = ["decline"] * 3 + ["split", "stand", "stand", "stand", "stand"]
        tester.sit("blackjack-classic")
        tester.rig(THREE_SEATS, *played, is_over)
        tester.type("1", "2", "3", "d")
        assert quickly("nnnss") == (
            "Ignored 2 presses (Stand), made before you could see the new question."
        )
        assert quickly("ih") == (
            "Ignored a press (Insurance), because that is not possible now. "
            "Ignored a press (Hit), made before you could see that an earlier press was ignored."
        )
        tester.type("p", look_ms=400)
        tester.type("s", look_ms=400)
        # That Stand came too soon, so this Hit, meant for the next hand, must not play this one.
        tester.type("h")
        assert "(Stand, Hit), made before you could see the new cards" in tester.text("#ignored")
        # The second of the split hands gets its card only when its turn comes.
        assert "(Stand), made before you could see the new cards" in quickly("ss")
        with tester.slow_network():
            tester.page.keyboard.press("s")
            tester.wait(3000)
            tester.page.keyboard.press("s")
        assert "(Stand), made while the table was waiting" in tester.text("#ignored")
        assert tester.actions == played[:6]
        assert "(Rebet), made before you could see how the round ended" in quickly("ssr")
        assert tester.actions == played
        tester.assert_totals_are_the_logs()


class TestLayout:
    """The layout is the stylesheets' alone, so resizing a page shows what arriving would."""

    @pytest.mark.parametrize(
        ("game", "keys", "controls"),
        [
            ("blackjack-classic", "123", "#chip label, .spot"),
            ("blackjack-side-bets", "3456", "#chip label, .spot, .side-bet"),
            ("mega-jack", "hh", "#coin, .segments label, .slot"),
        ],
    )
    def test_the_controls_of_a_bet_are_in_view(self, tester, game, keys, controls):
        tester.sit(game)
        for _ in ("on arrival", "with a bet made"):
            for width, height in WINDOWS:
                tester.page.set_viewport_size({"width": width, "height": height})
                assert tester.out_of_sight(f"{controls}, #deal, .totals dd") == [], (width, height)
                assert tester.overflow == 0
            tester.page.keyboard.type(keys)

    def test_the_dealers_card_and_the_hand_in_turn_stay_in_view_on_a_small_phone(self, tester):
        actions = ["stand", "stand", "split", "split", "stand", "stand", "stand"]
        tester.page.set_viewport_size({"width": 320, "height": 568})
        tester.sit("blackjack-6-deck")
        tester.rig(THREE_SEATS, *actions, is_over)
        tester.type("1", "2", "3", "d")
        stand = tester.middle_of("Stand")
        for action in actions:
            wanted = "#dealer .fan, [aria-current] > .fan, #buttons > :visible"
            assert tester.out_of_sight(wanted) == []
            assert tester.middle_of("Stand") == stand
            tester.press(action.capitalize())
        assert tester.out_of_sight(".seats .fan"), "these hands should not all fit"

    def test_a_quick_press_does_not_play_a_hand_that_was_out_of_view(self, tester):
        played = ["split", "split", "stand", "stand", "stand"]
        tester.page.set_viewport_size({"width": 320, "height": 568})
        tester.sit("yen-blackjack")
        tester.rig({"seats": [500, 500, 0]}, *played, offers("stand"))
        tester.type(*"12dppss")
        with tester.slow_network():
            tester.page.keyboard.type("ss")
        assert "made before you could see the next hand" in tester.text("#ignored")
        assert tester.actions == played


class TestCashier:
    def test_the_balance_follows_every_stake_and_win_once_and_can_be_refilled(self, tester):
        def assert_balance(before):
            step = tester.standing()
            after = before - step["staked"] + step["paid"]
            assert tester.text("#balance") == tester.money(after)
            return after

        tester.sit("blackjack-side-bets")
        assert tester.text("#balance") == "10,000.00 EUR"
        expect(tester.page.locator("#refill")).to_be_disabled()
        bet = {"seats": [100, 0, 0], "side_bets": {"perfect_pairs": [100, 0, 0]}}
        tester.rig(bet, "insure", "split", "double", "stand", lambda state: state.paid)
        tester.page.keyboard.type("14")
        for key in "dipxs":
            tester.type(key)
            balance = assert_balance(FULL_BALANCE)
        assert tester.standing()["staked"] == 450

        tester.sit("mega-jack")
        tester.page.get_by_label("Coin value").select_option("50000")
        tester.rig({"coin": 50_000, "coins": 5, "hands": 5}, "hold:none", lambda it: not it.paid)
        tester.page.keyboard.type("hbbbb")
        tester.type("d")
        tester.page.reload()
        tester.settle()
        assert assert_balance(balance) < 0
        tester.type("w")
        assert_balance(balance)

        tester.press("Refill to 10,000.00 EUR")
        tester.page.reload()
        tester.settle()
        assert tester.text("#balance") == "10,000.00 EUR"
        tester.page.evaluate("scrollTo(0, 0)")  # back from the cashier, or the key would not play
        tester.rig({"coin": 50_000, "coins": 5, "hands": 5})
        tester.type("d")
        assert_balance(FULL_BALANCE)

    def test_a_balance_that_the_server_has_not_stated_is_unknown(self, tester):
        bet_one_seat(tester, "stand", is_over)
        tester.expects_failed_requests = True
        tester.page.route("**/statement?*", lambda it: it.fulfill(status=403, json={}), times=1)
        tester.type("d")
        assert tester.text("#balance") == "Unknown"
        tester.type("s")
        assert tester.text("#balance") == tester.money(
            FULL_BALANCE - 500 + tester.standing()["paid"]
        )


class TestInterruptions:
    def test_held_marks_stay_in_their_browser_and_the_notice_says_so(self, tester):
        tester.sit("mega-jack")
        tester.rig(ONE_HAND)
        tester.type("d", "2", "5")
        tester.page.reload()
        tester.settle()
        assert "with the cards that you marked Held" in tester.text("#notice")
        assert tester.page.locator(".held:visible").count() == 2
        first = tester.page

        tester.new_profile()
        tester.page.goto(first.url)
        tester.sign_in()
        assert "This browser has no Held marks" in tester.text("#notice")
        assert tester.page.locator(".held:visible").count() == 0

        tester.page = first
        tester.type("w")
        assert (tester.actions, tester.stored) == (["hold:25"], [])

    def test_back_from_a_replay_keeps_the_finished_rounds_and_the_bet(self, tester):
        def visit(link):
            before = tester.text("#table"), tester.text("#history")
            tester.page.click(link)
            tester.page.wait_for_url("**/rounds/*")
            tester.page.go_back()
            tester.settle()
            assert (tester.text("#table"), tester.text("#history")) == before

        bet_one_seat(tester, "stand", is_over)
        tester.type("d", "s")
        visit("#replay")
        tester.type("r", "v", "3", "3")
        visit("#history a")
        assert stakes(tester) == ["5.00 EUR", "", "20.00 EUR"]
        expect(tester.page.get_by_role("radio", name="10", exact=True)).to_be_checked()

        tester.sit("mega-jack")
        tester.rig(ONE_HAND)
        tester.type("d", "w", "b", "h")
        visit("#history a")
        assert tester.totals[0] == "1.00 EUR"

    def test_a_round_is_where_it_stood_in_a_fresh_browser(self, tester):
        bet_one_seat(tester, "split", offers("stand"), "stand", "stand", is_over)
        tester.press("Deal", "Split")
        before = tester.text(".seats")
        tester.page.close()

        tester.new_profile()
        tester.page.goto(f"{tester.served.url}/table/blackjack-classic")
        tester.sign_in()
        assert tester.text(".seats") == before
        play_blackjack(tester, ["stand", "stand"])
        tester.press("Rebet")
        assert stakes(tester) == ["5.00 EUR", "", ""]

    def test_lost_answers_and_double_clicks_take_each_step_once(self, tester):
        bet_one_seat(tester, "hit", "hit", offers("hit"))
        tester.expects_failed_requests, seen = True, set()

        def drop_the_first_answer(route):
            if route.request.url in seen:
                return route.continue_()
            seen.add(route.request.url)
            route.fetch()
            return route.abort()

        tester.page.route("**/v1/rounds**", drop_the_first_answer)
        tester.page.route("**/v1/rounds/**", drop_the_first_answer)
        tester.press("Deal", "Hit")
        assert tester.posts == ["rounds", "rounds", "deal", "deal", "actions", "actions"]

        with tester.slow_network():
            tester.button("Hit").dblclick()
        tester.wait(1000)
        # The second click of a slow pair comes after the dealer's answer.
        tester.button("Hit").dispatch_event("click", {"detail": 2})
        tester.settle()
        assert (tester.posts.count("actions"), tester.actions) == (3, ["hit", "hit"])
        assert_blackjack_is_as_it_stands(tester)

    def test_an_outage_pauses_play_until_the_round_is_fetched_again(self, tester):
        tester.page.add_init_script("{ const later = setTimeout; setTimeout = (it) => later(it) }")
        bet_one_seat(tester, "stand", is_over)
        tester.press("Deal")
        tester.expects_failed_requests = True
        tester.page.route("**/actions", lambda route: (route.fetch(), route.abort()))
        with tester.slow_network():
            tester.page.keyboard.type("sh")
        assert tester.offered == ["retry"]
        assert "(Hit)" in tester.text("#ignored")
        tester.wait(1000)
        tester.press("Try again")
        assert_blackjack_is_as_it_stands(tester)

    @pytest.mark.parametrize("fate", ["kept", "late", "lost"])
    def test_a_reload_between_the_opening_and_the_deal(self, tester, fate):
        bet_one_seat(tester, offers("stand"))
        tester.expects_failed_requests = True
        tester.page.route("**/deal", lambda route: route.abort())
        with tester.page.expect_request("**/deal"):
            tester.button("Deal").click()
        if fate == "lost":
            tester.page.evaluate("localStorage.clear()")
        tester.page.close()
        assert [*map(type, tester.logged())] == [Open]
        if fate == "late":
            tester.casino.now += 1000 * tester.game.table.deal_deadline_seconds

        tester.new_tab()
        tester.sit("blackjack-classic")
        if fate == "late":
            assert "voided: 5.00 EUR refunded" in tester.text("#prompt")
            return
        if fate == "lost":
            assert "does not have its client seed" in tester.text("#lost")
            tester.rig(ONE_SEAT, offers("stand"))
            tester.type("1", "d")
        assert [*map(type, tester.logged())] == [Open, Deal]
        assert_blackjack_is_as_it_stands(tester)

    @pytest.mark.parametrize(
        "change", [{"bet": {"seats": [2, 0, 0]}}, {"client_commitment": "0" * 64}]
    )
    def test_the_seed_is_not_sent_after_an_opening_on_other_terms(self, tester, change):
        def alter(route):
            step = route.fetch().json()
            step["records"] = [json.dumps(json.loads(step["records"][0]) | change)]
            route.fulfill(json=step)

        bet_one_seat(tester)
        tester.page.route("**/v1/rounds", alter)
        tester.press("Deal")
        assert f"what the table asked for ({next(iter(change))})" in tester.text("#notice")
        tester.press("Try again")
        assert "deal" not in tester.posts

    def test_a_second_tab_joins_the_round_and_a_conflict_resumes_it(self, tester):
        bet_one_seat(tester, "hit", offers("stand"))
        first = tester.page
        tester.new_tab()
        tester.sit("blackjack-classic")
        second, tester.page = tester.page, first
        tester.press("Deal")
        tester.page = second
        tester.type("2", "d")
        assert "the new bet was not placed" in tester.text("#notice")
        tester.press("Hit")

        tester.page, tester.expects_failed_requests = first, True
        tester.press("Stand")
        assert "Your move was not played" in tester.text("#notice")
        assert tester.actions == ["hit"]
        assert_blackjack_is_as_it_stands(tester)

    def test_an_expired_sign_in_leads_back_to_a_round_that_has_timed_out(self, tester):
        tester.sit("yen-blackjack")
        tester.rig(ONE_SEAT, offers("hit"))
        tester.type("1", "d")
        tester.casino.now += 1000 * SIGN_IN_SECONDS
        tester.expects_failed_requests = True
        tester.button("Hit").click()
        tester.sign_in()
        assert tester.text("#prompt").startswith("Time ran out")
        assert_blackjack_is_as_it_stands(tester)

    def test_a_round_is_shown_under_the_rules_that_it_was_opened_with(self, tester):
        tester.sit("mega-jack")
        old = game_with("mega-jack", full_house=7, hands=[2])
        tester.game = replace(old, table=TableTerms(currency="JPY"))
        dealer, bet = tester.casino.dealer, {"coin": 33, "coins": 1, "hands": 2}
        tester.rig(bet)
        terms = (dealer.offer(tester.game), bet, f"tester-{tester.token.id}", "table", "demo")
        dealer.ask(OpenRound(client_commitment(tester.seed).hex(), *terms, "player"))
        dealer.ask(DealRound(tester.round_id, tester.seed.hex()))

        tester.page.get_by_role("link", name="Test table").click()
        tester.page.get_by_role("link", name="Return to Mega Jack").click()
        tester.settle()
        assert "no longer on offer" in tester.text(".table-notice")
        assert tester.text("[data-line=full_house] .is-level") == "7"
        assert tester.page.input_value("#coin") == "33"
        tester.press("Draw")
        tester.assert_totals_are_the_logs()
        assert tester.offered == ["way-out"]
        tester.page.click("#way-out")
        expect(tester.page.locator("[data-line=full_house] .is-level")).to_have_text("9")

    def test_without_webcrypto_the_table_says_what_it_needs(self, tester):
        tester.page.add_init_script("delete Crypto.prototype.subtle")
        tester.page.goto(f"{tester.served.url}/table/mega-jack")
        expect(tester.page.locator("#notice")).to_contain_text("HTTPS or on localhost")
        assert tester.offered == []
