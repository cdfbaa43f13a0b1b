"""What the cells of a blackjack chart mean.

Letter case is free, with one catch: a common legend has `D` for double or else hit, and `d` for
double or else stand. So a lone `d` (or `r`) is read in the light of the whole chart.
"""

import re
from collections import defaultdict
from collections.abc import Iterable

from audit.files.rows import Row
from audit.rtp.blackjack.chart import AS_TOTAL, LEGEND, PAIR_MOVES, ChartLine

_SYNONYMS = {
    "H": ("hit",),
    "S": ("stand",),
    "D": ("double", "dh", "d/h", "double/hit"),
    "Ds": ("d/s", "double/stand"),
    "R": ("surrender", "rh", "r/h", "surrender/hit"),
    "Rs": ("r/s", "surrender/stand"),
    "P": ("split", "sp", "y", "yes"),
    "Rp": ("r/p", "surrender/split"),
    AS_TOTAL: ("", "\N{EN DASH}", "\N{EM DASH}", "\N{MINUS SIGN}", "n", "no", "no split"),
}
# Applied in order, these turn "Double down if allowed, otherwise hit" into "double/hit".
_SAME_MEANING = {
    r"\bdouble[ -]?down\b|\bdbl\b": "double",
    r"\bsurr?\b": "surrender",
    r"\bstay\b": "stand",
    r"^do(?: not|n['\u2019]?t)\b": "no",
    r"^(double|surrender)(?:\W+(?:if|when|allowed|possible|permitted|not|or|else|otherwise|then))*"
    r"\W+(hit|stand|split)\)?$": r"\1/\2",
}
_MOVES_BY_SPELLING = {
    spelling: move for move in PAIR_MOVES for spelling in (move.lower(), *_SYNONYMS[move])
}
# A code and the action that it is said to mean. The clause runs on to the next such pair.
_DEFINITION = re.compile(
    r"\b([dr][hsp]?|[hsp])\W+(double|surrender|hit|stand|split|pass|re-?split|re-?double)\b",
    re.IGNORECASE,
)
_FALLBACK = re.compile(
    r"(?:\W+(?:down|if|when|allowed|possible|permitted|not|or|else|otherwise|then))*\W+(hit|stand)\W*",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"[;.](?!\W*(?:or|else|otherwise|if)\b)")
_ACTIONS = {"h": "hit", "s": "stand", "p": "split", "d": "double", "r": "surrender"}
# The lowest lines on which a player who may not double or surrender is likely to stand.
_STANDS_FROM = {"hard": 17, "soft": 18, "pair": 9}


def read_move(cell: str) -> str | None:
    """The move that a cell spells, letter case aside."""
    spelling = cell.lower()
    for pattern, replacement in _SAME_MEANING.items():
        spelling = re.sub(pattern, replacement, spelling)
    return _MOVES_BY_SPELLING.get(spelling)


def _contradicts(code: str, action: str, rest: str) -> bool:
    """Whether a legend's words for a code differ from what its letters stand for here."""
    words = re.findall("[a-z]+", _CLAUSE_END.split(rest)[0].replace("stay", "stand"))
    if _ACTIONS[code[0]] != action:
        return True
    if code[1:]:
        return bool(words) and _ACTIONS[code[1]] not in words
    return code in ("d", "r") and words[:1] == ["after"]


class Notation:
    """How one chart writes its moves, going by its cells and by any legend among its notes."""

    def __init__(self, cells: Iterable[str], notes: Iterable[Row]) -> None:
        self._spellings = set(cells)
        self._legend: dict[str, set[str]] = defaultdict(set)
        for note in notes:
            _before, *parts = _DEFINITION.split(note.text)
            for code, action, rest in zip(parts[0::3], parts[1::3], parts[2::3], strict=True):
                self._define(note, code, action.lower(), rest)

    def _define(self, note: Row, code: str, action: str, rest: str) -> None:
        is_open = code.lower() in ("d", "r")
        fallback = _FALLBACK.fullmatch(rest) if is_open else None
        is_unclear = is_open and not fallback and "stand" in rest.lower()
        if is_unclear or _contradicts(code.lower(), action, rest.lower()):
            raise note.refusal(
                f"This legend gives {code} a meaning that cutcard cannot follow; remove the "
                f"legend, and write the moves with these codes: {LEGEND}"
            )
        if fallback:
            self._legend[code].add(code.upper() + ("s" if fallback[1].lower() == "stand" else ""))

    def meanings(self, cell: str, line: ChartLine) -> set[str]:
        """Return the moves that a cell may mean: none if it is unknown, two if it is in doubt."""
        if cell in self._legend:
            return self._legend[cell]
        if cell in ("d", "r"):
            return self._small_letter_meanings(cell, line)
        move = read_move(cell)
        return {move} if move else set()

    def _small_letter_meanings(self, letter: str, line: ChartLine) -> set[str]:
        else_hit, else_stand = letter.upper(), letter.upper() + "s"
        is_spelt_out = else_stand in map(read_move, self._spellings)
        would_stand = line.number >= _STANDS_FROM[line.kind]
        if self._spellings & {"h", "s", "p"}:  # so small letters are only the writer's habit
            if is_spelt_out or not would_stand:
                return {else_hit}
        elif letter == "d" and "D" in self._spellings and would_stand and not is_spelt_out:
            return {else_stand}
        return {else_hit, else_stand}
