"""An assessment's first page: its result, who made it for whom, and what was examined."""

from collections.abc import Iterator, Sequence

from audit.cert.assess.findings import Findings
from audit.cert.assess.rows import borderline, doubts, lack_of_outcomes, verdict_of
from audit.cert.assess.submission import weights_file
from audit.cert.clauses.status import ClauseRow
from audit.cert.pages.clause_table import name_of
from audit.cert.pages.cover import Cover, Examined
from audit.cert.pages.headline import conclusion, headline
from audit.par_sheet.claim import NOTES_NOT_APPLIED
from audit.render.figures import percent, timestamp
from audit.render.model import Block, Cell, Marked
from engine.words import counted

_LEAVING_OUT = ("skip-lines", "skip-blank", "ignore-column", "sheet")


def cover(found: Findings, rows: Sequence[ClauseRow]) -> Cover:
    terms = found.submission.terms
    details = terms.details
    opening: list[Block] = [headline(verdict_of(found, rows), rows, " ".join(doubts(found, rows)))]
    opening += [Marked(each, "doubt") for each in warnings(found, rows)]
    facts: list[tuple[str, Cell]] = [
        ("Lab", details.lab),
        ("Client", details.client),
        ("Product", details.product),
        ("Version", details.version),
        ("Reference", details.reference),
        ("Date", f"{timestamp(terms.issued_at)[:16].replace('T', ' ')} UTC"),
        ("Signatory", details.signatory),
        (
            "Requirements of",
            ", ".join(it.name for it in found.submission.table.jurisdictions.values()),
        ),
        *_rtps(found),
    ]
    return Cover(
        title=f"Assessment report: {details.product}",
        subtitle="An examination of the files that the client submitted",
        report_id=terms.report_id,
        opening=opening,
        facts=[(label, value) for label, value in facts if value],
        examined=[*_examined(found)] or [Examined("Files", "None was submitted.")],
        scope=not_examined(found),
        logo=found.submission.logo,
    )


def conclusion_of(found: Findings, rows: Sequence[ClauseRow]) -> str:
    """Return the words of the headline."""
    return conclusion(verdict_of(found, rows), rows, " ".join(doubts(found, rows)))


def warnings(found: Findings, rows: Sequence[ClauseRow]) -> list[str]:
    """Return what a reader of the headline alone might wrongly assume."""
    sentences = []
    if found.game and (count := len(found.game.game.assumptions)):
        sentences.append(
            f"The game's figures rest on {counted(count, 'assumption')}, which this report lists "
            "with the game's rules."
        )
    if found.game and found.game.game.unapplied_notes:
        sentences.append(NOTES_NOT_APPLIED)
    if found.samples and (lack := lack_of_outcomes(found)):
        sentences.append(lack)
    if close := "; ".join(map(name_of, borderline(rows))):
        sentences.append(
            "The samples are borderline for these requirements, which need a fresh sample to "
            f"settle them: {close}."
        )
    sentences += [
        f"Whether the draws in {each.given.name} were fair was not tested."
        for each in found.histories
        if each.result.fairness.verdict is None
    ]
    sentences += [
        f"The check of {each.given.name} left out {each.result.passed_over}."
        for each in found.histories
        if each.result.passed_over
    ]
    terms = found.submission.terms
    for table in (*terms.samples, *terms.histories):
        if keys := [key for key in _LEAVING_OUT if table.options.get(key)]:
            sentences.append(
                f"Part of {table.file} was not examined, because the submission sets the option "
                f"{' and '.join(keys)} for it."
            )
    return sentences


def not_examined(found: Findings) -> str:
    """Return sentences on all that the report does not cover."""
    absent = {
        "No game file was submitted, so the rules, pays and RTP were not examined.": found.game,
        "No sample was submitted, so the generator's output was not examined.": found.samples,
        "No history of rounds was submitted, so the engine's play and pays were not examined.": (
            found.histories
        ),
    }
    return " ".join(
        [
            *(sentence for sentence, evidence in absent.items() if not evidence),
            "The supplier's source code, running system, game client and wallet were not examined.",
            "This report does not show that the files came from the product.",
            "It tests a selection of each jurisdiction's requirements, not all of them.",
        ]
    )


def _rtps(found: Findings) -> Iterator[tuple[str, str]]:
    if not found.game:
        return
    math = found.game.par.math
    strategy = f", under the {math.strategy.name} strategy" if math.strategy else ""
    others = " The PAR sheet gives the other wagers' RTPs." if math.wagers[1:] else ""
    of_part = " of the incomplete game" if found.game.game.omissions else ""
    yield f"Exact RTP{of_part}", f"{percent(math.rtp).text} {math.basis}{strategy}.{others}"
    if (sheet := found.game.claimed) and sheet.claim:
        played = sheet.math.strategy
        strategy = f", under the {played.name} strategy" if played else ""
        yield "Claimed RTP", f"{sheet.claim.text} {sheet.math.basis}{strategy}."


def _examined(found: Findings) -> Iterator[Examined]:
    terms = found.submission.terms
    if found.game and terms.game:
        rules = f"{terms.game.name}: the rules and paytable of {found.game.game.name}."
        yield Examined("Game file", rules, terms.game.sha256)
    for sample in found.samples:
        given, note = sample.given, sample.relevance.note
        what = f"{given.name}: {sample.examination.description}." + f" It {note}." * bool(note)
        yield Examined("RNG sample", what, given.sha256)
    for name in dict.fromkeys(filter(None, (weights_file(it.options) for it in terms.samples))):
        yield Examined(
            "Weights",
            f"{name}: the chance that each outcome of a sample should have.",
            terms.files[name].sha256,
        )
    for history in found.histories:
        given, result = history.given, history.result
        what = f"{given.name}: {counted(result.rounds, 'round')}"
        if result.tally.unchecked:
            what += f", of which {result.tally.unchecked:,} could not be checked"
        yield Examined("History", f"{what}.", given.sha256)
    for repeat, first in found.repeats:
        what = f"{repeat.name} holds the same data as {first.name}, which is counted only once."
        yield Examined("Repeated file", what, repeat.sha256)
    for name in terms.listed:
        file = terms.files[name]
        what = f"{name}: {counted(file.size, 'byte')}. Its contents were not examined."
        yield Examined("Listed only", what, file.sha256)
