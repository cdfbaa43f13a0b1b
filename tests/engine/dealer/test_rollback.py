"""A database that goes back in time, while its dealer runs or between runs."""

import shutil
from contextlib import contextmanager

import pytest
import sqlalchemy as sa
from msgspec.structs import replace

from engine.dealer.keyring import Keyring
from engine.dealer.restoring import restore
from engine.dealer.sequencer import RolledBackError, keep_witnessed
from engine.errors import ConflictError, UnavailableError
from engine.ledger.notes import Checkpoint, read_note, sign_checkpoint
from tests.support.crowd import verified
from tests.support.postgres import on_both_databases


@pytest.fixture
def take_copy(casino, backend, request, tmp_path):
    """Copies the database, and gives the means to put that copy back."""

    def of_sqlite():
        casino.dealer.database.close()
        copy = shutil.copy(casino.home.database, tmp_path)

        def put_back():
            casino.dealer.database.close()
            shutil.copyfile(copy, casino.home.database)

        return put_back

    def of_postgresql():
        casino.dealer.database.close()
        cluster, name = request.getfixturevalue("postgres"), sa.make_url(casino.url).database
        cluster.disconnect(name)
        copy = cluster.new_database(f"TEMPLATE {name}")

        def put_back():
            cluster.run_sql(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
            cluster.disconnect(name)
            cluster.run_sql(f"ALTER DATABASE {name} RENAME TO lost_{name}")
            cluster.run_sql(f"ALTER DATABASE {copy} RENAME TO {name}")

        return put_back

    return of_sqlite if backend == "sqlite" else of_postgresql


@on_both_databases
def test_a_round_whose_seed_is_public_is_not_played_again(casino, take_copy):
    dealt = casino.awaiting("double")
    put_back = take_copy()
    casino.act(dealt, "stand")
    casino.dealer.checkpoint()
    put_back()
    for _ in range(2):  # with no checkpoint due
        with pytest.raises(UnavailableError, match=r"has stopped.*older copy"):
            casino.act(dealt, "double")
    with pytest.raises(RolledBackError):
        casino.restart()
    assert restore(casino.home, Keyring(casino.home).root(), casino.now, None).newest_known
    casino.restart()
    with pytest.raises(ConflictError, match="frozen"):
        casino.act(dealt, "double")
    assert verified(casino).verdict == "pass"


@on_both_databases
def test_a_running_dealer_misses_a_step_that_no_checkpoint_covered(casino, take_copy):
    dealt = casino.awaiting("double")
    put_back = take_copy()
    casino.act(dealt, "stand")
    put_back()
    with pytest.raises(UnavailableError, match=f"missing a step of round {dealt.round_id}"):
        casino.act(dealt, "double")


@on_both_databases
def test_a_running_dealer_follows_a_restore_to_the_new_origin(casino, take_copy):
    put_back, origin = take_copy(), casino.dealer.register.origin
    casino.play()
    casino.dealer.checkpoint()
    put_back()
    restore(casino.home, Keyring(casino.home).root(), casino.now, None)
    assert casino.records(casino.open())[0].origin != origin
    assert verified(casino).verdict == "pass"


@on_both_databases
def test_a_rollback_in_the_middle_of_a_checkpoint_does_not_erase_its_evidence(
    casino, take_copy, monkeypatch
):
    put_back = take_copy()
    casino.play()
    kept, database = casino.dealer.checkpoint(), casino.dealer.database
    writing = database.writing

    @contextmanager
    def followed_by_a_rollback():
        monkeypatch.setattr(database, "writing", writing)
        with writing() as log:
            yield log
        put_back()

    monkeypatch.setattr(database, "writing", followed_by_a_rollback)
    with pytest.raises(RolledBackError):
        casino.dealer.checkpoint()
    assert casino.home.checkpoint.read_text("utf-8") == kept
    with pytest.raises(UnavailableError, match="has stopped"):
        casino.open()


def test_nothing_is_acknowledged_into_a_file_that_has_been_replaced(casino, tmp_path):
    casino.dealer.database.close()
    copy = shutil.copy(casino.home.database, tmp_path)
    casino.play()
    shutil.move(copy, casino.home.database)
    for _ in range(2):
        with pytest.raises(UnavailableError, match="moved or replaced"):
            casino.open()


def keep(casino, note):
    with casino.dealer.database.reading() as log:
        keep_witnessed(log, casino.home, read_note(note))


def test_a_witnessed_fork_is_not_forgotten_when_a_larger_checkpoint_comes(casino):
    fork = Checkpoint(casino.dealer.register.origin, 5, bytes(32))
    casino.play()
    larger = casino.dealer.checkpoint()
    keep(casino, sign_checkpoint(casino.signer("checkpoint"), fork))
    keep(casino, larger)
    with pytest.raises(RolledBackError, match="witnessed"):
        casino.restart()


def test_a_witness_guards_the_new_origin_however_large_the_old_one_was(casino):
    lost = Checkpoint(casino.dealer.register.origin, 1000, bytes(32))
    keep(casino, sign_checkpoint(casino.signer("checkpoint"), lost))
    restore(casino.home, Keyring(casino.home).root(), casino.now, None)
    keep(casino, newest := casino.dealer.checkpoint())
    assert casino.home.witnessed.read_text("utf-8") == newest


@pytest.mark.parametrize("change", [{"size": 999}, {"root": bytes(32)}])
def test_a_changed_checkpoint_file_is_not_taken_for_a_loss(casino, change):
    dealt = casino.awaiting("stand")
    casino.dealer.checkpoint()
    path = casino.home.checkpoint
    note = read_note(path.read_text())
    changed = replace(note.checkpoint, **change)
    path.write_text(note.text.replace(note.checkpoint.text(), changed.text()))
    with pytest.raises(UnavailableError, match="changed after it was signed; delete that file"):
        casino.restart()
    with pytest.raises(UnavailableError, match="changed after it was signed; delete that file"):
        restore(casino.home, Keyring(casino.home).root(), casino.now, None)
    path.unlink()
    casino.restart()
    casino.finish(dealt)
    assert verified(casino).verdict == "pass"
