"""`audit monitor`: actual against theoretical RTP."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Context, Option, Typer

from audit.cli import options
from audit.cli.export import check_destination, export
from audit.cli.output import exit_with, print_json, progress, show
from audit.cli.value_types import (
    confidence_level,
    duration,
    label,
    quantity,
)
from engine.clock import wall_clock
from engine.errors import InputError

if TYPE_CHECKING:
    from audit.monitor.operator_export.model import Hints
    from audit.monitor.result import Monitoring, MonitorOptions
    from audit.monitor.theory import Theory

_WORTH_SEVERAL_PROCESSES = 10_000  # rounds
_WORTH_A_SECOND_PROCESS = 4 * 2**20  # bytes
_ONLY_FOR_THE_LOG = ("mode", "key", "workers")
_ONLY_FOR_A_GAME = ("coins", "several_hands", "wager")
_ONLY_FOR_A_FILE = (
    "column",
    "ignore_column",
    "skip",
    "net_corrections",
    "sheet",
    "encoding",
    "decimal_mark",
    "date_order",
    "alias",
    "rtp",
    "sd",
    *_ONLY_FOR_A_GAME,
)

app = Typer()


@app.command()
def monitor(
    context: Context,
    game_name: Annotated[str | None, options.argument("GAME")] = None,
    by: Annotated[
        list[Literal["stake", "channel", "day"]] | None,
        Option(
            metavar="<stake|channel|day>",
            help="Also judge each stake, channel or day separately. May be repeated.",
        ),
    ] = None,
    since: options.Since = None,
    before: options.Before = None,
    window: Annotated[
        int | None,
        Option(
            parser=duration,
            metavar="LENGTH",
            help="Judge only the latest period of this length, such as 30d or 24h. It ends now, or "
            "at --before.",
        ),
    ] = None,
    mode: Annotated[
        Literal["real", "demo"] | None,
        Option(
            help="Judge real-money rounds or demo rounds.  [default: real, or demo if the log "
            "holds nothing else]"
        ),
    ] = None,
    confidence: Annotated[
        float,
        Option(
            parser=confidence_level,
            metavar="PERCENT",
            help="The confidence of all the tests together. At 99, a fair game raises a false "
            "alarm at most 1% of the time.",
        ),
    ] = 99,
    checks: Annotated[
        int,
        options.number(
            1,
            10_000,
            "The number of runs that share that chance of a false alarm, such as 365 for a daily "
            "job over a year.",
        ),
    ] = 1,
    key: options.Key = None,
    workers: options.Workers = None,
    file: Annotated[
        Path | None,
        options.file(
            "Judge an operator's export of stakes and wins (CSV or XLSX) instead of the log."
        ),
    ] = None,
    column: Annotated[
        list[str] | None,
        Option(
            metavar="ROLE=HEADING",
            help="With --file: say what a column holds, by its heading or number, as in "
            "stake=Wagered, win=4, ggr=GGR, profit=Net or multiplier=Payout.",
        ),
    ] = None,
    ignore_column: Annotated[
        list[str] | None,
        Option(metavar="HEADING", help="With --file: do not read this column. May be repeated."),
    ] = None,
    skip: Annotated[
        list[int] | None,
        options.number(
            1, 10**9, "With --file: leave out this line or row. May be repeated.", "LINE"
        ),
    ] = None,
    net_corrections: Annotated[
        bool,
        Option(
            "--net-corrections",
            help="With --file: treat negative rows as corrections, and subtract them from the rows "
            "that they correct.",
        ),
    ] = False,
    sheet: Annotated[
        str | None,
        Option(metavar="NAME", help="With --file: the sheet to read, if the workbook has several."),
    ] = None,
    encoding: options.Encoding = None,
    decimal_mark: Annotated[
        Literal[".", ","] | None,
        Option(
            help="With --file: the mark before the decimals of an amount, if that is not clear."
        ),
    ] = None,
    date_order: Annotated[
        Literal["dmy", "mdy"] | None,
        Option(
            help="With --file: whether dates have the day or the month first, if that is not clear."
        ),
    ] = None,
    alias: Annotated[
        str | None,
        Option(
            "--game-name",
            parser=label,
            metavar="TEXT",
            help="With --file: the name that the file uses for this game.",
        ),
    ] = None,
    several_hands: Annotated[
        bool, Option("--several-hands", help="With --file: one row may hold several hands or bets.")
    ] = False,
    wager: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="With --file: the wager that every stake is on, in a game with several.",
        ),
    ] = None,
    coins: options.Coins = None,
    rtp: Annotated[
        Fraction | None,
        Option(
            parser=quantity(10, 200),
            metavar="NUMBER",
            help="With --file: the theoretical RTP in percent, for a game that has no game file. "
            "Give --sd too.",
        ),
    ] = None,
    sd: Annotated[
        Fraction | None,
        Option(
            parser=quantity(0.01, 10_000),
            metavar="NUMBER",
            help="With --rtp: the standard deviation of one round's result, as a multiple of the "
            "bet.",
        ),
    ] = None,
    output: options.Export = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Compare a game's actual return to player (RTP) with theory, from the log or an export.

    The difference is split into the cost of players' decisions, and luck. Only luck is judged.
    """
    from audit.files.headings import headings_by_role
    from audit.monitor.operator_export.model import Hints
    from audit.monitor.result import MonitorOptions
    from audit.monitor.view.as_json import monitor_json
    from audit.monitor.view.page import monitor_document

    check_destination(output, force)
    if window:
        since, before = _window(window, since, before, in_whole_days=file is not None)
    if since is not None and before is not None and since >= before:
        raise InputError("--since must be earlier than --before.")
    terms = MonitorOptions(confidence, checks, tuple(dict.fromkeys(by or ())), since, before)
    if file is None:
        options.refuse_given(context, _ONLY_FOR_A_FILE, "is for a file; add --file FILE")
        result = _monitor_log(game_name, mode, key, terms, workers)
    elif game_name is None:
        raise InputError("Say which game the file is about: audit monitor GAME --file FILE.")
    else:
        options.refuse_given(context, _ONLY_FOR_THE_LOG, "is for the log, not for a file")
        if rtp and sd:
            options.refuse_given(context, _ONLY_FOR_A_GAME, "does not go with --rtp")
        names, analyse = _theory(game_name, coins, several_hands, wager, rtp, sd)
        hints = Hints(
            columns=headings_by_role(column or ()),
            ignored=ignore_column or (),
            skip=skip or (),
            nets_corrections=net_corrections,
            sheet=sheet,
            encoding=encoding,
            decimal_mark=decimal_mark,
            date_order=date_order,
            needs_dates="day" in terms.splits or (since, before) != (None, None),
            game_names=[alias] if alias else names,
        )
        result = _monitor_file(file, hints, terms, analyse, is_stated=bool(rtp))
    if output:
        export(output, monitor_document(result, with_charts=True), lambda: monitor_json(result))
    if as_json:
        print_json(monitor_json(result))
    else:
        show(monitor_document(result))
    exit_with(result.verdict)


def _window(
    length: int, since: int | None, end: int | None, in_whole_days: bool
) -> tuple[int, int]:
    from audit.monitor.parts import DAY_MS

    if since is not None:
        raise InputError(
            "--window sets the start of the period, so it cannot be used with --since. Leave out "
            "one of them."
        )
    if end is None:
        end = wall_clock() + 1
        end += -end % DAY_MS if in_whole_days else 0
    return end - length, end


def _monitor_log(
    game_name: str | None,
    mode: str | None,
    key: Path | None,
    terms: "MonitorOptions",
    workers: int | None,
) -> "Monitoring":
    from audit.log_io.files import trusted_root
    from audit.monitor.from_log import monitor_log
    from audit.monitor.selection import select
    from audit.workers import collect_garbage_rarely, local_workers
    from engine.catalog.files import load_game
    from engine.dealer.sequencer import kept_checkpoint
    from engine.home import Home
    from engine.store.database import Database
    from engine.store.reading import RoundFilter

    collect_garbage_rarely()
    home = Home.from_environment()
    root_key, kept = trusted_root(home, key), kept_checkpoint(home.checkpoint)
    with Database.for_reading(home) as database, database.reading() as log:
        if game_name is not None and game_name not in log.games():
            game_name = load_game(game_name).id
        wanted = RoundFilter(game_name, mode=mode, since=terms.since, before=terms.before)
        with progress("Reading the log", None):
            selection = select(log, wanted, root_key, kept)
        is_small = selection.rounds < _WORTH_SEVERAL_PROCESSES
        with (
            local_workers(workers, is_small=is_small) as pool,
            progress("Replaying", selection.rounds) as advance,
        ):
            return monitor_log(log, database.name, selection, terms, pool, advance)


def _theory(
    game_name: str,
    coins: int | None,
    several_hands: bool,
    wager: str | None,
    rtp: Fraction | None,
    sd: Fraction | None,
) -> tuple[list[str], Callable[[], "Theory"]]:
    """Return the names that a file may give the game, and a function that works out its theory."""
    from audit.monitor.theory import Theory
    from engine.catalog.files import load_game

    if rtp and sd:
        return [game_name], partial(Theory.stated, game_name, rtp / 100, float(sd))
    if rtp or sd:
        raise InputError(
            "--rtp and --sd describe a game together, in place of a game file. Give both."
        )
    game = load_game(game_name)
    analyse = partial(Theory.of_named_game, game_name, coins, several_hands, wager)
    return [game.id, game.name], analyse


def _monitor_file(
    file: Path,
    hints: "Hints",
    terms: "MonitorOptions",
    analyse: Callable[[], "Theory"],
    is_stated: bool,
) -> "Monitoring":
    from audit.monitor.from_export import monitor_export
    from audit.monitor.operator_export.reader import read_export
    from audit.workers import local_workers

    is_long = not is_stated and file.is_file() and file.stat().st_size > _WORTH_A_SECOND_PROCESS
    with local_workers(is_small=not is_long) as pool:
        # A long file is read while the game is analysed.
        analysing = pool.executor and pool.executor.submit(analyse)
        found = read_export(file, hints)
        theory = analysing.result() if analysing else analyse()
    return monitor_export(found, str(file), theory, terms)
