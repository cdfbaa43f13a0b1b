"""Unbiased whole numbers from a stream of bytes, by rejection sampling.

Words have 16 bits, so uniformity can be proved by trying every word, and rejection happens often
enough to be tested. For a wider range, several words are joined into one number.
"""

import struct
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import chain

from rng.drbg import BLOCK_BYTES
from rng.errors import GeneratorError

WORD_BITS = 16
WORD_VALUES: int = 2**WORD_BITS
_BLOCK_AS_WORDS = struct.Struct(f">{BLOCK_BYTES // 2}H")


def words_of(blocks: Iterable[bytes]) -> Iterator[int]:
    """Split each block of the generator's output into big-endian 16-bit words."""
    return chain.from_iterable(map(_BLOCK_AS_WORDS.unpack, blocks))


def below(n: int, words: Iterator[int]) -> int:
    """A number from 0 to n - 1, each equally likely. It always uses at least one word."""
    if n < 1:
        raise ValueError(f"n must be at least 1, not {n}.")
    values = WORD_VALUES
    if n > values:
        count = words_for(n)
        values, words = values**count, _joined(words, count)
    # Words from `limit` up would favour the low remainders.
    limit = values - values % n
    for word in words:
        if word < limit:
            return word % n
    raise GeneratorError("The round's random stream has run out.")


def words_for(n: int) -> int:
    """The smallest number of words that together can represent n different values."""
    return max(1, -(-(n - 1).bit_length() // WORD_BITS))


def _joined(words: Iterator[int], count: int) -> Iterator[int]:
    """Join each group of `count` words into one big-endian number."""
    for group in zip(*[words] * count, strict=False):
        yield reduce(lambda high, low: high << WORD_BITS | low, group)
