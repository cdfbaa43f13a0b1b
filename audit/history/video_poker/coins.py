"""A video poker row's bet. Most files state only a stake, but a royal's pay depends on coins."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from audit.files.headings import names
from audit.history.columns import Role
from audit.history.contract import RoundReader
from audit.history.money import value_of
from audit.history.pays import IN_COINS
from audit.history.problems import ILLEGAL_STAKE, RowError, UncheckedRowError, WrongRoundError
from audit.history.row import HistoryRow
from engine.errors import InputError
from engine.games.contract import Bet
from engine.games.video_poker.rules import PokerBet, PokerRules
from engine.schema import quoted


class Coins:
    """How one file's stakes divide into hands, coins and a coin's value."""

    roles = (
        Role(
            "coins",
            names(
                """coins, coins bet, coins played, coins per hand, num coins, number coins,
                coin count, coin level, bet level, credits, credits played"""
            ),
        ),
        Role("coin_value", names("coin, coin size, denomination, denom"), is_money=True),
    )

    def __init__(
        self, reader: RoundReader, rules: PokerRules, sample: Sequence[HistoryRow]
    ) -> None:
        self._reader, self._rules = reader, rules
        self._bets: dict[tuple[int, int, int], Bet] = {}
        columns, request, money = reader.setup.columns, reader.setup.request, reader.setup.money
        if "stake" not in columns and "coins" not in columns:
            raise columns.missing("the amount staked", "stake", "coins")
        if request.coins:
            rules.pays_at(request.coins)
        self._coins = request.coins
        self._is_each = request.stake_is == "each" or (
            request.stake_is is None and "per" in columns.words("stake")
        )
        self._is_in_coins = "stake" in columns and money.units["stake"].currency in IN_COINS
        self._value = self._given_value() if request.coin_value else None
        self.has_value = "coin_value" in columns or self._value is not None
        self.is_stated = self.has_value or "coins" in columns or self._coins is not None
        self.readings: list[str] = []
        if "stake" in columns and rules.max_hands > 1:
            covers = "each hand" if self._is_each else "all of a round's hands together"
            self.readings.append(
                f"{quoted(columns.heading('stake'))} is taken to hold the bet on {covers}."
            )
        if "stake" not in columns and not self.has_value:
            self._value = money.ticks
            self.readings.append("No coin value is stated, so wins are taken to be in coins.")
        elif not self.is_stated:
            self._settle_level(sample)

    def _given_value(self) -> int:
        request, money = self._reader.setup.request, self._reader.setup.money
        value = value_of(request.coin_value or "", money.mark) or value_of(
            request.coin_value or "", "."
        )
        ticks = (value or Fraction(0)) * money.ticks
        if ticks <= 0 or ticks.denominator != 1:
            raise InputError("--coin-value takes an amount in major units, such as 0.25.")
        return int(ticks)

    def _settle_level(self, sample: Sequence[HistoryRow]) -> None:
        """Infer the coins: stakes of 1, 2, ... times the least count them. Else assume the most."""
        most, stakes = self._rules.max_coins, set()
        for row in sample:
            with suppress(RowError):
                stakes.add(row.stake())
        least = min(stakes, default=0)
        if most > 2 and stakes == {least * coins for coins in range(1, most + 1)}:
            self._value = least
            self.readings.append(
                f"The stakes are 1 to {most} times {sample[0].shown(least)}, so that amount is "
                "taken as the value of a coin. The options --coins and --coin-value override this."
            )
        elif any(
            line[0] * coins != pay for line in self._rules.pays for coins, pay in enumerate(line, 1)
        ):
            self.readings.append(
                "The file does not state the number of coins, so every hand is taken to be played "
                f"for the maximum of {most}. Some pays depend on that. The options --coins and "
                "--coin-value override it."
            )

    def value(self, row: HistoryRow) -> int | None:
        """Return the value of the row's coin, if it is stated."""
        return row.stake("coin_value") if "coin_value" in row.columns else self._value

    def hands(self, row: HistoryRow) -> int:
        """Return the number of hands that the stake pays for, if coins and value tell; or 1."""
        coins, value = row.count("coins") or self._coins, self.value(row)
        is_told = coins and value and "stake" in row.columns and not self._is_each
        return (
            max(1, self._stake(row, value) // (coins * value)) if coins and value and is_told else 1
        )

    def bet(self, row: HistoryRow, hands: int) -> Bet:
        """Return the row's bet on so many hands."""
        coins, value = row.count("coins"), self.value(row)
        coins = self._coins if coins is None else coins
        if coins and coins > self._rules.max_coins and coins % hands == 0:
            coins //= hands  # the column counts the coins of all the hands
        if "stake" not in row.columns:
            if coins is None or value is None:
                raise UncheckedRowError("no stake is stated", "This row has no number of coins.")
            return self._checked(row, value, coins, hands)
        stake = self._stake(row, value)
        if not stake or coins == 0 or value == 0:
            raise WrongRoundError(ILLEGAL_STAKE, "Nothing was staked.")
        shares = 1 if self._is_each and len(row.stakes()) == 1 else hands
        if (
            value is not None
            and not self.is_stated
            and (stake % (value * shares) or stake > value * shares * self._rules.max_coins)
        ):
            value = None  # the first rows' coin was only a guess
        if value is None:
            coins = coins or self._rules.max_coins
            bet = self._checked(row, stake // (coins * shares), coins, hands)
            if stake % (coins * shares):
                raise row.unreadable("stake", f"an amount that divides into {coins * shares} coins")
            return bet
        if stake != value * shares * (coins or stake // (value * shares)):
            count = f"{coins * shares} coins" if coins else "a whole number of coins on each hand"
            raise WrongRoundError(
                ILLEGAL_STAKE,
                f"The stake of {row.shown(stake)} does not equal {count} at a coin value of "
                f"{row.shown(value)}.",
            )
        return self._checked(row, value, stake // (value * shares), hands)

    def _stake(self, row: HistoryRow, value: int | None) -> int:
        is_converted = self._is_in_coins and self.has_value and value
        return row.stake() * value // row.money.ticks if value and is_converted else row.stake()

    def _checked(self, row: HistoryRow, coin: int, coins: int, hands: int) -> Bet:
        key = coin, coins, hands
        if key not in self._bets:
            if len(self._bets) > 10_000:
                self._bets.clear()
            # A row for each hand is one hand of a round that may have any number.
            allowed = self._rules.draw.hands[0] if "part" in row.columns else hands
            self._reader.read_bet({"coin": coin, "coins": coins, "hands": allowed})
            self._bets[key] = PokerBet(coin=coin, coins=coins, hands=hands)
        return self._bets[key]
