import pytest

from engine.dealer.dealer import Dealer
from engine.errors import UnavailableError
from engine.home import Home, write_durably
from rng import shoe
from rng.errors import GeneratorError
from tests.support.forgery import forge_step


def test_a_dealer_whose_self_test_fails_does_not_start(home, monkeypatch):
    monkeypatch.setattr(shoe, "below", lambda n, words: next(words) % 256 % n)
    with pytest.raises(GeneratorError, match="self-test"):
        Dealer(Home(home))
    assert not home.exists()


def test_a_repeated_seed_stops_all_dealing_even_across_a_restart(casino):
    sound = casino.entropy
    casino.entropy = lambda _size: bytes(range(64))
    first = casino.open()
    casino.restart()
    with pytest.raises(UnavailableError, match="given before"):
        casino.open()
    casino.entropy = sound
    for refused in (casino.open, lambda: casino.deal(first)):
        with pytest.raises(UnavailableError, match="has stopped"):
            refused()
    assert casino.sql("SELECT count(*) FROM rounds") == [(1,)]


def test_a_seed_repeated_within_one_batch_is_caught(casino):
    casino.entropy = lambda _size: bytes(range(64))
    with pytest.raises(UnavailableError, match="given before"):
        casino.dealer.ask_all([casino.open_request(), casino.open_request()])
    assert casino.sql("SELECT count(*) FROM rounds") == [(0,)]


def test_a_stuck_source_stops_the_dealer(casino):
    casino.entropy = bytes
    with pytest.raises(UnavailableError, match="stuck"):
        casino.open()


def test_a_sealed_seed_opens_only_for_its_own_round(casino):
    first, second = casino.open(), casino.open()
    casino.sql(
        "UPDATE sealed_seeds SET sealed = (SELECT sealed FROM sealed_seeds WHERE round_id = :id)",
        id=first.round_id,
    )
    assert casino.deal(first).hands
    with pytest.raises(UnavailableError, match="cannot be decrypted"):
        casino.deal(second)


def test_keys_are_private_and_refused_once_they_are_not(casino):
    assert {key.stat().st_mode & 0o777 for key in casino.home.keys.iterdir()} == {0o600}
    (casino.home.keys / "seal.key").chmod(0o644)
    with pytest.raises(UnavailableError, match="chmod 600"):
        casino.restart()


def test_a_lost_key_is_never_quietly_replaced(casino):
    (key,) = casino.home.keys.glob("receipt-*.key")
    key.unlink()
    with pytest.raises(UnavailableError, match="Cannot read the key"):
        casino.restart()
    write_durably(key, b"ab" * 32)
    with pytest.raises(UnavailableError, match="not the key that the log names"):
        casino.restart()


def test_the_dealer_never_signs_over_a_round_that_was_edited(casino):
    dealt = casino.awaiting("stand")
    forge_step(casino, dealt, 0, bet={"seats": [1000]}, staked=1000)
    casino.restart()
    with pytest.raises(UnavailableError, match="records were changed"):
        casino.act(dealt, "stand")


def test_an_action_cannot_be_taken_back_by_deleting_it(casino):
    while not (declined := casino.act(casino.awaiting("decline"), "decline")).turn:
        pass  # a player's blackjack ends the round
    casino.sql("DELETE FROM records WHERE round_id = :id AND seq = 2", id=declined.round_id)
    casino.restart()
    with pytest.raises(UnavailableError, match="records were changed"):
        casino.resume(declined)
