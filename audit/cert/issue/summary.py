"""A report's verdict and scope: its first page, and what `audit cert issue` prints."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import to_builtins

from audit.cert.clauses.answers import PROOFS, WHOLE_PAYTABLE
from audit.cert.clauses.rows import verdict_of
from audit.cert.clauses.status import ClauseRow, Status
from audit.cert.evidence.gather import Evidence
from audit.cert.issue.results import retests, row_json, sampled
from audit.cert.pages.clause_table import counts_table
from audit.cert.pages.cover import Cover, Examined
from audit.cert.pages.headline import conclusion, headline
from audit.cert.terms import Terms
from audit.par_sheet.sheet import ParSheet
from audit.render.figures import percent, timestamp
from audit.render.model import Block, Cell, Document, Marked, Section
from audit.rtp.contract import GameMath
from audit.verdict import Verdict
from engine.catalog.game import Game

QUICK = "Quick report: its samples are small, and it is not meant for submission."
OUR_OWN_SOFTWARE = (
    "The generator and the game engine that were tested are cutcard's own, not a supplier's. This "
    "report says nothing about any other software that runs this game. For that, ask for an "
    "assessment report, which is made from the supplier's own samples and game histories."
)
_SCOPE = (
    "No deployed system or wallet was examined. The report tests a selection of each "
    "jurisdiction's requirements, not all of them."
)
_MOST_QUOTED = 200  # characters of an assumption, on the first page
_MOST_OTHER_RTPS = 3


def summary_document(evidence: Evidence, rows: Sequence[ClauseRow]) -> Document:
    """Return the report's first page and its counts of results, for the terminal."""
    sections = [*cover(evidence, rows).sections(), Section("", [counts_table(rows)])]
    return Document(f"Report {evidence.terms.report_id}", sections)


def summary_json(terms: Terms, rows: Sequence[ClauseRow], folder: Path) -> dict[str, object]:
    return {
        "verdict": verdict_of(rows),
        "conclusion": conclusion(verdict_of(rows), rows, _why(rows)),
        "report_id": terms.report_id,
        "folder": str(folder),
        **to_builtins(terms),
        "clauses": list(map(row_json, rows)),
    }


def cover(evidence: Evidence, rows: Sequence[ClauseRow]) -> Cover:
    """Return the first page, which gives the report's verdict and its scope."""
    game, terms = evidence.game, evidence.terms
    opening: list[Block] = [headline(verdict_of(rows), rows, _why(rows))]
    opening += [Marked(OUR_OWN_SOFTWARE, "strong")]
    opening += [Marked(QUICK, "doubt")] if terms.is_quick else []
    opening += [Marked(_assumed(game), "doubt")] if game.assumptions else []
    par = ParSheet(evidence.variant, evidence.math).headline()
    opening += [each for each in par if isinstance(each, Marked)][:1]  # its first warning
    is_given = terms.seed_source == "given"
    facts: list[tuple[str, Cell]] = [
        ("Issued", f"{timestamp(terms.issued_at)[:16].replace('T', ' ')} UTC"),
        *_rtps(evidence.math),
        ("Retests", " ".join(_retests(rows)) or "None was needed."),
        (
            "Seed of the tests",
            "given by the issuer" if is_given else "derived from the math digest and the build",
        ),
        ("Rules digest", terms.rules_digest),
        ("Math digest", terms.math_digest),
        ("Build of cutcard", terms.build),
    ]
    title = f"{'Quick evidence' if terms.is_quick else 'Evidence'} report: {game.name}"
    subtitle = "The game's mathematics, on cutcard's engine and random number generator"
    return Cover(title, subtitle, terms.report_id, opening, facts, _examined(evidence), _SCOPE)


def _why(rows: Sequence[ClauseRow]) -> str:
    """Return the cause of an insufficient verdict, or the wrong pay that a proof found."""
    for row in rows:
        if (row.clause.check, row.status) == (PROOFS, Status.FAIL):
            return row.answers[0].evidence
    if verdict_of(rows) != Verdict.INSUFFICIENT:
        return ""
    if any(row.clause.check == WHOLE_PAYTABLE for row in rows):
        return "Part of the paytable was left out of this game file, so the game cannot be judged."
    return "The tests could not judge the engine or the generator. Part 1 says why."


def _rtps(math: GameMath) -> Iterator[tuple[str, str]]:
    strategy = f" for the {math.strategy.name} strategy" if math.strategy else ""
    yield "RTP", f"{percent(math.rtp).text} {math.basis}, computed exactly{strategy}"
    if len(others := math.wagers[1:]) <= _MOST_OTHER_RTPS:
        yield from (
            ("", f"{percent(each.rtp).text} {each.basis}, computed exactly") for each in others
        )
        return
    low, high = (percent(end(each.rtp for each in others)).text for end in (min, max))
    span = low if low == high else f"from {low} to {high}"
    yield "", f"{span} on the other {len(others)} wagers, computed exactly"


def _retests(rows: Sequence[ClauseRow]) -> Iterator[str]:
    for part, names in retests(rows).items():
        failed = "; and ".join(names)
        yield f"{part.capitalize()} was retested, because its first test failed {failed}."


def _examined(evidence: Evidence) -> list[Examined]:
    rng, engine = evidence.rng_runs[0].sizes, evidence.engine_runs[0].sizes
    proved = sum(each.rounds for each in evidence.proofs)
    return [
        Examined("The game", f"The rules and paytable of {evidence.variant.title}"),
        Examined(
            "Cutcard's engine",
            (f"{proved:,} rounds in proofs by exhaustion, and " if proved else "")
            + f"{engine['rounds']:,} simulated rounds",
        ),
        Examined(
            "Cutcard's generator",
            f"{rng['shuffles']:,} {sampled(evidence.game)}, and "
            f"{rng['bit_sequences']} million bits",
        ),
    ]


def _assumed(game: Game) -> str:
    """Return a sentence that quotes the first assumption, which is the weightiest."""
    count, text = len(game.assumptions), " ".join(game.assumptions[0].text.split())
    if len(text) > _MOST_QUOTED:
        sentences = re.match(r".*[.!?](?= )", text[:_MOST_QUOTED])
        text = sentences[0] if sentences else f"{text[:_MOST_QUOTED]}…"
    if count == 1:
        return f"The figures rest on an assumption: {text}"
    return f"The figures rest on {count} assumptions, which part 2 lists. The first is this: {text}"
