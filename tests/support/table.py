"""A tester at the browser's test table, with cards that the test chooses."""

import re
from contextlib import contextmanager

import pytest
from fastapi.staticfiles import StaticFiles

from audit.service.callers import COOKIE
from audit.service.settings import Settings
from engine.catalog.files import game_text
from engine.ledger import records
from engine.money import format_money
from rng import commitments
from rng.seeds import round_chance
from tests.support.dealing import Casino
from tests.support.serving import serving

expect = pytest.importorskip(
    "playwright.sync_api", reason="no Playwright; install the browser extra"
).expect

# Games that differ from the shipped three in every way that the page must follow.
_ODD_GAMES = {
    "yen-blackjack": (
        "blackjack-classic",
        {"decks": 1, "max_split_hands": 4, "peek": '"ace-and-ten"', "surrender": '"late"'}
        | {"blackjack_pays": '"6:5"'},
        'currency = "JPY"\nmin_bet = 95\nmax_bet = 1205\nplay_deadline_seconds = 600',
    ),
    "early-blackjack": ("blackjack-classic", {"surrender": '"early"'}, ""),
    "dinar-joker": (
        "double-joker",
        {"min_hold": 1, "max_hold": 3, "hands": [3, 100], "royal_flush": [*range(800, 20001, 800)]},
        'currency = "KWD"\nmin_bet = 250\nmax_bet = 1000000000000',
    ),
}
# The page's clock moves only when a test moves it, so no test depends on the machine's speed.
_RIG = """
window.clock = 0;
performance.now = () => window.clock;
Object.defineProperty(Event.prototype, "timeStamp", { get: () => window.clock });
crypto.getRandomValues = (bytes) => (bytes.set(window.nextSeed), bytes);
addEventListener("securitypolicyviolation", (it) => console.error("CSP", it.violatedDirective));
"""
_IDLE = "#table[aria-busy=false] #balance[aria-busy=false]"
_COVERED = """all => all.filter((it) => {
  const { left, right, top, bottom } = it.getBoundingClientRect();
  const isAt = (y) => it.contains(document.elementFromPoint((left + right) / 2, y));
  return !(isAt(top + 2) && isAt(bottom - 2));
}).map((it) => it.outerHTML)"""


def _odd_game_file(folder, game_id):
    base, rules, table = _ODD_GAMES[game_id]
    text = re.split(r"\[table\]|\[\[assumptions\]\]", game_text(base))[0]
    text = re.sub(r"(?m)^hands = .*\n", "", text).replace("max_hold =", "hands = 0\nmax_hold =")
    for key, value in {"id": f'"{game_id}"', "name": f'"{game_id} <b>"', **rules}.items():
        text = re.sub(rf"(?m)^{key} = .*", f"{key} = {value}", text)
    (path := folder / f"{game_id}.toml").write_text(f"{text}\n[table]\n{table}\n")
    return str(path)


def _new_profile(browser):
    context = browser.new_context()
    context.set_default_timeout(60_000)
    context.add_init_script(_RIG)
    return context


@contextmanager
def _static_files_cached():
    """Otherwise fetching the same scripts and stylesheets again is most of each test's time."""
    respond = StaticFiles.file_response

    def respond_for_the_cache(*arguments, **options):
        response = respond(*arguments, **options)
        response.headers["Cache-Control"] = "max-age=3600"
        return response

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(StaticFiles, "file_response", respond_for_the_cache)
        yield


@pytest.fixture(scope="module")
def venue(tmp_path_factory, browser):
    folder = tmp_path_factory.mktemp("table")
    casino = Casino(folder / "home")
    odd_games = (_odd_game_file(folder, each) for each in _ODD_GAMES)
    games = (*Settings().games, "blackjack-side-bets", "blackjack-6-deck", *odd_games)
    with (
        _static_files_cached(),
        serving(casino, games=games) as served,
        served.http("operator") as operator,
        _new_profile(browser) as profile,
    ):
        yield casino, served, operator, profile


@pytest.fixture
def tester(venue):
    """With a token of its own, so that no other test's rounds or stored values are its own."""
    tester = Sitting(*venue)
    yield tester
    for opened in reversed(tester.opened):
        opened.close()
    assert not tester.faults


class Sitting:
    def __init__(self, casino, served, operator, profile):
        self.casino, self.served, self.operator, self.profile = casino, served, operator, profile
        self.token, self.secret = served.service.access.create("tester", None, casino.now)
        self.opened, self.faults, self.posts = [], [], []
        self.expects_failed_requests = False
        cookie = served.service.access.sign_in(self.token, casino.now)
        profile.add_cookies([{"name": COOKIE, "value": cookie, "url": served.url}])
        self.new_tab()

    def new_profile(self):
        self.profile = _new_profile(self.profile.browser)
        self.opened.append(self.profile)
        self.new_tab()

    def new_tab(self):
        self.page = self.profile.new_page()
        self.page.on("console", self._note_message)
        self.page.on("pageerror", lambda fault: self.faults.append(fault))
        self.page.on("request", self._note_request)
        self.opened.append(self.page)

    def sit(self, game_id):
        self.game = self.served.service.games[game_id]
        self.page.goto(f"{self.served.url}/table/{game_id}")
        self.settle()

    def sign_in(self):
        self.page.get_by_label("Token").fill(self.secret)
        self.page.get_by_role("button", name="Sign in").click()
        self.settle()

    def settle(self, look_ms=1000):
        """Waits for the dealer's answer, and then looks at the table for this long."""
        self.page.locator(_IDLE).evaluate("(_, ms) => { window.clock += ms }", look_ms)

    def wait(self, ms):
        self.page.evaluate("ms => { window.clock += ms }", ms)

    @contextmanager
    def slow_network(self):
        """The dealer gets no request until the block ends, and the tester has no time to look."""
        self.page.evaluate(
            """() => {
              const send = fetch, opened = new Promise((resolve) => (window.openGate = resolve));
              window.fetch = (...request) => opened.then(() => send(...request));
            }"""
        )
        yield
        self.page.evaluate("() => openGate()")
        self.settle(look_ms=0)

    def rig(self, bet, *steps):
        """Finds seeds for which the round meets each test among the steps; the rest are actions."""
        game, origin = self.game, self.casino.dealer.register.origin
        server_seed = self.casino.random.randbytes(64)
        while True:
            self.seed = self.casino.random.randbytes(32)
            round_id = commitments.round_id(origin, commitments.client_commitment(self.seed))
            shoe = round_chance(server_seed, round_id, self.seed)
            if _goes(game.deal(game.read_bet(bet), shoe), shoe, steps):
                break
        self.casino.now += 1  # so that the rounds are listed in the order of play
        self.round_id, self.casino.entropy = round_id.hex(), lambda _size: server_seed
        self.page.evaluate("seed => { window.nextSeed = seed }", list(self.seed))

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def middle_of(self, name):
        box = self.button(name).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def click_at(self, point, count=1):
        """One click, which the browser takes for the `count`th of a double or triple click."""
        self.page.mouse.move(*point)
        self.page.mouse.down(click_count=count)
        self.page.mouse.up(click_count=count)

    def press(self, *names):
        for name in names:
            self.button(name).click()
            self.settle()

    def type(self, *keys, look_ms=1000):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle(look_ms)

    def text(self, selector):
        return self.page.locator(selector).inner_text()

    @property
    def offered(self):
        buttons = self.page.locator("#buttons > :visible:not(:disabled)")
        return buttons.evaluate_all("all => all.map((it) => it.dataset.action ?? it.id)")

    @property
    def totals(self):
        return self.text("#total-bet"), self.text("#total-win")

    @property
    def stored(self):
        """The keys that the browser keeps for this tester after the tab has closed."""
        keys = self.page.evaluate("Object.keys(localStorage)")
        return [key for key in keys if self.token.only_player in key]

    @property
    def overflow(self):
        return self.page.evaluate("document.documentElement.scrollWidth - innerWidth")

    def out_of_sight(self, selector):
        """Those of the elements that are covered, or scrolled wholly or partly out of view."""
        elements = self.page.locator(selector)
        assert elements.count()
        return elements.evaluate_all(_COVERED)

    def cards(self, selector):
        """As the log writes them."""
        faces = self.page.locator(f"{selector} .card").all_text_contents()
        letters = str.maketrans("♣♦♥♠", "cdhs")
        plain = (face.replace("10", "T").replace("Joker★", "Jk") for face in faces)
        return [face.translate(letters) or "??" for face in plain]

    def money(self, amount):
        return format_money(amount, self.game.table.currency)

    def standing(self):
        """The round as the server states it to somebody else."""
        return self.operator.post(f"/v1/rounds/{self.round_id}/resume").json()

    def logged(self):
        with self.casino.dealer.database.reading() as log:
            entries = log.entries([self.round_id]).get(self.round_id, [])
        return [records.decode(entry.body) for entry in entries]

    @property
    def actions(self):
        return [record.action for record in self.logged() if isinstance(record, records.Action)]

    def assert_totals_are_the_logs(self):
        close = self.logged()[-1]
        assert isinstance(close, records.Close)
        assert self.totals == (self.money(close.staked), self.money(close.paid))

    def _note_message(self, message):
        is_expected = self.expects_failed_requests and "Failed to load resource" in message.text
        if message.type == "error" and not is_expected:
            self.faults.append(message.text)

    def _note_request(self, request):
        if not request.url.startswith(f"{self.served.url}/"):
            self.faults.append(request.url)
        if request.method == "POST":
            self.posts.append(request.url.rpartition("/")[2])


def offers(action):
    return lambda state: state.turn is not None and action in state.turn.actions


def is_over(state):
    return state.turn is None


def _goes(state, shoe, steps):
    for step in steps:
        if not (step if callable(step) else offers(step))(state):
            return False
        if not callable(step):
            state = state.act(step, shoe)
    return True
