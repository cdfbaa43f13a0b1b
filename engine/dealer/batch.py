"""A batch of requests that share one database commit, with their replies and new records.

A batch is worked out from a snapshot, holding no lock, so that dealers can work side by side. It
may be saved only if no other dealer has changed one of its rounds since. That is quick to check,
because an open round's sealed (encrypted) seed changes at every step.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from engine.canonical import NotCanonicalError
from engine.catalog.game import Game, game_from_document
from engine.dealer.clock_guard import ClockError
from engine.dealer.custody import read_own
from engine.dealer.live_round import LiveRound
from engine.dealer.requests import Act, DealRound, OpenRound, Reply, Request, Resume, check_request
from engine.dealer.sealing import Sealer
from engine.dealer.unfinished import UnfinishedRounds
from engine.errors import ConflictError, CutcardError, InputError, NotFoundError, UnavailableError
from engine.ledger.merkle import leaf_hash
from engine.ledger.records import Close, Frozen, Open, RoundRecord, Rules, Void
from engine.ledger.signing import Entry, Signer
from engine.store.reading import Reader
from engine.store.writing import RepeatedSeedError, Writer
from rng import commitments
from rng.seeds import Entropy, new_server_seed

_ROUNDS_REMEMBERED = 10_000


@dataclass(frozen=True)
class Kit:
    """The keys and settings that a dealer uses until the log's keys change."""

    origin: str
    signer: Signer
    sealer: Sealer
    entropy: Entropy
    games: dict[str, Game] = field(default_factory=dict)
    # Open rounds by their sealed seed, so that a stale one is never found.
    remembered: dict[bytes, LiveRound] = field(default_factory=dict)


class Now(NamedTuple):
    """A reading of the clock, and whether it can be trusted enough to void or time out a round."""

    time: int
    may_end_rounds: bool


class Batch:
    """The answers to several requests, and the changes to the log that they need."""

    def __init__(
        self,
        log: Reader,
        kit: Kit,
        requests: Sequence[Request],
        now: Now,
        one_round_at_a_time: bool,
    ) -> None:
        self.kit = kit
        round_ids = [self._round_id(request) for request in requests]
        self.round_ids = {round_id for round_id in round_ids if isinstance(round_id, str)}
        players = {
            request.player
            for request, round_id in zip(requests, round_ids, strict=True)
            if one_round_at_a_time and isinstance(request, OpenRound) and isinstance(round_id, str)
        }
        self._unfinished = UnfinishedRounds(log, players)
        self.lock_names = self.round_ids | self._unfinished.lock_names
        self._sealed = log.sealed_seeds(self.round_ids)
        rounds = {
            round_id: live
            for round_id, sealed in self._sealed.items()
            if (live := kit.remembered.pop(sealed, None)) and live.opened.round == round_id
        }
        entries = log.entries(self.round_ids - rounds.keys())
        self._unopened = self.round_ids - rounds.keys() - entries.keys()

        self.answers: list[Reply | CutcardError] = []
        for request, round_id in zip(requests, round_ids, strict=True):
            try:
                if not isinstance(round_id, str):
                    raise round_id
                if round_id not in rounds and round_id in entries:
                    sealed = self._sealed.get(round_id, b"")
                    rounds[round_id] = self._load(log, entries[round_id], sealed)
                elif round_id not in rounds:
                    new = self._open(log, request, now.time)
                    self._unfinished.admit(new, rounds)
                    rounds[round_id] = new
                self.answers.append(_answer(rounds[round_id], request, now))
            except CutcardError as refusal:
                self.answers.append(refusal)
        self.changed = [live for live in rounds.values() if live.has_unsaved]
        self._resealed = {
            kit.sealer.seal(live.server_seed, live.latest_hash): live
            for live in self.changed
            if live.status == "open"
        }

    def is_current(self, log: Writer) -> bool:
        """Whether the batch's rounds are all unchanged in the log since it was worked out.

        The caller holds the locks of `lock_names`.
        """
        return (
            log.sealed_seeds(self.round_ids) == self._sealed
            and not log.entries(self._unopened)
            and self._unfinished.is_current(log)
        )

    def save(self, log: Writer) -> None:
        """Write the new records, search columns and sealed seeds.

        Raises RepeatedSeedError if a new round's seed is that of another round.
        """
        new = [live for live in self.changed if live.is_new]
        old = [live for live in self.changed if not live.is_new]
        marks = [commitments.seed_fingerprint(live.server_seed) for live in new]
        if len(set(marks)) < len(new) or log.has_used_any(marks):
            raise RepeatedSeedError
        log.append([step for live in self.changed for step in live.take_unsaved()])
        log.add_rounds([(live.summary(), mark) for live, mark in zip(new, marks, strict=True)])
        log.update_rounds([live.summary() for live in old])
        log.drop_seeds([live.opened.round for live in old])
        log.keep_seeds({live.opened.round: sealed for sealed, live in self._resealed.items()})
        if len(self.kit.remembered) > _ROUNDS_REMEMBERED:
            self.kit.remembered.clear()
        # Safe before the commit: if that fails, these sealed seeds are never read back.
        self.kit.remembered.update(self._resealed)

    def _round_id(self, request: Request) -> str | InputError:
        """The round that a request is about, or the error that refuses the request."""
        try:
            check_request(request)
        except InputError as error:
            return error
        if isinstance(request, OpenRound):
            commitment = bytes.fromhex(request.client_commitment)
            return commitments.round_id(self.kit.origin, commitment).hex()
        return request.round_id

    def _open(self, log: Reader, request: Request, now: int) -> LiveRound:
        if not isinstance(request, OpenRound):
            raise NotFoundError(f"There is no round {request.round_id} in this log; open it first.")
        game, seed = self._game(log, request.rules_digest), new_server_seed(self.kit.entropy)
        try:
            return LiveRound.open(request, game, self.kit.origin, seed, self.kit.signer, now)
        except NotCanonicalError as error:
            raise InputError(f"The request cannot be logged, since {error}.") from None

    def _load(self, log: Reader, entries: list[Entry], sealed_seed: bytes) -> LiveRound:
        logged = [read_own(entry.body) for entry in entries]
        steps = [record for record in logged if isinstance(record, RoundRecord)]
        hashes = [leaf_hash(entry.body) for entry in entries]
        is_whole = [step.prev for step in steps] == [None, *(each.hex() for each in hashes[:-1])]
        if not (is_whole and isinstance(opened := steps[0], Open) and entries[-1].signature):
            raise UnavailableError(
                "The round's records were changed or lost, so it cannot go on; restore the log "
                "from a backup."
            )
        if isinstance(steps[-1], Frozen):
            raise ConflictError(
                f"Round {opened.round} was frozen when the log was restored, so it cannot go on; "
                "settle it with the player, using the player's receipts."
            )
        if isinstance(steps[-1], Close | Void):
            seed = bytes.fromhex(steps[-1].server_seed)
        else:
            seed = self.kit.sealer.unseal(sealed_seed, hashes[-1])
        unplaced = [replace(entry, index=None) for entry in entries]
        return LiveRound(
            self._game(log, opened.rules_digest), seed, self.kit.signer, steps, unplaced
        )

    def _game(self, log: Reader, digest: str) -> Game:
        """Rounds are always played from the logged rules, never from a game file."""
        if digest not in self.kit.games:
            entry = log.rules(digest)
            if entry is None:
                raise InputError(f"No rules with the digest {digest} have been logged.")
            record = read_own(entry.body)
            game = game_from_document(record.document) if isinstance(record, Rules) else None
            if game is None or game.digest.hex() != digest:
                raise UnavailableError(
                    f"The logged rules {digest} are damaged; restore the log from a backup."
                )
            self.kit.games[digest] = game
        return self.kit.games[digest]


def _answer(live: LiveRound, request: Request, now: Now) -> Reply:
    # A late request meets the deadline first. Otherwise a dealer could choose, knowing the cards.
    if live.is_overdue(now.time):
        if not now.may_end_rounds:
            raise ClockError(
                f"Round {live.opened.round} seems to be past its deadline, but the dealer has only "
                "just started and is checking its clock; try again in ten seconds."
            )
        live.expire(now.time)
    match request:
        case OpenRound():
            return live.answer_open(request)
        case DealRound():
            return live.answer_deal(request, now.time)
        case Act():
            return live.answer_action(request, now.time)
        case Resume():
            return live.answer_resume()
