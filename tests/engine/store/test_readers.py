"""Those who check a log need no right to change it, nor to see a live seed."""

import os
import shutil
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
import sqlalchemy as sa

from engine.errors import UnavailableError
from engine.home import Home
from engine.store.database import Database
from engine.store.reading import RoundFilter
from tests.support.dealing import Casino
from tests.support.postgres import on_both_databases, on_postgresql

READABLE = "alembic_version, records, outbox, leaves, tree_nodes, checkpoints, cosignatures, rounds"
NOBODY = 65534

needs_file_modes = pytest.mark.skipif(os.name != "posix", reason="needs POSIX file modes")


@pytest.fixture
def folder():
    """Unlike pytest's own, it is open to another user."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o777)
        yield Path(name)


@pytest.fixture
def read_everything(casino, audit, folder):
    played = [casino.play() for _ in range(8)][-1]
    casino.awaiting("stand")
    casino.dealer.checkpoint()
    key = shutil.copy(casino.home.root_key, folder)
    Path(key).chmod(0o444)

    def read():
        with tempfile.TemporaryDirectory(dir=folder) as name:
            bundle, archive, rows = (Path(name, each) for each in ("a.json", "a.log", "a.csv"))
            runs = [
                audit("rounds", "--json"),
                audit("replay", played.round_id[:12], "--key", key, "--json"),
                audit("log", "verify", "--key", key),
                audit("log", "export", played.round_id, "-o", bundle),
                audit("log", "export", "-o", archive),
                audit("log", "export", "--since", "2020-01-01", "-o", rows),
                audit("replay", bundle, "--key", key),
                audit("log", "verify", archive, "--key", key),
                audit("log", "witness", "--key", key, "--state", Path(name, "seen")),
            ]
            assert [(run.code, run.err) for run in runs] == [(0, "")] * len(runs)
            assert played.round_id in runs[0].out
            return runs[0].out, runs[1].out, [each.read_bytes() for each in (bundle, archive, rows)]

    return read


@contextmanager
def read_only(home):
    paths = [home, *home.iterdir()]
    for path in paths:
        path.chmod(0o555 if path.is_dir() else 0o444)
    user = os.geteuid()
    os.seteuid(user or NOBODY)  # file modes do not bind root
    try:
        with pytest.raises(PermissionError):
            (home / "probe").touch()
        yield
    finally:
        os.seteuid(user)
        for path in paths:
            path.chmod(0o700 if path.is_dir() else 0o600)


@on_postgresql
def test_a_role_that_can_only_select_and_never_a_seed(
    casino, postgres, read_everything, folder, monkeypatch
):
    as_owner = read_everything()
    role, database = postgres.new_role("sesame"), sa.make_url(casino.url).database
    postgres.run_sql(f"GRANT SELECT ON {READABLE} TO {role}", database)
    url = postgres.url(database, f"{role}:sesame")
    monkeypatch.setenv("CUTCARD_DATABASE_URL", url)
    assert read_everything() == as_owner
    monkeypatch.setenv("CUTCARD_HOME", str(folder / "no-keys"))
    assert read_everything() == as_owner
    with (
        pytest.raises(UnavailableError, match="permission denied for table sealed_seeds"),
        Database.for_writing(Home(folder, url)) as theirs,
        theirs.writing() as log,
    ):
        log.sealed_seeds(["00" * 16])


@pytest.mark.slow
@needs_file_modes
@pytest.mark.parametrize("copied", ["after the dealer stopped", "with its write-ahead log"])
def test_a_read_only_file_in_a_read_only_folder(
    casino, read_everything, folder, monkeypatch, copied
):
    as_owner = read_everything()
    if copied == "after the dealer stopped":
        casino.dealer.database.close()
    copy = shutil.copytree(
        casino.home.folder, folder / "copy", ignore=shutil.ignore_patterns("keys")
    )
    assert (copy / "log.sqlite3-wal").exists() == (copied == "with its write-ahead log")
    monkeypatch.setenv("CUTCARD_HOME", str(copy))
    with read_only(copy):
        assert read_everything() == as_owner


@needs_file_modes
def test_a_reader_that_can_take_no_lock_is_never_misled_by_a_dealer_that_starts(folder):
    casino = Casino(folder / "home")
    casino.dealer.database.close()

    def play():
        casino.play()
        casino.dealer.database.close()

    def count(meanwhile=lambda: None):
        with ExitStack() as reading:
            with read_only(casino.home.folder):
                log = reading.enter_context(database.reading())
            meanwhile()
            return log.count(RoundFilter())

    with read_only(casino.home.folder):
        database = Database.for_reading(casino.home)
    with database:
        assert count() == 0
        play()
        assert count() == 1
        os.utime(casino.home.database, (0, 0))  # two writes may fall in one tick of a file's clock
        with pytest.raises(UnavailableError, match="changed while it was read"):
            count(meanwhile=play)
        assert count() == 2


@on_both_databases
def test_a_reader_does_not_found_a_log(audit, database_url, home):
    refused = audit("log", "verify")
    assert (refused.code, "No round has been logged" in refused.err) == (2, True)
    assert not home.exists()
