"""The least pay of one paytable line at which a game returns 100%.

Under fixed holds the RTP is a straight line in that pay, and best play is the highest of all those
lines. So the pay at which any holds reach 100% is enough for best play too, and Newton's method
comes down on the least one in a few analyses. The last analysis shows that one coin less is short.
"""

from functools import cache

from msgspec.structs import replace

from audit.rtp.break_even import BreakEven
from audit.rtp.video_poker.analysis import Analyser, PokerAnalysis
from audit.rtp.video_poker.draws import DrawTables
from audit.rtp.video_poker.sheet import coins_in_words
from engine.errors import InputError
from engine.games.video_poker.rules import MAX_PAY, PokerRules
from engine.schema import quoted, suggestion


def break_even(
    rules: PokerRules,
    tables: DrawTables,
    name: str,
    present: PokerAnalysis,
    analyse: Analyser,
    play: str,
) -> BreakEven:
    """Return the break-even of the named line. `analyse` gives the outcomes of other pays."""
    line, coins = _line_named(rules, tables, name), present.coins
    name = rules.categories[line].name

    @cache
    def at(pay: int) -> PokerAnalysis:
        pays = [list(each) for each in rules.pays]
        pays[line][coins - 1] = pay
        return analyse(replace(rules, pays=tuple(map(tuple, pays))), coins, tables)

    enough = min(_enough_for(present, line), MAX_PAY)
    if enough == MAX_PAY and at(enough).rtp < 1:
        raise InputError(
            f"No pay for {name}, up to the limit of {MAX_PAY:,} coins, makes this game return "
            f"100% at {coins_in_words(coins)}, {play}."
        )
    while enough and at(enough - 1).rtp >= 1:
        enough = _enough_for(at(enough - 1), line)
    rtp_below = at(enough - 1).rtp if enough else None
    return BreakEven(name, coins, present.pays[line], enough, at(enough).rtp, rtp_below, play)


def _enough_for(analysis: PokerAnalysis, line: int) -> int:
    """The least pay at which these same holds return 100%, or the limit if there is none."""
    others = zip(analysis.pays, analysis.combinations, strict=True)
    lacking = analysis.total * analysis.coins
    lacking -= sum(pay * count for at, (pay, count) in enumerate(others) if at != line)
    if lacking <= 0:
        return 0
    made = analysis.combinations[line]
    return -(-lacking // made) if made else MAX_PAY


def _line_named(rules: PokerRules, tables: DrawTables, name: str) -> int:
    names = [category.name for category in rules.categories]
    key = "_".join(name.lower().removeprefix("pays.").replace("-", " ").split())
    if key not in names:
        raise InputError(
            f"This game's paytable has no line {quoted(name)}; {suggestion(key, names)}"
        )
    if not tables.hands_by_line()[names.index(key)]:
        raise InputError(
            f"{key} is never paid, so its pay cannot change the RTP: the deck makes no such hand, "
            "or every such hand is paid as another line of the paytable."
        )
    return names.index(key)
