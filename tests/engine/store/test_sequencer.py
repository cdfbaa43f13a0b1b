from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from engine.catalog.files import load_game
from engine.dealer.custody import append_unsigned, rotate_key
from engine.dealer.keyring import Keyring
from engine.dealer.sequencer import publish_checkpoint
from engine.errors import UnavailableError
from engine.ledger.notes import read_note
from engine.ledger.records import Rules
from engine.store.database import Database
from tests.support.crowd import Crowd, broken_promises, verified
from tests.support.postgres import on_both_databases, on_postgresql


def size_of(note):
    return read_note(note).checkpoint.size


@on_postgresql
def test_a_late_commit_is_not_skipped(casino):
    game = load_game("mega-jack")
    late = Rules(time=casino.now, digest=game.digest.hex(), document=dict(game.document))
    with Database.for_writing(casino.home) as slow, slow.writing() as log:
        append_unsigned(log, [late])
        casino.play()
        without = size_of(casino.dealer.checkpoint())
    assert size_of(casino.dealer.checkpoint()) == without + 1
    ids = casino.sql("SELECT record_id FROM leaves ORDER BY position")
    assert ids[-1] < ids[-2]
    assert verified(casino).verdict == "pass"


@on_postgresql
def test_a_sequencer_without_the_lock_is_fenced_out(casino, monkeypatch):
    with Database.for_writing(casino.home) as stale:
        size = size_of(casino.dealer.checkpoint())
        casino.play()
        casino.dealer.checkpoint()
        casino.play()

        def drain_from_the_old_size():
            with stale.writing() as log:
                monkeypatch.setattr(log.tree, "size", lambda: size)
                log.tree.drain_outbox()

        with pytest.raises(UnavailableError, match="leaves_pkey"):
            drain_from_the_old_size()
    casino.dealer.checkpoint()
    assert verified(casino).verdict == "pass"


@pytest.mark.slow
@on_both_databases
def test_sequencers_at_once_build_one_tree(casino):
    crowd = Crowd(casino.game, 6)

    def play_and_sequence(players):
        with Database.for_writing(casino.home) as own:
            for _ in range(10):
                crowd.play(casino.dealer, players)
                yield read_note(publish_checkpoint(own, casino.home)).checkpoint

    with ThreadPoolExecutor(3) as threads:
        signed = list(threads.map(list, map(play_and_sequence, ([0, 1], [2, 3], [4, 5]))))
    with casino.dealer.database.reading() as log:
        assert all(log.tree.root(each.size) == each.root for some in signed for each in some)
        assert casino.sql("SELECT count(*) FROM records") == [(log.tree.size(),)]
        assert casino.home.checkpoint.read_text("utf-8") == log.tree.newest_checkpoint()
    assert broken_promises(casino, crowd.heard) == set()


@on_both_databases
def test_a_checkpoint_covers_the_record_of_the_key_that_signs_it(casino, monkeypatch):
    casino.play()
    database, keyring = casino.dealer.database, Keyring(casino.home)
    writing = database.writing

    @contextmanager
    def followed_by_a_rotation():
        monkeypatch.setattr(database, "writing", writing)
        with writing() as log:
            yield log
        with writing(alone=True) as log:
            rotate_key(log, keyring, keyring.root(), "checkpoint", casino.now)

    monkeypatch.setattr(database, "writing", followed_by_a_rotation)
    note = read_note(casino.dealer.checkpoint())
    assert casino.sql("SELECT count(*) FROM records WHERE type = 'key'") == [(5,)]
    assert casino.sql("SELECT count(*) FROM records") == [(note.checkpoint.size,)]


@on_both_databases
def test_a_reader_keeps_one_view_while_play_goes_on(casino):
    with Database.for_reading(casino.home) as database, database.reading() as log:
        size, played = log.tree.size(), casino.play()
        assert size_of(casino.dealer.checkpoint()) > size
        assert (log.tree.size(), log.entries([played.round_id])) == (size, {})
