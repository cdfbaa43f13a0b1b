"""The stable Python API. Every other module may change from one release to the next.

Each function does what a command does, in the calling process, and writes nothing. Bad input
raises `InputError`, and data from a newer release `UnsupportedError`.
"""

import io
import json
import operator
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, SupportsIndex, TypeAlias

from audit.cert.verify.result import check_report
from audit.files.bulk import HEAD_BYTES, open_bulk
from audit.log_io import files, verifying
from audit.log_io.views.log import log_json
from audit.log_io.views.replay import BUNDLE_LIMITS, replay_json
from audit.par_sheet.sheet import ParSheet
from audit.randomness.bits.examine import examine_bits
from audit.randomness.draws.examine import Declared, examine_outcomes
from audit.randomness.draws.reader import Selection
from audit.randomness.examination import Examination
from audit.randomness.view import RngReport
from audit.rtp.variant import Variant
from audit.stats.judgement import Judgement
from audit.verdict import Verdict
from audit.verify.replay import replay
from audit.workers import Workers
from engine.cards import CARD_NAMES
from engine.catalog.files import load_game, with_changes
from engine.errors import InputError, UnsupportedError
from engine.home import Home
from engine.schema import quoted

__all__ = [
    "InputError",
    "Result",
    "UnsupportedError",
    "Verdict",
    "judge_bits",
    "judge_decks",
    "judge_numbers",
    "par_sheet",
    "replay_bundle",
    "rtp",
    "verify_archive",
    "verify_report",
]

_Path: TypeAlias = str | os.PathLike[str]
_THIS_PROCESS = Workers(None, 1)
_DATA = "the data"


@dataclass(frozen=True)
class Result:
    """A check's verdict, and the details behind it.

    It is true only for a pass, so that `assert result` cannot let a doubt through.
    """

    verdict: Verdict
    details: dict[str, Any]  # what the command prints with --json

    def __bool__(self) -> bool:
        return self.verdict is Verdict.PASS

    def __repr__(self) -> str:
        return f"<{self.verdict}: {self.details.get('conclusion')}>"


def rtp(
    game: _Path, *, changes: Mapping[str, object] | None = None, coins: int | None = None
) -> Fraction:
    """Return a game's exact return to player, as a share of the initial bet.

    `game` is a shipped id or a file's path, and `changes` are like {"decks": 6}.
    """
    return _variant(game, changes, coins).analyse().rtp


def par_sheet(
    game: _Path, *, changes: Mapping[str, object] | None = None, coins: int | None = None
) -> dict[str, Any]:
    """Return a game's PAR sheet, as `audit rtp --json` prints it."""
    variant = _variant(game, changes, coins)
    return _plain(ParSheet(variant, variant.analyse()).json())


def judge_decks(
    rows: Iterable[Iterable[str | SupportsIndex]], *, decks: int = 1, confidence: float = 0.99
) -> Result:
    """Test whether shuffles of `decks` decks are fair.

    Each row is a shoe, or a fixed number of its first cards: names such as "As", or 0 to 51.
    """
    if not 1 <= decks <= 16:
        raise InputError(f"decks must be from 1 to 16, not {decks}.")
    return _judge_rows(
        ([_card(card) for card in row] for row in rows), Declared(None, decks), confidence
    )


def judge_numbers(
    rows: Iterable[SupportsIndex | Iterable[SupportsIndex]],
    values: range,
    *,
    replacement: bool = True,
    is_sorted: bool = False,
    confidence: float = 0.99,
) -> Result:
    """Test whether draws from `values` are uniform and independent.

    Each row is one draw, of a number or several.
    """
    if not isinstance(values, range) or values.step != 1 or not values[1:]:
        raise InputError("values must be a range of two or more numbers, with a step of 1.")
    return _judge_rows(
        map(_numbers, rows), Declared(values, None, not replacement, is_sorted), confidence
    )


def judge_bits(data: bytes, *, confidence: float = 0.99) -> Result:
    """Test raw bits by NIST SP 800-22, in sequences of a million bits."""
    if isinstance(data, str):
        raise InputError("data must be bytes, with eight bits in each.")
    examination = examine_bits(
        _stream(data),
        _DATA,
        form="binary",
        word_bits=None,
        sequence_bits=None,
        nist_compatible=False,
        workers=_THIS_PROCESS,
    )
    return _judged(examination, confidence)


def replay_bundle(bundle: _Path, root_key_file: _Path) -> Result:
    """Recompute the round in a bundle, as `audit replay BUNDLE --key FILE` does."""
    result = replay(files.read_bundle(Path(bundle)), files.read_root_key(Path(root_key_file)))
    return Result(result.verdict, _plain(replay_json(result, BUNDLE_LIMITS)))


def verify_archive(archive: _Path, root_key_file: _Path) -> Result:
    """Check an exported log, as `audit log verify FILE --key FILE` does."""
    terms = verifying.VerifyOptions(files.read_root_key(Path(root_key_file)))
    with open_bulk(os.fspath(archive), lambda _done: None) as data:
        heading, items = files.read_archive(data.stream, data.name)
        result = verifying.verify_archive(heading, items, terms, _THIS_PROCESS)
    return Result(result.verdict, _plain(log_json(result)))


def verify_report(folder: _Path, root_key_file: _Path) -> Result:
    """Check that a report is genuine, as `audit cert verify FOLDER --key FILE` does.

    A genuine report passes, whatever its own verdict is.
    """
    checked = check_report(Path(folder), Home.from_environment(), Path(root_key_file))
    return Result(checked.verdict, _plain(checked.json()))


def _variant(game: _Path, changes: Mapping[str, object] | None, coins: int | None) -> Variant:
    loaded = load_game(os.fspath(game))
    return Variant(
        with_changes(loaded, changes) if changes else loaded, coins, changes=changes or {}
    )


def _card(card: str | SupportsIndex) -> str:
    deck = CARD_NAMES[:52]
    if isinstance(card, str) and card in deck:  # NumPy is slow to compare a number with text
        return str(card)
    if isinstance(card, str) or not 0 <= operator.index(card) < len(deck):
        raise InputError(f'{quoted(card)} is not a card; give names such as "As", or 0 to 51.')
    return deck[card]


def _numbers(row: SupportsIndex | Iterable[SupportsIndex]) -> list[str]:
    try:
        return [str(operator.index(each)) for each in (row if isinstance(row, Iterable) else [row])]
    except TypeError:
        raise InputError(f"{row!r:.60} is not a whole number, or a row of them.") from None


def _judge_rows(rows: Iterable[list[str]], declared: Declared, confidence: float) -> Result:
    """Judge rows through the reader of files, so that its every safeguard applies."""
    lines, lengths = [], set()
    for row in rows:
        lines.append(" ".join(row).encode())
        lengths.add(len(row))
    if len(lengths) != 1 or 0 in lengths:
        raise InputError("Give one or more rows, all of the same length.")
    stream = _stream(b"\n".join(lines))
    return _judged(examine_outcomes(stream, _DATA, declared, Selection()), confidence)


def _judged(examination: Examination, confidence: float) -> Result:
    if not 0.9 <= confidence <= 0.9999:
        raise InputError(f"confidence must be from 0.9 to 0.9999, not {confidence}.")
    judgement = Judgement(tuple(examination.readings), confidence)
    scope = {"data": examination.description}
    report = RngReport("", scope, examination.unit, judgement, examination.notes)
    return Result(judgement.verdict, _plain(report.json()))


def _stream(data: bytes) -> io.BufferedReader:
    return io.BufferedReader(io.BytesIO(data), HEAD_BYTES)


def _plain(document: Mapping[str, object]) -> dict[str, Any]:
    """Return the document in JSON's types alone, since our own types are not promised."""
    plain: dict[str, Any] = json.loads(json.dumps(document))
    return plain
