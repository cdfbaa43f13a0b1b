"""The console's main pages, and which of them each role is shown."""

from typing import NamedTuple

from audit.service.auth.store import Role


class Place(NamedTuple):
    path: str
    name: str
    purpose: str
    roles: tuple[Role, ...]  # none: it is public


_PLACES = (
    Place("/rounds", "Rounds", "Find a round by player and local time.", ("regulator",)),
    Place("/table", "Test table", "Play demo rounds by hand, and replay each.", ("tester",)),
    Place(
        "/games",
        "Games",
        "Each game's rules, assumptions, PAR sheet and strategy chart.",
        ("regulator", "tester"),
    ),
    Place(
        "/monitor", "Monitoring", "The actual return against the expected return.", ("regulator",)
    ),
    Place(
        "/log",
        "Log",
        "The checkpoint, the keys, overdue rounds and the last self-test.",
        ("regulator", "operator"),
    ),
    Place("/verifier", "Verifier", "Check a round's bundle in your own browser.", ()),
)


def places_for(role: Role | None) -> list[Place]:
    return [place for place in _PLACES if not place.roles or role in place.roles]
