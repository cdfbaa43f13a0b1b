"""A table's limits and currency, as far as its game file states them.

The dealer has defaults for them all, but those are not facts about a supplier's game.
"""

from audit.render.figures import money
from audit.render.model import Figure
from engine.catalog.game import Game, TableTerms, WagerLimits
from engine.words import counted, series


def states_currency(table: TableTerms) -> bool:
    return "currency" in table.model_fields_set


def states_max_bet(table: TableTerms, wager: str) -> bool:
    """Whether the game file gives the most that may be staked on this wager."""
    return wager in table.limits or "max_bet" in table.model_fields_set


def amount_at(table: TableTerms, amount: int) -> Figure:
    """Return an amount in the table's currency, or in minor units if its file names none."""
    if states_currency(table):
        return money(amount, table.currency)
    return Figure(f"{counted(amount, 'minor unit')} (such as cents)", amount)


def limits_in_words(game: Game) -> list[str]:
    """Return sentences on the limits that the game file states, and on what it leaves out."""
    table, each = game.table, f"for each {game.family.staked_on}"
    has_min, has_max = (key in table.model_fields_set for key in ("min_bet", "max_bet"))
    sentences = []
    if has_min and has_max:
        sentences.append(f"The table's limits are {_span(table, table)} {each}.")
    elif has_min or has_max:
        end, amount = ("minimum", table.min_bet) if has_min else ("maximum", table.max_bet)
        sentences.append(f"The table's {end} is {amount_at(table, amount).text} {each}.")
    sentences += [
        f"The limits on {wager} are {_span(table, own)}." for wager, own in table.limits.items()
    ]
    has_own_limits = table.limits.keys() >= game.rules.wagers.keys()
    stated = {
        "minimum bet": has_min or has_own_limits,
        "maximum bet": has_max or has_own_limits,
        "currency": states_currency(table),
    }
    if absent := [name for name, is_stated in stated.items() if not is_stated]:
        sentences.append(f"The game file states no {series(absent, 'or')} for the table.")
    return sentences


def _span(table: TableTerms, limits: TableTerms | WagerLimits) -> str:
    low = amount_at(table, limits.min_bet).text if states_currency(table) else f"{limits.min_bet:,}"
    return f"{low} to {amount_at(table, limits.max_bet).text}"
