"""Money is a whole number of a currency's minor unit, such as cents. It is never rounded."""

from typing import Annotated

from msgspec import Meta

Amount = Annotated[int, Meta(ge=0, lt=2**53)]  # so that any JSON reader holds it exactly

# ISO 4217 currencies whose minor unit is not a hundredth.
_DECIMALS = {
    **dict.fromkeys("BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF".split(), 0),  # noqa: SIM905
    **dict.fromkeys(["BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"], 3),
}


def decimals_of(currency: str) -> int:
    """The number of decimal places in a currency's amounts: 2 for EUR, 0 for JPY."""
    return _DECIMALS.get(currency, 2)


def format_money(amount: int, currency: str) -> str:
    """An amount of minor units as text: 123456 in EUR is "1,234.56 EUR"."""
    decimals = decimals_of(currency)
    major, minor = divmod(abs(amount), 10**decimals)
    fraction = f".{minor:0{decimals}}" if decimals else ""
    return f"{'-' if amount < 0 else ''}{major:,}{fraction} {currency}"
