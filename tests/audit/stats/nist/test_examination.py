from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from audit.randomness.bits import examine as lab
from audit.verdict import Verdict
from audit.workers import Workers
from engine.errors import InputError
from tests.audit.stats.nist.examining import MILLION, examine, fair_bits, judge, p_values


@pytest.mark.parametrize(
    ("bits", "verdict"),
    [(8, "insufficient"), (104, "insufficient"), (9_992, "insufficient"), (10_000, "pass")],
)
def test_a_pass_needs_ten_thousand_bits(bits, verdict):
    assert judge(fair_bits(bits)).verdict == verdict


def test_a_short_file_is_one_short_sequence_and_is_never_reread():
    examination = examine(fair_bits(20_000))
    assert examination.description == "1 sequence of 20,000 bits, read as binary"
    assert {reading.sample for reading in examination.readings} == {20_000}
    for reading in examination.readings:
        assert bool(reading.measurements) == (reading.rows_needed <= 20_000)
    assert "percentage points" in examination.readings[0].sensitivity


@pytest.mark.slow
@pytest.mark.parametrize("length", [1_001, 6_271, 38_912, 50_001, 103_201, 250_003, 387_841])
def test_lengths_need_not_be_whole_bytes(length):
    found = p_values(fair_bits(2 * length + 8), sequence_bits=length)
    assert all(1e-6 < p <= 1 for values in found.values() for p in values)


def test_a_walk_with_few_cycles_is_not_applicable():
    bits = fair_bits(MILLION)
    bits[:10_000] = 1
    excursions = [each for each in examine(bits).readings if "Excursions" in each.test]
    assert all("500 times" in each.not_applicable for each in excursions)
    assert not any(each.measurements or each.essential for each in excursions)


@pytest.mark.parametrize(("spare", "words"), [(8, "too few to test"), (4_000, "none was found")])
def test_leftover_bits_are_reported_and_change_no_p_value(spare, words):
    bits = fair_bits(10_000 + spare)
    note = examine(bits, sequence_bits=10_000).notes[-1]
    assert f"The last {spare:,} bits" in note
    assert words in note
    assert p_values(bits, sequence_bits=10_000) == p_values(bits[:10_000])


def test_short_sequences_say_what_was_declined():
    examination = examine(fair_bits(100_000), sequence_bits=1_000)
    assert "uniformity of a test's p-values was not checked" in " ".join(examination.notes)
    assert "they need longer sequences" in " ".join(examination.notes)
    assert judge(fair_bits(100_000), sequence_bits=1_000).verdict is Verdict.INSUFFICIENT


def test_batches_and_workers_change_nothing(monkeypatch):
    bits = fair_bits(655_000)
    whole = examine(bits, sequence_bits=10_000)
    monkeypatch.setattr(lab, "_BATCH_BITS", 70_000)
    with ThreadPoolExecutor(2) as executor:
        assert examine(bits, sequence_bits=10_000, workers=Workers(executor, 2)) == whole


@pytest.mark.parametrize("length", [0, 999, 10**7 + 1])
def test_the_length_of_a_sequence_has_limits(length):
    with pytest.raises(InputError, match="--sequence-bits must be"):
        examine(np.ones(8, np.uint8), sequence_bits=length)


@pytest.mark.parametrize("data", [b"\n\n", b"no numbers here\n", b"\xef\xbb\xbf \n"])
def test_text_without_digits_gets_a_message(data):
    with pytest.raises(InputError, match="holds no digits"):
        examine(data, form=None)
