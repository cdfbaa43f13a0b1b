"""One round, held against witnesses by `audit replay` and by the verifier page alike."""

import json

import pytest

from audit import api
from audit.service.verifier.page import verifier_page
from tests.support.browser import browser, page  # noqa: F401
from tests.support.desk import changed_values, open_desk
from tests.support.postgres import on_both_databases
from tests.support.witness import Cosigner, open_witness, running_witness

desk = pytest.fixture(open_desk, name="desk")
witness = pytest.fixture(open_witness, name="witness")

MINUTE = 60_000


@pytest.fixture
def cosign(audit, desk, witness):
    def cosign(by=witness):
        assert audit("log", "cosign", *by.options).code == 0

    return cosign


@pytest.fixture
def verifier(page, tmp_path):  # noqa: F811
    (path := tmp_path / "verifier.html").write_text(verifier_page(), "utf-8")
    page.goto(path.as_uri())
    return page


@pytest.fixture(params=["replay", pytest.param("page", marks=pytest.mark.slow)])
def judge(request, desk):
    """Gives the verdict on a bundle, and all that is said beside it."""

    def by_replay(bundle, *keys):
        result = api.replay_bundle(desk.file(json.dumps(bundle)), desk.key, witness_keys=keys)
        return result.verdict, result.details["conclusion"]

    def by_page(bundle, *keys):
        verdict, said = request.getfixturevalue("verifier").evaluate(
            "async (inputs) => { const report = await verify(...inputs); "
            "return [report.verdict, verdictView(report).textContent]; }",
            [json.dumps(bundle), desk.key.read_text(), "\n".join(keys)],
        )
        return verdict.replace("cannot tell", "insufficient"), said

    return by_replay if request.param == "replay" else by_page


def bundle_of(desk, reply):
    return json.loads(desk.export(reply.round_id).read_text())


def minutes_of_play(casino, cosign, count):
    replies = []
    for _ in range(count):
        replies.append(casino.play())
        casino.now += MINUTE
        cosign()
    return replies


@on_both_databases
def test_a_round_is_dated_by_the_nearest_two_cosignatures(casino, desk, witness, cosign, audit):
    reply = minutes_of_play(casino, cosign, 5)[2]
    key, bundle = ("--witness-key", witness.key), desk.export(reply.round_id)
    assert len(json.loads(bundle.read_text())["witnessed"]) == 2
    for run in (desk.replay(bundle, *key), audit("replay", reply.round_id, *key, "--json")):
        assert (run.code, run.json["witnessed_at"]) == (0, "2027-01-15T08:03:00.000Z")
        assert run.json["witnesses"][0]["not_before"] == "2027-01-15T08:02:00.000Z"
    assert "saw the whole round at 2027-01-15T08:03" in audit("replay", bundle, *key).text
    unchecked = desk.replay(bundle).json
    assert (unchecked["witnessed_at"], unchecked["cosignatures_unchecked"]) == (None, True)


def test_honest_rounds_pass_with_their_times(casino, desk, witness, cosign, judge):
    for minute, reply in enumerate(minutes_of_play(casino, cosign, 8), 1):
        verdict, said = judge(bundle_of(desk, reply), witness.key)
        assert verdict == "pass"
        assert f"08:0{minute}:00" in said
    verdict, said = judge(bundle_of(desk, reply))
    assert verdict == "pass"
    assert "cosignatures were not checked" in said


def test_every_given_witness_must_cover_the_whole_round(casino, desk, witness, cosign, judge):
    reply = casino.awaiting("stand")
    plain = bundle_of(desk, reply)
    assert (plain["version"], "witnessed" in plain) == (1, False)
    cosign()
    casino.finish(reply)
    assert judge(bundle_of(desk, reply), witness.key)[0] == "insufficient"
    cosign()
    with running_witness(casino, "two") as other:
        verdict, said = judge(bundle_of(desk, reply), witness.key, other.key)
        assert verdict == "insufficient"
        assert "No cosignature by two+" in said
        cosign(other)
    bundle = bundle_of(desk, reply)
    assert judge(bundle, witness.key, other.key)[0] == "pass"
    assert judge(bundle, Cosigner(witness.name, "another secret").key)[0] == "insufficient"
    del bundle["witnessed"]
    assert judge(bundle, witness.key)[0] == judge(bundle)[0] == "insufficient"


@pytest.mark.parametrize(
    ("skew", "verdict", "said"),
    [
        (300, "pass", ""),
        (301, "fail", "backdated"),
        (-300, "pass", ""),
        (-301, "fail", "postdated"),
    ],
)
def test_a_false_time_is_found(casino, desk, witness, cosign, judge, skew, verdict, said):
    witness.skew_seconds = skew
    cosign()
    reply = casino.play()
    cosign()
    found = judge(bundle_of(desk, reply), witness.key)
    assert found[0] == verdict
    assert said in found[1]


def test_a_step_that_was_held_back_is_found(casino, desk, witness, cosign, judge):
    cosign()
    reply = casino.awaiting("stand")
    cosign()
    witness.skew_seconds = 3600
    cosign()
    casino.finish(reply)
    cosign()
    verdict, said = judge(bundle_of(desk, reply), witness.key)
    assert verdict == "fail"
    assert "Step 2" in said


def test_no_part_of_a_cosignature_changes_unnoticed(casino, desk, witness, cosign, judge):
    bundle = bundle_of(desk, minutes_of_play(casino, cosign, 3)[1])
    for changed in changed_values(bundle["witnessed"]):
        verdict, said = judge({**bundle, "witnessed": changed}, witness.key)
        # A line with another name is an unknown witness's, and is as good as left out.
        assert verdict != "pass" or "backdating is not ruled out" in said
    covering = bundle["witnessed"][1]
    body = covering["cosigned"].partition("\n\n")[0] + "\n"
    seconds = casino.now // 1000
    covering["cosigned"] = f"{body}\n{witness.line(body, seconds, claimed_seconds=seconds - 1)}"
    verdict, said = judge(bundle, witness.key)
    assert verdict == "fail"
    assert "does not verify" in said
    body = body.replace("cutcard/", "another/")
    covering["cosigned"] = f"{body}\n{witness.line(body, seconds)}"
    assert "another log" in judge(bundle, witness.key)[1]


def test_lines_on_the_checkpoint_itself_count_in_version_2(casino, desk, witness, judge):
    bundle = bundle_of(desk, casino.play())
    body = bundle["checkpoint"].partition("\n\n")[0] + "\n"
    signers = [*(Cosigner(f"unknown-{each}") for each in range(16)), witness]
    bundle["checkpoint"] += "".join(each.line(body, casino.now // 1000) for each in signers)
    assert judge(bundle, witness.key)[0] == "fail"
    assert judge({**bundle, "version": 2}, witness.key)[0] == "pass"
    assert "not checked" in judge({**bundle, "version": 2})[1]


def test_the_page_takes_witnesses_keys(casino, desk, witness, cosign, page, verifier):  # noqa: F811
    reply = minutes_of_play(casino, cosign, 2)[1]
    page.get_by_label("Bundle", exact=True).fill(desk.export(reply.round_id).read_text())
    page.get_by_label("Root key", exact=True).fill(desk.key.read_text())
    for key, said in [(witness.key, "at 2027-01-15 08:02:00 UTC"), ("a typo", "not a witness's")]:
        page.get_by_label("Witnesses' keys").fill(key)
        assert page.locator("#verdict *").count() == 0
        page.get_by_role("button", name="Verify").click()
        page.locator("#verdict", has_text=said).wait_for()


def test_others_may_sign_a_receipt_too_but_the_dealer_must(casino, desk):
    reply = casino.play()
    receipt, bundle = json.loads(desk.receipts(reply).read_text()), desk.export(reply.round_id)
    theirs = {"keyid": "a notary", "sig": "A" * 86 + "=="}
    for signatures, code in [([theirs, *receipt["signatures"], theirs], 0), ([theirs] * 2, 1)]:
        option = "--receipt", desk.file(json.dumps({**receipt, "signatures": signatures}, indent=1))
        assert (desk.replay(bundle, *option).code, desk.verify(*option).code) == (code, code)
