"""The tables of a slot's game file, and the checks that make rules of them."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from difflib import get_close_matches
from fractions import Fraction
from typing import Annotated, Literal

from pydantic import Field, model_validator

from engine.errors import InputError
from engine.games.contract import Document
from engine.games.pays import Pay
from engine.games.slot.rules import FreeSpins, Reels, SlotRules
from engine.games.slot.scatters import scatter_chances
from engine.games.slot.symbols import fault_of, key_for
from engine.schema import StrictModel, quoted

MAX_REELS = 10
MAX_ROWS = 10
MAX_STOPS = 10_000
MAX_LINES = 1_000
MAX_SYMBOLS = 64
MAX_CREDITS = 100_000
MAX_MULTIPLIER = 1_000
# Each spin adds at most 120 bytes to the round's `deal` record and to its `close` record.
MAX_FREE_SPINS = 500

_NOT_MODELLED = {
    "Cascades": "cascad|tumbl|avalanche",
    "Cluster pays": "cluster",
    "Sticky wilds": "sticky",
    "Expanding wilds": "expand",
    "Variable rows": "variable|megaways|(min|max)_rows",
}

_Multiplier = Annotated[int, Field(ge=1, le=MAX_MULTIPLIER)]
_Symbol = Annotated[str | None, Field(title='a symbol in quotes, such as "W"')]
_Strips = Annotated[
    list[list[str]],
    Field(title='a list with a strip for each reel, each a list of symbols such as ["A", "7"]'),
]


class SlotKeys(StrictModel):
    """The window, the cost of a spin, and how symbols win."""

    rows: int = Field(ge=1, le=MAX_ROWS, description="How many symbols each reel shows.")
    pays: Literal["lines", "ways"]
    bet: int = Field(ge=1, le=MAX_CREDITS, description="The credits that one spin costs.")
    wild: _Symbol = Field(
        default=None,
        description="The wild symbol, which substitutes for any symbol except the scatter.",
    )
    wild_multiplier: _Multiplier = Field(
        default=1,
        description="A line's win is multiplied by this, once, if a wild substitutes in it.",
    )
    scatter: _Symbol = Field(
        default=None, description="The scatter symbol, which counts anywhere in the window."
    )
    lines: list[list[int]] = Field(
        default=[],
        title="a list of lines, each a list with a row for each reel, such as [[1, 1, 1]]",
        description="The paylines. Each gives its row on each reel, where row 0 is the top.",
    )


class ReelKeys(StrictModel):
    """The symbols on each reel, from the left."""

    base: _Strips
    free: _Strips = Field(
        default=[],
        description="The reel strips for free spins, if they differ from the base strips.",
    )


class FreeSpinKeys(StrictModel):
    """The free spins that scatters award."""

    award: list[Annotated[int, Field(ge=0, le=MAX_FREE_SPINS)]] = Field(
        title=f"a list of the spins for 1, 2, ... scatters, each from 0 to {MAX_FREE_SPINS}"
    )
    multiplier: _Multiplier = Field(
        default=1, description="Every pay in a free spin is multiplied by this."
    )
    retrigger: bool = Field(description="Whether scatters in a free spin award more spins.")
    cap: int = Field(
        default=MAX_FREE_SPINS,
        ge=1,
        le=MAX_FREE_SPINS,
        description="The most free spins that one round plays.",
    )


class SlotSections(StrictModel):
    """The tables of a slot's file."""

    rules: SlotKeys
    reels: ReelKeys
    pays: dict[str, list[Pay]] = Field(
        description=(
            "Each symbol's pays in credits, for a run of 1, 2, ... from the left. The scatter's "
            "pays are multiples of the total bet."
        )
    )
    free_spins: FreeSpinKeys = None  # type: ignore[assignment]  # TOML has no null to allow

    @model_validator(mode="before")
    @classmethod
    def _only_what_is_modelled(cls, sections: Document) -> Document:
        refuse_unmodelled(sections)
        return sections


def refuse_unmodelled(file: Document) -> None:
    """Raise InputError, naming the feature, if the file asks for one that is not modelled."""
    tables = [file.get(name) for name in ("rules", "reels", "free_spins")]
    rules, *others = (table if isinstance(table, dict) else {} for table in tables)
    words = [*file, *rules, *(key for table in others for key in table), str(rules.get("pays"))]
    if isinstance(rules.get("rows"), list):
        words.append("variable")
    for feature, pattern in _NOT_MODELLED.items():
        if any(re.search(pattern, word, re.IGNORECASE) for word in words):
            raise InputError(
                f"{feature} are not modelled. If the slot is published as a table of prizes and "
                'their weights, write it as a game with family = "wheel".'
            )


def reconcile(sections: Document, _changed: Collection[str]) -> Document:
    """The tables without a symbol's old pays, if a change gave new ones under a non-ASCII name."""
    pays = sections["pays"]
    replaced = {key_for(name) for name in pays if not name.isascii()}
    return {**sections, "pays": {key: pay for key, pay in pays.items() if key not in replaced}}


def make_rules(sections: SlotSections) -> SlotRules:
    """The rules that a file's tables give. Raises InputError if they contradict each other."""
    keys, feature = sections.rules, sections.free_spins
    base = _read_strips("base", sections.reels.base)
    has_free_strips = "free" in sections.reels.model_fields_set
    free = _read_strips("free", sections.reels.free) if has_free_strips else base
    if has_free_strips and not feature:
        raise InputError(
            "reels.free gives strips for free spins, but there is no [free_spins] table; add one, "
            "or remove reels.free."
        )
    _require_one_for_each_reel("reels.free", free, "strip", len(base))
    symbols = _symbols_on(base + free)
    _check_roles(keys, symbols)
    rules = SlotRules(
        rows=keys.rows,
        pays_by=keys.pays,
        bet=keys.bet,
        wild=keys.wild,
        wild_multiplier=keys.wild_multiplier,
        scatter=keys.scatter,
        lines=tuple(map(tuple, keys.lines)),
        base=base,
        free=free,
        pays=_read_pays(sections.pays, symbols, len(base)),
        free_spins=FreeSpins(
            tuple(feature.award), feature.multiplier, feature.retrigger, feature.cap
        )
        if feature
        else None,
    )
    (_check_lines if keys.pays == "lines" else _check_ways)(rules)
    if rules.free_spins:
        _check_free_spins(rules, rules.free_spins)
    return rules


def _read_strips(key: str, strips: Sequence[Sequence[str]]) -> Reels:
    if not 1 <= len(strips) <= MAX_REELS:
        raise InputError(
            f"reels.{key} must hold 1 to {MAX_REELS} strips, one for each reel, "
            f"not {len(strips):,}."
        )
    for reel, strip in enumerate(strips, 1):
        if not 1 <= len(strip) <= MAX_STOPS:
            raise InputError(
                f"Reel {reel} of reels.{key} must have 1 to {MAX_STOPS:,} stops, "
                f"not {len(strip):,}."
            )
        for symbol in dict.fromkeys(strip):
            if fault := fault_of(symbol):
                raise InputError(f"Reel {reel} of reels.{key} holds {quoted(symbol)}, but {fault}.")
    return tuple(map(tuple, strips))


def _symbols_on(strips: Reels) -> list[str]:
    symbols = list(dict.fromkeys(symbol for strip in strips for symbol in strip))
    if len(symbols) > MAX_SYMBOLS:
        raise InputError(
            f"The reels hold {len(symbols):,} different symbols; the limit is {MAX_SYMBOLS}."
        )
    return symbols


def _require_one_for_each_reel(name: str, items: Collection[object], noun: str, reels: int) -> None:
    if len(items) != reels:
        raise InputError(
            f"{name} must have one {noun} for each reel, which makes {reels}, "
            f"but it has {len(items):,}."
        )


def _unknown_symbol(where: str, name: str, symbols: Iterable[str]) -> InputError:
    folded = {symbol.casefold(): symbol for symbol in symbols}
    nearest = get_close_matches(name[:100].casefold(), folded, n=1)
    hint = (
        f"did you mean {quoted(folded[nearest[0]])}?"
        if nearest
        else f"the reels hold {', '.join(symbols)}."
    )
    return InputError(f"{where} names the symbol {quoted(name)}, which is on no reel; {hint}")


def _check_roles(keys: SlotKeys, symbols: Sequence[str]) -> None:
    for role, symbol in (("wild", keys.wild), ("scatter", keys.scatter)):
        if symbol is not None and symbol not in symbols:
            raise _unknown_symbol(f"rules.{role}", symbol, symbols)
    if keys.wild is not None and keys.wild == keys.scatter:
        raise InputError(f"{quoted(keys.wild)} cannot be both the wild and the scatter.")
    if keys.wild is None and keys.wild_multiplier > 1:
        raise InputError("rules.wild_multiplier needs a wild; name its symbol in rules.wild.")


def _read_pays(
    written: Mapping[str, Sequence[int | str]], symbols: Sequence[str], reels: int
) -> dict[str, tuple[Fraction, ...]]:
    by_key = {key: symbol for symbol in symbols for key in (symbol, key_for(symbol))}
    pays = {}
    for key, amounts in written.items():
        if key not in by_key:
            raise _unknown_symbol("[pays]", key, symbols)
        symbol = by_key[key]
        if symbol in pays:
            raise InputError(f"[pays] lists the symbol {quoted(symbol)} twice.")
        _require_one_for_each_reel(f"pays.{symbol}", amounts, "pay", reels)
        pays[symbol] = tuple(map(Fraction, amounts))
    if not pays:
        raise InputError("[pays] is empty; give the pays of at least one symbol.")
    return pays


def _check_lines(rules: SlotRules) -> None:
    if not 1 <= len(rules.lines) <= MAX_LINES:
        raise InputError(
            f"A slot that pays by lines needs 1 to {MAX_LINES:,} lines in rules.lines, "
            f"not {len(rules.lines):,}."
        )
    for number, line in enumerate(rules.lines, 1):
        name = f"Line {number} of rules.lines, {quoted(line)},"
        _require_one_for_each_reel(name, line, "row", len(rules.base))
        if not all(0 <= row < rules.rows for row in line):
            raise InputError(
                f"{name} goes outside the window, whose rows are numbered from 0 at the top to "
                f"{rules.rows - 1}."
            )


def _check_ways(rules: SlotRules) -> None:
    if rules.lines:
        raise InputError('A slot with pays = "ways" has no lines; leave out rules.lines.')
    if rules.wild_multiplier > 1:
        raise InputError('rules.wild_multiplier is only for a slot with pays = "lines".')
    for key, reels in (("base", rules.base), ("free", rules.free)):
        if rules.wild in reels[0]:
            raise InputError(
                f"Reel 1 of reels.{key} holds the wild, {quoted(rules.wild)}. A slot that pays by "
                "ways may have no wild on reel 1, since a run that began with it could then be "
                "paid once for every symbol."
            )


def _check_free_spins(rules: SlotRules, feature: FreeSpins) -> None:
    if rules.scatter is None:
        raise InputError("Scatters award the free spins, so name a symbol in rules.scatter.")
    _require_one_for_each_reel("free_spins.award", feature.award, "entry", len(rules.base))
    if not any(feature.award):
        raise InputError("free_spins.award awards no spins; award some, or leave out [free_spins].")
    if feature.retrigger:
        chances = scatter_chances(rules.free, rules.rows, rules.scatter)[1:]
        mean = sum(chance * spins for chance, spins in zip(chances, feature.award, strict=True))
        if mean >= 1:
            raise InputError(
                f"The free spins would never end: on average each one awards {float(mean):.4g} "
                "more, and that must be below 1. Award fewer spins, put fewer scatters on the "
                "strips, or set retrigger = false."
            )
