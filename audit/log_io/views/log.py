"""The result of verifying a log."""

from fractions import Fraction

from msgspec import to_builtins

from audit.log_io.views.check_words import check_title
from audit.render.figures import money, percent, timestamp
from audit.render.model import Bullets, Cell, Document, Facts, Section, Table
from audit.render.verdicts import banner
from audit.verdict import Verdict
from audit.verify.dating import UNCHECKED
from audit.verify.log.result import Finding, LogResult, WitnessSummary
from engine.words import counted


def log_document(source: str, result: LogResult) -> Document:
    """What `audit log verify` shows."""
    facts: list[tuple[str, Cell]] = [
        ("Origin (the log's name)", result.origin or "unknown"),
        ("Records", result.records),
        ("Checkpoint", f"{result.checkpoint_size:,} records"),
        ("Rounds", result.rounds),
    ]
    if going_on := result.continuation:
        facts[1:] = [
            ("Verified before", f"{going_on.start:,} records"),
            (
                "In this run",
                f"{counted(result.records, 'record')}, {counted(result.rounds, 'new round')}",
            ),
            ("Verified so far", f"{going_on.size:,} records"),
        ]
    if period := _period(result):
        facts.append(("Period of all runs" if going_on else "Period", " to ".join(period)))
    facts += [("Witness", _tell_witness(each)) for each in result.witnesses]
    sections = [Section("", [Facts(facts)])]
    if result.totals:
        title = (
            f"Totals{' of all runs' if going_on else ''} (the amounts are for closed rounds only)"
        )
        sections.append(Section(title, [_totals(result)]))
    if result.notes:
        sections.append(Section("Notes", [Bullets(result.notes)]))
    if result.findings:
        sections.append(Section("Findings", [_listed(result.findings)]))
    if going_on and going_on.lapsed:
        sections.append(Section("Earlier findings that no longer hold", [_listed(going_on.lapsed)]))
    verdict = banner(result.verdict, _conclusion(result))
    return Document(f"Verification of {source}", [*sections, Section("", [verdict])])


def log_json(result: LogResult) -> dict[str, object]:
    """What `audit log verify --json` prints."""
    going_on = result.continuation
    return {
        "verdict": result.verdict,
        "conclusion": _conclusion(result),
        "origin": result.origin,
        "rounds": result.rounds,
        "records": result.records,
        "size": result.size,
        "checkpoint_size": result.checkpoint_size,
        "whole_log": result.is_whole,
        "receipt_signatures_checked": result.receipts_checked,
        "period": _period(result),
        "witnessed_at": _witnessed_at(result),
        "witnesses": [
            {
                "name": each.key.name,
                "key": each.key.text,
                "size": each.size,
                "witnessed_at": None if each.time is None else timestamp(each.time),
            }
            for each in result.witnesses
        ],
        "cosignatures_unchecked": result.cosignatures_unchecked,
        "totals": [
            to_builtins(group) | to_builtins(each) for group, each in sorted(result.totals.items())
        ],
        "notes": result.notes,
        "finding_count": result.finding_count,
        "findings": to_builtins(result.findings),
        "state_saved": going_on and going_on.is_saved,
        "lapsed_findings": to_builtins(going_on.lapsed if going_on else []),
    }


def _listed(findings: list[Finding]) -> Bullets:
    return Bullets(
        [
            (f"Round {each.round_id}, " if each.round_id else "")
            + f"{check_title(each.check)}: {each.detail}"
            for each in findings
        ]
    )


def _tell_witness(witness: WitnessSummary) -> str:
    if witness.time is None:
        return f"{witness.key.name} has cosigned none of these records."
    return f"{witness.key.name} had cosigned {witness.size:,} records by {timestamp(witness.time)}."


def _witnessed_at(result: LogResult) -> str | None:
    """The time by which every given witness had seen all of the records, if they all have."""
    times = [each.time for each in result.witnesses if each.time is not None and each.covers_all]
    return timestamp(max(times)) if times and len(times) == len(result.witnesses) else None


def _period(result: LogResult) -> list[str] | None:
    first = result.first_time
    return [timestamp(first), timestamp(result.last_time)] if first else None


def _totals(result: LogResult) -> Table:
    return Table(
        ["Game", "Mode", "Closed", "Open", "Void", "Void rate", "Staked", "Paid"],
        [
            [
                *(group.game, group.mode, each.closed, each.open + each.frozen, each.void),
                percent(Fraction(each.void, each.rounds), 1),
                *(money(amount, group.currency) for amount in (each.staked, each.paid)),
            ]
            for group, each in sorted(result.totals.items())
        ],
    )


def _conclusion(result: LogResult) -> str:
    sentences = [_outcome(result)]
    if result.verdict == Verdict.PASS:
        sentences += (
            [UNCHECKED] if result.cosignatures_unchecked else map(_tell_witness, result.witnesses)
        )
    if going_on := result.continuation:
        if going_on.start:
            sentences.append(
                f"The first {going_on.start:,} records were not read again; what earlier runs "
                "found in them is included."
            )
        if going_on.lapsed:
            sentences.append("Some earlier findings no longer hold, and are listed separately.")
        if going_on.has_kept_a_fork:
            sentences.append(
                "The state file now records that the log was forked, and is otherwise unchanged."
            )
        elif not going_on.is_saved:
            sentences.append("The state file was not updated.")
    return " ".join(sentences)


def _outcome(result: LogResult) -> str:
    if result.verdict == Verdict.PASS:
        scope = "" if result.is_whole else " in this part of the log"
        if not result.receipts_checked:
            return (
                f"Every finished round{scope} was replayed from its seeds and matches its records, "
                "and the log's checkpoints and keys are valid. The signatures on stored receipts "
                "were not checked."
            )
        return (
            f"Every finished round{scope} was replayed from its seeds and matches its records, and "
            "the log's checkpoints, signatures and keys are valid."
        )
    count, listed = result.finding_count, len(result.findings)
    shown = f"; the first {listed:,} are listed" if listed < count else ""
    findings = f"{counted(count, 'finding')}{shown}"
    if result.verdict == Verdict.FAIL:
        failed = (each for each in result.findings if each.verdict == Verdict.FAIL)
        checks = dict.fromkeys(check_title(each.check) for each in failed)
        where = f" The checks that failed: {', '.join(checks)}." if checks else ""
        return f"The log's rounds and records were checked, and did not pass: {findings}.{where}"
    return f"No fault was found, but the log could not be fully checked: {findings}."
