"""GLI-19 4.16.3: an interrupted game is resolved before its player starts another of that game."""

from collections.abc import Collection, Mapping

from engine.dealer.live_round import LiveRound
from engine.errors import UnfinishedRoundError
from engine.store.reading import Reader


class UnfinishedRounds:
    """The open rounds of some players, as one batch sees them."""

    def __init__(self, log: Reader, players: Collection[str]) -> None:
        self._players = players
        self.lock_names = {f"player/{player}" for player in players}
        self._at_first: set[str] = set()
        self._by_table: dict[tuple[str, str, str], list[str]] = {}
        for listed in log.open_rounds(players):
            self._at_first.add(listed.round_id)
            table = listed.player, listed.mode, listed.game
            self._by_table.setdefault(table, []).append(listed.round_id)

    def is_current(self, log: Reader) -> bool:
        """Whether the log still has the same open rounds. The caller holds `lock_names`."""
        return self._at_first == {each.round_id for each in log.open_rounds(self._players)}

    def admit(self, new: LiveRound, in_hand: Mapping[str, LiveRound]) -> None:
        """Count a new round as open. Raises UnfinishedRoundError if another must end first.

        `in_hand` holds the batch's rounds, which it may have ended since the log was read.
        """
        if new.opened.player not in self._players:
            return
        game = new.summary().game
        others = self._by_table.setdefault((new.opened.player, new.opened.mode, game), [])
        for other in others:
            if other not in in_hand or in_hand[other].status == "open":
                raise UnfinishedRoundError(
                    f"This player's round {other} of {game} is unfinished; resume it and finish it "
                    "before opening another."
                )
        others.append(new.opened.round)
