"""A list applied to every deal of a game: which line each deal goes to, and what is held."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from audit.rtp.video_poker.analysis import PokerAnalysis, analyse_holds
from audit.rtp.video_poker.deals import Integers
from audit.rtp.video_poker.draws import DrawTables
from audit.rtp.video_poker.simple import vocabulary
from audit.rtp.video_poker.simple.derive import derive
from audit.rtp.video_poker.simple.hold_list import HoldList, Line, digest_of, wild_cards_in_words
from audit.rtp.video_poker.simple.matching import Deals, wilds_in
from audit.rtp.video_poker.simple.phrases import speaks_of_high_cards
from engine.errors import InputError
from engine.games.video_poker.rules import PokerRules
from engine.schema import quoted

_UNMATCHED = -1


@dataclass(frozen=True)
class PlayedList:
    """A complete list, with the line and the hold of every class of deals, in the tables' order."""

    lines: tuple[Line, ...]  # by number of wild cards, then as they are ranked
    line_of_deal: Integers
    holds: Integers
    warnings: tuple[str, ...]

    @classmethod
    def derived(cls, rules: PokerRules, tables: DrawTables, best: PokerAnalysis) -> Self:
        """Find a short list that comes near to this best play."""
        best_total = float(best.rtp * best.coins * best.deals_by_value.total())
        parts = []
        for wilds in _wild_counts(tables):
            deals = Deals(rules, tables, wilds)
            lines = [Line(wilds, words) for words in derive(rules, deals, best.coins, best_total)]
            parts.append(cls._of_deals(rules, deals, lines, ""))
        return cls._joined(parts, ())

    @classmethod
    def given(cls, rules: PokerRules, tables: DrawTables, given: HoldList) -> Self:
        """Apply a user's list, refusing one that was not written for such a game."""
        counts = _wild_counts(tables)
        lines = [_for_this_deck(line, counts) for line in given.lines]
        parts = []
        for wilds in counts:
            if not (own := [line for line in lines if line.wilds == wilds]):
                raise InputError(
                    f"{given.source} has no line for deals with {wild_cards_in_words(wilds)}; add "
                    f"at least one, such as {quoted(_last_line(rules, wilds).words)}."
                )
            parts.append(cls._of_deals(rules, Deals(rules, tables, wilds), own, given.source))
        return cls._joined(parts, given.notes)

    @property
    def digest(self) -> str:
        return digest_of(self.lines)

    def analyse(self, rules: PokerRules, coins: int, tables: DrawTables) -> PokerAnalysis:
        """Return the exact outcomes of these holds, at the pays of these rules and coins."""
        sizes = [len(shape.ranks) for shape in tables.shapes for _ in shape.patterns]
        return analyse_holds(rules, coins, tables, np.split(self.holds, np.cumsum(sizes)[:-1]))

    @classmethod
    def _of_deals(cls, rules: PokerRules, deals: Deals, given: list[Line], source: str) -> Self:
        line_of_deal, holds = np.full((2, len(deals.counts)), _UNMATCHED)
        lines, warnings = list(given), []
        kind = f" with {wild_cards_in_words(deals.wilds)}" if rules.wilds.count else ""

        def apply(at: int) -> None:
            _require_a_meaning(deals, line := lines[at])
            if not deals.allows(line.phrase):
                limits = f"{rules.draw.min_hold} to {rules.draw.max_hold}"
                warnings.append(_never_reached(line, f"a player must hold {limits} cards"))
                return
            matched, held = deals.matches(line.phrase)
            is_first = line_of_deal[matched] == _UNMATCHED
            if not is_first.any():
                takers = [lines[each] for each in np.unique(line_of_deal[matched]).tolist()]
                warnings.append(_never_reached(line, _cause(takers, kind)))
            line_of_deal[matched[is_first]], holds[matched[is_first]] = at, held[is_first]

        for at in range(len(lines)):
            apply(at)
        if left := int(deals.counts[line_of_deal == _UNMATCHED].sum()):
            lines.append(_last_line(rules, deals.wilds))
            apply(len(given))
            warnings.append(
                f"{source}: No line matches {left:,} of the deals{kind}, so "
                f"{quoted(lines[-1].words)} was added as their last line."
            )
        return cls(tuple(lines), line_of_deal, holds, tuple(warnings))

    @classmethod
    def _joined(cls, parts: Sequence[Self], notes: Sequence[str]) -> Self:
        starts = np.cumsum([0, *(len(part.lines) for part in parts)])
        return cls(
            tuple(line for part in parts for line in part.lines),
            np.concatenate([part.line_of_deal + starts[at] for at, part in enumerate(parts)]),
            np.concatenate([part.holds for part in parts]),
            (*notes, *(warning for part in parts for warning in part.warnings)),
        )


def _wild_counts(tables: DrawTables) -> list[int]:
    """The numbers of wild cards that a deal can have. The tables list their shapes by it."""
    return list(dict.fromkeys(map(wilds_in, tables.shapes)))


def _last_line(rules: PokerRules, wilds: int) -> Line:
    return Line(wilds, vocabulary.last_line(wilds, rules.draw.min_hold, rules.draw.max_hold))


def _for_this_deck(line: Line, counts: list[int]) -> Line:
    if line.wilds is None and len(counts) > 1:
        raise InputError(
            f"{line.place}: This game has wild cards, so each line must say how many the deal "
            'has. Add a column headed wild_cards, or headings such as "With 1 wild card".'
        )
    if line.wilds is not None and line.wilds not in counts:
        raise InputError(
            f"{line.place}: No deal of this game has {wild_cards_in_words(line.wilds)}; "
            "check that the list is for this game."
        )
    return line._replace(wilds=counts[0] if line.wilds is None else line.wilds)


def _require_a_meaning(deals: Deals, line: Line) -> None:
    if speaks_of_high_cards(line.words) and not deals.high_ranks:
        raise InputError(
            f"{line.place}: This game pays for no pair, so it has no high or low cards; in place "
            f'of {quoted(line.words)}, name the ranks, as in "pair of jacks to aces".'
        )


def _never_reached(line: Line, cause: str) -> str:
    return f"{line.place}: {quoted(line.words)} is never reached, because {cause}."


def _cause(takers: Sequence[Line], kind_of_deal: str) -> str:
    if not takers:
        return f"no deal{kind_of_deal} has such cards"
    names = ", ".join(quoted(each.words) for each in takers[:3]) + ", ..." * (len(takers) > 3)
    return f"every deal that it matches goes to an earlier line ({names})"
