"""Time along the log: a clock that is briefly fast gets a note, and backdating a finding."""

import pytest

from audit.verify.log.clock import BRIEF_MS, TOLERANCE_MS, LogClock
from tests.support.cutting import assert_every_cutting_agrees
from tests.support.dealing import START
from tests.support.desk import faults, open_desk
from tests.support.forgery import logged_entries

desk = pytest.fixture(open_desk, name="desk")

TOLERANCE, BRIEF, HOUR, DAY = TOLERANCE_MS // 1000, BRIEF_MS // 1000, 3600, 86_400
IN_2019 = 1_560_000_000_000


@pytest.mark.parametrize(
    ("seconds", "backdated", "excursions"),
    [
        pytest.param([0, DAY, 2 * DAY, 30 * DAY], [], 0, id="idle"),
        pytest.param([100, 200, 200 - TOLERANCE], [], 0, id="at the tolerance"),
        pytest.param([100, 200, 199 - TOLERANCE], [199 - TOLERANCE], 0, id="beyond it"),
        pytest.param([0, -200, -400, -600], [-400, -600], 0, id="creeping back"),
        pytest.param([-DAY], [-DAY], 0, id="before the genesis"),
        pytest.param([0, HOUR, HOUR + BRIEF, 70], [], 1, id="briefly fast"),
        pytest.param([0, HOUR, HOUR + BRIEF + 1, 70], [70], 0, id="fast for too long"),
        pytest.param([0, HOUR, 1, HOUR + 2, 3, HOUR + 4, 5], [], 1, id="one of two dealers"),
        pytest.param([0, HOUR, 1, HOUR + 70, 71], [71], 1, id="one of two stays fast"),
        pytest.param([0, HOUR, 5, 2 * HOUR, 900], [], 2, id="twice"),
        pytest.param([0, HOUR, 5, HOUR, HOUR + 99, DAY], [], 1, id="the true time catches up"),
        pytest.param([0, DAY, DAY + HOUR, DAY + 5], [], 1, id="just after an idle night"),
        pytest.param([0, DAY, DAY + HOUR, HOUR], [HOUR], 0, id="into an idle night"),
        pytest.param([0, HOUR, -HOUR], [-HOUR], 0, id="back to before the leap"),
    ],
)
def test_the_rule(seconds, backdated, excursions):
    clock, found = LogClock(settled=START), []
    for index, second in enumerate(seconds):
        if clock.is_backdated(START + 1000 * second):
            found.append(second)
        clock.read(START + 1000 * second, index)
    assert (found, clock.excursion_count) == (backdated, excursions)


def test_many_excursions_get_few_notes():
    clock = LogClock(settled=START)
    for day in range(25):
        for second in (0, HOUR, 5):
            clock.read(START + 1000 * (day * DAY + second), day)
    assert clock.notes()[10:] == ["A dealer's clock was briefly ahead 15 more times."]


@pytest.mark.slow
def test_rounds_dated_before_the_genesis_are_each_named(desk, casino):
    casino.now = IN_2019
    backdated = [casino.play(), casino.play()]
    casino.now = START
    casino.play()
    for run in (desk.verify(), desk.verify_file(desk.export())):
        assert [each["round_id"] for each in run.json["findings"]] == [
            each.round_id for each in backdated
        ]
        assert "time: A record of the round is dated 2019-06-08" in faults(run)
    assert assert_every_cutting_agrees(casino, logged_entries(casino))


@pytest.mark.slow
def test_a_clock_that_was_an_hour_fast_for_four_seconds_fails_nothing(desk, casino):
    casino.open()
    casino.now += 1000 * HOUR
    casino.play()
    casino.open()
    stuck_ahead = casino.awaiting("stand")
    casino.now += 4000
    casino.play()
    casino.now -= 1000 * HOUR
    casino.play()
    casino.finish(stuck_ahead)  # the log's last records keep their round's false time
    for run in (desk.verify(), desk.verify_file(desk.output_of("log", "backup"))):
        assert (run.code, run.json["findings"]) == (0, [])
        assert "briefly about 60 minutes ahead" in " ".join(run.json["notes"])
    assert assert_every_cutting_agrees(casino, logged_entries(casino)) == []
