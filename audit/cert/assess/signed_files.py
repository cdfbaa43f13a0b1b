"""From an assessment's findings to its figures and its signed files."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from audit.cert import folder
from audit.cert.assess.cover import conclusion_of, not_examined, warnings
from audit.cert.assess.findings import Findings
from audit.cert.assess.pages import report_document
from audit.cert.assess.rows import exact_rows, rng_report, verdict_of
from audit.cert.clauses.requirements import EDITION
from audit.cert.clauses.status import ClauseRow
from audit.cert.issue.results import in_json_types, row_json
from audit.cert.issue.signed_files import ReportKey
from audit.cert.pages.cover import NOT_A_CERTIFICATE
from audit.cert.statement import ENVELOPE, Assessed, Software, sign_statement
from audit.history.view import history_json
from audit.par_sheet.workbook import par_workbook
from audit.render.html import document_html
from audit.render.pdf import document_pdf


def exact_results(found: Findings, rows: Sequence[ClauseRow]) -> dict[str, object] | None:
    """Return the figures that rest on the game file alone, or None if there is no game."""
    if not found.game:
        return None
    claimed = found.game.claimed.json() if found.game.claimed else {}
    claim = {"claim": claimed["claim"], "rtp_as_claimed": claimed["rtp"]} if claimed else {}
    return {**found.game.par.json(), **claim, "clauses": list(map(row_json, exact_rows(rows)))}


def results(found: Findings, rows: Sequence[ClauseRow]) -> dict[str, Any]:
    """Return the whole of results.json, in JSON's types."""
    terms = found.submission.terms
    figures = {
        "verdict": verdict_of(found, rows),
        "conclusion": conclusion_of(found, rows),
        "report_id": terms.report_id,
        "warnings": warnings(found, rows),
        "not_examined": not_examined(found),
        "terms": terms,
        "level_of_each_file": found.level,
        "clauses": list(map(row_json, rows)),
        "exact": exact_results(found, rows),
        "samples": [
            rng_report(each).json() | {"holds_final_outcomes": each.relevance.is_final}
            for each in found.samples
        ],
        "histories": [history_json(each.result) for each in found.histories],
        "repeats": [{"file": it.name, "same_as": first.name} for it, first in found.repeats],
    }
    return in_json_types(figures)


def summary_json(found: Findings, rows: Sequence[ClauseRow], path: Path) -> dict[str, Any]:
    """Return what `audit cert assess --json` prints: the results, and where the report is."""
    return results(found, rows) | {"folder": str(path)}


def page_files(found: Findings, rows: Sequence[ClauseRow], software: Software) -> dict[str, bytes]:
    """Return the HTML, the PDF and any workbook, by file name."""
    document = report_document(found, rows, software)
    pages = {folder.HTML: document_html(document).encode(), folder.PDF: document_pdf(document)}
    if found.game:
        origin = [f"Part of report {found.submission.terms.report_id}."]
        pages[folder.XLSX] = par_workbook(found.game.par, origin)
    return pages


def predicate_of(
    found: Findings, rows: Sequence[ClauseRow], software: Software, key: str, files_at: str
) -> Assessed:
    """Return what the signed statement says of the assessment."""
    terms = found.submission.terms
    return Assessed(
        report_id=terms.report_id,
        verdict=verdict_of(found, rows),
        notice=NOT_A_CERTIFICATE,
        terms=terms,
        clauses=[row.stated for row in rows],
        software=software,
        key=key,
        clause_edition=EDITION,
        files_at=files_at,
    )


def report_files(
    found: Findings, rows: Sequence[ClauseRow], key: ReportKey, files_at: str
) -> dict[str, bytes]:
    """Return every file of an assessment by name, the signed statement included."""
    submission, software = found.submission, Software.running()
    figures = json.dumps(results(found, rows), indent=1, allow_nan=False)
    given = {
        folder.GAME: submission.game_file,
        folder.CLAUSES: submission.labs_clauses.encode() if submission.labs_clauses else None,
        folder.LOGO: submission.logo.png if submission.logo else None,
    }
    files = {name: content for name, content in given.items() if content}
    files |= {**page_files(found, rows, software), folder.RESULTS: f"{figures}\n".encode()}
    predicate = predicate_of(found, rows, software, key.record, files_at)
    return files | {ENVELOPE: sign_statement(key.signer, files, predicate)}


def way_to(submission: Path, destination: Path) -> str:
    """Return the way from a report's folder to its submission's, or "" if it would tell too much.

    A report must not reveal how the lab's machine is laid out, so it names one folder at most.
    """
    way = Path(os.path.relpath(submission.absolute().parent.resolve(), destination.resolve()))
    is_near = len(way.parts) <= 3 and sum(part != ".." for part in way.parts) <= 1
    return way.as_posix() if is_near else ""
