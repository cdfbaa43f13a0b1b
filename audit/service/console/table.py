"""The test table's pages. They hold the rules; the scripts in static/table play through /v1."""

from http import HTTPStatus
from typing import Annotated
from zoneinfo import ZoneInfo

from fastapi import APIRouter, Query, Request, Response

from audit.service.callers import AnyRole, Tester, service_of
from audit.service.console.pages import has_template, page
from audit.service.console.table_assumptions import assumptions_of
from audit.service.console.table_rounds import (
    CHANNEL,
    FULL_BALANCE,
    Statement,
    player_of,
    result_in_words,
    rounds_of,
    statement_of,
)
from audit.service.console.zones import browsers_zone
from audit.service.core import CURSOR, Service
from engine.catalog.game import MAX_BET, Game, game_from_document
from engine.dealer.custody import read_own
from engine.errors import NotFoundError
from engine.ledger.records import Rules
from engine.money import decimals_of, format_money
from engine.schema import quoted

router = APIRouter()

_MOST_CHIPS = 9
_ROUNDS_A_PAGE = 25


@router.get("/table")
async def lobby(
    token: AnyRole,
    request: Request,
    after: Annotated[str | None, Query(pattern=f"^{CURSOR}$")] = None,
) -> Response:
    """The page of the games that a tester can play, and of its own rounds.

    `after` marks the end of the page of rounds before this one.
    """
    if token.role != "tester":
        return _needs_a_tester(request)
    service = service_of(request)
    found = await service.read(lambda log: log.open_rounds([player_of(token)]))
    unfinished = [each for each in found if (each.mode, each.channel) == ("demo", CHANNEL)]
    games = service.games.values()
    return page(
        request,
        "table_lobby.html",
        games=service.games,
        playable=[(game, _file_name(game)) for game in games if _has_table(game)],
        others=[game for game in games if not _has_table(game)],
        unfinished=unfinished,
        played=await service.search(rounds_of(token), _ROUNDS_A_PAGE, after),
        is_first_page=after is None,
        result_in_words=result_in_words,
        zone=ZoneInfo(browsers_zone(request)),
        money=format_money,
    )


@router.get("/table/{game_id}")
async def table(
    game_id: str,
    token: AnyRole,
    request: Request,
    rules: Annotated[str | None, Query(pattern="^[0-9a-f]{64}$")] = None,
) -> Response:
    """The test table for one game.

    `rules` is the digest that an unfinished round was opened with, if that is not on offer.
    """
    if token.role != "tester":
        return _needs_a_tester(request)
    service = service_of(request)
    offered = service.games.get(game_id)
    if rules is None or (offered and offered.digest.hex() == rules):
        game = service.game(game_id)
    else:
        game = await _logged_game(service, game_id, rules)
    if not _has_table(game):
        raise NotFoundError(
            f"There is no test table for {game.id}. Play it through the API, or with `audit play`."
        )
    terms = {
        "player": player_of(token),
        "channel": CHANNEL,
        "digest": game.digest.hex(),
        "rules": game.document,
        "decimals": decimals_of(game.table.currency),
        "maxHands": game.rules.max_hands,
        "wagers": {
            name: {"unit": legal.step, "least": legal.start, "most": legal.stop - 1}
            for name, legal in legal_amounts(game).items()
        },
        "isOffered": game is offered,
        "fullBalance": FULL_BALANCE,
    }
    return page(
        request,
        f"table_{_file_name(game)}.html",
        game=game,
        name=(offered or game).name,
        terms=terms,
        way_out=f"/table/{game_id}" if offered else "/table",
        chips={value: chip_label(value, game.table.currency) for value in chip_values(game)},
        limits={
            name: _range_in_words(legal, game.table.currency)
            for name, legal in legal_amounts(game).items()
        },
        assumptions=assumptions_of(game),
        money=format_money,
    )


@router.get("/table/{game_id}/statement")
async def statement(
    game_id: str, token: Tester, request: Request, currency: str = "EUR"
) -> Statement:
    """The figures behind a table's demo balance, and its list of finished rounds."""
    return await service_of(request).read(lambda log: statement_of(log, token, game_id, currency))


def _needs_a_tester(request: Request) -> Response:
    return page(request, "table_needs_tester.html", HTTPStatus.FORBIDDEN)


def legal_amounts(game: Game) -> dict[str, range]:
    """The amounts that the table takes on each wager."""
    amounts = {}
    for name, unit in game.rules.wagers.items():
        limits = game.table.limits_of(name)
        amounts[name] = range(limits.min_bet + -limits.min_bet % unit, limits.max_bet + 1, unit)
    return amounts


def _range_in_words(legal: range, currency: str) -> str:
    if not legal:
        return "no amount is allowed"
    return f"{format_money(legal[0], currency)} to {format_money(legal[-1], currency)}"


def chip_values(game: Game) -> list[int]:
    """The usual wager's least and greatest bets, round ones between, and other wagers' least."""
    legal, *others = legal_amounts(game).values()
    unit = legal.step
    if not legal:
        return []
    # Odds such as 8:7 leave no round amount legal.
    scale = unit if MAX_BET % unit else 1
    ladder = (scale * step * 10**power for power in range(len(str(MAX_BET))) for step in (1, 5))
    between = [value for value in ladder if value in legal[1:-1]]
    ends = {legal[0], legal[-1], *(each[0] for each in others if each)}
    return sorted({*ends, *between[: _MOST_CHIPS - max(len(ends), 2)]})


def chip_label(value: int, currency: str) -> str:
    """A chip's value, as short as it can be while it stays exact: 0.50, 5, 10K."""
    major, minor = divmod(value, 10 ** decimals_of(currency))
    if minor:
        return format_money(value, currency).removesuffix(f" {currency}")
    for size, letter in ((10**6, "M"), (10**3, "K")):
        if major % size == 0:
            return f"{major // size:,}{letter}"
    return f"{major:,}"


def _file_name(game: Game) -> str:
    return game.family.name.replace("-", "_")


def _has_table(game: Game) -> bool:
    return has_template(f"table_{_file_name(game)}.html")


async def _logged_game(service: Service, game_id: str, digest: str) -> Game:
    entry = await service.read(lambda log: log.rules(digest))
    record = read_own(entry.body) if entry else None
    if not (isinstance(record, Rules) and record.document.get("game") == game_id):
        raise NotFoundError(f"The log holds no rules of {quoted(game_id)} that match this address.")
    return game_from_document(record.document)
