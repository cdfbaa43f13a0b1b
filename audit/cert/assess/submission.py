"""A submission file, checked, with the digest of every file that it names."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Protocol, Self

from pydantic import BeforeValidator, Field

from audit.cert.clauses.requirements import ClauseTable, parse_toml
from audit.cert.terms import AssessmentTerms, Details, GameTerms, Options, SubmittedFile, TableTerms
from audit.files.question import UnclearFileError
from audit.files.weights import is_a_list
from audit.history.request import HistoryRequest
from audit.par_sheet.claim import Claim
from audit.randomness.request import SampleRequest
from audit.render.logo import MAX_LOGO_BYTES, read_logo
from audit.render.model import Logo
from audit.rtp.variant import Variant
from engine.catalog import files as game_files
from engine.catalog.game import Game
from engine.errors import InputError
from engine.files import read_small_file, read_small_text
from engine.schema import StrictModel, quoted
from engine.text import unicode_text

MAX_FILE_BYTES = 256 * 1024
MAX_TABLES, MAX_LISTED_FILES = 100, 1_000
DEFAULT_CONFIDENCE = 0.99
_OPTIONS_ARE_KEYS = (
    " In a submission file, write each option as a key of that table. For example, --sheet Data "
    'becomes sheet = "Data".'
)


def _as_text(value: object) -> object:
    """Let a version or a claim be written without quotes. Decimals are parsed as text already."""
    return str(value) if type(value) is int else value


_Text = Annotated[
    str,
    Field(
        pattern=r"^[^\p{Cc}]*[^\p{Cc}\s][^\p{Cc}]*$",
        max_length=200,
        title="one line of text, of at most 200 characters",
    ),
    BeforeValidator(_as_text),
]
_Path = Annotated[str, Field(pattern=r"^[^\p{Cc}]+$", max_length=1000, title="a file's path")]


class _Report(StrictModel):
    lab: _Text
    client: _Text
    product: _Text
    version: _Text
    reference: _Text = ""
    signatory: _Text = ""
    logo: _Path = ""
    jurisdictions: list[str] = Field(default=[], title='a list such as ["gli-19", "malta"]')
    clauses: _Path = ""
    confidence: _Text = Field(default="", title="a percentage, such as 99")
    files: list[_Path] = Field(
        default=[],
        max_length=MAX_LISTED_FILES,
        title=f"a list of at most {MAX_LISTED_FILES:,} paths",
    )


class _Game(StrictModel):
    file: _Path
    claimed: _Text = Field(default="", title='a percentage, such as "99.54"')
    wager: _Text = ""
    coins: int = Field(default=0, ge=1, le=1000)
    strategy: _Text = ""


def _tables(name: str) -> Any:
    title = f"at most {MAX_TABLES} tables, each under [[{name}]]"
    return Field(default=[], max_length=MAX_TABLES, title=title)


class _File(StrictModel):
    report: _Report
    game: _Game = _Game.model_construct(file="")
    samples: list[Any] = _tables("samples")
    histories: list[Any] = _tables("histories")


class Commands(Protocol):
    """The parsers of the commands whose options are the keys of a submission's tables."""

    def sample(self, options: Options) -> SampleRequest: ...

    def history(self, options: Options) -> HistoryRequest: ...

    def confidence(self, text: str) -> float: ...


class Requests(NamedTuple):
    """What each of a submission's tables asks for, in the order of its terms."""

    samples: list[SampleRequest]
    histories: list[HistoryRequest]


@dataclass(frozen=True)
class Submission:
    """All that an assessment is made from. A rerun makes it again from the report's folder."""

    terms: AssessmentTerms
    paths: Mapping[str, Path]  # where each of the terms' files is on this machine, by its name
    game_file: bytes | None
    labs_clauses: str | None
    logo: Logo | None

    @classmethod
    def read(
        cls, path: Path, clauses_file: Path | None, commands: Commands, build: str, now: int
    ) -> Self:
        """Read a submission, and hash its files. An InputError names the table and the key."""
        text = read_small_text(path, MAX_FILE_BYTES, "a submission file")
        with about(str(path)):
            written = _File.read(parse_toml(text, decimals_as=str))
            report, files = written.report, _Files(path.absolute().parent)
            samples = _read_tables("samples", written.samples, files)
            histories = _read_tables("histories", written.histories, files)
            confidence = _one_confidence(report, samples, histories, commands)
            if histories and not written.game.file:
                raise InputError(
                    "[[histories]] are checked against a game's rules, so the submission also "
                    "needs a [game] table."
                )
            game_terms, game_file = _read_game(written.game, files)
            with about("report.files"):
                listed = tuple(dict.fromkeys(map(files.add, report.files)))
            table = _read_clauses(report, clauses_file, files.folder)
            logo = _read_logo(files.folder / report.logo) if report.logo else None
            requests_of(samples, histories, files.paths, commands)
            details = {name: getattr(report, name) for name in Details.__struct_fields__}
            terms = AssessmentTerms(
                details=Details(**details),
                game=game_terms,
                samples=samples,
                histories=histories,
                listed=listed,
                files={name: measure(each) for name, each in files.paths.items()},
                confidence=confidence,
                jurisdictions=table.ids,
                build=build,
                issued_at=now,
            )
        return cls(terms, files.paths, game_file, table.labs_file, logo)

    def requests(self, commands: Commands) -> Requests:
        return requests_of(self.terms.samples, self.terms.histories, self.paths, commands)

    @property
    def table(self) -> ClauseTable:
        return ClauseTable.of(self.labs_clauses).only(self.terms.jurisdictions)


@contextmanager
def about(place: str) -> Iterator[None]:
    """Start the message of any bad input with its place in the submission."""
    try:
        yield
    except UnclearFileError as error:
        # Its options would otherwise be offered for the command line of `cert assess`.
        keys = [_as_key(name, values) for name, values in error.options.items()]
        advice = (
            " If that describes the file, change that table in the submission file: "
            f"{'; '.join(keys)}."
        )
        if not keys:
            advice = _OPTIONS_ARE_KEYS if " --" in str(error) else ""
        message = f"{place}: {error}{advice}"
        raise UnclearFileError(message, None, error.preview, error.further) from None
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _as_key(option: str, values: tuple[str, ...] | None) -> str:
    key = option.removeprefix("--")
    if values is None:
        return f"leave out {key}"
    written = ", ".join(map(quoted, values)) or "true"
    return f"{key} = [{written}]" if values[1:] else f"{key} = {written}"


def place_of(kind: str, index: int) -> str:
    """Return what messages call one of the tables, such as "[[samples]] number 2"."""
    return f"[[{kind}]] number {index + 1}"


def measure(path: Path) -> SubmittedFile:
    """Return a file's size and digest."""
    try:
        with path.open("rb") as file:
            return SubmittedFile(file_digest(file, "sha256").hexdigest(), file.tell())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}; check the path.") from None


def weights_file(options: Options) -> str | None:
    """Return the name of the file of weights that a sample's table gives, if it gives one."""
    weights = options.get("weights")
    return weights if isinstance(weights, str) and not is_a_list(weights) else None


def requests_of(
    samples: tuple[TableTerms, ...],
    histories: tuple[TableTerms, ...],
    paths: Mapping[str, Path],
    commands: Commands,
) -> Requests:
    """Parse every table's options, as its command would."""
    requests = Requests([], [])
    for index, each in enumerate(samples):
        name = weights_file(each.options)
        with about(place_of("samples", index)):
            located = {"weights": str(paths[name])} if name else {}
            requests.samples.append(commands.sample({**each.options, **located}))
    for index, each in enumerate(histories):
        with about(place_of("histories", index)):
            requests.histories.append(commands.history(each.options))
    return requests


def game_of(content: bytes, name: str) -> Game:
    """Return the game in a file's bytes."""
    if (text := unicode_text(game_files.loadable(content, name))) is None:
        raise InputError(
            f"{name}: The game file is not UTF-8 text. Ask the supplier for a copy in UTF-8."
        )
    return game_files.game_from_text(text, name)


def claimed_variant(game: Game, terms: GameTerms) -> Variant:
    """Return the game as the claim is about it: at those coins, by that strategy, on that wager."""
    with about("game.strategy"):
        if terms.strategy and not terms.strategy.isalpha():
            raise InputError("It must be a strategy's name, such as basic or simple.")
        variant = Variant(game, terms.coins or None).played_by(terms.strategy or None)
        if variant.chart_file:
            raise InputError(
                "A file in the current folder has that name, so it could be mistaken for a chart. "
                "Run the command from another folder."
            )
    with about("game.wager"):
        return variant.about(terms.wager or None)


class _Files:
    """The files that a submission names, each under a name that says nothing of this machine."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.paths = folder, dict[str, Path]()

    def add(self, written: str) -> str:
        name, path = self.locate(written)
        if not self.paths.setdefault(name, path).samefile(path):
            raise InputError(
                f"Two files would both be called {name} in the report. Give their paths relative "
                "to the submission file."
            )
        return name

    def locate(self, written: str) -> tuple[str, Path]:
        path = self.folder / written
        if not os.path.isfile(path):  # noqa: PTH113 (Path's own raises on a name that is too long)
            raise InputError(
                f"{quoted(written)} is not a file. Paths are relative to the submission file."
            )
        is_inside = path.is_relative_to(self.folder)
        return path.relative_to(self.folder).as_posix() if is_inside else path.name, path


def _read_tables(kind: str, tables: list[Any], files: _Files) -> tuple[TableTerms, ...]:
    found = []
    for index, table in enumerate(tables):
        with about(place_of(kind, index)):
            if not isinstance(table, dict):
                raise InputError(f"It must be a table of keys, not {quoted(table)}.")
            options = {key.replace("_", "-"): _option(key, each) for key, each in table.items()}
            if len(options) < len(table):
                raise InputError("A key is given twice, with a hyphen and with an underscore.")
            if not isinstance(file := options.pop("file", None), str):
                raise InputError('The key "file" is needed, with the path of one file.')
            if isinstance(weights := options.get("weights"), list):
                options["weights"] = ",".join(weights)
            elif name := weights_file(options):
                with about("weights"):
                    options["weights"] = files.add(name)
            with about("file"):
                found.append(TableTerms(files.add(file), options))
    return tuple(found)


def _option(key: str, value: object) -> bool | str | list[str]:
    """Return a key's value as the command line would hold it."""

    def text(each: object) -> str:
        if type(each) not in (str, int):
            raise InputError(
                f"{key} must be text, a number or a list of them, not {quoted(value)}."
            )
        return str(each)

    if isinstance(value, dict):
        return [f"{name}={text(each)}" for name, each in value.items()]
    if isinstance(value, list):
        return list(map(text, value))
    return value if isinstance(value, bool) else text(value)


def _one_confidence(
    report: _Report,
    samples: tuple[TableTerms, ...],
    histories: tuple[TableTerms, ...],
    commands: Commands,
) -> float:
    """Return the confidence of the whole report, which any of its tables may give."""
    given: dict[str, object] = {"[report]": report.confidence} if report.confidence else {}
    for kind, tables in (("samples", samples), ("histories", histories)):
        given |= {
            place_of(kind, index): each.options["confidence"]
            for index, each in enumerate(tables)
            if "confidence" in each.options
        }
    places = {}
    for place, text in given.items():
        with about(place):
            places[commands.confidence(str(text))] = place
    if len(places) > 1:
        raise InputError(
            f"The confidence differs between {' and '.join(places.values())}. All the evidence is "
            "judged together at one confidence, so give it only once, in [report]."
        )
    return next(iter(places), DEFAULT_CONFIDENCE)


def _read_game(written: _Game, files: _Files) -> tuple[GameTerms | None, bytes | None]:
    if not written.file:
        return None, None
    with about("game.file"):
        if written.file in game_files.shipped_ids() and not (files.folder / written.file).exists():
            name, content = f"{written.file}.toml", game_files.game_text(written.file).encode()
        else:
            name, path = files.locate(written.file)
            content = game_files.loadable(read_small_file(path, game_files.MAX_FILE_BYTES), name)
        game = game_of(content, name)
    if not written.claimed and (idle := sorted(written.model_fields_set - {"file"})):
        raise InputError(
            f"game.{idle[0]} says what the claimed RTP applies to, so it needs game.claimed too."
        )
    with about("game.claimed"):
        _ = written.claimed and Claim.read(written.claimed)
    terms = GameTerms(
        name=name,
        sha256=sha256(content).hexdigest(),
        rules_digest=game.digest.hex(),
        math_digest=game.math_digest.hex(),
        **written.model_dump(exclude={"file"}),
    )
    claimed_variant(game, terms)
    return terms, content


def _read_clauses(report: _Report, clauses_file: Path | None, folder: Path) -> ClauseTable:
    if clauses_file and report.clauses:
        raise InputError(
            "report.clauses and --clauses both give the lab's own requirements. Give only one of "
            "them."
        )
    path = folder / report.clauses if report.clauses else clauses_file
    with about("report.clauses" if report.clauses else "--clauses"):
        ClauseTable.load((), path)
    with about("report.jurisdictions"):
        return ClauseTable.load(report.jurisdictions, path)


def _read_logo(path: Path) -> Logo:
    with about("report.logo"):
        if (content := read_small_file(path, MAX_LOGO_BYTES)) is None:
            raise InputError(f"A logo may be at most {MAX_LOGO_BYTES // 2**20} MB.")
        return read_logo(content, path.name)
