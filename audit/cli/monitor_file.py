"""`audit monitor --file`: the options that say how to read another operator's export."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from audit.cli import options
from audit.cli.value_types import Label, Quantity
from engine.errors import InputError

if TYPE_CHECKING:
    from audit.monitor.result import Monitoring, MonitorOptions

_WORTH_A_SECOND_PROCESS = 4 * 2**20  # bytes
_OPTIONS = (
    click.option(
        "--column", multiple=True, metavar="ROLE=HEADING", help="File: as in stake=Wagered."
    ),
    click.option("--sheet", metavar="NAME", help="File: the sheet, if there are several."),
    click.option("--decimal-mark", type=click.Choice([".", ","]), help="File: if it is in doubt."),
    click.option(
        "--date-order", type=click.Choice(["dmy", "mdy"]), help="File: if it is in doubt."
    ),
    click.option("--game-name", "alias", type=Label(), help="File: what it calls the game."),
    click.option("--several-hands", is_flag=True, help="File: a row may be several poker hands."),
    options.coins_option,
    click.option(
        "--rtp", type=Quantity(10, 200), help="File: the RTP in percent of any other game."
    ),
    click.option(
        "--sd", type=Quantity(0.01, 10_000), help="File: its standard deviation, in bets."
    ),
)


def file_options(command: options.Command) -> options.Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def monitor_file(
    game_name: str,
    file: Path,
    terms: "MonitorOptions",
    column: tuple[str, ...],
    alias: str | None,
    several_hands: bool,
    coins: int | None,
    rtp: Fraction | None,
    sd: Fraction | None,
    **hints: Any,
) -> "Monitoring":
    from audit.collector import collector_paused
    from audit.monitor.from_export import monitor_export
    from audit.monitor.operator_export.model import Hints
    from audit.monitor.operator_export.reader import read_export
    from audit.monitor.theory import Theory
    from audit.workers import local_workers
    from engine.catalog.files import load_game

    if rtp and sd:
        of_a_game = {"coins": coins, "several_hands": several_hands}
        options.refuse_given(of_a_game, "does not go with --rtp")
        names, analyse = [game_name], partial(Theory.stated, game_name, rtp / 100, float(sd))
    elif rtp or sd:
        raise InputError("--rtp and --sd stand in for a game together; give both.")
    else:
        game = load_game(game_name)
        names = [game.id, game.name]
        analyse = partial(Theory.of_named_game, game_name, coins, several_hands)
    needs_dates = "day" in terms.splits or (terms.since, terms.before) != (None, None)
    wanted = Hints(
        _headings_by_role(column),
        needs_dates=needs_dates,
        game_names=[alias] if alias else names,
        **hints,
    )
    is_long = not rtp and file.is_file() and file.stat().st_size > _WORTH_A_SECOND_PROCESS
    with local_workers(is_small=not is_long) as pool:
        # A long file is read while the game is analysed.
        analysing = pool.executor and pool.executor.submit(analyse)
        with collector_paused():
            found = read_export(file, wanted)
        theory = analysing.result() if analysing else analyse()
    return monitor_export(found, str(file), theory, terms)


def _headings_by_role(given: Sequence[str]) -> dict[str, str]:
    pairs = (each.partition("=") for each in given)
    headings = {role.strip().lower(): heading for role, _, heading in pairs}
    if not all(headings.values()) or len(headings) < len(given):
        raise InputError("--column takes ROLE=HEADING, such as stake=Wagered, once for each role.")
    return headings
