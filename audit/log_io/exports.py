"""Many rounds out of a log: as an archive that can be verified, or as rows for a spreadsheet."""

from collections.abc import Iterator, Sequence
from itertools import islice

import msgspec

from audit.render.figures import timestamp
from audit.render.spreadsheet import Row
from engine.errors import InputError, NotFoundError, UnavailableError
from engine.ledger import documents, records
from engine.ledger.documents import ArchiveHeading, Gap, Update, leaf_of, write_line
from engine.ledger.merkle import prove_consistency, prove_inclusion, subtrees_covering
from engine.ledger.notes import Note, NoteError, read_note
from engine.ledger.signing import Entry
from engine.store.reading import Reader, RoundFilter
from engine.store.tree import DamagedTreeError

_ROUNDS_AT_ONCE = 500
_COLUMNS = (
    *("round_id", "game", "player", "channel", "mode", "status", "opened", "ended", "currency"),
    *("staked_minor_units", "paid_minor_units", "bet", "actions", "cards_shown", "results"),
    *("rules_digest", "server_commitment", "server_seed", "client_seed"),
)


def archive_lines(log: Reader, period: RoundFilter | None) -> Iterator[bytes]:
    """The whole log; or a period's run of leaves, with the keys, rules and hashes around it."""
    note, size = _signed(log)
    run = range(size) if period is None else log.leaves_of(period)
    run = range(run.start, min(run.stop, size))
    if not run:
        raise InputError("No round under a checkpoint was opened in that period; widen it.")
    yield write_line(
        ArchiveHeading("cutcard-archive", documents.FIRST_VERSION, note, run.start, run.stop)
    )
    context = {each.index: each for each in log.entries_of_no_round() if each.index is not None}
    yield from _around(log, context, 0, run.start)
    for entry, _filing, _hash in log.in_tree_order(run.start, run.stop):
        if not isinstance(entry, Entry):
            raise DamagedTreeError
        yield write_line(leaf_of(entry))
    yield from _around(log, context, run.stop, size)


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
        raise NotFoundError(f"The newest checkpoint covers the records before {size} only.")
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
                    f"Round {each.round_id} is damaged; `audit log verify` says how."
                ) from None
            ended = "" if each.status == "open" else timestamp(steps[-1].time)
            money = (each.currency, each.staked, each.paid)
            yield (*terms, timestamp(each.opened_at), ended, *money, *_story(steps))


def _story(steps: list[records.Record]) -> tuple[str, ...]:
    def values(field: str, sources: Sequence[object]) -> list[str]:
        return [getattr(each, field) for each in sources if hasattr(each, field)]

    events = [event for step in steps for event in getattr(step, "shown", ())]
    seeds = ("rules_digest", "server_commitment", "server_seed", "client_seed")
    return (
        msgspec.json.encode(getattr(steps[0], "bet", None)).decode(),
        " ".join(values("action", steps)),
        " ".join(values("cards", events)),
        " ".join(values("outcome", events)),
        *("".join(values(field, steps)) for field in seeds),
    )


def _around(log: Reader, context: dict[int, Entry], start: int, end: int) -> Iterator[bytes]:
    for index in [*sorted(index for index in context if start <= index < end), end]:
        for subtree in subtrees_covering(start, index):
            yield write_line(Gap(subtree.start, subtree.level, log.tree.hash_of(subtree).hex()))
        if index < end:
            yield write_line(leaf_of(context[index]))
        start = index + 1


def _signed(log: Reader) -> tuple[str, int]:
    note = newest_checkpoint(log)
    return note.text, note.checkpoint.size


def newest_checkpoint(log: Reader) -> Note:
    try:
        return read_note(log.tree.newest_checkpoint() or "")
    except NoteError:
        raise UnavailableError(
            "The log has no sound checkpoint; run `audit log checkpoint`."
        ) from None
