"""A regulator's commands against a server. What it sends is checked here, never believed."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple
from urllib.parse import quote

import msgspec
from msgspec.structs import asdict

from audit.log_io.rounds import read_id_prefix
from audit.render.figures import timestamp
from audit.service.client import Connection, NoAnswerError, RefusedError
from audit.service.settings import MAX_LEAVES_A_PAGE, MAX_PAGE_SIZE, within_the_calendar
from audit.verdict import Verdict
from audit.verify.bundles import evidence_in
from audit.verify.log.result import Finding
from audit.verify.replay import UNREVEALED, Replay, replay
from engine.errors import InputError, NotFoundError, UnavailableError, UnsupportedError
from engine.ledger.cosignatures import WitnessKey
from engine.ledger.documents import (
    FIRST_VERSION,
    ArchiveHeading,
    Bundle,
    Cosigned,
    D,
    Leaf,
    LeafPage,
    Update,
    read_document,
)
from engine.ledger.notes import NoteError, read_note
from engine.ledger.records import Hex16, MalformedError
from engine.ledger.signing import Entry, PublicKey
from engine.ledger.summary import RoundSummary, summarise
from engine.store.reading import RoundFilter

_PATIENCE_SECONDS = 3
_RECORDS = "/v1/log/records"
_REFUSALS = {"not_found": NotFoundError, "unsupported": UnsupportedError}


class _Page(msgspec.Struct):
    rounds: list[dict[str, Any]]
    matching: int
    next: str | None


class _Times(msgspec.Struct):
    round_id: Hex16
    opened_at: datetime
    deadline: datetime


class CheckedList(NamedTuple):
    """The rounds that a server listed, and what replaying them found wrong."""

    rounds: list[RoundSummary]
    matching: int  # on the server's word
    findings: list[Finding]


class Remote:
    """A running service, read with a regulator's token."""

    def __init__(self, url: str, token: str | None) -> None:
        if not (token := (token or "").strip()):
            raise InputError(
                "--server needs a regulator's token; set CUTCARD_TOKEN or give --token."
            )
        if not (token.isascii() and token.isprintable()):
            raise InputError(
                "This is not a token. Give the text that `audit tokens create` printed."
            )
        try:
            self._server = Connection(url, token, _PATIENCE_SECONDS)
        except ValueError:
            raise InputError(
                "--server must be an address such as https://cutcard.example.com."
            ) from None

    def replay(
        self,
        id_or_prefix: str,
        root_key: PublicKey,
        receipts: Sequence[Entry] = (),
        witness_keys: Sequence[WitnessKey] = (),
    ) -> Replay:
        """Fetches the round's bundle, and replays it here under the root key."""
        prefix = read_id_prefix(id_or_prefix)
        evidence = evidence_in(self._document(Bundle, f"/v1/rounds/{quote(prefix)}/bundle"))
        result = replay(evidence, root_key, receipts, witness_keys)
        if not result.round_id.startswith(prefix):
            detail = f"The server was asked for round {prefix}, and sent another."
            result.note("records", Verdict.FAIL, detail)
        return result

    def update_since(self, size: int) -> Update:
        """The server's newest checkpoint, with its proof of extending a tree of this size."""
        return self._document(Update, "/v1/proofs/consistency", since=size)

    def heading_from(self, start: int) -> ArchiveHeading:
        """What a file of the server's records from `start` on would begin with."""
        note = self._document(LeafPage, _RECORDS, start=start, limit=1).checkpoint
        try:
            size = read_note(note).checkpoint.size
        except NoteError as error:
            raise UnavailableError(f"The server did not send a checkpoint ({error}).") from None
        return ArchiveHeading("cutcard-archive", FIRST_VERSION, note, start, size)

    def leaves(
        self, heading: ArchiveHeading, advance: Callable[[int], None]
    ) -> Iterator[Leaf | Cosigned]:
        """The lines that follow that heading, a page at a time. Nothing in them is checked."""
        start = heading.first
        while True:  # even with no new record, there may be a new cosignature
            limit = max(min(heading.end - start, MAX_LEAVES_A_PAGE), 0)
            page = self._document(LeafPage, _RECORDS, start=start, limit=limit or 1)
            leaves, cosigned = page.leaves[:limit], defaultdict(list)
            if limit and not leaves:
                raise UnavailableError(
                    f"The server's checkpoint covers {heading.end:,} records, but it sent none "
                    f"from {start:,} on; ask its operator why."
                )
            for size, note in page.cosigned:
                cosigned[size].append(Cosigned(note))
            if start == heading.first:
                yield from cosigned[start]
            for size, leaf in enumerate(leaves, start + 1):
                yield leaf
                yield from cosigned[size]
            advance(len(leaves))
            if (start := start + len(leaves)) >= heading.end:
                return

    def rounds(self, wanted: RoundFilter, limit: int, root_key: PublicKey) -> CheckedList:
        """The matching rounds, each replayed from its bundle.

        This cannot show that the server left none out.
        """
        listed, matching = self._search(wanted, limit)
        findings: list[Finding] = []
        seen: set[str] = set()
        for place, each in enumerate(listed):
            try:
                result = self.replay(each.round_id, root_key)
            except NotFoundError:
                detail = "The server lists this round, but has no records of it."
                findings.append(Finding("records", each.round_id, detail, Verdict.FAIL))
                continue
            # Play may have gone on between the two requests. What the records say is shown.
            if each in (history := _listings(result)):
                listed[place] = history[-1]
            else:
                result.check_listing(each)
            if each.round_id in seen or not wanted.matches(each):
                detail = "This round is listed twice, or does not match the search."
                result.note("listing", Verdict.FAIL, detail)
            seen.add(each.round_id)
            findings += [
                Finding(check.name, each.round_id, check.detail, check.verdict)
                for check in result.problems()
                if check.name != UNREVEALED
            ]
        return CheckedList(listed, matching, findings)

    def _search(self, wanted: RoundFilter, limit: int) -> tuple[list[RoundSummary], int]:
        query = asdict(wanted)
        query |= {
            end: timestamp(within_the_calendar(query[end]))
            for end in ("since", "before")
            if query[end] is not None
        }
        listed: list[RoundSummary] = []
        try:
            while True:
                size = min(limit - len(listed), MAX_PAGE_SIZE)
                page = msgspec.json.decode(self._get("/v1/rounds", limit=size, **query), type=_Page)
                if not listed and len(page.rounds) != min(size, page.matching):
                    raise ValueError(f"it counts {page.matching}, and lists {len(page.rounds)}")
                listed += map(_summary, page.rounds)
                if not (page.rounds and page.next and len(listed) < limit):
                    return listed[:limit], page.matching
                query["after"] = page.next
        except (ValueError, RecursionError) as error:
            raise UnavailableError(f"The server did not send a list of rounds ({error}).") from None

    def _document(self, kind: type[D], path: str, **query: object) -> D:
        try:
            return read_document(self._get(path, **query).decode(errors="replace"), kind)
        except MalformedError as error:
            raise UnavailableError(f"The server's reply cannot be read ({error}).") from None

    def _get(self, path: str, **query: object) -> bytes:
        try:
            return self._server.get(path, **query)
        except RefusedError as refusal:
            kind = _REFUSALS.get(refusal.code, InputError)
            raise kind(f"The server refused: {refusal}") from None
        except NoAnswerError as error:
            raise UnavailableError(f"The server gave no answer ({error}); try again.") from None


def _summary(listed: dict[str, Any]) -> RoundSummary:
    times = msgspec.convert(listed, _Times)
    in_ms = {
        name: round(getattr(times, name).timestamp() * 1000) for name in ("opened_at", "deadline")
    }
    return msgspec.convert(listed | in_ms, RoundSummary)


def _listings(result: Replay) -> list[RoundSummary]:
    """The round as it was rightly listed after each of its steps."""
    opened, game, later = result.opened, result.game, result.records[1:]
    if not (opened and game):
        return []
    return [summarise(game.id, opened, later[:steps]) for steps in range(len(later) + 1)]
