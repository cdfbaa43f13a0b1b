"""The quick form of a spread's characteristic function against its definition."""

import numpy as np
import pytest

from audit.luck.bands.law import _FREQUENCIES_A_BLOCK, _exponent


@pytest.mark.parametrize("start", [0, 64, 4032])
def test_the_exponent_agrees_with_its_definition(start):
    random = np.random.default_rng(1)
    sizes = random.lognormal(0, 3, 500) * random.choice([-1, 1], 500)
    rates = random.random(500) / np.maximum(abs(sizes), 1)
    frequencies = 1e-3 * (start + 0.5 + np.arange(_FREQUENCIES_A_BLOCK))
    turns = 1j * np.outer(frequencies, sizes)
    defined = (np.exp(turns) - 1 - turns) @ rates
    assert abs(_exponent(frequencies, sizes, rates) - defined).max() < 1e-12
