"""The register of game families, in every version that a log may hold."""

from engine.games.baccarat import play as baccarat
from engine.games.blackjack import play as blackjack
from engine.games.contract import Document, Family, Rules
from engine.games.keno import play as keno
from engine.games.roulette import play as roulette
from engine.games.slot import play as slot
from engine.games.video_poker import play as video_poker
from engine.games.wheel import play as wheel

_VERSIONS = (
    baccarat.FAMILY,
    blackjack.FAMILY,
    blackjack.FAMILY_2,
    keno.FAMILY,
    roulette.FAMILY,
    slot.FAMILY,
    video_poker.FAMILY,
    video_poker.FAMILY_2,
    wheel.FAMILY,
)
FAMILIES = {(family.name, family.semantics): family for family in _VERSIONS}


def newest_families() -> dict[str, Family]:
    """The newest version of each family, by name. It knows every key that a game file may use."""
    return {name: FAMILIES[name, semantics] for name, semantics in sorted(FAMILIES)}


def read_rules(name: str, sections: Document) -> tuple[Family, Rules]:
    """The lowest version of a family that can hold these rules, and the rules as it reads them.

    A game that uses nothing new thus keeps its digest, and older releases can still replay it.
    """
    newest = newest_families()[name]
    rules = newest.read_rules(sections)
    lowest = FAMILIES[name, rules.semantics]
    return lowest, rules if lowest is newest else lowest.read_rules(rules.sections())
