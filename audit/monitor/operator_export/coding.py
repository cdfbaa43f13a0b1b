"""A long column with few distinct texts, held as those texts and a small number for each row."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from audit.files.rows import tidy_cells

Mask: TypeAlias = NDArray[np.bool_]
Integers: TypeAlias = NDArray[np.int64]


@dataclass(frozen=True)
class Coded:
    texts: Sequence[str]
    codes: NDArray[np.int32]

    def text(self, row: int) -> str:
        return self.texts[int(self.codes[row])]

    def each(self, function: Callable[[str], object], dtype: DTypeLike = bool) -> NDArray[Any]:
        """The function's value for every row, worked out once for each text."""
        return np.array([function(text) for text in self.texts], dtype)[self.codes]

    def among(self, rows: Mask) -> list[str]:
        """The distinct texts of those rows, in the order in which the file first has them."""
        counts = np.bincount(self.codes[rows])
        return list(dict.fromkeys(self.texts[code] for code in counts.nonzero()[0].tolist()))


class Coder:
    def __init__(self) -> None:
        self._codes: defaultdict[str, int] = defaultdict(count().__next__)
        self._chunks: list[NDArray[np.int32]] = []

    def add(self, cells: Sequence[str]) -> None:
        self._chunks.append(np.fromiter(map(self._codes.__getitem__, cells), np.int32, len(cells)))

    def finish(self) -> Coded:
        return Coded(tidy_cells(self._codes), np.concatenate(self._chunks))


def first(rows: Mask) -> int | None:
    return int(rows.argmax()) if rows.any() else None


def one_a_line(cells: Sequence[str]) -> str:
    """The cells as one text, so that one call can work on all of them."""
    text = "\n".join(cells)
    return text if text.count("\n") < len(cells) else "\n".join(tidy_cells(cells))
