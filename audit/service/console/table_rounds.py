"""A tester's own rounds, as the test table lists them and adds them up."""

from itertools import islice

from msgspec.structs import replace
from pydantic import BaseModel

from audit.service.auth.store import Token
from engine.ledger.summary import RoundSummary
from engine.money import format_money
from engine.store.reading import Reader, RoundFilter

CHANNEL = "table"
FULL_BALANCE = 1_000_000  # in minor units, such as cents
_LATEST_ROUNDS = 10
_UNSETTLED = {"open": "not finished", "frozen": "not settled", "void": "bet refunded"}


class FinishedRound(BaseModel):
    """One row of a table's list of rounds."""

    id: str
    bet: str
    result: str


class Statement(BaseModel):
    """What the log says of one tester's play."""

    net: str  # paid less staked, in minor units; as text, since it can be too large for JSON
    rounds: list[FinishedRound]


def player_of(token: Token) -> str:
    """The tester's player reference, made from its token's ID.

    The log is for ever, and a token's name may be a person's, or pass to another token.
    """
    return f"tester-{token.id}"


def rounds_of(token: Token) -> RoundFilter:
    """The tester's own rounds. An operator could deal for real money under the same reference."""
    return RoundFilter(player=player_of(token), mode="demo")


def statement_of(log: Reader, token: Token, game_id: str, currency: str) -> Statement:
    """The tester's net win at every table in this currency, and its latest rounds of one game."""
    played = list(log.search(replace(rounds_of(token), channel=CHANNEL)))
    net = sum(each.paid - each.staked for each in played if each.currency == currency)
    finished = (each for each in played if each.game == game_id and each.status != "open")
    return Statement(net=str(net), rounds=[*map(_row, islice(finished, _LATEST_ROUNDS))])


def result_in_words(listed: RoundSummary) -> str:
    """What the round paid, or why it has no payout."""
    return _UNSETTLED.get(listed.status) or format_money(listed.paid, listed.currency)


def _row(listed: RoundSummary) -> FinishedRound:
    bet = format_money(listed.staked, listed.currency)
    return FinishedRound(id=listed.round_id, bet=bet, result=result_in_words(listed))
