"""One log that holds two versions of a family and of records."""

import json
import tomllib

import pytest

from engine.catalog.files import game_text, load_game, read_game
from engine.catalog.game import game_from_document
from engine.errors import InputError
from engine.ledger import records
from tests.support.desk import open_desk
from tests.support.games import game_with
from tests.support.next_version import add_next_version, play_both_versions

desk = pytest.fixture(open_desk, name="desk")


@pytest.fixture
def next_version(monkeypatch):
    add_next_version(monkeypatch)


@pytest.mark.parametrize(
    ("game", "general_form"),
    [
        ("mega-jack", {"wild_ranks": []}),
        ("deuces-wild", {"wild_ranks": ["deuces"], "jokers": 0}),
        ("joker-poker", {"jokers": 1}),
    ],
)
def test_a_game_that_uses_nothing_new_keeps_its_version_and_digest(game, general_form):
    before, file = load_game(game), tomllib.loads(game_text(game))
    both_forms = file["rules"] | general_form
    for rules in (both_forms, {key: both_forms[key] for key in both_forms.keys() - {"wild"}}):
        after = read_game(file | {"rules": rules})
        assert (after.document["semantics"], after.digest) == (1, before.digest)


def test_only_the_records_that_need_it_have_the_newer_version(next_version, casino):
    old, new = play_both_versions(casino)
    assert [record.v for record in casino.records(old)] == [1, 1, 1, 1]
    assert [record.v for record in casino.records(new)] == [1, 3, 1, 1]


@pytest.mark.slow
def test_both_versions_replay_from_one_log(next_version, casino, desk, audit):
    for reply in play_both_versions(casino):
        assert audit("replay", reply.round_id).code == 0
        assert desk.replay(desk.export(reply.round_id)).code == 0
    for run in (desk.verify("--workers", 1), desk.verify_file(desk.export(), "--workers", 1)):
        assert (run.code, run.json["rounds"]) == (0, 2)


def test_a_round_opened_before_an_upgrade_goes_on_after_it(casino, monkeypatch):
    casino.game = load_game("mega-jack")
    casino.restart()
    dealt = casino.deal(casino.open())
    add_next_version(monkeypatch)
    casino.restart()
    assert casino.replay(casino.finish(dealt)).verdict == "pass"


def test_a_record_must_be_in_the_lowest_version_that_holds_it(next_version, casino):
    old, new = (records.encode(casino.records(each)[1]) for each in play_both_versions(casino))
    for body, version in ((old, 2), (new, 1)):
        relabelled = json.dumps(json.loads(body) | {"v": version}, separators=(",", ":"))
        with pytest.raises(records.MalformedError, match=f"not {version}"):
            records.decode(relabelled.encode())


@pytest.mark.parametrize(("changes", "semantics"), [({}, 2), ({"pays.five_aces": 80}, 1)])
def test_rules_must_be_in_the_lowest_version_that_holds_them(changes, semantics):
    document = game_with("deuces-wild", **changes).document
    assert game_from_document(document).document == document
    with pytest.raises(InputError, match=f"not {semantics}"):
        game_from_document(document | {"semantics": semantics})
