"""Histories with known wrong lines, through the command."""

from hashlib import sha256
from pathlib import Path

CASES = Path(__file__).parent / "cases"


def test_full_houses_paid_as_flushes_are_named_grouped_and_totalled(audit):
    path = CASES / "poker-history.csv"
    run = audit("history", "mega-jack", path, "--json")
    assert (run.code, run.json["verdict"], run.json["rounds"]) == (1, "fail", 400)
    named = [(each["line"], each["round_id"]) for each in run.json["findings"]]
    assert named == [(line, f"R{line}") for line in (130, 159, 183, 252, 271)]
    assert [each["cause"] for each in run.json["causes"]] == ["full house paid 30.00 for 45.00"]
    (money,) = run.json["money"]
    assert (money["underpaid"]["fraction"], money["overpaid"]["fraction"]) == ("7500/1", "0/1")
    assert run.json["sha256"] == sha256(path.read_bytes()).hexdigest()
