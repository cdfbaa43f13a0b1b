"""`audit log cosign`, against a witness that can misbehave."""

import re
import shutil
import socket

import pytest

from audit.log_io import witness_protocol
from tests.support.dealing import Casino
from tests.support.desk import open_desk, refusal
from tests.support.postgres import on_both_databases
from tests.support.witness import open_witness, running_witness

desk = pytest.fixture(open_desk, name="desk")
witness = pytest.fixture(open_witness, name="witness")


@pytest.fixture
def cosign(audit, desk, witness):
    return lambda *more: audit("log", "cosign", *witness.options, *more, "--json")


def problem(run):
    return run.json["witnesses"][0]["problem"]


def kept(casino):
    return [size for (size,) in casino.sql("SELECT size FROM cosignatures ORDER BY size")]


def follow_advice(witness, run):
    witness.trust(re.search(r"the key (\S+\+\S{44})", problem(run))[1])


@on_both_databases
def test_each_new_checkpoint_is_cosigned_in_one_request_and_kept_once(casino, witness, cosign):
    sizes = []
    for _ in range(4):
        casino.play()
        run = cosign()
        assert (run.code, problem(run)) == (0, None)
        sizes.append(run.json["witnesses"][0]["size"])
    assert sizes[-1] == casino.sql("SELECT count(*) FROM records")[0][0]
    assert run.json["witnesses"][0]["witnessed_at"] == "2027-01-15T08:00:00.000Z"
    assert cosign().code == 0
    assert kept(casino) == sizes
    assert [each.split("\n")[0] for each in witness.requests] == [f"old {n}" for n in [0, *sizes]]


def test_it_recovers_when_the_witness_stands_elsewhere(casino, witness, cosign):
    witness.fault = "wrong key"  # the witness moves on, and nothing is kept
    assert cosign().code == 4
    witness.fault = None
    casino.play()
    assert cosign().code == 0
    witness.seen.clear()
    casino.play()
    assert cosign().code == 0
    assert (len(witness.requests), len(kept(casino))) == (5, 2)


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("wrong key", "a key other than"),
        ("bad signature", "does not verify"),
        ("wrong size", "does not verify"),
        ("endless time", "does not verify"),
        ("huge", "longer than 65,536 bytes"),
        ("down", "no answer"),
        ((200, ""), "not a cosignature"),
        ((200, "<html>\x1b[2J"), "not a cosignature"),
        ((307, ""), "no redirect is followed"),
        ((400, "invalid input"), "malformed"),
        ((503, "busy" * 1000), "status 503"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_nothing_is_kept_from_a_witness_that_misbehaves(casino, witness, cosign, fault, said):
    setattr(witness, "fault" if isinstance(fault, str) else "reply", fault)
    run = cosign()
    assert (run.code, kept(casino), len(witness.requests)) == (4, [], 1)
    assert said in problem(run)
    assert len(problem(run)) < 300


@pytest.mark.parametrize("fault", ["silent", "slow head", "slow body"])
def test_a_slow_witness_is_given_up(casino, witness, cosign, monkeypatch, fault):
    monkeypatch.setattr(witness_protocol, "WAIT_SECONDS", 0.2)
    witness.fault = fault
    run = cosign()
    assert (run.code, problem(run)) == (4, "It did not answer within 0.2 seconds.")


def test_one_witness_that_is_down_does_not_stop_the_others(casino, witness, audit, desk):
    witness.fault = "other lines too"
    with running_witness(casino, "two") as other, socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        other.url = f"http://127.0.0.1:{unheard.getsockname()[1]}"
        run = audit("log", "cosign", *other.options, *witness.options)
    assert (run.code, len(kept(casino))) == (4, 1)
    assert "two did not cosign. It gave no answer" in run.out
    assert f"{witness.name} cosigned" in run.out


def test_a_doubtful_time_is_kept_as_evidence_and_warned_of(casino, witness, cosign):
    witness.skew_seconds = 301
    run = cosign()
    assert (run.code, len(kept(casino))) == (0, 1)
    assert "which clock is wrong" in problem(run)


def test_the_advice_after_a_rotation_and_a_restore_works(casino, witness, cosign, audit):
    assert cosign().code == 0
    for command, cause in [
        ("keys rotate checkpoint", "rotation"),
        ("log restore --in-place", "restore"),
    ]:
        assert audit(*command.split()).code == 0
        refused = cosign()
        assert refused.code == 4
        assert cause in problem(refused)
        follow_advice(witness, refused)
        assert cosign().code == 0
    assert len(kept(casino)) == 3


@pytest.mark.parametrize(
    ("rounds", "said"), [(0, "but the database has only"), (9, "not those that it has seen")]
)
def test_a_witness_notices_a_home_that_went_back(
    casino, witness, cosign, audit, tmp_path, monkeypatch, rounds, said
):
    casino.play()
    shutil.copytree(casino.home.folder, tmp_path / "copy")
    casino.play()
    assert cosign().code == 0
    copy = Casino(tmp_path / "copy", seed=2)
    for _ in range(rounds):
        copy.play()
    copy.dealer.database.close()
    monkeypatch.setenv("CUTCARD_HOME", str(copy.home.folder))
    run = cosign()
    assert (run.code, kept(copy)) == (1, [])
    assert said in problem(run)
    assert audit("log", "restore", "--in-place").code == 0
    follow_advice(witness, cosign())
    assert cosign().code == 0


def test_another_root_at_the_same_size_is_a_fork(casino, witness, cosign):
    size = cosign().json["witnesses"][0]["size"]
    witness.seen[casino.dealer.register.origin] = size, bytes(32)
    run = cosign()
    assert run.code == 1
    assert "not those that it has seen" in problem(run)


def test_a_home_that_cannot_sign_sends_no_stale_checkpoint(casino, witness, cosign):
    for path in casino.home.keys.glob("checkpoint-*.key"):
        path.unlink()
    assert "freshly signed checkpoint" in refusal(cosign())
    assert witness.requests == []


def test_wrong_options_are_refused_before_anything_is_sent(casino, witness, audit, desk):
    url, key = witness.url, witness.key
    cases = [
        ((), "Name a witness"),
        (("--witness", url), "Each --witness needs one --witness-key"),
        (witness.options * 2, "each witness once"),
        (("--witness", url, "--witness-key", key[:-2]), "not a witness's key"),
        (("--witness", url, "--witness-key", desk.key), "type 1, not 4"),
    ]
    for wrong in (url[7:], f"{url}?a", f"{url} ", url.replace("//", "//me:secret@"), "http://["):
        cases.append(
            (("--witness", wrong, "--witness-key", key), "--witness must be an address like")
        )
    for options, said in cases:
        message = refusal(audit("log", "cosign", *options))
        assert said in message
        assert "secret" not in message
    assert witness.requests == []
