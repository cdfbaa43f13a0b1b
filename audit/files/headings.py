"""The usual names of columns."""

import re
from collections.abc import Sequence

from audit.files.units import is_unit
from engine.errors import InputError

_FILLERS = {"total", "sum", "of", "amount", "amt", "value", "daily", "the", "is", "utc", "units"}


def names(text: str) -> frozenset[str]:
    """Names parted by commas, in the form that `name_of` gives."""
    return frozenset(name.replace(" ", "") for name in re.split(r",\s*", text))


USUAL = {
    "stake": names(
        """stake, stakes, staked, bet, wager, wagered, turnover, handle, coin in, player bet,
        bet size, einsatz, einsätze, umsatz, mise, mises, apuesta, aposta, puntata, inzet, insats"""
    ),
    "win": names(
        """win, won, winnings, payout, payouts, paid, paid out, coin out, prize, prizes, returned,
        player win, player winnings, paid to players, auszahlung, premio"""
    ),
    "rounds": names(
        """rounds, games, spins, hands, plays, game rounds, rounds played, games played,
        hands played, spins played, round count, rounds count, game count, games count, spin count,
        hand count, number rounds, number games, number spins, number hands, no rounds, no games,
        no spins, no hands, num rounds, num games, num spins, num hands, n rounds, runden, spiele"""
    ),
    "date": names(
        """date, gaming date, gaming day, game date, business date, business day, report date,
        round date, play date, date time, timestamp, datum, fecha"""
    ),
    "id": names("round id, round no, round number, round ref, game round id, spin id, hand id"),
    "currency": names("currency, currency code, ccy, cur, curr, währung, devise, moneda, valuta"),
    "channel": names("channel, kanal, canal"),
    "game": names("game, game name, game title, spiel, jeu, juego"),
    "mode": names("mode, play mode, game mode, money mode, play type, money type, account type"),
    "status": names("status, round status, bet status, game status, round state"),
}
# Taken only where no column has a usual name. Those for amounts may head counts or ratios.
SECOND_BEST = {
    "stake": names("bets, wagers"),
    "win": names("wins, return, returns"),
    "rounds": names("bet count, bets count, wager count, number bets, no bets, num bets"),
    "date": names(
        """day, time, ts, created, created at, played at, settled at, started at, ended at,
        start time, end time, round time, period, week, month, tag, opened, opened at"""
    ),
    "id": names("id, round, game round, bet id, transaction id"),
    "channel": names("platform, device, device type"),
    "game": names("game id, game code"),
    "status": names("state"),
}
# Columns of yes and no, with the answer that a row must give to count.
FLAGS = {
    **dict.fromkeys(names("real, real money, settled, completed, finished"), True),
    **dict.fromkeys(names("demo, fun, test, test account, test player, free play"), False),
    **dict.fromkeys(names("void, voided, cancelled, canceled, refunded, rolled back"), False),
}
# Columns that follow from the stake and the win. A "result" may be the player's or the house's.
DERIVED = {
    "ggr": names(
        """ggr, ggy, gross gaming revenue, gross gaming yield, gross revenue, revenue, hold,
        house win, house profit, casino win, gross win, house net, house pl, operator profit,
        bruttospielertrag"""
    ),
    "profit": names(
        """player profit, player net, player result, player net win, player pl, player pnl,
        player win loss, player profit loss"""
    ),
    "result": names(
        """profit, net, net win, net profit, net result, net winnings, result, win loss,
        profit loss, pl, pnl"""
    ),
    "multiplier": names("multiplier, multi, mult, payout multiplier, win multiplier, payout x"),
    "rtp": names(
        """rtp, rtp %, actual rtp, actual rtp %, return to player, return to player %, payout %,
        payout percent, payout percentage, payout ratio, payback, payback %"""
    ),
    "hold": names("hold %, actual hold %, hold percent, hold percentage"),
}
RATIOS = ("rtp", "hold")  # the shares of the stake that were paid and kept
OF_A_PERIOD = names("turnover, handle, umsatz")
OF_A_CASINO_FLOOR = names("coin in, handle")
COUNTS = names("bets, wagers, bet count, bets count, number bets, no bets, count, players")
_NOT_OWN_SUM = names("average, avg, mean, median, cumulative, running, lifetime, mtd, ytd, ltd")
_NOT_PAID = {"net", "ggr", "ngr", "ggy", "profit", "hold", "house", "revenue", "margin", "loss"}
_EXTRAS = names("jackpot, jackpots, jp, progressive, handpay, handpays, insurance, sidebet")
_SIDE_BET = re.compile(
    r"sidebets|perfect.?pair|lucky.?lad|21.?(?:\+|plus).?3|twenty.?one.?plus.?three", re.IGNORECASE
)
_PARTS = names("bonus, side, free, freespin, freespins, feature, gamble, base, extra, ante, hand")
_MONEY = names(
    "win, wins, won, winnings, payout, payouts, paid, pay, pays, prize, bet, bets, stake, wager"
)
_NOT_MONEY = names("id, no, number, count, %, rtp, rate, level, type, pool, contribution")


def words_of(heading: str) -> list[str]:
    """The heading's words and signs in small letters: "betAmount €" has three."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).replace("#", " no ")
    return re.findall(r"[a-z]{1,2}\$|[^\W_]+|[%$€£¥₠-₿]", spaced.casefold())


def name_of(heading: str) -> str:
    """The heading without case, punctuation and units: "Total Bet (EUR)" is "bet"."""
    words = [word for word in words_of(heading) if word not in _FILLERS]
    while words and is_unit(words[-1]):
        words.pop()
        if words[-1:] == ["in"] and words != ["coin", "in"]:
            words.pop()
    while words[1:] and is_unit(words[0]):
        words.pop(0)
    return "".join(words)


def bare(text: str) -> str:
    """The text's letters and digits, in small letters."""
    return "".join(filter(str.isalnum, text.casefold()))


def is_net(heading: str) -> bool:
    """Whether it names a difference between stakes and wins."""
    return not _NOT_PAID.isdisjoint(words_of(heading))


def is_figure(heading: str) -> bool:
    """Whether it names a result of play, which cannot say whose play it was."""
    words = {"%", "rtp", "count", *_NOT_PAID}
    return name_of(heading) in COUNTS or not words.isdisjoint(words_of(heading))


def is_average_or_running(heading: str) -> bool:
    """Whether it names an average or a running total, and so not the row's own sum."""
    return not _NOT_OWN_SUM.isdisjoint(words_of(heading))


def is_part_of_play(heading: str) -> bool:
    """Whether it names money that may belong to the stake or the win, as "Bonus Win" does."""
    words = set(words_of(heading))
    is_extra = words & _EXTRAS or _SIDE_BET.search(heading)
    return bool(is_extra or (words & _PARTS and words & _MONEY)) and not words & _NOT_MONEY


def is_minor(heading: str) -> bool:
    """Whether it says that amounts are in the currency's minor units."""
    return "minor" in words_of(heading)


def says_amount(heading: str) -> bool:
    """Whether it says that it holds money, and so not a count."""
    return any(word in ("amount", "amt", "value") or is_unit(word) for word in words_of(heading))


def columns_named(cells: Sequence[str], wanted: str) -> list[int]:
    """The column with this number, or the columns with this heading."""
    if wanted.isdecimal():
        return [at for at in range(len(cells)) if str(at + 1) == wanted]
    exact = [at for at, cell in enumerate(cells) if cell.casefold() == wanted.casefold()]
    return exact or [at for at, cell in enumerate(cells) if bare(cell) == bare(wanted) != ""]


def headings_by_role(given: Sequence[str]) -> dict[str, str]:
    """The values of --column, as a heading for each role."""
    pairs = (each.partition("=") for each in given)
    headings = {role.strip().lower(): heading for role, _, heading in pairs}
    if not all(headings.values()) or len(headings) < len(given):
        raise InputError("--column takes ROLE=HEADING, such as stake=Wagered, once for each role.")
    return headings
