"""`audit log`: verifying and witnessing the log, taking evidence out of it, and its upkeep."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer, echo

from audit.cli import options
from audit.cli.export import check_destination, new_file
from audit.cli.output import exit_with, print_json, progress, say, show, warn
from audit.cli.value_types import (
    percentage,
)
from audit.verdict import Verdict, announcement
from engine.clock import wall_clock
from engine.errors import InputError, UnavailableError

if TYPE_CHECKING:
    from audit.log_io.state import State
    from audit.log_io.verifying import VerifyOptions
    from audit.verify.log.result import LogResult
    from engine.home import Home
    from engine.ledger.cosignatures import WitnessKey
    from engine.ledger.documents import Cosigned, Leaf
    from engine.store.reading import Reader, RoundFilter

_WORTH_SEVERAL_PROCESSES = 20_000  # records
_BYTES_A_RECORD = 200  # even when compressed

app = Typer(
    name="log", no_args_is_help=True, help="Verify, witness, export, back up and restore the log."
)


@app.command()
def verify(
    file: Annotated[str | None, options.argument("FILE")] = None,
    key_file: options.Key = None,
    checkpoints: Annotated[
        list[Path] | None,
        options.file(
            "An earlier checkpoint that the log must still hold, such as a witness's.",
            "--checkpoint",
        ),
    ] = None,
    receipt_files: options.Receipts = None,
    max_void_rate: Annotated[
        float,
        Option(
            parser=percentage,
            metavar="PERCENT",
            help="The share of rounds that may be voided, from 0 to 99.",
        ),
    ] = 2,
    reports: Annotated[
        list[Path] | None,
        Option(
            "--report",
            metavar="FOLDER",
            help="Require every round to be under the rules and the build of one of these reports.",
        ),
    ] = None,
    report_key: Annotated[
        Path | None, options.file("The root key of the reports' issuer.  [default: the log's]")
    ] = None,
    quick: Annotated[
        bool, Option("--quick", help="Leave out the signatures of stored receipts.")
    ] = False,
    state_file: Annotated[
        Path | None,
        options.file(
            "Verify only what is new since the last run with this file, and then update it.",
            "--state",
        ),
    ] = None,
    witnesses: options.RequiredWitnesses = None,
    dropped: Annotated[
        list[str] | None,
        Option("--drop-witness", metavar="KEY", help="Have the state stop requiring this witness."),
    ] = None,
    server: options.Server = None,
    token: options.Token = None,
    workers: options.Workers = None,
    as_json: options.Json = False,
) -> None:
    """Replay every round of the log, or of an exported FILE, and check the whole."""
    from audit.cert.verify.trusted import passed_versions
    from audit.log_io.files import read_witness_keys
    from audit.log_io.verifying import VerifyOptions
    from audit.log_io.views.log import log_document, log_json
    from engine.home import Home

    if file and server is not None:
        raise InputError("Give either an archive FILE or --server.")
    if dropped and not state_file:
        raise InputError("--drop-witness is for a state; add --state FILE.")
    check_destination(state_file, force=True, formats=())
    home, is_copy = Home.from_environment(), bool(file) or server is not None
    terms = VerifyOptions.read(
        home, key_file, checkpoints or (), receipt_files or (), for_archive=is_copy
    )
    terms = replace(terms, allowed_void_rate=max_void_rate / 100, receipt_signatures=not quick)
    terms = replace(terms, witness_keys=read_witness_keys(witnesses or ()))
    terms = replace(terms, dropped_witnesses=read_witness_keys(dropped or ()))
    if {key.text for key in terms.witness_keys} & {key.text for key in terms.dropped_witnesses}:
        raise InputError("Give a witness with either --witness-key or --drop-witness.")
    if reports:
        reported = passed_versions(reports, home, report_key or key_file, warn)
        terms = replace(terms, reported=reported)
    elif report_key:
        raise InputError("--report-key is for reports; add --report FOLDER.")
    with _opened_state(state_file, terms) as state:
        if state and state.progress.size:  # it holds the tree of an earlier checkpoint
            terms = replace(terms, is_witnessed=True)
        if file:
            source, result = _verify_archive(file, terms, state, workers)
        elif server is not None:
            source, result = server, _verify_server(server, token, terms, state, workers)
        else:
            source, result = _verify_database(home, terms, state, workers)
    if as_json:
        print_json(log_json(result))
    else:
        show(log_document(source, result))
    exit_with(result.verdict)


def _opened_state(
    path: Path | None, terms: "VerifyOptions"
) -> AbstractContextManager["State | None"]:
    from audit.log_io.state import open_state

    if path is None:
        return nullcontext()
    if terms.root_key is None:
        raise InputError("A state belongs to one root key; give it with --key FILE.")
    # Starting again unasked would forget the findings, and accept a rewritten log.
    if path.exists() and not path.stat().st_size:
        raise InputError(
            f"The state {path} is empty, so it cannot show what was verified before; use a copy "
            "of it, or delete it to start again from the first record."
        )
    return open_state(path, terms.root_key)


def _verify_archive(
    file: str, terms: "VerifyOptions", state: "State | None", workers: int | None
) -> tuple[str, "LogResult"]:
    from audit.files.bulk import open_bulk, size_of
    from audit.log_io.continuing import continue_archive
    from audit.log_io.files import read_archive
    from audit.log_io.verifying import verify_archive
    from audit.workers import local_workers

    size = size_of(file)
    is_small = size is not None and size < _WORTH_SEVERAL_PROCESSES * _BYTES_A_RECORD
    with (
        local_workers(workers, is_small=is_small) as pool,
        progress("Verifying", size) as advance,
        open_bulk(file, advance) as data,
    ):
        heading, items = read_archive(data.stream, data.name)
        if state:
            return data.name, continue_archive(heading, items, state, terms, pool)
        return data.name, verify_archive(heading, items, terms, pool)


def _verify_server(
    url: str, token: str | None, terms: "VerifyOptions", state: "State | None", workers: int | None
) -> "LogResult":
    from msgspec import structs

    from audit.log_io.continuing import continue_server
    from audit.log_io.verifying import verify_archive
    from audit.service.remote import Remote
    from audit.workers import local_workers

    start = state.progress.size if state else 0
    remote, asked_at = Remote(url, token), wall_clock()
    heading = remote.heading_from(start)
    count = max(heading.end - start, 0)
    with (
        local_workers(workers, is_small=count < _WORTH_SEVERAL_PROCESSES) as pool,
        progress("Verifying", count) as advance,
    ):

        def leaves_from(first: int) -> Iterator["Leaf | Cosigned"]:
            return remote.leaves(structs.replace(heading, first=first), advance)

        if state:
            return continue_server(heading, leaves_from, state, terms, pool, asked_at)
        return verify_archive(heading, leaves_from(0), terms, pool, asked_at)


def _verify_database(
    home: "Home", terms: "VerifyOptions", state: "State | None", workers: int | None
) -> tuple[str, "LogResult"]:
    from audit.log_io.continuing import continue_database
    from audit.log_io.verifying import verify_database
    from audit.workers import local_workers
    from engine.store.database import Database

    now = wall_clock()
    with Database.for_reading(home) as database, database.reading() as log:
        size = max(log.tree.size() - (state.progress.size if state else 0), 0)
        with (
            local_workers(workers, is_small=size < _WORTH_SEVERAL_PROCESSES) as pool,
            progress("Verifying", size) as advance,
        ):
            if state:
                return database.name, continue_database(log, state, terms, now, pool, advance)
            return database.name, verify_database(log, terms, now, pool, advance)


@app.command()
def witness(
    update_file: Annotated[Path | None, options.argument("FILE")] = None,
    key_file: options.Key = None,
    state: Annotated[
        Path | None,
        options.file("Where the last checkpoint seen is kept.  [default: `witnessed` in the home]"),
    ] = None,
    server: options.Server = None,
    token: options.Token = None,
    as_json: options.Json = False,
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


@app.command()
def cosign(
    urls: options.Witnesses = None,
    keys: options.KeysOfWitnesses = None,
    as_json: options.Json = False,
) -> None:
    """Send a fresh checkpoint to C2SP witnesses, and keep their cosignatures in the log.

    It exits 1 if a witness has seen another history of the log, and 4 if one did not cosign for
    any other reason.
    """
    from audit.log_io.cosigning import cosign_all, read_witnesses
    from engine.home import Home

    if not (witnesses := read_witnesses(urls or (), keys or ())):
        raise InputError("Name a witness, with --witness URL --witness-key KEY.")
    outcomes = cosign_all(Home.from_environment(), witnesses, wall_clock)
    if as_json:
        print_json({"witnesses": [each.json() for each in outcomes]})
    else:
        for each in outcomes:
            say(each.sentence(), {}, as_json=False)
    if any(each.is_disputed for each in outcomes):
        exit_with(Verdict.FAIL)
    if missing := sum(each.cosignature is None for each in outcomes):
        raise UnavailableError(f"{missing} of {len(outcomes)} witnesses did not cosign.")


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
