"""Which requests reach the dealer. A repeat of one that did always does, so retries stay safe."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from audit.service.errors import ForbiddenError, TooManyOpenRoundsError
from engine.dealer.requests import OpenRound, Request
from engine.errors import CutcardError, InputError, NotFoundError, UnavailableError
from engine.store.reading import Reader
from rng.commitments import round_id


class Order(NamedTuple):
    """A request for the dealer, with the limit on whose rounds its sender may play."""

    request: Request
    only_player: str | None  # a tester's: it may play that player's demo rounds, and no others


@dataclass
class Admission:
    """The service's rules on who may open or play a round."""

    offered: Collection[str]  # rules digests
    max_open_rounds: int
    closed_because: str | None = None  # while it is set, no new round is opened

    def refusals(
        self, log: Reader, origin: str, orders: Sequence[Order]
    ) -> list[CutcardError | None]:
        """For each order, the error that refuses it, or None if it may go to the dealer."""
        ids = [_round_of(origin, order.request) for order in orders]
        open_rounds: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        opening = {each.request.player for each in orders if isinstance(each.request, OpenRound)}
        for listed in log.open_rounds(opening):
            open_rounds[listed.player, listed.mode].add(listed.round_id)
        testers = log.summaries(
            {name for name, each in zip(ids, orders, strict=True) if each.only_player}
        )
        owners = {name: each.player for name, each in testers.items() if each.mode == "demo"}

        def refusal(name: str, order: Order) -> CutcardError | None:
            request = order.request
            if not isinstance(request, OpenRound):
                if order.only_player and owners.get(name) != order.only_player:
                    return NotFoundError(f"This tester did not open a round with the ID {name}.")
                return None
            if order.only_player and (request.mode, request.player) != ("demo", order.only_player):
                return ForbiddenError(
                    "A tester's token can open demo rounds for its own player only; "
                    f'send "mode": "demo" and "player": "{order.only_player}".'
                )
            others = open_rounds[request.player, request.mode]
            if (error := self._why_not_open(request, len(others - {name}))) is None:
                others.add(name)
            return None if error and log.summaries([name]) else error

        return list(map(refusal, ids, orders))

    def _why_not_open(self, request: OpenRound, others: int) -> CutcardError | None:
        if self.closed_because:
            return UnavailableError(f"New rounds cannot be opened. {self.closed_because}")
        if request.rules_digest not in self.offered:
            return InputError(
                "No game with this rules digest is on offer. /v1/games lists the digests."
            )
        if others >= self.max_open_rounds:
            return TooManyOpenRoundsError(
                f"A player may have at most {self.max_open_rounds} rounds open. Finish one first."
            )
        return None


def _round_of(origin: str, request: Request) -> str:
    if isinstance(request, OpenRound):
        return round_id(origin, bytes.fromhex(request.client_commitment)).hex()
    return request.round_id
