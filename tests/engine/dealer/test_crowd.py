"""The check that the fault tests rely on catches each fault that is planted for it."""

import pytest
import sqlalchemy as sa
from msgspec.structs import replace

from engine.cards import names_of
from engine.dealer.live_round import LiveRound
from engine.dealer.requests import Act
from tests.support.crowd import Crowd, broken_promises


@pytest.fixture
def crowd(casino):
    crowd = Crowd(casino.game, 12)
    crowd.play(casino.dealer)
    crowd.play(casino.dealer)
    return crowd


def test_a_commit_that_was_acknowledged_but_not_made(casino, crowd, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sa.engine.default.DefaultDialect, "do_commit", lambda *_: None)
        crowd.play(casino.dealer)
    assert "a step was lost" in broken_promises(casino, crowd.heard)


def a_hand_that_can_hit_twice(casino, crowd):
    """Any card leaves two cards of 2 to 4 below 21."""
    while True:
        for _request, reply in crowd.heard[-len(crowd.players) :]:
            turn = reply.turn
            if turn and "hit" in turn.actions and is_low(turn.cards):
                return reply
        crowd.play(casino.dealer)


def is_low(cards):
    return len(cards) == 2 and all(name[0] in "234" for name in names_of(cards))


def test_an_action_applied_twice(casino, crowd, monkeypatch):
    dealt, answer_action = a_hand_that_can_hit_twice(casino, crowd), LiveRound.answer_action

    def twice(live, request, now):
        reply = answer_action(live, request, now)
        answer_action(live, replace(request, seq=reply.next_seq), now)
        return reply

    hit = Act(dealt.round_id, dealt.next_seq, "hit")
    with monkeypatch.context() as patch:
        patch.setattr(LiveRound, "answer_action", twice)
        heard = [*crowd.heard, (hit, casino.dealer.ask(hit))]
    taken = [record.action for record in casino.records(dealt)[hit.seq :][:2]]
    assert taken == ["hit", "hit"], "the fault was not planted"
    assert broken_promises(casino, heard) == {"a step was added"}


def test_a_round_that_resumes_on_other_cards(casino, crowd, monkeypatch):
    deal = LiveRound._deal
    monkeypatch.setattr(LiveRound, "_deal", lambda live, _seed: deal(live, "00" * 32))
    assert "an answer changed" in broken_promises(casino, crowd.heard)


def test_a_payout_that_is_listed_wrongly(casino, crowd):
    crowd.finish(casino.dealer)
    assert broken_promises(casino, crowd.heard) == set()
    casino.sql("UPDATE rounds SET paid = paid + 1")
    assert broken_promises(casino, crowd.heard) == {"the log does not verify"}
