"""`audit monitor`: actual against theoretical RTP."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from audit.cli import options
from audit.cli.export import check_destination, export
from audit.cli.monitor_file import file_options, monitor_file
from audit.cli.output import exit_with, print_json, progress, show
from audit.cli.value_types import Confidence, Duration, WholeNumber
from engine.clock import wall_clock
from engine.errors import InputError

if TYPE_CHECKING:
    from audit.monitor.result import Monitoring, MonitorOptions

_WORTH_SEVERAL_PROCESSES = 10_000  # rounds


@click.command()
@click.argument("game_name", metavar="[GAME]", required=False)
@click.option(
    "--by",
    "splits",
    type=click.Choice(["stake", "channel", "day"]),
    multiple=True,
    help="Also judge each part. May be repeated.",
)
@options.since_option
@options.before_option
@click.option("--window", type=Duration(), help="The last 30d or 24h, up to now or --before.")
@click.option(
    "--mode",
    type=click.Choice(["real", "demo"]),
    help="[default: real, or demo if the log holds nothing else]",
)
@click.option("--confidence", type=Confidence(), default="99", help="For all the tests together.")
@click.option(
    "--checks",
    type=WholeNumber(1, 10_000),
    default=1,
    help="Share that confidence among so many runs: 365 for a daily job over a year.",
)
@options.processes_option()
@click.option("--file", type=click.Path(path_type=Path), help="Another operator's CSV or XLSX.")
@file_options
@options.output_options
@options.json_flag
def monitor(
    game_name: str | None,
    splits: tuple[str, ...],
    since: int | None,
    before: int | None,
    window: int | None,
    mode: str | None,
    confidence: float,
    checks: int,
    workers: int | None,
    file: Path | None,
    output: Path | None,
    force: bool,
    as_json: bool,
    **of_file: Any,
) -> None:
    """Compare the RTP of logged rounds, or of a file, with theory.

    The gap is split into the cost of players' decisions and luck, and only luck is judged.
    """
    from audit.monitor.result import MonitorOptions
    from audit.monitor.view.as_json import monitor_json
    from audit.monitor.view.page import monitor_document

    check_destination(output, force)
    if window:
        since, before = _window(window, since, before, in_whole_days=file is not None)
    if since is not None and before is not None and since >= before:
        raise InputError("--since must be earlier than --before.")
    terms = MonitorOptions(confidence, checks, tuple(dict.fromkeys(splits)), since, before)
    if file is None:
        options.refuse_given(of_file, "is for a file; add --file FILE")
        result = _monitor_log(game_name, mode, terms, workers)
    elif game_name is None:
        raise InputError("Name the game that the file is of: audit monitor GAME --file FILE.")
    else:
        options.refuse_given({"mode": mode, "workers": workers}, "is for the log, not for a file")
        result = monitor_file(game_name, file, terms, **of_file)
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
    game_name: str | None, mode: str | None, terms: "MonitorOptions", workers: int | None
) -> "Monitoring":
    from audit.monitor.from_log import monitor_log, select
    from audit.workers import local_workers
    from engine.catalog.files import load_game
    from engine.home import Home
    from engine.store.database import Database

    with Database.for_reading(Home.from_environment()) as database, database.reading() as log:
        if game_name is not None and game_name not in log.games():
            game_name = load_game(game_name).id
        selection = select(log, terms, game_name, mode)
        is_small = selection.rounds < _WORTH_SEVERAL_PROCESSES
        with (
            local_workers(workers, is_small=is_small) as pool,
            progress("Replaying", selection.rounds) as advance,
        ):
            return monitor_log(log, database.name, selection, terms, pool, advance)
