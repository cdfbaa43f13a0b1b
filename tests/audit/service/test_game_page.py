"""A game's page while its math is being worked out."""

import asyncio
import threading
from dataclasses import replace

import pytest

from engine.catalog.files import load_game
from engine.catalog.game import Assumption
from engine.errors import UnavailableError
from tests.audit.service.harness import quick_analyses
from tests.support.browser import browser, page  # noqa: F401
from tests.support.serving import serving


@pytest.fixture
def served(casino):
    with serving(casino) as running:
        yield running


def hold_back(service, job, monkeypatch):
    """Makes the job wait for the event that is returned."""
    released, original = threading.Event(), getattr(service, job)

    async def held(game_id):
        while not released.is_set():
            await asyncio.sleep(0.01)
        return await original(game_id)

    monkeypatch.setattr(service, job, held)
    return released


def test_each_part_is_shown_as_soon_as_it_is_ready(served, page, monkeypatch):  # noqa: F811
    par_sheet = hold_back(served.service, "par_sheet", monkeypatch)
    strategy = hold_back(served.service, "strategy", monkeypatch)
    page.set_default_timeout(120_000)  # analyses yield to all else on a busy machine
    served.sign_in(page, "tester")
    notes = page.locator(".working:visible")

    page.goto(f"{served.url}/games/blackjack-classic", wait_until="commit")
    assert notes.inner_text().startswith("The PAR sheet and the strategy are being worked out")
    assert page.locator("#rules").is_visible()
    par_sheet.set()
    page.get_by_text("The strategy is being worked out").wait_for()
    assert notes.count() == 1
    assert "99.506184%" in page.locator("#par").inner_text()
    strategy.set()
    page.wait_for_load_state()
    assert page.locator("#strategy .moves").count()
    assert notes.count() == 0
    page.emulate_media(media="print")
    assert page.locator("#strategy").get_by_text("Strategy for Blackjack Classic").is_visible()


def test_a_failed_analysis_is_told_of_without_its_details(served, monkeypatch):
    async def fail(_game_id):
        raise UnavailableError("/srv/private is full.")

    monkeypatch.setattr(served.service, "par_sheet", fail)
    with served.http("tester") as http:
        html = http.get("/games/blackjack-classic").text
    assert "could not be worked out" in html
    assert "private" not in html
    assert html.rstrip().endswith("</html>")


def test_an_assumptions_backticks_are_shown_as_code(served):
    assumption = Assumption(text="It has `decks = 6`.", other_reading="It has `decks = 8`")
    served.service.games["plinko"] = replace(load_game("plinko"), assumptions=(assumption,))
    with quick_analyses(), served.http("tester") as http:
        pages = [http.get(f"/games/plinko{rest}").text for rest in ("", "/par")]
    assert all("<code>decks = 6</code>" in html and "`" not in html for html in pages)
