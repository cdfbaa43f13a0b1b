"""The verifier page, on one log that holds two versions of a family and of records."""

import pytest
from msgspec.structs import replace

from audit.service.verifier import page as verifier
from engine.ledger import records
from tests.audit.service.verifier.bundles import Forger, bundle_of
from tests.audit.service.verifier.comparing import verdicts
from tests.support.games import game_with
from tests.support.next_version import add_next_version, play_both_versions, with_next_version


@pytest.fixture
def replies(casino, monkeypatch):
    add_next_version(monkeypatch)
    return play_both_versions(casino)


@pytest.fixture
def next_page(page, monkeypatch, tmp_path):
    script = with_next_version(verifier._script())
    monkeypatch.setattr(verifier, "_script", lambda: script)
    monkeypatch.setattr(verifier, "verifier_policy", verifier.verifier_policy.__wrapped__)
    (path := tmp_path / "next.html").write_text(verifier.verifier_page.__wrapped__(), "utf-8")
    page.goto(path.as_uri())
    return page


def test_a_page_that_knows_both_versions_passes_both(next_page, casino, replies):
    bundles = [bundle_of(casino, reply) for reply in replies]
    assert verdicts(next_page, casino, bundles) == ["pass", "pass"]


def test_a_page_that_knows_only_the_first_cannot_tell_about_the_second(tab, casino, replies):
    bundles = [bundle_of(casino, reply) for reply in replies]
    assert verdicts(tab, casino, bundles) == ["pass", "cannot tell"]


def test_the_page_passes_real_rounds_of_version_2_of_blackjack(tab, casino):
    changes = {"decks": "infinite", "surrender": "early", "dealer_22_pushes": True}
    casino.game = game_with("blackjack-classic", **changes)
    casino.dealer.offer(casino.game)
    replies = [casino.play(hands=3), casino.finish(casino.awaiting("surrender", hands=3))]
    assert verdicts(tab, casino, [bundle_of(casino, reply) for reply in replies]) == ["pass"] * 2


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_record_in_the_wrong_version_fails(next_page, casino, replies, monkeypatch, version):
    forger, steps = Forger(casino), casino.records(replies[-1])
    other_rules = casino.records(replies[0])[0].rules_digest.encode(), b'"blackjack"'
    forger.context = [each for each in forger.context if not any(map(each.body.count, other_rules))]
    assert verdicts(next_page, casino, [forger.of_steps(steps)]) == ["pass"]
    monkeypatch.setattr(records, "lowest_version", lambda _record: 1)
    steps = [replace(step, v=version) for step in steps]
    assert verdicts(next_page, casino, [forger.of_steps(steps)]) == ["fail"]
