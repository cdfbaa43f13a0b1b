"""`audit log`: witnessing a log, and taking evidence out of it."""

from pathlib import Path
from typing import Any

import click

from audit.cli import options
from audit.cli.export import check_destination, new_file
from audit.cli.log_upkeep import (
    backup,
    checkpoint,
    expire,
    reading_current_log,
    restore,
    write_archive,
)
from audit.cli.log_verify import verify
from audit.cli.output import exit_with, say
from audit.verdict import announcement
from engine.errors import InputError


@click.group(commands=[verify, checkpoint, expire, backup, restore])
def log() -> None:
    """Verify, witness, export, back up and restore the log."""


@log.command()
@click.argument("update_file", metavar="[FILE]", type=click.Path(path_type=Path), required=False)
@options.key_option
@click.option(
    "--state",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Where the last checkpoint seen is kept.  [default: `witnessed` in the home]",
)
@options.server_options
@options.json_flag
def witness(
    update_file: Path | None,
    key_file: Path | None,
    state: Path | None,
    server: str | None,
    token: str | None,
    as_json: bool,
) -> None:
    """Accept the log's newest checkpoint only if it provably extends the last one seen.

    FILE is an update from `audit log checkpoint --since`. Without it, the server or else the
    database is asked.
    """
    from audit.log_io.witnessing import witness_log
    from audit.service.remote import Remote
    from engine.home import Home

    check_destination(state, force=True, formats=())
    if update_file and server is not None:
        raise InputError("Give either an update FILE or --server.")
    source = update_file if server is None else Remote(server, token).update_since
    sighting = witness_log(Home.from_environment(), source, key_file, state)
    say(announcement(sighting.verdict, sighting.conclusion), sighting.json(), as_json)
    exit_with(sighting.verdict)


@log.command()
@click.argument("round_id", required=False)
@options.file_option(required=True)
@options.since_option
@options.before_option
@options.force_flag
@options.json_flag
def export(round_id: str | None, output: Path, force: bool, as_json: bool, **period: Any) -> None:
    """Write one round's bundle, or a period of the log.

    \b
    With ROUND_ID:        a bundle, for `audit replay FILE`
    To .csv or .xlsx:     a row for each round
    To any other name:    an archive, for `audit log verify FILE`; compressed if it ends in .gz
    """
    from audit.log_io.exports import round_rows
    from audit.log_io.rounds import bundle_round
    from audit.render.spreadsheet import write_csv, write_xlsx
    from engine.ledger.documents import write_document
    from engine.store.reading import RoundFilter

    wanted = RoundFilter(**period)
    write_rows = {".csv": write_csv, ".xlsx": write_xlsx}.get(output.suffix.lower())
    if round_id and (write_rows or wanted != RoundFilter()):
        raise InputError("A round's bundle is one JSON file; leave out the period, or the ID.")
    if output.suffix.lower() in (".htm", ".html", ".ods", ".pdf", ".xls"):
        raise InputError(f"The log cannot be written as {output.suffix}; see --help for what can.")
    check_destination(output, force, formats=())
    with reading_current_log() as stored:
        if round_id or write_rows:
            with new_file(output) as file:
                if write_rows:
                    write_rows(round_rows(stored, wanted), file)
                else:
                    file.write(write_document(bundle_round(stored, round_id or "")))
        else:
            write_archive(stored, None if wanted == RoundFilter() else wanted, output)
    say(f"Wrote {output}", {"output": str(output)}, as_json)
