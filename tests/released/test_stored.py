"""What each release stored opens, replays and verifies, and gives the answers that it gave then.

Nothing in a release's folder is ever regenerated or edited. If a test here fails, mend the code or
add a migration.
"""

import gzip
import json
import shlex
import shutil
import time
from hashlib import sha256
from operator import attrgetter
from pathlib import Path

import pytest
import sqlalchemy as sa

from audit.log_io.exports import archive_lines
from audit.service.auth.store import Access
from engine.dealer.dealer import Dealer
from engine.dealer.requests import Act, DealRound, Resume
from engine.home import Home, write_durably
from engine.store.database import Database
from engine.store.tables import REVISION
from tests.released import RELEASES
from tests.released.answers import departures
from tests.support.dealing import Casino
from tests.support.postgres import on_both_databases, on_postgresql
from tests.support.witness import Cosigner, running_witness

pytestmark = pytest.mark.slow

from_the_first_release = pytest.mark.parametrize("release", RELEASES[:1], ids=attrgetter("name"))


@pytest.fixture(params=RELEASES, ids=attrgetter("name"))
def release(request):
    return request.param


@pytest.fixture
def facts(release):
    return json.loads((release / "facts.json").read_text("utf-8"))


@pytest.fixture
def answers(release):
    return json.loads((release / "answers.json").read_text("utf-8"))


def key_file_content(number):
    """The log's keys are no secret: they follow from this sentence."""
    return sha256(b"cutcard's published test key %d" % number).hexdigest().encode() + b"\n"


@pytest.fixture
def files(release, facts, tmp_path, monkeypatch):
    """A copy, as the working folder, at the time when it was made."""
    shutil.copytree(release, tmp_path / "files")
    monkeypatch.chdir(tmp_path / "files")
    monkeypatch.setattr(time, "time_ns", lambda: facts["time"] * 1_000_000)


@pytest.fixture
def keys(facts, files, home):
    shutil.copytree("home", home, ignore=shutil.ignore_patterns("*.sqlite3"))
    for name, number in facts["keys"].items():
        write_durably(home / "keys" / name, key_file_content(number))


@pytest.fixture
def stored(keys, home, database_url, request):
    if database_url:
        name = database_url.partition("?")[0].rpartition("/")[2]
        dump = gzip.decompress(Path("postgresql.sql.gz").read_bytes())
        request.getfixturevalue("postgres").run_sql(dump.decode(), name)
    else:
        shutil.copytree("home", home, dirs_exist_ok=True)
    return Home(home, database_url)


def departures_of(audit, by_command, with_values=True):
    for command, released in by_command.items():
        run = audit(*shlex.split(command), "--json")
        now = {"exit": int(run.code), "json": run.json if run.out else run.err}
        yield from departures(released, now, f"audit {command}: ", with_values)


def test_the_files_are_as_released(release, facts):
    lines = (release / "SHA256SUMS").read_text().splitlines()
    digests = {name: digest for digest, name in map(str.split, lines)}
    assert len(digests) == facts["files"]
    assert {name: sha256((release / name).read_bytes()).hexdigest() for name in digests} == digests


def test_files_give_the_same_answers_with_no_log(answers, files, audit, home):
    assert [*departures_of(audit, answers["files"])] == []
    assert not home.exists()


def test_statistics_and_play_keep_their_keys_and_types(answers, stored, audit):
    assert [*departures_of(audit, answers["shapes"], with_values=False)] == []


def test_a_seed_deals_the_same_cards(release, audit):
    exported = audit("rng", "export", "--kind", "decks", "--count", 3, "--seed", "c0ffee")
    assert exported.out.splitlines() == (release / "decks.txt").read_text().splitlines()


@on_both_databases
def test_the_log_gives_the_same_answers(answers, stored, audit):
    assert [*departures_of(audit, answers["log"])] == []


@on_both_databases
def test_open_rounds_go_on_with_their_sealed_seeds(facts, stored, audit):
    with Dealer(stored) as dealer:
        waiting = [dealer.ask(Resume(facts["dealt"])), dealer.ask(DealRound(*facts["undealt"]))]
        for reply in waiting:
            while reply.turn:
                reply = dealer.ask(Act(reply.round_id, reply.next_seq, reply.turn.actions[-1]))
            assert audit("replay", reply.round_id).code == 0
    assert audit("play", "mega-jack", "--auto", 1).code == 0
    assert audit("log", "verify", "--checkpoint", "checkpoint.txt").code == 0


def revision_of(home):
    with Database.for_reading(home) as database, database.transaction(write=False) as connection:
        return connection.exec_driver_sql("SELECT * FROM alembic_version").scalar()


@from_the_first_release
@on_both_databases
def test_a_reader_needs_no_migration_and_the_first_writer_makes_it(facts, stored, audit):
    with Database.for_reading(stored) as database, database.reading() as log:
        before = b"".join(archive_lines(log, None))
    round_id = audit("rounds", "--status", "closed", "--json").json["rounds"][0]["round_id"]
    key = ("--witness-key", Cosigner("unknown").key)
    for command in (("replay", round_id), ("log", "verify")):
        assert (audit(*command).code, audit(*command, *key).code) == (0, 3)
    assert revision_of(stored) == "0001"

    with Database.for_writing(stored) as database, database.reading() as log:
        assert b"".join(archive_lines(log, None)) == before
    assert revision_of(stored) == REVISION
    casino = Casino(stored.folder, database_url=stored.database_url)
    casino.now = facts["time"]
    assert casino.dealer.ask(Resume(facts["dealt"])).turn
    with casino.dealer, running_witness(casino) as witness:
        assert audit("log", "cosign", *witness.options).code == 0
    assert audit("replay", round_id, "--witness-key", witness.key).code == 0


@from_the_first_release
@on_postgresql
def test_a_reading_role_may_read_the_new_table_too(stored, postgres, audit, monkeypatch):
    role, name = postgres.new_role("sesame"), sa.make_url(stored.database_url).database
    tables = "alembic_version, records, outbox, leaves, tree_nodes, checkpoints, rounds"
    postgres.run_sql(f"GRANT SELECT ON {tables} TO {role}", name)
    monkeypatch.setenv("CUTCARD_DATABASE_URL", postgres.url(name, f"{role}:sesame"))
    assert audit("log", "verify").code == 0
    Database.for_writing(stored).close()
    assert audit("log", "verify").code == 0


@on_both_databases
def test_tokens_keep_their_roles(facts, stored):
    with Access(stored) as access:
        holders = access.holders([*facts["tokens"]])
    assert {secret: getattr(holders.get(secret), "role", None) for secret in facts["tokens"]} == (
        facts["tokens"]
    )


@on_both_databases
def test_the_backup_restores(answers, keys, database_url, audit):
    assert audit("log", "restore", "backup.jsonl.gz").code == 0
    verified = audit("log", "verify", "--json").json
    assert verified["verdict"] == "pass"
    released = next(each for name, each in answers["log"].items() if name.startswith("log verify"))
    assert verified["rounds"] == released["json"]["rounds"]


def test_a_departure_is_caught():
    chain, terms = {"name": "chain", "detail": "Said."}, {"name": "terms"}
    released = {"paid": 200, "cards": ["As"], "checks": [chain], "notes": [], "is_whole": True}
    allowed = {"checks": [terms, chain | {"detail": ""}], "notes": ["New."], "new": 1}
    assert not [*departures(released, released | allowed)]
    changes = {"paid": 100, "cards": [], "checks": [terms], "notes": 5, "is_whole": 1}
    assert len([*departures(released, released | changes)]) == len(changes)
