import json

from audit.log_io.views import check_words
from audit.log_io.views.replay import conclusion
from audit.verify import replay
from tests.support.forgery import forge_step


def test_every_check_that_can_fail_has_a_plain_sentence():
    assert check_words._FAILURES.keys() == replay._CHECKS.keys() - {replay.UNREVEALED}


def test_a_signed_wrong_payout_leads_with_one_plain_sentence(casino):
    doubled = casino.act(casino.awaiting("double"), "double")
    forge_step(casino, doubled, 3, paid=doubled.paid + 1)
    due = f"{doubled.paid // 100}.00"
    assert conclusion(casino.replay(doubled)).startswith(
        f"The log shows a payout of {due[:-1]}1 EUR, which is 0.01 EUR too much: the seeds and the "
        f"rules give {due} EUR. Step 3 (close)"
    )


def test_an_edited_bundle_is_not_blamed_on_the_dealer(audit, tmp_path):
    (played,) = audit("play", "roulette", "--auto", 1, "--json").json["rounds"]
    path = tmp_path / "round.json"
    audit("log", "export", played["round_id"], "-o", path)
    bundle = json.loads(path.read_text())
    close = bundle["round"][-1]
    close["record"] = close["record"].replace(f'"paid":{played["paid"]}', '"paid":7')
    path.write_text(json.dumps(bundle))
    run = audit("replay", path)
    assert run.code == 1
    assert "FAIL: The round's records do not have the dealer's valid signatures" in run.text


def test_people_see_titles_that_suit_any_game_and_programs_see_stable_names(audit):
    (played,) = audit("play", "roulette", "--auto", 1, "--json").json["rounds"]
    shown = audit("replay", played["round_id"]).text
    assert "outcome and money" in shown
    assert "cards" not in shown
    checks = audit("replay", played["round_id"], "--json").json["checks"]
    assert "cards and money" in [each["name"] for each in checks]


def test_an_open_round_says_that_no_fault_was_found(casino):
    assert conclusion(casino.replay(casino.awaiting("hit"))).startswith(
        "No fault was found, but the round could not be fully checked. The round is open"
    )
