"""Faults planted where a reader might not look, and sound samples that only seem to have one."""

import json
from random import Random

import pytest

from audit import api
from engine.cards import CARD_NAMES
from tests.support.draws import suggested

NUMBERS = "--kind numbers --range 1-1000"


@pytest.fixture
def judge(audit, tmp_path):
    def run(lines, options=NUMBERS):
        path = tmp_path / "sample.txt"
        path.write_text("\n".join(lines))
        return audit("rng", "test", path, *options.split(), "--json")

    return run


def pairs(count=600):
    random = Random(1)
    return [f"{random.randint(1, 1000)},{random.randint(1, 1000)}" for _ in range(count)]


@pytest.mark.parametrize("heading", [[], ["Date,N1,N2,N3"], ["Date,N1,N2,Note"], ["Date,N1,N2,"]])
@pytest.mark.parametrize("late", ["7", "NaN"])
def test_a_last_column_that_is_filled_only_late_is_not_dropped(judge, heading, late):
    rows = [f"2020-01-01,{row},{late if at >= 550 else ''}" for at, row in enumerate(pairs())]
    result = judge(heading + rows)
    assert result.code == 2
    assert f"line {551 + len(heading)}:" in result.err


def test_a_late_remark_under_a_heading_is_left_out_with_a_note(judge):
    rows = [f"{row},{'checked' if at == 550 else ''}" for at, row in enumerate(pairs())]
    assert "was not tested, because every row has words" in judge(["N1,N2,Note", *rows]).out


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("N1,N2,N3", "timeout"),
        ("N1,N2,N3", "2020-01-01"),
        ("No,No2,No3", "{}"),
        ("Draw,Draw 2,Draw 3", "{}"),
        ("Number,B,C", "{}"),
    ],
)
def test_a_column_headed_like_the_draw_is_never_left_out_unasked(judge, heading, cell):
    result = judge([heading, *(f"{cell.format(at)},{row}" for at, row in enumerate(pairs(), 1))])
    assert result.code == 2
    assert "has a heading like those of the draw" in result.err
    assert "--column 1-3" in result.err


@pytest.mark.parametrize(("heading", "first"), [("Draw,Draw 1,Draw 2", 5000), ("#,N1,N2", 1)])
def test_row_numbers_that_are_no_outcomes_are_still_left_out(judge, heading, first):
    result = judge([heading, *(f"{at},{row}" for at, row in enumerate(pairs(), first))])
    assert "600 draws of 2 numbers" in result.out


def test_an_unnamed_index_is_not_suggested_with_numbered_columns(judge):
    rows = (f"{at},{row},{row}" for at, row in enumerate(pairs()))
    assert "--column 2-5" in judge([",0,1,2,3", *rows]).err


def test_each_key_outside_the_records_is_named(judge):
    others = {f"a_long_name_for_key_{at}": at for at in range(8)}
    result = judge(
        [json.dumps({**others, "draws": [{"balls": row.split(",")} for row in pairs()]})]
    )
    assert all(key in result.out for key in others)


def test_a_short_deck_is_asked_about_before_it_fails(audit, judge):
    random = Random(1)
    decks = [" ".join(random.sample(CARD_NAMES[16:52], 36)) for _ in range(600)]
    question = judge(decks, "--kind decks")
    assert "--without 2,3,4,5" in question.err
    assert "600 deals of 36 cards" in audit(*suggested(question)).out
    assert judge(decks, "--kind decks --as-declared").code == 1


@pytest.mark.parametrize("rows", [{1: 6, 2: 6}, [{1: 6, 2: 6}], {1, 2}, [{1, 2}]])
def test_the_api_refuses_what_would_lose_values_or_their_order(rows):
    with pytest.raises(api.InputError, match=r"dictionary|A set"):
        api.judge_numbers(rows, (1, 6))


def test_the_api_takes_sets_as_sorted_draws():
    result = api.judge_numbers([{1, 2}] * 500, (1, 6), replacement=False, is_sorted=True)
    assert result.verdict == "fail"


def test_a_json_list_is_not_taken_for_thousands(judge):
    assert "600 draws of 2 numbers" in judge([f'{{"balls": [{row}]}}' for row in pairs()]).out
