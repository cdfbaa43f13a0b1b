from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace

from engine.catalog.files import load_game, with_changes
from engine.dealer.requests import Act, DealRound, Reply, Resume
from engine.errors import ConflictError, IllegalActionError, InputError
from engine.ledger.records import type_of
from engine.ledger.signing import check_receipt
from engine.store.tables import metadata
from tests.support.postgres import on_both_databases

pytestmark = on_both_databases

MINUTE, DAY = 60_000, 86_400_000


def types(casino, reply):
    return [type_of(record) for record in casino.records(reply)]


def test_a_round_is_opened_blind_then_dealt_then_closed_with_its_last_action(casino):
    dealt = casino.awaiting("stand")
    closed = casino.act(dealt, "stand")
    assert types(casino, closed) == ["open", "deal", "action", "close"]
    assert [entry.signature is not None for entry in closed.entries] == [False, True]
    assert (closed.status, closed.turn) == ("closed", None)
    for reply in (dealt, closed):
        check_receipt(casino.signer("receipt").public_key, reply.entries[-1])
    assert casino.open().hands == ()


def test_the_seed_and_the_hole_card_are_nowhere_in_the_clear_until_the_close(casino):
    dealt = casino.awaiting("stand")
    stored = b"".join(file.read_bytes() for file in casino.home.folder.glob("log.sqlite3*"))
    for table in metadata.tables:
        for row in casino.sql(f"SELECT * FROM {table}"):
            stored += b"".join(each if type(each) is bytes else str(each).encode() for each in row)
    close = casino.records(casino.act(dealt, "stand"))[-1]
    assert close.server_seed.encode() not in stored
    assert bytes.fromhex(close.server_seed) not in stored
    assert dealt.round_id.encode() in stored
    assert dealt.hands[0].cards[1] == "??"
    assert close.shown[0].by == "dealer"
    assert casino.sql("SELECT * FROM sealed_seeds") == []


def test_each_request_repeated_later_gets_its_stored_answer(casino):
    while True:
        request = casino.open_request()
        opened = casino.dealer.ask(request)
        if (dealt := casino.deal(opened)).turn and "hit" in dealt.turn.actions:
            break
    hit = casino.act(dealt, "hit")
    casino.finish(hit)
    logged = casino.records(opened)
    casino.restart()
    assert casino.dealer.ask(request) == opened
    assert casino.deal(opened) == dealt
    assert casino.act(dealt, "hit") == hit
    assert casino.records(opened) == logged


def test_a_different_request_for_the_same_step_is_a_conflict(casino):
    request = casino.open_request()
    casino.dealer.ask(request)
    with pytest.raises(ConflictError, match="other terms"):
        casino.dealer.ask(replace(request, bet={"seats": [200]}))
    dealt = casino.awaiting("hit")
    casino.act(dealt, "stand")
    with pytest.raises(ConflictError, match="is closed"):
        casino.act(dealt, "hit")


def test_refusals_change_nothing(casino):
    opened, dealt = casino.open(), casino.awaiting("stand")
    before = casino.sql("SELECT * FROM records")
    refusals = [
        (DealRound(opened.round_id, "00" * 32), InputError, "does not match the commitment"),
        (DealRound(opened.round_id, "zz"), InputError, "64 lower-case hex"),
        (Act(opened.round_id, 1, "hit"), ConflictError, "not been dealt"),
        (Act(dealt.round_id, 7, "stand"), ConflictError, "at step 2, not 7"),
        (Act(dealt.round_id, 2, "surrender"), IllegalActionError, "not allowed"),
        (Resume("00" * 16), InputError, "no round"),
        (casino.open_request(amount=101), InputError, "multiple of 2"),
        (casino.open_request(player="two\nlines"), InputError, "printable"),
        (casino.open_request(player="half \ud83c"), InputError, "Unicode"),
        (replace(casino.open_request(), rules_digest="00" * 32), InputError, "No rules"),
    ]
    for request, kind, message in refusals:
        with pytest.raises(kind, match=message):
            casino.dealer.ask(request)
    assert casino.sql("SELECT * FROM records") == before


def test_a_refusal_in_a_batch_leaves_the_other_requests_standing(casino):
    requests = [casino.open_request(), casino.open_request(amount=3), casino.open_request()]
    answers = casino.dealer.ask_all([*requests, requests[0]])
    assert [type(answer) for answer in answers] == [Reply, InputError, Reply, Reply]
    assert answers[3] == answers[0]
    assert casino.sql("SELECT count(*) FROM rounds") == [(2,)]


def test_of_two_racing_actions_exactly_one_is_taken(casino):
    for _ in range(10):
        dealt = casino.awaiting("double")
        requests = [[Act(dealt.round_id, 2, action)] for action in ("stand", "double")]
        with ThreadPoolExecutor(2) as threads:
            answers = [answer for (answer,) in threads.map(casino.dealer.ask_all, requests)]
        assert {type(answer) for answer in answers} == {Reply, ConflictError}


def test_a_round_resumes_on_the_same_cards_under_the_rules_it_was_opened_with(casino):
    dealt = casino.awaiting("double")
    casino.game = with_changes(casino.game, {"decks": 1})
    casino.restart()
    resumed = casino.resume(dealt)
    assert (resumed.hands, resumed.turn) == (dealt.hands, dealt.turn)
    assert casino.replay(casino.act(resumed, "double")).verdict == "pass"


def test_an_undealt_round_is_voided_at_its_deadline_and_never_sooner(casino):
    opened = casino.open()
    casino.now += 5 * MINUTE - 1
    assert casino.dealer.expire_overdue() == 0
    casino.now += 1
    assert casino.dealer.expire_overdue() == 1
    result = casino.replay(opened)
    assert (result.verdict, result.status, result.staked_and_paid) == ("pass", "void", (100, 100))


def test_a_late_seed_meets_a_void_whatever_the_cards(casino):
    opened = casino.open()
    casino.now += 5 * MINUTE
    with pytest.raises(ConflictError, match="is void"):
        casino.deal(opened)
    assert types(casino, opened) == ["open", "void"]


@pytest.mark.parametrize(
    ("game", "offered", "forced"),
    [
        ("blackjack-classic", "insure", {"decline", "stand"}),
        ("mega-jack", "hold:1", {"hold:12345"}),
    ],
)
def test_a_dealt_round_is_finished_by_the_timeout_and_never_voided(casino, game, offered, forced):
    casino.game = load_game(game)
    casino.restart()
    dealt = casino.awaiting(offered)
    casino.now += 30 * DAY - 1
    assert casino.dealer.expire_overdue() == 0
    casino.now += 1
    assert casino.dealer.expire_overdue() == 1
    actions = casino.records(dealt)[2:-1]
    assert {action.by for action in actions} == {"timeout"}
    assert {action.action for action in actions} <= forced
    assert (casino.replay(dealt).verdict, casino.replay(dealt).status) == ("pass", "closed")


def test_a_clock_set_back_does_not_reorder_a_round(casino):
    dealt = casino.awaiting("stand")
    casino.now -= DAY
    assert casino.replay(casino.act(dealt, "stand")).verdict == "pass"
