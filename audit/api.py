"""cutcard's stable Python API. Every other module may change from one release to the next.

Each function does the work of one `audit` command. It runs in the calling process and writes no
files. Bad input raises `InputError`, and data from a newer release raises `UnsupportedError`.

RTP means return to player: the share of the amount bet that a game pays back in the long run.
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
    """The verdict of a check (pass, fail or insufficient), and the details behind it.

    A result is true only if its verdict is a pass. So `assert result` fails both when the check
    found a fault and when there was too little evidence to tell.
    """

    verdict: Verdict
    details: dict[str, Any]  # what the command prints with --json

    def __bool__(self) -> bool:
        return self.verdict is Verdict.PASS

    def __repr__(self) -> str:
        return f"<{self.verdict}: {self.details.get('conclusion')}>"


@dataclass(frozen=True)
class Wager:
    """The exact RTP and variance of one kind of bet. The variance is for a bet of 1."""

    rtp: Fraction
    variance: Fraction | None  # None for blackjack's main bet, whose variance the full sheet has


def rtp(
    game: _Game,
    *,
    changes: _Changes = None,
    coins: int | None = None,
    strategy: _Path | None = None,
) -> Fraction:
    """Return a game's exact RTP (return to player), as a fraction of the initial bet.

    `game` is the id of a shipped game, the path of a game file, or a dictionary with the same keys
    as such a file. `changes` overrides some of its rules, as in {"decks": 6}. `coins` is the number
    of coins bet on each hand of video poker, by default the maximum. `strategy` is the name of a
    strategy, such as "basic" or "simple", or the path of a strategy file.
    """
    return _variant(game, changes, coins, strategy).analyse().rtp


def wagers(
    game: _Game,
    *,
    changes: _Changes = None,
    coins: int | None = None,
    strategy: _Path | None = None,
) -> dict[str, Wager]:
    """Return the exact figures of each wager (kind of bet) that a game offers, by its name.

    The first wager is the one whose RTP `rtp` returns. The arguments are those of `rtp`.
    """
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
    """Return a game's PAR (probability and accounting report) sheet, as `audit rtp --json` does.

    `claimed` is an RTP to check, as a percentage in text, such as "99.50". It is text because the
    claim is judged to as many decimals as it has. `break_even` names a video poker hand, as for the
    function `break_even`. `full` adds the slower parts of the sheet, including a simulation. The
    claim and the full sheet are about `wager`, or by default about the game's first wager.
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
    """Return the lowest pay for one video poker hand at which the game's RTP reaches 100%.

    `line` is the hand's key in the paytable, such as "royal_flush". The pay is in coins for the
    whole bet, not for each coin.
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

    `cards` is text such as "Kh Qh Jh Th 9h", or a list such as ["T", "6", "9"]. In blackjack, give
    the player's cards first and the dealer's face-up card last.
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
    """Test rounds played by the real engine against the exact math, as `audit simulate` does.

    `seed` is a string of hex digits, which makes the run repeatable; by default a fresh seed is
    used. If no `wager` is named, all of the game's wagers are tested.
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
    """Check the rounds in another engine's history file, as `audit history` does.

    Each round is played again through cutcard's engine. `options` are the options of that command,
    such as win_is="net" or column={"stake": "Wagered"}.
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
    """Test whether a sample of shuffles is fair.

    Each row is one shuffled shoe of `decks` decks, or the same number of cards from the top of each
    shoe. A card is a name such as "As", or a number from 0 to 51. Each deck has `jokers` jokers,
    written "Jk" or 52, and has no cards of the ranks in `without`, such as "T".
    """
    _check_confidence(confidence)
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
    """Test whether numbers drawn from the range `values` are uniform and independent.

    Each row is one draw: a single number, or several. `values` is a range such as range(1, 7), or
    its lowest and highest numbers, such as (1, 6). Set `replacement` to False if a number cannot
    come twice in one draw, as in keno. Set `is_sorted` if each draw was sorted before it was
    recorded.
    """
    _check_confidence(confidence)
    declared = Declared(given.number_range(values), None, not replacement, is_sorted)
    numbers = given.rows_of(rows, given.whole_number, is_sorted)
    return _judge_rows((list(map(str, row)) for row in numbers), declared, confidence)


def judge_columns(
    rows: Iterable[Iterable[SupportsIndex]], ranges: Iterable[_Range], *, confidence: float = 0.99
) -> Result:
    """Test whether each column is uniform on its own range, and independent of the others.

    `ranges` gives the range of each column, such as the stops of each reel of a slot.
    """
    _check_confidence(confidence)
    source = partial(Columns, list(map(given.number_range, ranges)))
    return _judged(given.examine(source, given.rows_of(rows, given.whole_number)), confidence)


def judge_weighted(
    rows: Iterable[object],
    weights: Mapping[Any, float | Fraction],
    *,
    confidence: float = 0.99,
) -> Result:
    """Test whether outcomes are independent, with chances in proportion to their weights.

    `weights` gives each outcome its weight, as in {"Blank": 10, "Bar": 3}; outcomes may also be
    numbers. Each row is one outcome, or a list of several.
    """
    _check_confidence(confidence)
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

    `decimals` is the number of decimal places that the generator should give. By default it is
    inferred from the values.
    """
    _check_confidence(confidence)
    texts = given.rows_of(rows, given.fraction_text)
    length, first = len(texts[0]), islice(chain(*texts), _FRACTIONS_TO_SHOW_PRECISION)
    source = partial(Fractions.as_written, first, length)
    if decimals is not None:
        source = partial(Fractions, given.whole_number(decimals), length)
    return _judged(given.examine(source, [list(map(float, row)) for row in texts]), confidence)


def judge_bits(data: bytes, *, confidence: float = 0.99) -> Result:
    """Test random bytes with the NIST SP 800-22 tests, in sequences of a million bits.

    All eight bits of each byte are tested.
    """
    _check_confidence(confidence)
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
    """Recompute a round and compare it with its bundle, like `audit replay BUNDLE --key FILE`.

    A bundle is the file of evidence for one round. `root_key_file` holds the log's root public key,
    which you must get from a source that you trust. For a pass, each witness in `witness_keys` must
    also have cosigned a checkpoint that covers the round, as with --witness-key.
    """
    evidence, root_key = files.read_bundle(Path(bundle)), files.read_root_key(Path(root_key_file))
    result = replay(evidence, root_key, witness_keys=files.read_witness_keys(witness_keys))
    return Result(result.verdict, _plain(replay_json(result, BUNDLE_LIMITS)))


def verify_archive(
    archive: _Path, root_key_file: _Path, *, witness_keys: Iterable[str] = ()
) -> Result:
    """Check an archive (an exported log), as `audit log verify FILE --key FILE` does.

    `root_key_file` holds the log's root public key. For a pass, each witness in `witness_keys` must
    also have cosigned a checkpoint that covers the records, as with --witness-key.
    """
    root_key = files.read_root_key(Path(root_key_file))
    terms = verifying.VerifyOptions(root_key, witness_keys=files.read_witness_keys(witness_keys))
    with open_bulk(os.fspath(archive), _unwatched) as data:
        heading, items = files.read_archive(data.stream, data.name)
        result = verifying.verify_archive(heading, items, terms, _THIS_PROCESS)
    return Result(result.verdict, _plain(log_json(result)))


def verify_report(folder: _Path, root_key_file: _Path) -> Result:
    """Check that a signed report is genuine, as `audit cert verify FOLDER --key FILE` does.

    A pass means that the report was signed under this root key and has not been changed. It says
    nothing of the report's own verdict: a genuine report of a failure passes too.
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
    """Ignore a report of progress, since the API shows none."""


def _check_confidence(confidence: float) -> None:
    """Called before a sample is read, because an iterator cannot be read again."""
    if not 0.9 <= confidence <= 0.9999:
        raise InputError(f"confidence must be from 0.9 to 0.9999, not {confidence}.")


def _judge_rows(rows: Iterable[list[str]], declared: Declared, confidence: float) -> Result:
    """Test rows by passing them through the file reader, so that all of its checks apply."""
    stream = _stream("\n".join(map(" ".join, rows)).encode())
    return _judged(examine_outcomes(stream, _DATA, declared, Selection(is_bare=True)), confidence)


def _judged(examination: Examination, confidence: float) -> Result:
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
