"""Played rounds of blackjack.

The up card, the peek and the dealer's draw move every seat at once, so each is one step for the
whole table. A seat's first two cards, and each card that it draws, are steps of its own.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction

from audit.rtp.appraisal import Appraisal, LuckStep, Played, Trial
from audit.rtp.blackjack.against import Against
from audit.rtp.blackjack.analysis import BlackjackAnalysis
from audit.rtp.blackjack.chart import card_label
from audit.rtp.blackjack.hands import ACE, BLACKJACK, HANDS, ONE, PAIRS, TEN, Cards
from audit.rtp.blackjack.showdown import Showdown, ending_chances, ending_names, ending_of
from audit.rtp.blackjack.side_bets import ways_in_shoe
from audit.rtp.blackjack.side_luck import SideLuck
from audit.rtp.blackjack.splits import most_hands
from audit.rtp.blackjack.strategy import AS_HAND, POINTS, has_same_rank
from engine.cards import CARD_NAMES
from engine.games.blackjack.rules import (
    DECLINE,
    DOUBLE,
    HIT,
    INSURANCE_ODDS,
    INSURE,
    SPLIT,
    SURRENDER,
    BlackjackRules,
)
from engine.games.contract import Turn

_NAMED = dict(zip(CARD_NAMES, AS_HAND, strict=False))
_NATURAL, _BUSTS = ("first seat's blackjack",), ("a drawn card busts",)


class BlackjackAppraiser:
    """The `Appraiser` of blackjack, which values decisions against the analysed strategy."""

    method = (
        "Each decision is valued using only the hand's own cards and the dealer's face-up card, as "
        "the strategy does. The band of results that luck can explain comes from the odds of every "
        "card drawn, including the dealer's cards, which affect all seats and split hands "
        "together. It leaves out the slight effect of one hand's cards on another's draws, so for "
        "several seats it is an approximation, checked by simulation."
    )

    def __init__(
        self,
        rules: BlackjackRules,
        analysis: BlackjackAnalysis,
        copies: Sequence[int] | None = None,
    ) -> None:
        """`copies`, of each of the 52 cards, is for an analysis of another shoe than the rules'."""
        self._rules, self._net = rules, analysis.net
        self._against = {up: Against(up_card) for up, up_card in analysis.up_cards.items()}
        self._up_card = LuckStep.between(
            [each.worth for each in self._against.values()],
            [float(analysis.up_card_chances[up]) for up in self._against],
        )
        # Every hand doubled and lost, insurance too, and a bet to spare for costs below zero.
        self._worst_luck = 2 * rules.max_split_hands + 1.5 + max(float(self._net), 0)
        if rules.side_bets:
            self._side_luck = SideLuck(rules.side_bets, ways_in_shoe(rules, copies), self._against)
            self.method += (
                " Side bets are included in the turnover, the theoretical win and the luck. The "
                "same cards decide a side bet and its seat's hand, so their results are "
                "correlated, and the band allows for that."
            )

    def appraise(self, rounds: Sequence[Played]) -> list[Appraisal]:
        tables = [self._replay(played) for played in rounds]
        by_up_card: defaultdict[int, list[_Table]] = defaultdict(list)
        for table in tables:
            if table.showdown:
                by_up_card[table.up].append(table)
        for up, waiting in by_up_card.items():
            showdowns = [table.showdown for table in waiting if table.showdown]
            odds = self._against[up].odds
            all_chances, endings = ending_chances(odds, showdowns), odds.dealer.endings
            names = ending_names(endings)
            for table, showdown, chances in zip(waiting, showdowns, all_chances, strict=True):
                step = LuckStep.between(showdown.net_wins(endings), chances)
                table.appraisal.steps.append((step, 1))
                if showdown.live:
                    trial = Trial(names, chances, 1, [ending_of(table.dealer, endings)])
                    table.appraisal.trials.append(trial)
        return [table.appraisal for table in tables]

    def _replay(self, played: Played) -> "_Table":
        seats, total = len(played.bet.taken_seats), sum(played.bet.seats)
        appraisal = Appraisal(seats, self._net * total, self._worst_luck * total)
        against, on_blackjack = self._against[POINTS[played.final.drawn[seats]]], 0.0
        if played.bet.side_bets:
            on_blackjack = self._side_luck.appraise_deal(played, appraisal)
        else:
            appraisal.steps.append((self._up_card, total))
            appraisal.steps += [(against.opening, bet) for bet in played.bet.seats if bet]
        return _Table(self._rules, against, played, appraisal, on_blackjack)


class _Table:
    """Goes through one round, and fills in its appraisal from the deal to the showdown."""

    def __init__(
        self,
        rules: BlackjackRules,
        against: Against,
        played: Played,
        appraisal: Appraisal,
        on_blackjack: float,
    ) -> None:
        self._on_blackjack = on_blackjack  # what side bets gain by a dealer's blackjack
        self._rules, self._against, self.appraisal = rules, against, appraisal
        self.up, drawn = against.odds.up, played.final.drawn
        self._bets = {seat: bet for seat, bet in enumerate(played.bet.seats, 1) if bet}
        self._openings = {
            seat: AS_HAND[drawn[at]] + AS_HAND[drawn[at + len(self._bets) + 1]]
            for at, seat in enumerate(self._bets)
        }
        self._splits: Counter[int] = Counter()
        self._surrendered: set[int] = set()
        self._insured = 0
        dealer, *views = played.final.view()
        self.dealer = sum([_NAMED[card] for card in dealer.cards])
        self._final = {
            view.place: (sum([_NAMED[card] for card in view.cards]), view.stake)
            for view in views
            if view.cards
        }

        is_natural = next(iter(self._openings.values())) == BLACKJACK
        appraisal.trials.append(Trial(_NATURAL, [against.natural], 1, [0] * is_natural))
        for turn, action in played.decisions:
            if action == INSURE:
                self._insure(self._bets[_seat_of(turn.place)] // 2)
            elif turn.actions == (SURRENDER, DECLINE):
                self._decide_before_peek(turn, action)
            elif action != DECLINE:
                self._decide(turn, action)
        if against.odds.peeks:
            self._peek()
        is_over = against.odds.peeks and self.dealer == BLACKJACK
        self.showdown = None if is_over else self._showdown()

    def _hole_makes_blackjack(self) -> Fraction:
        odds, seen = self._against.odds, sum(self._openings.values())
        cards = sum(odds.left.values()) - odds.depletion * 2 * len(self._openings)
        return Fraction(odds.left_of(ACE + TEN - self.up, seen), cards)

    def _insure(self, stake: int) -> None:
        self._insured += stake
        cost = stake * (1 - (1 + INSURANCE_ODDS) * self._hole_makes_blackjack())
        self.appraisal.mistakes.append(("took insurance", cost))

    def _peek(self) -> None:
        chance, worths = float(self._hole_makes_blackjack()), self._against.after_peek
        goes_on = sum(
            bet * (-0.5 if self._gave_up_early(seat) else worths[self._openings[seat]])
            for seat, bet in self._bets.items()
        )
        found = INSURANCE_ODDS * self._insured - self._original_bets_at_risk()
        step = LuckStep.between(
            [goes_on - self._insured, found + self._on_blackjack], [1 - chance, chance]
        )
        self.appraisal.steps.append((step, 1))

    def _original_bets_at_risk(self) -> int:
        return sum(
            bet // 2 if self._gave_up_early(seat) else bet
            for seat, bet in self._bets.items()
            if self._openings[seat] != BLACKJACK
        )

    def _gave_up_early(self, seat: int) -> bool:
        return seat in self._surrendered and self._rules.surrenders_early

    def _decide_before_peek(self, turn: Turn, action: str) -> None:
        seat = _seat_of(turn.place)
        hand, surrenders = self._openings[seat], action == SURRENDER
        should, gain = self._against.early_surrender(hand, has_same_rank(turn))
        if surrenders != should:
            situation = _situation(hand, PAIRS.get(hand, 0), self.up)
            mistake = "surrender, not play on" if surrenders else "play on, not surrender"
            cost = self._bets[seat] * (-gain if surrenders else gain)
            self.appraisal.mistakes.append((f"{situation}: {mistake}", cost))
        if surrenders:
            self._surrendered.add(seat)

    def _decide(self, turn: Turn, action: str) -> None:
        seat, appraisal = _seat_of(turn.place), self.appraisal
        bet, splits, pair = self._bets[seat], self._splits[seat], POINTS[turn.cards[0]]
        hand = sum([AS_HAND[card] for card in turn.cards])
        positions = self._against.split(pair, splits) if splits else self._against.unsplit

        def value(of: str) -> Fraction:
            if of != SPLIT:
                return positions.value(hand, of)
            finished = [each for each in self._final if _seat_of(each) == seat].index(turn.place)
            return self._against.splitting(pair, splits, splits - finished)

        if action != (best := positions.choice(hand, turn.actions)):
            situation = _situation(hand, pair if SPLIT in (action, best) else 0, self.up)
            cost = bet * (value(best) - value(action))
            appraisal.mistakes.append((f"{situation}: {action}, not {best}", cost))
            appraisal.is_exact &= not splits or most_hands(self._rules, pair) == 2
        if action in (HIT, DOUBLE):
            step, busts = positions.draw(hand, action)
            appraisal.steps.append((step, bet))
            final, _stake = self._final[turn.place]
            is_bust = final not in HANDS and _is_one_card(final - hand)
            appraisal.trials.append(Trial(_BUSTS, [busts], 1, [0] * is_bust))
        elif action == SPLIT:
            self._splits[seat] += 1
            appraisal.steps += [(self._against.split(pair, splits + 1).second_card()[1], bet)] * 2
        elif action == SURRENDER:
            self._surrendered.add(seat)

    def _showdown(self) -> Showdown:
        rules = self._rules
        showdown = Showdown(if_blackjack=INSURANCE_ODDS * self._insured, otherwise=-self._insured)
        showdown.if_blackjack += self._on_blackjack - self._original_bets_at_risk()
        if rules.blackjack_takes == "all-bets":
            stakes = sum([stake for _hand, stake in self._final.values()])
            showdown.if_blackjack -= stakes - sum(self._bets.values())
        for place, (hand, stake) in self._final.items():
            seat = _seat_of(place)
            showdown.seen += hand
            if self._openings[seat] == BLACKJACK:
                showdown.otherwise += stake * float(rules.blackjack_odds)
            elif seat in self._surrendered:
                showdown.otherwise -= stake / 2
            elif hand not in HANDS:
                showdown.otherwise -= stake
            elif HANDS[hand].size == rules.charlie:
                showdown.otherwise += stake
            else:
                showdown.live.append((HANDS[hand].total, stake))
        return showdown


def _is_one_card(cards: Cards) -> bool:
    return cards in ONE.values()


def _situation(hand: Cards, pair: int, up: int) -> str:
    facts = HANDS[hand]
    total = f"{'soft' if facts.soft else 'hard'} {facts.total}"
    return f"{f'pair of {card_label(pair)}' if pair else total} against {card_label(up)}"


def _seat_of(place: str) -> int:
    """The number of the seat that a hand belongs to, as 2 for "seat 2b"."""
    return int(place.split()[1].rstrip("bcd"))
