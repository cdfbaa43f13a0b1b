"""`audit log verify --state`: from files, the database and a server."""

import json
import re
import sqlite3
from contextlib import closing

import pytest
from msgspec.structs import replace

from audit.log_io import exports
from audit.log_io.files import trusted_root
from audit.log_io.state import open_state
from audit.render.figures import timestamp
from engine.ledger.documents import write_receipt
from engine.ledger.notes import ROOT_KEY_NAME, Checkpoint, sign_checkpoint, verifier_key
from engine.ledger.signing import Signer, sign_receipt
from tests.support.desk import changed_values, faults, open_desk, refusal
from tests.support.forgery import (
    cover_up,
    erase,
    forge_step,
    logged_entries,
    rewrite_last_step,
    signed_archive,
)
from tests.support.postgres import on_both_databases
from tests.support.serving import serving

pytestmark = pytest.mark.slow

desk = pytest.fixture(open_desk, name="desk")


@pytest.fixture
def state(desk):
    return desk.path()


@pytest.fixture(params=["files", "database", "server"])
def go_on(request, desk, casino, state):
    """Verifies what is new, from one kind of source."""
    size = 0

    def go_on(*options):
        nonlocal size
        casino.dealer.checkpoint()
        options = ("--state", state, *options)
        if request.param == "files":
            run = desk.verify_file(desk.export("--from-size", size), *options)
        elif request.param == "database":
            run = desk.verify(*options)
        else:
            run = from_server(desk, *options)
        size = run.json["size"]
        return run

    return go_on


def from_server(desk, *options):
    with serving(desk.casino) as served:
        server = ("--server", served.url, "--token", served.tokens["regulator"])
        run = desk.elsewhere("log", "verify", *server, "--key", desk.key, "--json", *options)
    desk.casino.restart()
    run.err = re.sub(r'(?m)^\{"time.*\n', "", run.err)  # the server's own log
    return run


@on_both_databases
def test_each_run_takes_what_is_new_and_all_add_up(desk, casino, audit, go_on):
    casino.play()
    straddling = casino.open()
    first = go_on()
    audit("keys", "rotate", "checkpoint")
    casino.finish(casino.deal(straddling))
    for _ in range(9):
        casino.play()
    second, idle, whole = go_on(), go_on(), desk.verify()
    assert [(run.code, run.json["rounds"]) for run in (first, second, idle)] == [
        (0, 2),
        (0, 9),
        (0, 0),
    ]
    assert first.json["size"] + second.json["records"] == idle.json["size"] == whole.json["records"]
    assert idle.json["totals"] == whole.json["totals"]


def test_a_finding_outlives_later_clean_runs(casino, go_on):
    straddling = casino.open()
    assert go_on().code == 0
    rewrite_last_step(casino, casino.finish(casino.deal(straddling)), paid=1_000_000)
    cover_up(casino)
    found = faults(go_on(), straddling.round_id)
    casino.play()
    assert "total paid" in found
    assert faults(go_on()) == found


def test_a_quick_run_is_remembered(casino, go_on):
    go_on("--quick")
    casino.play()
    run = go_on()
    assert (run.code, run.json["receipt_signatures_checked"]) == (0, False)
    assert "signatures on stored receipts were not checked" in run.json["conclusion"]


def test_a_signed_rewrite_is_refused_and_remembered(desk, casino, state, go_on):
    reply = casino.play()
    size = go_on().json["size"]
    original = desk.export("--from-size", size)
    forge_step(casino, reply, 0, channel="another")
    casino.play()
    cover_up(casino)
    run = go_on()
    assert "rewritten" in faults(run)
    assert (run.json["size"], run.json["state_saved"]) == (size, False)
    later = desk.verify_file(original, "--state", state)
    assert "its own key signed" in faults(later)
    assert (later.json["finding_count"], later.json["state_saved"]) == (1, True)


def test_another_history_that_the_log_did_not_sign_is_not_remembered(desk, casino, state):
    casino.play()
    entries = logged_entries(casino)
    desk.verify("--state", state)
    before, swapped = state.read_bytes(), [*entries[:-2], *entries[:-3:-1]]
    foreign = desk.file(signed_archive(casino, swapped, Signer(bytes(32))))
    assert "does not start with" in faults(desk.verify_file(foreign, "--state", state))
    assert state.read_bytes() == before


def test_a_shorter_history_with_a_new_round_is_a_fork_and_not_an_old_file(desk, casino, state):
    start = logged_entries(casino)
    casino.play(), casino.play(), casino.play()
    verified = logged_entries(casino)
    assert desk.verify("--state", state).code == 0
    casino.open()
    other = [*start, *logged_entries(casino)[len(verified) :]]

    def go_on_with(entries, signer=None):
        return desk.verify_file(
            desk.file(signed_archive(casino, entries, signer)), "--state", state
        )

    assert "an old file" in refusal(go_on_with(verified[: len(other)]))
    assert "an old file" in refusal(go_on_with(other, Signer(bytes(32))))
    assert "has been forked" in faults(go_on_with(other))
    assert "has been forked" in faults(desk.verify("--state", state))


def test_evidence_that_the_log_did_not_sign_fails_one_run_alone(desk, casino, state):
    reply, stranger = casino.play(), Signer(bytes(32))
    casino.dealer.checkpoint()
    note = desk.file(sign_checkpoint(stranger, Checkpoint("another/log", 2, bytes(32))))
    receipt = desk.file(write_receipt(sign_receipt(stranger, reply.entries[-1].body)))
    for given in (("--checkpoint", note), ("--receipt", receipt)):
        assert faults(desk.verify("--state", state, *given))
        assert desk.verify("--state", state).code == 0


def test_an_uncovered_round_that_is_erased_is_missed(desk, casino, state, go_on):
    casino.dealer.checkpoint()
    reply = casino.play()
    assert desk.verify("--state", state).code == 0
    casino.sql("DELETE FROM outbox")
    erase(casino, reply)
    for _ in range(2):
        casino.now += 600_000
        casino.play()
    for _ in range(2):
        assert "has since been erased" in faults(go_on(), reply.round_id)


def test_an_uncovered_round_may_come_later_or_be_lost_in_a_restore(desk, casino, audit, state):
    earlier = desk.export("--from-size", desk.verify_file(desk.export()).json["size"])
    reply = casino.play()
    assert desk.verify("--state", state).code == 0
    assert desk.verify_file(earlier, "--state", state).code == 0
    casino.sql("DELETE FROM outbox")
    erase(casino, reply)
    assert audit("log", "restore", "--in-place").code == 0
    for _ in range(2):
        run = desk.verify("--state", state)
        assert (run.code, "A restore of the log lost" in " ".join(run.json["notes"])) == (0, True)


def test_a_stale_server_is_held_to_our_clock_and_a_file_says_its_time(
    desk, casino, state, monkeypatch
):
    stalled = casino.open()
    run = desk.verify_file(desk.export())
    assert f"at {timestamp(casino.now)}, when 1 round was still open" in " ".join(run.json["notes"])
    monkeypatch.setattr("audit.cli.log_checks.wall_clock", lambda: casino.now + 300_000)
    assert from_server(desk).code == 0
    monkeypatch.setattr("audit.cli.log_checks.wall_clock", lambda: casino.now + 3_600_000)
    for run in (from_server(desk), from_server(desk, "--state", state)):
        assert "never been revealed" in faults(run, stalled.round_id)


def test_a_log_that_lost_records_is_refused(desk, casino, audit, state):
    reply = casino.play()
    casino.dealer.checkpoint()
    size, before = desk.verify("--state", state).json["size"], state.read_bytes()
    erase(casino, reply)
    cover_up(casino)
    for run in (desk.verify("--state", state), from_server(desk, "--state", state)):
        assert "does not start with" in faults(run)
    assert "lost records" in refusal(audit("log", "export", "--from-size", size, "-o", desk.path()))
    assert "lost records" in refusal(desk.verify_file(desk.export(), "--state", state))
    assert state.read_bytes() == before


def test_an_overdue_round_that_is_ended_stays_on_record(desk, casino, state):
    stalled = casino.open()
    casino.dealer.checkpoint()
    casino.now += 600_000
    assert "never been revealed" in faults(desk.verify("--state", state))
    casino.dealer.expire_overdue()
    for _ in range(2):
        run = desk.verify("--state", state)
        assert (run.code, run.json["lapsed_findings"][0]["round_id"]) == (0, stalled.round_id)
        assert "no longer hold" in run.json["conclusion"]
        casino.dealer.checkpoint()


def test_a_copy_that_ends_before_the_deadline_does_not_clear_an_overdue_round(desk, casino, state):
    stalled = casino.open()
    casino.dealer.checkpoint()
    casino.now += 600_000
    size = desk.verify("--state", state).json["size"]
    idle = desk.export("--from-size", size)
    for run in (desk.verify_file(idle, "--state", state), from_server(desk, "--state", state)):
        assert "never been revealed" in faults(run, stalled.round_id)
        assert run.json["lapsed_findings"] == []


def test_an_emptied_state_does_not_start_again_unasked(desk, casino, state):
    reply = casino.play()
    casino.dealer.checkpoint()
    desk.verify("--state", state)
    erase(casino, reply)
    cover_up(casino)
    state.write_bytes(b"")
    assert "is empty" in refusal(desk.verify("--state", state))


def test_a_state_counts_as_a_checkpoint_from_outside(go_on):
    notes = [" ".join(go_on().json["notes"]) for _ in range(2)]
    assert ["No checkpoint from outside" in each for each in notes] == [True, False]


def test_a_folder_is_no_state(desk, tmp_path):
    assert "is a folder" in refusal(desk.verify("--state", tmp_path))


def test_a_bad_day_of_voids_is_noted_though_the_whole_log_allows_it(desk, casino, state):
    for _ in range(40):
        casino.play()
    options = ("--state", state, "--max-void-rate", 10)
    size = desk.verify_file(desk.export(), *options).json["size"]
    for _ in range(6):
        casino.open()
    casino.now += 300_000
    casino.dealer.expire_overdue()
    run = desk.verify_file(desk.export("--from-size", size), *options)
    assert (run.code, "In this run alone, 6 of 6" in " ".join(run.json["notes"])) == (0, True)


def test_records_under_no_checkpoint_are_checked_but_not_saved(desk, casino, state):
    casino.dealer.checkpoint()
    casino.play()
    first = desk.verify("--state", state).json
    casino.dealer.checkpoint()
    second = desk.verify("--state", state).json
    assert (first["rounds"], second["rounds"], second["findings"]) == (1, 1, [])
    assert first["size"] < second["size"]
    assert first["totals"] == second["totals"]


def test_a_checkpoint_older_than_the_state_needs_the_database(desk, casino, state):
    kept = ("--checkpoint", desk.checkpoint())
    casino.play()
    size = desk.verify_file(desk.export(), "--state", state).json["size"]
    assert desk.verify_file(desk.export("--from-size", size), "--state", state, *kept).code == 3
    assert desk.verify("--state", state, *kept).code == 0


def three_days(desk, casino):
    files, size = [], 0
    for _ in range(3):
        casino.play()
        files.append(desk.export("--from-size", size))
        size = json.loads(files[-1].read_text().partition("\n")[0])["end"]
    return files


def test_files_are_taken_only_in_order(desk, casino, state):
    first, second, third = three_days(desk, casino)
    assert "--from-size 0" in refusal(desk.verify_file(second, "--state", state))
    assert not state.exists()
    assert desk.verify_file(first, "--state", state).code == 0
    before = state.read_bytes()
    assert "would be missed" in refusal(desk.verify_file(third, "--state", state))
    assert "an old file" in refusal(desk.verify_file(first, "--state", state))
    assert state.read_bytes() == before
    assert desk.verify_file(second, "--state", state).code == 0
    assert desk.verify_file(desk.export(), "--state", state).json["rounds"] == 1
    assert desk.verify_file(third).code == 0


def test_a_damaged_file_never_moves_the_state(desk, casino, state):
    first, second, _third = three_days(desk, casino)
    size = desk.verify_file(first, "--state", state).json["size"]
    before, lines = state.read_bytes(), second.read_bytes().splitlines(keepends=True)
    for at, line in list(enumerate(lines))[1:]:
        edits = [[], [line, line], [line[:-9]]]
        for value in changed_values(item := json.loads(line)):
            if all(value.get(key) == item.get(key) for key in ("key_id", "signature")):
                edits.append([json.dumps(value).encode() + b"\n"])
        for edit in edits:
            damaged = desk.file(b"".join([*lines[:at], *edit, *lines[at + 1 :]]))
            assert desk.verify_file(damaged, "--state", state).code in (1, 2), edit
            assert state.read_bytes() == before
    assert desk.verify_file(second, "--state", state).json["size"] > size


def test_a_state_belongs_to_its_root_key(desk, state):
    archive, right = desk.export(), desk.key.read_text()
    wrong = verifier_key(ROOT_KEY_NAME, Signer(bytes(32)).public_key)
    desk.key.write_text(wrong)
    assert "the trusted one is" in faults(desk.verify_file(archive, "--state", state))
    assert not state.exists()
    desk.key.write_text(right)
    assert desk.verify_file(archive, "--state", state).code == 0
    desk.key.write_text(wrong)
    assert "another root key" in refusal(desk.verify_file(archive, "--state", state))


def test_only_a_sound_state_of_a_known_version_is_used(desk, casino, state):
    for other in (desk.checkpoint(), casino.home.database):
        before = other.read_bytes()
        assert "is not a state" in refusal(desk.verify("--state", other))
        assert other.read_bytes() == before
    desk.verify("--state", state)
    with open_state(state, trusted_root(casino.home, None)):
        assert "locked" in desk.verify("--state", state).err
    assert "is damaged" in refusal(desk.verify("--state", desk.file(state.read_bytes()[:5000])))
    with closing(sqlite3.connect(state, isolation_level=None)) as connection:
        connection.execute("UPDATE progress SET body = x'80'")
        assert "is damaged" in refusal(desk.verify("--state", state))
        connection.execute("PRAGMA user_version = 2")
    assert desk.verify("--state", state).code == 3


def test_a_server_is_read_in_pages_with_or_without_a_state(desk, casino, monkeypatch):
    for _ in range(3):
        casino.play()
    casino.dealer.checkpoint()
    monkeypatch.setattr(exports, "_PAGE_BYTES", 1000)
    assert from_server(desk).json["totals"] == desk.verify().json["totals"]


LIES = {
    "leaves one out": lambda leaves: leaves[:-2] + leaves[-1:],
    "sends none": lambda _leaves: (),
    "swaps two": lambda leaves: (*leaves[:-2], *leaves[:-3:-1]),
    "edits one": lambda leaves: [
        replace(each, record=each.record.replace('"p1"', '"p2"')) for each in leaves
    ],
}


@pytest.mark.parametrize("lie", LIES)
def test_a_server_is_not_believed(desk, casino, state, monkeypatch, lie):
    desk.verify_file(desk.export(), "--state", state)
    before = state.read_bytes()
    casino.play()
    casino.dealer.checkpoint()

    def lying(*arguments):
        page = exports.page_from(*arguments)
        return replace(page, leaves=LIES[lie](page.leaves))

    monkeypatch.setattr("audit.service.api.auditing.page_from", lying)
    assert from_server(desk, "--state", state).code == (4 if lie == "sends none" else 1)
    assert state.read_bytes() == before
