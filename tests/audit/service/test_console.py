"""The console's pages in Chromium, over one log that holds every kind of round."""

import asyncio
import io
import re
import threading
from datetime import datetime
from types import SimpleNamespace

import pytest
from msgspec.structs import replace
from pypdf import PdfReader

from audit.service.verifier.page import verifier_page
from engine.catalog.files import load_game
from engine.games.events import Dealt
from engine.ledger.records import Frozen
from tests.support.browser import browser  # noqa: F401
from tests.support.dealing import START, Casino
from tests.support.forgery import cover_up, forge, forge_step
from tests.support.serving import serving

pytestmark = pytest.mark.slow

HOSTILE = '<img src=x onerror="alert(1)">{{7*7}}\u202eevil' + "W" * 70
HOSTILE_SHOWN = HOSTILE.replace("\u202e", "\\u202e")
DAY = 86_400_000
_RANKS = "two three four five six seven eight nine ten jack queen king ace"
_SUITS = {"c": "clubs", "d": "diamonds", "h": "hearts", "s": "spades"}


def spoken(card):
    if card == "??":
        return "a card face down"
    return f"{_RANKS.split()['23456789TJQKA'.index(card[0])]} of {_SUITS[card[1]]}"


def utc(text):
    return round(1000 * datetime.fromisoformat(f"{text}Z").timestamp())


def stand(casino, reply):
    while reply.turn:
        reply = casino.act(reply, "stand" if "stand" in reply.turn.actions else "decline")
    return reply


def deal_the_log(casino):
    rounds = SimpleNamespace(night=[])
    # Berlin's clocks show 02:30 at both of the middle times.
    for time in ("10-24T23:30", "10-25T00:30", "10-25T01:30", "10-25T02:30"):
        casino.now = utc(f"2026-{time}")
        rounds.night.append(casino.play(player="night"))
    rounds.void, rounds.timed_out = casino.open(), casino.awaiting("stand")
    casino.now = START - DAY
    casino.dealer.expire_overdue()
    rounds.crowd = [casino.play(player="crowd") for _ in range(53)]
    casino.now = START
    rounds.split = stand(casino, casino.act(casino.awaiting("split", hands=3), "split"))
    rounds.demo = casino.play(mode="demo")
    rounds.hostile = casino.finish(
        casino.deal(
            casino.dealer.ask(replace(casino.open_request(player=HOSTILE), channel=HOSTILE))
        )
    )
    rounds.open = casino.awaiting("hit")
    for name in ("swapped", "underpaid", "reseeded", "frozen", "unreadable"):
        setattr(rounds, name, stand(casino, casino.awaiting("stand", mode="demo")))
    tamper(casino, rounds)
    casino.game = load_game("mega-jack")
    casino.dealer.offer(casino.game)
    rounds.dealt_poker = casino.deal(casino.open(hands=5))
    rounds.poker = casino.act(rounds.dealt_poker, "hold:14")
    return rounds


def tamper(casino, rounds):
    forge_step(casino, rounds.swapped, 1, shown=(Dealt(HOSTILE, "As <script>alert(1)</script>"),))
    forge_step(casino, rounds.underpaid, -1, paid=7)
    forge_step(casino, rounds.reseeded, -1, server_seed="ab" * 64)
    opened, deal, *_ = casino.records(rounds.frozen)
    ending = Frozen(round=deal.round, seq=2, prev=None, time=deal.time)
    forge(casino, rounds.frozen, [opened, deal, ending])
    casino.sql(
        "UPDATE records SET body = :body WHERE round_id = :id AND seq = 1",
        body=b"<b>not a record</b>",
        id=rounds.unreadable.round_id,
    )
    cover_up(casino)


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    casino = Casino(tmp_path_factory.mktemp("console") / "home")
    rounds = deal_the_log(casino)
    with serving(casino) as served:
        yield SimpleNamespace(casino=casino, rounds=rounds, served=served, url=served.url)


@pytest.fixture
def visit(browser, world):  # noqa: F811
    """Opens a tab. Afterwards, none may have met an error or asked another host for anything."""
    contexts, faults = [], []

    def on_console(message):
        is_refusal = "status of 4" in message.text and "/static/" not in message.location["url"]
        if message.type in ("error", "warning") and not is_refusal:
            faults.append(message.text)

    def open_tab(role, path=None, **options):
        context = browser.new_context(**{"base_url": world.url, "timezone_id": "UTC", **options})
        context.set_default_timeout(120_000)  # analyses yield to all else on a busy machine
        contexts.append(context)
        if role:
            access = world.served.service.access
            (token,) = access.holders({world.served.tokens[role]}).values()
            cookie = access.sign_in(token, world.casino.now)
            context.add_cookies([{"name": "cutcard", "value": cookie, "url": world.url}])
        page = context.new_page()
        page.on("console", on_console)
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda r: r.url.startswith(f"{world.url}/") or faults.append(r.url))
        if path:
            page.goto(path)
        return page

    yield open_tab
    for context in contexts:
        context.close()
    assert faults == []


def text(page, selector="main"):
    return " ".join(page.locator(selector).first.inner_text().split())


def cards(locator):
    return locator.locator(".card").evaluate_all("all => all.map(card => card.ariaLabel)")


def listed(page):
    links = page.locator(".rounds .id a").evaluate_all("all => all.map(a => a.pathname)")
    return [link.removeprefix("/rounds/") for link in links]


def ids(replies):
    return [reply.round_id for reply in replies]


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def click(page, role, name):
    with page.expect_navigation():
        page.get_by_role(role, name=name, exact=True).first.click()


def tab_to(page, selector):
    for _ in range(60):
        page.keyboard.press("Tab")
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
    pytest.fail(f"The keyboard does not reach {selector}")


def test_signing_in_leads_back_to_the_page_asked_for_and_signing_out_ends_it(visit, world):
    wanted = "/rounds?player=night&zone=Europe%2FBerlin"
    page = visit(None, wanted)
    page.get_by_label("Token").fill("wrong")
    press(page, "Enter")
    assert "not valid" in text(page, "[role=alert]")
    page.get_by_label("Token").fill(world.served.tokens["regulator"])
    press(page, "Enter")
    assert page.url == world.url + wanted
    click(page, "button", "Sign out")
    page.goto(wanted)
    assert text(page, "h1") == "Sign in"


def test_each_role_is_offered_the_pages_that_it_may_open_and_no_other(visit, world):
    offers = {
        "regulator": ["/rounds", "/games", "/monitor", "/log", "/verifier"],
        "tester": ["/table", "/games", "/verifier"],
        "operator": ["/log", "/verifier"],
    }
    for role, paths in offers.items():
        page = visit(role, "/")
        assert page.locator("nav a").evaluate_all("all => all.map(a => a.pathname)") == paths
        assert page.get_by_label("Round ID").count() == (role == "regulator")
        with world.served.http(role) as http:
            for path in {path for each in offers.values() for path in each}:
                assert http.get(path).status_code == (200 if path in paths else 403), (role, path)


def test_a_second_tab_signs_in_and_out_without_an_error(visit, world):
    def submit(page, role):
        page.get_by_label("Token").fill(world.served.tokens[role])
        press(page, "Enter")

    first = visit(None, "/")
    same, other = first.context.new_page(), first.context.new_page()
    same.goto("/log"), other.goto("/games")
    submit(first, "regulator")
    submit(same, "regulator")
    assert text(same, "h1") == "The log"
    submit(other, "tester")
    assert "out of date" in text(other, "[role=alert]")
    assert "already signed in, with the role regulator" in text(other)
    submit(other, "tester")
    assert (text(other, "h1"), text(other, ".role")) == ("Games", "Tester")

    click(first, "button", "Sign out")
    assert "another tab" in text(first, "[role=alert]")
    for page in (first, same):
        click(page, "button", "Sign out")
        assert text(page, "h1") == "Sign in"


def test_a_download_when_signed_out_leads_through_signing_in_to_the_round(visit, world):
    path = f"/rounds/{world.rounds.split.round_id}"
    page = visit("regulator", path)
    page.context.clear_cookies()
    click(page, "link", "Download bundle")
    assert text(page, "h1") == "Sign in"
    page.get_by_label("Token").fill(world.served.tokens["regulator"])
    press(page, "Enter")
    assert page.url == world.url + path
    assert page.goto(f"/v1/rounds/{'0' * 32}/bundle").status == 404
    assert text(page, "h1") == "Nothing was found"
    assert "`" not in text(page)


def test_a_tester_sees_demo_rounds_only(world):
    with world.served.http("tester") as http:
        assert http.get(f"/rounds/{world.rounds.demo.round_id.upper()}").status_code == 200
        assert http.get(f"/rounds/{world.rounds.split.round_id}").status_code == 404
        assert http.get("/find", params={"id": "a"}).status_code == 403


def test_a_dispute_is_settled_by_keyboard_alone(visit, world, audit, tmp_path):
    round_id, page = world.rounds.split.round_id, visit(None, "/")
    page.wait_for_selector("#token:focus")
    page.keyboard.insert_text(world.served.tokens["regulator"])
    press(page, "Enter")
    page.wait_for_selector("#id:focus")
    page.keyboard.insert_text(f" {round_id[:8].upper()} {round_id[8:12]} ")
    press(page, "Enter")
    assert page.url == f"{world.url}/rounds/{round_id}"
    page.keyboard.press("Tab")
    assert text(page, ":focus") == "Skip to the content"
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    assert text(page, ":focus") == "Download bundle"
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    download.value.save_as(bundle := tmp_path / "round.json")
    assert audit("replay", bundle, "--key", world.casino.home.root_key).code == 0

    page.goto("/rounds")
    tab_to(page, "#player")
    page.keyboard.insert_text("night")
    press(page, "Enter")
    tab_to(page, ".rounds a")
    press(page, "Enter")
    assert world.rounds.night[-1].round_id in text(page, "h1")


def test_a_pasted_command_finds_its_round_and_its_token_is_not_recorded(visit, world):
    round_id, token = world.rounds.split.round_id, world.served.tokens["operator"]
    page = visit("regulator", "/")
    page.get_by_label("Round ID").fill(f"$ audit replay --token {token} {round_id}")
    press(page, "Enter")
    assert page.url == f"{world.url}/rounds/{round_id}"
    _replay, found = (each.request for each in world.served.service.access.reads(2))
    assert found.endswith(f"--token+TOKEN+{round_id}")


def test_an_id_that_finds_nothing_stays_in_the_box(visit):
    page = visit("regulator", "/")
    for pasted, problem in [("0" * 32, "No round"), ("a", "Several"), ("<i>", "not a round ID")]:
        page.get_by_label("Round ID").fill(pasted)
        press(page, "Enter")
        assert problem in text(page, "[role=alert]")
        assert page.get_by_label("Round ID").input_value() == pasted


def test_a_search_is_in_the_browsers_time_zone(visit, world):
    page = visit("regulator", "/", timezone_id="Europe/Berlin")
    click(page, "link", "search by player and time")
    assert page.get_by_label("Time zone").input_value() == "Europe/Berlin"
    page.get_by_label("From").fill("2026-10-25T02:15")
    page.get_by_label("Before").fill("2026-10-25T02:45")
    click(page, "button", "Search")
    assert listed(page) == ids(world.rounds.night[2:0:-1])
    assert page.locator(".rounds time").all_inner_texts() == [
        "2026-10-25 02:30:00 UTC+01:00",
        "2026-10-25 02:30:00 UTC+02:00",
    ]
    assert "showed 02:15 twice" in text(page)
    assert "from 2026-10-25T00:15:00.000Z and before 2026-10-25T01:45:00.000Z" in text(page)


def test_a_search_needs_no_script(visit, world):
    page = visit("regulator", "/rounds", java_script_enabled=False, timezone_id="Asia/Tokyo")
    assert page.get_by_label("Time zone").input_value() == "UTC"
    page.get_by_label("Time zone").select_option("Asia/Kolkata")
    page.get_by_label("Before").fill("2026-10-25T06:00")
    press(page, "Enter")
    assert listed(page) == ids(world.rounds.night[:1])
    click(page, "link", listed(page)[0][:10])
    assert "Opened, Asia/Kolkata 2026-10-25 05:00:00 2026-10-24T23:30:00.000Z" in text(page)


def test_filters_and_pages(visit, world):
    page = visit("regulator", "/rounds?player=crowd")
    first = listed(page)
    click(page, "link", "Older rounds")
    assert "53 rounds found" in text(page)
    assert first + listed(page) == sorted(ids(world.rounds.crowd))
    assert page.get_by_role("link", name="Older rounds").count() == 0
    assert text(page, ".position") == "Rounds 51 to 53 of 53"
    click(page, "link", listed(page)[0][:10])
    click(page, "link", "Back to the search results")
    assert text(page, ".position") == "Rounds 51 to 53 of 53"
    click(page, "link", "Newer rounds")
    assert (listed(page), text(page, ".position")) == (first, "Rounds 1 to 50 of 53")
    for query, name in [
        ("game=mega-jack", "poker"),
        ("status=void&channel=test", "void"),
        ("status=frozen&mode=demo", "frozen"),
    ]:
        page.goto(f"/rounds?{query}")
        assert listed(page) == [getattr(world.rounds, name).round_id]


def test_going_back_through_the_pages_retraces_them(visit, monkeypatch):
    monkeypatch.setattr("audit.service.console.searching._PAGE_SIZE", 2)
    page, seen = visit("regulator", "/rounds?before=2027-01-14T00:00"), []
    while page.locator("[rel=next]").count():
        seen.append((text(page, ".position"), listed(page)))
        click(page, "link", "Older rounds")
    assert [position for position, _ids in seen] == ["Rounds 1 to 2 of 6", "Rounds 3 to 4 of 6"]
    while seen:
        click(page, "link", "Newer rounds")
        assert (text(page, ".position"), listed(page)) == seen.pop()


@pytest.mark.parametrize(("width", "height"), [(375, 650), (800, 380)])
def test_on_a_phone_a_search_shows_its_answer_without_scrolling(visit, width, height):
    page = visit("regulator", "/rounds", viewport={"width": width, "height": height})
    for player, answer in (("night", ".rounds a"), ("nobody", "main h2")):
        page.get_by_label("Player").fill(player)
        click(page, "button", "Search")
        assert 0 < page.locator(answer).first.bounding_box()["y"] < height - 20
        page.get_by_role("link", name="Change the search").click()
        assert -1 < page.get_by_label("Player").bounding_box()["y"] < height


def test_a_bad_field_keeps_the_form_and_searches_nothing(visit):
    page = visit("regulator")
    assert page.goto("/rounds?player=night&since=yesterday&zone=Mars&plyer=x").status == 400
    typed = [page.get_by_label(name).input_value() for name in ("Player", "From", "Time zone")]
    assert typed == ["night", "yesterday", "Mars"]
    assert page.locator("[aria-invalid]").count() == 2
    assert page.locator("[role=alert] li").count() == 3
    assert page.locator("main h2").count() == 0


def test_a_round_is_shown_as_the_player_saw_it(visit, world):
    reply = world.rounds.split
    replay, page = world.casino.replay(reply), visit("regulator", f"/rounds/{reply.round_id}")
    assert text(page, ".verdict").startswith("PASS")
    assert page.locator(".checks .tag").all_inner_texts() == ["pass"] * len(replay.checks)
    for step in replay.steps[1:-2] + replay.steps[-1:]:
        seen = [spoken(card) for hand in step.state.view() for card in hand.cards]
        assert cards(page.locator(f"#step-{step.record.seq}")) == seen
    assert cards(page.locator("#step-1"))[1] == "a card face down"
    assert cards(page.locator(".scene").nth(-2)) == []  # the hole card waits for the showdown
    assert text(page, "tfoot") == f"Total {reply.staked / 100:.2f} EUR {reply.paid / 100:.2f} EUR"
    assert replay.server_seed in text(page)
    assert "The server that dealt this round made this verdict" in text(page)


def test_a_poker_round_marks_the_cards_held(visit, world):
    page = visit("regulator", f"/rounds/{world.rounds.poker.round_id}")
    dealt = cards(page.locator("#step-1"))
    assert text(page, "#step-2 h3") == "The player holds cards 1, 4"
    assert cards(page.locator(".kept")) == [dealt[0], dealt[3]]
    assert cards(page.locator("#step-3"))[::5] == [dealt[0]] * 5


def test_an_open_round_shows_nothing_hidden(visit, world):
    reply = world.rounds.open
    page = visit("regulator", f"/rounds/{reply.round_id}")
    assert re.match("INSUFFICIENT .*The round is open", text(page, ".verdict"))
    shown = [spoken(card) for card in world.casino.replay(reply).cards]
    assert sorted(cards(page)) == sorted([*shown, "a card face down"])
    assert len(shown) == page.locator(".named").count() == 3
    assert "Paid not settled" in text(page)
    assert "secret until the round ends" in text(page)


def test_rounds_that_ended_badly_are_told_truthfully(visit, world):
    page = visit("regulator")
    for name, verdict, phrases in [
        ("void", "PASS", ["never dealt", "Refunded 1.00 EUR"]),
        ("timed_out", "PASS", ["timed out", "the player automatically stands on seat 1"]),
        ("frozen", "INSUFFICIENT", ["Frozen ", "Paid not settled"]),
        ("swapped", "FAIL", ["The log does not agree with this step"]),
        ("underpaid", "FAIL", ["recomputed the log has 0.07 EUR"]),
        ("reseeded", "FAIL", ["as logged, not recomputed", "could not be recomputed"]),
        ("unreadable", "FAIL", ["Step 1 is malformed", "cannot be read"]),
    ]:
        assert page.goto(f"/rounds/{getattr(world.rounds, name).round_id}").status == 200
        assert text(page, ".verdict strong") == verdict, name
        assert [phrase for phrase in phrases if phrase not in text(page)] == [], name


def test_hostile_text_stays_text(visit, world):
    page = visit("regulator")
    for reply in (world.rounds.swapped, world.rounds.hostile):
        page.goto(f"/rounds/{reply.round_id}")
        assert HOSTILE_SHOWN in text(page)
        assert "\u202e" not in text(page)
        assert page.locator("main img, main script").count() == 0
    click(page, "link", HOSTILE_SHOWN)
    click(page, "button", "Search")
    assert listed(page) == [world.rounds.hostile.round_id]
    assert text(page, ".who") == f"{HOSTILE_SHOWN} {HOSTILE_SHOWN}"


def test_every_printed_sheet_says_replay(visit, world):
    page = visit("regulator", f"/rounds/{world.rounds.split.round_id}")
    sheets = [sheet.extract_text() for sheet in PdfReader(io.BytesIO(page.pdf())).pages]
    assert len(sheets) > 1
    assert all("REPLAY" in sheet.replace(" ", "") for sheet in sheets)
    assert not any("Sign out" in sheet for sheet in sheets)


def test_a_games_page(visit, world, monkeypatch):
    page = visit("tester", "/games")
    click(page, "link", "Blackjack Classic")
    assert "99.506184% of the initial bet" in text(page, "#par")
    assert "30 days" in text(page)
    assert page.locator("#assumptions li").count()
    assert page.locator("#strategy .moves").count()
    # The short sheet stands in for the full one, which takes seconds.
    service, asked = world.served.service, []
    short = service.par_sheet
    monkeypatch.setattr(service, "par_sheet", lambda game, full: asked.append(full) or short(game))
    click(page, "link", "Full PAR sheet")
    assert asked == [True]
    assert "99.506184%" in text(page)
    assert page.goto("/games/roulette").status == 404


def test_monitoring_draws_its_bands_and_agrees_with_the_api(visit, world):
    page = visit("regulator", "/monitor")
    period = [page.get_by_label(f"{end} day").input_value() for end in ("First", "Last")]
    assert period == ["2026-12-17", "2027-01-15"]
    page.get_by_label("Game").select_option("blackjack-classic")
    page.get_by_label("Split by").select_option("day")
    click(page, "button", "Analyse")
    assert page.locator(".picture:visible").count() == 0
    for fold in page.locator("summary").all():
        fold.click()
    assert "from 2026-12-17T00:00:00.000Z and before 2027-01-16T00:00:00.000Z" in text(page)
    picture = page.locator(".picture > img").last
    assert "Band that luck explains" in picture.get_attribute("alt")
    assert picture.evaluate("e => e.naturalWidth") > 0  # the page's policy lets it load
    with world.served.http("regulator") as http:
        terms = {"game": "blackjack-classic", "since": "2026-12-17T00:00Z"}
        answer = http.get("/v1/monitor", params=terms).json()
    assert text(page, "#result .banner").startswith(answer["verdict"].upper())
    assert f"Rounds {answer['groups'][0]['rounds']} " in text(page)
    assert page.goto("/monitor?first=2027-01-02&last=2027-01-01").status == 400
    assert "cannot come before" in text(page, "[role=alert]")


def test_monitoring_shows_its_work_then_a_row_a_game_and_prints_its_details(
    visit, world, monkeypatch
):
    service, released = world.served.service, threading.Event()

    async def held(question, analyse=service.monitoring):
        await asyncio.to_thread(released.wait)
        return await analyse(question)

    monkeypatch.setattr(service, "monitoring", held)
    page = visit("regulator", "/monitor")
    try:
        with page.expect_navigation(wait_until="commit"):
            page.get_by_role("button", name="Analyse").click()
        assert "being replayed and analysed" in text(page, ".working:visible")
        assert page.locator("form.filters button:visible").is_disabled()
    finally:
        released.set()
    page.wait_for_load_state()
    assert page.locator(".working").is_hidden()
    assert page.locator("form.filters button:visible").is_enabled()
    rows = page.locator("#result tbody tr:visible").all_inner_texts()
    assert [row.split("\t")[0] for row in rows] == ["blackjack-classic in EUR", "mega-jack in EUR"]
    assert all(row.split("\t")[1] in ("pass", "fail", "insufficient") for row in rows)
    printed = " ".join(each.extract_text() for each in PdfReader(io.BytesIO(page.pdf())).pages)
    assert "blackjack-classic in EUR: RTP so far" in " ".join(printed.split())


def test_an_analysis_that_fails_gives_no_verdict(world, monkeypatch):
    async def fail(_question):
        raise OSError("/srv/private")

    monkeypatch.setattr(world.served.service, "monitoring", fail)
    with world.served.http("regulator") as http:
        html = http.get("/monitor?game=mega-jack").text
    assert ("there is no verdict" in html, "private" in html) == (True, False)


def test_the_log_names_overdue_rounds_to_regulators_only(visit, world, monkeypatch):
    regulator, operator = visit("regulator", "/log"), visit("operator")
    assert "Dealing running" in text(regulator)
    assert "its signature holds Overdue rounds 0" in text(regulator)
    assert world.served.root_key.strip() in text(regulator)
    late = world.rounds.open.round_id
    monkeypatch.setattr("engine.store.reading.Reader.overdue", lambda _log, _now: [late])
    monkeypatch.setattr(
        world.served.service.dealer_queue.admission, "closed_because", "<b>Disk full."
    )
    for page in (regulator, operator):
        page.goto("/log")
        assert "Overdue rounds 1" in text(page)
        assert "<b>Disk full." in text(page, "[role=alert]")
        assert "passed" not in text(page)
        assert (late in page.content()) == (page is regulator)


def test_the_verifier_is_public_and_can_be_saved(visit, world):
    visit(None, "/verifier")
    with world.served.http() as http:
        shown, saved = http.get("/verifier"), http.get("/verifier?download=1")
    assert shown.headers["content-security-policy"].endswith("frame-ancestors 'none'")
    assert "content-disposition" not in shown.headers
    assert saved.headers["content-disposition"].startswith("attachment")
    assert saved.text == shown.text


def test_pages_offer_to_save_the_verifier(visit, world):
    page = visit("regulator")
    for path in ("/", "/sign-in", f"/rounds/{world.rounds.split.round_id}", "/verifier"):
        page.goto(path)
        with page.expect_download() as download:
            page.get_by_role("link", name=re.compile("^save", re.IGNORECASE)).click()
        assert download.value.suggested_filename == "cutcard-verifier.html"
        assert download.value.path().read_text() == verifier_page()


def test_no_page_is_wider_than_a_phone(visit, world):
    page = visit("regulator", viewport={"width": 375, "height": 700})
    names = ("split", "poker", "open", "hostile", "swapped", "unreadable")
    paths = [f"/rounds/{getattr(world.rounds, name).round_id}" for name in names]
    paths += ["/", "/sign-in", "/rounds", "/games", "/games/blackjack-classic", "/log", "/nowhere"]
    paths += ["/monitor?game=blackjack-classic&split=channel", f"/rounds?zone={'W' * 99}"]
    for path in paths:
        assert page.goto(path).status < 500
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, path
