"""Video poker rounds, from whichever of the dealt, held, drawn and final cards a file has."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import lcm

from audit.files.headings import names
from audit.history.cards import check_listed, check_possible, read_cards, spelt, suited_cards
from audit.history.columns import Role
from audit.history.contents import Contents
from audit.history.contract import GivenChance, Replayed, RoundReader, Setup, play
from audit.history.problems import (
    CARDS_LEFT_OVER,
    ILLEGAL_ACTION,
    MISSING_CARDS,
    UncheckedRowError,
    WrongRoundError,
)
from audit.history.request import HistoryRequest
from audit.history.row import HistoryRow
from audit.history.video_poker.coins import Coins
from audit.history.video_poker.holds import FORMS, form_of_holds, positions
from engine.cards import Card
from engine.catalog.game import Game
from engine.games.video_poker.rules import HAND_SIZE, HOLD_ACTIONS, PokerRules
from engine.schema import quoted

RETURNING_CARD = "a discarded card was drawn again"
CHANGED_CARD = "a held card changed"
_POSITIONS = range(HAND_SIZE)


def _card_names(text: str) -> frozenset[str]:
    return frozenset(name + end for name in names(text) for end in ("", "card", "cards", "hand"))


class PokerReader(RoundReader):
    """Reads video poker. A round of several hands lists each one's final cards in turn."""

    roles = (
        Role(
            "dealt",
            _card_names("dealt, deal, initial, initial deal, first, starting, start, original")
            | names("cards dealt, hand dealt, pre draw, before draw"),
            is_numbered=True,
        ),
        Role(
            "held",
            _card_names("held, hold, holds, kept, keep")
            | names(
                """cards held, held positions, hold positions, hold mask, held mask, hold flags,
                held flags, hold pattern, held indexes, held indices, hold indices"""
            ),
            is_numbered=True,
        ),
        Role(
            "discarded",
            _card_names("discarded, discard, discards") | names("cards discarded"),
            is_numbered=True,
        ),
        Role(
            "final",
            _card_names("final, finals, final hand, end, ending")
            | names("final hands, result cards, result hand, after draw, post draw, hands cards"),
            is_numbered=True,
        ),
        Role(
            "drawn",
            _card_names("drawn, draw, draws, replacement, replacements, new")
            | names("cards drawn"),
            is_numbered=True,
        ),
        Role("cards", names("cards, card"), names("hand, c"), is_numbered=True),
        Role("hands", names("hands, hand count, hands played, num hands, number hands, no hands")),
        *Coins.roles,
    )
    options = ("coins", "coin_value", "held_as")
    shared_roles = ("dealt", "held", "discarded")

    def __init__(self, setup: Setup, sample: Sequence[HistoryRow]) -> None:
        super().__init__(setup, sample)
        assert isinstance(self.game.rules, PokerRules)
        self._rules, columns = self.game.rules, setup.columns
        # The role of the column that gives each of these, if one does.
        self._dealt, self._final, self._drawn = (
            role if role in columns else "" for role in ("dealt", "final", "drawn")
        )
        self._hold = next((role for role in ("held", "discarded") if role in columns), "")
        self._forms = {
            role: setup.request.held_as or form_of_holds(sample, role)
            for role in ("held", "discarded")
            if role in columns
        }
        self._is_stack = False  # whether more cards are listed than a round may have drawn
        self._settle_card_columns(sample)
        if not (self._dealt or self._final):
            raise columns.missing("the cards of a poker hand", "final", "dealt")
        self._coins = Coins(self, self._rules, sample)
        self.knows_coins, self.converts_coins = self._coins.is_stated, self._coins.has_value
        self.readings += self._coins.readings
        for role, form in self._forms.items():
            self.readings.append(f"{quoted(columns.heading(role))} is read as {FORMS[form]}.")
        if not self._dealt:
            self.gaps.append(
                "a final hand that does not follow from the deal (it has no dealt cards)"
            )
        elif not self._hold and not self._drawn:
            self.gaps.append(
                "a discard that was drawn again, or a held card that changed (it has no holds)"
            )

    def _settle_card_columns(self, sample: Sequence[HistoryRow]) -> None:
        """Settle what "cards" and "draw" hold, since engines mean different things by them."""
        columns = self.setup.columns

        def mostly(role: str, *sizes: int) -> bool:
            counts = [len(read_cards(row.text(role)) or ()) for row in sample]
            return 10 * sum(count in sizes for count in counts) > 9 * len(counts)

        if self._drawn and not self._final and self._dealt and mostly("drawn", HAND_SIZE):
            pairs = [[read_cards(row.text(r)) or () for r in ("dealt", "drawn")] for row in sample]
            if 2 * sum(not set(dealt).isdisjoint(drawn) for dealt, drawn in pairs) > len(pairs):
                self._final, self._drawn = "drawn", ""
                self.readings.append(
                    f"{quoted(columns.heading('drawn'))} is taken to hold the final hand."
                )
        self._is_stack = bool(self._drawn) and mostly("drawn", HAND_SIZE)
        if "cards" not in columns or mostly("cards", 0):
            return
        if self._dealt and self._final:
            return
        if self._final or (self._drawn and not self._dealt):
            self._dealt, meaning = "cards", "the cards dealt"
        elif (
            self._hold
            and not self._dealt
            and mostly("cards", *range(5, 55))
            and not mostly("cards", 5, 15, 25, 50)
        ):
            self._dealt = self._drawn = "cards"
            self._is_stack = mostly("cards", 2 * HAND_SIZE, len(self._rules.deck.items))
            meaning = "the cards dealt, followed by those drawn"
        else:
            self._final, meaning = "cards", "the final hand"
        self.readings.append(f"{quoted(columns.heading('cards'))} is taken to hold {meaning}.")

    @classmethod
    def columns_by_content(cls, game: Game, contents: Contents) -> Mapping[str, Sequence[int]]:
        """A column headed "Hand" may hold cards, a hand's number, or a name such as "Flush"."""
        found = contents.numbered_hands()
        for role, heading, others in (
            ("cards", "hand", "cards?[0-9]*"),
            ("final", "(result|final)hand", "final(cards?)?[0-9]*"),
        ):
            worded = contents.headed(heading, lambda cell: read_cards(cell) is None)
            if any(map(contents.cells, worded)):
                found[role] = contents.headed(others)
        return found

    @classmethod
    def divisor(cls, game: Game, request: HistoryRequest) -> int:
        assert isinstance(game.rules, PokerRules)
        return lcm(game.rules.max_coins, request.coins or 1) * lcm(*game.rules.draw.hands)

    def other_readings(self) -> Iterator[Mapping[str, object]]:
        if self._rules.max_hands > 1:
            yield {"stake_is": "each"}
        if "positions" in self._forms.values():
            yield {"held_as": "positions-from-0"}

    def win_unit(self, row: HistoryRow) -> int | None:
        return self._coins.value(row)

    def replay(self, row: HistoryRow) -> Replayed:
        deck = self._rules.deck
        finals = self._final_hands(row)
        drawn = suited_cards(row, self._drawn) if self._drawn else None
        if self._dealt:
            dealt = suited_cards(row, self._dealt)
            if self._drawn == self._dealt:
                dealt, drawn = dealt[:HAND_SIZE], dealt[HAND_SIZE:]
            _check_size(dealt, "The deal")
            check_possible(dealt, deck)
            held = self._held_positions(row, dealt, finals, drawn)
            made_up: Iterable[int] = ()
        else:
            dealt, held = self._made_up_deal(row, finals)
            made_up = range(HAND_SIZE * (1 + len(finals)))
        self._check_hold(len(held))
        draws = self._draws(row, dealt, held, finals, drawn)
        if "cards" in row.columns and "cards" not in (self._dealt, self._final):
            check_listed(row, "cards", dealt, *finals)
        bet = self._coins.bet(row, len(draws))
        chance = GivenChance(dealt + [card for cards in draws for card in cards])
        played = play(self.game, bet, chance, [HOLD_ACTIONS[sum(1 << at for at in held)]])
        return Replayed(played, frozenset(made_up), is_in_order=bool(self._dealt))

    def _final_hands(self, row: HistoryRow) -> list[list[Card]]:
        if not self._final:
            return []
        cards = suited_cards(row, self._final)
        if not cards and not self._dealt:
            raise UncheckedRowError("no cards are stated", "This row has no final cards.")
        if len(cards) % HAND_SIZE:
            count = max(1, round(len(cards) / HAND_SIZE))
            _check_size(cards, "The final hand" if count == 1 else "The list of final hands", count)
        hands = [cards[at : at + HAND_SIZE] for at in range(0, len(cards), HAND_SIZE)]
        for hand in hands:
            check_possible(hand, self._rules.deck)
        return hands

    def _held_positions(
        self,
        row: HistoryRow,
        dealt: Sequence[Card],
        finals: Sequence[Sequence[Card]],
        drawn: Sequence[Card] | None,
    ) -> Sequence[int]:
        stated = [self._marked(row, role, dealt) for role in self._forms]
        if stated and stated[0] != stated[-1]:
            raise WrongRoundError(
                ILLEGAL_ACTION,
                "The cards held and the cards discarded are not the five cards that were dealt.",
            )
        if stated:
            return stated[0]
        if not finals:
            raise UncheckedRowError(
                "no final cards", "The row shows neither the cards held nor the final hand."
            )
        kept = _common(dealt, finals)
        if drawn and len(finals) == 1:
            kept = _common(dealt, [_without(finals[0], drawn)]) if not self._is_stack else kept
        return _places(kept, dealt)

    def _marked(self, row: HistoryRow, role: str, dealt: Sequence[Card]) -> Sequence[int]:
        """Return the positions held, going by the column of held or of discarded cards."""
        form = self._forms[role]
        if form != "cards":
            if (places := positions(tuple(row.cells(role)), form)) is None:
                raise row.unreadable(role, FORMS[form])
            return places if role == "held" else tuple(at for at in _POSITIONS if at not in places)
        cards = list(dealt) if row.text(role).lower() == "all" else suited_cards(row, role)
        if strangers := _without(cards, dealt):
            raise WrongRoundError(
                ILLEGAL_ACTION, f"{spelt(strangers)} was {role}, but the deal is {spelt(dealt)}."
            )
        return _places(cards if role == "held" else _without(dealt, cards), dealt)

    def _made_up_deal(
        self, row: HistoryRow, finals: Sequence[Sequence[Card]]
    ) -> tuple[list[Card], Sequence[int]]:
        """Return a deal and a hold from which these final hands could have been drawn."""
        if self._forms.get("held") == "cards" and row.text("held").lower() != "all":
            kept = suited_cards(row, "held")
            check_possible(kept, self._rules.deck)
        else:
            kept = _common(finals[0], finals)[: self._rules.draw.max_hold]
        unseen = _without(self._rules.deck.items, kept)
        for hand in finals:
            unseen = [card for card in unseen if card not in hand]
        if len(kept) + len(unseen) < HAND_SIZE:
            raise WrongRoundError(
                RETURNING_CARD, "No single deal and hold could have led to all these final hands."
            )
        return (kept + unseen)[:HAND_SIZE], range(len(kept))

    def _check_hold(self, count: int) -> None:
        draw = self._rules.draw
        if not draw.min_hold <= count <= draw.max_hold:
            raise WrongRoundError(
                ILLEGAL_ACTION,
                f"{count} cards were held, but the rules allow {draw.min_hold} to {draw.max_hold}.",
            )

    def _draws(
        self,
        row: HistoryRow,
        dealt: Sequence[Card],
        held: Sequence[int],
        finals: Sequence[Sequence[Card]],
        drawn: Sequence[Card] | None,
    ) -> list[list[Card]]:
        """Return the cards that each hand drew, once they are known to be possible."""
        kept, gaps = [dealt[at] for at in held], HAND_SIZE - len(held)
        count = row.count("hands") if "part" not in row.columns else 1
        draws = []
        for hand in finals:
            if lost := _without(kept, hand):
                raise WrongRoundError(
                    CHANGED_CARD, f"{spelt(lost)} was held, but the final hand is {spelt(hand)}."
                )
            draws.append(_without(hand, kept))
        if drawn is not None and self._dealt:
            if self._is_stack:
                check_possible(drawn, self._rules.deck)
                drawn = drawn[:gaps]
            hands = len(finals) or count or (len(drawn) // gaps if gaps else self._coins.hands(row))
            listed = self._listed_draws(drawn, gaps, max(hands, 1))
            if draws and list(map(sorted, draws)) != list(map(sorted, listed)):
                raise WrongRoundError(
                    "the final cards are not those drawn",
                    f"{spelt(drawn)} was drawn, but the final cards are {row.text(self._final)}.",
                )
            draws = listed
        elif not finals:
            if gaps:
                raise UncheckedRowError("no final cards", "The row does not show what was drawn.")
            draws = [[] for _ in range(min(count or 1, self._rules.max_hands + 1))]
        if count is not None and count != len(draws):
            raise (
                WrongRoundError(
                    MISSING_CARDS if len(draws) < count else CARDS_LEFT_OVER,
                    f"The round has {count} hands, but the row has cards for {len(draws)}.",
                )
                if len(draws) > 1 or count == 0
                else UncheckedRowError(
                    "only one hand is shown",
                    f"The round has {count} hands, but the row shows only one.",
                )
            )
        for cards in draws:
            self._check_drawn(dealt, kept, cards)
        return draws

    def _listed_draws(self, drawn: Sequence[Card], gaps: int, hands: int) -> list[list[Card]]:
        if hands > self._rules.max_hands or len(drawn) != gaps * hands:
            raise WrongRoundError(
                MISSING_CARDS if len(drawn) < gaps * hands else CARDS_LEFT_OVER,
                f"The hold leaves room for {gaps * hands} new cards, but {len(drawn)} were drawn.",
            )
        return [list(drawn[gaps * hand : gaps * (hand + 1)]) for hand in range(hands)]

    def _check_drawn(
        self, dealt: Sequence[Card], kept: Sequence[Card], cards: Sequence[Card]
    ) -> None:
        check_possible([*kept, *cards], self._rules.deck)
        try:
            check_possible([*dealt, *cards], self._rules.deck)
        except WrongRoundError:
            again = [card for card in cards if card in _without(dealt, kept)]
            raise WrongRoundError(
                RETURNING_CARD, f"{spelt(again)} was discarded, and then drawn again."
            ) from None


def _check_size(cards: Sequence[Card], what: str, hands: int = 1) -> None:
    if not cards:
        raise UncheckedRowError("no cards are stated", f"{what} is not stated.")
    if len(cards) != HAND_SIZE * hands:
        raise WrongRoundError(
            MISSING_CARDS if len(cards) < HAND_SIZE * hands else CARDS_LEFT_OVER,
            f"{what} has {len(cards)} cards, not {HAND_SIZE * hands}.",
        )


def _without(cards: Iterable[Card], others: Iterable[Card]) -> list[Card]:
    """Return the cards less one copy of each of the others. Two jokers are the same card twice."""
    left = list(cards)
    for card in others:
        if card in left:
            left.remove(card)
    return left


def _common(cards: Sequence[Card], hands: Iterable[Sequence[Card]]) -> list[Card]:
    """Return those of the cards that every hand has."""
    common = list(cards)
    for hand in hands:
        common = _without(common, _without(common, hand))
    return common


def _places(cards: Sequence[Card], dealt: Sequence[Card]) -> tuple[int, ...]:
    """Return the positions of these cards in the deal."""
    return tuple(
        at for at in _POSITIONS if dealt[: at + 1].count(dealt[at]) <= cards.count(dealt[at])
    )
