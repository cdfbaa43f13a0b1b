"""What the console's pages are made from, without a browser."""

import mimetypes
from importlib.resources import files
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from markupsafe import Markup

from audit.render.figures import timestamp
from audit.service.console.code_spans import with_code, with_commands
from audit.service.console.faces import face_of
from audit.service.console.forms import Form
from audit.service.console.start import id_in
from audit.service.console.story import hands_after
from audit.service.console.zones import in_zone, zone_names
from engine.cards import CARD_NAMES
from tests.support.dealing import Casino
from tests.support.serving import serving

pytestmark = pytest.mark.slow

ID = "0123456789abcdef0123456789abcdef"
BERLIN = ZoneInfo("Europe/Berlin")


@pytest.mark.parametrize(
    "pasted",
    [
        f" {ID.upper()}\n",
        f"{ID[:16]}\u200b \xa0{ID[16:]}",
        f'"{ID}".',
        f"{ID[:8]}-{ID[8:]}",
        f"https://cutcard.example.com/rounds/{ID}?zone=UTC#step-2",
        f"https://cutcard.example.com/v1/rounds/{ID}/bundle",
        f"https://cutcard.example.com/sign-in?next=%2Frounds%2F{ID}",
        f"round-{ID}.json",
        f"audit replay {ID}",
        f"me@lab:~/abc$ audit replay '{ID}' --json",
        f"`audit replay {ID}`.",
        f"\u201caudit replay {ID}\u201d",
        f"% .venv/bin/audit replay --json {ID} --key=root.pub",
        f'PS C:\\lab> audit.exe replay --key "my keys\\abc" "{ID}"',
        f"audit replay --receipt round-abc.json \\\n  --server https://example.com {ID}",
        f"audit replay round-{ID}.json --key root.pub",
    ],
)
def test_an_id_is_found_in_what_was_pasted(pasted):
    assert id_in(pasted) == ID


@pytest.mark.parametrize("pasted", ["", "abcxyz", "/rounds/abcxyz", f"{ID[:9]}O{ID[10:]}"])
def test_a_mistyped_id_is_not_cut_down_to_a_prefix(pasted):
    assert id_in(pasted) == pasted


def test_an_options_value_is_not_taken_for_the_id():
    assert id_in("audit replay --key abc") == ""


def test_backticks_mark_code_and_nothing_else_becomes_markup():
    assert with_code("`a<b` is <i>, ` alone") == "<code>a&lt;b</code> is &lt;i&gt;, ` alone"
    assert with_code(Markup('<p title="`a`">`b`</p>')) == '<p title="`a`"><code>b</code></p>'
    assert with_commands("`p1`: run `audit rounds`") == "`p1`: run <kbd>audit rounds</kbd>"


def test_static_files_keep_their_media_types_whatever_the_system_says(casino, monkeypatch):
    wanted = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
    mimetypes.init()
    for suffix in wanted:  # as a Windows registry may have it
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    assert mimetypes.guess_type("a.js")[0] == "text/plain"
    folder = Path(files("audit.service.console")) / "static"
    with serving(casino) as served, served.http() as http:
        for path in folder.rglob("*.*"):
            response = http.get(f"/static/{path.relative_to(folder).as_posix()}")
            assert response.headers["Content-Type"].split(";")[0] == wanted[path.suffix]
        assert http.get("/static/none.js").headers["Content-Type"].startswith("text/html")


@pytest.mark.parametrize(
    ("typed", "start", "end", "note"),
    [
        ("2026-07-01", "2026-06-30T22:00", "2026-06-30T22:00", None),
        ("2026-10-25T02:30", "2026-10-25T00:30", "2026-10-25T01:30", "showed 02:30 twice"),
        ("2026-10-25T03:00", "2026-10-25T02:00", "2026-10-25T02:00", None),
        ("2026-03-29 02:30", "2026-03-29T00:30", "2026-03-29T01:30", "skipped 02:30"),
    ],
)
def test_a_clock_change_widens_the_period_and_says_so(typed, start, end, note):
    for is_end, expected in ((False, start), (True, end)):
        form = Form({"at": typed}, {})
        assert timestamp(form.local_time("at", BERLIN, is_end)) == f"{expected}:00.000Z"
        assert [note in each for each in form.notes] == ([True] if note else [])


@pytest.mark.parametrize(
    "typed", ["2026-02-30", "2026-01-01T10:00+05:00", "0001-01-01", "9999-12-31", "2026-W01-1"]
)
def test_what_is_no_local_time_is_refused(typed):
    form = Form({"at": typed}, {})
    assert form.local_time("at", BERLIN, is_end=False) is None
    assert typed in form.problems["at"]


def test_every_zone_on_offer_can_be_used():
    assert all(in_zone(0, ZoneInfo(name)).offset.startswith("UTC") for name in zone_names())
    assert in_zone(1_800_000_000_000, ZoneInfo("America/St_Johns"))[1:3] == (
        "04:30:00",
        "UTC-03:30",
    )


def test_every_card_has_a_face_of_its_own():
    faces = [*map(face_of, CARD_NAMES)]
    assert len({each.label for each in faces}) == len({each[2:] for each in faces}) == 53
    assert face_of("Td") == ("suit-d", "ten of diamonds", "10", "♦")
    assert face_of("Qc") == ("suit-c", "queen of clubs", "Q", "♣")


@pytest.mark.parametrize("game", ["blackjack-classic", "blackjack-3-hand"])
def test_the_logged_events_lay_out_the_table_that_the_engine_shows(home, game):
    casino = Casino(home, game)
    for action in ("split", "split", "insure", "double", "hit"):
        reply = casino.finish(casino.act(casino.awaiting(action, hands=3), action))
        steps, events = casino.replay(reply).steps[1:], []
        for step in steps:
            events += step.events
            if step.state.turn or step is steps[-1]:
                laid, shown = (
                    {hand.place: (hand.cards, hand.stake) for hand in hands}
                    for hands in (hands_after(events), step.state.view())
                )
                assert laid == shown
    casino.dealer.database.close()


def test_a_damaged_listing_or_checkpoint_is_shown_as_such(casino):
    damaged, sound = casino.play(), casino.play()
    casino.dealer.checkpoint()
    casino.sql("UPDATE rounds SET staked = 'lots' WHERE round_id = :id", id=damaged.round_id)
    with serving(casino) as served, served.http("regulator") as http:
        listing = http.get("/rounds").text
        assert "damaged listing" in listing
        assert sound.round_id in listing
        replayed = http.get(f"/rounds/{damaged.round_id}").text
        assert ("<strong>FAIL</strong>" in replayed, "lots" in replayed) == (True, True)
        casino.sql("UPDATE checkpoints SET note = 'x' || note")
        state = http.get("/log").text
        assert "was not signed by a checkpoint key" in state
        assert "signature holds" not in state
