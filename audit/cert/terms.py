"""Everything that decides a report's figures, fixed before any of them is computed."""

from hashlib import sha256
from typing import Annotated, Literal, Self, TypeAlias

import msgspec
from msgspec import Meta, Struct

from engine.catalog.game import Game
from engine.ledger.records import Hex32, Time
from rng.commitments import frame

RETEST_FACTOR = 3

_Size = Annotated[int, Meta(ge=1, le=10**9)]


class Samples(Struct, frozen=True):
    """The sample sizes of a report's first tests."""

    shuffles: _Size
    bit_sequences: _Size  # of a million bits each
    rounds: _Size


FULL = Samples(shuffles=200_000, bit_sequences=100, rounds=1_000_000)
QUICK = Samples(shuffles=10_000, bit_sequences=10, rounds=30_000)


def usual_samples(is_quick: bool) -> Samples:
    return QUICK if is_quick else FULL


# A field added later needs a default, which is left out so that no report's ID moves.
class Terms(Struct, frozen=True, omit_defaults=True):
    """What a report is of and how it is to be made. Its ID is a digest of these."""

    game: str
    rules_digest: Hex32
    math_digest: Hex32
    build: Hex32
    seed: Annotated[str, Meta(pattern=r"^([0-9a-f]{2}){1,64}\Z")]
    seed_source: Literal["derived", "given"]
    is_quick: bool
    samples: Samples
    jurisdictions: tuple[str, ...]
    issued_at: Time

    @classmethod
    def of(
        cls,
        game: Game,
        build: str,
        seed: bytes | None,
        is_quick: bool,
        jurisdictions: tuple[str, ...],
        now: int,
    ) -> Self:
        """Return a new report's terms. With no seed given, one is derived from the digests."""
        math_digest = game.math_digest.hex()
        return cls(
            game=game.id,
            rules_digest=game.digest.hex(),
            math_digest=math_digest,
            build=build,
            seed=seed.hex() if seed else derived_seed(build, math_digest),
            seed_source="given" if seed else "derived",
            is_quick=is_quick,
            samples=usual_samples(is_quick),
            jurisdictions=jurisdictions,
            issued_at=now,
        )

    @property
    def report_id(self) -> str:
        return _id_of(self, "CC")

    def seed_of(self, run: str) -> bytes:
        """Return the seed of the named run, derived from the report's seed."""
        return sha256(frame("report run", bytes.fromhex(self.seed), run.encode())).digest()


def derived_seed(build: str, math_digest: str) -> str:
    """Return the seed that follows from a build and a game's math.

    It leaves out the rest of the rules, so that a new name or bet limit does not buy a new sample.
    """
    return sha256(frame("report", bytes.fromhex(build), bytes.fromhex(math_digest))).hexdigest()


# The keys of one of a submission's tables, with values as the command line would hold them.
Options: TypeAlias = dict[str, bool | str | list[str]]


class Details(Struct, frozen=True):
    """Who made an assessment, for whom, and of what. The last two may be empty."""

    lab: str
    client: str
    product: str
    version: str
    reference: str
    signatory: str


class GameTerms(Struct, frozen=True):
    """A submitted game file, and what is claimed of it. An empty value stands for none."""

    name: str
    sha256: Hex32
    rules_digest: Hex32
    math_digest: Hex32
    claimed: str
    wager: str
    coins: int
    strategy: str


class TableTerms(Struct, frozen=True):
    """One sample or history: its file's name, and how to read it."""

    file: str
    options: Options


class SubmittedFile(Struct, frozen=True):
    sha256: Hex32
    size: int


class AssessmentTerms(Struct, frozen=True, omit_defaults=True):
    """What was submitted for an assessment, and how it is judged. Its ID is a digest of these."""

    details: Details
    game: GameTerms | None
    samples: tuple[TableTerms, ...]
    histories: tuple[TableTerms, ...]
    listed: tuple[str, ...]  # the files that are only identified
    files: dict[str, SubmittedFile]  # all but the game's, by name
    confidence: Annotated[float, Meta(ge=0.9, le=0.9999)]
    jurisdictions: tuple[str, ...]
    build: Hex32  # of the engine through which the histories were played again
    issued_at: Time

    @property
    def report_id(self) -> str:
        return _id_of(self, "CA")


def _id_of(terms: Struct, prefix: str) -> str:
    digits = sha256(msgspec.json.encode(terms, order="sorted")).hexdigest().upper()
    return f"{prefix}-{digits[:4]}-{digits[4:8]}-{digits[8:12]}"
