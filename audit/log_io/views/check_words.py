"""The checks of a round as people read them. Programs get the checks' own, stable names."""

from audit.verdict import Check, Verdict
from audit.verify.replay import UNREVEALED, Replay
from engine.ledger.records import Close
from engine.money import format_money

_TITLES = {
    UNREVEALED: "server seed revealed",
    "cards and money": "outcome and money",
    "terms": "bet and deadlines",
    "chain": "hash chain",
    "listing": "search index",
}
# What it means when each check fails.
_FAILURES = {
    "records": "The round's records are damaged, incomplete or out of order.",
    "root key": (
        "The round does not come from the log whose root key you trust. If you named no key with "
        "--key, that is the key of your own cutcard home."
    ),
    "keys": "The log's signing keys cannot be trusted.",
    "rules": "The rules that the round was opened with are missing from the log, or were changed.",
    "round ID": "The round's ID does not belong to this log and this client seed.",
    "client commitment": "The client seed is not the one that was committed to with the bet.",
    "server commitment": "The server seed is not the one that the dealer committed to.",
    "cards and money": "The logged outcome or payout is not what the seeds and the rules give.",
    "terms": "The bet or the timing of the round broke the game's rules.",
    "chain": "The round's records do not follow on from one another, as untouched records would.",
    "receipts": (
        "The round's records do not have the dealer's valid signatures, so they may have been "
        "changed after they were signed."
    ),
    "checkpoint": "The round's records could not be matched to the log's signed checkpoint.",
    "witnesses": "A witness's cosignature is not valid, or contradicts the round's times.",
    "player's receipts": "The player's receipts do not match the log.",
    "listing": "The log's search index does not match the round's records.",
}


def check_title(name: str) -> str:
    """Return the name under which people see a check, which suits every family of games."""
    return _TITLES.get(name, name)


def titled_checks(replay: Replay) -> list[Check]:
    """Return a replay's checks under their titles."""
    return [Check(check_title(each.name), each.verdict, each.detail) for each in replay.checks]


def why_not_passed(replay: Replay) -> str:
    """Say in plain words what kept a replay from passing, and then give the first detail."""
    found = [each for each in replay.checks if each.verdict == replay.verdict]
    first = found[0]
    if replay.verdict != Verdict.FAIL:
        return f"No fault was found, but the round could not be fully checked. {first.detail}"
    leads = [first.name]
    # A changed record fails other checks too, and must not be taken for the dealer's own doing.
    if first.name not in ("root key", "receipts") and "receipts" in (each.name for each in found):
        leads.insert(0, "receipts")
    failures = _FAILURES | _wrong_payout(replay)
    return " ".join([*(failures[name] for name in leads), first.detail])


def _wrong_payout(replay: Replay) -> dict[str, str]:
    """A more telling sentence for the check of money, if the round's total payout is wrong."""
    last, due = replay.records[-1] if replay.records else None, replay.staked_and_paid[1]
    if not (replay.opened and isinstance(last, Close)) or due is None or due == last.paid:
        return {}
    paid, difference, right = (
        format_money(amount, replay.opened.currency)
        for amount in (last.paid, abs(last.paid - due), due)
    )
    return {
        "cards and money": f"The log shows a payout of {paid}, which is {difference} too "
        f"{'little' if last.paid < due else 'much'}: the seeds and the rules give {right}."
    }
