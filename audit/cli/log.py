"""`audit log`: taking evidence out of the log, and its upkeep."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer, echo

from audit.cli import log_checks, options
from audit.cli.export import check_destination, new_file
from audit.cli.output import print_json, progress, say, warn
from engine.clock import wall_clock
from engine.errors import InputError, UnavailableError

if TYPE_CHECKING:
    from engine.ledger.cosignatures import WitnessKey
    from engine.store.reading import Reader, RoundFilter

app = Typer(
    name="log", no_args_is_help=True, help="Verify, witness, export, back up and restore the log."
)
app.add_typer(log_checks.app)


@app.command()
def export(
    output: options.Output,
    round_id: Annotated[str | None, options.argument("ROUND_ID")] = None,
    since: options.Since = None,
    before: options.Before = None,
    from_size: Annotated[
        int | None,
        options.number(
            0,
            2**53 - 1,
            "Write the records from this tree size on, for `audit log verify --state`.",
        ),
    ] = None,
    witnesses: Annotated[
        list[str] | None,
        Option(
            "--witness-key",
            metavar="KEY",
            help="End an archive where this witness last cosigned. May be repeated.",
        ),
    ] = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Write one round's bundle, or a period of the log.

    \b
    With ROUND_ID:        a bundle, for `audit replay FILE`
    To .csv or .xlsx:     a row for each round
    To any other name:    an archive, for `audit log verify FILE`; compressed if it ends in .gz
    """
    from audit.log_io.exports import round_rows
    from audit.log_io.files import read_witness_keys
    from audit.log_io.rounds import bundle_round
    from audit.render.spreadsheet import write_csv, write_xlsx
    from engine.ledger.documents import write_document
    from engine.store.reading import RoundFilter

    wanted = RoundFilter(since=since, before=before)
    write_rows = {".csv": write_csv, ".xlsx": write_xlsx}.get(output.suffix.lower())
    if round_id and (write_rows or wanted != RoundFilter()):
        raise InputError("A round's bundle is one JSON file; leave out the period, or the ID.")
    if from_size is not None and (round_id or write_rows or wanted != RoundFilter()):
        raise InputError("--from-size writes an archive; give no round, period or spreadsheet.")
    if (cosigned_by := read_witness_keys(witnesses or ())) and (round_id or write_rows):
        raise InputError("--witness-key is for an archive; a bundle has its cosignatures anyway.")
    if output.suffix.lower() in (".htm", ".html", ".ods", ".pdf", ".xls"):
        raise InputError(f"The log cannot be written as {output.suffix}; see --help for what can.")
    check_destination(output, force, formats=())
    with _reading_current_log() as stored:
        if round_id or write_rows:
            with new_file(output) as file:
                if write_rows:
                    write_rows(round_rows(stored, wanted), file)
                else:
                    file.write(write_document(bundle_round(stored, round_id or "")))
        else:
            part = from_size if wanted == RoundFilter() else wanted
            _write_archive(stored, part, output, cosigned_by)
    say(f"Wrote {output}", {"output": str(output)}, as_json)


@app.command()
def checkpoint(
    since: Annotated[
        int | None,
        options.number(
            0,
            2**53 - 1,
            "Give an update for a witness that has seen so many records: 0 for a new one.",
        ),
    ] = None,
    witnessed: Annotated[
        Path | None,
        options.file(
            "Keep a witness's checkpoint, and never deal from a database that is behind it."
        ),
    ] = None,
    output: options.OptionalOutput = None,
    force: options.Force = False,
    as_json: options.Json = False,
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
        echo(content, nl=False)


@app.command()
def expire(as_json: options.Json = False) -> None:
    """Void or finish every round that is past its deadline."""
    from engine.dealer.dealer import Dealer
    from engine.home import Home
    from engine.store.database import Database

    home = Home.from_environment()
    Database.for_reading(home).close()
    with Dealer(home) as dealer:
        dealer.await_clock()
        count = dealer.expire_overdue()
    say(f"Ended {count:,} overdue rounds.", {"expired": count}, as_json)


@app.command()
def backup(
    output: options.Output, force: options.Force = False, as_json: options.Json = False
) -> None:
    """Write the whole log to a file, while play goes on. It holds no secret, and so no keys."""
    check_destination(output, force, formats=())
    with _reading_current_log() as log:
        _write_archive(log, None, output)
    say(f"Wrote {output}. Back up the root key apart.", {"output": str(output)}, as_json)


@app.command()
def restore(
    file: Annotated[str | None, options.argument("FILE")] = None,
    root_key_file: options.RootKey = None,
    in_place: Annotated[
        bool, Option("--in-place", help="Go on from the database as it is, with no FILE.")
    ] = False,
    as_json: options.Json = False,
) -> None:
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
        frozen = "1 round was" if len(done.frozen) == 1 else f"{len(done.frozen):,} rounds were"
        message += f" {frozen} frozen; see `audit rounds --status frozen`."
    facts = {"origin": done.origin, "records": done.records, "frozen": done.frozen}
    say(message, {**facts, "newest_known_size": known}, as_json)


@contextmanager
def _reading_current_log() -> Iterator["Reader"]:
    """Open the log for reading, after signing a fresh checkpoint if this user may."""
    from engine.dealer.sequencer import is_published, publish_checkpoint
    from engine.home import Home
    from engine.store.database import Database

    home = Home.from_environment()
    with Database.for_reading(home) as database:
        if home.holds_signing_keys:
            try:
                if not is_published(database, home):
                    with Database.for_writing(home) as writable:
                        publish_checkpoint(writable, home)
            except UnavailableError as error:
                warn(f"The newest stored checkpoint is used, as no new one was signed. {error}")
        with database.reading() as log:
            yield log


def _write_archive(
    log: "Reader",
    part: "RoundFilter | int | None",
    path: Path,
    cosigned_by: Sequence["WitnessKey"] = (),
) -> None:
    from audit.log_io.exports import archive_lines

    with new_file(path) as file:
        file.writelines(archive_lines(log, part, cosigned_by))
