"""The stable Python API. Every other module may change from one release to the next.

Each function does what a command does, in the calling process, and writes nothing. Bad input
raises `InputError`, and data from a newer release `UnsupportedError`.
"""

import io
import json
import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, SupportsIndex, TypeAlias

from audit.cert.verify.result import check_report
from audit.files.bulk import HEAD_BYTES, open_bulk
from audit.log_io import files, verifying
from audit.log_io.views.log import log_json
from audit.log_io.views.replay import BUNDLE_LIMITS, replay_json
from audit.par_sheet.sheet import ParSheet
from audit.randomness import given
from audit.randomness.bits.examine import examine_bits
from audit.randomness.draws.examine import examine_outcomes
from audit.randomness.draws.request import Declared, Selection
from audit.randomness.examination import Examination
from audit.randomness.view import RngReport
from audit.rtp.variant import Variant
from audit.stats.judgement import Judgement
from audit.stats.sources.columns import Columns
from audit.stats.sources.decks import AlteredDecks
from audit.stats.sources.fractions import Fractions
from audit.stats.sources.weighted import Weighted
from audit.verdict import Verdict
from audit.verify.replay import replay
from audit.workers import Workers
from engine.cards import CARD_NAMES
from engine.catalog.files import load_game, with_changes
from engine.errors import InputError, UnsupportedError
from engine.home import Home

__all__ = [
    "InputError",
    "Result",
    "UnsupportedError",
    "Verdict",
    "judge_bits",
    "judge_columns",
    "judge_decks",
    "judge_fractions",
    "judge_numbers",
    "judge_weighted",
    "par_sheet",
    "replay_bundle",
    "rtp",
    "verify_archive",
    "verify_report",
]

_Path: TypeAlias = str | os.PathLike[str]
_Range: TypeAlias = range | Sequence[SupportsIndex]
_THIS_PROCESS = Workers(None, 1)
_DATA = "the data"
_FRACTIONS_TO_SHOW_PRECISION = 5_000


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
    rows: Iterable[Iterable[str | SupportsIndex]],
    *,
    decks: int = 1,
    jokers: int = 0,
    without: Iterable[str] = (),
    confidence: float = 0.99,
) -> Result:
    """Test whether shuffles of `decks` decks are fair.

    Each row is a shoe, or a fixed number of its first cards: names such as "As", or 0 to 51. Each
    deck has `jokers` jokers, written "Jk" or 52, and lacks the ranks in `without`, such as "T".
    """
    decks, jokers, missing = (
        given.whole_number(decks),
        given.whole_number(jokers),
        given.ranks(without),
    )
    if not 1 <= decks <= 16:
        raise InputError(f"decks must be from 1 to 16, not {decks}.")
    cards = given.rows_of(rows, partial(given.card, has_jokers=jokers != 0))
    if jokers or missing:
        source = partial(AlteredDecks, decks, len(cards[0]), jokers, missing)
        return _judged(given.examine(source, cards), confidence)
    names = ([CARD_NAMES[card] for card in row] for row in cards)
    return _judge_rows(names, Declared(None, decks), confidence)


def judge_numbers(
    rows: Iterable[SupportsIndex | Iterable[SupportsIndex]],
    values: _Range,
    *,
    replacement: bool = True,
    is_sorted: bool = False,
    confidence: float = 0.99,
) -> Result:
    """Test whether draws from `values` are uniform and independent.

    Each row is one draw, of a number or several. `values` is like range(1, 7) or (1, 6).
    """
    declared = Declared(given.number_range(values), None, not replacement, is_sorted)
    numbers = given.rows_of(rows, given.whole_number, is_sorted)
    return _judge_rows((list(map(str, row)) for row in numbers), declared, confidence)


def judge_columns(
    rows: Iterable[Iterable[SupportsIndex]], ranges: Iterable[_Range], *, confidence: float = 0.99
) -> Result:
    """Test whether each column is uniform on its own range, and independent of the others."""
    source = partial(Columns, list(map(given.number_range, ranges)))
    return _judged(given.examine(source, given.rows_of(rows, given.whole_number)), confidence)


def judge_weighted(
    rows: Iterable[object],
    weights: Mapping[Any, float | Fraction],
    *,
    confidence: float = 0.99,
) -> Result:
    """Test whether outcomes are independent, with chances in proportion to their weights.

    `weights` is like {"Blank": 10, "Bar": 3}, or has numbers as keys. A row is one key or several.
    """
    if not isinstance(weights, Mapping):
        raise InputError(
            'weights must give each outcome its weight, as in {"Blank": 10, "Bar": 3}.'
        )
    numbers = {label: number for number, label in enumerate(weights)}

    def number_of(outcome: object) -> int:
        if not isinstance(outcome, Hashable) or outcome not in numbers:
            raise InputError(
                f"{given.plain(outcome)!r:.60} is drawn, but is not among the weights."
            )
        return numbers[outcome]

    outcomes = given.rows_of(rows, number_of)
    shares = list(map(given.weight, weights.values()))
    source = partial(Weighted, list(weights), shares, len(outcomes[0]))
    return _judged(given.examine(source, outcomes), confidence)


def judge_fractions(
    rows: Iterable[float | str | Iterable[float | str]],
    *,
    decimals: int | None = None,
    confidence: float = 0.99,
) -> Result:
    """Test whether fractions from 0 up to 1 are uniform and independent.

    Their precision is read from the values, unless `decimals` says how many they should have.
    """
    texts = given.rows_of(rows, given.fraction_text)
    length, first = len(texts[0]), islice(chain(*texts), _FRACTIONS_TO_SHOW_PRECISION)
    source = partial(Fractions.as_written, first, length)
    if decimals is not None:
        source = partial(Fractions, given.whole_number(decimals), length)
    return _judged(given.examine(source, [list(map(float, row)) for row in texts]), confidence)


def judge_bits(data: bytes, *, confidence: float = 0.99) -> Result:
    """Test raw bits by NIST SP 800-22, in sequences of a million bits. Each byte holds eight."""
    examination = examine_bits(
        _stream(given.packed_bits(data)),
        _DATA,
        form="binary",
        word_bits=8,
        sequence_bits=None,
        nist_compatible=False,
        workers=_THIS_PROCESS,
    )
    return _judged(examination, confidence)


def replay_bundle(
    bundle: _Path, root_key_file: _Path, *, witness_keys: Iterable[str] = ()
) -> Result:
    """Recompute the round in a bundle, as `audit replay BUNDLE --key FILE` does.

    Each of `witness_keys` is required as by --witness-key.
    """
    evidence, root_key = files.read_bundle(Path(bundle)), files.read_root_key(Path(root_key_file))
    result = replay(evidence, root_key, witness_keys=files.read_witness_keys(witness_keys))
    return Result(result.verdict, _plain(replay_json(result, BUNDLE_LIMITS)))


def verify_archive(
    archive: _Path, root_key_file: _Path, *, witness_keys: Iterable[str] = ()
) -> Result:
    """Check an exported log, as `audit log verify FILE --key FILE` does.

    Each of `witness_keys` is required as by --witness-key.
    """
    root_key = files.read_root_key(Path(root_key_file))
    terms = verifying.VerifyOptions(root_key, witness_keys=files.read_witness_keys(witness_keys))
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
    plain = given.plain(dict(changes or {}))
    return Variant(
        with_changes(loaded, plain) if plain else loaded, given.plain(coins), changes=plain
    )


def _judge_rows(rows: Iterable[list[str]], declared: Declared, confidence: float) -> Result:
    """Judge rows through the reader of files, so that its every safeguard applies."""
    stream = _stream("\n".join(map(" ".join, rows)).encode())
    return _judged(examine_outcomes(stream, _DATA, declared, Selection(is_bare=True)), confidence)


def _judged(examination: Examination, confidence: float) -> Result:
    if not 0.9 <= confidence <= 0.9999:
        raise InputError(f"confidence must be from 0.9 to 0.9999, not {confidence}.")
    judgement = Judgement(tuple(examination.readings), float(confidence))
    scope = {"data": examination.description}
    report = RngReport("", scope, examination.unit, judgement, examination.notes)
    return Result(judgement.verdict, _plain(report.json()))


def _stream(data: bytes) -> io.BufferedReader:
    return io.BufferedReader(io.BytesIO(data), HEAD_BYTES)


def _plain(document: Mapping[str, object]) -> dict[str, Any]:
    """Return the document in JSON's types alone, since our own types are not promised."""
    plain: dict[str, Any] = json.loads(json.dumps(document))
    return plain
