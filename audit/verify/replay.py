"""Replay of one round: every check that its records allow, and the round as recomputed.

The checks do not stop at a failure. An altered card also breaks the chain and a receipt, and
the reader should learn of all three, the card first.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import ParamSpec, TypeVar

from audit.verdict import Check, Verdict, worst_of
from audit.verify import integrity
from audit.verify.bundles import RoundEvidence, check_proofs
from audit.verify.dating import TOLERANCE_MINUTES, Dating, date_round, read_cosigned
from audit.verify.heading import heading_of
from audit.verify.mismatch import MismatchError
from audit.verify.receipts import check_players_receipts, check_receipts
from audit.verify.rerun import ReplayedStep, check_terms, compare, rerun
from audit.verify.trust import NO_OUTSIDE_KEY, check_root, establish_trust, logged_game, read_record
from engine.cards import names_of
from engine.catalog.game import Game
from engine.errors import InputError, UnsupportedError
from engine.games.contract import Round
from engine.games.events import Dealt
from engine.ledger.cosignatures import WitnessKey
from engine.ledger.keys import Register
from engine.ledger.notes import Checkpoint
from engine.ledger.records import (
    Action,
    Close,
    Deal,
    Open,
    RoundRecord,
    Void,
    status_after,
    type_of,
)
from engine.ledger.signing import Entry, PublicKey
from engine.ledger.summary import RoundSummary, summarise

P = ParamSpec("P")
T = TypeVar("T")

UNREVEALED = "revealed"
# In the order in which they are reported, with what it means when each passes.
_CHECKS = {
    "records": "The round's records are well formed, and its steps come in a valid order.",
    "root key": "The log's root key is the one held by whoever ran this check.",
    "keys": "The log's root key signed each of the keys that sign receipts and checkpoints.",
    "rules": "The logged rules are those that the round was opened with: their digest matches.",
    "round ID": (
        "The round's ID is the one that follows from the log's origin (its name) and the client's "
        "commitment."
    ),
    "client commitment": (
        "The client seed matches the commitment (its hash) that was given before the bet was "
        "accepted."
    ),
    "server commitment": (
        "The server seed matches the commitment (its hash) that the dealer gave before it received "
        "the client seed."
    ),
    UNREVEALED: "",
    "cards and money": (
        "Playing the round again from its seeds, with any choices that were made, gives every "
        "logged outcome and amount."
    ),
    "terms": "The bet was within the rules and the table's limits, and the deadlines were kept.",
    "chain": "Each record holds the hash of the one before, which fixes their order.",
    "receipts": (
        "The dealer signed a valid receipt for each request, with a key that was then in use."
    ),
    "checkpoint": (
        "Every record of the round is covered by a checkpoint, the dealer's signed summary of the "
        "whole log."
    ),
    "witnesses": (
        "Each witness that you named cosigned a checkpoint that covers the round, and no record's "
        f"time contradicts a witness's by more than {TOLERANCE_MINUTES} minutes."
    ),
    "player's receipts": "The log holds the record of each receipt that the player kept.",
    "listing": "The log's search index agrees with the round's records.",
}
_PASSED = {name: Check(name, Verdict.PASS, meaning) for name, meaning in _CHECKS.items()}


@dataclass
class Replay:
    """The result of replaying one round: its records, its recomputed steps and its checks."""

    round_id: str
    records: Sequence[RoundRecord] = ()
    register: Register | None = None
    checkpoint: Checkpoint | None = None
    game: Game | None = None
    steps: list[ReplayedStep] = field(default_factory=list)
    has_cosignatures: bool = False
    witness_keys: Sequence[WitnessKey] = ()
    datings: Sequence[Dating] = ()  # one for each of those keys, unless their check failed
    _checks: dict[str, Check] = field(default_factory=dict)

    @property
    def checks(self) -> list[Check]:
        """The checks that were made, in the order in which they are reported."""
        return [self._checks[name] for name in _CHECKS if name in self._checks]

    @property
    def verdict(self) -> Verdict:
        return worst_of(check.verdict for check in self._checks.values())

    @property
    def status(self) -> str:
        return status_after(self.records[-1]) if self.records else "unreadable"

    @property
    def witnessed_at(self) -> int | None:
        """The time by which every given witness had seen the whole round, if they all have."""
        times = [each.witnessed_at for each in self.datings if each.witnessed_at is not None]
        return max(times) if times and len(times) == len(self.datings) else None

    @property
    def opened(self) -> Open | None:
        return self._first(Open)

    @property
    def client_seed(self) -> str | None:
        deal = self._first(Deal)
        return deal.client_seed if deal else None

    @property
    def server_seed(self) -> str | None:
        ending = self._first(Close) or self._first(Void)
        return ending.server_seed if ending else None

    @property
    def state(self) -> Round | None:
        """The furthest point to which the round was recomputed."""
        return self.steps[-1].state if self.steps else None

    @property
    def has_cards(self) -> bool:
        """Whether the game is played with cards, as far as is known."""
        return self.game is None or self.game.rules.draws[0].is_cards

    @property
    def draws(self) -> tuple[int, ...]:
        """Every number drawn, in order, as it was recomputed from the seeds."""
        return self.state.drawn if self.state else ()

    @property
    def cards(self) -> tuple[str, ...]:
        """Every card drawn, in order. For an unfinished round, those that the player saw."""
        if self.state and self.has_cards:
            return names_of(self.state.drawn)
        dealt = [event for step in self.steps for event in step.events if isinstance(event, Dealt)]
        return tuple(card for event in dealt for card in event.cards.split())

    @property
    def staked_and_paid(self) -> tuple[int | None, int | None]:
        """The round's total stake and pay.

        They are recomputed for a closed round, or None if that failed, and as logged for any other.
        """
        if self.state and self.state.turn is None:
            return self.state.staked, self.state.paid
        if self.opened is None or self.status == "closed":
            return None, None
        summary = summarise("", self.opened, self.records[1:])
        return summary.staked, summary.paid

    def check(self, name: str, test: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T | None:
        """Run `test` and note its verdict under `name`. Return its result if it passed."""
        try:
            result = test(*args, **kwargs)
        except MismatchError as mismatch:
            self.note(name, Verdict.FAIL, str(mismatch))
        except UnsupportedError as newer:
            self.note(name, Verdict.INSUFFICIENT, str(newer))
        else:
            self._checks[name] = _PASSED[name]
            return result
        return None

    def check_listing(self, listed: RoundSummary | None) -> None:
        """Add the check of the stored search columns, if the round and its game were readable."""
        if self.opened and self.game:
            derived = summarise(self.game.id, self.opened, self.records[1:])
            self.check("listing", integrity.check_listing, listed, derived)

    def problems(self) -> list[Check]:
        """The checks that failed or could not be decided."""
        return [check for check in self._checks.values() if check.verdict != Verdict.PASS]

    def passed(self, *names: str) -> bool:
        return all(self._checks[name].verdict == Verdict.PASS for name in names)

    def note(self, name: str, verdict: Verdict, detail: str) -> None:
        """Set the verdict of one check."""
        self._checks[name] = Check(name, verdict, detail)

    def _first(self, kind: type[T]) -> T | None:
        for record in self.records:
            if isinstance(record, kind):
                return record
        return None


def replay(
    evidence: RoundEvidence,
    root_key: PublicKey | None,
    receipts: Sequence[Entry] = (),
    witness_keys: Sequence[WitnessKey] = (),
) -> Replay:
    """Make every check of one round that its evidence allows.

    The keys must come from outside the evidence. `receipts` may be those of many rounds.
    """
    result = Replay(evidence.round_id, witness_keys=witness_keys)
    register = result.register = result.check("keys", establish_trust, evidence.key_entries)
    _check_round(result, evidence, receipt_signatures=True)
    if root_key is None:
        result.note("root key", Verdict.INSUFFICIENT, NO_OUTSIDE_KEY)
    elif register:
        result.check("root key", check_root, register, root_key)
    if register and evidence.proofs:
        result.checkpoint = result.check(
            "checkpoint", check_proofs, register, evidence, evidence.proofs
        )
    result.has_cosignatures = bool(evidence.proofs and evidence.proofs.has_cosignatures)
    if witness_keys:
        _check_witnesses(result, evidence)
    elif evidence.proofs and evidence.proofs.may_be_cosigned and not result.has_cosignatures:
        detail = (
            "This bundle is of version 2, which should hold witnesses' cosignatures, but it has "
            "none; get a new copy."
        )
        result.note("witnesses", Verdict.INSUFFICIENT, detail)
    own = [each for each in receipts if heading_of(each.body).round == evidence.round_id]
    if receipts and not own:
        raise InputError(
            f"None of the receipts is for round {evidence.round_id}; give that round's receipts, "
            "or leave out --receipt."
        )
    if register and own:
        name, entries = "player's receipts", evidence.entries
        if result.check(
            name, check_players_receipts, register, entries, own, evidence.may_be_stale
        ):
            detail = (
                "One of the player's receipts is for a later step than this bundle holds; get a "
                "newer bundle."
            )
            result.note(name, Verdict.INSUFFICIENT, detail)
    return result


def replay_under(register: Register, evidence: RoundEvidence, receipt_signatures: bool) -> Replay:
    """Check one round, for a caller that checks the keys and the tree itself."""
    result = Replay(evidence.round_id, register=register)
    _check_round(result, evidence, receipt_signatures)
    return result


def _check_round(result: Replay, evidence: RoundEvidence, receipt_signatures: bool) -> None:
    register, entries = result.register, evidence.entries
    result.records = result.check("records", _read_round, evidence) or ()
    if register and entries:
        result.check(
            "receipts", check_receipts, register, result.records, entries, receipt_signatures
        )
    if opened := result.opened:
        _check_integrity(result, opened, entries)
        rules = evidence.rules.get(opened.rules_digest)
        result.game = result.check("rules", logged_game, rules, opened.rules_digest)
        _check_play(result, opened)


def _check_witnesses(result: Replay, evidence: RoundEvidence) -> None:
    if not (evidence.proofs and result.checkpoint and result.records):
        detail = (
            "The round is not covered by a valid checkpoint, so no witness's cosignature can cover "
            "it."
        )
        result.note("witnesses", Verdict.INSUFFICIENT, detail)
        return
    texts = [evidence.proofs.checkpoint, *(text for text, _proof in evidence.proofs.cosigned)]
    notes = list(map(read_cosigned, texts))
    steps = list(zip((each.index or 0 for each in evidence.entries), result.records, strict=True))
    datings = result.check(
        "witnesses", lambda: [date_round(key, notes, steps) for key in result.witness_keys]
    )
    result.datings = datings or ()
    if missing := [each.key.witness for each in result.datings if each.witnessed_at is None]:
        detail = (
            f"No cosignature by {' or '.join(missing)} covers the whole round. Check the witness's "
            "key, or try again with a newer copy of the round once the witness has cosigned."
        )
        result.note("witnesses", Verdict.INSUFFICIENT, detail)


def _read_round(evidence: RoundEvidence) -> list[RoundRecord]:
    if not evidence.entries:
        raise MismatchError(
            "The round is in the log's search index, but its records are missing from the log."
        )
    steps = []
    for place, entry in enumerate(evidence.entries):
        record = read_record(entry, f"Step {place}")
        if not isinstance(record, RoundRecord):
            raise MismatchError(
                f"Step {place} is a {type_of(record)} record, which does not belong in a round."
            )
        steps.append(record)
    integrity.check_order(evidence.round_id, steps)
    return steps


def _check_integrity(result: Replay, opened: Open, entries: Sequence[Entry]) -> None:
    steps = result.records
    result.check("chain", integrity.check_chain, steps, entries)
    if result.register:
        result.check("round ID", integrity.check_round_id, result.register, opened)
    if len(steps) > 1 and isinstance(steps[1], Deal):
        result.check("client commitment", integrity.check_client_commitment, opened, steps[1])
    if isinstance(steps[-1], Close | Void):
        result.check("server commitment", integrity.check_server_commitment, opened, steps[-1])
    else:
        detail = (
            f"The round is {result.status}, so its server seed has not been revealed, and what it "
            "drew cannot be checked."
        )
        result.note(UNREVEALED, Verdict.INSUFFICIENT, detail)


def _check_play(result: Replay, opened: Open) -> None:
    later = result.records[1:]
    result.steps.append(ReplayedStep(opened, ()))
    if result.game:
        result.check("terms", check_terms, result.game, opened, later)
    if result.status != "closed":
        result.steps += [ReplayedStep(record, getattr(record, "shown", ())) for record in later]
    elif result.game and result.passed("client commitment", "server commitment"):
        # Seeds that broke their commitment would tell of cards that were never dealt.
        result.check("cards and money", _recompute, result, result.game, opened)


def _recompute(result: Replay, game: Game, opened: Open) -> None:
    _, deal, *middle, close = result.records
    assert isinstance(deal, Deal)
    assert isinstance(close, Close)
    actions = [record for record in middle if isinstance(record, Action)]
    try:
        for step in rerun(game, opened, deal, actions, close):
            result.steps.append(step)
    finally:
        # If the round could not be played to its end, an earlier difference is the better clue.
        for step in result.steps[1:]:
            compare(step, game.table.currency)
