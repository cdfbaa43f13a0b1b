"""`audit history`: another engine's rounds, played again through ours."""

from typing import TYPE_CHECKING, Annotated, Literal

from typer import Context, Option, Typer

from audit.cli import options
from audit.cli.export import check_destination, export
from audit.cli.output import exit_with, print_json, progress, show
from audit.cli.value_types import confidence_level, label

if TYPE_CHECKING:
    from audit.history.request import HistoryRequest

_WORTH_SEVERAL_PROCESSES = 2**20  # bytes

app = Typer()


@app.command()
def history(
    context: Context,
    game: options.Game,
    file: Annotated[str, options.argument("FILE")],
    column: Annotated[
        list[str] | None,
        Option(
            metavar="ROLE=HEADING",
            help="Say what a column holds, by its heading or its numbers, as in stake=Wagered or "
            "dealt=3-7. May be repeated.",
        ),
    ] = None,
    ignore_column: Annotated[
        list[str] | None,
        Option(metavar="HEADING", help="Do not read this column. May be repeated."),
    ] = None,
    sheet: Annotated[
        str | None, Option(metavar="NAME", help="The sheet to read, if the workbook has several.")
    ] = None,
    encoding: options.Encoding = None,
    decimal_mark: Annotated[
        Literal[".", ","] | None,
        Option(
            help="The mark before the decimals of an amount, if the file does not make that clear."
        ),
    ] = None,
    game_name: Annotated[
        str | None,
        Option(parser=label, metavar="TEXT", help="The name that the file uses for this game."),
    ] = None,
    stake_is: Annotated[
        Literal["total", "first", "each"] | None,
        Option(
            help="What the stake column holds: all that the round staked (total), the bet before "
            "any doubles, splits or insurance (first), or that bet for each hand (each)."
        ),
    ] = None,
    win_is: Annotated[
        Literal["with-stake", "without-stake", "net", "net-or-zero"] | None,
        Option(
            help="What the win column holds: the payout with or without the returned stake, the "
            "net result, or the net result with 0 for a loss.  [default: with-stake]"
        ),
    ] = None,
    units: Annotated[
        Literal["major", "minor"] | None,
        Option(
            help="Whether amounts are in major units (such as euros) or minor units (such as "
            "cents).  [default: as the headings say]"
        ),
    ] = None,
    rounding: Annotated[
        Literal["down", "up", "half-up", "half-even", "none"] | None,
        Option(
            help="How the game rounds a payout to minor units (such as cents).  [default: accept "
            "either direction]"
        ),
    ] = None,
    confidence: Annotated[
        float,
        Option(
            parser=confidence_level,
            metavar="PERCENT",
            help="The confidence of all the statistical tests together. At 99, fair draws fail at "
            "most 1% of the time.",
        ),
    ] = 99,
    coins: options.Coins = None,
    coin_value: Annotated[
        str | None, Option(metavar="AMOUNT", help="Video poker: the value of a coin, as in 0.25.")
    ] = None,
    held_as: Annotated[
        Literal["cards", "flags", "positions", "positions-from-0"] | None,
        Option(
            help="Video poker: how the file writes which cards were held, if that is not clear."
        ),
    ] = None,
    deal_order: Annotated[
        str | None,
        Option(
            metavar="ORDER",
            help="Blackjack and baccarat: who gets each of the first cards, as in PDPD or PPBB. P "
            "is the player, D the dealer and B the banker.",
        ),
    ] = None,
    split_cards: Annotated[
        Literal["by-hand", "in-turn", "at-once"] | None,
        Option(help="Blackjack: the order in which the file lists the cards after a split."),
    ] = None,
    numbered_from: Annotated[
        int | None,
        Option(
            min=0,
            max=1,
            metavar="0|1",
            help="Slots and wheels: whether the file numbers stops and tickets from 0 or from 1.",
        ),
    ] = None,
    stop_row: Annotated[
        int | None,
        Option(
            min=1,
            metavar="N",
            help="Slots: the row of the window that shows the symbol at the stop.  [default: 1, "
            "the top]",
        ),
    ] = None,
    settings: options.Settings = None,
    workers: options.Workers = None,
    output: options.Export = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Check another engine's rounds against a game's rules, and name every line that is wrong.

    FILE is CSV, XLSX or JSON Lines, with a row for each round: its cards, stake and win.
    """
    from audit.files.bulk import size_of
    from audit.history.examine import examine_history
    from audit.history.view import LINES_ON_A_TERMINAL, history_document, history_json
    from audit.rtp.variant import Variant
    from audit.workers import local_workers

    check_destination(output, force)
    request = history_request(context)
    played = Variant.load(game, settings or ()).game
    size = size_of(file)
    is_small = size is not None and size < _WORTH_SEVERAL_PROCESSES
    with local_workers(workers, is_small=is_small) as pool, progress("Playing", size) as advance:
        result = examine_history(played, file, request, pool, advance)
    if output:
        export(output, history_document(result), lambda: history_json(result))
    if as_json:
        print_json(history_json(result))
    else:
        show(history_document(result, LINES_ON_A_TERMINAL))
    exit_with(result.verdict)


def history_request(context: Context) -> "HistoryRequest":
    """Return what the parsed options of `audit history` ask for. A submission gives them too."""
    from audit.history.request import HistoryRequest

    given = {key: context.params[key] for key in HistoryRequest.model_fields}
    given["ignore_column"] = list(given["ignore_column"] or ())
    return HistoryRequest.read({key: it for key, it in given.items() if it or it == 0})
