"""`audit games import`: a game file from a paytable, from reel strips or from a prize table."""

from collections.abc import Mapping
from fractions import Fraction
from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, TypeVar

from typer import Context, Option

from audit.cli import options
from audit.cli.export import check_destination, new_file
from audit.cli.output import print_json, terminal
from audit.cli.value_types import positions, quantity
from engine.errors import InputError

if TYPE_CHECKING:
    from audit.render.model import Document

_Choices = TypeVar("_Choices")

_POKER, _SLOT, _WHEEL = "video-poker", "slot", "wheel"
_POKER_WILDS = ("none", "deuces", "joker")
# The parameters that only some families take.
_PARAMETERS = {
    _POKER: "wild wild_ranks jokers pays coins",
    _SLOT: "paytable lines free_reels reel_columns free_columns gaps counts lines_from rows bet "
    "ways wild wild_multiplier scatter scatter_pays free_spins free_multiplier retrigger symbol "
    "plain unmodelled keep decimal_mark cells transpose wrap_rows",
    _WHEEL: "column price tickets rest_lose lookup allow_repeated_ids keep decimal_mark",
}


def _text(metavar: str, help_text: str, *names: str) -> Any:
    return Option(*names, metavar=metavar, help=help_text)


def _word(help_text: str) -> Any:
    return Option(case_sensitive=False, help=help_text)


def _columns(help_text: str) -> Any:
    return Option(parser=positions, metavar="COLUMNS", help=help_text)


def import_file(
    context: Context,
    file: Annotated[Path, options.argument("FILE")],
    output: Annotated[
        Path | None,
        _text(
            "GAME.toml", "Write the game file here.  [default: standard output]", "-o", "--output"
        ),
    ] = None,
    force: options.Force = False,
    family: Annotated[
        Literal["video-poker", "slot", "wheel"] | None,
        _word(
            "The kind of game. A wheel is any table of weighted prizes.  [default: worked out from "
            "the file and the options]"
        ),
    ] = None,
    game_id: Annotated[
        str | None, _text("ID", "The game's id.  [default: from FILE's name]", "--id")
    ] = None,
    name: Annotated[str | None, _text("TEXT", "The game's title.  [default: FILE's name]")] = None,
    sheet: Annotated[
        str | None, _text("NAME", "The workbook's sheet to read, if several hold data.")
    ] = None,
    encoding: options.Encoding = None,
    skip: Annotated[
        list[str] | None,
        _text(
            "LINE",
            "Leave out these lines or rows of the file, as in 5 or 5-9. For a slot, pays:5 means "
            "row 5 of its paytable. May be repeated.",
        ),
    ] = None,
    wild: Annotated[
        str | None,
        _text("none|deuces|joker|SYMBOL", "Video poker: the wild cards. Slot: the wild symbol."),
    ] = None,
    wild_ranks: Annotated[
        str | None, _text("RANKS", "Video poker: other wild ranks, such as 7 or 2,J.")
    ] = None,
    jokers: Annotated[
        int | None, options.number(0, 2, "Video poker: how many wild jokers are added to the deck.")
    ] = None,
    pays: Annotated[
        Literal["per-coin", "total"] | None,
        _word("Video poker: whether each pay is for one coin, or for the whole bet."),
    ] = None,
    coins: Annotated[
        int | None,
        options.number(
            1,
            1000,
            "Video poker: the most coins that can be bet, if the table has only one column of "
            "pays.",
        ),
    ] = None,
    paytable: Annotated[
        str | None, _text("FILE|SHEET", "Slot: the file or sheet that holds the paytable.")
    ] = None,
    lines: Annotated[
        str | None, _text("FILE|SHEET", "Slot: the file or sheet that holds the paylines.")
    ] = None,
    ways: Annotated[
        bool,
        Option(
            "--ways",
            help=(
                "Slot: the game pays by ways (symbols in any row of adjacent reels), not by "
                "paylines."
            ),
        ),
    ] = False,
    rows: Annotated[
        int | None, options.number(1, 10, "Slot: how many rows of symbols the window shows.")
    ] = None,
    bet: Annotated[
        int | None,
        options.number(
            1, 100_000, "Slot: what one spin costs, in credits.  [default: one for each line]"
        ),
    ] = None,
    wild_multiplier: Annotated[
        int | None,
        options.number(1, 1000, "Slot: multiply a line's win by this if a wild substitutes in it."),
    ] = None,
    scatter: Annotated[str | None, _text("none|SYMBOL", "Slot: the scatter symbol.")] = None,
    scatter_pays: Annotated[
        Literal["bet", "credits"] | None,
        _word("Slot: whether the scatter's pays are multiples of the total bet, or credits."),
    ] = None,
    free_spins: Annotated[
        str | None,
        _text(
            "none|AWARDS",
            "Slot: the free spins that each number of scatters awards, as in 3=10,4=15,5=25.",
        ),
    ] = None,
    retrigger: Annotated[
        bool | None,
        Option(
            "--retrigger/--no-retrigger",
            help="Slot: whether a free spin can award more free spins.",
        ),
    ] = None,
    free_multiplier: Annotated[
        int | None, options.number(1, 1000, "Slot: multiply every pay in a free spin by this.")
    ] = None,
    free_reels: Annotated[
        str | None,
        _text(
            "FILE|SHEET", "Slot: the file or sheet that holds separate reel strips for free spins."
        ),
    ] = None,
    cells: Annotated[
        list[str] | None,
        _text(
            "TABLE=RANGE",
            "Slot: the range of cells that holds one table, as in pays=H1:L14. May be repeated.",
        ),
    ] = None,
    transpose: Annotated[
        list[str] | None,
        _text(
            "reels|free|pays|lines", "Slot: swap this table's rows and columns. May be repeated."
        ),
    ] = None,
    wrap_rows: Annotated[
        int | None,
        options.number(
            0,
            10,
            "Slot: how many cells at the end of each strip only repeat its start, and are not "
            "stops.",
        ),
    ] = None,
    reel_columns: Annotated[
        Any, _columns("Slot: which columns hold the reel strips, as in 2-6.")
    ] = None,
    free_columns: Annotated[
        Any, _columns("Slot: which columns hold the reel strips for free spins.")
    ] = None,
    gaps: Annotated[
        Literal["close", "blank"] | None,
        _word(
            "Slot: what an empty cell within a strip means. With close it is skipped, and with "
            "blank it is a stop with no symbol."
        ),
    ] = None,
    counts: Annotated[
        Any,
        Option(
            parser=lambda text: tuple(index + 1 for index in positions(text)),
            metavar="COUNTS",
            help=(
                "Slot: how many symbols each column of pays is for, as in 3,4,5, if the paytable "
                "has no headings."
            ),
        ),
    ] = None,
    lines_from: Annotated[
        int | None,
        options.number(
            0, 1, "Slot: whether the table of paylines numbers the top row 0 or 1.", "0|1"
        ),
    ] = None,
    symbol: Annotated[
        list[str] | None,
        _text("NAME=SYMBOL", "Slot: treat NAME as another name for SYMBOL. May be repeated."),
    ] = None,
    plain: Annotated[
        list[str] | None,
        _text(
            "SYMBOL",
            "Slot: treat this as an ordinary symbol, although it looks special. May be repeated.",
        ),
    ] = None,
    unmodelled: Annotated[
        list[str] | None,
        _text(
            "SYMBOL",
            "Slot: leave out this symbol's special feature. The game is then marked as "
            "incomplete. May be repeated.",
        ),
    ] = None,
    keep: Annotated[
        list[str] | None,
        _text(
            "LINE",
            "Slot or wheel: accept a row that the import asked about, as it is written. May be "
            "repeated.",
        ),
    ] = None,
    column: Annotated[
        list[str] | None,
        _text(
            "ROLE=HEADING",
            "Wheel: say which column holds the pay, weight, probability or odds, as in pay=Prize. "
            "May be repeated.",
        ),
    ] = None,
    price: Annotated[
        Fraction | None,
        Option(
            parser=quantity(0.0001, 10**8),
            metavar="AMOUNT",
            help="Wheel: what a round costs, in the units of the pays.",
        ),
    ] = None,
    tickets: Annotated[
        int | None,
        options.number(1, 10**29, "Wheel: the total number of tickets, including losing ones."),
    ] = None,
    rest_lose: Annotated[
        bool,
        Option(
            "--rest-lose", help="Wheel: the listed chances are exact, and every other round loses."
        ),
    ] = False,
    lookup: Annotated[
        bool,
        Option(
            "--lookup",
            help="Wheel: FILE is a lookup table in Stake Engine's format (ID, weight, payout).",
        ),
    ] = False,
    allow_repeated_ids: Annotated[
        bool,
        Option(
            "--allow-repeated-ids",
            help="Wheel: count every row of a lookup table, even if IDs repeat.",
        ),
    ] = False,
    decimal_mark: Annotated[
        Literal[".", ","] | None,
        Option(help="Slot or wheel: whether decimals follow a point or a comma."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Make a game file from a supplier's CSV file or workbook.

    FILE holds a video poker paytable, a slot's reel strips, or a table of prizes. If it can be read
    in more than one way, the command stops and names the option that settles it.
    """
    from audit.render.terminal import print_document

    check_destination(output, force, formats=())
    if output and output.resolve() == file.resolve():
        raise InputError(f"{output} is the paytable itself; give -o another name.")
    for table in filter(None, (paytable, lines, free_reels)):
        if output and output.resolve() in (
            Path(each).resolve() for each in (table, table.rpartition(":")[0])
        ):
            raise InputError(f"{output} is one of the slot's tables; give -o another name.")
    result = _imported(context, file, family, output)
    if output:
        with new_file(output) as written:
            written.write(result.text.encode())
    if as_json:
        print_json(result.json)
        return
    if not output:
        print(result.text, end="", flush=True)
    print_document(terminal(stderr=not output), result.document)


class _Result(NamedTuple):
    text: str
    json: Mapping[str, object]
    document: "Document"


def _imported(context: Context, file: Path, family: str | None, output: Path | None) -> _Result:
    """The import as the stated family, or as the one that the options or the file show."""
    possible, values = _families_for_options(context, family), context.params
    if possible == [_POKER]:
        return _poker(file, values, output)
    if _POKER in possible:
        # Video poker comes first, so that whatever was read as a paytable always will be.
        try:
            return _poker(file, values, output)
        except InputError as refusal:
            shown = _family_in(file, values)
            if shown is None:
                raise InputError(
                    f"{refusal} If the file holds a slot's reel strips or a prize table, give "
                    "--family slot or --family wheel."
                ) from None
            if shown == _POKER or shown not in possible:
                raise
            possible = [shown]
    if len(possible) > 1:
        shown = _family_in(file, values)
        if shown is None or shown not in possible:
            raise InputError(
                f"It is unclear which kind of game {file} holds; say which with --family "
                f"{' or '.join(possible)}."
            )
        possible = [shown]
    return _slot_or_wheel(possible[0], file, values, output)


def _family_in(file: Path, values: Mapping[str, Any]) -> str | None:
    from audit.game_import.recognise import family_in

    return family_in(file, values["sheet"], values["encoding"])


def _families_for_options(context: Context, stated: str | None) -> list[str]:
    """The families that take every option that was given."""
    possible, why = ([stated], f"--family {stated}") if stated else ([*_PARAMETERS], "")
    for option in context.command.params:
        takers = [each for each, names in _PARAMETERS.items() if option.name in names.split()]
        value = context.params[option.name]
        is_given = value not in (None, (), []) and (
            value is not False or option.name == "retrigger"
        )
        if takers and is_given:
            if not (narrowed := [each for each in possible if each in takers]):
                raise InputError(
                    f"{option.opts[0]} is for {' or '.join(takers)} games, so it cannot go with "
                    f"{why}."
                )
            if narrowed != possible:
                possible, why = narrowed, option.opts[0]
    return possible


def _poker(file: Path, values: Mapping[str, Any], output: Path | None) -> _Result:
    from audit.game_import.paytable.importer import Choices, import_paytable
    from audit.game_import.paytable.view import imported_document, imported_json
    from audit.game_import.row_marks import RowMarks
    from audit.rtp.families import game_math

    wild = values["wild"] and values["wild"].lower()
    if wild not in (None, *_POKER_WILDS):
        raise InputError(
            f"For video poker, --wild must be none, deuces or joker, not {values['wild']!r:.60}."
        )
    changes = {
        "wild": wild,
        "basis": values["pays"],
        "skip": RowMarks("--skip", values["skip"] or ()),
    }
    imported = import_paytable(file, _choices(Choices, {**values, **changes}))
    rtp = game_math(imported.game.family.name, imported.game.rules).rtp
    document = imported_document(imported, rtp, output)
    return _Result(imported.text, imported_json(imported, rtp, output), document)


def _slot_or_wheel(
    family: str, file: Path, values: Mapping[str, Any], output: Path | None
) -> _Result:
    from audit.game_import.slot.choices import SlotChoices
    from audit.game_import.slot.importer import import_slot
    from audit.game_import.wheel.importer import import_wheel
    from audit.game_import.wheel.prizes import WheelChoices
    from audit.rtp.families import game_math

    if family == _SLOT:
        imported = import_slot(file, _choices(SlotChoices, values))
    else:
        imported = import_wheel(file, _choices(WheelChoices, values))
    rtp = game_math(family, imported.game.rules).rtp
    return _Result(imported.text, imported.as_json(rtp, output), imported.as_document(rtp, output))


def _choices(kind: type[_Choices], values: Mapping[str, Any]) -> _Choices:
    """An importer's choices, whose fields are named after the command's parameters."""
    given = (name for name in signature(kind).parameters if values[name] is not None)
    return kind(**{name: values[name] for name in given})
