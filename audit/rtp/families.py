"""The register of analysers. Each is imported only when it is needed."""

from importlib import import_module

from audit.rtp.contract import GameMath
from engine.games.contract import Rules

# By family and semantics, so that no analyser is handed a rule that it does not know.
_MODULES = {
    ("blackjack", 1): "audit.rtp.blackjack.game_math",
    ("blackjack", 2): "audit.rtp.blackjack.game_math",
    ("video-poker", 1): "audit.rtp.video_poker.game_math",
    ("video-poker", 2): "audit.rtp.video_poker.game_math",
}


def game_math(
    family: str, rules: Rules, coins: int | None = None, chart: object | None = None
) -> GameMath:
    """Analyse these rules with their family's analyser.

    A family refuses a coin level or a strategy chart that it has no use for.
    """
    math: GameMath = import_module(_MODULES[family, rules.semantics]).Math(rules, coins, chart)
    return math
