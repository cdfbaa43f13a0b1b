"""The work behind an assessment: the game's exact math, the samples' tests and the histories.

One chance of a false alarm is shared equally among the files whose statistics are judged. A fair
submission therefore fails no more often than the confidence says, however many files it has.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple, Self, TypeAlias, TypeVar

from audit.cert.assess.relevance import Relevance, relevance
from audit.cert.assess.submission import (
    Commands,
    Submission,
    about,
    claimed_variant,
    game_of,
    measure,
    place_of,
    weights_file,
)
from audit.cert.evidence.gather import Progress
from audit.cert.terms import GameTerms, TableTerms
from audit.files.bulk import MEGABYTE, open_bulk
from audit.history.examine import examine_history
from audit.history.request import HistoryRequest
from audit.history.result import HistoryResult
from audit.par_sheet.claim import Claim
from audit.par_sheet.sheet import ParSheet
from audit.randomness.examination import Examination
from audit.randomness.request import BitsRequest, SampleRequest
from audit.rtp.variant import Variant
from audit.stats.judgement import Judgement
from audit.workers import Workers
from engine.catalog.game import Game
from engine.errors import InputError

_Advance: TypeAlias = Callable[[int], None]

_TRIAL_BYTES = MEGABYTE
_THIS_PROCESS = Workers(None, 1)


@dataclass(frozen=True)
class GameFindings:
    """The submitted game's exact figures, and those that its claim is about."""

    par: ParSheet  # under the family's usual strategy, which is best play
    claimed: ParSheet | None

    @classmethod
    def of(cls, content: bytes, terms: GameTerms) -> Self:
        variant = Variant(game_of(content, terms.name))
        with about("[game]"):
            par = ParSheet(variant, variant.analyse())
            if not terms.claimed:
                return cls(par, None)
            other = claimed_variant(variant.game, terms)
            math = other.analyse() if terms.wager or terms.coins or terms.strategy else par.math
        return cls(par, ParSheet(other, math, claim=Claim.read(terms.claimed)))

    @property
    def game(self) -> Game:
        return self.par.variant.game


class Input(NamedTuple):
    """One table of samples or histories."""

    place: str  # in the submission
    name: str  # in the report: the file's, with the table's number if the file has several tables
    table: TableTerms
    sha256: str
    size: int


@dataclass(frozen=True)
class SampleFindings:
    """The results of the statistical tests on one sample."""

    given: Input
    examination: Examination
    relevance: Relevance
    judgement: Judgement

    @property
    def content(self) -> Hashable:
        """Equal for two samples of the same values, however each was saved or packed."""
        measured = [it for each in self.examination.readings for it in each.measurements]
        return tuple(it.p_value for it in measured) or (
            self.given.sha256,
            self.examination.description,
        )

    def judged_at(self, level: float) -> Self:
        return replace(self, judgement=replace(self.judgement, confidence=1 - level))


@dataclass(frozen=True)
class HistoryFindings:
    """The results of checking one history against the game's rules."""

    given: Input
    result: HistoryResult

    @property
    def content(self) -> Hashable:
        """Equal for two histories of the same rounds, if the same was found in them."""
        result = self.result
        rounds = tuple(each.p_value for each in result.fairness.trials) or result.sha256
        return rounds, result.conclusion, tuple(result.money)

    def judged_at(self, level: float) -> Self:
        fairness = replace(self.result.fairness, level=level)
        return replace(self, result=replace(self.result, fairness=fairness))


_OfAFile = TypeVar("_OfAFile", SampleFindings, HistoryFindings)


@dataclass(frozen=True)
class Findings:
    """All that was found in a submission. A repeat of earlier evidence is only in `repeats`."""

    submission: Submission
    game: GameFindings | None
    samples: Sequence[SampleFindings] = ()
    histories: Sequence[HistoryFindings] = ()
    repeats: Sequence[tuple[Input, Input]] = ()  # each with the earlier one that it repeats

    @classmethod
    def of_the_game(cls, submission: Submission, progress: Progress) -> Self:
        """Return the findings that need none of the samples and histories."""
        terms, content = submission.terms.game, submission.game_file
        with progress("Analysing the game", None):
            return cls(submission, GameFindings.of(content, terms) if terms and content else None)

    def with_the_files(self, commands: Commands, workers: Workers, progress: Progress) -> Self:
        """Return these findings with those of every sample and history, judged together."""
        terms, requests = self.submission.terms, self.submission.requests(commands)
        samples = [*zip(self._inputs("samples", terms.samples), requests.samples, strict=True)]
        histories = [
            *zip(self._inputs("histories", terms.histories), requests.histories, strict=True)
        ]
        small_samples = _try_each(samples, self._sample)
        small_histories = _try_each(histories, self._history)
        of_samples = _examine_each(samples, self._sample, small_samples, workers, progress)
        of_histories = _examine_each(histories, self._history, small_histories, workers, progress)
        repeats: list[tuple[Input, Input]] = []
        found = replace(
            self,
            samples=_distinct(of_samples, repeats),
            histories=_distinct(of_histories, repeats),
            repeats=repeats,
        )
        return replace(
            found,
            samples=[each.judged_at(found.level) for each in found.samples],
            histories=[each.judged_at(found.level) for each in found.histories],
        )

    @property
    def files_judged(self) -> int:
        """How many samples and histories share the chance of a false alarm."""
        samples = sum(bool(each.judgement.p_value_count) for each in self.samples)
        return samples + sum(bool(each.result.fairness.trials) for each in self.histories)

    @property
    def level(self) -> float:
        """The chance of a false alarm that each of those files is allowed."""
        return (1 - self.submission.terms.confidence) / max(self.files_judged, 1)

    def _inputs(self, kind: str, tables: Sequence[TableTerms]) -> Iterator[Input]:
        for index, table in enumerate(tables):
            is_alone = [each.file for each in tables].count(table.file) == 1
            name = table.file if is_alone else f"{table.file} (table {index + 1})"
            file = self.submission.terms.files[table.file]
            yield Input(place_of(kind, index), name, table, file.sha256, file.size)

    def _sample(
        self, given: Input, request: SampleRequest, workers: Workers, advance: _Advance
    ) -> SampleFindings:
        paths, file = self.submission.paths, given.table.file
        if isinstance(request, BitsRequest):
            request = replace(request, workers=request.workers or workers.count)
        with open_bulk(str(paths[file]), advance, file) as data:
            examination = request.examine(data, given.size)
        self._require_unchanged(file, data.sha256())
        if weights := weights_file(given.table.options):
            self._require_unchanged(weights, measure(paths[weights]).sha256)
        par = self.game.par if self.game else None
        bearing = relevance(request, examination.row_length, par)
        return SampleFindings(given, examination, bearing, Judgement(tuple(examination.readings)))

    def _history(
        self, given: Input, request: HistoryRequest, workers: Workers, advance: _Advance
    ) -> HistoryFindings:
        assert self.game, "a submission with histories has a game"
        file = given.table.file
        path = str(self.submission.paths[file])
        result = examine_history(self.game.game, path, request, workers, advance, file)
        self._require_unchanged(file, result.sha256)
        return HistoryFindings(given, result)

    def _require_unchanged(self, name: str, digest_as_read: str) -> None:
        """The report's digest of a file must be that of the very bytes that were examined."""
        if digest_as_read != self.submission.terms.files[name].sha256:
            raise InputError(
                f"What was read from {name} does not match the file's SHA-256 hash. Either the "
                "file changed during the assessment, or it holds more data after the end of its "
                "compressed part. Run the assessment again, and if this recurs, ask the supplier "
                "for the file uncompressed."
            )


_Request = TypeVar("_Request")
_Examine: TypeAlias = Callable[[Input, _Request, Workers, _Advance], _OfAFile]


class _ReadEnoughError(Exception):
    """Ends the trial of a file's start."""


def _try_each(
    jobs: Sequence[tuple[Input, _Request]], examine: _Examine[_Request, _OfAFile]
) -> dict[str, _OfAFile]:
    """Start on each file, so that a wrong option is refused before the long work.

    Return the findings on the files that were small enough to finish, by their places.
    """
    finished = {}
    for given, request in jobs:
        with about(given.place), suppress(_ReadEnoughError):
            finished[given.place] = examine(
                given, request, _THIS_PROCESS, _stop_after(_TRIAL_BYTES)
            )
    return finished


def _stop_after(most_bytes: int) -> _Advance:
    def advance(count: int) -> None:
        nonlocal most_bytes
        if (most_bytes := most_bytes - count) < 0:
            raise _ReadEnoughError

    return advance


def _examine_each(
    jobs: Sequence[tuple[Input, _Request]],
    examine: _Examine[_Request, _OfAFile],
    finished: dict[str, _OfAFile],
    workers: Workers,
    progress: Progress,
) -> Iterator[_OfAFile]:
    for given, request in jobs:
        with about(given.place), progress(f"Examining {given.name}", given.size) as advance:
            found = finished.get(given.place) or examine(given, request, workers, advance)
        yield found


def _distinct(every: Iterator[_OfAFile], repeats: list[tuple[Input, Input]]) -> list[_OfAFile]:
    """Return the findings that repeat no earlier ones, and add the others to `repeats`."""
    distinct: dict[Hashable, _OfAFile] = {}
    for found in every:
        if (first := distinct.setdefault(found.content, found)) is not found:
            repeats.append((found.given, first.given))
    return list(distinct.values())
