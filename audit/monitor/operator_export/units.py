"""Currencies and scales, as headings and amounts spell them."""

import re
from typing import NamedTuple

_CODES = frozenset(
    re.findall(
        r"\w+",
        """AED AMD ARS AUD AZN BAM BDT BGN BOB BRL BYN CAD CHF CLP CNY COP CRC CZK DKK DOP EGP EUR
        GBP GEL GHS HKD HRK HUF IDR ILS INR ISK JPY KES KRW KZT LKR MAD MDL MKD MOP MXN MYR NGN NOK
        NZD PEN PHP PKR PLN PYG RON RSD RUB SAR SEK SGD THB TND TRY TWD TZS UAH UGX USD UYU UZS VND
        XAF XOF ZAR ZMW BCH BTC DOGE ETH LTC TRX USDC USDT XRP""",
    )
)
_SIGNS = dict(
    re.findall(
        r"(\S+)=(\S+)",
        """€=EUR euro=EUR euros=EUR £=GBP ₹=INR ₽=RUB ₺=TRY ₩=KRW ₴=UAH ₦=NGN ₱=PHP ₿=BTC zł=PLN
        kč=CZK us$=USD c$=CAD ca$=CAD a$=AUD au$=AUD nz$=NZD r$=BRL hk$=HKD ft=HUF lei=RON fr=CHF
        dollars=$""",
    )
)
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
    word = text.casefold().removesuffix(".")
    if word.upper() in _CODES:
        return word.upper()
    return word if word in SHARED_SIGNS else _SIGNS.get(word)


def is_unit(word: str) -> bool:
    return word in _POWERS or word in _TOKENS or currency_of(word) is not None


def unit_of(words: list[str]) -> Unit:
    currencies = [word if word in _TOKENS else currency_of(word) for word in words]
    powers = [_POWERS[word] for word in words if word in _POWERS]
    return Unit(next(filter(None, currencies), ""), sum(powers))
