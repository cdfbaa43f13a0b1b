"""Values that may be outcomes, in places where a reader would be tempted to pass over them."""

import json
from random import Random

import pytest

from audit.files.question import UnclearFileError
from tests.support.draws import read_file, suggested

DRAWS = [Random(seed).sample(range(1, 40), 6) for seed in range(40)]


def test_a_draw_written_as_text_outside_the_records_is_asked_about(saved):
    document = {"count": 7, "range": "1-39", "date": "2024-01-03", "draws": DRAWS}
    assert read_file(saved(json.dumps(document)))[0] == DRAWS
    with pytest.raises(UnclearFileError, match='"latest" holds "7 7 7 7 7 7"'):
        read_file(saved(json.dumps(document | {"latest": "7 7 7 7 7 7"})))


@pytest.mark.parametrize(("late", "has_command"), [("6", False), ("NaN", False), ("Set 2", True)])
def test_no_command_leaves_out_a_column_that_turns_into_outcomes(saved, late, has_command):
    with pytest.raises(UnclearFileError, match="line 601") as caught:
        read_file(saved("3,pending\n1,pending\n" * 300 + f"2,{late}\n"))
    assert bool(caught.value.options) == has_command


@pytest.mark.parametrize(("first", "is_asked"), [("x50", True), ("Bonus!", True), ("Spin", False)])
def test_an_unlisted_label_on_the_first_line_is_no_silent_heading(audit, saved, first, is_asked):
    wheel = saved("x2,1\nx5,1\nBonus,1\n", "wheel.csv")
    spins = saved("\n".join([first, *Random(1).choices(["x2", "x5", "Bonus"], k=300)]))
    run = audit("rng", "test", spins, "--kind", "numbers", "--weights", wheel, "--json")
    if is_asked:
        assert suggested(run)[-2:] == ["--skip-lines", "1"]
    else:
        assert 'Line 1 was taken as a heading: "Spin".' in run.json["notes"]
