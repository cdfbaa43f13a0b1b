"""A list of rounds."""

from collections.abc import Sequence

from msgspec import to_builtins
from msgspec.structs import asdict

from audit.render.figures import moment, money, timestamp
from audit.render.model import Block, Bullets, Document, Section, Table
from audit.render.verdicts import banner
from audit.verdict import Verdict
from audit.verify.log.result import Finding
from engine.ledger.summary import RoundSummary

_SHORT_ID_DIGITS = 10
_ONLY_THOSE_LISTED = (
    "This does not show that the server listed every round. To check that, run `audit log verify`."
)


def rounds_document(
    found: Sequence[RoundSummary], matching: int, games: Sequence[str], checks: Sequence[Block] = ()
) -> Document:
    """The list that `audit rounds` shows. The log's `games` are offered if nothing was found."""
    if not found:
        offer = f" This log has rounds of: {', '.join(games)}." if games else ""
        return Document(f"No rounds found.{offer}", [])
    # What all the rounds share is said once, which keeps the table within 80 columns.
    terms = {name: {getattr(each, name) for each in found} for name in ("game", "player", "mode")}
    varying = [name for name, values in terms.items() if len(values) > 1]
    shared = [f"{name} {getattr(found[0], name)}" for name in terms if name not in varying]
    table = Table(
        ["Round", "Opened (UTC)", *map(str.capitalize, varying), "Status", "Staked", "Paid"],
        [
            [
                each.round_id[:_SHORT_ID_DIGITS],
                f"{moment(each.opened_at):%Y-%m-%d %H:%M}",
                *(getattr(each, name) for name in varying),
                each.status,
                money(each.staked, each.currency),
                money(each.paid, each.currency),
            ]
            for each in found
        ],
    )
    title = ", ".join([f"{len(found):,} of {matching:,} rounds", *shared])
    if shared and len(found) < matching:
        title = f"{len(found):,} of {matching:,} rounds. Those listed have {', '.join(shared)}"
    hint = (
        "This list comes from the log's search index, and was not checked. To check a round, "
        f"replay it: `audit replay {table.rows[0][0]}`."
    )
    return Document(title, [Section("", [table, *(checks or [hint])])])


def rounds_json(found: Sequence[RoundSummary], matching: int) -> dict[str, object]:
    """What `audit rounds --json` prints."""
    return {"matching": matching, "rounds": list(map(summary_json, found))}


def summary_json(listed: RoundSummary) -> dict[str, object]:
    """One listed round as JSON."""
    times = {"opened_at": timestamp(listed.opened_at), "deadline": timestamp(listed.deadline)}
    return asdict(listed) | times


def checked_document(
    found: Sequence[RoundSummary], matching: int, findings: Sequence[Finding], verdict: Verdict
) -> Document:
    """The list of rounds, with what replaying them found."""
    problems = Bullets([f"{each.round_id}: {each.detail}" for each in findings])
    outcome = "Not every" if findings else "Every"
    conclusion = f"{outcome} round listed matches its signed records."
    checks = problems, banner(verdict, conclusion), _ONLY_THOSE_LISTED
    return rounds_document(found, matching, [], checks)


def checked_json(
    found: Sequence[RoundSummary], matching: int, findings: Sequence[Finding], verdict: Verdict
) -> dict[str, object]:
    """The same list and findings as JSON."""
    checks = {"verdict": verdict, "findings": to_builtins(findings), "limits": _ONLY_THOSE_LISTED}
    return checks | rounds_json(found, matching)
