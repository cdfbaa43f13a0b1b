"""Currencies and scales, as headings and amounts spell them."""

from datetime import date
from typing import NamedTuple

from babel.core import get_global
from babel.numbers import get_currency_symbol, get_territory_currencies

_SINCE_2020 = {
    code
    for territory in get_global("territory_currencies")
    for code in get_territory_currencies(territory, date(2020, 1, 1), date.max)
}
_ENGLISH_WORDS = {"ALL", "CUP", "TOP"}  # "Top win" is not a win in Tonga's currency
CRYPTO = {"BCH", "BTC", "DOGE", "ETH", "LTC", "TRX", "USDC", "USDT", "XRP"}
_CODES = (_SINCE_2020 - _ENGLISH_WORDS) | CRYPTO
# The signs that English uses, such as € and CA$, and some that are used only at home.
_SIGNS = {
    **{get_currency_symbol(code, "en").casefold(): code for code in _CODES},
    "₽": "RUB",
    "₺": "TRY",
    "₴": "UAH",
    "₦": "NGN",
    "₿": "BTC",
    "zł": "PLN",
    "kč": "CZK",
    "us$": "USD",
    "c$": "CAD",
    "au$": "AUD",
    "ft": "HUF",
    "lei": "RON",
    "fr": "CHF",
    "euro": "EUR",
    "euros": "EUR",
    "dollars": "$",
}
# Signs that several currencies share stay as they are, unless the row also has a code.
SHARED_SIGNS = {
    "$": {"USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN", "ARS", "CLP", "COP", "UYU"},
    "¥": {"JPY", "CNY"},
    "kr": {"SEK", "NOK", "DKK", "ISK"},
    "rs": {"INR", "PKR", "LKR"},
}
_POWERS = {
    **dict.fromkeys(("cent", "cents", "ct", "pence", "minor"), -2),
    **dict.fromkeys(("k", "000", "000s", "1000", "1000s", "thousand", "thousands", "tsd"), 3),
    **dict.fromkeys(("m", "mn", "mio", "million", "millions"), 6),
}
_TOKENS = ("coins", "credits", "chips")


class Unit(NamedTuple):
    """What a heading says of its numbers: each is so many times 10**power of the currency."""

    currency: str = ""
    power: int = 0


def currency_of(text: str) -> str | None:
    """The currency's code, or its sign if several share it; None if the text is no currency."""
    word = text.casefold().removesuffix(".")
    if word.upper() in _CODES:
        return word.upper()
    return word if word in SHARED_SIGNS else _SIGNS.get(word)


def is_unit(word: str) -> bool:
    return word in _POWERS or word in _TOKENS or currency_of(word) is not None


def unit_of(words: list[str]) -> Unit:
    """The unit that a heading's words state."""
    currencies = [word if word in _TOKENS else currency_of(word) for word in words]
    powers = [_POWERS[word] for word in words if word in _POWERS]
    return Unit(next(filter(None, currencies), ""), sum(powers))
