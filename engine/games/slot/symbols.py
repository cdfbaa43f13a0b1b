"""A slot's symbols, which are its designer's own text."""

import unicodedata

MAX_SYMBOL_LENGTH = 32

# Control characters, surrogates, private use, and line and paragraph separators.
_UNPRINTABLE = ("Cc", "Cs", "Co", "Zl", "Zp")
_TEXT_DIRECTION_CONTROLS = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def fault_of(symbol: str) -> str | None:
    """Why this text cannot be a symbol, or None if it can."""
    if not 1 <= len(symbol) <= MAX_SYMBOL_LENGTH:
        return f"a symbol has 1 to {MAX_SYMBOL_LENGTH} characters"
    if symbol != symbol.strip():
        return "a symbol may not start or end with a space"
    if "\\" in symbol:
        return "a symbol may not hold a backslash"
    for character in symbol:
        if unicodedata.category(character) in _UNPRINTABLE or character in _TEXT_DIRECTION_CONTROLS:
            return f"a symbol may not hold the unprintable character U+{ord(character):04X}"
    return None


def key_for(symbol: str) -> str:
    r"""The symbol as a key of the rules document, whose keys are ASCII: "É" is \u{c9}."""
    return "".join(each if each.isascii() else f"\\u{{{ord(each):x}}}" for each in symbol)


def is_blank(symbol: str) -> bool:
    """Whether the symbol's name says that it is meant to pay nothing."""
    return symbol.casefold() in ("blank", "bl", "ghost", "empty") or not symbol.strip("-_.~")
