"""A replayed round, step by step, with each check."""

import msgspec

from audit.log_io.views.check_words import titled_checks, why_not_passed
from audit.narration import tell, tell_board, tell_choice
from audit.render.figures import moment, timestamp
from audit.render.model import Block, Cell, Document, Facts, Marked, Section, Table
from audit.render.verdicts import banner, checks_table
from audit.verdict import Verdict
from audit.verify.dating import UNCHECKED, Dating
from audit.verify.replay import Replay
from audit.verify.rerun import ReplayedStep
from engine.games.events import Settled
from engine.ledger.notes import ROOT_KEY_NAME, verifier_key
from engine.ledger.records import Action, Close, Deal, Open, Void, type_of
from engine.money import format_money

_TERMS = (
    *("origin", "rules_digest", "server_commitment", "client_commitment", "client_seed_by"),
    *("player", "channel", "mode", "currency", "bet", "build"),
)
_SEED_MAKERS = {"player": "the player's device", "operator": "the operator"}


BUNDLE_LIMITS = (
    "Only this round's own records were checked. They cannot show whether the log also holds a "
    "second ending of this round, or whether one of its keys was retired later. To rule those out, "
    "check the whole log with `audit log verify`. To compare the round with the receipts that the "
    "player kept, add --receipt."
)


def replay_document(replay: Replay, limits: str | None = None) -> Document:
    """What `audit replay` shows."""
    verdict = banner(replay.verdict, conclusion(replay))
    sections = [] if replay.verdict == Verdict.PASS else [Section("", [verdict])]
    if opened := replay.opened:
        sections += [Section("", [_terms(replay, opened)]), _story(replay, opened)]
        sections.append(Section("Seeds", [_seeds(replay, opened)]))
    checks = checks_table(titled_checks(replay))
    sections += [Section("Checks", [checks, *([limits] if limits else [])]), Section("", [verdict])]
    return Document(f"Replay of round {replay.round_id}", sections)


def replay_json(replay: Replay, limits: str | None = None) -> dict[str, object]:
    """What `audit replay --json` prints."""
    opened, (staked, paid) = replay.opened, replay.staked_and_paid
    return {
        "verdict": replay.verdict,
        "conclusion": conclusion(replay),
        "status": replay.status,
        "round_id": replay.round_id,
        "game": replay.game.id if replay.game else None,
        **{term: getattr(opened, term, None) for term in _TERMS},
        "limits": limits,
        "checkpoint_size": replay.checkpoint.size if replay.checkpoint else None,
        "witnessed_at": _time(replay.witnessed_at),
        "witnesses": [
            {
                "name": each.key.name,
                "key": each.key.text,
                "not_before": _time(each.not_before),
                "witnessed_at": _time(each.witnessed_at),
            }
            for each in replay.datings
        ],
        "cosignatures_unchecked": _has_unchecked_cosignatures(replay),
        "root_key": _root_key(replay),
        "server_seed": replay.server_seed,
        "client_seed": replay.client_seed,
        "cards": replay.cards,
        **({} if replay.has_cards else {"draws": replay.draws}),
        "staked": staked,
        "paid": paid,
        "steps": [
            {
                "seq": step.record.seq,
                "type": type_of(step.record),
                "time": timestamp(step.record.time),
                "action": getattr(step.record, "action", None),
                "by": getattr(step.record, "by", None),
                "recomputed": step.state is not None,
                "shown": msgspec.to_builtins(step.events),
            }
            for step in replay.steps
        ],
        "checks": msgspec.to_builtins(replay.checks),
    }


def conclusion(replay: Replay) -> str:
    """A replay's verdict in words."""
    if replay.verdict != Verdict.PASS:
        return why_not_passed(replay)
    if replay.status == "void":
        found = (
            "The round was never dealt. It was voided after its deadline and the stake was "
            "refunded, as the rules require."
        )
    elif replay.opened and replay.opened.client_seed_by == "operator":
        found = (
            "The round was replayed and matches its records: it was dealt from the seeds that had "
            "been committed to beforehand, and paid by the game's rules. The operator made both "
            "seeds, so this does not rule out that the operator chose the outcome."
        )
    else:
        found = (
            "The round was replayed and matches its records: it was dealt from the seeds that both "
            "sides had committed to beforehand, and paid by the game's rules."
        )
    if replay.checkpoint is None:
        found += " No checkpoint covers it yet, so its place in the log was not checked."
    if replay.witnessed_at is not None:
        return " ".join([found, *map(_tell_dating, replay.datings)])
    return f"{found} {UNCHECKED}" if _has_unchecked_cosignatures(replay) else found


def _has_unchecked_cosignatures(replay: Replay) -> bool:
    return replay.has_cosignatures and not replay.witness_keys


def _time(milliseconds: int | None) -> str | None:
    return None if milliseconds is None else timestamp(milliseconds)


def _tell_dating(dating: Dating) -> str:
    name, seen, absent = dating.key.name, _time(dating.witnessed_at), _time(dating.not_before)
    saw = (
        f"{name} saw the whole round at {seen}."
        if seen
        else f"{name} has not seen the whole round."
    )
    if absent:
        return (
            f"{saw} At {absent} it saw the log without the round, so the round was logged after "
            "that."
        )
    return f"{saw} No earlier cosignature is available, so backdating is not ruled out."


def _terms(replay: Replay, opened: Open) -> Facts:
    facts: list[tuple[str, Cell]] = [
        ("Game", replay.game.id if replay.game else "unknown"),
        ("Status", replay.status),
        ("Opened", timestamp(opened.time)),
        ("Player", f"{opened.player}, through {opened.channel}, in {opened.mode} mode"),
    ]
    staked, paid = replay.staked_and_paid
    if staked is not None and paid is not None:
        source = "recomputed" if replay.status == "closed" else "as logged"
        for label, amount in (("Staked", staked), ("Paid", paid)):
            facts.append((label, f"{format_money(amount, opened.currency)}, {source}"))
    facts += [("Witness", _tell_dating(each)) for each in replay.datings]
    if _has_unchecked_cosignatures(replay):
        facts.append(("Witness", UNCHECKED))
    return Facts(facts)


def _story(replay: Replay, opened: Open) -> Section:
    rows: list[list[Cell]] = []
    for step in replay.steps:
        heading, *lines = tell_step(step, opened.currency)
        time = f"{moment(step.record.time):%H:%M:%S}"
        rows.append([step.record.seq, time, Marked(heading, "strong")])
        rows += [["", "", f"  {line}"] for line in lines]
    blocks: list[Block] = [Table(["Step", "UTC", "What happened"], rows)]
    if replay.status == "closed":
        return Section("The round, recomputed from its seeds", blocks)
    return Section("The round as the player saw it", blocks)


def tell_step(step: ReplayedStep, currency: str) -> list[str]:
    """A heading, then a line for each thing that was shown."""
    record = step.record
    match record:
        case Open():
            heading = (
                f"Bet of {format_money(record.staked, currency)} accepted, before the outcome "
                "could be known"
            )
        case Deal():
            heading = "Deal"
        case Action():
            choice = tell_choice(record.action, step.turn)
            heading = f"The player {choice}"
            if record.by == "timeout":
                heading = f"Time runs out, so the player automatically {choice}"
        case Close():
            heading = "Result" if step.state and step.state.boards() else "Showdown"
        case Void():
            heading = (
                "Voided, as it was not dealt by its deadline; "
                f"{format_money(record.paid, currency)} refunded"
            )
        case _:
            heading = (
                "Frozen when the log was restored; it must be settled using the player's receipts"
            )
    lines = [tell(event, currency) for event in step.events if not isinstance(event, Settled)]
    if step.state and (lines or isinstance(record, Close)):
        hands = [hand for hand in step.state.view() if hand.cards]
        if step.state.turn is None and not isinstance(record, Close):
            hands = []  # the showdown tells them
        elif step.turn:
            hands = [hand for hand in hands if any(hand.place in line for line in lines)]
        lines += [f"{hand.place} has {' '.join(hand.cards)} ({hand.reading})" for hand in hands]
    if step.state and isinstance(record, Close):
        lines += [line for board in step.state.boards() for line in tell_board(board, currency)]
    lines += [tell(event, currency) for event in step.events if isinstance(event, Settled)]
    return [heading, *lines]


def _seeds(replay: Replay, opened: Open) -> Facts:
    maker = _SEED_MAKERS[opened.client_seed_by]
    return Facts(
        [
            ("Log origin (its name)", opened.origin),
            ("Root key", _root_key(replay) or "unknown"),
            ("Checkpoint", f"{replay.checkpoint.size:,} records" if replay.checkpoint else "none"),
            ("Rules digest", opened.rules_digest),
            ("Engine build", opened.build),
            ("Client commitment", opened.client_commitment),
            ("Client seed", replay.client_seed or "not sent"),
            ("Client seed made by", f"{maker}, as declared when the round was opened"),
            ("Server commitment", opened.server_commitment),
            ("Server seed", replay.server_seed or "secret until the round ends"),
        ]
    )


def _root_key(replay: Replay) -> str | None:
    return verifier_key(ROOT_KEY_NAME, replay.register.root_key) if replay.register else None
