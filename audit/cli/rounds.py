"""`audit rounds`: search the log."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from audit.cli import options
from audit.cli.output import exit_with, print_json, show
from audit.cli.value_types import Label, WholeNumber
from audit.verdict import Verdict, worst_of

if TYPE_CHECKING:
    from engine.store.reading import RoundFilter


@click.command()
@click.option("--game", type=Label(), metavar="ID", help="Only this game.")
@click.option("--player", type=Label(), metavar="REF", help="Only this player.")
@click.option("--channel", type=Label(), metavar="NAME", help="Only this channel.")
@click.option("--mode", type=click.Choice(["real", "demo"]))
@click.option("--status", type=click.Choice(["open", "closed", "void", "frozen"]))
@options.since_option
@options.before_option
@click.option("--limit", type=WholeNumber(1, 10**6), default=20, help="At most so many.")
@options.server_options
@options.key_option
@options.json_flag
def rounds(
    limit: int,
    server: str | None,
    token: str | None,
    key_file: Path | None,
    as_json: bool,
    **filters: Any,
) -> None:
    """List logged rounds, the newest first. Each that a server lists is replayed here."""
    from audit.log_io.views.rounds import rounds_document, rounds_json
    from engine.home import Home
    from engine.store.database import Database, NoLogError
    from engine.store.reading import RoundFilter

    wanted = RoundFilter(**filters)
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
