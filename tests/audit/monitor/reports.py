"""Reads what `audit monitor --json` prints."""

from fractions import Fraction


def alarms(audit):
    """The one group's JSON, and the checks that it fails."""
    run = audit("monitor", "--json")
    [group] = run.json["groups"]
    failed = {
        "replay": group["unsound_rounds"],
        "band": group["band"]["verdict"] == "fail",
        "players": group["flagged_players"],
        "frequencies": any(each["verdict"] == "fail" for each in group["frequencies"]),
        "cards": group["rng"]["verdict"] == "fail",
    }
    names = {name for name, did in failed.items() if did}
    assert (run.code == 1) == bool(names) == (run.json["verdict"] == "fail")
    return group, names


def fraction(figure):
    return Fraction(figure["fraction"])
