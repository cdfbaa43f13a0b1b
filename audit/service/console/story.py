"""A replay as scenes: what happened at each step, and the table as it then stood."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from audit.log_io.views.replay import tell_step
from audit.narration import tell
from audit.verify.replay import Replay
from audit.verify.rerun import ReplayedStep
from engine.cards import names_of
from engine.games.contract import HIDDEN_CARD, Board, HandView
from engine.games.events import Dealt, Event, FaceDown, Revealed, Settled, Split, Staked
from engine.ledger.records import Action, Close, Deal, RoundRecord


class Caption(NamedTuple):
    """One line that tells of an event."""

    words: str
    cards: Sequence[str] = ()  # drawn after the words


class Scene(NamedTuple):
    """One step of a round: what happened, and the table afterwards."""

    record: RoundRecord
    heading: str
    lines: list[Caption]
    hands: Sequence[HandView]
    boards: Sequence[Board]
    acting: str | None  # the place whose choice this was
    held: list[int]  # positions in that hand, from 1
    settled: list[Settled]
    is_recomputed: bool
    logged_instead: list[Caption] | None  # if the log contradicts the replay


def scenes_of(replay: Replay, currency: str) -> list[Scene]:
    """A scene for each step. Steps that could not be recomputed are told as they were logged."""
    rest = [ReplayedStep(each, _shown(each)) for each in replay.records[len(replay.steps) :]]
    scenes, logged = [], list[Event]()
    for step in (*replay.steps, *rest):
        shown, held = _shown(step.record), _held(step)
        logged += shown
        told = [event for event in step.events if not isinstance(event, Settled)]
        scenes.append(
            Scene(
                step.record,
                tell_step(step, currency)[0],
                _lines(told, currency),
                _hands(step, logged, is_hold=held is not None),
                step.state.boards() if step.state and isinstance(step.record, Close) else (),
                step.turn.place if step.turn else None,
                held or [],
                [event for event in step.events if isinstance(event, Settled)],
                step.state is not None,
                None if shown == step.events else _lines(shown, currency),
            )
        )
    return scenes


def _shown(record: RoundRecord) -> tuple[Event, ...]:
    return record.shown if isinstance(record, Deal | Action | Close) else ()


def _lines(events: Iterable[Event], currency: str) -> list[Caption]:
    return [
        Caption(tell(replace(event, cards=""), currency), event.cards.split())
        if isinstance(event, Dealt | Revealed)
        else Caption(tell(event, currency))
        for event in events
    ]


def _held(step: ReplayedStep) -> list[int] | None:
    """The positions of the cards that were held, or None if the step was not a hold."""
    chosen = re.fullmatch(r"hold:(?:([1-9]+)|none)", getattr(step.record, "action", ""))
    return [*map(int, chosen[1] or "")] if chosen else None


def _hands(step: ReplayedStep, logged: Sequence[Event], is_hold: bool) -> Sequence[HandView]:
    if step.state is None:
        # A draw's events leave out the cards that were held, so they do not make up a hand.
        return hands_after(logged) if _moves_cards(step) and not is_hold else ()
    if step.state.turn or isinstance(step.record, Close):
        return step.state.view()
    if step.turn and is_hold:
        return [HandView(step.turn.place, names_of(step.turn.cards), "", 0)]
    return ()  # the view is already that of the showdown, which comes next


def _moves_cards(step: ReplayedStep) -> bool:
    return isinstance(step.record, Deal | Action) or any(
        isinstance(event, Dealt | Revealed) for event in step.events
    )


def hands_after(events: Iterable[Event]) -> list[HandView]:
    """The cards on the table by the log alone, for a round that cannot be recomputed.

    Events hold only what the player was shown, so no hidden card can come of this.
    """
    cards: dict[str, list[str]] = {}
    stakes: dict[str, int] = {}
    for event in events:
        match event:
            case Staked():
                stakes[event.on] = stakes.get(event.on, 0) + event.amount
            case Dealt():
                cards.setdefault(event.to, []).extend(event.cards.split())
            case FaceDown():
                cards.setdefault(event.to, []).append(HIDDEN_CARD)
            case Revealed():
                face_up = [card for card in cards.get(event.by, []) if card != HIDDEN_CARD]
                cards[event.by] = face_up + event.cards.split()
            case Split():
                pair = cards.get(event.hand, [])
                cards[event.hand], cards[event.into] = pair[:1], pair[1:]
    if not cards:
        return []
    places = sorted(cards | stakes, key=lambda place: (place in stakes, place))
    return [
        HandView(place, tuple(cards.get(place, ())), "", stakes.get(place, 0)) for place in places
    ]
