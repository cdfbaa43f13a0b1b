"""`audit cert verify` without a rerun: the signature, the files, and the report against itself."""

import json
import os
import shutil

import pytest

from audit.cert.folder import FILES
from audit.cert.statement import ENVELOPE, open_statement
from audit.log_io.files import read_root_key
from audit.verify.mismatch import MismatchError
from engine.dealer.custody import active_signer, read_register
from engine.dealer.keyring import Keyring
from engine.store.database import Database
from tests.audit.cert.reports import forging

pytestmark = pytest.mark.slow


def test_a_report_verifies_with_no_home(verify, home):
    run = verify("--require-pass")
    assert (run.code, run.json["verdict"], run.json["report"]["verdict"]) == (0, "pass", "pass")
    assert not home.exists()


@pytest.mark.parametrize("name", FILES)
def test_a_changed_linked_or_missing_file_is_named(verify, folder, good, name):
    (folder / name).write_bytes((good.folder / name).read_bytes() + b"\n")
    assert ((run := verify()).code, run.json["changed"]) == (1, [name])
    (folder / name).unlink()
    assert ((run := verify()).code, run.json["missing"]) == (1, [name])
    (folder / name).symlink_to(good.folder / name)
    assert ((run := verify()).code, run.json["changed"]) == (1, [name])


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("notes.txt", lambda path: path.touch()),
        ("more", lambda path: path.mkdir()),
        ("link", lambda path: path.symlink_to("nowhere")),
        ("pipe", lambda path: os.mkfifo(path)),
        ("a\x1b[2J\nPASS", lambda path: path.touch()),
    ],
)
def test_anything_extra_is_named(verify, folder, name, make):
    make(folder / name)
    assert ((run := verify()).code, run.json["extra"]) == (1, [name])


APPLE_DOUBLE = b"\x00\x05\x16\x07".ljust(4096, b"\x00")
SYSTEM_FILES = {
    ".DS_Store": b"\x00" * 6148,
    "Thumbs.db": b"\xd0\xcf" * 20_000,
    "Desktop.ini": b"[.ShellClassInfo]",
    "~$par-sheet.xlsx": b" " * 165,
    ".~lock.par-sheet.xlsx#": b",tester,lab,31.12.2026 20:40;",
    "._report.pdf": APPLE_DOUBLE,
    "__MACOSX/copy/._statement.dsse.json": APPLE_DOUBLE,
    "__MACOSX/copy/._.DS_Store": APPLE_DOUBLE,
}


def add(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def test_system_files_are_named_in_a_note(verify, folder):
    assert "system files" not in verify().json["conclusion"]
    add(folder, SYSTEM_FILES)
    run = verify()
    assert (run.code, run.json["extra"], run.json["system_files"]) == (0, [], sorted(SYSTEM_FILES))
    (note,) = (each for each in run.json["notes"] if ", ".join(sorted(SYSTEM_FILES)) in each)
    assert "were not examined, are not covered by the signature" in note
    assert "unsigned system files" in run.json["conclusion"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("~$certificate.xlsx", b" " * 165),
        ("~$report.html", b"PASS"),
        ("~$par-sheet.xlsx", b"PK" * 3000),
        (".~lock.certificate.pdf#", b""),
        ("._certificate.pdf", APPLE_DOUBLE),
        ("._report.html", b"<h1>PASS</h1>"),
        ("._report.pdf", APPLE_DOUBLE + b"%PDF"),
        ("Thumbs.db.pdf", b""),
        (".DS_Store/report.pdf", b""),
        ("__MACOSX/copy/report.pdf", b""),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_no_document_can_pass_for_a_system_file(verify, folder, name, content):
    add(folder, {"__MACOSX/.DS_Store": b"", name: content})
    assert ((run := verify()).code, run.json["extra"]) == (1, [name.partition("/")[0]])


@pytest.mark.parametrize("make", [lambda path: path.symlink_to("report.pdf"), os.mkfifo, os.mkdir])
def test_only_a_plain_file_is_a_system_file(verify, folder, make):
    make(folder / "Thumbs.db")
    assert ((run := verify()).code, run.json["extra"]) == (1, ["Thumbs.db"])


def test_a_signed_file_is_checked_whatever_its_name(verify, folder, good):
    with forging(folder, good):
        add(folder, {"desktop.ini": b"signed"})
    add(folder, {"desktop.ini": b"changed"})
    assert ((run := verify()).code, run.json["changed"]) == (1, ["desktop.ini"])


def test_a_missing_or_lengthened_envelope_fails(verify, folder):
    (folder / ENVELOPE).write_bytes((folder / ENVELOPE).read_bytes() + b" ")
    assert verify().code == 1
    (folder / ENVELOPE).unlink()
    assert verify().code == 1


def test_no_byte_of_the_envelope_can_change(good):
    envelope, root = (good.folder / ENVELOPE).read_bytes(), read_root_key(good.key)
    size = len(envelope)
    for at in {*range(80), *range(0, size, 7), *range(size - 160, size)}:
        changed = bytearray(envelope)
        changed[at] ^= 1 << at % 8
        with pytest.raises(MismatchError):
            open_statement(bytes(changed), root)


def test_others_may_sign_too_but_ours_must_verify(verify, folder):
    envelope = json.loads((folder / ENVELOPE).read_text())
    (ours,), theirs = envelope["signatures"], {"keyid": "the lab", "sig": "AAAA", "cert": "..."}
    forged = {**ours, "sig": "A" * 86 + "=="}

    def with_signatures(*signatures):
        (folder / ENVELOPE).write_text(json.dumps({**envelope, "signatures": signatures}, indent=1))
        return verify()

    assert "not checked" not in verify().json["conclusion"]
    for run in (with_signatures(theirs, ours), with_signatures(ours, *[theirs] * 16)):
        assert run.code == 0
        assert "Others' signatures on it were not checked" in run.json["conclusion"]
    for signatures in [(theirs, theirs), (theirs, forged), (ours, forged)]:
        assert with_signatures(*signatures).code == 1


def test_another_root_key_fails(verify, mean):
    run = verify(key=mean.key)
    assert run.code == 1
    assert "did not sign" in run.json["conclusion"]


def test_no_key_is_taken_from_the_folder(audit, verify, folder, good, tmp_path):
    inside = shutil.copy(good.key, folder / "root.pub")
    (tmp_path / "link").symlink_to(inside)
    for run in (verify(key=inside), verify(key=tmp_path / "link"), audit("cert", "verify", folder)):
        assert run.code == 2
        assert "cannot vouch for itself" in run.err


@pytest.mark.parametrize("names_its_own_record", [True, False])
def test_a_receipt_key_cannot_sign_a_report(verify, folder, good, names_its_own_record):
    with Database.for_reading(good.home) as database, database.reading() as log:
        signer = active_signer(read_register(log), Keyring(good.home), "receipt")
        records = [entry.body.decode() for entry in log.key_entries()]
    with forging(folder, good, signer) as (signed, _results):
        if names_its_own_record:
            (signed["predicate"]["key"],) = (each for each in records if '"receipt"' in each)
    run = verify()
    assert run.code == 1
    assert ("report key" if names_its_own_record else "does not verify") in run.json["conclusion"]


def test_a_newer_version_cannot_be_judged(verify, folder, good):
    with forging(folder, good) as (signed, _results):
        signed["predicateType"] = "urn:cutcard:evidence-report:v2"
        del signed["predicate"]["terms"]
    run = verify()
    assert run.code == 3
    assert "upgrade" in run.err


@pytest.mark.parametrize(("version", "code"), [(1, 1), (2, 3)])
def test_only_a_newer_report_may_have_a_newer_key(verify, folder, good, version, code):
    with forging(folder, good) as (signed, _results):
        signed["predicateType"] = f"urn:cutcard:evidence-report:v{version}"
        signed["predicate"]["key"] = signed["predicate"]["key"].replace('"v":1', '"v":99')
    assert verify().code == code


@pytest.mark.parametrize(
    "lie",
    [
        lambda signed, _results: signed.update(_type="other"),
        lambda signed, _results: signed["predicate"]["terms"].update(is_quick=False),
        lambda signed, _results: signed["predicate"]["rtp"].update(fraction="1/1"),
        lambda signed, _results: signed["predicate"]["clauses"].pop(),
        lambda _signed, results: results.update(verdict="fail"),
        lambda _signed, results: results.clear(),
    ],
)
def test_a_signed_report_that_contradicts_itself_fails(verify, folder, good, lie):
    with forging(folder, good):
        pass
    assert verify().code == 0
    with forging(folder, good) as parts:
        lie(*parts)
    assert verify().code == 1


def test_the_manifest_must_be_the_named_builds(verify, folder, good):
    with forging(folder, good):
        (folder / "build.sha256").write_text(f"{'0' * 64}  rng/shoe.py\n")
    assert "not the manifest" in verify().json["conclusion"]


@pytest.mark.parametrize("clears_the_rows", [False, True])
def test_a_failure_cannot_be_signed_as_a_pass(audit, mean, tmp_path, clears_the_rows):
    folder = shutil.copytree(mean.folder, tmp_path / "copy")
    with forging(folder, mean) as (signed, results):
        for part in (signed["predicate"], results):
            part["verdict"] = "pass"
            for row in part["clauses"] * clears_the_rows:
                row["status"] = row["status"].replace("fail", "pass")
    run = audit("cert", "verify", folder, "--key", mean.key)
    assert run.code == 1
    assert "contradict each other" in run.text
