"""The requirements, as clauses.toml holds them."""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib import resources

from msgspec import Struct, convert

from engine.errors import InputError
from engine.schema import quoted, suggestion

OUR_OWN = "cutcard"  # in every report, whichever jurisdictions are chosen
_ALIASES = {"gli": "gli-19", "gli19": "gli-19", "pa": "pennsylvania", "nj": "new-jersey"}


class Clause(Struct, frozen=True, forbid_unknown_fields=True):
    """One requirement of a regulator, and the name and settings of the check that answers it."""

    clause: str
    requirement: str
    source: str
    check: str
    why: str = ""
    confidence: float = 0
    tests: tuple[str, ...] = ()
    floor: int = 0  # percent
    one_in: int = 0


class Jurisdiction(Struct, frozen=True, forbid_unknown_fields=True):
    """A regulator or standard, with its clauses."""

    name: str
    clauses: tuple[Clause, ...]


class Source(Struct, frozen=True, forbid_unknown_fields=True):
    """A label for where a clause's wording comes from, and what that label means."""

    label: str
    meaning: str


class Requirements(Struct, frozen=True, forbid_unknown_fields=True):
    """The contents of clauses.toml."""

    deviations: tuple[str, ...]
    limits: tuple[str, ...]
    sources: dict[str, Source]
    tests: dict[str, tuple[str, ...]]
    jurisdictions: dict[str, Jurisdiction]

    def name_of(self, jurisdiction: str) -> str:
        return self.jurisdictions[jurisdiction].name


@cache
def requirements() -> Requirements:
    text = resources.files(__package__).joinpath("clauses.toml").read_text("utf-8")
    return convert(tomllib.loads(text), Requirements)


def choose_jurisdictions(names: Sequence[str]) -> tuple[str, ...]:
    """Return the ids of the named jurisdictions in the file's order, or all if none is named."""
    known = [name for name in requirements().jurisdictions if name != OUR_OWN]
    written = ["-".join(each.lower().split()) for name in names for each in name.split(",")]
    chosen = [_ALIASES.get(name, name) for name in written]
    for name in chosen:
        if name not in known:
            raise InputError(f"There is no jurisdiction {quoted(name)}; {suggestion(name, known)}")
    return tuple(name for name in known if name in chosen or not chosen)
