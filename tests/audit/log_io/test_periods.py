"""Files cut by time: each replays the rounds that end in it, and no round stretches one."""

import json

import pytest

from audit.render.figures import timestamp
from engine.ledger.documents import Gap, write_line
from engine.ledger.merkle import leaf_hash
from tests.support.dealing import START
from tests.support.desk import faults, open_desk
from tests.support.forgery import cover_up, rewrite_last_step
from tests.support.postgres import on_both_databases

pytestmark = pytest.mark.slow

desk = pytest.fixture(open_desk, name="desk")

MINUTE, DAY = 60_000, 86_400_000
MIDNIGHT = START - START % DAY + DAY


def day(desk, number):
    """The file of a day. Day 1 starts at `MIDNIGHT`."""
    since, before = (timestamp(MIDNIGHT + each * DAY) for each in (number - 1, number))
    return desk.export("--since", since, "--before", before)


def overnight(desk, casino):
    """A round dealt at 23:58 and closed before any other opens; and the file made at midnight."""
    casino.play()
    casino.now = MIDNIGHT - 2 * MINUTE
    dealt = casino.awaiting("stand")
    casino.now = MIDNIGHT
    first_day = day(desk, 0)
    casino.now += 3 * MINUTE
    return casino.finish(dealt), first_day


def test_a_round_overpaid_after_midnight_fails_the_next_days_file(desk, casino):
    reply, first_day = overnight(desk, casino)
    rewrite_last_step(casino, reply, paid=1_000_000)
    casino.now += MINUTE
    casino.play()
    cover_up(casino)
    assert desk.verify_file(first_day).code == 0
    assert "total paid: the log has" in faults(desk.verify_file(day(desk, 1)), reply.round_id)


@on_both_databases
def test_the_days_add_up_to_the_whole_log(desk, casino):
    overnight(desk, casino)
    casino.now += DAY
    casino.play()
    days = [desk.verify_file(day(desk, number)) for number in range(3)]
    assert [run.code for run in days] == [0, 0, 0]
    assert "1 round is still open" in " ".join(days[0].json["notes"])
    assert [run.json["size"] for run in days] == [days[0].json["records"], None, None]
    assert days[0].json["size"] < days[0].json["checkpoint_size"]
    assert days[1].json["period"] == [timestamp(MIDNIGHT + 3 * MINUTE)] * 2
    (whole,) = desk.verify().json["totals"]
    for key in ("closed", "staked", "paid"):
        assert sum(run.json["totals"][0][key] for run in days) == whole[key]


def test_a_file_without_a_rounds_first_records_names_the_round(desk, casino):
    reply, _first_day = overnight(desk, casino)
    casino.play()
    heading, *items = map(json.loads, day(desk, 1).read_text().splitlines())
    assert heading["version"] == 2

    def as_in_release_1(item):
        if item["index"] < heading["first"] and reply.round_id in item.get("record", ""):
            return write_line(Gap(item["index"], 0, leaf_hash(item["record"].encode()).hex()))
        return write_line(item)

    older = b"".join([write_line(heading | {"version": 1}), *map(as_in_release_1, items)])
    run = desk.verify_file(desk.file(older))
    assert (run.code, [each["round_id"] for each in run.json["findings"]]) == (3, [reply.round_id])


def test_an_abandoned_round_does_not_stretch_its_day(desk, casino):
    casino.open()
    casino.play()
    for _ in range(30):
        casino.now += DAY
        casino.play(player="another")
    casino.dealer.expire_overdue()
    first, middle, last = (desk.verify_file(day(desk, number)).json for number in (0, 15, 30))
    assert [each["verdict"] for each in (first, middle, last)] == ["pass"] * 3
    assert first["period"] == [timestamp(START)] * 2
    counts = [
        [each["totals"][0][key] for key in ("closed", "open", "void")]
        for each in (first, middle, last)
    ]
    assert counts == [[1, 1, 0], [1, 0, 0], [1, 0, 1]]
