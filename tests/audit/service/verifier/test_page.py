"""The verifier page as a reader meets it."""

import re

import pytest
from msgspec.structs import replace

from audit.service.verifier.page import verifier_page, verifier_policy
from engine.games.events import Dealt
from tests.audit.service.verifier.bundles import HOSTILE, Forger, bundle_of, key_of


def paste_and_verify(tab, bundle, key):
    tab.get_by_label("Bundle", exact=True).fill(bundle)
    tab.get_by_label("Root key", exact=True).fill(key)
    for _stop in ("Choose a key", "Verify"):
        tab.keyboard.press("Tab")
    tab.keyboard.press("Enter")
    return shown_verdict(tab)


def shown_verdict(tab):
    return tab.locator("#verdict h2").inner_text()


def choose(tab, field, name, content):
    file = {"name": f"<b>{name}", "mimeType": "text/plain", "buffer": content}
    tab.locator(f"#{field} input").set_input_files(file)
    tab.locator(f"#{field} .source", has_text=file["name"]).wait_for()


def test_a_pass_shows_the_cards_and_its_limits_and_text_stays_text(tab, sample):
    bundle, key = sample
    assert paste_and_verify(tab, f"\N{BOM} {bundle}", f" {key[:30]}\n{key[30:]} ") == "Pass"
    assert tab.evaluate("document.activeElement.id") == "verdict"
    assert "as the rules require" in tab.locator("#verdict").inner_text()
    assert "audit log verify" in tab.locator("#verdict + #limits").inner_text()
    logged, derived = (
        tab.locator(f"#cards td:nth-child({column}) .card").all_inner_texts() for column in (2, 3)
    )
    assert len(logged) >= 4
    assert logged == derived
    spelt_out = HOSTILE.replace("\N{RIGHT-TO-LEFT OVERRIDE}", r"\u{202e}")
    assert spelt_out in tab.locator("#round").inner_text()
    assert tab.locator("img").count() == 0

    tab.get_by_label("Root key", exact=True).press("x")
    assert tab.locator("#verdict *, #details *").count() == 0


def test_a_failure_marks_the_card_and_fits_a_phone(tab, casino_for):
    casino = casino_for("mega-jack")
    steps = casino.records(casino.play(hands=10, player="w" * 128))
    stake, dealt = steps[1].shown
    shown = stake, replace(dealt, cards=f"Jk{dealt.cards[2:]}"), Dealt(HOSTILE * 9, HOSTILE)
    bundle = Forger(casino).of_change(steps, 1, shown=shown)
    tab.set_viewport_size({"width": 320, "height": 640})
    assert paste_and_verify(tab, bundle, key_of(casino)) == "Fail"
    assert tab.locator("#cards tbody tr").first.locator(".card.differs").count() == 2
    assert tab.locator("img").count() == 0
    assert tab.evaluate("document.documentElement.scrollWidth") == 320


def test_files_are_read_as_shells_write_them(tab, sample):
    bundle, key = (text.replace("\n", "\r\n") for text in sample)
    for bundles, keys in (("utf-8-sig", "utf-16"), ("utf-16-le", "utf-16-be")):
        choose(tab, "bundle", bundles, bundle.encode(bundles))
        choose(tab, "root-key", keys, key.encode(keys))
        assert shown_verdict(tab) == "Pass"
    choose(tab, "bundle", "picture", b"\x89PNG")
    tab.get_by_text("it is not text").wait_for()
    assert tab.locator("#verdict *").count() == 0


def test_files_can_be_dropped(tab, sample):
    script = """(text) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], "dropped"));
        return transfer;
    }"""
    tab.reload()
    for target, text in zip(("h1", "#key-text"), sample, strict=True):
        tab.dispatch_event(target, "drop", {"dataTransfer": tab.evaluate_handle(script, text)})
    assert shown_verdict(tab) == "Pass"


def test_a_copy_of_the_live_page_works_and_forgets_its_verdict(tab, page, sample, tmp_path):
    assert paste_and_verify(tab, *sample) == "Pass"
    saved, copy = tab.content(), tmp_path / "saved.html"
    copy.write_text(saved, encoding="utf-8", newline="\r\n")
    page.goto(copy.as_uri())
    assert page.locator("#verdict *").count() == 0
    assert page.get_by_text("script is not running").is_hidden()
    assert page.get_by_text("Save the verifier").is_hidden()
    assert paste_and_verify(page, *sample) == "Pass"

    copy.write_text(saved.replace('"use strict"', '"edited"'), encoding="utf-8")
    page.reload()
    assert page.get_by_text("script is not running").is_visible()
    assert page.locator("#verdict").is_hidden()


@pytest.mark.parametrize(
    ("defect", "reason"),
    [
        ("delete Crypto.prototype.subtle", "no WebCrypto"),
        ("crypto.subtle.importKey = () => Promise.reject(new Error())", "cannot check Ed25519"),
        ("crypto.subtle.verify = async () => true", "wrong answer"),
    ],
)
def test_an_unfit_browser_cannot_tell(tab, sample, defect, reason, request):
    request.addfinalizer(tab.reload)
    tab.evaluate(f"() => {{ {defect} }}")
    assert paste_and_verify(tab, *sample) == "Cannot tell"
    assert reason in tab.locator("#verdict").inner_text()


def test_the_page_carries_its_policy_and_names_no_other_host():
    policy = verifier_policy()
    assert policy.startswith("default-src 'none'; script-src 'sha256-")
    assert "unsafe" not in policy
    assert f'content="{policy}"' in verifier_page()
    assert not re.search(r"https?://|\b(src|href)=", verifier_page())


def test_a_pass_says_so_if_the_operator_made_both_seeds(tab, casino):
    for maker in ("player", "operator"):
        opened = casino.dealer.ask(replace(casino.open_request(), client_seed_by=maker))
        bundle = bundle_of(casino, casino.finish(casino.deal(opened)))
        assert paste_and_verify(tab, bundle, key_of(casino)) == "Pass"
        assert ("made both seeds" in tab.locator("#verdict").inner_text()) == (maker == "operator")
