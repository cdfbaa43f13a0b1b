"""Damaged input raises only the documented errors, and passes only if it means the same."""

import io
import json
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from audit.log_io.exports import archive_lines
from audit.log_io.files import read_archive
from audit.log_io.rounds import bundle_round
from audit.log_io.verifying import VerifyOptions, verify_archive
from audit.verify.bundles import evidence_in
from audit.verify.mismatch import MismatchError
from audit.verify.receipts import open_receipt
from audit.verify.replay import replay
from audit.verify.trust import open_checkpoint
from audit.workers import local_workers
from engine.errors import InputError, UnsupportedError
from engine.ledger import documents, records
from engine.ledger.documents import Bundle
from engine.ledger.notes import read_note
from engine.ledger.records import MalformedError
from engine.ledger.signing import Entry, sign_receipt
from tests.support.dealing import Casino
from tests.support.forgery import logged_entries, signed_archive

pytestmark = pytest.mark.slow

quickly = settings(max_examples=200)

TOKENS = [b"", b'"', b"\\", b"\n", b" ", b"0", b"-", b"9" * 25, b".0", b"null", b"[", b"\\ud800"]
edits = st.lists(
    st.tuples(
        st.randoms(use_true_random=True),  # places are spread evenly, not drawn to the ends
        st.integers(0, 3),
        st.sampled_from(TOKENS) | st.binary(max_size=3),
    ),
    min_size=1,
    max_size=2,
)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
    max_leaves=3,
)


def damaged(content, edits):
    for random, length, new in edits:
        at = random.randrange(len(content))
        content = content[:at] + new + content[at + length :]
    return content


def with_one_value(document, random, new):
    if not (document and isinstance(document, dict | list)):
        return new
    key = random.choice(list(document) if isinstance(document, dict) else range(len(document)))
    document[key] = with_one_value(document[key], random, new) if random.random() < 0.8 else new
    return document


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    casino = Casino(tmp_path_factory.mktemp("fuzzed") / "home")
    reply = casino.act(casino.awaiting("double"), "double")
    entries = logged_entries(casino)
    with casino.dealer.database as database, database.reading() as stored:
        return SimpleNamespace(
            casino=casino,
            register=casino.dealer.register,
            entries=entries,
            bundle=bundle_round(stored, reply.round_id),
            archive=b"".join(archive_lines(stored, None)),
        )


def read(archive):
    heading, items = read_archive(io.BufferedReader(io.BytesIO(archive)), "archive")
    return heading, list(items)


def verdict_on(log, heading, items):
    with local_workers(1) as workers:
        return verify_archive(heading, items, VerifyOptions(log.register.root_key), workers).verdict


@quickly
@given(st.data(), edits)
def test_records(log, data, edits):
    body = damaged(data.draw(st.sampled_from(log.entries)).body, edits)
    try:
        record = records.decode(body)
    except (MalformedError, UnsupportedError):
        return
    assert records.encode(record) == body


@quickly
@given(edits)
def test_notes(log, edits):
    text = damaged(log.bundle.checkpoint.encode(), edits).decode(errors="replace")
    try:
        checkpoint = open_checkpoint(log.register, text)
    except MismatchError:
        return
    assert (text, checkpoint) == (
        log.bundle.checkpoint,
        read_note(log.bundle.checkpoint).checkpoint,
    )


@quickly
@given(edits)
def test_receipts(log, edits):
    text = damaged(documents.write_receipt(log.entries[-1]).encode(), edits)
    try:
        record = open_receipt(log.register, documents.read_receipt(text.decode(errors="replace")))
    except (MalformedError, UnsupportedError, MismatchError):
        return
    assert records.encode(record) == log.entries[-1].body


@quickly
@given(edits)
def test_bundles(log, edits):
    text = damaged(documents.write_document(log.bundle), edits).decode(errors="replace")
    try:
        bundle = documents.read_document(text, Bundle)
    except (MalformedError, UnsupportedError):
        return
    verdict = replay(evidence_in(bundle), log.register.root_key).verdict
    assert (verdict == "pass") == (bundle == log.bundle)


@quickly
@given(edits)
def test_archives(log, edits):
    try:
        heading, items = read(damaged(log.archive, edits))
    except (InputError, UnsupportedError):
        return
    if verdict_on(log, heading, items) == "pass":
        whole_heading, whole_items = read(log.archive)
        assert (heading.checkpoint, items) == (whole_heading.checkpoint, whole_items)


@settings(max_examples=300)
@given(st.randoms(use_true_random=True), json_values)
def test_a_signed_record_with_any_value_in_it_gets_a_verdict(log, random, value):
    at = random.randrange(4, len(log.entries) - 1)  # the rules, or a step that another follows
    original = log.entries[at]
    fields = with_one_value(json.loads(original.body), random, value)
    body = json.dumps(fields, separators=(",", ":")).encode()
    entry = sign_receipt(log.casino.signer("receipt"), body) if original.signature else Entry(body)
    archive = signed_archive(log.casino, [*log.entries[:at], entry, *log.entries[at + 1 :]])
    is_the_last_word = json.loads(original.body)["type"] in ("rules", "close")
    if verdict_on(log, *read(archive)) == "pass" and body != original.body:
        # No later record holds these ones' hashes, and nothing else fixes their time.
        assert is_the_last_word
        assert fields | {"time": 0} == json.loads(original.body) | {"time": 0}
