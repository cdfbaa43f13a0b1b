"""A fast reader for many lines of plain numbers or cards, all of one length.

Words are found as runs of bytes that are not separators.
"""

import numpy as np
from numpy.typing import NDArray

from audit.randomness.draws.notation import CARD_BY_SPELLING, CARDS, NUMBERS, SEPARATORS, Notation

Positions = NDArray[np.intp]
Bytes = NDArray[np.uint8]

_IS_IN_WORD = bytes(not (chr(byte).isspace() or chr(byte) in SEPARATORS) for byte in range(256))
_SHORT_SPELLINGS = {"\ufe0f": "", "♣": "c", "♦": "d", "♥": "h", "♠": "s", "10": "t", "joker": "jk"}
_MOST_DIGITS = 18

_CARD_BY_TWO_BYTES = np.full(1 << 16, -1, dtype=np.int8)
for _spelling, _card in CARD_BY_SPELLING.items():
    if len(_spelling.encode()) == 2:
        _CARD_BY_TWO_BYTES[int.from_bytes(_spelling.encode(), "big")] = _card


def read_block(text: str, notation: Notation) -> tuple[NDArray[np.int64], Positions] | None:
    """The values, and for each row its line's place in the text, counting from 0."""
    if notation is CARDS:
        text = text.lower()
        for long, short in _SHORT_SPELLINGS.items():
            text = text.replace(long, short)
    if notation not in (CARDS, NUMBERS) or not text.isascii():
        return None
    encoded = f"\n{text}\n".encode()
    data = np.frombuffer(encoded, np.uint8)
    in_word = np.frombuffer(encoded.translate(_IS_IN_WORD), np.bool_)
    edges = np.flatnonzero(in_word[1:] != in_word[:-1]) + 1
    starts, ends = edges[0::2], edges[1::2]

    words_by_line = np.diff(np.searchsorted(starts, np.flatnonzero(data == ord("\n"))))
    filled = np.flatnonzero(words_by_line)
    if not len(filled) or np.ptp(words_by_line[filled]):
        return None
    starts, ends = (edge.reshape(len(filled), -1) for edge in (starts, ends))
    values = (_cards if notation is CARDS else _numbers)(data, starts, ends - starts)
    return None if values is None else (values, filled)


def _cards(data: Bytes, starts: Positions, sizes: Positions) -> NDArray[np.int64] | None:
    cards = _CARD_BY_TWO_BYTES[data[starts].astype(np.uint16) << 8 | data[starts + 1]]
    return None if (sizes != 2).any() or cards.min() < 0 else cards.astype(np.int64)


def _numbers(data: Bytes, starts: Positions, sizes: Positions) -> NDArray[np.int64] | None:
    if sizes.max() > _MOST_DIGITS:
        return None
    values = np.zeros(starts.shape, dtype=np.int64)
    last = starts + sizes - 1
    for place in range(sizes.max()):
        # Bytes wrap round, so anything but a digit comes out above 9.
        digits = (data.take(last - place, mode="clip") - np.uint8(ord("0"))) * (sizes > place)
        if digits.max() > 9:
            return None
        values += digits * np.int64(10**place)
    return values
