"""Which rounds `audit monitor` counts, how it splits them, and what it writes."""

import csv
from dataclasses import replace

import pytest

from audit.monitor.parts import DAY_MS
from tests.support.dealing import START
from tests.support.games import game_with
from tests.support.monitored_logs import deal_rounds
from tests.support.poor_players import chase_royals, mimic
from tests.support.postgres import on_postgresql


def rounds_of(run, *keys):
    return sorted((*(each[key] for key in keys), each["rounds"]) for each in run.json["groups"])


@pytest.mark.slow
def test_demo_void_and_open_rounds_are_left_out(audit, blackjack):
    deal_rounds(blackjack, 9, mimic, mode="demo")
    assert audit("monitor", "--json").json["mode"] == "demo"
    blackjack.open()
    blackjack.now += DAY_MS
    blackjack.dealer.expire_overdue()
    deal_rounds(blackjack, 20, mimic)
    blackjack.open(), blackjack.open()
    run = audit("monitor", "--json")
    assert (run.code, run.json["mode"], rounds_of(run)) == (3, "real", [(20,)])
    assert run.json["left_out"] == {"demo": 9, "void": 1, "open": 2}
    assert "20 rounds are too few" in run.json["conclusion"]
    assert rounds_of(audit("monitor", "--mode", "demo", "--json")) == [(9,)]


@pytest.mark.slow
def test_an_infinite_deck_passes_though_its_rounds_end_in_the_order_of_their_cards(audit, casino):
    casino.game = game_with("blackjack-classic", decks="infinite", max_split_hands=1)
    casino.dealer.offer(casino.game)
    deal_rounds(casino, 1500, mimic)
    assert audit("monitor", "--json").code == 0


def test_a_timeouts_action_is_costed(audit, poker):
    for _ in range(5):
        poker.deal(poker.open())
    poker.now += 31 * DAY_MS
    poker.dealer.expire_overdue()
    [group] = audit("monitor", "--json").json["groups"]
    assert group["rounds"] == 5
    assert group["mistakes"][0]["name"].startswith("held 5 cards instead of")


def test_games_currencies_and_rules_are_judged_apart(audit, blackjack):
    first = blackjack.game
    in_yen = replace(first, table=first.table.model_copy(update={"currency": "JPY"}))
    for count, game in enumerate([first, in_yen, game_with("mega-jack")], 5):
        blackjack.game = game
        blackjack.dealer.offer(game)
        deal_rounds(blackjack, count, mimic if count < 7 else chase_royals)
    run = audit("monitor", "--json")
    assert rounds_of(run, "game", "currency", "decimals") == [
        ("blackjack-classic", "EUR", 2, 5),
        ("blackjack-classic", "JPY", 0, 6),
        ("mega-jack", "EUR", 2, 7),
    ]
    assert len({each["rules_digest"] for each in run.json["groups"]}) == 3
    assert run.json["groups"][0]["band"]["confidence"] == pytest.approx(1 - 0.01 / 3 / 2)
    assert rounds_of(audit("monitor", "mega-jack", "--json")) == [(7,)]


@pytest.fixture
def three_days(blackjack):
    """Ending on the day that the tests take for today."""
    for days_ago, count, channel, amount in [
        (2, 10, "web", 100),
        (1, 20, "app", 190),
        (0, 30, "web", 200),
    ]:
        blackjack.now = START - days_ago * DAY_MS
        deal_rounds(blackjack, count, mimic, channel=channel, amount=amount)
    return blackjack


def test_parts_add_up_to_the_whole(audit, three_days):
    def parts(*splits):
        options = [word for split in splits for word in ("--by", split)]
        [group] = audit("monitor", "--json", *options).json["groups"]
        for key in ("rounds", "turnover", "win"):
            assert sum(part[key] for part in group["parts"]) == group[key]
        levels = [1 - each["band"]["confidence"] for each in (group, *group["parts"])]
        assert sum(levels) == pytest.approx(0.01 / 2)
        return [tuple(part[key] for key in (*splits, "rounds")) for part in group["parts"]]

    assert parts("day") == [("2027-01-13", 10), ("2027-01-14", 20), ("2027-01-15", 30)]
    assert parts("stake") == [("1.00 to 1.99", 30), ("2.00 to 4.99", 30)]
    assert parts("channel", "stake") == [
        ("app", "1.00 to 1.99", 20),
        ("web", "1.00 to 1.99", 10),
        ("web", "2.00 to 4.99", 30),
    ]


def test_a_fault_in_one_channel_is_named(audit, blackjack):
    deal_rounds(blackjack, 200, mimic, amount=1000)
    deal_rounds(blackjack, 40, mimic, lambda each: not each.after([], mimic).paid, channel="kiosk")
    run = audit("monitor", "--by", "channel", "--json")
    assert run.json["groups"][0]["band"]["verdict"] != "fail"
    assert run.code == 1
    assert "The RTP for kiosk is 0.000%, below its band" in run.json["conclusion"]


def test_periods(audit, three_days):
    def rounds(*options):
        return rounds_of(audit("monitor", "--json", *options))

    assert rounds("--since", "2027-01-14") == rounds("--window", "2d") == [(50,)]
    assert rounds("--window", "24h") == [(30,)]
    assert rounds("--window", "1d", "--before", "2027-01-15") == [(20,)]
    empty = audit("monitor", "--since", "2027-02-01")
    assert (empty.code, "There is no finished round to judge" in empty.text) == (3, True)


def test_more_checks_widen_the_band(audit, three_days):
    once, daily = (
        audit("monitor", "--json", "--checks", checks).json["groups"][0]["band"]
        for checks in (1, 365)
    )
    assert 1 - daily["confidence"] == pytest.approx((1 - once["confidence"]) / 365)
    assert daily["low"] < once["low"] < once["high"] < daily["high"]


@pytest.mark.slow
def test_the_number_of_workers_changes_nothing(audit, poker):
    deal_rounds(poker, 520, chase_royals)
    one, two = (audit("monitor", "--json", "--by", "day", "--workers", n).out for n in (1, 2))
    assert one == two


@on_postgresql
def test_postgresql(audit, three_days):
    run = audit("monitor", "--json", "--by", "channel", "--window", "2d")
    [group] = run.json["groups"]
    assert [(part["channel"], part["rounds"]) for part in group["parts"]] == [
        ("app", 20),
        ("web", 30),
    ]
    assert group["unsound_rounds"] == 0


def test_an_edited_log_fails(audit, three_days):
    three_days.sql("UPDATE rounds SET paid = paid + 1 WHERE channel = 'app'")
    run = audit("monitor")
    assert (run.code, "20 rounds do not agree" in run.text) == (1, True)
    three_days.sql("DELETE FROM records WHERE round_id IS NOT NULL")
    run = audit("monitor", "--by", "day")
    assert (run.code, "its records are missing from the log" in run.text) == (1, True)


@pytest.mark.slow
def test_names_stay_text(audit, poker, tmp_path):
    name = "=1+1<script>[red]\x9b#(x)"
    deal_rounds(poker, 5, chase_royals, player=name, channel=name)
    for ending in ("html", "csv"):
        run = audit("monitor", "--by", "channel", "-o", tmp_path / f"report.{ending}")
    assert "[red]" in run.out
    assert "\x9b" not in run.out
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert ("<script>" in page, "&lt;script&gt;" in page) == (False, True)
    assert page.count("<figure") == 2
    with (tmp_path / "report.csv").open(encoding="utf-8-sig") as file:
        cells = [cell for row in csv.reader(file) for cell in row if "1+1" in cell]
    assert {cell[0] for cell in cells} == {"'"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--window 30d --since 2027-01-01", "cannot be used with --since"),
        ("--since 2027-01-02 --before 2027-01-01", "must be earlier"),
        ("--window soon", "like 30d"),
        ("--checks 0", "from 1 to 10000"),
        ("--by player", "stake"),
        ("--rtp 96 --sd 5", "is for a file"),
        ("--file x.csv", "Say which game"),
        ("slot --file x.csv --rtp 96", "Give both"),
        ("slot --file x.csv --rtp 96 --sd 5 --coins 5", "does not go with --rtp"),
        ("slot --file x.csv --rtp 96 --sd 5 --column stake", "ROLE=HEADING"),
        ("mega-jack --file x.csv --mode demo", "is for the log"),
        ("no-such-game", "no-such-game"),
        ("-o report.txt", "End the name in"),
    ],
)
def test_bad_options_are_refused(audit, casino, options, words):
    run = audit("monitor", *options.split())
    assert (run.code, run.out) == (2, "")
    assert words in " ".join(run.err.split())
