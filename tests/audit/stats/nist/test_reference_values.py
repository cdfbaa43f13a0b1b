import hashlib
import json

import numpy as np
import pytest

from audit.stats.nist.excursions import RandomExcursionsVariant
from audit.stats.nist.linear_complexity import linear_complexities
from audit.stats.nist.rank import ranks
from audit.stats.nist.runs import LongestRun
from audit.stats.nist.sequences import Sequences
from tests.audit.stats.nist.examining import fair_bits, p_values

# The first p-value of each test, with NIST's constants and by default.
PINNED = {
    "Frequency": (0.464169, 0.464169),
    "BlockFrequency": (0.483219, 0.483219),
    "CumulativeSums": (0.742096, 0.742096),
    "Runs": (0.169275, 0.169275),
    "LongestRun": (0.047543, 0.050045),
    "Rank": (0.672491, 0.672491),
    "FFT": (0.335274, 0.34827),
    "NonOverlappingTemplate": (0.442586, 0.442586),
    "OverlappingTemplate": (0.522287, 0.45666),
    "Universal": (0.436869, 0.447339),
    "ApproximateEntropy": (0.319807, 0.319807),
    "RandomExcursions": (0.611734, 0.611734),
    "RandomExcursionsVariant": (0.54945, 0.54945),
    "LinearComplexity": (0.405011, 0.398679),
    "Serial": (0.354504, 0.354504),
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("number", "file"), [("e", "e_1e6.bin"), ("e", "data.e"), ("pi", "pi_1e6.bin")]
)
def test_all_188_p_values_equal_those_of_nists_program(test_data, number, file):
    folder = test_data / "vectors" / "sp800-22"
    expected = json.loads((folder / "p-values.json").read_text())[number]
    found = p_values((folder / file).read_bytes(), form=None, nist_compatible=True)
    assert list(found) == list(expected)
    for test, values in expected.items():
        assert found[test] == pytest.approx(values, abs=1e-6), test


def test_the_right_constants_are_the_default(test_data):
    found = p_values((test_data / "vectors" / "sp800-22" / "e_1e6.bin").read_bytes())
    assert found["OverlappingTemplate"] == pytest.approx([0.159037], abs=1e-6)
    assert found["LinearComplexity"] == pytest.approx([0.826202], abs=1e-6)


@pytest.mark.parametrize(("column", "nist_compatible"), [(0, True), (1, False)])
def test_pinned_p_values(column, nist_compatible):
    found = p_values(hashlib.shake_128(b"bits").digest(125_000), nist_compatible=nist_compatible)
    for test, pinned in PINNED.items():
        assert found[test][0] == pytest.approx(pinned[column], abs=1e-6), test


def test_the_standards_worked_example_of_frequency():
    digits = (
        b"11001001000011111101101010100010001000010110100011"
        b"00001000110100110001001100011001100010100010111000"
    )
    assert p_values(digits, form=None)["Frequency"] == pytest.approx([0.109599], abs=1e-6)


def plain_berlekamp_massey(bits):
    connection, correction, complexity, recent = 1, 1, 0, 0
    for step, bit in enumerate(bits):
        recent, correction = recent << 1 | bit, correction << 1
        if (connection & recent).bit_count() % 2:
            before, connection = connection, connection ^ correction
            if 2 * complexity <= step:
                correction, complexity = before, step + 1 - complexity
    return complexity


@pytest.mark.parametrize("share_of_ones", [0.002, 0.02, 0.5, 0.99])
def test_sliced_linear_complexity_equals_the_plain_algorithm(share_of_ones):
    blocks = (np.random.default_rng(0).random((70, 500)) < share_of_ones).astype(np.uint8)
    assert linear_complexities(blocks).tolist() == list(
        map(plain_berlekamp_massey, blocks.tolist())
    )


def test_a_lone_one_needs_a_register_that_reaches_it():
    assert linear_complexities(np.eye(500, dtype=np.uint8)).tolist() == list(range(1, 501))


@pytest.mark.parametrize("rank", [0, 1, 17, 31, 32])
def test_rank_survives_row_operations(rank):
    rows = np.array([1 << bit if bit < rank else 0 for bit in range(32)], np.uint32)
    for target, source in np.random.default_rng(rank).integers(32, size=(500, 2)):
        rows[target] ^= rows[source] * (target != source)
    assert ranks(rows[None]).tolist() == [rank]


@pytest.mark.parametrize(
    ("length", "chances"),
    [
        (1_000, [0.2148, 0.3672, 0.2305, 0.1875]),
        (10_000, [0.1174, 0.2430, 0.2493, 0.1752, 0.1027, 0.1124]),
    ],
)
def test_longest_runs_equal_a_plain_count_and_the_standards_table(length, chances):
    test, bits = LongestRun(length), fair_bits(length)
    expected = [0] * len(chances)
    for block in bits[: length - length % test.block_bits].reshape(-1, test.block_bits):
        longest = max(map(len, "".join(map(str, block)).split("0")))
        expected[np.clip(longest - test.run_lengths[0], 0, len(chances) - 1)] += 1
    assert test.observe(Sequences(bits[None])).tolist() == [expected]
    assert test.chances == pytest.approx(chances, abs=1e-4)


@pytest.mark.parametrize("visits", [150, 1_000])
def test_the_tail_of_total_visits_equals_a_convolution_of_cycles(visits):
    crossing = 1 / 18
    one_cycle = np.append(1 - crossing, crossing**2 * (1 - crossing) ** np.arange(4_095))
    total = np.fft.irfft(np.fft.rfft(one_cycle) ** 500)
    expected = 2 * min(total[: visits + 1].sum(), total[visits:].sum())
    row = np.array([[500, visits] + [500] * 17])
    standard = RandomExcursionsVariant(10**6, True).score(row).p_values[0, 0]
    found = RandomExcursionsVariant(10**6).score(row).p_values[0, 0]
    assert found == pytest.approx(max(expected, standard))
