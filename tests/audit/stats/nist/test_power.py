import numpy as np
import pytest

from audit.verdict import Verdict
from tests.audit.stats.nist.examining import MILLION, examine, failures, fair_bits, judge, p_values


def biased(bits):
    bits[::100] = 1


def lumpy_blocks(bits):
    bits.reshape(-1, 1_000)[:, :24] = bits[::1_000, None]


def drifts_and_returns(bits):
    bits[: MILLION // 2 : 50], bits[MILLION // 2 :: 50] = 1, 0


def sticky(bits):
    bits[1::100] = bits[::100]


def no_long_runs(bits):
    bits[::12] = 0


def repeated_word(bits):
    words = bits.reshape(-1, 32)
    words[1::32] = words[::32]


def periodic(bits):
    bits[: MILLION // 8] = np.resize(bits[:10_000], MILLION // 8)
    bits[MILLION // 2 : MILLION // 2 + MILLION // 8] = bits[: MILLION // 8]


def planted_pattern(bits):
    bits.reshape(-1, 1_000)[:, :9] = [0, 0, 1, 0, 1, 1, 0, 1, 1]


def planted_ones(bits):
    bits.reshape(-1, 2_000)[:, :12] = 1


def echoed_words(bits):
    words = bits[: 7 * 140_000].reshape(-1, 7)
    words[1::100] = words[::100]


def predictable_bit(bits):
    bits[9::10] = bits[::10] ^ bits[4::10]


def tethered_walk(bits):
    bits[1:20_000:2] = 1 - bits[:20_000:2]


def shift_register(bits):
    blocks = bits.reshape(-1, 500)[::10]
    for index in range(127, 500):
        blocks[:, index] = blocks[:, index - 127] ^ blocks[:, index - 126]


FAULTS = {
    "Frequency": biased,
    "BlockFrequency": lumpy_blocks,
    "CumulativeSums": drifts_and_returns,
    "Runs": sticky,
    "LongestRun": no_long_runs,
    "Rank": repeated_word,
    "FFT": periodic,
    "NonOverlappingTemplate": planted_pattern,
    "OverlappingTemplate": planted_ones,
    "Universal": echoed_words,
    "ApproximateEntropy": predictable_bit,
    "RandomExcursions": tethered_walk,
    "RandomExcursionsVariant": tethered_walk,
    "LinearComplexity": shift_register,
    "Serial": predictable_bit,
}


@pytest.mark.slow
@pytest.mark.parametrize("test", FAULTS)
def test_each_test_catches_a_planted_fault(test):
    bits = fair_bits(MILLION)
    FAULTS[test](bits)
    assert test in {name for name, _ in failures(judge(bits))}


@pytest.mark.slow
@pytest.mark.parametrize("nist_compatible", [False, True])
@pytest.mark.parametrize("byte", [b"\x00", b"\xff", b"\x55"])
def test_constant_bytes_overflow_nothing_and_fail_every_test_that_can_tell(byte, nist_compatible):
    found = p_values(byte * 125_000, nist_compatible=nist_compatible)
    assert all(0 <= p <= 1 for values in found.values() for p in values)
    balanced = {"Frequency", "BlockFrequency", "CumulativeSums"} if byte == b"\x55" else set()
    assert {test for test, values in found.items() if min(values, default=0) > 1e-9} == balanced


def test_one_bad_sequence_among_many_is_found_and_named():
    rows = fair_bits(1_000 * 10_000).reshape(1_000, -1)
    rows[900] = np.resize(rows[900, :64], 10_000)
    finding = failures(judge(rows, sequence_bits=10_000))["Serial", "worst sequence"]
    assert finding.startswith("In sequence 901 (bits 9,000,001 to 9,010,000), patterns")


def test_a_bias_too_slight_for_any_one_sequence_is_found_by_pooling():
    bits = fair_bits(400 * 10_000)
    bits[::250] = 1
    found = failures(judge(bits, sequence_bits=10_000))
    assert ("Frequency", "share of ones: pooled") in found
    assert all(name.endswith("pooled") for _, name in found)


def test_too_many_failing_sequences_fail_the_proportion():
    rows = fair_bits(100 * 10_000).reshape(100, -1)
    rows[:15, ::25], rows[15:30, ::25] = 1, 0
    assert ("Frequency", "share of ones: proportion") in failures(judge(rows, sequence_bits=10_000))


def test_sequences_that_are_too_even_fail_uniformity():
    rows = fair_bits(100 * 10_000).reshape(100, -1)
    rows[:, 5_000:] = 1 - np.random.default_rng(1).permuted(rows[:, :5_000], axis=1)
    assert ("Frequency", "share of ones: uniformity") in failures(judge(rows, sequence_bits=10_000))


def test_a_file_that_repeats_itself_fails():
    assert judge(np.tile(fair_bits(100_000), 2), sequence_bits=100_000).verdict is Verdict.FAIL


@pytest.mark.parametrize("sequences", [1, 3])
def test_a_faulty_tail_fails(sequences):
    bits = np.append(fair_bits(sequences * 10_000), np.zeros(200, np.uint8))
    assert ("Frequency", "leftover bits") in failures(judge(bits, sequence_bits=10_000))
    assert "look faulty" in examine(bits, sequence_bits=10_000).notes[-1]


def test_text_read_as_binary_fails_with_a_hint():
    text = (fair_bits(8_000) + ord("0")).tobytes()
    assert judge(text).verdict is Verdict.FAIL
    assert "looks like text" in examine(text).notes[0]
