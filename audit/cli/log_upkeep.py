"""`audit log`: the operator's commands."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from audit.cli import options
from audit.cli.export import check_destination, new_file
from audit.cli.output import print_json, progress, say, warn
from audit.cli.value_types import WholeNumber
from engine.clock import wall_clock
from engine.errors import InputError, UnavailableError

if TYPE_CHECKING:
    from engine.store.reading import Reader, RoundFilter


@contextmanager
def reading_current_log() -> Iterator["Reader"]:
    """With a fresh checkpoint, if this user may sign one; otherwise with the newest there is."""
    from engine.dealer.sequencer import publish_checkpoint
    from engine.home import Home
    from engine.store.database import Database

    home = Home.from_environment()
    with Database.for_reading(home) as database:
        if home.holds_signing_keys:
            try:
                with Database.for_writing(home) as writable:
                    publish_checkpoint(writable, home)
            except UnavailableError as error:
                warn(f"The newest stored checkpoint is used, as no new one was signed. {error}")
        with database.reading() as log:
            yield log


def write_archive(log: "Reader", period: "RoundFilter | None", path: Path) -> None:
    from audit.log_io.exports import archive_lines

    with new_file(path) as file:
        file.writelines(archive_lines(log, period))


@click.command()
@click.option(
    "--since",
    type=WholeNumber(0, 2**53 - 1),
    help="Give an update for a witness that has seen so many records: 0 for a new one.",
)
@click.option(
    "--witnessed",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Keep a witness's checkpoint, and never deal from a database that is behind it.",
)
@options.file_option()
@options.force_flag
@options.json_flag
def checkpoint(
    since: int | None, witnessed: Path | None, output: Path | None, force: bool, as_json: bool
) -> None:
    """Sign the tree of all records so far, and print the checkpoint."""
    from audit.log_io.exports import update_since
    from audit.log_io.files import read_checkpoint
    from engine.dealer.sequencer import keep_witnessed, publish_checkpoint
    from engine.home import Home
    from engine.ledger.documents import write_document
    from engine.ledger.notes import read_note
    from engine.store.database import Database

    check_destination(output, force, formats=())
    home = Home.from_environment()
    with Database.for_reading(home) as database:
        if witnessed:
            with database.reading() as log:
                keep_witnessed(log, home, read_checkpoint(witnessed))
        if home.holds_signing_keys:
            with Database.for_writing(home) as writable:
                publish_checkpoint(writable, home)
        with database.reading() as log:
            update = update_since(log, since or 0)
    content = update.checkpoint.encode() if since is None else write_document(update)
    if output:
        with new_file(output) as file:
            file.write(content)
    if as_json:
        signed = read_note(update.checkpoint).checkpoint
        facts = {"origin": signed.origin, "size": signed.size, "root": signed.root.hex()}
        print_json({**facts, "checkpoint": update.checkpoint})
    elif not output:
        click.echo(content, nl=False)


@click.command()
@options.json_flag
def expire(as_json: bool) -> None:
    """Void or finish every round that is past its deadline."""
    from engine.dealer.dealer import Dealer
    from engine.home import Home
    from engine.store.database import Database

    home = Home.from_environment()
    Database.for_reading(home).close()
    with Dealer(home) as dealer:
        count = dealer.expire_overdue()
    say(f"Ended {count:,} overdue rounds.", {"expired": count}, as_json)


@click.command()
@options.file_option(required=True)
@options.force_flag
@options.json_flag
def backup(output: Path, force: bool, as_json: bool) -> None:
    """Write the whole log to a file, while play goes on. It holds no secret, and so no keys."""
    check_destination(output, force, formats=())
    with reading_current_log() as log:
        write_archive(log, None, output)
    say(f"Wrote {output}. Back up the root key apart.", {"output": str(output)}, as_json)


@click.command()
@click.argument("file", required=False)
@options.root_key_option
@click.option("--in-place", is_flag=True, help="Go on from the database as it is, with no FILE.")
@options.json_flag
def restore(file: str | None, root_key_file: Path | None, in_place: bool, as_json: bool) -> None:
    """Load a backup into an empty database, freeze its open rounds, and start a new origin.

    Use --in-place after the database or the whole home has been put back by other means.
    """
    from audit.files.bulk import open_bulk, size_of
    from audit.log_io.backups import read_backup
    from engine.dealer import restoring
    from engine.dealer.keyring import Keyring
    from engine.home import Home

    if in_place == bool(file):
        raise InputError("Give either a backup FILE or --in-place.")
    home = Home.from_environment()
    root = Keyring(home).root(root_key_file)
    if file:
        with progress("Restoring", size_of(file)) as advance, open_bulk(file, advance) as data:
            done = restoring.restore(home, root, wall_clock(), read_backup(data.stream, data.name))
    else:
        done = restoring.restore(home, root, wall_clock(), None)
    known = done.newest_known.checkpoint.size if done.newest_known else None
    message = f"Restored {done.records:,} records; the log goes on as {done.origin}."
    if known:
        message += f" Records were lost: the log had reached at least {known:,}."
    if done.frozen:
        message += f" {len(done.frozen):,} rounds were frozen; see `audit rounds --status frozen`."
    facts = {"origin": done.origin, "records": done.records, "frozen": done.frozen}
    say(message, {**facts, "newest_known_size": known}, as_json)
