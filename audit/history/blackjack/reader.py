"""Blackjack rounds, from the player's and the dealer's cards, or from all in the order drawn."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate, groupby, pairwise
from operator import attrgetter

from audit.files.cards import SeenCard
from audit.files.headings import names
from audit.history.blackjack import stakes
from audit.history.blackjack.actions import Groups, are_letters_joined, read_actions
from audit.history.blackjack.hands import (
    ENDINGS,
    TWENTY_ONE,
    Cards,
    FileRound,
    Habits,
    Seat,
    share_out,
)
from audit.history.blackjack.table import check_dealer, play_hands
from audit.history.cards import (
    check_listed,
    check_possible,
    read_cards,
    seen_cards,
    with_any_suits,
    with_suits,
)
from audit.history.columns import HAND_WINS, Role
from audit.history.contents import Contents
from audit.history.contract import Orders, Replayed, RoundReader, Setup
from audit.history.pays import check_pay
from audit.history.problems import (
    CONTRADICTION,
    IMPOSSIBLE_CARD,
    MISSING_CARDS,
    RowError,
    UncheckedRowError,
    WrongRoundError,
)
from audit.history.row import HistoryRow
from engine.cards import Card
from engine.catalog.game import Game
from engine.errors import InputError
from engine.games.blackjack.hands import POINTS, count
from engine.games.blackjack.play import BlackjackRound
from engine.games.blackjack.rules import DECLINE, INSURE, PEEKS_UNDER, SPLIT, BlackjackRules
from engine.schema import quoted

_BETWEEN_HANDS = re.compile(r"[|/;]|\]\s*,?\s*\[")
_DEAL_ORDERS = ("PDPD", "PPDD", "DPDP", "DDPP", "PDP", "PPD", "DPP")
_SPLITS = {
    "by-hand": "the cards are listed one hand after another",
    "in-turn": "each hand gets its second card when its turn comes",
    "at-once": "both hands get their second cards at once",
}
_DEALER_COLUMNS = ("up", "hole|down", "draws?|drawn|hits?")
_LEAST_STACK = 12  # cards; if every row lists as many, they are the top of the shoe


class BlackjackReader(RoundReader):
    """Reads blackjack. The hands of several seats, or of a split, are listed in playing order."""

    roles = (
        Role(
            "player",
            names(
                """player cards, player card, player hand, player hands, players cards,
                cards player, player s cards, player s hand, player hands cards, hands cards,
                seat cards, seats cards, hand cards, p cards, player final cards"""
            ),
            names("player, hand, hands, hand card, p"),
            is_numbered=True,
        ),
        Role("split_hand", names("split hand, split cards, split hand cards"), is_numbered=True),
        Role(
            "dealer",
            names(
                """dealer cards, dealer card, dealer hand, dealers cards, cards dealer, d cards,
                dealer s cards, dealer s hand, house cards, bank cards, dealer final cards"""
            ),
            names("dealer, d"),
            is_numbered=True,
        ),
        Role("up_card", names("up card, dealer up card, dealer up, dealer shows")),
        Role(
            "cards",
            names(
                """cards, card, cards drawn, drawn, drawn cards, cards dealt, dealt, dealt cards,
                cards in order, card sequence, card order, draw order, deal order, shoe, deck"""
            ),
            names("c, sequence"),
            is_numbered=True,
        ),
        Role(
            "actions",
            names(
                """actions, action, player actions, decisions, decision, moves, move, plays,
                choices, action sequence, hands actions, hand actions, seat actions,
                seats actions"""
            ),
            names("play"),
            is_numbered=True,
        ),
        Role("seats", names("seats, seat count, num seats, number seats, boxes, spots")),
        Role("player_total", names("player total, player totals, player score, hands total")),
        Role("dealer_total", names("dealer total, dealer score, dealer points")),
        Role("insurance_win", (), is_money=True),  # beside a column of the total win
        *stakes.ROLES,
    )
    options = ("deal_order", "split_cards")
    shared_roles = ("dealer",)
    itemising_roles = (HAND_WINS, "insurance_win")

    def __init__(self, setup: Setup, sample: Sequence[HistoryRow]) -> None:
        super().__init__(setup, sample)
        assert isinstance(self.game.rules, BlackjackRules)
        self._rules, columns = self.game.rules, setup.columns
        if "actions" not in columns:
            raise columns.missing("the player's actions", "actions")
        self._player = self._settle_card_columns(sample)
        self._is_in_order = "dealer" not in columns
        sizes = {len(read_cards(row.text(self._player)) or ()) for row in sample} - {0}
        self._is_stack = (
            self._is_in_order and len(sample) > 1 == len(sizes) and min(sizes) >= _LEAST_STACK
        )
        self._are_joined = are_letters_joined(row.text("actions") for row in sample)
        self._habits = self._settle_habits(sample)
        rounds = []
        for row in sample:
            with suppress(RowError):
                rounds.append((row, self._told(row, self._habits)[0][0].seats))
        self._stakes = stakes.Stakes(setup, self._rules, rounds)
        self.readings += [self._stakes.reading, *self._habits_in_words()]

    @classmethod
    def columns_by_content(cls, game: Game, contents: Contents) -> Mapping[str, Sequence[int]]:
        found = contents.numbered_hands()
        dealer = [contents.headed(f"dealers?(?:{each})(?:cards?)?") for each in _DEALER_COLUMNS]
        if all(dealer[:2]):
            found["dealer"] = [at for each in dealer for at in each]
        insurance = contents.headed("insurance(?:win|payout)")
        if insurance and contents.headed("total(?:win|payout)"):
            found["insurance_win"] = insurance
        return found

    def _settle_card_columns(self, sample: Sequence[HistoryRow]) -> str:
        """Return the role of the column that has the player's cards."""
        columns = self.setup.columns

        def holds_cards(role: str, least: int = 2) -> bool:
            counts = (len(read_cards(row.text(role)) or ()) for row in sample)
            return any(count >= least for count in counts)

        if "dealer" in columns:
            player = "player" if holds_cards("player") or "cards" not in columns else "cards"
            if player not in columns:
                raise columns.missing("the player's cards", "player")
            if len(sample) > 10 and not holds_cards("dealer"):
                raise InputError(
                    f"{quoted(columns.heading('dealer'))} does not list the dealer's cards. Name "
                    "all the columns that do, as in --column dealer=Up,Hole,Draws. If another "
                    "column has every card in the order drawn, add --column dealer=none instead."
                )
            return player
        if "cards" not in columns or holds_cards("player"):
            raise columns.missing("the dealer's cards, or for all the cards", "dealer", "cards")
        return "cards"

    def _settle_habits(self, sample: Sequence[HistoryRow]) -> Habits:
        """Work out the order of the cards and whether stands are listed, without using the pays."""
        request, rules = self.setup.request, self._rules
        order = (request.deal_order or ("PDP" if rules.peek == "none" else "PDPD")).upper()
        if order not in _DEAL_ORDERS:
            raise InputError(f"--deal-order must be one of {', '.join(_DEAL_ORDERS)}.")
        if self._is_in_order and request.split_cards == "by-hand":
            raise InputError("--split-cards by-hand needs a column of the player's cards.")
        as_dealt = self._is_in_order or self._starts_with_pairs(sample)
        habits = Habits(
            request.split_cards or ("in-turn" if as_dealt else "by-hand"),
            order,
            frozenset(() if rules.stand_on_21 else (TWENTY_ONE,)),
        )
        oddities = self._oddities(sample, habits)
        for ending in ENDINGS * 2:
            if oddities:
                other = replace(habits, stands_after=habits.stands_after ^ {ending})
                if (fewer := self._oddities(sample, other)) < oddities:
                    habits, oddities = other, fewer
        return habits

    def _starts_with_pairs(self, sample: Sequence[HistoryRow]) -> bool:
        """Return whether a split's cards, where no mark parts its hands, begin with the pair."""
        votes = 0
        for row in sample:
            with suppress(RowError):
                cards, actions = self._cards(row)[0].in_a_row, sum(self._actions(row), ())
                if actions.count(SPLIT) == 1 and cards[1:] and self._seats(row) == 1:
                    votes += 1 if POINTS[cards[0]] == POINTS[cards[1]] else -1
        return votes > 0

    def _oddities(self, sample: Sequence[HistoryRow], habits: Habits) -> int:
        total = 0
        for row in sample:
            try:
                total += self._told(row, habits)[0][0].oddities
            except WrongRoundError:
                total += 1
            except UncheckedRowError:
                continue
        return total

    def _habits_in_words(self) -> Iterator[str]:
        heading, habits = quoted(self.setup.columns.heading(self._player)), self._habits
        if self._is_in_order:
            order = ", ".join("player" if each == "P" else "dealer" for each in habits.deal_order)
            unused = (
                " Any cards after the last one that the round needs are taken to be unused."
                * self._is_stack
            )
            yield (
                f"{heading} holds every card in the order drawn, starting {order}, where P is the "
                f"player and D the dealer.{unused}"
            )
        else:
            yield "The dealer's first card is the up card."
        yield f"After a split, {_SPLITS[habits.split_cards]}."
        yield (
            "A hand with no further action is taken to have stood. Insurance is taken to have been "
            "declined unless the row says otherwise."
        )

    def other_readings(self) -> Iterator[Mapping[str, object]]:
        yield from self._stakes.other_readings()
        if self._is_in_order:
            yield from ({"deal_order": order} for order in _DEAL_ORDERS)
        others = _SPLITS.keys() - {self._habits.split_cards, "by-hand" * self._is_in_order}
        yield from ({"split_cards": each} for each in sorted(others))

    def replay(self, row: HistoryRow) -> Replayed:
        """Play the likeliest legal round that the row can mean, preferring one its money fits."""
        fits, has_suits = self._told(row, self._habits)
        if len(fits) == 1:
            return self._replay(row, fits[0], has_suits)
        for _misfit, equals in groupby(fits, attrgetter("misfit")):
            legal = []
            for told in equals:
                with suppress(RowError):
                    legal.append(self._replay(row, told, has_suits))
            if legal:
                return next((each for each in legal if self._fits_money(row, each)), legal[0])
        return self._replay(row, fits[0], has_suits)

    def _fits_money(self, row: HistoryRow, replayed: Replayed) -> bool:
        staked = replayed.played.final.staked
        with suppress(RowError):
            is_staked = not row.text("total_stake") or row.stake("total_stake") == staked
            return is_staked and not check_pay(self, row, replayed).wrong
        return False

    def _replay(self, row: HistoryRow, told: FileRound, has_suits: bool) -> Replayed:
        bet = self._stakes.bet(row, told.seats)
        if bet.side_bets and not has_suits:
            raise UncheckedRowError(
                "no suits are stated",
                "The side bet depends on the cards' suits, which the row does not give.",
            )
        played, final = play_hands(self._rules, bet, told, has_suits)
        if not (self._is_stack and len(told.dealer) >= len(final.dealer)):
            check_dealer(final, told.dealer, has_suits)
        is_hole_made_up = len(told.dealer) < len(final.dealer)
        hole = 2 * len(told.seats) + 1 if self._rules.peek != "none" else len(final.drawn) - 1
        if "cards" in row.columns and self._player != "cards":
            check_listed(row, "cards", [card for hand in final.hands for card in hand.cards])
        return Replayed(
            played,
            frozenset([hole] * is_hole_made_up),
            has_suits,
            doubt=self._doubt(row, told, final),
            misstated=_wrong_total(row, "player_total", [hand.cards for hand in final.hands])
            or _wrong_total(row, "dealer_total", [told.dealer, final.dealer]),
        )

    def itemised_wins(self, replayed: Replayed, role: str) -> Orders:
        final = replayed.played.final
        assert isinstance(final, BlackjackRound)
        results = {each.on: each for stake in final.settlements for each in stake}
        hands = [[results[hand.place]] for hand in final.hands]
        insurance = [[results[each.on]] for each in final.insurance]
        if role != HAND_WINS:
            return [insurance, [[each for (each,) in insurance]]]
        seats = final.settlements[: len({hand.seat for hand in final.hands})]
        sides = final.settlements[len(seats) :]
        lists = [hands, seats, [*hands, *insurance], [*insurance, *hands]]
        return [*lists, *([*each, *sides] for each in lists)]

    def _doubt(self, row: HistoryRow, told: FileRound, final: BlackjackRound) -> str:
        """Return why the right pay may differ from the engine's, if it may."""
        up = POINTS[told.dealer[0]]
        if len(told.dealer) == 1 and up in (1, 10):
            is_bet_on = bool(final.insurance) or any(hand.is_blackjack for hand in final.hands)
            first_bets = sum(hand.bet for hand in final.hands if hand.place == hand.seat)
            is_raised = final.staked > first_bets
            is_refunded = is_raised and self._rules.blackjack_takes == "original-bet"
            # A dealer who checked would have shown a blackjack. One who did not must turn the card.
            if up not in PEEKS_UNDER[self._rules.peek] and (is_bet_on or is_refunded):
                raise UncheckedRowError(
                    "the hole card is not shown",
                    "The payout depends on the dealer's second card, which the row does not show.",
                )
            if is_bet_on:
                return "The dealer's second card is not shown."
        if any(each.amount % row.money.minor_unit(row.currency) for each in final.insurance):
            return (
                "Half of this bet is not a whole number of minor units (such as cents), so the "
                "amount staked on insurance is not known."
            )
        is_resplit = any(len(seat.hands) > 2 for seat in told.seats)
        if final.side_stakes and is_resplit and self._habits.split_cards == "by-hand":
            return "After a resplit, the row does not show which two cards came first."
        if self._stakes.is_shared(row, told.seats):
            seats = final.settlements[: len(told.seats)]
            if (
                len({(sum(x.staked for x in each), sum(x.paid for x in each)) for each in seats})
                > 1
            ):
                return (
                    "The seats were taken to have equal bets, which the file does not show. If "
                    "they are equal, confirm that with the option --stake-is."
                )
        if "hand" in row.columns.words("part"):
            return "This row may be one hand of a split."
        return ""

    def check_together(self, rows: Sequence[HistoryRow]) -> None:
        seen = [card for row in rows for card in seen_cards(row, self._player)]
        self._checked([*seen, *seen_cards(rows[0], "dealer")])

    def _told(self, row: HistoryRow, habits: Habits) -> tuple[list[FileRound], bool]:
        """Return the rounds that the row can mean, and whether its cards have suits."""
        cards, has_suits = self._cards(row)
        try:
            fits = share_out(self._rules, habits, cards, self._actions(row), self._seats(row))
        except WrongRoundError as error:
            is_split = any(SPLIT in group for group in self._actions(row))
            if "part" in row.columns and (is_split or error.cause == MISSING_CARDS):
                raise UncheckedRowError(
                    "a split over several rows",
                    f"{error.detail} All the hands of a split must be in one row.",
                ) from None
            raise
        for told in fits if "insurance" in row.columns else ():
            self._add_insurance(row, told.seats)
        return fits, has_suits

    def _add_insurance(self, row: HistoryRow, seats: Sequence[Seat]) -> None:
        """Take in what the insurance column says, unless the actions say otherwise."""
        stated = list(map(bool, stakes.insurance(row, len(seats))))
        actions = {action for group in self._actions(row) for action in group}
        # With early surrender, the same word also declines that.
        is_declined = DECLINE in actions and not self._rules.surrenders_early
        is_told = INSURE in actions or is_declined
        if is_told and row.text("insurance") and any(stated) != (INSURE in actions):
            raise UncheckedRowError(
                CONTRADICTION,
                f"The actions and {quoted(row.columns.heading('insurance'))} disagree on whether "
                "insurance was taken.",
            )
        for seat, is_insured in zip(seats, stated, strict=True):
            seat.is_insured |= is_insured

    def _seats(self, row: HistoryRow) -> int:
        stated = row.count("seats") if "part" not in row.columns else 1
        return stakes.seats_staked(row) if stated is None else stated

    def _actions(self, row: HistoryRow) -> Groups:
        text = "|".join(row.cells("actions")).rstrip("|")
        if (groups := read_actions(text, self._are_joined)) is None:
            raise row.unreadable("actions", "a list of actions, such as hit stand or H,S")
        return groups

    def _cards(self, row: HistoryRow) -> tuple[Cards, bool]:
        hands = _hands_in(row, self._player)
        if "split_hand" in row.columns:
            hands += _hands_in(row, "split_hand")
        player = [card for hand in hands for card in hand]
        if self._is_in_order or len(hands) == 1:
            hands = []
        dealer = seen_cards(row, "dealer")
        if not player or not (dealer or self._is_in_order):
            whose = "dealer" if player else "player"
            raise UncheckedRowError(
                "no cards are stated", f"This row has no cards for the {whose}."
            )
        if up := seen_cards(row, "up_card") if dealer and "up_card" in row.columns else None:
            if up[0] not in dealer[:2]:
                raise WrongRoundError(
                    IMPOSSIBLE_CARD, "The up card is not one of the dealer's first two cards."
                )
            dealer.insert(0, dealer.pop(dealer.index(up[0])))
        cards, has_suits = self._checked(player + dealer)
        ends = pairwise(accumulate(map(len, hands), initial=0))
        return Cards(
            [cards[start:end] for start, end in ends],
            () if hands else cards[: len(player)],
            None if self._is_in_order else cards[len(player) :],
        ), has_suits

    def _checked(self, seen: Sequence[SeenCard]) -> tuple[list[Card], bool]:
        """Return the cards, if the shoe holds them, and whether they came with their suits."""
        suited = with_suits(seen)
        cards = with_any_suits(seen, self._rules.shoe) if suited is None else suited
        check_possible(cards, self._rules.shoe)
        return cards, suited is not None


def _hands_in(row: HistoryRow, role: str) -> list[list[SeenCard]]:
    """Return the role's cards, in as many hands as marks or columns part them into."""
    hands = []
    for text in (text for cell in row.cells(role) for text in _BETWEEN_HANDS.split(cell)):
        if (cards := read_cards(text)) is None:
            raise row.unreadable(role, "a list of cards, such as As Td 10h")
        if cards:
            hands.append(cards)
    if len(hands) > 1 and all(len(hand) == 1 for hand in hands):  # the marks part cards, then
        return [[card for (card,) in hands]]
    return hands


def _wrong_total(
    row: HistoryRow, role: str, hands: Sequence[Sequence[Card]]
) -> WrongRoundError | None:
    """Return the fault, if the role has numbers, as "7/17" does, and none is a hand's total."""
    if not (stated := row.text(role) and re.findall("[0-9]+", row.text(role))):
        return None
    totals = [count(tuple(each))[0] for each in hands]
    if any(str(total) in stated for total in totals):
        return None
    heading = quoted(row.columns.heading(role))
    detail = f"{heading} is {quoted(row.text(role))}, but the cards make {totals[0]}."
    return WrongRoundError("a wrong total", detail)
