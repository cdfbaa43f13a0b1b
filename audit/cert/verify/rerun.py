"""A report on cutcard's own software, made again from its game file and its terms."""

from audit.cert import folder
from audit.cert.clauses.first_edition import first_edition_rows
from audit.cert.clauses.requirements import EDITION, ClauseTable
from audit.cert.clauses.rows import judge
from audit.cert.evidence.gather import Evidence, Progress
from audit.cert.issue.results import exact_results, results
from audit.cert.issue.signed_files import page_files, predicate_of
from audit.cert.statement import Software
from audit.cert.terms import Terms, derived_seed, usual_samples
from audit.cert.verify.judging import differing, figures_check, pages_check
from audit.render.figures import exact
from audit.verdict import Check, Verdict
from audit.workers import Workers
from engine.build import build_digest
from engine.catalog.files import game_from_text
from engine.catalog.game import Game
from engine.errors import InputError, UnsupportedError

_OTHER_SEED = "The report says that its seed was derived from its digests, but they give another."
_OTHER_EDITION = "The report names this release, but another edition of the table of requirements."
_OTHER_GAME = f"{folder.GAME} is not the game that the signed statement names."
_OTHER_SIZES = "The report's sample sizes are not the ones that this release uses."
_OTHER_BUILD = Check(
    "build",
    Verdict.INSUFFICIENT,
    "This installation is not the build of cutcard that the report examined, so its samples cannot "
    "confirm that build's. To confirm them, rerun with the build that the report names.",
)


def rerun(
    report: folder.Report, only_exact: bool, workers: Workers, progress: Progress
) -> list[Check]:
    """Make a report's figures and pages again, and return a check for each comparison."""
    predicate, terms = report.predicate, report.predicate.terms
    is_same_build = terms.build == build_digest()
    is_same = is_same_build and predicate.software == Software.running()
    if terms.seed_source == "derived" and terms.seed != derived_seed(
        terms.build, terms.math_digest
    ):
        return [Check("terms", Verdict.FAIL, _OTHER_SEED)]
    try:
        known = ClauseTable.of(report.labs_clauses, folder.CLAUSES)
        game = game_from_text(report.files[folder.GAME].decode(errors="replace"), folder.GAME)
    except InputError as error:
        return [differing("terms", str(error), is_same)]
    if predicate.clause_edition > EDITION or not set(terms.jurisdictions) <= set(known.ids):
        raise UnsupportedError("A newer release made this report. To rerun it, upgrade cutcard.")
    if is_same and predicate.clause_edition != EDITION:
        return [Check("terms", Verdict.FAIL, _OTHER_EDITION)]
    if not _is_of(terms, game):
        return [differing("terms", _OTHER_GAME, is_same)]

    checks = [Check("terms", Verdict.PASS, "The game and the seed agree with the statement.")]
    if not only_exact and terms.samples != usual_samples(terms.is_quick):
        # Whoever may choose a size can try one after another.
        checks = [differing("terms", _OTHER_SIZES, is_same)]
        if is_same:
            return checks
    evidence = Evidence(game, terms, workers, progress, report.labs_clauses)
    exact_then = {"rtp": predicate.rtp, "exact": report.results["exact"]}
    figures = exact_results(evidence)
    if predicate.clause_edition == 1:
        figures["clauses"] = first_edition_rows(evidence)
    exact_now = {"rtp": exact(evidence.math.rtp), "exact": figures}
    checks.append(figures_check("exact figures", exact_then, exact_now, is_same))
    if only_exact:
        return checks
    rows = judge(evidence)
    then = {"statement": predicate, "results": report.results}
    now = {
        "statement": predicate_of(evidence, rows, predicate.software, predicate.key),
        "results": results(evidence, rows),
    }
    checks.append(figures_check("all figures", then, now, is_same))
    pages, others = page_files(evidence, rows, predicate.software), (*folder.FILES, folder.CLAUSES)
    checks.append(pages_check(report.files, pages, others, then, now, is_same))
    return checks if is_same_build else [*checks, _OTHER_BUILD]


def _is_of(terms: Terms, game: Game) -> bool:
    named = terms.game, terms.rules_digest, terms.math_digest
    return named == (game.id, game.digest.hex(), game.math_digest.hex())
