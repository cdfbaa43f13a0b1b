"""A user's paytable as a game, with an account of how it was read."""

import tomllib
from collections.abc import Container
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from audit.files.rows import Row
from audit.files.tables import read_small_table
from audit.game_import.game_file import id_from
from audit.game_import.notes import unapplied
from audit.game_import.paytable.amounts import read_amounts
from audit.game_import.paytable.coin_levels import Basis, read_pays
from audit.game_import.paytable.game_file import game_file
from audit.game_import.paytable.layout import Layout, find_layout, is_header, unread_pay
from audit.game_import.paytable.mechanics import mechanic_not_modelled, refuse_other_mechanics
from audit.game_import.paytable.wild import (
    HOW_TO_SAY,
    names_other_wild_cards,
    refuse_other_wild_cards,
    settle_wild,
)
from audit.game_import.paytable.wild_words import wild_cards_not_modelled
from engine.catalog.files import read_game
from engine.catalog.game import OMISSION, Game
from engine.errors import InputError
from engine.games.video_poker.categories import ranked, read_category
from engine.games.video_poker.wilds import SHORT_FORMS, WildKeys, Wilds, rank_list
from engine.schema import quoted
from engine.text import Decoder

_ALWAYS_ASSUMED = (
    "The table's pays are assumed to include the stake, and a player may hold 0 to 5 cards."
)
_NEARLY_ALWAYS_PAID = ("royal_flush", "straight_flush", "full_house", "flush", "straight")


@dataclass(frozen=True)
class Choices:
    """What the user has said about the table."""

    game_id: str | None = None
    name: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    wild: str | None = None
    basis: Basis | None = None
    coins: int | None = None
    skip: Container[int] = ()
    wild_ranks: str | None = None  # with commas between them
    jokers: int | None = None

    def wilds(self) -> Wilds | None:
        """The wild cards that the user has stated. Ranks and jokers amend what `wild` says."""
        if (self.wild, self.wild_ranks, self.jokers) == (None, None, None):
            return None
        stated = {"wild_ranks": self.wild_ranks, "jokers": self.jokers}
        keys = SHORT_FORMS[self.wild or "none"].general_form()
        keys |= {key: value for key, value in stated.items() if value is not None}
        try:
            return WildKeys.read(keys | {"wild_ranks": rank_list(keys["wild_ranks"])}).wilds()
        except InputError as error:
            raise InputError(f"--wild-ranks: {error}") from None


@dataclass(frozen=True)
class PayLine:
    """One hand of the table, with the coins that it pays at each bet."""

    hand: str
    label: str  # as the user wrote it
    row: Row
    pays: list[int]


@dataclass(frozen=True)
class Imported:
    """An imported game, with what was read, skipped and doubted."""

    game: Game
    text: str  # of the game file
    wilds: Wilds
    lines: list[PayLine]
    skipped: list[str]
    warnings: list[str]

    @property
    def wild(self) -> str:
        """The value of rules.wild, or else the wild cards in words."""
        return self.wilds.short_form or self.wilds.in_words()


def import_paytable(path: Path, choices: Choices) -> Imported:
    """The game that the paytable at `path` describes."""
    with Decoder(choices.encoding) as decoder:
        imported = _import_rows(read_small_table(path, choices.sheet, decoder), path, choices)
    return replace(imported, warnings=[*decoder.notes, *imported.warnings])


def _import_rows(rows: list[Row], path: Path, choices: Choices) -> Imported:
    kept = [row for row in rows if row.number not in choices.skip]
    left_out = [row for row in rows if row.number in choices.skip]
    refuse_other_wild_cards(kept)
    if kept:
        _check_names(path, kept[0].source, choices)
    layout = find_layout(kept, str(path))
    refuse_other_mechanics(layout)
    pays = read_pays(layout, read_amounts(layout), choices.basis, choices.coins)
    wilds, wild_assumptions, wild_doubts = settle_wild(layout, choices.wilds())
    if choices.wilds() is None and names_other_wild_cards(_names(path, kept[0].source), wilds):
        raise InputError(
            f"{kept[0].source}: This name suggests different wild cards from those that the table "
            f"names, which are {wilds.in_words()}. Say what is wild with --wild none, {HOW_TO_SAY}."
        )
    omissions = _omissions(layout, left_out, wilds)
    notes = unapplied(_notes(layout, left_out))
    try:
        categories = ranked((read_category(hand, wilds) for hand in layout.hands), wilds)
        hands = [category.name for category in categories]
        text = game_file(
            id_from(path) if choices.game_id is None else choices.game_id,
            path.stem if choices.name is None else choices.name,
            wilds,
            {hand: pays.by_hand[hand] for hand in hands},
            [*omissions, *wild_assumptions, *pays.assumptions, *notes, _ALWAYS_ASSUMED],
        )
        game = read_game(tomllib.loads(text))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None

    lines = [
        PayLine(hand, layout.label(hand), layout.hands[hand], pays.by_hand[hand]) for hand in hands
    ]
    warnings = [*omissions, *wild_doubts, *game.rules.warnings(), *_doubts(lines), *notes]
    return Imported(game, text, wilds, lines, _skipped(layout, left_out), warnings)


def _names(path: Path, source: str) -> str:
    """The names of the file and of its sheet."""
    return path.stem + source.removeprefix(str(path))


def _check_names(path: Path, source: str, choices: Choices) -> None:
    """Refuses another kind of game in the name of the file or sheet, often the only title."""
    names = _names(path, source)
    if mechanic_not_modelled(names) and (kind := mechanic_not_modelled(choices.name or names)):
        raise InputError(
            f"{source}: This name suggests a game with {kind}, which cutcard cannot analyse. If "
            "the game has no such feature, give the game's true name with --name."
        )
    if choices.wilds() is None and (kind := wild_cards_not_modelled(names)):
        raise InputError(
            f"{source}: This name suggests {kind}, which cutcard cannot analyse. If the game has "
            f"no such cards, say what is wild with --wild none, {HOW_TO_SAY}."
        )


def _omissions(layout: Layout, left_out: list[Row], wilds: Wilds) -> list[str]:
    """An assumption for each row that the user skipped, if it may hold a pay or change the game."""
    first = min(layout.hands.values())
    return [
        f"{OMISSION} {row.place}, {quoted(row.text)}. The figures are for a game without it, "
        "not for the paytable as submitted."
        for row in left_out
        if names_other_wild_cards(row.text, wilds)
        or mechanic_not_modelled(row.text)
        or (unread_pay(row, layout) and not (row < first and is_header(row, layout.name_column)))
    ]


def _skipped(layout: Layout, left_out: list[Row]) -> list[str]:
    rows = [f"{row.place}: {quoted(row.text)}" for row in sorted(layout.skipped_rows + left_out)]
    columns = [
        f"column {column.position + 1}: {quoted(column.title) if column.title else 'no heading'}"
        for column in layout.skipped_columns
    ]
    return rows + columns


def _notes(layout: Layout, left_out: list[Row]) -> list[str]:
    """The text that was skipped, such as "Royal pays 4000 at max bet", apart from headings."""
    first = min(layout.hands.values())
    rows = [*layout.skipped_rows, *(row for row in left_out if not unread_pay(row, layout))]
    texts = [row.text for row in rows if row > first or not is_header(row, layout.name_column)]
    for column in layout.skipped_columns:
        cells = {hand: row.cell(column.position) for hand, row in layout.hands.items()}
        texts += [f"{hand}, {column.title}: {cell}" for hand, cell in cells.items() if cell]
    return texts


def _doubts(lines: list[PayLine]) -> list[str]:
    """What a valid game may do, but is more often the mark of a damaged table."""
    hands = [line.hand for line in lines]
    expected = list(_NEARLY_ALWAYS_PAID)
    if any(hand.endswith("_or_better") for hand in hands):
        expected += ["three_of_a_kind", "two_pair"]
    doubts = [
        f"{hand} is not listed, so it has no pay of its own."
        for hand in expected
        if hand not in hands
    ]
    if not any(hand.startswith("four_") for hand in hands):
        doubts.append("No four of a kind is listed, so it has no pay of its own.")
    for line in lines:
        if not all(line.pays):
            doubts.append(f"{line.hand} has a pay of 0.")
        elif any(
            more * level < fewer * (level + 1)
            for level, (fewer, more) in enumerate(pairwise(line.pays), 1)
        ):
            doubts.append(f"{line.hand} pays less for each coin at a higher bet.")
    return doubts
