"""GLI-19 4.16.3, in one batch and between dealers."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from engine.catalog.files import load_game
from engine.dealer.dealer import Dealer
from engine.dealer.requests import Act, Reply
from engine.errors import UnfinishedRoundError
from tests.support.games import game_with
from tests.support.postgres import on_both_databases


@pytest.fixture(autouse=True)
def _enforced(casino):
    casino.dealer.one_round_at_a_time = True


def test_a_round_bars_only_its_own_player_mode_and_game(casino):
    first = casino.dealer.ask(request := casino.open_request())
    assert casino.dealer.ask(request) == first
    casino.open(player="another"), casino.open(mode="demo")
    casino.dealer.offer(new_rules := game_with("blackjack-classic", decks=2))
    for casino.game in (casino.game, new_rules):  # noqa: B020
        with pytest.raises(UnfinishedRoundError, match=first.round_id):
            casino.open()
    casino.game = load_game("blackjack-3-hand")
    casino.dealer.offer(casino.game)
    assert casino.open().status == "open"


def test_one_batch_ends_a_round_and_opens_one_more(casino):
    dealt = casino.awaiting("stand")
    early, next_one, extra = (casino.open_request() for _ in range(3))
    ending = Act(dealt.round_id, dealt.next_seq, "stand")
    answers = casino.dealer.ask_all([early, ending, next_one, extra, next_one])
    assert [isinstance(each, Reply) for each in answers] == [False, True, True, False, True]


@on_both_databases
def test_of_two_dealers_that_both_see_no_open_round_one_opens(casino, monkeypatch):
    meeting = Barrier(2)

    def meet_before_writing(dealer):
        writing = dealer.database.writing
        monkeypatch.setattr(dealer.database, "writing", lambda: (meeting.wait(60), writing())[1])

    with Dealer(casino.home, lambda: casino.now) as other, ThreadPoolExecutor(2) as threads:
        other.one_round_at_a_time = True
        dealers = [casino.dealer, other]
        for dealer in dealers:
            meet_before_writing(dealer)
        for player in "abcde":
            batches = [[casino.open_request(player=player)] for _ in dealers]
            kinds = {type(answer) for (answer,) in threads.map(Dealer.ask_all, dealers, batches)}
            assert kinds == {Reply, UnfinishedRoundError}
        monkeypatch.undo()
    assert casino.sql("SELECT count(*) FROM rounds") == [(5,)]
