"""Plays a round again from its seeds, rules and choices, and compares each step with the log."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from msgspec import Struct

from audit.narration import tell
from audit.verify.integrity import step_name
from audit.verify.mismatch import MismatchError, require_equal
from engine.catalog.game import Game
from engine.errors import IllegalActionError, InputError
from engine.games.contract import Bet, Round, Turn
from engine.games.events import Event
from engine.ledger.records import Action, Close, Deal, Open, RoundRecord, Void
from engine.money import format_money
from rng.seeds import round_chance

_RULES_GIVE = "the rules give"
_REPLAY_GIVES = "replay gives"


class ReplayedStep(Struct, frozen=True):
    """One record of a round, with the events and state that replay gives for it."""

    record: RoundRecord
    events: tuple[Event, ...]
    turn: Turn | None = None  # the choice that an action answered
    state: Round | None = None  # None where the step is told as logged, not recomputed
    staked: int = 0  # by an action


def check_terms(game: Game, opened: Open, later: Sequence[RoundRecord]) -> None:
    """Raise MismatchError unless the bet, the deadlines and any refund follow the rules.

    Nothing may be voided or timed out before its deadline, nor accepted after it.
    """
    table, where = game.table, step_name(opened)
    require_equal(f"{where}, currency", opened.currency, table.currency, _RULES_GIVE)
    require_equal(f"{where}, stake", opened.staked, _bet(game, opened).total, "the bet comes to")
    deadline = opened.time + 1000 * table.deal_deadline_seconds
    require_equal(f"{where}, deadline", opened.deadline, deadline, _RULES_GIVE)
    for step in later:
        is_forced = isinstance(step, Void) or (isinstance(step, Action) and step.by == "timeout")
        if is_forced and step.time < deadline:
            early = (deadline - step.time) / 1000
            raise MismatchError(
                f"{step_name(step)} treats the round as timed out, {early:,} seconds before the "
                "deadline."
            )
        if isinstance(step, Deal | Action) and not is_forced and step.time >= deadline:
            raise MismatchError(f"{step_name(step)} was accepted after the deadline.")
        if isinstance(step, Void):
            require_equal(f"{step_name(step)}, refund", step.paid, opened.staked, "the stake was")
        if isinstance(step, Deal):
            deadline = step.time + 1000 * table.play_deadline_seconds
            require_equal(f"{step_name(step)}, deadline", step.deadline, deadline, _RULES_GIVE)


def rerun(
    game: Game, opened: Open, deal: Deal, actions: Sequence[Action], close: Close
) -> Iterator[ReplayedStep]:
    """Each step of a closed round, played again.

    Nothing but the seeds, the bet and the names of the actions is taken from the log. Raises
    MismatchError if the bet or an action breaks the rules, or the log ends the round too soon.
    """
    seeds = map(bytes.fromhex, (close.server_seed, opened.round, deal.client_seed))
    chance = round_chance(*seeds)
    state = game.deal(_bet(game, opened), chance)
    yield ReplayedStep(deal, state.events, state=state)
    for record in actions:
        before = state
        try:
            state = before.act(record.action, chance)
        except IllegalActionError as error:
            raise MismatchError(f"{step_name(record)} breaks the rules: {error}") from None
        if record.by == "timeout":
            require_equal(
                step_name(record),
                record.action,
                before.stand_pat(),
                "after a timeout the dealer must choose",
            )
        yield ReplayedStep(record, state.events, before.turn, state, state.staked - before.staked)
    if state.turn is not None:
        raise MismatchError(
            f"{step_name(close)}: the log ends the round, but {state.turn.place} still has to "
            f"choose from {', '.join(state.turn.actions[:5])}."
        )
    yield ReplayedStep(close, state.showdown, state=state)


def compare(step: ReplayedStep, currency: str) -> None:
    """Raise MismatchError at the first thing in this step's record that is not as recomputed."""
    record = step.record
    assert isinstance(record, Deal | Action | Close)
    assert step.state is not None
    if record.shown != step.events:
        pairs = zip_longest(record.shown, step.events)
        first_difference = next(pair for pair in pairs if pair[0] != pair[1])
        logged, derived = (
            f'"{tell(event, currency)}"' if event else "nothing more" for event in first_difference
        )
        raise MismatchError(
            f"{step_name(record)}: the log has {logged}, but {_REPLAY_GIVES} {derived}."
        )
    amounts = []
    if isinstance(record, Action):
        amounts = [("further stake", record.staked, step.staked)]
    elif isinstance(record, Close):
        amounts = [("total staked", record.staked, step.state.staked)]
        amounts += [("total paid", record.paid, step.state.paid)]
    for what, *both in amounts:
        if both[0] != both[1]:
            logged, derived = (format_money(amount, currency) for amount in both)
            require_equal(f"{step_name(record)}, {what}", logged, derived, _REPLAY_GIVES)


def _bet(game: Game, opened: Open) -> Bet:
    try:
        return game.read_bet(opened.bet)
    except InputError as error:
        raise MismatchError(f"{step_name(opened)} breaks the rules: {error}") from None
