"""A round in progress: the records that each request adds to it, and the dealer's reply.

A round that the dealer does not remember is played again from its seeds and logged actions, which
is how it resumes after a crash, or in another process.
"""

from typing import Literal, Self, TypedDict

from engine.build import build_digest
from engine.catalog.game import Game
from engine.dealer.requests import Act, DealRound, OpenRound, Reply
from engine.errors import ConflictError, InputError
from engine.games.chance import Chance
from engine.games.contract import Round
from engine.ledger import records
from engine.ledger.merkle import leaf_hash
from engine.ledger.records import Action, Close, Deal, Open, RoundRecord, Status, Void
from engine.ledger.signing import Entry, Signer, sign_receipt
from engine.ledger.summary import RoundSummary, summarise
from rng import commitments
from rng.seeds import round_chance

_DEAL_SEQ = 1


class _Place(TypedDict):
    round: str
    seq: int
    prev: str
    time: int


class LiveRound:
    """A round's records so far, and the secret seed that the dealer needs to go on with it."""

    def __init__(
        self,
        game: Game,
        server_seed: bytes,
        signer: Signer,
        logged: list[RoundRecord],
        entries: list[Entry],
    ) -> None:
        assert isinstance(logged[0], Open)
        self.opened = logged[0]
        self.server_seed = server_seed
        self._game, self._signer = game, signer
        self._records, self._entries = logged, entries
        self._saved = len(entries)
        # The game after each step that has been played so far, by the step's seq.
        self._states: dict[int, Round] = {}
        self._chance: Chance | None = None

    @classmethod
    def open(
        cls, request: OpenRound, game: Game, origin: str, seed: bytes, signer: Signer, now: int
    ) -> Self:
        """A new round, with its `open` record signed but not yet saved."""
        round_id = commitments.round_id(origin, bytes.fromhex(request.client_commitment))
        record = Open(
            time=now,
            round=round_id.hex(),
            seq=0,
            prev=None,
            origin=origin,
            client_commitment=request.client_commitment,
            server_commitment=commitments.server_commitment(
                origin, round_id, game.digest, seed
            ).hex(),
            rules_digest=request.rules_digest,
            bet=request.bet,
            staked=game.read_bet(request.bet).total,
            currency=game.table.currency,
            player=request.player,
            channel=request.channel,
            mode=request.mode,
            client_seed_by=request.client_seed_by,
            deadline=now + 1000 * game.table.deal_deadline_seconds,
            build=build_digest(),
        )
        live = cls(game, seed, signer, [record], [sign_receipt(signer, records.encode(record))])
        live._saved = 0
        return live

    @property
    def status(self) -> Status:
        return records.status_after(self._records[-1])

    @property
    def is_new(self) -> bool:
        """Whether none of the round's records has been saved."""
        return self._saved == 0

    @property
    def latest_hash(self) -> bytes:
        """The leaf hash of the round's latest record."""
        return leaf_hash(self._entries[-1].body)

    @property
    def has_unsaved(self) -> bool:
        return self._saved < len(self._entries)

    def take_unsaved(self) -> list[tuple[RoundRecord, Entry]]:
        """Return the records that are not yet saved, and treat them as saved from now on."""
        first, self._saved = self._saved, len(self._entries)
        return list(zip(self._records[first:], self._entries[first:], strict=True))

    def summary(self, through: int | None = None) -> RoundSummary:
        """The round's search columns after its first `through` records, or after all."""
        return summarise(self._game.id, self.opened, self._records[1:through])

    def answer_open(self, request: OpenRound) -> Reply:
        """The reply to the opening. Raises ConflictError if the round has other terms."""
        if not request.is_met_by(self.opened):
            raise ConflictError(
                f"Round {self.opened.round} was already opened with this client seed on other "
                "terms, such as another bet or player; use a fresh client seed for each new round."
            )
        return self._reply(0)

    def answer_deal(self, request: DealRound, now: int) -> Reply:
        """Deal, if the seed is the one committed to. A repeated request gets the same reply."""
        commitment = commitments.client_commitment(bytes.fromhex(request.client_seed))
        if commitment.hex() != self.opened.client_commitment:
            raise InputError(
                f"This client seed does not match the commitment that round {request.round_id} was "
                "opened with; send the seed from which that commitment was made."
            )
        if len(self._records) == _DEAL_SEQ:
            state = self._states[_DEAL_SEQ] = self._deal(request.client_seed)
            place = self._next_place(now)
            deadline = place["time"] + 1000 * self._game.table.play_deadline_seconds
            self._add(
                Deal(
                    **place, client_seed=request.client_seed, shown=state.events, deadline=deadline
                )
            )
            self._close_if_over(state, now)
            self._sign()
        elif not isinstance(self._records[_DEAL_SEQ], Deal):
            raise ConflictError(
                f"Round {request.round_id} is {self.status}, so it can no longer be dealt."
            )
        return self._reply(_DEAL_SEQ)

    def answer_action(self, request: Act, now: int) -> Reply:
        """Take the player's action. A repeated request gets the same reply."""
        next_seq = len(self._records)
        if _DEAL_SEQ < request.seq < next_seq:
            logged = self._records[request.seq]
            if isinstance(logged, Action) and (logged.action, logged.by) == (
                request.action,
                "player",
            ):
                return self._reply(request.seq)
        if self.status != "open":
            raise ConflictError(
                f"Round {request.round_id} is {self.status}, so it takes no more actions."
            )
        if next_seq == _DEAL_SEQ:
            raise ConflictError(
                f"Round {request.round_id} has not been dealt yet; send the client seed first."
            )
        if request.seq != next_seq:
            raise ConflictError(
                f"Round {request.round_id} is at step {next_seq}, not {request.seq}; resume the "
                "round to get its current state."
            )
        self._act(request.action, "player", now)
        self._sign()
        return self._reply(request.seq)

    def answer_resume(self) -> Reply:
        """The reply that holds every record of the round so far."""
        return self._reply(0, len(self._records))

    def is_overdue(self, now: int) -> bool:
        """Whether the round is open and its deadline has come."""
        return self.status == "open" and now >= self.summary().deadline

    def expire(self, now: int) -> None:
        """End an overdue round: void it if it was never dealt, and otherwise finish it."""
        if len(self._records) == _DEAL_SEQ:
            refund = self.opened.staked
            self._add(
                Void(**self._next_place(now), server_seed=self.server_seed.hex(), paid=refund)
            )
        while self.status == "open":
            self._act(self._state_after(len(self._records) - 1).stand_pat(), "timeout", now)
        self._sign()

    def _deal(self, client_seed: str) -> Round:
        game, round_id = self._game, bytes.fromhex(self.opened.round)
        seeds = (self.server_seed, round_id, bytes.fromhex(client_seed))
        self._chance = round_chance(*seeds)
        return game.deal(game.read_bet(self.opened.bet), self._chance)

    def _state_after(self, seq: int) -> Round:
        for step in range(_DEAL_SEQ + len(self._states), seq + 1):
            record = self._records[step]
            if isinstance(record, Deal):
                self._states[step] = self._deal(record.client_seed)
            elif isinstance(record, Action) and self._chance:
                self._states[step] = self._states[step - 1].act(record.action, self._chance)
            else:
                self._states[step] = self._states[step - 1]
        return self._states[seq]

    def _act(self, action: str, by: Literal["player", "timeout"], now: int) -> None:
        seq = len(self._records)
        before = self._state_after(seq - 1)
        assert self._chance is not None
        state = self._states[seq] = before.act(action, self._chance)
        place, staked = self._next_place(now), state.staked - before.staked
        self._add(Action(**place, action=action, by=by, shown=state.events, staked=staked))
        self._close_if_over(state, now)

    def _close_if_over(self, state: Round, now: int) -> None:
        if state.turn is None:
            self._add(
                Close(
                    **self._next_place(now),
                    server_seed=self.server_seed.hex(),
                    shown=state.showdown,
                    staked=state.staked,
                    paid=state.paid,
                )
            )

    def _next_place(self, now: int) -> _Place:
        return _Place(
            round=self.opened.round,
            seq=len(self._records),
            prev=self.latest_hash.hex(),
            time=max(now, self._records[-1].time),  # even if the clock has been set back
        )

    def _add(self, record: RoundRecord) -> None:
        self._entries.append(Entry(records.encode(record)))
        self._records.append(record)

    def _sign(self) -> None:
        self._entries[-1] = sign_receipt(self._signer, self._entries[-1].body)

    def _reply(self, first: int, end: int | None = None) -> Reply:
        """The reply that the step at `first` originally got, which ends with its receipt."""
        if end is None:
            end = next(
                seq + 1 for seq in range(first, len(self._entries)) if self._entries[seq].signature
            )
        is_dealt = end > _DEAL_SEQ and isinstance(self._records[_DEAL_SEQ], Deal)
        state = self._state_after(end - 1) if is_dealt else None
        status, summary = records.status_after(self._records[end - 1]), self.summary(end)
        return Reply(
            round_id=self.opened.round,
            rules_digest=self.opened.rules_digest,
            currency=self.opened.currency,
            status=status,
            entries=tuple(self._entries[first:end]),
            next_seq=end,
            hands=state.view() if state else (),
            turn=state.turn if state and status == "open" else None,
            staked=summary.staked,
            paid=summary.paid,
            boards=state.boards() if state else (),
        )
