"""Many lines at once, if every one is built like the first. Otherwise it declines.

Words are found as runs of bytes that are not separators. If each line has its words in the same
cells as the first line does, the words form a table, and the data is some of its columns.
"""

import numpy as np
from numpy.typing import NDArray

from audit.randomness.draws.layout import Layout, split_line
from audit.randomness.draws.words import CARDS, SEPARATORS, TOTALS, plain_words

Positions = NDArray[np.intp]
Bytes = NDArray[np.uint8]

_IS_IN_WORD = bytes(not (chr(byte).isspace() or chr(byte) in SEPARATORS) for byte in range(256))
_SHORT_SPELLINGS = {"\ufe0f": "", "♣": "c", "♦": "d", "♥": "h", "♠": "s", "10": "t"}
_MOST_DIGITS = 18

_CARD_BY_TWO_BYTES = np.full(1 << 16, -1, dtype=np.int8)
for _spelling, _card in CARDS.items():
    if len(_spelling.encode()) == 2:
        _CARD_BY_TWO_BYTES[int.from_bytes(_spelling.encode(), "big")] = _card


def read_block(
    layout: Layout, text: str, take: tuple[int, ...] | None
) -> tuple[NDArray[np.int64], Positions] | None:
    """A regular block's values and each row's line in it, from 0; None if it is irregular."""
    if layout.ignored and any(map(text.lower().__contains__, TOTALS)):
        return None
    if layout.has_card_names:
        text = text.lower()
        for long, short in _SHORT_SPELLINGS.items():
            text = text.replace(long, short)
    if not text.isascii():
        return None
    encoded = f"\n{text}\n".encode()
    data = np.frombuffer(encoded, np.uint8)
    in_word = np.frombuffer(encoded.translate(_IS_IN_WORD), np.bool_)
    edges = np.flatnonzero(in_word[1:] != in_word[:-1]) + 1
    starts, ends = edges[0::2], edges[1::2]

    line_starts = np.flatnonzero(data == ord("\n"))
    words_by_line = np.diff(np.searchsorted(starts, line_starts))
    filled = np.flatnonzero(words_by_line)
    if not len(filled) or np.ptp(words_by_line[filled]):
        return None
    starts, ends = (edge.reshape(len(filled), -1) for edge in (starts, ends))

    first_line = text[line_starts[filled[0]] : line_starts[filled[0] + 1] - 1]
    wanted = _wanted_words(layout, first_line, take)
    if not wanted or max(wanted) >= starts.shape[1]:
        return None
    if (layout.columns or layout.ignored) and not _cells_align(
        layout, data, starts, line_starts[filled]
    ):
        return None
    if wanted != list(range(starts.shape[1])):
        starts, ends = starts[:, wanted], ends[:, wanted]
    values = (_cards if layout.has_card_names else _numbers)(data, starts, ends - starts)
    return None if values is None else (values, filled)


def _wanted_words(layout: Layout, line: str, take: tuple[int, ...] | None) -> list[int]:
    cells = split_line(layout.source, 0, line, layout.delimiter).cells
    firsts = np.cumsum([0, *(len(plain_words(cell)) for cell in cells)]).tolist()
    columns = [column for column in layout.data_columns(len(cells)) if column < len(cells)]
    words = [word for column in columns for word in range(firsts[column], firsts[column + 1])]
    if take:
        return [words[position] for position in take] if max(take) < len(words) else []
    return words


def _cells_align(layout: Layout, data: Bytes, starts: Positions, line_starts: Positions) -> bool:
    """Whether each word has as many delimiters and quotes before it as in the first line."""
    for mark in (layout.delimiter, '"') if layout.delimiter else ():
        seen = np.cumsum(data == ord(mark), dtype=np.int32)
        before = seen[starts] - seen[line_starts][:, None]
        if (before != before[0]).any():
            return False
    return True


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
