"""The signed part of a report: an in-toto Statement v1 in a DSSE envelope.

Its subjects are the folder's other files. Its predicate carries the log's record of the report
key, which the root key signed, so a root key from outside is all that a checker needs.
"""

import platform
from hashlib import sha256
from importlib.metadata import version
from typing import Annotated, Any, Generic, Literal, Self, TypeVar

import msgspec
from msgspec import Meta, Struct, field

from audit.cert.terms import AssessmentTerms, Terms
from audit.verdict import Verdict
from audit.verify.mismatch import MismatchError
from engine.build import digest_of, fingerprints
from engine.errors import UnsupportedError
from engine.ledger import records
from engine.ledger.documents import read_document, read_envelope, write_envelope
from engine.ledger.records import Hex32, Key, MalformedError
from engine.ledger.signing import (
    Entry,
    PublicKey,
    SignatureError,
    Signer,
    check_key,
    check_signature,
    dsse_message,
    key_id,
)

ENVELOPE = "statement.dsse.json"
PAYLOAD_TYPE = "application/vnd.in-toto+json"
STATEMENT_TYPE = "https://in-toto.io/Statement/v1"
PREDICATE_TYPE = "urn:cutcard:evidence-report:v1"
ASSESSMENT_TYPE = "urn:cutcard:assessment:v1"
_LIBRARIES = (
    "cutcard",
    "cryptography",
    "matplotlib",
    "msgspec",
    "numpy",
    "scipy",
    "typst",
    "xlsxwriter",
)


class Software(Struct, frozen=True):
    """The code and the libraries that made a report."""

    audit_digest: Hex32  # of the code that examines, as the build's is of the code that deals
    versions: dict[str, str]

    @classmethod
    def running(cls) -> Self:
        digest = digest_of(fingerprints(["audit"]))
        versions = {name: version(name) for name in _LIBRARIES}
        return cls(digest, versions | {"python": platform.python_version()})


class Predicate(Struct, frozen=True):
    """What the signed statement says of a report: its terms, its verdict and its main figures."""

    report_id: str
    verdict: Verdict
    notice: str
    terms: Terms
    rtp: dict[str, str]
    runs: list[dict[str, Any]]  # each with its seed and its sizes
    clauses: list[dict[str, str]]
    software: Software
    key: str  # the log's record of the report key
    clause_edition: int = 1  # which edition of the shipped clause table it was judged by


class Assessed(Struct, frozen=True):
    """What the signed statement says of an assessment of a supplier's files."""

    report_id: str
    verdict: Verdict
    notice: str
    terms: AssessmentTerms
    clauses: list[dict[str, str]]
    software: Software
    key: str
    clause_edition: int
    files_at: str  # the way from the report's folder to the submitted files, if they were near


_Predicate = TypeVar("_Predicate", Predicate, Assessed)


class File(Struct, frozen=True):
    """A signed file's name and digest, which in-toto calls a subject."""

    name: Annotated[str, Meta(pattern=r"^[a-z0-9][a-z0-9.-]{0,63}\Z")]
    digest: dict[Literal["sha256"], Hex32]


class Statement(Struct, Generic[_Predicate], frozen=True, kw_only=True):
    """The in-toto statement that is signed: the report's files, and its predicate."""

    type: str = field(name="_type")
    subject: list[File]
    predicate_type: str = field(name="predicateType")
    predicate: _Predicate


_KINDS: dict[str, Any] = {
    PREDICATE_TYPE: Statement[Predicate],
    ASSESSMENT_TYPE: Statement[Assessed],
}


class _Signed(Struct):
    key: str


class _Heading(Struct, rename="camel"):
    """What every version keeps, so that a newer report can be told from a damaged one."""

    predicate_type: str
    predicate: _Signed


def sign_statement(signer: Signer, files: dict[str, bytes], predicate: _Predicate) -> bytes:
    """Return the DSSE envelope of a statement on these files."""
    subject = [File(name, {"sha256": sha256(files[name]).hexdigest()}) for name in sorted(files)]
    kind = ASSESSMENT_TYPE if isinstance(predicate, Assessed) else PREDICATE_TYPE
    statement = Statement(
        type=STATEMENT_TYPE, subject=subject, predicate_type=kind, predicate=predicate
    )
    payload = msgspec.json.encode(statement)
    signature = signer.sign(dsse_message(PAYLOAD_TYPE, payload))
    return write_envelope(PAYLOAD_TYPE, Entry(payload, signer.key_id, signature)).encode()


def open_statement(
    content: bytes, root_key: PublicKey
) -> tuple[Statement[Predicate] | Statement[Assessed], int]:
    """Return the statement in an envelope, and the number of others' signatures, left unchecked.

    Raise MismatchError unless a report key of this root key's signed it, and
    UnsupportedError if a newer release made it.
    """
    try:
        signatures = read_envelope(PAYLOAD_TYPE, content.decode())
        signed = signatures[0]
        # Whoever adds a signature writes the envelope anew, in a layout of their own.
        if len(signatures) == 1 and write_envelope(PAYLOAD_TYPE, signed).encode() != content:
            raise MalformedError("it is not byte for byte as it was written")
        heading = read_document(signed.body.decode(), _Heading)
    except (ValueError, UnsupportedError) as error:
        raise _damaged(error) from None
    try:
        key = records.decode(heading.predicate.key.encode())
    except (ValueError, UnsupportedError) as error:
        # A report of this version has a key of this version, so only a later one is excused.
        if isinstance(error, UnsupportedError) and heading.predicate_type not in _KINDS:
            raise
        raise _damaged(error) from None
    public_key = _report_key(key, root_key)
    ours = [each for each in signatures if each.key_id == key_id(public_key)]
    try:
        if not ours:
            raise SignatureError
        for each in ours:
            message = dsse_message(PAYLOAD_TYPE, each.body)
            check_signature(public_key, message, each.signature or b"")
    except SignatureError:
        raise MismatchError(
            f"{ENVELOPE} was changed after it was signed: its signature does not verify."
        ) from None
    if heading.predicate_type not in _KINDS:
        raise UnsupportedError("A newer release made this report. To check it, upgrade cutcard.")
    try:
        statement: Any = read_document(signed.body.decode(), _KINDS[heading.predicate_type])
    except MalformedError as error:
        raise MismatchError(
            f"The signed statement does not have the form of a report: {error}."
        ) from None
    names = [each.name for each in statement.subject]
    if statement.type != STATEMENT_TYPE or len(set(names)) < len(names):
        raise MismatchError(
            "The signed statement is not an in-toto statement that names each file once."
        )
    return statement, len(signatures) - len(ours)


def _damaged(error: Exception) -> MismatchError:
    return MismatchError(f"{ENVELOPE} is damaged: {str(error).rstrip('.')}.")


def _report_key(record: records.Record, root_key: PublicKey) -> PublicKey:
    if not (isinstance(record, Key) and record.statement.purpose == "report"):
        raise MismatchError("The key that signed the statement is not a report key.")
    try:
        check_key(root_key, record)
    except SignatureError:
        raise MismatchError(
            "The root key that you trust did not sign the key that signed this report. Either the "
            "report comes from another issuer, or you gave the wrong root key."
        ) from None
    if record.statement.retired_from is not None:
        raise MismatchError("The key that signed this report has been retired.")
    return bytes.fromhex(record.statement.public_key)
