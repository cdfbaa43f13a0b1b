"""Reads the files that a checker is handed: keys, checkpoints, receipts, bundles and archives."""

import io
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from audit.files.bulk import HEAD_BYTES
from audit.verify.bundles import RoundEvidence, evidence_in
from engine.errors import InputError
from engine.files import read_small_text
from engine.home import Home
from engine.ledger import documents
from engine.ledger.cosignatures import WitnessKey
from engine.ledger.documents import (
    MAX_ARCHIVE_LINE_BYTES,
    MAX_DOCUMENT_BYTES,
    ArchiveHeading,
    Bundle,
    Cosigned,
    D,
    Gap,
    Leaf,
)
from engine.ledger.notes import (
    MAX_NOTE_BYTES,
    ROOT_KEY_NAME,
    Note,
    NoteError,
    read_note,
    read_verifier_key,
)
from engine.ledger.records import MalformedError
from engine.ledger.signing import Entry, PublicKey
from engine.schema import quoted
from engine.text import UTF_8, WINDOWS_1252, encoding_of, unicode_text

NEW_COPY = "get a new copy"
_MAX_RECEIPTS_BYTES = 64 * 2**20
_VERIFIER_KEY = re.compile(r"[\w./-]+\+[0-9a-f]{8}\+[\w+/=]+")
# How each kind of file begins, and where it is wanted.
_KINDS = {
    r'"format": *"cutcard-bundle"': "a bundle, for `audit replay`",
    r'"format": *"cutcard-archive"': "an archive, for `audit log verify`",
    r'"format": *"cutcard-update"': "an update, for `audit log witness`",
    r'"payloadType": *"application/vnd.cutcard': "a file of receipts, for --receipt",
    r"\Acutcard/\S+\s+[0-9]+\s": "a checkpoint, for `audit log verify --checkpoint`",
    r"\Acutcard-root\+": "a root key, for --key",
}


def trusted_root(home: Home, key_file: Path | None) -> PublicKey | None:
    """The root key from outside the log: the user's file, or else the home's own copy."""
    if key_file is None and not home.root_key.exists():
        return None
    return read_root_key(key_file or home.root_key)


def required_root(home: Home, key_file: Path | None) -> PublicKey:
    """The trusted root key. It is an error if there is none."""
    if (root_key := trusted_root(home, key_file)) is None:
        raise InputError(
            "The log's root public key is needed, because evidence cannot vouch for itself. Get it "
            "from a source that you trust (the operator prints it with `audit keys root`), and "
            "give it with --key FILE."
        )
    return root_key


def read_root_key(path: Path) -> PublicKey:
    remedy = "it should hold what `audit keys root` prints"
    text = read_small_text(path, 1024, "a root key").strip()
    found = _VERIFIER_KEY.findall(text)  # perhaps under a title, or in JSON
    try:
        name, public_key = read_verifier_key(found[0] if len(found) == 1 else text)
    except NoteError as error:
        raise InputError(f"{path} is not a root key, since {error}; {remedy}.") from None
    if name != ROOT_KEY_NAME:
        raise InputError(f"{path} holds the key {quoted(name)}, not a root key; {remedy}.")
    return public_key


def read_witness_key(given: str) -> WitnessKey:
    """A witness's key, given as a C2SP verifier key or as the name of a file that holds one."""
    is_file = os.path.isfile(given)  # noqa: PTH113 (a key may be too long for a name)
    text = read_small_text(Path(given), 1024, "a witness's key") if is_file else given
    try:
        return WitnessKey.read(text.strip())
    except NoteError as error:
        raise InputError(
            f"{quoted(given)} is not a witness's key, since {error}; give the cosigning key that "
            "the witness publishes, as NAME+ID+KEY or in a file."
        ) from None


def read_witness_keys(given: Iterable[str]) -> tuple[WitnessKey, ...]:
    """The keys of the witnesses that a check requires, each once."""
    return tuple(dict.fromkeys(map(read_witness_key, [given] if isinstance(given, str) else given)))


def read_checkpoint(path: Path, remedy: str = NEW_COPY) -> Note:
    """The note in a file, with its signatures unchecked. `remedy` ends the error for any other."""
    text = read_small_text(path, MAX_NOTE_BYTES, "a checkpoint").strip()
    try:
        return read_note("".join(line.rstrip(" \t") + "\n" for line in text.split("\n")))
    except NoteError as error:
        raise _refusal(str(path), "a checkpoint", error, text, remedy) from None


def read_file(path: Path, kind: type[D], what: str) -> D:
    """The JSON document in a file. `what` names its kind in errors."""
    text = read_small_text(path, MAX_DOCUMENT_BYTES, what)
    try:
        return documents.read_document(text, kind)
    except MalformedError as error:
        raise _refusal(str(path), what, error, text) from None


def read_bundle(path: Path) -> RoundEvidence:
    """The evidence for one round that a bundle's file holds."""
    return evidence_in(read_file(path, Bundle, "a bundle"))


def read_receipts(paths: Sequence[Path]) -> list[Entry]:
    """The receipts in files that each hold DSSE envelopes, one after another."""
    receipts: list[Entry] = []
    for path in paths:
        text = read_small_text(path, _MAX_RECEIPTS_BYTES, "a file of receipts").strip()
        try:
            receipts += map(documents.read_receipt, re.split(r"(?<=\})\s*(?=\{)", text))
        except MalformedError as error:
            raise _refusal(str(path), "a file of receipts", error, text) from None
    return receipts


def read_archive(
    stream: io.BufferedReader, name: str
) -> tuple[ArchiveHeading, Iterator[Leaf | Gap | Cosigned]]:
    """An archive's heading, and its entries as they are read."""
    lines = _lines_in_utf8(stream, name)
    start = stream.peek(200).decode(errors="ignore")

    def items() -> Iterator[Leaf | Gap | Cosigned]:
        for number, line in enumerate(lines, 2):
            try:
                if not line.strip():
                    continue
                item = documents.read_line(line)
                if isinstance(item, Cosigned) and heading.version < documents.COSIGNED_VERSION:
                    raise MalformedError(
                        f"an archive of version {heading.version} may not hold cosignatures"
                    )
                yield item
            except MalformedError as error:
                raise _refusal(f"{name}, line {number}: This", "an archive", error) from None

    try:
        first = unicode_text(next(lines, b"")) or ""
        heading = documents.read_document(first, ArchiveHeading)
        return heading, items()
    except MalformedError as error:
        raise _refusal(f"{name}, line 1: This", "an archive", error, start) from None


def _refusal(
    name: str, wanted: str, error: Exception, text: str = "", remedy: str = NEW_COPY
) -> InputError:
    for pattern, kind in _KINDS.items():
        if re.search(pattern, text[:200]) and not kind.startswith(wanted):
            return InputError(f"{name} is not {wanted}. It is {kind}.")
    return InputError(f"{name} is not {wanted} ({error}); {remedy}.")


def _lines_in_utf8(stream: io.BufferedReader, name: str) -> Iterator[bytes]:
    """Lines in UTF-8 stay as they are, so that a damaged record is found by its own checks."""
    encoding = encoding_of(stream.peek(HEAD_BYTES)[:HEAD_BYTES])
    if encoding in (UTF_8, WINDOWS_1252):
        yield from iter(partial(stream.readline, MAX_ARCHIVE_LINE_BYTES), b"")
        return
    text = io.TextIOWrapper(stream, encoding)
    try:
        yield from map(str.encode, iter(partial(text.readline, MAX_ARCHIVE_LINE_BYTES), ""))
    except UnicodeDecodeError:
        raise InputError(f"{name} is damaged: it is not all {encoding}; get a new copy.") from None
