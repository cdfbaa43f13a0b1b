"""Mechanics that only a title shows, and that no game file can describe."""

import re

from audit.game_import.account import INCOMPLETE
from audit.game_import.paytable.layout import Layout
from engine.schema import quoted

_NOT_MODELLED = {
    # "Payout multiplier" and "multipliers of the bet" only say how the pays are written.
    "multipliers": r"ultimate ?x|(?:super|double) times pay|hot roll|multi ?strike"
    r"|(?<!\bno )(?<!pay )(?<!payout )(?<!bet )multipliers?(?! (?:of|per) )",
    "a pay for the order of the cards": r"(?<!\bno )(?:sequential|reversible)|seq royals?",
    "extra cards": r"(?:five|5) aces|dream card|extra draw",
    "several decks": r"(?:[2-9]|two|three|four|five|six|eight|double|multi(?:ple)?) ?decks?",
}


def mechanic_not_modelled(text: str) -> str | None:
    """The mechanic that a title or note names, if it is one that changes the return."""
    words = " ".join(re.findall(r"[^\W_]+", text.casefold()))
    found = (kind for kind, names in _NOT_MODELLED.items() if re.search(rf"\b(?:{names})\b", words))
    return next(found, None)


def refuse_other_mechanics(layout: Layout) -> None:
    """Refuses a table whose titles or notes name such a mechanic."""
    texts = {row: row.text for row in layout.skipped_rows}
    if layout.header:
        texts[layout.header] = layout.header.cell(layout.name_column)
    for row, text in texts.items():
        if kind := mechanic_not_modelled(text):
            raise row.refusal(
                f"{quoted(text)} names a game with {kind}, which cutcard cannot analyse. To import "
                f"the pays alone, leave the {row.unit} out with --skip {row.number}. " + INCOMPLETE
            )
