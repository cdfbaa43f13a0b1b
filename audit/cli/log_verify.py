"""`audit log verify`: every check of a whole log, or of an exported period."""

from dataclasses import replace
from math import isnan
from pathlib import Path
from typing import TYPE_CHECKING

import click

from audit.cli import options
from audit.cli.output import exit_with, print_json, progress, show, warn
from engine.clock import wall_clock
from engine.errors import InputError

if TYPE_CHECKING:
    from audit.log_io.verifying import VerifyOptions
    from audit.verify.log.result import LogResult
    from engine.home import Home

_WORTH_SEVERAL_PROCESSES = 20_000  # records
_BYTES_A_RECORD = 200  # even when compressed


@click.command()
@click.argument("file", required=False)
@options.key_option
@click.option(
    "--checkpoint",
    "checkpoints",
    type=click.Path(path_type=Path),
    metavar="FILE",
    multiple=True,
    help="An earlier checkpoint that the log must still hold, such as a witness's.",
)
@options.receipts_option
@click.option(
    "--max-void-rate",
    type=click.FloatRange(0, 99),
    default=2,
    metavar="PERCENT",
    help="The share of rounds that may be voided.",
)
@click.option(
    "--report",
    "reports",
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    multiple=True,
    help="Require every round to be under the rules and the build of one of these reports.",
)
@click.option(
    "--report-key",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="The root key of the reports' issuer.  [default: the log's]",
)
@click.option("--quick", is_flag=True, help="Leave out the signatures of stored receipts.")
@options.processes_option()
@options.json_flag
def verify(
    file: str | None,
    key_file: Path | None,
    checkpoints: tuple[Path, ...],
    receipt_files: tuple[Path, ...],
    max_void_rate: float,
    reports: tuple[Path, ...],
    report_key: Path | None,
    quick: bool,
    workers: int | None,
    as_json: bool,
) -> None:
    """Replay every round of the log, or of an exported FILE, and check the whole."""
    from audit.cert.verify.trusted import passed_versions
    from audit.log_io.verifying import VerifyOptions
    from audit.log_io.views.log import log_document, log_json
    from engine.home import Home

    if isnan(max_void_rate):  # it is within every range, and no rate would exceed it
        raise InputError("--max-void-rate must be a number from 0 to 99.")
    home = Home.from_environment()
    terms = VerifyOptions.read(home, key_file, checkpoints, receipt_files, for_archive=bool(file))
    terms = replace(terms, allowed_void_rate=max_void_rate / 100, receipt_signatures=not quick)
    if reports:
        reported = passed_versions(reports, home, report_key or key_file, warn)
        terms = replace(terms, reported=reported)
    elif report_key:
        raise InputError("--report-key is for reports; add --report FOLDER.")
    source, result = _archive(file, terms, workers) if file else _database(home, terms, workers)
    if as_json:
        print_json(log_json(result))
    else:
        show(log_document(source, result))
    exit_with(result.verdict)


def _archive(file: str, terms: "VerifyOptions", workers: int | None) -> tuple[str, "LogResult"]:
    from audit.files.bulk import open_bulk, size_of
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
        return data.name, verify_archive(*read_archive(data.stream, data.name), terms, pool)


def _database(home: "Home", terms: "VerifyOptions", workers: int | None) -> tuple[str, "LogResult"]:
    from audit.log_io.verifying import verify_database
    from audit.workers import local_workers
    from engine.store.database import Database

    now = wall_clock()
    with Database.for_reading(home) as database, database.reading() as log:
        size = log.tree.size()
        with (
            local_workers(workers, is_small=size < _WORTH_SEVERAL_PROCESSES) as pool,
            progress("Verifying", size) as advance,
        ):
            return database.name, verify_database(log, terms, now, pool, advance)
