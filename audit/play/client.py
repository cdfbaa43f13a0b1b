"""A player who trusts the dealer no further than its receipts."""

import os
from collections.abc import Sequence
from typing import TextIO

from audit.play.seat import Seat
from engine.catalog.game import Game
from engine.dealer.dealer import Dealer
from engine.dealer.requests import Act, DealRound, OpenRound, Reply, Request, Resume
from engine.errors import CutcardError, UnavailableError
from engine.games.contract import Document
from engine.ledger import records
from engine.ledger.documents import write_receipt
from engine.ledger.merkle import leaf_hash
from engine.ledger.records import Open
from engine.ledger.signing import SignatureError, check_receipt
from engine.store.reading import RoundFilter
from rng import commitments
from rng.seeds import CLIENT_SEED_BYTES

_CHANNEL = "terminal"


class PlayerClient:
    """Plays rounds with a dealer, checking each receipt and that no record is rewritten."""

    def __init__(
        self, dealer: Dealer, seat: Seat, game: Game, receipts: TextIO | None = None
    ) -> None:
        self._receipts = receipts
        self._dealer, self._seat, self._game = dealer, seat, game
        self._rules_digest = dealer.offer(game)
        self.problems: list[str] = []  # with rounds that could not be resumed

    def start(self, bet: Document, rounds: int = 1) -> list[Reply]:
        """Open and deal new rounds."""
        seeds = [os.urandom(CLIENT_SEED_BYTES) for _ in range(rounds)]
        requests = [self._open_request(bet, seed) for seed in seeds]
        self._seat.keep_seeds(seeds)
        opened = self._ask(requests)
        for request, reply in zip(requests, opened, strict=True):
            record = records.decode(reply.entries[0].body)
            if not (isinstance(record, Open) and request.is_met_by(record)):
                raise UnavailableError(
                    "The dealer's receipt does not match the bet that was placed, so the client "
                    "seed was not sent and the round was not dealt."
                )
        deals = [
            DealRound(each.round_id, seed.hex()) for each, seed in zip(opened, seeds, strict=True)
        ]
        dealt = self._continue(opened, deals)
        self._seat.drop_seeds()
        return dealt

    def resume(self) -> list[Reply]:
        """The rounds that were left open at this seat, oldest first, each told from its start.

        Some may turn out to have met their deadline. If another program is at the seat, the open
        rounds are its own, and there are none to resume.
        """
        seat, replies = self._seat, []
        with seat.left_behind() as seeds:
            if seeds is None:
                return []
            seeds_by_round = {self._round_id(seed): seed.hex() for seed in seeds}
            wanted = RoundFilter(self._game.id, seat.player, _CHANNEL, seat.mode, status="open")
            with self._dealer.database.reading() as log:
                round_ids = [summary.round_id for summary in log.search(wanted, oldest_first=True)]
            for round_id in round_ids:
                try:
                    replies.append(self._resume_one(round_id, seeds_by_round.get(round_id)))
                except UnavailableError as error:
                    self.problems.append(f"Round {round_id} cannot be resumed. {error}")
        # Without its seed a round cannot be dealt. It is voided and refunded at its deadline.
        return [reply for reply in replies if reply.turn or reply.status != "open"]

    def act(self, choices: Sequence[tuple[Reply, str]]) -> list[Reply]:
        """Take an action in each round, given with its last reply, and return the new replies."""
        requests = [Act(last.round_id, last.next_seq, action) for last, action in choices]
        return self._continue([last for last, _action in choices], requests)

    def look_again(self, round_id: str) -> Reply:
        """Return a round as it now stands, told from its start."""
        return self._ask([Resume(round_id)])[0]

    def _resume_one(self, round_id: str, seed: str | None) -> Reply:
        reply = self.look_again(round_id)
        if seed and reply.status == "open" and not reply.turn:
            self._continue([reply], [DealRound(round_id, seed)])
            return self.look_again(round_id)
        return reply

    def _round_id(self, seed: bytes) -> str:
        return commitments.round_id(
            self._dealer.register.origin, commitments.client_commitment(seed)
        ).hex()

    def _open_request(self, bet: Document, seed: bytes) -> OpenRound:
        return OpenRound(
            commitments.client_commitment(seed).hex(),
            self._rules_digest,
            dict(bet),
            self._seat.player,
            _CHANNEL,
            self._seat.mode,
            client_seed_by="player",
        )

    def _continue(self, earlier: Sequence[Reply], requests: Sequence[Request]) -> list[Reply]:
        """Send requests, and check that each reply follows on from the receipt already held."""
        replies = self._ask(requests)
        for last, reply in zip(earlier, replies, strict=True):
            previous = last.entries[-1]
            for entry in reply.entries:
                if (
                    getattr(records.decode(entry.body), "prev", "")
                    != leaf_hash(previous.body).hex()
                ):
                    raise UnavailableError(
                        f"Round {reply.round_id} has been rewritten: the dealer's new records do "
                        "not follow from its earlier receipt. Play has stopped."
                    )
                previous = entry
        return replies

    def _ask(self, requests: Sequence[Request]) -> list[Reply]:
        replies = []
        for answer in self._dealer.ask_all(requests):
            if isinstance(answer, CutcardError):
                raise answer
            receipt = answer.entries[-1]
            try:
                check_receipt(self._dealer.register.keys[receipt.key_id or ""].public_key, receipt)
            except (SignatureError, KeyError):
                raise UnavailableError(
                    f"The receipt for round {answer.round_id} does not verify, so play has stopped."
                ) from None
            replies.append(answer)
        if self._receipts:
            self._receipts.writelines(write_receipt(reply.entries[-1]) for reply in replies)
            self._receipts.flush()
        return replies
