import dataclasses
import io
import subprocess
import sys

import pytest

from audit.play.client import PlayerClient
from audit.play.seat import Seat
from audit.play.terminal import read_answer
from engine.catalog.files import load_game
from engine.catalog.game import TableTerms
from engine.dealer.dealer import Dealer
from engine.errors import InputError, UnavailableError
from engine.games.contract import Turn
from engine.home import Home
from engine.ledger.keys import Register
from tests.support.cards import CARDS_BY_NAME
from tests.support.forgery import forge_step
from tests.support.processes import AUDIT


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "options", "first_bet"),
    [
        ("mega-jack", ["--hands", 10, "--bet", 5, "--coins", 3], 150),
        ("blackjack-classic", [], 100),
        ("blackjack-3-hand", ["--hands", 3, "--bet", 10], 30),
        ("blackjack-side-bets", ["--wager", "lucky_ladies=5", "--wager", "perfect_pairs"], 205),
    ],
)
def test_automatic_rounds_are_listed_and_replay(audit, game, options, first_bet):
    rounds = audit("play", game, "--auto", 12, *options, "--json").json["rounds"]
    assert len(rounds) == 12
    assert min(each["staked"] for each in rounds) == first_bet
    listed = audit("rounds", "--game", game, "--json").json["rounds"]
    assert {each["round_id"] for each in listed} == {each["round_id"] for each in rounds}
    for played in rounds:
        run = audit("replay", played["round_id"][:10].upper(), "--json")
        assert (run.code, run.json["verdict"], run.json["status"]) == (0, "pass", "closed")
        assert {key: run.json[key] for key in played} == played
    assert "PASS: The round was replayed and" in audit("replay", rounds[0]["round_id"]).text


@pytest.mark.slow
def test_killed_at_the_prompt_the_round_resumes_on_the_same_cards(audit, monkeypatch, real_clock):
    command = [*AUDIT, "play", "mega-jack"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as table:
        hand = next(line for line in table.stdout if line.startswith(b">")).decode()
        table.kill()
    (listed,) = audit("rounds", "--status", "open", "--json").json["rounds"]
    before = audit("replay", listed["round_id"], "--json")
    assert (before.code, before.json["server_seed"]) == (3, None)

    monkeypatch.setattr(sys, "stdin", io.StringIO("9\nall\nq\n"))
    resumed = audit("play", "mega-jack")
    assert f"Resuming round {listed['round_id']}" in resumed.out
    assert hand.strip() in resumed.out
    assert "Give positions from 1 to 5" in resumed.out
    after = audit("replay", listed["round_id"], "--json")
    assert (after.code, after.json["cards"]) == (0, before.json["cards"])


def test_a_round_left_between_open_and_deal_is_dealt_on_return(casino, monkeypatch):
    game = load_game("mega-jack")
    with Seat(casino.home, game.id, "p1", "demo") as seat:
        killed = PlayerClient(casino.dealer, seat, game)
        monkeypatch.setattr(killed, "_continue", lambda *_: sys.exit())
        with pytest.raises(SystemExit):
            killed.start({"coin": 1, "coins": 1, "hands": 1})
    with Seat(casino.home, game.id, "p1", "demo") as seat:
        (reply,) = PlayerClient(casino.dealer, seat, game).resume()
    assert len(reply.turn.cards) == 5
    assert list(casino.home.folder.rglob("*.seeds")) == []


@pytest.mark.slow
def test_the_rounds_of_a_program_that_is_still_running_are_left_to_it(audit, home):
    game = load_game("mega-jack")
    with Dealer(Home(home)) as dealer, Seat(Home(home), game.id, "local", "demo") as seat:
        PlayerClient(dealer, seat, game).start({"coin": 1, "coins": 1, "hands": 1})
        assert audit("play", game.id, "--auto", 1, "--json").json["resumed"] == []
    assert len(audit("play", game.id, "--auto", 1, "--json").json["resumed"]) == 1


def test_the_player_is_told_of_a_timeout_in_the_rounds_own_currency(audit, home, monkeypatch):
    game = load_game("mega-jack")
    in_yen = dataclasses.replace(game, table=TableTerms(currency="JPY"))
    with (
        Dealer(Home(home), lambda: 0) as dealer,
        Seat(Home(home), game.id, "local", "demo") as seat,
    ):
        PlayerClient(dealer, seat, in_yen).start({"coin": 100, "coins": 5, "hands": 1})
    monkeypatch.setattr(sys, "stdin", io.StringIO("q\n"))
    text = audit("play", game.id).text
    assert "so the dealer finished it" in text
    assert "Total bet 500 JPY" in text
    assert audit("rounds", "--json").json["matching"] == 1


def test_a_damaged_open_round_is_reported_and_blocks_no_other(audit, casino, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("q\n"))
    audit("play", "mega-jack")
    casino.sql("DELETE FROM sealed_seeds")
    run = audit("play", "mega-jack", "--auto", 1)
    assert (run.code, "cannot be resumed" in run.err) == (0, True)


def test_the_client_withholds_its_seed_from_a_dealer_whose_receipt_is_bad(casino):
    casino.dealer.register = Register(origins=casino.dealer.register.origins)
    with Seat(casino.home, casino.game.id, "p1", "demo") as seat:
        client = PlayerClient(casino.dealer, seat, casino.game)
        with pytest.raises(UnavailableError, match="does not verify"):
            client.start({"seats": [100]})
    assert casino.sql("SELECT type FROM records WHERE seq >= 0") == [("open",)]


@pytest.mark.slow
def test_two_first_uses_at_once_share_one_log(audit):
    command = [*AUDIT, "play", "mega-jack", "--auto", "5", "--player"]
    players = [subprocess.Popen([*command, name], stdout=subprocess.DEVNULL) for name in "ab"]
    assert [player.wait() for player in players] == [0, 0]
    assert audit("rounds", "--json").json["matching"] == 10


def test_a_short_list_does_not_say_that_the_unlisted_rounds_are_alike(audit, casino):
    casino.play(player="first")
    casino.play(player="second")
    assert "2 of 2 rounds, game blackjack-classic, mode real" in audit("rounds").text
    assert "1 of 2 rounds. Those listed have game" in audit("rounds", "--limit", 1).text


def test_a_log_that_differs_exits_1_and_says_where(audit, casino):
    reply = casino.act(casino.awaiting("stand"), "stand")
    forge_step(casino, reply, 3, paid=7)
    run = audit("replay", reply.round_id)
    assert run.code == 1
    assert "FAIL: The log shows a payout of 0.07 EUR, which is" in run.text
    assert "Step 3 (close), total paid: the log has 0.07 EUR, but replay gives" in run.text
    assert audit("replay", reply.round_id, "--json").json["paid"] == reply.paid


def test_rounds_are_filtered_and_their_text_stays_text(audit, casino):
    casino.play(player="[red]x\u009b'--")
    casino.now += 86_400_000
    casino.open(player="late")

    def players(*options):
        return [each["player"] for each in audit("rounds", *options, "--json").json["rounds"]]

    assert players("--since", "2027-01-16") == players("--status", "open") == ["late"]
    assert players("--before", "2027-01-16T09:00+01:00") == ["[red]x\u009b'--"]
    assert players("--player", "'--") == players("--mode", "demo") == []
    assert players("--limit", 1) == ["late"]
    assert "[red]x\\x9b'--" in audit("rounds").out


def test_an_ambiguous_prefix_lists_candidates(audit, casino):
    first_digits = [casino.open().round_id[0] for _ in range(17)]
    run = audit("replay", max(first_digits, key=first_digits.count))
    assert (run.code, "give more digits" in run.err) == (2, True)


@pytest.mark.parametrize(
    ("answer", "action"),
    [("3 1", "hold:13"), ("1,3", "hold:13"), ("as td", "hold:12"), ("0", "hold:none")],
)
def test_holds_as_people_type_them(answer, action):
    cards = tuple(CARDS_BY_NAME[name] for name in ["As", "Td", "2c", "3c", "4c"])
    turn = Turn("player", cards, load_game("mega-jack").rules.holds)
    assert read_answer(turn, answer) == action
    with pytest.raises(InputError, match="positions"):
        read_answer(turn, "")
