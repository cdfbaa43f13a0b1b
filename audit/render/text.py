"""Words and figures as people read them."""


def printable(text: str) -> str:
    """Text from a user or a log, with control characters spelt out so no terminal obeys them."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
