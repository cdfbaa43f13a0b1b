"""From evidence to the signed files of a report."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple, Self

from audit.cert import folder
from audit.cert.clauses.requirements import EDITION, ClauseTable
from audit.cert.clauses.rows import verdict_of
from audit.cert.clauses.status import ClauseRow
from audit.cert.evidence.gather import Evidence
from audit.cert.issue.pages import report_document, report_workbook
from audit.cert.issue.results import results
from audit.cert.pages.cover import NOT_A_CERTIFICATE
from audit.cert.statement import ENVELOPE, Predicate, Software, sign_statement
from audit.cert.terms import Terms
from audit.log_io.first_use import ensure_log
from audit.render.figures import exact
from audit.render.html import document_html
from audit.render.pdf import document_pdf
from audit.simulate.seeds import run_seed_from
from engine import build as running
from engine.catalog.files import game_from_text, game_text
from engine.catalog.game import Game
from engine.clock import wall_clock
from engine.dealer.custody import active_signer, read_own, read_register
from engine.dealer.keyring import Keyring
from engine.errors import UnavailableError
from engine.home import Home
from engine.ledger.records import Key
from engine.ledger.signing import Signer
from engine.store.database import Database


class ReportKey(NamedTuple):
    """The key that signs reports, with the log's record of it."""

    signer: Signer
    record: str  # by which the root key vouches for it

    @classmethod
    def of(cls, home: Home) -> Self:
        """Return this home's report key, first making the log and its keys if there are none."""
        ensure_log(home)
        with Database.for_reading(home) as database, database.reading() as log:
            signer = active_signer(read_register(log), Keyring(home), "report")
            logged = [(read_own(entry.body), entry.body) for entry in log.key_entries()]
        public_key = signer.public_key.hex()
        bodies = [
            body
            for key, body in logged
            if isinstance(key, Key) and key.statement.public_key == public_key
        ]
        return cls(signer, bodies[0].decode())


@dataclass(frozen=True)
class Draft:
    """What is fixed before the tests start, so that bad input is refused at once."""

    destination: Path
    game: Game
    game_file: str
    manifest: bytes
    terms: Terms
    key: ReportKey
    labs_clauses: str | None

    @classmethod
    def begin(
        cls,
        home: Home,
        game_name: str,
        destination: Path,
        jurisdictions: Sequence[str],
        seed: str | None,
        is_quick: bool,
        clauses_file: Path | None = None,
    ) -> Self:
        """Check the user's choices, and fix the game, the build, the terms and the key."""
        folder.check_free(destination)
        game_file = game_text(game_name)
        game = game_from_text(game_file, game_name)
        given_seed = None if seed is None else run_seed_from(seed)
        examined = running.manifest()
        build, table = sha256(examined).hexdigest(), ClauseTable.load(jurisdictions, clauses_file)
        terms = Terms.of(game, build, given_seed, is_quick, table.ids, wall_clock())
        key = ReportKey.of(home)
        folder.check_free(destination)  # again, as the keys may just have been made there
        return cls(destination, game, game_file, examined, terms, key, table.labs_file)

    def sign_and_write(self, evidence: Evidence, rows: Sequence[ClauseRow]) -> None:
        """Write the signed report, unless the build has changed since the work began."""
        files = report_files(evidence, rows, self.game_file, self.manifest, self.key)
        if running.manifest() != self.manifest:
            raise UnavailableError(
                "A file of cutcard's build changed while the tests were running, so no report was "
                "written. Issue the report again."
            )
        folder.write_folder(self.destination, files)


def report_files(
    evidence: Evidence, rows: Sequence[ClauseRow], game_file: str, manifest: bytes, key: ReportKey
) -> dict[str, bytes]:
    """Return every file of a report by name, the signed statement included."""
    software = Software.running()
    figures = json.dumps(results(evidence, rows), indent=1, allow_nan=False)
    files = {
        **page_files(evidence, rows, software),
        folder.RESULTS: f"{figures}\n".encode(),
        folder.GAME: game_file.encode(),
        folder.BUILD: manifest,
    }
    if evidence.labs_clauses:
        files[folder.CLAUSES] = evidence.labs_clauses.encode()
    predicate = predicate_of(evidence, rows, software, key.record)
    return files | {ENVELOPE: sign_statement(key.signer, files, predicate)}


def page_files(
    evidence: Evidence, rows: Sequence[ClauseRow], software: Software
) -> dict[str, bytes]:
    """Return the HTML, the PDF and the workbook, by file name."""
    document = report_document(evidence, rows, software)
    return {
        folder.HTML: document_html(document).encode(),
        folder.PDF: document_pdf(document),
        folder.XLSX: report_workbook(evidence),
    }


def predicate_of(
    evidence: Evidence, rows: Sequence[ClauseRow], software: Software, key: str
) -> Predicate:
    """Return what the signed statement says of the report."""
    return Predicate(
        report_id=evidence.terms.report_id,
        verdict=verdict_of(rows),
        notice=NOT_A_CERTIFICATE,
        terms=evidence.terms,
        rtp=exact(evidence.math.rtp),
        runs=[{"name": run.name, "seed": run.seed.hex(), **run.sizes} for run in evidence.runs],
        clauses=[row.stated for row in rows],
        software=software,
        key=key,
        clause_edition=EDITION,
    )
