"""An assessment as one document: the results first, and the tables of p-values last."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from audit.cert.assess.cover import cover
from audit.cert.assess.findings import Findings, GameFindings
from audit.cert.assess.rows import rng_report
from audit.cert.clauses.status import ClauseRow, Status
from audit.cert.folder import GAME, RESULTS, XLSX
from audit.cert.pages.clause_table import clause_sections, name_of
from audit.cert.pages.cover import HOW_IT_IS_SIGNED
from audit.cert.pages.rng import APPENDIX, rng_appendix, rng_results
from audit.cert.pages.rules import rules_sections
from audit.cert.statement import Software
from audit.cert.terms import Options
from audit.history.view import history_sections
from audit.render.figures import stated_percent
from audit.render.model import Block, Bullets, Document, Facts, Section
from audit.render.verdicts import banner

_LINES_LISTED = 50
_LIMITS = (
    "The supplier chose the files. A supplier who makes several samples and submits the best one "
    "can hide a fault, so the lab should collect the samples itself, or see them collected.",
    "Each file is examined by itself. If two files share only some of their data, they still count "
    "as separate evidence. Round IDs are not compared between histories.",
    "Statistical tests can reveal a bias, but they cannot show that a generator is unpredictable.",
    "The exact figures are computed from the game file. Only a history of rounds shows that the "
    "product follows that file, and only for the rounds that the history holds.",
)


def report_document(found: Findings, rows: Sequence[ClauseRow], software: Software) -> Document:
    """Return the whole report. A part is left out if nothing was submitted for it."""
    reports = {each.given.name: rng_report(each) for each in found.samples}
    return cover(found, rows).document(
        {
            "Requirements": _requirements(found, rows),
            "RNG samples": rng_results(reports),
            "Histories": _histories(found),
            "PAR sheet": _par_sheet(found.game) if found.game else (),
            "Rules and paytable": rules_sections(found.game.game) if found.game else (),
            "How to check this report": _checking(found, software),
            APPENDIX: rng_appendix(reports),
        }
    )


def summary_document(found: Findings, rows: Sequence[ClauseRow]) -> Document:
    """Return the first page, and then the evidence of each failure, for the terminal."""
    first = cover(found, rows)
    failures = [
        f"{name_of(row)}: {row.answers[0].evidence}" for row in rows if row.status == Status.FAIL
    ]
    what_failed = [Section("What failed", [Bullets(failures)])] if failures else []
    return Document(f"Report {first.report_id}", [*first.sections(), *what_failed])


def _requirements(found: Findings, rows: Sequence[ClauseRow]) -> Iterator[Section]:
    notes = ["A requirement is not tested if no evidence was submitted for it."]
    if count := found.files_judged:
        confidence = found.submission.terms.confidence
        together = (
            f"All the statistical tests are judged together at {stated_percent(confidence)} "
            "confidence, so a fair product fails them with a chance of at most "
            f"{stated_percent(1 - confidence)}."
        )
        if count > 1:
            together += (
                f" That chance of a false alarm is shared equally among the {count} files that "
                f"were tested, so each file is judged at {stated_percent(1 - found.level)} "
                "confidence."
            )
        notes.append(together)
    yield from clause_sections(rows, notes)
    yield Section("What no assessment of files can show", [Bullets(_LIMITS)])


def _histories(found: Findings) -> Iterator[Section]:
    if not found.histories:
        return
    method = (
        "A history is the supplier's record of rounds that its engine played. Cutcard played each "
        "round again by the rules in the game file, with the cards or numbers that the history "
        "gives. It then compared the round's actions and payout with those in the history."
    )
    yield Section("", [method])
    for history in found.histories:
        name, result = history.given.name, history.result
        yield Section(name, [banner(result.verdict, result.conclusion)])
        for each in history_sections(result, _LINES_LISTED, RESULTS):
            yield replace(each, title=f"{name}: {each.title[:1].lower()}{each.title[1:]}")


def _par_sheet(found: GameFindings) -> Iterator[Section]:
    par, blocks = found.par, list[Block]()
    if (sheet := found.claimed) and (claim := sheet.claim):
        verdict = claim.verdict(found.game, sheet.math)
        blocks.append(banner(verdict, claim.conclusion(found.game, sheet.math)))
    workbook = f"The workbook {XLSX} holds these figures with their formulas."
    yield Section("", [*blocks, *par.headline(), par.math.method, workbook])
    yield from par.math.sections()


def _checking(found: Findings, software: Software) -> Iterator[Section]:
    terms, verify = found.submission.terms, "audit cert verify FOLDER --key root.pub"
    commands = [
        ("Are the files as they were signed?", f"`{verify}`"),
        ("Can the figures be repeated?", f"`{verify} --rerun --files SUBMITTED`"),
    ]
    kept = f" It holds the game file, as {GAME}." if found.game else ""
    yield Section(
        "",
        [
            f"{HOW_IT_IS_SIGNED} The signature shows which key signed the report. It does not "
            "prove the identity of the signatory.",
            Facts(commands),
            f"The report's folder does not hold the samples or the histories.{kept} To repeat the "
            "figures, put the submitted files in a folder, called SUBMITTED above.",
        ],
    )
    tables = [(each.file, _in_words(each.options)) for each in (*terms.samples, *terms.histories)]
    if tables:
        yield Section("How the submission describes each file", [Facts(tables)])
    made_with = [
        ("Digest of the audit code", software.audit_digest),
        ("Build of cutcard's engine", terms.build),
        *software.versions.items(),
    ]
    yield Section("The software that made this report", [Facts(made_with)])


def _in_words(options: Options) -> str:
    def shown(value: bool | str | list[str]) -> str:
        if isinstance(value, bool):
            return "yes" if value else "no"
        return value if isinstance(value, str) else ", ".join(value)

    return "; ".join(f"{key}: {shown(value)}" for key, value in options.items()) or "No options."
