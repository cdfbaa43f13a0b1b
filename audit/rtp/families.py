"""The register of analysers. Each is imported only when it is needed."""

from importlib import import_module
from pathlib import Path
from types import ModuleType

from audit.rtp.contract import GameMath
from engine.errors import InputError
from engine.games.contract import Rules
from engine.schema import quoted, suggestion
from engine.text import Decoder

# By family and semantics, so that no analyser is handed a rule that it does not know.
_MODULES = {
    ("baccarat", 1): "audit.rtp.baccarat.game_math",
    ("blackjack", 1): "audit.rtp.blackjack.game_math",
    ("blackjack", 2): "audit.rtp.blackjack.game_math",
    ("keno", 1): "audit.rtp.keno.game_math",
    ("roulette", 1): "audit.rtp.roulette.game_math",
    ("slot", 1): "audit.rtp.slot.game_math",
    ("video-poker", 1): "audit.rtp.video_poker.game_math",
    ("video-poker", 2): "audit.rtp.video_poker.game_math",
    ("wheel", 1): "audit.rtp.wheel.game_math",
}


def game_math(
    family: str, rules: Rules, coins: int | None = None, strategy: object | None = None
) -> GameMath:
    """Analyse these rules with their family's analyser.

    `strategy` is what `read_strategy` gave. A family refuses a coin level that it has no use for.
    """
    math: GameMath = _analyser(family, rules).Math(rules, coins, strategy)
    return math


def read_strategy(
    family: str, rules: Rules, choice: str, sheet: str | None, decoder: Decoder
) -> object:
    """Return `choice` if it names one of the family's strategies, or else what that file holds."""
    analyser = _analyser(family, rules)
    if not hasattr(analyser, "STRATEGIES"):
        raise InputError("The player makes no decisions in this game; leave out --strategy.")
    if choice in analyser.STRATEGIES and not Path(choice).is_file():
        return choice
    if not Path(choice).exists() and choice.isalpha() and analyser.STRATEGIES:
        raise InputError(
            f"{quoted(choice)} is neither a file nor a strategy for this game; "
            + suggestion(choice, analyser.STRATEGIES)
        )
    with decoder:
        strategy: object = analyser.read_strategy(choice, sheet, decoder)
    return strategy


def _analyser(family: str, rules: Rules) -> ModuleType:
    return import_module(_MODULES[family, rules.semantics])
