"""A game's rules, its limits, its whole paytable and its assumptions."""

from collections.abc import Iterator

from audit.cert.pages.paytables import paytable_sections
from audit.par_sheet.limits import limits_in_words
from audit.render.model import Bullets, Section
from engine.catalog.game import Game


def rules_sections(game: Game) -> Iterator[Section]:
    """Yield all that a reader needs to tell whether this is the game that they mean."""
    yield Section("", [Bullets([*game.rules.describe(), *limits_in_words(game)])])
    yield from paytable_sections(game.rules)
    if game.assumptions:
        yield Section("Assumptions", [Bullets([each.text for each in game.assumptions])])
