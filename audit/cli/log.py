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
    name="log",
    no_args_is_help=True,
    help="Verify, witness, export, back up and restore the log of rounds.",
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
            "Skip the log's first N records, which `audit log verify --state` has already "
            "verified.",
        ),
    ] = None,
    witnesses: Annotated[
        list[str] | None,
        Option(
            "--witness-key",
            metavar="KEY",
            help=(
                "End the archive at the last checkpoint that this witness cosigned. May be "
                "repeated."
            ),
        ),
    ] = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Write a round or a period of the log for others to check.

    With a ROUND_ID, it writes a bundle: all the evidence for that round, which `audit replay FILE`
    checks.

    Without one, it writes an archive of the log, which `audit log verify FILE` checks. The archive
    is compressed if the file's name ends in .gz. If the name ends in .csv or .xlsx, it writes a
    spreadsheet with a row for each round instead, which cannot be verified.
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
        raise InputError(
            "A round's bundle is one JSON file, so a round ID cannot go with --since, --before or "
            "a spreadsheet's name; leave out either those or the ID."
        )
    if from_size is not None and (round_id or write_rows or wanted != RoundFilter()):
        raise InputError(
            "--from-size writes an archive, so it cannot go with a round ID, --since, --before or "
            "a spreadsheet's name."
        )
    if (cosigned_by := read_witness_keys(witnesses or ())) and (round_id or write_rows):
        raise InputError(
            "--witness-key is only for an archive; leave it out. A round's bundle always includes "
            "its cosignatures."
        )
    if output.suffix.lower() in (".htm", ".html", ".ods", ".pdf", ".xls"):
        raise InputError(
            f"The log cannot be written as {output.suffix}. Use .csv or .xlsx for a list of "
            "rounds, .jsonl or .jsonl.gz for an archive, or .json for one round's bundle."
        )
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
            "Write an update for a witness that has already seen N records. Use 0 for a new "
            "witness.",
        ),
    ] = None,
    witnessed: Annotated[
        Path | None,
        options.file(
            "Save this checkpoint from a witness. The dealer then refuses any database that lacks "
            "the records that it covers."
        ),
    ] = None,
    output: options.OptionalOutput = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Sign and print a checkpoint of the log.

    A checkpoint is a short signed summary (a count and a hash) of all records so far. Whoever keeps
    one can later tell whether any of those records was changed or removed.
    """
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
    """End every round that is past its deadline.

    A round that was never dealt is voided and refunded. The dealer finishes any other, without
    staking more for the player.
    """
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
    """Write the whole log to a backup file, while play goes on.

    The file holds no private keys or other secrets, so back up the root key separately.
    """
    check_destination(output, force, formats=())
    with _reading_current_log() as log:
        _write_archive(log, None, output)
    say(
        f"Wrote {output}. It holds no private keys, so back up the root key separately.",
        {"output": str(output)},
        as_json,
    )


@app.command()
def restore(
    file: Annotated[str | None, options.argument("FILE")] = None,
    root_key_file: options.RootKey = None,
    in_place: Annotated[
        bool,
        Option("--in-place", help="Load no FILE, and carry on from the database as it is now."),
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Load a backup of the log into an empty database.

    Rounds that were open are frozen, and must be settled using the players' receipts. The log then
    continues under a new origin (its name) with new keys, so that verifiers can see that it was
    restored.

    If you have already put back the database or the whole home folder by other means, use
    --in-place instead of a FILE.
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
    message = (
        f"Restored {done.records:,} records. The log continues under the new origin {done.origin}."
    )
    if known:
        message += f" Records were lost: the log had reached at least {known:,} records."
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
                warn(
                    "A new checkpoint could not be signed, so the newest stored one is used. "
                    f"{error}"
                )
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
