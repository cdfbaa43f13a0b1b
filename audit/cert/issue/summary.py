"""A report's verdict and scope: its first page, and what `audit cert issue` prints."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from msgspec import to_builtins

from audit.cert.clauses.answers import WHOLE_PAYTABLE
from audit.cert.clauses.rows import verdict_of
from audit.cert.clauses.status import ClauseRow, Status
from audit.cert.evidence.gather import Evidence
from audit.cert.issue.results import row_json
from audit.cert.pages.clause_table import counts_table
from audit.cert.pages.cover import NOT_A_CERTIFICATE
from audit.cert.terms import Terms
from audit.par_sheet.sheet import ParSheet
from audit.render.figures import percent, timestamp
from audit.render.model import Block, Cell, Document, Facts, Marked, Section
from audit.render.verdicts import banner
from audit.verdict import Verdict
from engine.catalog.game import Game

QUICK = "Quick report: its samples are small, and it is not meant for submission."
_MOST_QUOTED = 200  # characters of an assumption, on the first page


def summary_document(evidence: Evidence, rows: Sequence[ClauseRow]) -> Document:
    """Return the report's first page alone, for the terminal."""
    return Document(f"Report {evidence.terms.report_id}", first_page(evidence, rows))


def summary_json(terms: Terms, rows: Sequence[ClauseRow], folder: Path) -> dict[str, object]:
    return {
        "verdict": verdict_of(rows),
        "conclusion": conclusion(rows),
        "report_id": terms.report_id,
        "folder": str(folder),
        **to_builtins(terms),
        "clauses": list(map(row_json, rows)),
    }


def conclusion(rows: Sequence[ClauseRow]) -> str:
    """Say which requirements failed, or else how many have each status."""
    counts = Counter(row.status for row in rows)
    if failed := [row for row in rows if row.status == Status.FAIL]:
        names = "; ".join(f"{row.jurisdiction_name}, {row.clause.clause}" for row in failed)
        return f"{len(failed)} of {len(rows)} requirements failed: {names}."
    if any(row.clause.check == WHOLE_PAYTABLE for row in rows):
        return "Part of the paytable was left out of this game file, so the game cannot be judged."
    if verdict_of(rows) != Verdict.PASS:
        return "The samples were too small to judge the engine or the generator."
    return (
        f"No requirement failed. Passed: {counts[Status.PASS]}. Deviations: "
        f"{counts[Status.DEVIATION]}. Not tested: {counts[Status.NOT_TESTED]}."
    )


def first_page(evidence: Evidence, rows: Sequence[ClauseRow]) -> list[Section]:
    """Return the sections that give the report's verdict and its scope."""
    terms, math, verdict = evidence.terms, evidence.math, verdict_of(rows)
    opening: list[Block] = [banner(verdict, conclusion(rows))]
    opening += [Marked(QUICK, "doubt")] if terms.is_quick else []
    opening += [Marked(_assumed(evidence.game), "doubt")] if evidence.game.assumptions else []
    headline = ParSheet(evidence.variant, math).headline()
    opening += [each for each in headline if isinstance(each, Marked)][:1]  # its first warning
    rng, engine = evidence.rng_runs[0].sizes, evidence.engine_runs[0].sizes
    times_run = {"the generator": len(evidence.rng_runs), "the engine": len(evidence.engine_runs)}
    retested = " and ".join(name for name, times in times_run.items() if times > 1)
    strategy = f" for the {math.strategy.name} strategy" if math.strategy else ""
    sampled = "shuffles" if evidence.game.rules.draws[0].copies else "draws"
    scope: list[tuple[str, Cell]] = [
        ("Game", evidence.variant.title),
        ("Issued", f"{timestamp(terms.issued_at)[:16].replace('T', ' ')} UTC"),
        ("RTP", f"{percent(math.rtp).text} {math.basis}, exact{strategy}"),
        *(("", f"{percent(each.rtp).text} {each.basis}, exact") for each in math.wagers[1:]),
        (
            "Samples",
            f"{rng['shuffles']:,} {sampled}, {rng['bit_sequences']} million bits, "
            f"{engine['rounds']:,} simulated rounds",
        ),
        (
            "Seed",
            "given by the issuer" if terms.seed_source == "given" else "derived from the digests",
        ),
        ("Retests", f"{retested}, after a failed first test" if retested else "none was needed"),
        ("Rules digest", terms.rules_digest),
        ("Math digest", terms.math_digest),
        ("Build", terms.build),
    ]
    note = (
        "The report covers these rules and the code that deals them, not a deployment or wallet. "
        "It tests a selection of each jurisdiction's requirements, not all of them."
    )
    counts = counts_table(rows)
    return [
        Section("", [*opening, NOT_A_CERTIFICATE]),
        Section("Scope", [Facts(scope), note, counts]),
    ]


def _assumed(game: Game) -> str:
    """Return a sentence that quotes the first assumption, which is the weightiest."""
    count, text = len(game.assumptions), " ".join(game.assumptions[0].text.split())
    if len(text) > _MOST_QUOTED:
        sentences = re.match(r".*[.!?](?= )", text[:_MOST_QUOTED])
        text = sentences[0] if sentences else f"{text[:_MOST_QUOTED]}…"
    if count == 1:
        return f"The figures rest on an assumption: {text}"
    return f"The figures rest on {count} assumptions, which part 2 lists. The first: {text}"
