"""Baccarat coups, from the player's and the banker's cards, or from those in the order drawn."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from audit.files.cards import SeenCard
from audit.files.headings import bare, names
from audit.history.cards import (
    check_possible,
    read_cards,
    seen_cards,
    spelt,
    with_any_suits,
    with_suits,
)
from audit.history.columns import Role
from audit.history.contents import Contents
from audit.history.contract import Replayed, Setup
from audit.history.fixed_odds import ACCOUNT, WAGER_ROLES, NamedBetsReader, Placed
from audit.history.problems import (
    CARDS_LEFT_OVER,
    MISSING_CARDS,
    UncheckedRowError,
    WrongRoundError,
)
from audit.history.row import HistoryRow
from audit.rtp.appraisal import Played
from engine.cards import ACE, TEN, Card, rank_of
from engine.catalog.game import Game
from engine.errors import InputError
from engine.games.baccarat.outcomes import NATURAL
from engine.games.baccarat.play import total_of
from engine.games.fixed_odds.rules import Choice
from engine.schema import quoted

SIDES = ("player", "banker")
_WORDS = {"player": "player|punto|p", "banker": "banker|banco|bank|dealer|b", "tie": "tie|draw|t"}
_WINNER = re.compile(
    f"(?:{'|'.join(f'(?P<{it}>{of})' for it, of in _WORDS.items())})(?:wins?|won)?"
)
_SHORT_NAMES = {
    "pp": "playerpair",
    "bp": "bankerpair",
    "ppair": "playerpair",
    "bpair": "bankerpair",
}
_FIRST_CARDS, _MOST_CARDS = 4, 6


class BaccaratReader(NamedBetsReader):
    """Reads baccarat."""

    roles = (
        *(Role(side, names(f"{side} cards, {side} hand")) for side in SIDES),
        Role(
            "cards",
            names("cards, card, cards drawn, drawn cards, cards dealt, dealt cards, card sequence"),
            names("drawn, dealt, draws, shoe, sequence"),
            is_numbered=True,
        ),
        *(Role(f"{side}_total", names(f"{side} score, {side} points")) for side in SIDES),
        Role("winner", names("winner, winning side, winning hand, coup result")),
        *WAGER_ROLES,
        ACCOUNT,
    )
    options = ("deal_order",)
    shared_roles = (*SIDES, "cards")
    examples = '"banker" or "tie"'

    def __init__(self, setup: Setup, sample: Sequence[HistoryRow]) -> None:
        columns = setup.columns
        self._is_by_side = all(side in columns for side in SIDES)
        if not self._is_by_side and "cards" not in columns:
            missing = [side for side in SIDES if side not in columns]
            raise columns.missing(f"the {missing[0]}'s cards", missing[0], "cards")
        super().__init__(setup, sample)
        order = (setup.request.deal_order or "PBPB").upper().replace("D", "B")
        if sorted(order) != list("BBPP"):
            raise InputError("--deal-order needs two P and two B for baccarat, as in PPBB.")
        first, second = ([at for at, it in enumerate(order) if it == side] for side in "PB")
        self._places = [first[0], second[0], first[1], second[1]]
        seen = [
            read_cards(" ".join(map(row.text, SIDES if self._is_by_side else ["cards"]))) or []
            for row in sample
        ]
        # Two coups in five end with four cards, so a longer list in every row is a stack.
        self._is_stack = len(seen) >= 20 and all(len(each) >= _MOST_CARDS for each in seen if each)
        tens = [card.rank for each in seen for card in each if TEN <= card.rank < ACE]
        self._has_tens_alike = len(tens) >= 20 and len(set(tens)) == 1
        if not self._is_by_side:
            self.readings.append(
                f"{quoted(columns.heading('cards'))} holds the cards in the order drawn: {order}, "
                "where P is the player and B the banker, and then any third cards."
                + " Any cards after those are taken to be unused."
                * self._is_stack
            )

    @classmethod
    def columns_by_content(cls, game: Game, contents: Contents) -> Mapping[str, Sequence[int]]:
        found: dict[str, Sequence[int]] = {}
        for side in SIDES:
            hand = f"(?:{_WORDS[side]})s?(?:hand)?(?:cards?)?"
            found[side] = [
                *contents.headed(hand, lambda cell: len(read_cards(cell) or ()) > 1)[:1],
                *sorted(
                    contents.headed(f"{hand}[123]", read_cards), key=contents.headings.__getitem__
                ),
                *contents.headed(f"{hand}(?:third|3rd)(?:card)?"),
            ]
            found[f"{side}_total"] = contents.headed(f"(?:{_WORDS[side]})(?:hand)?(?:total|value)")
        found["winner"] = contents.headed("result|outcome", _winner_in)[:1]
        found = {role: places for role, places in found.items() if places}
        taken = {at for places in found.values() for at in places}
        rest = ["" if at in taken else each for at, each in enumerate(contents.headings)]
        return {**super().columns_by_content(game, Contents(rest, contents.rows)), **found}

    @classmethod
    def placed(cls, game: Game, name: str) -> Placed | None:
        wager = _wager_named(name, tuple(game.rules.wagers))
        return (wager, Choice()) if wager else None

    def other_readings(self) -> Iterator[Mapping[str, object]]:
        if not self._is_by_side:
            yield {"deal_order": "PPBB"}

    def replay(self, row: HistoryRow) -> Replayed:
        shoe = self.game.rules.draws[0]
        seen, sizes = self._by_side(row) if self._is_by_side else (self._in_order(row), None)
        suited = with_suits(seen)
        cards = suited or with_any_suits(seen, shoe)
        check_possible(cards, shoe)
        # With cards to spare, the engine shows who draws, whatever the row says.
        played = self.played(self.stakes(row), cards + cards[:2])
        self._check_third_cards(played, cards, sizes, has_suits=bool(suited))
        misstated = self._misstated(row, played) or self.wrong_wager(row, played)
        outcomes = [each for stake in played.bet.stakes for each in self._pays[stake.wager]]
        unseen = "perfect" if not suited and not self._has_tens_alike else "pair"
        if (suited and not self._has_tens_alike) or not any(unseen in each for each in outcomes):
            return Replayed(played, has_suits=bool(suited), misstated=misstated)
        has_pair = any(rank_of(cards[at]) == rank_of(cards[at + 2]) for at in (0, 1))
        doubt = (
            "The file's cards do not show which kind of pair this is, so its payout cannot be "
            "checked."
        ) * has_pair
        return Replayed(played, frozenset(), bool(suited), False, doubt, misstated)

    def _by_side(self, row: HistoryRow) -> tuple[list[SeenCard], list[int]]:
        """Return the cards in the order drawn, and how many each side has."""
        player, banker = hands = [seen_cards(row, side) for side in SIDES]
        for side, hand in zip(SIDES, hands, strict=True):
            if not hand:
                raise UncheckedRowError("no cards are stated", f"The {side} has no cards.")
            if len(hand) not in (2, 3):
                cause = MISSING_CARDS if len(hand) < 2 else CARDS_LEFT_OVER
                raise WrongRoundError(cause, f"The {side} must have 2 or 3 cards, not {len(hand)}.")
        cards = [player[0], banker[0], player[1], banker[1], *player[2:], *banker[2:]]
        return cards, [len(player), len(banker)]

    def _in_order(self, row: HistoryRow) -> list[SeenCard]:
        if not (cards := seen_cards(row, "cards")):
            raise UncheckedRowError("no cards are stated", "This row has no cards.")
        if len(cards) < _FIRST_CARDS:
            raise WrongRoundError(MISSING_CARDS, f"A coup needs 4 cards or more, not {len(cards)}.")
        return [cards[at] for at in self._places] + cards[_FIRST_CARDS:]

    def _check_third_cards(
        self, played: Played, cards: Sequence[Card], sizes: Sequence[int] | None, has_suits: bool
    ) -> None:
        needed = len(played.final.drawn)
        totals = [total_of(cards[at:_FIRST_CARDS:2]) for at in (0, 1)]
        if sizes is None and (len(cards) == needed or (len(cards) > needed and self._is_stack)):
            return
        due = [len(hand.cards) for hand in played.final.view()]
        if sizes == due:
            return
        if sizes is None and len(cards) > needed:
            raise WrongRoundError(
                "a third card was drawn against the rules",
                f"The coup ends after {spelt(cards[:needed], has_suits)}, but the row goes on "
                f"with {spelt(cards[needed:], has_suits)}.",
            )
        sizes = sizes or [min(due[0], len(cards) - 2), 2]
        at = 0 if sizes[0] != due[0] else 1
        side, did = SIDES[at], "drew" if sizes[at] > due[at] else "stood"
        facts = f"The player had {totals[0]} and the banker {totals[1]}"
        if at and sizes[0] == 3:
            facts += f", and the player drew {spelt(cards[4:5], has_suits)}"
        when = "after a natural" if max(totals) >= NATURAL else f"on {totals[at]}"
        raise WrongRoundError(
            f"the {side} {did} {when}, against the rules",
            f"{facts}. The {side} {did}, but must {'stand' if did == 'drew' else 'draw'}.",
        )

    def _misstated(self, row: HistoryRow, played: Played) -> WrongRoundError | None:
        drawn = played.final.drawn
        third = len(played.final.view()[0].cards) - 2
        hands = [*drawn[0:4:2], *drawn[4 : 4 + third]], [*drawn[1:4:2], *drawn[4 + third :]]
        player, banker = totals = list(map(total_of, hands))
        if text := row.text("winner"):
            if not (stated := _winner_in(text)):
                raise row.unreadable("winner", "player, banker or tie")
            if stated != ("tie" if player == banker else SIDES[banker > player]):
                return WrongRoundError(
                    "a wrong winner",
                    f"The result is stated as {quoted(text)}, but the player has {player} and "
                    f"the banker {banker}.",
                )
        for side, total in zip(SIDES, totals, strict=True):
            if (count := row.count(f"{side}_total")) not in (None, total):
                detail = f"The {side}'s total is stated as {count}, but the cards make {total}."
                return WrongRoundError("a wrong total", detail)
        return None


def _winner_in(text: str) -> str | None:
    match = _WINNER.fullmatch(bare(text))
    return match and match.lastgroup


@lru_cache(maxsize=2**10)
def _wager_named(name: str, wagers: tuple[str, ...]) -> str | None:
    known = {bare(wager): wager for wager in wagers}
    short = re.sub("^(?:main|side)(?:bet)?|^bet(?:on)?|bet$", "", bare(name))
    readings = (bare(name), short, _SHORT_NAMES.get(short), _winner_in(short))
    return next((known[each] for each in readings if each in known), None)
