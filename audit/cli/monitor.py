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
        Option(metavar="<stake|channel|day>", help="Also judge each part. May be repeated."),
    ] = None,
    since: options.Since = None,
    before: options.Before = None,
    window: Annotated[
        int | None,
        Option(
            parser=duration, metavar="LENGTH", help="The last 30d or 24h, up to now or --before."
        ),
    ] = None,
    mode: Annotated[
        Literal["real", "demo"] | None,
        Option(help="[default: real, or demo if the log holds nothing else]"),
    ] = None,
    confidence: Annotated[
        float,
        Option(parser=confidence_level, metavar="PERCENT", help="For all the tests together."),
    ] = 99,
    checks: Annotated[
        int,
        options.number(
            1, 10_000, "Share that confidence among so many runs: 365 for a daily job over a year."
        ),
    ] = 1,
    key: options.Key = None,
    workers: options.Workers = None,
    file: Annotated[Path | None, options.file("Another operator's CSV or XLSX.")] = None,
    column: Annotated[
        list[str] | None,
        Option(
            metavar="ROLE=HEADING",
            help="File: as in stake=Wagered, win=4, ggr=GGR, profit=Net or multiplier=Payout.",
        ),
    ] = None,
    ignore_column: Annotated[
        list[str] | None, Option(metavar="HEADING", help="File: give this column no role.")
    ] = None,
    skip: Annotated[
        list[int] | None,
        options.number(1, 10**9, "File: leave out this line or row. May be repeated.", "LINE"),
    ] = None,
    net_corrections: Annotated[
        bool, Option("--net-corrections", help="File: take negative rows off the others.")
    ] = False,
    sheet: Annotated[
        str | None, Option(metavar="NAME", help="File: the sheet, if there are several.")
    ] = None,
    encoding: options.Encoding = None,
    decimal_mark: Annotated[
        Literal[".", ","] | None, Option(help="File: if it is in doubt.")
    ] = None,
    date_order: Annotated[
        Literal["dmy", "mdy"] | None, Option(help="File: if it is in doubt.")
    ] = None,
    alias: Annotated[
        str | None,
        Option("--game-name", parser=label, metavar="TEXT", help="File: what it calls the game."),
    ] = None,
    several_hands: Annotated[
        bool, Option("--several-hands", help="File: a row may be several hands or bets.")
    ] = False,
    wager: Annotated[
        str | None, Option(metavar="NAME", help="File: the wager that every stake is on.")
    ] = None,
    coins: options.Coins = None,
    rtp: Annotated[
        Fraction | None,
        Option(
            parser=quantity(10, 200),
            metavar="NUMBER",
            help="File: the RTP in percent of any other game.",
        ),
    ] = None,
    sd: Annotated[
        Fraction | None,
        Option(
            parser=quantity(0.01, 10_000),
            metavar="NUMBER",
            help="File: its standard deviation, in bets.",
        ),
    ] = None,
    output: options.Export = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Compare the RTP of logged rounds, or of a file, with theory.

    The gap is split into the cost of players' decisions and luck, and only luck is judged.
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
        raise InputError("Name the game that the file is of: audit monitor GAME --file FILE.")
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
        raise InputError("--window sets the start of the period; leave out --since.")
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
    from audit.workers import local_workers
    from engine.catalog.files import load_game
    from engine.dealer.sequencer import kept_checkpoint
    from engine.home import Home
    from engine.store.database import Database
    from engine.store.reading import RoundFilter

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
        raise InputError("--rtp and --sd stand in for a game together; give both.")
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
