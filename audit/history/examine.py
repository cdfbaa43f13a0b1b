"""The audit of one history, from its file to its result."""

import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import chain, islice

from audit.files.bulk import open_bulk
from audit.files.grid import Line, Origin
from audit.files.question import UnclearFileError, preview
from audit.files.rows import tidy_cell, tidy_cells
from audit.history.batch import Batch, examine_batch
from audit.history.columns import (
    COMMON_ROLES,
    NO_COLUMN,
    Columns,
    Role,
    find_columns,
    has_role,
    merit,
    named_columns,
)
from audit.history.contents import Contents
from audit.history.contract import RoundReader
from audit.history.families import READERS
from audit.history.findings import MAX_CURRENCIES, Cause, Tally
from audit.history.judge import Judge
from audit.history.readings import settle
from audit.history.request import HistoryRequest, option_name
from audit.history.result import HistoryResult
from audit.history.round_ids import RoundIds
from audit.history.row import HistoryRow
from audit.history.source import SAMPLE_ROWS, Damaged, read_lines
from audit.history.statistics import Statistics
from audit.history.unread import is_money_heading
from audit.workers import Workers
from engine.catalog.game import Game
from engine.errors import InputError
from engine.text import Decoder

BATCH_ROWS = 2_000
_BATCH_CHARACTERS = 2**20
_MOST_TITLES = 50
_MOST_PARTS = 1_000
_ROWS_SHOWN = 6
_ROWS_OF_CONTENT = 500


def examine_history(
    game: Game,
    path: str,
    request: HistoryRequest,
    workers: Workers,
    advance: Callable[[int], None],
    name: str = "",
) -> HistoryResult:
    """Play every round in the file through our engine. `advance` is told of the bytes read."""
    kind = READERS[game.family.name]
    _refuse_other_options(kind, game, request)
    roles = (*kind.roles, *COMMON_ROLES)
    decoder, tally, statistics = Decoder(request.encoding), Tally(), Statistics()
    with open_bulk(path, advance, name) as file, closing(RoundIds()) as ids:
        origin, lines = read_lines(
            file,
            request.sheet,
            decoder,
            partial(merit, roles=roles, request=request),
            lambda key: has_role(key, roles) or is_money_heading(key),
        )
        top = list(islice(lines, SAMPLE_ROWS + 1))
        try:
            titles, headings, sample = _split_at_headings(top, roles, request)
            columns = _columns(kind, game, request, headings, sample)
            judge, readings = settle(kind, game, request, columns, sample)
        except InputError as error:
            raise _with_preview(error, origin, top, decoder) from None
        rows = chain(_among_titles(titles, columns, tally), sample, lines)
        batches = _batches(judge, origin, rows, ids)
        for later, more in workers.map(examine_batch, batches):
            tally.add(later)
            statistics.add(more)
            if len(tally.money) > MAX_CURRENCIES:
                raise InputError(
                    f"{origin.name} names more than the limit of {MAX_CURRENCIES} currencies. Name "
                    "the right column with --column currency=HEADING, or add --column "
                    "currency=none."
                )
        sha256 = file.sha256()
    notes = [*decoder.notes, *readings]
    return HistoryResult(
        judge.reader, origin, sha256, tally, statistics.fairness(judge.reader), notes
    )


def _refuse_other_options(kind: type[RoundReader], game: Game, request: HistoryRequest) -> None:
    for key in (key for other in READERS.values() for key in other.options):
        if key not in kind.options and getattr(request, key) is not None:
            raise InputError(
                f"{option_name(key)} does not apply to {game.family.name} games. Leave it out."
            )


def _split_at_headings(
    top: Sequence[Line], roles: Sequence[Role], request: HistoryRequest
) -> tuple[Sequence[Line], Sequence[str], Sequence[Line]]:
    """Return the titles, the headings and the first rows. A table with no headings gets numbers."""
    if not top:
        raise InputError("The file is empty; check the path.")
    merits = [merit(tidy_cells(cells), roles, request) for _, cells in top[:_MOST_TITLES]]
    if not any(merits) and request.column:
        return [], [f"column {at + 1}" for at in range(max(len(row) for _, row in top))], top
    at = merits.index(max(merits))
    if not top[at + 1 :]:
        raise InputError("No rounds follow the headings. Check that the export is complete.")
    return top[:at], tidy_cells(top[at][1]), top[at + 1 :]


def _columns(
    kind: type[RoundReader],
    game: Game,
    request: HistoryRequest,
    headings: Sequence[str],
    sample: Sequence[Line],
) -> Columns:
    """Return each role's columns: as the user says, then by their cells, then by their names."""
    roles, named = (*kind.roles, *COMMON_ROLES), named_columns(headings, request)
    free = ["" if at in named else each for at, each in enumerate(headings)]
    rows = [tidy_cells(cells) for _, cells in sample[:_ROWS_OF_CONTENT]]
    found = {
        role: ",".join(str(at + 1) for at in places) or NO_COLUMN
        for role, places in kind.columns_by_content(game, Contents(free, rows)).items()
    }
    return find_columns(headings, roles, request.but(column=found | request.column))


def _among_titles(titles: Sequence[Line], columns: Columns, tally: Tally) -> Iterator[Line]:
    """Yield the rows above the headings that are full enough to be rounds, and count the rest."""
    for number, cells in titles:
        if sum(map(bool, cells)) >= max(3, len(columns.by_role) - 1):
            yield number, cells
        else:
            tally.remarks.add(Cause(1, [number]))


def _with_preview(
    error: InputError, origin: Origin, top: Sequence[Line], decoder: Decoder
) -> UnclearFileError:
    rows = [origin.row(line) for line in top[:_ROWS_SHOWN]]
    return UnclearFileError(
        " ".join([f"{origin.name}: {error}", *(decoder.notes if decoder.is_assumed else ())]),
        error.options if isinstance(error, UnclearFileError) else None,
        preview([(row.place if row.number else "keys", row.cells) for row in rows]),
    )


def _batches(judge: Judge, origin: Origin, lines: Iterator[Line], ids: RoundIds) -> Iterator[Batch]:
    reader, pickled = judge.reader, pickle.dumps(judge)
    columns, money = reader.setup.columns, reader.setup.money
    of_id, of_part, of_draw = (
        [at for role in roles for at in columns.by_role.get(role, ())]
        for roles in (["id"], reader.part_roles, reader.shared_roles)
    )

    def text(line: Line, wanted: Sequence[int]) -> str:
        if not wanted or isinstance(cells := line[1], Damaged):
            return ""
        return "\t".join([tidy_cell(cells[at]) for at in wanted if at < len(cells)]).strip()

    def goes_on(line: Line, round_id: str) -> bool:
        return len(batch) < BATCH_ROWS + _MOST_PARTS and (
            round_id == latest != "" or reader.may_continue(HistoryRow(*line, columns, money))
        )

    batch: list[Line] = []
    keys: list[tuple[str, int]] = []
    strays: dict[int, tuple[int, bool]] = {}
    size, latest, first = 0, "", None
    for line in lines:
        round_id = text(line, of_id)
        if (len(batch) >= BATCH_ROWS or size > _BATCH_CHARACTERS) and not goes_on(line, round_id):
            yield Batch(pickled, origin.unit, batch, ids.repeats_among(keys), strays)
            batch, keys, strays, size, latest = [], [], {}, 0, ""
        if round_id:
            keys.append((f"{round_id}\n{text(line, of_part)}", line[0]))
        if round_id and of_part:
            draw = hash(text(line, of_draw))
            first = first if round_id == latest else ids.first_place(round_id, line[0], draw)
            if first:
                strays[line[0]] = first[0], first[1] == draw
        batch.append(line)
        size, latest = size + sum(map(len, line[1])), round_id
    yield Batch(pickled, origin.unit, batch, ids.repeats_among(keys), strays)
