"""An assessment's figures and pages, made again from its terms and the submitted files.

The report holds only the digests of the samples and histories, so the files must be found again.
Differences are judged as `rerun` judges them.
"""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from audit.cert import folder
from audit.cert.assess.findings import Findings
from audit.cert.assess.rows import judge
from audit.cert.assess.signed_files import exact_results, page_files, predicate_of, results
from audit.cert.assess.submission import Commands, Submission, game_of, measure
from audit.cert.clauses.requirements import EDITION, ClauseTable
from audit.cert.evidence.gather import Progress
from audit.cert.statement import Software
from audit.cert.terms import AssessmentTerms
from audit.cert.verify.judging import differing, figures_check, pages_check
from audit.render.model import Logo
from audit.verdict import Check, Verdict
from audit.workers import Workers
from engine.build import build_digest
from engine.errors import InputError, UnsupportedError


class Located(NamedTuple):
    """The submitted files on this machine, by the names that the report gives them."""

    paths: dict[str, Path]  # of those that are as they were examined
    changed: list[str]
    missing: list[str]

    @property
    def check(self) -> Check:
        sentences = []
        if self.changed:
            sentences.append(
                f"These files differ from the ones that were assessed: {', '.join(self.changed)}. "
                "Their SHA-256 hashes are not those that the report lists."
            )
        if self.missing:
            sentences.append(
                "These submitted files were not found, so the figures that rest on them were not "
                f"computed again: {', '.join(self.missing)}. Name their folder with --files."
            )
        verdict = Verdict.FAIL if self.changed else Verdict.INSUFFICIENT
        if not sentences:
            verdict, sentences = Verdict.PASS, ["Each submitted file has the hash that was signed."]
        return Check("submitted files", verdict, " ".join(sentences))


def locate(report: folder.Assessment, report_folder: Path, given: Path | None) -> Located:
    """Look for the files in the given folder; or else where they were, and beside the report."""
    if given and not given.exists():
        raise InputError(f"--files: There is no folder {given}.")
    places = [given if given.is_dir() else given.parent] if given else []
    if not given:
        hint = report.predicate.files_at
        places = [report_folder / hint] * bool(hint) + [report_folder.resolve().parent]
    found = Located({}, [], [])
    for name, file in report.predicate.terms.files.items():
        paths = dict.fromkeys(place / each for place in places for each in (name, Path(name).name))
        present = [*filter(os.path.isfile, paths)]
        if path := next((each for each in present if measure(each) == file), None):
            found.paths[name] = path.absolute()
        else:
            (found.changed if present else found.missing).append(name)
    return found


def reassess(
    report: folder.Assessment,
    located: Located | None,
    commands: Commands,
    workers: Workers,
    progress: Progress,
) -> list[Check]:
    """Return a check for each comparison. With no files located, compare the exact figures only."""
    stated = report.predicate
    is_same = stated.terms.build == build_digest() and stated.software == Software.running()
    if stated.clause_edition > EDITION:
        raise UnsupportedError("A newer release made this report. To rerun it, upgrade cutcard.")
    checks = [located.check] if located and stated.terms.files else []
    try:
        found = Findings.of_the_game(_submission(report, located), progress)
        if found.game:
            now = exact_results(found, judge(found))
            then = report.results.get("exact")
            checks.append(figures_check("exact figures", {"exact": then}, {"exact": now}, is_same))
        if located and not (located.changed or located.missing):
            checks += _everything(
                report, found.with_the_files(commands, workers, progress), is_same
            )
    except InputError as error:
        checks.append(differing("terms", str(error), is_same))
    return checks


def _submission(report: folder.Assessment, located: Located | None) -> Submission:
    terms, files = report.predicate.terms, report.files
    if not set(terms.jurisdictions) <= set(ClauseTable.of(report.labs_clauses, folder.CLAUSES).ids):
        raise InputError(
            "The report names a jurisdiction for which this release has no requirements."
        )
    _require_the_signed_game(terms, files.get(folder.GAME))
    logo = Logo(files[folder.LOGO]) if folder.LOGO in files else None
    paths = located.paths if located else {}
    return Submission(terms, paths, files.get(folder.GAME), report.labs_clauses, logo)


def _require_the_signed_game(terms: AssessmentTerms, content: bytes | None) -> None:
    if terms.game and content:
        game = game_of(content, folder.GAME)
        digests = game.digest.hex(), game.math_digest.hex()
        if digests != (terms.game.rules_digest, terms.game.math_digest):
            raise InputError(f"{folder.GAME} is not the game that the signed statement names.")


def _everything(report: folder.Assessment, found: Findings, is_same: bool) -> Sequence[Check]:
    stated, rows = report.predicate, judge(found)
    then = {"statement": stated, "results": report.results}
    now = {
        "statement": predicate_of(found, rows, stated.software, stated.key, stated.files_at),
        "results": results(found, rows),
    }
    given = [folder.RESULTS, folder.CLAUSES, folder.LOGO, *[folder.GAME] * bool(found.game)]
    pages = page_files(found, rows, stated.software)
    return [
        figures_check("all figures", then, now, is_same),
        pages_check(report.files, pages, given, then, now, is_same),
    ]
