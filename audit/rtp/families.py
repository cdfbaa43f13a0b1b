"""The register of analysers. Each is imported only when it is needed."""

from importlib import import_module

from audit.rtp.contract import GameMath
from engine.games.contract import Rules

_MODULES = {
    "blackjack": "audit.rtp.blackjack.game_math",
    "video-poker": "audit.rtp.video_poker.game_math",
}


def game_math(
    family: str, rules: Rules, coins: int | None = None, chart: object | None = None
) -> GameMath:
    """Analyse these rules with their family's analyser.

    A family refuses a coin level or a strategy chart that it has no use for.
    """
    math: GameMath = import_module(_MODULES[family]).Math(rules, coins, chart)
    return math
