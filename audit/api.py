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
from audit.files.cards import read_hand
from audit.history.examine import examine_history
from audit.history.request import HistoryRequest
from audit.history.view import history_json
from audit.log_io import files, verifying
from audit.log_io.views.log import log_json
from audit.log_io.views.replay import BUNDLE_LIMITS, replay_json
from audit.par_sheet.claim import Claim
from audit.par_sheet.full_part import FullPart
from audit.par_sheet.sheet import ParSheet
from audit.par_sheet.strategy import advice_json, strategy_json
from audit.randomness import given
from audit.randomness.bits.examine import examine_bits
from audit.randomness.draws.examine import examine_outcomes
from audit.randomness.draws.request import Declared, Selection
from audit.randomness.examination import Examination
from audit.randomness.view import RngReport
from audit.rtp.variant import Variant
from audit.simulate.cross_check import cross_check
from audit.simulate.seeds import run_seed_from
from audit.simulate.view import variant_simulation_json
from audit.stats.judgement import Judgement
from audit.stats.sources.columns import Columns
from audit.stats.sources.decks import AlteredDecks
from audit.stats.sources.fractions import Fractions
from audit.stats.sources.weighted import Weighted
from audit.verdict import Verdict
from audit.verify.replay import replay
from audit.workers import Workers
from engine.cards import CARD_NAMES
from engine.catalog.files import load_game, read_game, with_changes
from engine.errors import InputError, UnsupportedError
from engine.home import Home

__all__ = [
    "InputError",
    "Result",
    "UnsupportedError",
    "Verdict",
    "Wager",
    "advise",
    "break_even",
    "check_history",
    "judge_bits",
    "judge_columns",
    "judge_decks",
    "judge_fractions",
    "judge_numbers",
    "judge_weighted",
    "par_sheet",
    "replay_bundle",
    "rtp",
    "simulate",
    "strategy",
    "verify_archive",
    "verify_report",
    "wagers",
]

_Path: TypeAlias = str | os.PathLike[str]
_Game: TypeAlias = _Path | Mapping[str, object]
_Changes: TypeAlias = Mapping[str, object] | None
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


@dataclass(frozen=True)
class Wager:
    """The exact figures of one kind of bet. The variance is in bets squared."""

    rtp: Fraction
    variance: Fraction | None  # None for blackjack's main bet, whose variance the full sheet has


def rtp(
    game: _Game,
    *,
    changes: _Changes = None,
    coins: int | None = None,
    strategy: _Path | None = None,
) -> Fraction:
    """Return a game's exact return to player, as a share of the initial bet.

    `game` is a shipped id, a file's path, or a dictionary of what such a file holds. `changes` are
    like {"decks": 6}. `strategy` is a name such as "basic" or "simple", or a file's path.
    """
    return _variant(game, changes, coins, strategy).analyse().rtp


def wagers(
    game: _Game,
    *,
    changes: _Changes = None,
    coins: int | None = None,
    strategy: _Path | None = None,
) -> dict[str, Wager]:
    """Return the figures of each of a game's wagers, by name. The first is the one of `rtp`."""
    math = _variant(game, changes, coins, strategy).analyse()
    return {each.name: Wager(each.rtp, each.variance) for each in math.wagers}


def par_sheet(
    game: _Game,
    *,
    changes: _Changes = None,
    coins: int | None = None,
    strategy: _Path | None = None,
    claimed: str | None = None,
    break_even: str | None = None,
    full: bool = False,
    wager: str | None = None,
) -> dict[str, Any]:
    """Return a game's PAR sheet, as `audit rtp --json` prints it.

    `claimed` is a percentage as text, such as "99.50", since its last zero matters. The claim and
    the full part are about `wager`, or else about the game's first.
    """
    if not isinstance(claimed, str | None):
        raise InputError('Give the claim as text, such as "99.50", so that its precision is kept.')
    claim = None if claimed is None else Claim.read(claimed)
    variant = _variant(game, changes, coins, strategy).about(None if wager is None else str(wager))
    math = variant.analyse()
    least_pay = None if break_even is None else math.break_even(str(break_even))
    full_part = FullPart.simulated(variant, math, _THIS_PROCESS, _unwatched) if full else None
    return _plain(ParSheet(variant, math, claim=claim, full=full_part, break_even=least_pay).json())


def break_even(
    game: _Game,
    line: str,
    *,
    changes: _Changes = None,
    coins: int | None = None,
    strategy: _Path | None = None,
) -> int:
    """Return the least pay of a poker hand, in total coins, at which the game returns 100%.

    `line` is a key of the paytable, such as "royal_flush".
    """
    return _variant(game, changes, coins, strategy).analyse().break_even(str(line)).pay


def strategy(
    game: _Game,
    *,
    changes: _Changes = None,
    coins: int | None = None,
    strategy: _Path | None = None,
) -> dict[str, Any]:
    """Return a strategy as a table with its exact RTP, as `audit strategy --json` prints it."""
    variant = _variant(game, changes, coins, strategy)
    math = variant.analyse()
    return _plain(strategy_json(variant, math, math.required_strategy().sheet()))


def advise(
    game: _Game,
    cards: str | Iterable[str],
    *,
    changes: _Changes = None,
    coins: int | None = None,
) -> dict[str, Any]:
    """Return the value of each choice with one hand, as `audit advise --json` prints it.

    `cards` are like "Kh Qh Jh Th 9h" or ["T", "6", "9"]. In blackjack the dealer's comes last.
    """
    hand = read_hand(cards if isinstance(cards, str) else " ".join(map(str, cards)))
    variant = _variant(game, changes, coins)
    return _plain(advice_json(variant, variant.analyse().required_strategy().advise(hand)))


def simulate(
    game: _Game,
    *,
    rounds: int = 200_000,
    seed: str | None = None,
    wager: str | None = None,
    hands: int = 1,
    changes: _Changes = None,
    coins: int | None = None,
    strategy: _Path | None = None,
) -> Result:
    """Play the real engine and test it against the exact math, as `audit simulate` does.

    `seed` is hex digits, and a fresh one is used without it. Without `wager`, all are tested.
    """
    if not isinstance(seed, str | None):
        raise InputError('Give the seed as hex digits in a string, such as "c0ffee".')
    rounds, run_seed = given.whole_number(rounds), run_seed_from(seed)
    if rounds < 1:
        raise InputError(f"rounds must be 1 or more, not {rounds}.")
    variant = _variant(game, changes, coins, strategy)
    math = variant.analyse()
    check = cross_check(
        variant.game,
        math,
        wagers=[] if wager is None else [wager],
        coins=variant.coins,
        hands=given.whole_number(hands),
        rounds=rounds,
        seed=run_seed,
        workers=_THIS_PROCESS,
        advance=_unwatched,
    )
    return Result(check.verdict, _plain(variant_simulation_json(variant, math, check)))


def check_history(game: _Game, file: _Path, *, changes: _Changes = None, **options: Any) -> Result:
    """Play another engine's rounds through ours, as `audit history` does.

    `options` are the command's, such as win_is="net" or column={"stake": "Wagered"}.
    """
    request, played = HistoryRequest.read(options), _variant(game, changes, None).game
    result = examine_history(played, os.fspath(file), request, _THIS_PROCESS, _unwatched)
    return Result(result.verdict, _plain(history_json(result)))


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
    with open_bulk(os.fspath(archive), _unwatched) as data:
        heading, items = files.read_archive(data.stream, data.name)
        result = verifying.verify_archive(heading, items, terms, _THIS_PROCESS)
    return Result(result.verdict, _plain(log_json(result)))


def verify_report(folder: _Path, root_key_file: _Path) -> Result:
    """Check that a report is genuine, as `audit cert verify FOLDER --key FILE` does.

    A genuine report passes, whatever its own verdict is.
    """
    checked = check_report(Path(folder), Home.from_environment(), Path(root_key_file))
    return Result(checked.verdict, _plain(checked.json()))


def _variant(
    game: _Game, changes: _Changes, coins: int | None, strategy: _Path | None = None
) -> Variant:
    if isinstance(game, Mapping):
        loaded = read_game({"id": "game", "name": "Game", **_as_in_a_file(game)})
    else:
        loaded = load_game(os.fspath(game))
    plain = _as_in_a_file(changes or {})
    level = None if coins is None else given.whole_number(coins)
    variant = Variant(with_changes(loaded, plain) if plain else loaded, level, changes=plain)
    return variant.played_by(None if strategy is None else os.fspath(strategy))


def _as_in_a_file(table: Mapping[str, object]) -> dict[str, Any]:
    """Return the table in a game file's types: lists for arrays, and "39/20" for a Fraction."""

    def written(value: object) -> object:
        if isinstance(value, Fraction):
            return value.numerator if value.denominator == 1 else str(value)
        return dict(value) if isinstance(value, Mapping) else given.plain(value)

    try:
        plain: dict[str, Any] = json.loads(json.dumps(table, default=written))
    except (TypeError, ValueError, RecursionError):
        raise InputError(
            "A game or a change may hold only text, numbers, lists and dictionaries."
        ) from None
    return plain


def _unwatched(_done: int) -> None:
    """Take news of progress, which a caller is not shown."""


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
