"""The requirements: those in clauses.toml, and any that a lab gives in a file of its own."""

import re
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from engine.catalog.files import check_key_lengths
from engine.errors import InputError
from engine.files import read_small_text
from engine.schema import StrictModel, quoted, refuse_unknown_keys, suggestion

OUR_OWN = "cutcard"  # in every report on our own software, whichever jurisdictions are chosen
EDITION = 2  # of clauses.toml. Release 0.1.0 had the first.
MAX_FILE_BYTES = 256 * 1024
_ALIASES = {
    "gli": "gli-19",
    "gli19": "gli-19",
    "il": "illinois",
    "nj": "new-jersey",
    "nv": "nevada",
    "pa": "pennsylvania",
}
_STATISTICAL = ("confidence", "tests")
# The keys that each check reads. A clause must give one of the first few, where there are any.
_SETTINGS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "rtp": (("at_least", "at_most", "below"), ()),
    "top_award": (("one_in",), ()),
    "all_tests": ((), _STATISTICAL),
    "outcome_tests": ((), _STATISTICAL),
    "named_tests": (("tests",), ("confidence",)),
    "not_tested": (("why",), ()),
}

Words = Annotated[
    str, Field(pattern=r"\S", max_length=1000, title="text of at most 1,000 characters")
]
Label = Annotated[str, Field(pattern=r"\S", max_length=100, title="text of at most 100 characters")]
_Percent = Annotated[float, Field(gt=2, le=1000, title="a percentage, such as 85 or 92.5")]
_Names = Annotated[list[str], Field(min_length=1, title='a list of names, such as ["a", "b"]')]


class LabClause(StrictModel):
    """One requirement, and the name and settings of the check that answers it."""

    clause: Label
    requirement: Words
    check: Literal[
        "rtp",
        "top_award",
        "all_tests",
        "outcome_tests",
        "named_tests",
        "unbiased",
        "outcomes_available",
        "not_tested",
    ]
    covers: _Names = Field(
        default=[]
    )  # kinds of game, or families. With none, it covers every game.
    may_cover: _Names = Field(default=[])  # those of which the text leaves it open
    untested_part: Words = ""  # what the check cannot show. Then the row can fail, but not pass.
    why: Words = ""  # it is not tested
    confidence: float = Field(default=99, ge=90, le=99.99, title="a percentage from 90 to 99.99")
    tests: _Names = Field(default=[])  # that the clause names
    at_least: _Percent = 0
    at_most: _Percent = 0
    below: _Percent = 0
    one_in: int = Field(default=0, ge=1, le=10**18)

    @model_validator(mode="after")
    def _require_the_checks_settings(self) -> Self:
        needed, allowed = _SETTINGS.get(self.check, ((), ()))
        if needed and self.model_fields_set.isdisjoint(needed):
            raise InputError(f'check = "{self.check}" needs {" or ".join(needed)}.')
        every = {key for keys in _SETTINGS.values() for part in keys for key in part}
        if idle := sorted(self.model_fields_set & every - {*needed, *allowed}):
            raise InputError(f'{idle[0]} has no effect with check = "{self.check}". Leave it out.')
        if self.may_cover and not self.covers:
            raise InputError(
                "may_cover can be given only with covers. Without covers, a clause applies to "
                "every game."
            )
        if any(0 < most < self.at_least for most in (self.at_most, self.below)):
            raise InputError("at_least is above the highest RTP allowed, so no game could pass.")
        return self


class Clause(LabClause):
    """A clause of the shipped table, which may also speak of cutcard's own software."""

    check: str  # type: ignore[assignment]
    source: str = "lab"
    of_cutcard: str = ""  # printed only where the software examined is cutcard's
    cutcard_deviates: bool = False


class Jurisdiction(StrictModel):
    """A regulator or standard, with its clauses."""

    name: str
    clauses: list[Clause]


class Source(StrictModel):
    """A label for where a clause's wording comes from, and what that label means."""

    label: str
    meaning: str


class Requirements(StrictModel):
    """The contents of clauses.toml."""

    deviations: list[str]
    limits: list[str]
    sources: dict[str, Source]
    kinds: dict[str, list[str]]
    tests: dict[str, list[str]]
    jurisdictions: dict[str, Jurisdiction]

    def families_of(self, names: Sequence[str]) -> set[str]:
        """Return the families that these kinds of game, or families, stand for."""
        return {family for name in names for family in self.kinds.get(name, [name])}


@cache
def requirements() -> Requirements:
    text = resources.files(__package__).joinpath("clauses.toml").read_text("utf-8")
    return Requirements.read(tomllib.loads(text))


@dataclass(frozen=True)
class ClauseTable:
    """The jurisdictions that one report answers to."""

    jurisdictions: dict[str, Jurisdiction]  # by id, in the order of the report
    labs_file: str | None = None  # the text of the lab's own clauses, if it gave any

    @classmethod
    def of(cls, labs_file: str | None = None, source: str = "") -> Self:
        """Return every shipped jurisdiction, followed by those in the text of a lab's file."""
        shipped = {name: it for name, it in requirements().jurisdictions.items() if name != OUR_OWN}
        try:
            return cls(shipped | ({} if labs_file is None else _read_labs(labs_file)), labs_file)
        except InputError as error:
            raise InputError(f"{source}: {error}") from None

    @classmethod
    def load(cls, names: Sequence[str], labs_file: Path | None) -> Self:
        """Return the named jurisdictions, or all if none is named.

        Those in a lab's file are all included, unless some of them are named.
        """
        text = (
            read_small_text(labs_file, MAX_FILE_BYTES, "a file of clauses") if labs_file else None
        )
        table = cls.of(text, str(labs_file))
        known = [*table.jurisdictions]
        written = ["-".join(each.lower().split()) for name in names for each in name.split(",")]
        chosen = {name if name in known else _ALIASES.get(name, name) for name in written}
        for name in sorted(chosen.difference(known)):
            raise InputError(f"There is no jurisdiction {quoted(name)}; {suggestion(name, known)}")
        labs = set(known).difference(requirements().jurisdictions)
        return table.only(chosen | (labs if chosen.isdisjoint(labs) else set())) if names else table

    def only(self, names: Sequence[str] | set[str]) -> Self:
        kept = {name: each for name, each in self.jurisdictions.items() if name in names}
        return replace(self, jurisdictions=kept)

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(self.jurisdictions)


class _LabJurisdiction(StrictModel):
    name: Label
    clauses: list[Any] = Field(
        min_length=1, max_length=200, title="from 1 to 200 tables, each under [[…clauses]]"
    )


class _LabFile(StrictModel):
    jurisdictions: dict[str, _LabJurisdiction]


def parse_toml(text: str, decimals_as: Callable[[str], object] = float) -> dict[str, Any]:
    """Return the tables of a small file that a user wrote."""
    check_key_lengths(text)
    try:
        return tomllib.loads(text, parse_float=decimals_as)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not a TOML file: {error}.") from None


def _read_labs(text: str) -> dict[str, Jurisdiction]:
    found = {}
    for name, table in _LabFile.read(parse_toml(text)).jurisdictions.items():
        if not re.fullmatch("[a-z0-9][a-z0-9-]{0,39}", name):
            raise InputError(
                f"{quoted(name)} cannot be a jurisdiction's id; use small letters, digits and "
                "hyphens."
            )
        if name in requirements().jurisdictions:
            raise InputError(
                f"{quoted(name)} is the id of a built-in jurisdiction. Give yours another id."
            )
        clauses = []
        for number, written in enumerate(table.clauses, 1):
            try:
                clauses.append(_read_clause(written))
            except InputError as error:
                raise InputError(f"Clause {number} of jurisdictions.{name}: {error}") from None
        found[name] = Jurisdiction(name=table.name, clauses=clauses)
    if not found:
        raise InputError("The [jurisdictions] table is empty.")
    return found


def _read_clause(written: object) -> Clause:
    if not isinstance(written, dict):
        raise InputError(f"It must be a table of keys, not {quoted(written)}.")
    known = requirements()
    refuse_unknown_keys(written, LabClause.model_fields)
    clause = LabClause.read(written)
    kinds = [*known.kinds, *sorted(known.families_of([*known.kinds]))]
    for what, names, allowed in (
        ("kind of game", clause.covers + clause.may_cover, kinds),
        ("test", clause.tests, [*known.tests]),
    ):
        for name in names:
            if name not in allowed:
                raise InputError(f"There is no {what} {quoted(name)}; {suggestion(name, allowed)}")
    return Clause.read(written)
