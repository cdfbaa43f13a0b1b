"""The search for a short list that gives up little.

It starts from the made hands, and keeps adding, moving, replacing or dropping one line, for as long
as that lowers the list's cost: what it gives up against best play, plus a price for each line.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from audit.rtp.video_poker.deals import HELD, Integers
from audit.rtp.video_poker.simple import vocabulary
from audit.rtp.video_poker.simple.matching import Deals
from audit.rtp.video_poker.simple.phrases import read_phrase, speaks_of_high_cards
from engine.games.video_poker.rules import PokerRules

# As shares of the best RTP: a line must earn 0.0005 points, and each of its words a little more.
_PRICE_OF_A_LINE = 5e-6
_PRICE_OF_A_WORD = 5e-7
_ROUNDING = 1e-12
MOST_LINES = 40  # for one number of wild cards


@dataclass(frozen=True, eq=False)
class _Line:
    words: str
    deals: Integers  # that it matches
    losses: NDArray[np.float64]  # in each of those, against the best hold
    price: float
    worth: float  # its mean pay where it is the best hold


def derive(rules: PokerRules, deals: Deals, coins: int, best_total: float) -> list[str]:
    """Return a list for these deals. `best_total` is best play's pay over all the game's deals."""
    last, *lines = _merged(_lines(rules, deals, coins, best_total or 1.0))
    search = _Search(last)
    for line in lines:
        if line.words in vocabulary.made_hands(deals.wilds):
            search.insert_best([line])
    while search.insert_best(lines) or search.replace_each(lines):
        pass
    return [line.words for line in search.result()]


def _lines(rules: PokerRules, deals: Deals, coins: int, best_total: float) -> list[_Line]:
    """The last line, then each different phrase that is the best hold of some deal."""
    limits, sizes = rules.draw, HELD.sum(axis=1)
    values = deals.mean_pays((*rules.pays_at(coins), 0))
    best = values[(limits.min_hold <= sizes) & (sizes <= limits.max_hold)].max(axis=0)
    last = vocabulary.last_line(deals.wilds, limits.min_hold, limits.max_hold)

    lines: dict[bytes, _Line] = {}
    for words in [last, *vocabulary.phrases(deals.wilds, rules.categories, limits.min_hold)]:
        phrase = read_phrase(words)
        assert phrase, words
        if not deals.allows(phrase) or (speaks_of_high_cards(words) and not deals.high_ranks):
            continue
        matched, holds = deals.matches(phrase)
        losses = (best[matched] - values[holds, matched]) * deals.counts[matched] / best_total
        if words == last or (losses == 0).any():
            is_free = words in vocabulary.made_hands(deals.wilds)
            price = _PRICE_OF_A_LINE + _PRICE_OF_A_WORD * len(words.split())
            worth = float(np.median(best[matched][losses == 0])) if words != last else 0
            line = _Line(words, matched, losses, 0 if is_free else price, worth)
            lines.setdefault(matched.tobytes() + holds.astype(np.int8).tobytes(), line)
    return list(lines.values())


def _merged(lines: list[_Line]) -> list[_Line]:
    """Deals that the same lines match always go to the same line, so they can count as one."""
    matched = np.zeros((len(lines[0].deals), len(lines)), dtype=np.bool_)
    for at, line in enumerate(lines):
        matched[line.deals, at] = True
    packed = np.packbits(matched, axis=1)
    group_of = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_inverse=True)[1]
    merged = []
    for line in lines:
        groups = np.flatnonzero(np.bincount(group_of[line.deals]))
        losses = np.bincount(group_of[line.deals], line.losses)[groups].astype(np.float64)
        merged.append(replace(line, deals=groups, losses=losses))
    return merged


class _Search:
    def __init__(self, last: _Line) -> None:
        self._last = last
        self._chosen: list[_Line] = []

    def insert_best(self, lines: Sequence[_Line]) -> bool:
        """Add the line that lowers the cost most, if any does."""
        return self._accept(self._with_best(self._chosen, lines))

    def replace_each(self, lines: Sequence[_Line]) -> bool:
        """Take out each line in turn, and try the list with none, one or two in its stead."""
        changed = False
        for line in list(self._chosen):
            others = [each for each in self._chosen if each is not line]
            with_another = self._with_best(others, [each for each in lines if each is not line])
            for trial in (others, with_another):
                changed |= self._accept(trial) | self._accept(self._with_best(trial, lines))
        return changed

    def result(self) -> list[_Line]:
        """The lines that are ever used, the more valuable first wherever no hold depends on it."""
        used = set(self._played(self._chosen)[0].tolist())
        lines = [line for at, line in enumerate(self._chosen) if at in used]
        for start in range(1, len(lines)):
            for at in range(start, 0, -1):
                above, line = lines[at - 1 : at + 1]
                first, _ = self._played(lines[:at])
                if line.worth <= above.worth or (first[line.deals] == at - 1).any():
                    break
                lines[at - 1 : at + 1] = line, above
        return [*lines, self._last] if len(self._chosen) in used else lines

    def _accept(self, lines: list[_Line]) -> bool:
        if is_better := self._cost(lines) < self._cost(self._chosen) - _ROUNDING:
            self._chosen = lines
        return is_better

    def _cost(self, lines: Sequence[_Line]) -> float:
        return float(self._played(lines)[1].sum()) + sum(line.price for line in lines)

    def _played(self, lines: Sequence[_Line]) -> tuple[Integers, NDArray[np.float64]]:
        """For each deal, the place of the first line that matches it, and that line's loss."""
        first, losses = np.full(len(self._last.deals), len(lines)), self._last.losses.copy()
        for at, line in reversed(list(enumerate(lines))):
            first[line.deals], losses[line.deals] = at, line.losses
        return first, losses

    def _with_best(self, chosen: list[_Line], lines: Sequence[_Line]) -> list[_Line]:
        if len(chosen) + 1 >= MOST_LINES:
            return chosen
        first, losses = self._played(chosen)
        best, most = chosen, 0.0
        for line in lines:
            # Put at some place, a line takes its deals from all the lines that follow it.
            taken = np.bincount(first[line.deals], losses[line.deals] - line.losses)
            gains = taken[::-1].cumsum() - line.price
            if gains.max() > most + _ROUNDING:
                at = len(gains) - 1 - int(gains.argmax())
                best, most = [*chosen[:at], line, *chosen[at:]], gains.max()
        return best
