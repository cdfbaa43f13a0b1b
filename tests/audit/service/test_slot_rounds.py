"""A slot's rounds through the dealer, the API, the commands, the console and the verifier page."""

import csv

import pytest
from msgspec.structs import replace

from audit.service.client import Client, RefusedError
from engine.errors import InputError
from tests.audit.service.harness import PATIENCE_SECONDS, shared_service
from tests.support.browser import browser, page  # noqa: F401
from tests.support.dealing import Casino
from tests.support.desk import Desk, faults
from tests.support.forgery import forge_step
from tests.support.serving import serving
from tests.support.slots import slot_game

pytestmark = pytest.mark.slow

# Every spin shows both scatters, so each round has all its free spins.
STRIPS = "<b>S</b> 🍒 [red]七 | 🍒 <b>S</b> [red]七"
GAME = slot_game(
    STRIPS,
    {"🍒": [0, 2], "[red]七": [0, 7]},
    free_spins={"award": [0, 40], "retrigger": False},
    rows=3,
    scatter="<b>S</b>",
    ways=True,
)


@pytest.fixture
def casino(home):
    casino = Casino(home, GAME)
    yield casino
    casino.dealer.database.close()


@pytest.fixture
def desk(casino, audit, monkeypatch, tmp_path):
    return Desk(casino, audit, monkeypatch, tmp_path)


def test_a_bundle_replays_with_every_stop_in_order(casino, desk):
    reply = casino.play()
    run = desk.replay(desk.export(reply.round_id))
    _staked, *drawn = casino.records(reply)[1].shown
    assert (run.code, run.json["staked"], run.json["paid"]) == (0, 100, 41 * 900)
    assert run.json["draws"] == [int(stop) for each in drawn for stop in each.numbers.split()]
    assert len(run.json["draws"]) == 41 * 2
    assert desk.verify().code == desk.verify_file(desk.export()).code == 0


def test_the_terminal_shows_each_window_with_its_wins(casino, audit):
    text = audit("replay", casino.play().round_id).text
    assert "free spin 40 of 40:" in text
    assert text.count("1 way, 2 of [red]七: pays 7.00 EUR") == 41
    assert text.count("[🍒]") == 2 * 41


def test_a_dropped_free_spin_is_caught(casino, desk):
    reply = casino.play()
    _open, deal, close = casino.records(reply)
    forge_step(casino, reply, 1, shown=deal.shown[:-1])
    forge_step(casino, reply, 2, shown=close.shown[:-1], paid=close.paid - 900)
    assert "free spin 40" in faults(desk.verify(), reply.round_id)


def test_a_changed_stop_is_caught(casino, desk):
    reply = casino.play()
    staked, first, *rest = casino.records(reply)[1].shown
    other = replace(first, numbers="0 0" if first.numbers != "0 0" else "0 1")
    forge_step(casino, reply, 1, shown=(staked, other, *rest))
    assert "stops of paid spin" in faults(desk.verify(), reply.round_id)


def test_a_slot_too_large_for_a_record_is_not_dealt(casino):
    with pytest.raises(InputError, match="too large to be dealt"):
        casino.dealer.offer(slot_game(" | ".join(["BELL " * 5_000] * 2), {"BELL": [0, 1]}))


def test_the_service_refuses_such_a_slot_before_it_announces_itself(audit, tmp_path):
    strips = [["BELL"] * 5_000] * 2
    (tmp_path / "big.toml").write_text(
        'id = "big"\nname = "Big"\nfamily = "slot"\n[rules]\nrows = 1\npays = "ways"\nbet = 1\n'
        f"[reels]\nbase = {strips}\n[pays]\nBELL = [0, 1]\n"
    )
    run = audit("serve", "--port", "0", "--game", tmp_path / "big.toml")
    assert (run.code, run.out) == (2, "")
    assert "too large to be dealt" in run.err


def test_a_spreadsheet_row_has_each_spins_stops_and_result(casino, audit, tmp_path):
    _open, deal, close = casino.records(casino.play())
    assert audit("log", "export", "-o", tmp_path / "rounds.csv").code == 0
    [row] = csv.DictReader((tmp_path / "rounds.csv").read_text("utf-8-sig").splitlines())
    assert row["numbers_drawn"].split("; ") == [each.numbers for each in deal.shown[1:]]
    assert row["results"].split("; ") == [each.outcome for each in close.shown]


def test_the_client_spins_through_the_api(tmp_path_factory):
    with shared_service(tmp_path_factory, games=("lighthouse",)) as served:
        client = Client(served.url, served.tokens["operator"], served.root_key, PATIENCE_SECONDS)
        with pytest.raises(RefusedError, match="Unknown key"):
            client.open("lighthouse", {"coin": 5}, "p")
        with pytest.raises(
            RefusedError, match=r"^body.bet: [^;]* whole number of minor units[^;]*$"
        ):
            client.open("lighthouse", {"credit": 0.05}, "p")
        opened = client.open("lighthouse", {"credit": 5}, "p")
        step = client.deal(opened)
        assert ([each.take for each in opened.money], step.status) == ([50], "closed")
        assert [len(row) for row in step.boards[0]["rows"]] == [5, 5, 5]
        won = sum(win["paid"] for board in step.boards for win in board["wins"])
        assert won == sum(each.pay for each in step.money)


def test_the_console_shows_every_spin_within_a_phones_width(casino, page):  # noqa: F811
    reply = casino.play()
    with serving(casino) as served:
        served.sign_in(page, "regulator")
        page.set_viewport_size({"width": 360, "height": 700})
        page.goto(f"{served.url}/rounds/{reply.round_id}")
        boards = page.locator(".board")
        assert boards.count() == 41
        marked = boards.first.locator("mark").all_inner_texts()
        assert sorted(marked) == sorted(STRIPS.replace("|", "").split())
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_console_cuts_no_reel_off_a_window_of_long_symbols(home, page):  # noqa: F811
    strips = " | ".join(["GOLDEN_DRAGON S"] * 5)
    feature = {"award": [0, 0, 0, 0, 2], "retrigger": False}
    game = slot_game(strips, {"GOLDEN_DRAGON": [0] * 4 + [1]}, None, feature, rows=2, ways=True)
    casino = Casino(home, game)
    reply = casino.play()
    with serving(casino) as served:
        served.sign_in(page, "regulator")
        page.set_viewport_size({"width": 1100, "height": 700})
        page.goto(f"{served.url}/rounds/{reply.round_id}")
        hidden = "(boards) => boards.map((each) => each.scrollWidth - each.clientWidth)"
        assert page.locator(".board").evaluate_all(hidden) == [0, 0, 0]
    casino.dealer.database.close()
