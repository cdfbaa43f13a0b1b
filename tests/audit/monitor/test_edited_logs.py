"""Edits by the database's owner, who has no key. The command and the console must show each."""

import re

import pytest
from msgspec.structs import replace

from engine.games.events import Settled, Staked
from engine.ledger import records
from engine.ledger.merkle import leaf_hash
from engine.ledger.notes import verifier_key
from engine.ledger.signing import Signer
from tests.audit.service.harness import quick_analyses, sign_in
from tests.support.forgery import erase
from tests.support.monitored_logs import QUICK_BLACKJACK, deal_rounds
from tests.support.poor_players import chase_royals, mimic
from tests.support.postgres import on_postgresql
from tests.support.serving import serving

pytestmark = pytest.mark.slow

PERIOD = ("--since", "2027-01-01")


@pytest.fixture
def winner(poker):
    """A winning round, among others."""
    deal_rounds(poker, 5, chase_royals)
    while not (reply := poker.play()).paid:
        pass
    deal_rounds(poker, 5, chase_royals)
    return reply


def console_page(casino):
    with quick_analyses(), serving(casino) as served, served.http() as http:
        sign_in(http, served.tokens["regulator"])
        page = http.get("/monitor", params={"first": "2027-01-01"})
    assert page.status_code == 200
    return page.text


def banner_of(page):
    return re.search(r'class="banner[^>]*>(\w+)', page)[1]


def edit(statement):
    return lambda casino, reply: casino.sql(f"{statement} WHERE round_id = :id", id=reply.round_id)


def rewrite(change, with_leaves=False):
    """Changes a round's records, and mends its chain and its row, but cannot sign it again."""

    def rewrite(casino, reply):
        previous, where = None, "WHERE round_id = :id AND seq = :seq"
        steps = [*map(change, casino.records(reply))]
        for step in steps:
            body = records.encode(replace(step, prev=previous))
            previous, at = leaf_hash(body).hex(), {"id": reply.round_id, "seq": step.seq}
            casino.sql(f"UPDATE records SET body = :body {where}", body=body, **at)
            if with_leaves:
                leaf = f"WHERE record_id = (SELECT id FROM records {where})"
                casino.sql(f"UPDATE leaves SET hash = :hash {leaf}", hash=leaf_hash(body), **at)
        opened, close = steps[0], steps[-1]
        row = f"staked = {close.staked}, paid = {close.paid}, mode = '{opened.mode}'"
        edit(f"UPDATE rounds SET {row}, opened_at = {opened.time}")(casino, reply)

    return rewrite


def scaled(part):
    """A record or an event with every amount ten times as large."""
    names = {"staked", "paid", "amount"} & set(part.__struct_fields__)
    changes = {name: 10 * getattr(part, name) for name in names}
    if isinstance(part, records.Open):
        changes["bet"] = {**part.bet, "coin": 10 * part.bet["coin"]}
    elif isinstance(part, records.RoundRecord):
        shown = (
            scaled(each) if isinstance(each, Staked | Settled) else each for each in part.shown
        )
        changes["shown"] = tuple(shown)
    return replace(part, **changes)


def opened_with(**changes):
    return lambda step: replace(step, **changes) if isinstance(step, records.Open) else step


EDITS = {
    "void": edit("UPDATE rounds SET status = 'void'"),
    "demo": edit("UPDATE rounds SET mode = 'demo'"),
    "game": edit("UPDATE rounds SET game = 'deuces-wild'"),
    "currency": edit("UPDATE rounds SET currency = 'JPY'"),
    "digest": edit(f"UPDATE rounds SET rules_digest = '{'0' * 64}'"),
    "time": edit("UPDATE rounds SET opened_at = 0"),
    "no row": edit("DELETE FROM rounds"),
    "no records": edit("DELETE FROM records"),
    "refiled": edit("UPDATE records SET round_id = 'elsewhere'"),
    "no close": lambda casino, reply: casino.sql(
        "DELETE FROM records WHERE round_id = :id AND type = 'close'", id=reply.round_id
    ),
    "scaled": rewrite(scaled),
    "scaled, with leaves": rewrite(scaled, with_leaves=True),
    "demo in the records": rewrite(opened_with(mode="demo")),
    "backdated, with leaves": rewrite(opened_with(time=0), with_leaves=True),
}


@pytest.mark.parametrize("is_checkpointed", [True, False])
@pytest.mark.parametrize("name", EDITS)
def test_an_edited_round_fails_and_is_named(audit, poker, winner, name, is_checkpointed):
    if is_checkpointed:
        poker.dealer.checkpoint()
    EDITS[name](poker, winner)
    run = audit("monitor", "mega-jack", *PERIOD, "--json")
    assert (run.code, winner.round_id in run.json["conclusion"]) == (1, True)
    if is_checkpointed:
        page = console_page(poker)
        assert banner_of(page) == "FAIL"
        assert set(re.findall(r'href="/rounds/(\w+)"', page)) == {winner.round_id}


def test_an_honest_log_says_what_was_checked(audit, poker, winner):
    poker.dealer.checkpoint()
    [(signed,)] = poker.sql("SELECT count(*) FROM records")
    poker.play(), poker.play(mode="demo"), poker.open()
    root_key = poker.home.root_key.read_text().strip()
    assert audit("monitor", "--json").json["log"] == {
        "root_key": root_key,
        "records": signed + 9,
        "signed_size": signed,
        "findings": [],
    }
    assert "No valid checkpoint covers 9 records" in audit("monitor").text
    page = console_page(poker)
    assert (banner_of(page), root_key in page) == ("INSUFFICIENT", True)
    assert 'href="/rounds/' not in page


@on_postgresql
def test_an_edit_is_found_on_postgresql(audit, poker, winner):
    poker.dealer.checkpoint()
    assert audit("monitor").code == 3
    EDITS["scaled, with leaves"](poker, winner)
    run = audit("monitor", "--json")
    assert (run.code, winner.round_id in run.json["conclusion"]) == (1, True)


def test_a_round_that_is_erased_with_its_row_fails_by_its_place(audit, poker, winner):
    poker.dealer.checkpoint()
    place = "SELECT min(position) FROM leaves JOIN records ON id = record_id WHERE round_id = :id"
    [(first,)] = poker.sql(place, id=winner.round_id)
    erase(poker, winner)
    sentence = f"4 records have been deleted from the log, starting at record {first}."
    run = audit("monitor", "--json")
    assert (run.code, run.json["conclusion"]) == (1, sentence)
    assert banner_of(console_page(poker)) == "FAIL"

    poker.sql("DELETE FROM leaves WHERE record_id NOT IN (SELECT id FROM records)")
    poker.sql("DELETE FROM checkpoints")
    run = audit("monitor", "--json")
    assert (run.code, "do not match the checkpoint that was signed" in run.json["conclusion"]) == (
        1,
        True,
    )


def test_a_round_that_is_erased_while_it_waits_for_a_checkpoint_fails(audit, poker, winner):
    erase(poker, winner)
    run = audit("monitor")
    assert (run.code, "4 cannot be found" in run.text) == (1, True)


def test_real_rounds_are_judged_though_every_row_says_demo(audit, poker, winner):
    poker.sql("UPDATE rounds SET mode = 'demo'")
    run = audit("monitor", "--json")
    assert (run.code, run.json["mode"]) == (1, "real")


def test_edited_rules_fail_their_game_and_the_others_are_shown(audit, poker, winner):
    name = f"rules/{poker.game.digest.hex()}"
    poker.game = QUICK_BLACKJACK
    poker.dealer.offer(poker.game)
    deal_rounds(poker, 7, mimic)
    poker.dealer.checkpoint()
    [(body,)] = poker.sql("SELECT body FROM records WHERE name = :name", name=name)
    body = body.replace(b"4000", b"3000")
    poker.sql("UPDATE records SET body = :body WHERE name = :name", body=body, name=name)
    run = audit("monitor", "--json")
    groups = [(each["game"], each["verdict"], each["rounds"]) for each in run.json["groups"]]
    assert run.code == 1
    assert groups == [("blackjack-classic", "insufficient", 7), ("mega-jack", "fail", 0)]
    page = console_page(poker)
    assert banner_of(page) == "FAIL"
    assert "mega-jack: The rules of this version of the game cannot be used" in page
    assert "blackjack-classic in EUR" in page


def test_the_root_key_comes_from_outside_the_database(audit, poker, winner, saved):
    own = saved(poker.home.root_key.read_text(), "own.pub")
    other = saved(verifier_key("cutcard-root", Signer(bytes(32)).public_key), "other.pub")
    poker.home.root_key.unlink()
    findings = [
        [(each["check"], each["verdict"]) for each in run.json["log"]["findings"]]
        for run in (
            audit("monitor", "--json", *key) for key in (["--key", own], ["--key", other], [])
        )
    ]
    assert findings == [[], [("keys", "fail")], [("root key", "insufficient")]]
