"""Many rounds out of a log: as an archive that can be verified, or as rows for a spreadsheet."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

import msgspec

from audit.log_io.cosigned import (
    gaps_between,
    newest_cosigned_by,
    notes_of_sizes,
    with_cosignatures,
)
from audit.render.figures import timestamp
from audit.render.spreadsheet import Row
from audit.verify.heading import heading_of
from engine.errors import InputError, NotFoundError, UnavailableError
from engine.ledger import documents, records
from engine.ledger.cosignatures import WitnessKey
from engine.ledger.documents import ArchiveHeading, Gap, Leaf, LeafPage, Update, leaf_of, write_line
from engine.ledger.merkle import prove_consistency, prove_inclusion
from engine.ledger.notes import Note, NoteError, read_note
from engine.ledger.signing import Entry
from engine.store.reading import Reader, RoundFilter
from engine.store.tree import DamagedTreeError

_ROUNDS_AT_ONCE = 500
_PAGE_BYTES = 2**20
_COLUMNS = (
    *("round_id", "game", "player", "channel", "mode", "status", "opened", "ended", "currency"),
    *("staked_minor_units", "paid_minor_units", "bet", "actions", "cards_shown", "results"),
    *("rules_digest", "server_commitment", "server_seed", "client_seed", "numbers_drawn"),
)


def archive_lines(
    log: Reader, part: RoundFilter | int | None, cosigned_by: Sequence[WitnessKey] = ()
) -> Iterator[bytes]:
    """The whole log, or the run of leaves of a period or from a tree size on.

    Around a run come the keys, the rules, its rounds' earlier records, and hashes of the rest.
    With `cosigned_by`, the log is taken to end where those witnesses last cosigned it.
    """
    note, size = _signed(log)
    if cosigned_by:
        note = newest_cosigned_by(log, cosigned_by)
        size = read_note(note).checkpoint.size
    run = (
        _run_of_period(log, part, size) if isinstance(part, RoundFilter) else range(part or 0, size)
    )
    if run.start > size:
        raise InputError(
            f"The log's checkpoint covers {size:,} records, not {run.start:,}. If that many were "
            "verified before, this is another log or it has lost records."
        )
    earlier = log.steps_before(run) if run.start else []
    version = documents.CARRYING_VERSION if earlier else documents.FIRST_VERSION
    if next(log.cosignatures.of_sizes(1, size), None):
        version = max(version, documents.COSIGNED_VERSION)
    yield write_line(ArchiveHeading("cutcard-archive", version, note, run.start, run.stop))
    around = [*log.entries_of_no_round(), *earlier]
    context = {each.index: each for each in around if each.index is not None}
    lines = chain(
        _around(log, context, 0, run.start),
        leaves_in(log, run),
        _around(log, context, run.stop, size),
    )
    yield from map(write_line, with_cosignatures(log, lines))


def leaves_in(log: Reader, run: range) -> Iterator[Leaf]:
    """The leaves of a run, as a file carries them."""
    for entry, _filing, _hash in log.in_tree_order(run.start, run.stop):
        if not isinstance(entry, Entry):
            raise DamagedTreeError
        yield leaf_of(entry)


def page_from(log: Reader, start: int, limit: int) -> LeafPage:
    """The newest checkpoint, and the next few of its leaves from `start` on."""
    note, size = _signed(log)
    leaves, room = [], _PAGE_BYTES
    for leaf in leaves_in(log, range(start, min(start + limit, size))):
        leaves.append(leaf)
        if (room := room - len(leaf.record)) < 0:
            break
    return LeafPage(note, tuple(leaves), notes_of_sizes(log, start, start + len(leaves)))


def _run_of_period(log: Reader, period: RoundFilter, size: int) -> range:
    """The leaves that were written in the period. One period's run reaches the next one's."""
    start = 0 if period.since is None else _first_leaf_from(log, period.since, size)
    end = size if period.before is None else _first_leaf_from(log, period.before, size)
    # Clocks may disagree, so a round of the period can lie a little outside those two.
    if opened := log.openings_of(period):
        start, end = min(start, opened.start), min(max(end, opened.stop), size)
    if start >= end:
        raise InputError(
            "No round that a checkpoint covers was played in that period; choose a longer period "
            "with --since and --before."
        )
    return range(start, end)


def _first_leaf_from(log: Reader, time: int, size: int) -> int:
    """The first step dated `time` or later that follows the last round opened before then."""
    latest = list(log.search(RoundFilter(before=time), limit=1))
    openings = [
        steps[0].index for steps in log.entries([each.round_id for each in latest]).values()
    ]
    start = size if None in openings else max(filter(None, openings), default=0)
    for entry, filing, _hash in log.in_tree_order(start, size):
        if isinstance(entry, Entry) and filing.round_id and heading_of(entry.body).time >= time:
            return entry.index or 0
    return size


def update_since(log: Reader, seen: int) -> Update:
    """What a witness needs to follow the log from the size `seen` to its newest checkpoint."""
    note, size = _signed(log)
    proof = prove_consistency(log.tree.hash_of, seen, size) if seen <= size else []
    context = tuple(entry.body.decode(errors="replace") for entry in log.key_entries())
    hashes = tuple(each.hex() for each in proof)
    return Update("cutcard-update", documents.FIRST_VERSION, note, context, seen, hashes)


def inclusion_of(log: Reader, index: int) -> tuple[str, str, list[bytes]]:
    """The newest checkpoint, the record at an index, and the proof that joins them."""
    note, size = _signed(log)
    if index >= size:
        raise NotFoundError(f"The newest checkpoint covers only the records numbered below {size}.")
    entries = [entry for entry, _filing, _hash in log.in_tree_order(index, index + 1)]
    if not (entries and isinstance(entries[0], Entry)):
        raise DamagedTreeError
    return note, leaf_of(entries[0]).record, list(prove_inclusion(log.tree.hash_of, index, size))


def round_rows(log: Reader, wanted: RoundFilter) -> Iterator[Row]:
    """A spreadsheet's rows for the wanted rounds, as they were logged and with no checks."""
    yield _COLUMNS
    summaries = log.search(wanted, oldest_first=True)
    while batch := list(islice(summaries, _ROUNDS_AT_ONCE)):
        entries = log.entries([summary.round_id for summary in batch])
        for each in batch:
            terms = (each.round_id, each.game, each.player, each.channel, each.mode, each.status)
            try:
                steps = [records.decode(entry.body) for entry in entries[each.round_id]]
            except (KeyError, records.MalformedError):
                raise UnavailableError(
                    f"Round {each.round_id} is damaged; run `audit log verify` to see how."
                ) from None
            ended = "" if each.status == "open" else timestamp(steps[-1].time)
            money = (each.currency, each.staked, each.paid)
            yield (*terms, timestamp(each.opened_at), ended, *money, *_story(steps))


def _story(steps: list[records.Record]) -> tuple[str, ...]:
    def values(field: str, sources: Sequence[object]) -> list[str]:
        return [getattr(each, field) for each in sources if hasattr(each, field)]

    events = [event for step in steps for event in getattr(step, "shown", ())]
    numbers = values("numbers", events)
    seeds = ("rules_digest", "server_commitment", "server_seed", "client_seed")
    return (
        msgspec.json.encode(getattr(steps[0], "bet", None)).decode(),
        " ".join(values("action", steps)),
        " ".join(values("cards", events)),
        ("; " if numbers else " ").join(values("outcome", events)),  # a slot's hold spaces
        *("".join(values(field, steps)) for field in seeds),
        "; ".join(numbers),
    )


def _around(log: Reader, context: dict[int, Entry], start: int, end: int) -> Iterator[Leaf | Gap]:
    for index in [*sorted(index for index in context if start <= index < end), end]:
        yield from gaps_between(log, start, index)
        if index < end:
            yield leaf_of(context[index])
        start = index + 1


def _signed(log: Reader) -> tuple[str, int]:
    note = newest_checkpoint(log)
    return note.text, note.checkpoint.size


def newest_checkpoint(log: Reader) -> Note:
    try:
        return read_note(log.tree.newest_checkpoint() or "")
    except NoteError:
        raise UnavailableError(
            "The log has no valid checkpoint; run `audit log checkpoint` to sign one."
        ) from None
