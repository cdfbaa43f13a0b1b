"""`audit log verify --witness-key`: from a database, files or a server, whole or from a state."""

import json

import pytest

from audit import api
from audit.service import remote
from tests.support.dealing import START
from tests.support.desk import faults, open_desk, refusal
from tests.support.forgery import cover_up, erase
from tests.support.postgres import on_both_databases
from tests.support.serving import serving
from tests.support.witness import Cosigner, open_witness, running_witness

desk = pytest.fixture(open_desk, name="desk")
witness = pytest.fixture(open_witness, name="witness")

HOUR = 3_600_000


@pytest.fixture
def cosign(audit, desk, witness):
    def cosign(by=witness):
        run = audit("log", "cosign", *by.options, "--json")
        assert run.code == 0
        return run.json["witnesses"][0]["size"]

    return cosign


@pytest.fixture
def key(witness):
    return "--witness-key", witness.key


def hours_of_play(casino, cosign, count):
    for _ in range(count):
        casino.play()
        cosign()
        casino.now += HOUR
        cosign()


def lines_of(archive):
    return [json.loads(line) for line in archive.read_text().splitlines()]


def found(run):
    return [(each["round_id"], each["detail"]) for each in run.json["findings"]]


@on_both_databases
def test_an_honest_log_passes_with_its_witnessed_time(casino, desk, cosign, key):
    assert lines_of(desk.export())[0]["version"] == 1
    hours_of_play(casino, cosign, 3)
    archive = desk.export()
    assert lines_of(archive)[0]["version"] == 2
    for run in (desk.verify(*key), desk.verify_file(archive, *key)):
        assert (run.code, run.json["witnessed_at"]) == (0, "2027-01-15T11:00:00.000Z")
    assert api.verify_archive(archive, desk.key, witness_keys=key[1:]).details == run.json
    for run in (desk.verify(), desk.verify_file(archive)):
        assert (run.code, run.json["witnessed_at"]) == (0, None)
        assert "cosignatures were not checked" in run.json["conclusion"]


def test_records_that_a_witness_has_not_covered_are_no_pass(casino, desk, cosign, key):
    assert desk.verify(*key).code == 3
    hours_of_play(casino, cosign, 1)
    assert desk.verify(*key, "--witness-key", Cosigner("stranger").key).code == 3
    casino.open()  # which is not even in the tree yet
    for run in (desk.verify(*key), desk.verify_file(desk.export(), *key)):
        assert (run.code, run.json["witnessed_at"]) == (3, None)
        assert "covers the last 1 records" in found(run)[0][1]


@on_both_databases
def test_an_archive_can_end_where_the_witnesses_last_cosigned(casino, desk, cosign, key, audit):
    with running_witness(casino, "two") as other:
        keys = *key, "--witness-key", other.key
        assert "No checkpoint has been" in refusal(audit("log", "export", *keys, "-o", desk.path()))
        casino.play()
        size = min(cosign(), cosign(other))
    hours_of_play(casino, cosign, 1)
    run = desk.verify_file(desk.export(*keys), *keys)
    assert (run.code, run.json["size"]) == (0, size)


def test_a_period_carries_only_the_cosignatures_that_date_it(casino, desk, cosign, key):
    hours_of_play(casino, cosign, 9)
    archive = desk.export("--since", "2027-01-15T12:00", "--before", "2027-01-15T13:00")
    assert desk.verify_file(archive, *key).code == 0
    assert sum("cosigned" in line for line in lines_of(archive)) < 9


def play_with_false_times(casino, witness, cosign, after_each_step=lambda: None):
    """An honest round, a backdated one, two postdated ones, and an honest one."""
    replies = []
    for dealer_minutes, true_minutes, count in [(0, 0, 1), (1, 60, 1), (120, 61, 2), (120, 120, 1)]:
        witness.clock = lambda minutes=true_minutes: START + minutes * 60_000
        casino.now = START + dealer_minutes * 60_000
        cosign()
        for _ in range(count):
            after_each_step()
            replies.append(casino.play())
        after_each_step()
        cosign()
    return [each.round_id for each in replies]


def test_each_round_with_a_false_time_is_named(casino, desk, witness, cosign, key):
    _, backdated, *postdated, _ = play_with_false_times(casino, witness, cosign)
    assert desk.verify().code == 0
    for run in (desk.verify(*key), desk.verify_file(desk.export(), *key)):
        assert [round_id for round_id, _ in found(run)] == [backdated, *postdated]
        assert "backdated" in faults(run, backdated)
        assert all("postdated" in faults(run, each) for each in postdated)


@pytest.mark.slow
@pytest.mark.parametrize("source", ["files", "database", "server"])
def test_runs_from_a_state_find_what_one_whole_run_does(
    casino, desk, witness, cosign, key, monkeypatch, source
):
    monkeypatch.setattr(remote, "MAX_LEAVES_A_PAGE", 3)
    options, runs = (*key, "--state", desk.path()), []

    def go_on():
        if source == "files":
            archive = desk.export("--from-size", runs[-1].json["size"] if runs else 0)
            runs.append(desk.verify_file(archive, *options))
        elif source == "database":
            runs.append(desk.verify(*options))
        else:
            casino.dealer.checkpoint()
            with serving(casino, games=(casino.game.id,)) as served:
                server = "--server", served.url, "--token", served.tokens["regulator"]
                runs.append(desk.verify(*options, *server))
            casino.restart()

    play_with_false_times(casino, witness, cosign, go_on)
    go_on()
    assert [run.code for run in runs[:3]] == [0, 3, 0]
    assert found(runs[-1]) == found(desk.verify(*key))
    assert len(found(runs[-1])) == 3


def test_a_state_that_was_run_without_the_key_cannot_pass_with_it(casino, desk, cosign, key):
    state = "--state", desk.path()
    hours_of_play(casino, cosign, 1)
    assert desk.verify(*state).code == 0
    hours_of_play(casino, cosign, 1)
    run = desk.verify(*state, *key)
    assert run.code == 3
    assert "verified without the key" in found(run)[0][1]


def test_a_state_requires_its_witness_until_that_is_dropped(casino, desk, cosign, key):
    state = "--state", desk.path()
    hours_of_play(casino, cosign, 1)
    casino.play()
    assert desk.verify(*state, *key).code == 3
    assert key[1] in refusal(desk.verify(*state))
    drop = "--drop-witness", key[1]
    assert "add --state" in refusal(desk.verify(*drop))
    assert "either" in refusal(desk.verify(*state, *key, *drop))
    for run in (desk.verify(*state, *drop), desk.verify(*state)):
        assert (run.code, "was dropped" in " ".join(run.json["notes"])) == (0, True)


@pytest.mark.parametrize("erased", [0, -1], ids=["rewritten", "truncated"])
def test_a_log_that_was_signed_anew_contradicts_its_cosignatures(casino, desk, cosign, key, erased):
    replies = [casino.play(), casino.play()]
    cosign()
    erase(casino, replies[erased])
    if erased == 0:
        casino.play(), casino.play()
    cover_up(casino)
    assert "since a witness saw them" in faults(desk.verify(*key))
    casino.sql("DELETE FROM cosignatures")
    assert desk.verify(*key).code == 3


def test_a_forged_moved_or_unannounced_cosignature_is_caught(casino, desk, witness, cosign, key):
    hours_of_play(casino, cosign, 1)
    heading, *lines, first, last = lines_of(desk.export())
    body = last["cosigned"].partition("\n\n")[0] + "\n"
    forged = {"cosigned": f"{body}\n{witness.line(body, 5, claimed_seconds=6)}"}

    def verify(*changed):
        return desk.verify_file(desk.file("\n".join(map(json.dumps, changed))), *key)

    assert "does not verify" in faults(verify(heading, *lines, first, forged))
    assert "records does not match the" in faults(
        verify(heading, *lines[:-1], first, lines[-1], last)
    )
    assert "may not hold cosignatures" in refusal(verify({**heading, "version": 1}, *lines, last))
    assert verify(heading, *lines).code == 3
    heading["checkpoint"] += witness.line(body, casino.now // 1000)
    assert verify(heading, *lines).code == 0


@on_both_databases
def test_a_backup_keeps_the_cosignatures(casino, desk, cosign, key, audit, request, monkeypatch):
    reply = casino.play()
    hours_of_play(casino, cosign, 2)
    backup, before = desk.output_of("log", "backup"), desk.export()
    monkeypatch.setenv("CUTCARD_HOME", str(desk.path()))
    if casino.home.database_url:
        postgres = request.getfixturevalue("postgres")
        monkeypatch.setenv("CUTCARD_DATABASE_URL", postgres.url(postgres.new_database()))
    restore = "log", "restore", "--root-key", casino.home.keys / "root.key"
    heading, first, *rest, last = backup.read_text().splitlines(keepends=True)
    damaged = desk.file("".join([heading, first, last, *rest]))
    assert "is damaged at record 1" in refusal(audit(*restore, damaged))
    assert audit(*restore, backup).code == 0
    kept = [
        [line for line in lines_of(each) if "cosigned" in line] for each in (before, desk.export())
    ]
    assert kept[0] == kept[1] != []
    assert desk.replay(desk.export(reply.round_id), *key).code == 0
