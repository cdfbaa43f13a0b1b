"""`audit log verify`, `witness` and `cosign`: the commands that check a log."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from audit.cli import options
from audit.cli.export import check_destination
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
    from engine.ledger.documents import Cosigned, Leaf

_WORTH_SEVERAL_PROCESSES = 20_000  # records
_BYTES_A_RECORD = 200  # even when compressed

app = Typer()


@app.command()
def verify(
    file: Annotated[str | None, options.argument("FILE")] = None,
    key_file: options.Key = None,
    checkpoints: Annotated[
        list[Path] | None,
        options.file(
            "A checkpoint that was saved earlier, such as a witness's. The log must still hold "
            "every record that it covers. May be repeated.",
            "--checkpoint",
        ),
    ] = None,
    receipt_files: options.Receipts = None,
    max_void_rate: Annotated[
        float,
        Option(
            parser=percentage,
            metavar="PERCENT",
            help=(
                "The percentage of rounds that may be voided, from 0 to 99. A game whose rate is "
                "significantly higher fails."
            ),
        ),
    ] = 2,
    reports: Annotated[
        list[Path] | None,
        Option(
            "--report",
            metavar="FOLDER",
            help=(
                "Require that every round used the rules and the software build that this signed "
                "report covers. May be repeated, to allow several."
            ),
        ),
    ] = None,
    report_key: Annotated[
        Path | None,
        options.file("The root public key of whoever issued the reports.  [default: the log's]"),
    ] = None,
    quick: Annotated[
        bool, Option("--quick", help="Save time by not checking the signatures on stored receipts.")
    ] = False,
    state_file: Annotated[
        Path | None,
        options.file(
            "Remember progress in this file, and verify only the records that are new since the "
            "last run.",
            "--state",
        ),
    ] = None,
    witnesses: options.RequiredWitnesses = None,
    dropped: Annotated[
        list[str] | None,
        Option(
            "--drop-witness",
            metavar="KEY",
            help="With --state: stop requiring cosignatures from this witness.",
        ),
    ] = None,
    server: options.Server = None,
    token: options.Token = None,
    workers: options.Workers = None,
    as_json: options.Json = False,
) -> None:
    """Replay every logged round, and check the log's signatures.

    FILE is an archive made by `audit log export`. Without FILE or --server, the log in this home
    folder (CUTCARD_HOME) is verified.
    """
    from audit.cert.verify.trusted import passed_versions
    from audit.log_io.files import read_witness_keys
    from audit.log_io.verifying import VerifyOptions
    from audit.log_io.views.log import log_document, log_json
    from audit.workers import collect_garbage_rarely
    from engine.home import Home

    if file and server is not None:
        raise InputError("Give either an archive FILE or --server.")
    if dropped and not state_file:
        raise InputError("--drop-witness changes what a state file requires; add --state FILE.")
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
        raise InputError("--report-key is the key of a report's issuer; add --report FOLDER.")
    collect_garbage_rarely()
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
        raise InputError(
            "A state file is tied to one log's root key; give that key with --key FILE."
        )
    # Starting again unasked would forget the findings, and accept a rewritten log.
    if path.exists() and not path.stat().st_size:
        raise InputError(
            f"The state file {path} is empty, so it cannot show what was verified before; use a "
            "backup copy of it, or delete it to start again from the first record."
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
        options.file(
            "The file in which this witness keeps the last checkpoint that it saw.  [default: "
            "`witnessed` in the home folder]"
        ),
    ] = None,
    server: options.Server = None,
    token: options.Token = None,
    as_json: options.Json = False,
) -> None:
    """Check that the log has only grown since you last saw it.

    The log's newest checkpoint is accepted and saved only with proof that the records seen before
    are unchanged. FILE is an update made by `audit log checkpoint --since`. Without FILE, the
    checkpoint comes from --server, or else from the log in this home folder.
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
    """Get and store cosignatures from outside witnesses.

    Each witness is sent a fresh checkpoint, using the C2SP tlog-witness protocol. The exit code is
    1 if a witness has seen a different history of the log, and 4 if one did not cosign for any
    other reason.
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
