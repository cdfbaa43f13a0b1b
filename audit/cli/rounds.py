"""`audit rounds`: search the log."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, NoReturn

from typer import Option, Typer

from audit.cli import options
from audit.cli.output import exit_with, print_json, show
from audit.cli.value_types import (
    label,
)
from audit.verdict import Verdict, worst_of

if TYPE_CHECKING:
    from engine.store.reading import RoundFilter

app = Typer()


@app.command()
def rounds(
    game: Annotated[str | None, Option(parser=label, metavar="ID", help="Only this game.")] = None,
    player: Annotated[
        str | None, Option(parser=label, metavar="REF", help="Only this player.")
    ] = None,
    channel: Annotated[
        str | None,
        Option(
            parser=label,
            metavar="NAME",
            help="Only rounds played through this channel, such as terminal.",
        ),
    ] = None,
    mode: Annotated[
        Literal["real", "demo"] | None, Option(help="Only real-money rounds, or only demo rounds.")
    ] = None,
    status: Annotated[
        Literal["open", "closed", "void", "frozen"] | None,
        Option(
            help="Only rounds that are unfinished (open), finished (closed), refunded without "
            "being dealt (void), or interrupted by a restore of the log (frozen)."
        ),
    ] = None,
    since: options.Since = None,
    before: options.Before = None,
    limit: Annotated[int, options.number(1, 10**6, "List at most this many rounds.")] = 20,
    server: options.Server = None,
    token: options.Token = None,
    key_file: options.Key = None,
    as_json: options.Json = False,
) -> None:
    """List the logged rounds, newest first.

    This reads the log's search index only. To check a round, replay it with `audit replay`. With
    --server, each round that the server lists is also replayed on this machine.
    """
    from audit.log_io.views.rounds import rounds_document, rounds_json
    from engine.home import Home
    from engine.store.database import Database, NoLogError
    from engine.store.reading import RoundFilter

    wanted = RoundFilter(game, player, channel, mode, status, since, before)
    if server is not None:
        _list_remote(server, token, wanted, limit, key_file, as_json)
    try:
        with Database.for_reading(Home.from_environment()) as database, database.reading() as log:
            found, matching = list(log.search(wanted, limit)), log.count(wanted)
            games = log.games() if wanted.game and not found else []
    except NoLogError:
        found, matching, games = [], 0, []
    if as_json:
        print_json(rounds_json(found, matching))
    else:
        show(rounds_document(found, matching, games))


def _list_remote(
    server: str,
    token: str | None,
    wanted: "RoundFilter",
    limit: int,
    key_file: Path | None,
    as_json: bool,
) -> NoReturn:
    from audit.log_io.files import required_root
    from audit.log_io.views.rounds import checked_document, checked_json
    from audit.service.remote import Remote
    from engine.home import Home

    root_key = required_root(Home.from_environment(), key_file)
    found, matching, findings = Remote(server, token).rounds(wanted, limit, root_key)
    verdict = worst_of([Verdict.PASS, *(each.verdict for each in findings)])
    if as_json:
        print_json(checked_json(found, matching, findings, verdict))
    else:
        show(checked_document(found, matching, findings, verdict))
    exit_with(verdict)
