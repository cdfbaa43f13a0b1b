"""Rounds of roulette, keno, wheels and baccarat: dealt, replayed and monitored."""

import pytest

from engine.catalog.files import load_game
from engine.games.roulette import play as roulette
from tests.audit.monitor.reports import alarms
from tests.support.fixed_odds import bet_of
from tests.support.monitored_logs import deal_rounds

pytestmark = pytest.mark.slow

# Stakes that tend to win together. Taken as independent, their band would be far too narrow.
BETS = {
    "roulette": bet_of(
        *(("even_money", "low", 100), ("dozen", "1", 100), ("six_line", "1 2 3 4 5 6", 50)),
        *(("street", "1 2 3", 30), ("split", "1 2", 20), ("split", "2 3", 20)),
    ),
    "keno": bet_of(*(("pick_4", f"1 2 3 {last}", 100) for last in range(4, 9))),
    "plinko": bet_of(("main", "", 100)),
    "baccarat": bet_of(("banker", "", 100), ("tie", "", 10), ("banker_pair", "", 10)),
}


def deal(casino, game_id, count, **terms):
    casino.game = load_game(game_id)
    casino.dealer.offer(casino.game)
    deal_rounds(casino, count, pytest.fail, **{"bet": BETS[game_id], **terms})


@pytest.mark.parametrize("game_id", BETS)
def test_honest_rounds_raise_no_alarm(audit, casino, game_id):
    deal(casino, game_id, 1000)
    group, failed = alarms(audit)
    assert (group["rounds"], failed) == (1000, set())
    assert group["band"]["verdict"] == "pass"
    widths = [group[each]["high"] - group[each]["low"] for each in ("normal_band", "band")]
    assert widths[0] < widths[1] < 3 * widths[0]


@pytest.mark.parametrize("game_id", BETS)
def test_a_dealer_who_grinds_seeds_against_the_player_is_caught(audit, casino, game_id):
    def keep(future):
        state = future.after(())
        return state.paid <= state.staked or casino.random.random() < 0.3

    deal(casino, game_id, 1000, keep=keep)
    assert alarms(audit)[1] >= {"band", "frequencies"}


def test_an_engine_that_forgets_a_pocket_is_caught(audit, casino, monkeypatch):
    honest = roulette._outcome
    monkeypatch.setattr(
        roulette, "_outcome", lambda *given: "lose" if given[-1] == 2 else honest(*given)
    )
    deal(casino, "roulette", 1500)
    assert "frequencies" in alarms(audit)[1]


@pytest.mark.parametrize(
    ("game_id", "wagers", "places", "draws"),
    [
        ("roulette", ["split:20,17", "split:1,2=5", "dozen"], "split 17 20|split 1 2|dozen 1", 1),
        ("keno", ["pick_2:9,7", "pick_4"], "pick_2 7 9|pick_4 1 27 53 80", 20),
        ("plinko", [], "main", 1),
        ("baccarat", ["tie", "player"], "tie|player", None),
    ],
)
def test_a_player_names_stakes_and_replays_the_round(audit, game_id, wagers, places, draws):
    played = audit("play", game_id, "--auto", 1, *(f"--wager={it}" for it in wagers), "--json")
    replay = audit("replay", played.json["rounds"][0]["round_id"], "--json").json
    _opened, dealt, closed = replay["steps"]
    assert (replay["verdict"], "|".join(it["on"] for it in closed["shown"])) == ("pass", places)
    if draws:
        assert replay["draws"] == [*map(int, dealt["shown"][-1]["numbers"].split())]
        assert (len(replay["draws"]), replay["cards"]) == (draws, [])
    else:
        assert replay["cards"] == [each["cards"] for each in dealt["shown"][len(wagers) :]]
