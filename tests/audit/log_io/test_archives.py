"""`audit log export` of many rounds, then `audit log verify FILE` on a machine with no log."""

import csv
import gzip
import json

import pytest
from msgspec.structs import replace
from python_calamine import CalamineWorkbook

from audit.render.figures import timestamp
from engine.ledger.documents import Gap, write_line
from engine.ledger.merkle import leaf_hash
from engine.ledger.notes import ROOT_KEY_NAME, verifier_key
from engine.ledger.signing import Signer
from tests.support.dealing import START
from tests.support.desk import (
    HARMLESS_REWRITES,
    MALFORMED_FILES,
    changed_values,
    faults,
    open_desk,
    refusal,
)
from tests.support.forgery import chained, cover_up, forge_step, logged_entries, signed_archive

desk = pytest.fixture(open_desk, name="desk")

MINUTE = 60_000
SECOND_MINUTE = ("--since", timestamp(START + MINUTE), "--before", timestamp(START + 2 * MINUTE))


@pytest.fixture(autouse=True)
def played(casino):
    """Two rounds a minute for three minutes, and one that runs from the first into the second."""
    straddling = casino.open()
    replies = [casino.play(), casino.play()]
    casino.now += MINUTE
    replies.append(casino.play())
    straddling = casino.finish(casino.deal(straddling))
    replies.append(casino.play())
    casino.now += MINUTE
    return [*replies, casino.play(), casino.play(), straddling]


def lines_of(path):
    return path.read_bytes().splitlines(keepends=True)


def hidden(line):
    leaf = json.loads(line)
    return write_line(Gap(leaf["index"], 0, leaf_hash(leaf["record"].encode()).hex()))


def with_heading(lines, **changes):
    return json.dumps(json.loads(lines[0]) | changes).encode() + b"\n" + b"".join(lines[1:])


@pytest.mark.slow
def test_a_whole_archive_tells_what_the_database_does(desk, played):
    offline, stored = desk.verify_file(desk.export()), desk.verify()
    assert (offline.code, offline.json["rounds"], offline.json["whole_log"]) == (0, 7, True)
    *notes, as_of = offline.json["notes"]
    assert "judged as of its last record" in as_of
    assert offline.json | {"notes": notes} == stored.json
    (totals,) = offline.json["totals"]
    assert totals["staked"] == sum(reply.staked for reply in played)
    assert totals["paid"] == sum(reply.paid for reply in played)
    packed = desk.export(suffix=".gz")
    assert gzip.decompress(packed.read_bytes()) == desk.export().read_bytes()
    assert desk.verify_file(packed, "--workers", 2).json == offline.json
    assert not desk.empty_home.exists()


def test_a_period_says_that_it_is_only_a_part(desk):
    archive = desk.export(*SECOND_MINUTE)
    run = desk.verify_file(archive)
    assert (run.code, run.json["rounds"], run.json["whole_log"]) == (0, 3, False)
    text = desk.elsewhere("log", "verify", archive, "--key", desk.key).text
    for words in ("this part of the log", "other rounds were not checked"):
        assert words in text


def test_an_empty_period_is_refused(desk, audit):
    path = desk.path()
    assert "choose a longer period" in refusal(
        audit("log", "export", "--since", "2999-01-01", "-o", path)
    )
    assert not path.exists()


def test_the_root_key_comes_from_outside(desk):
    archive = desk.export()
    assert "--key" in refusal(desk.elsewhere("log", "verify", archive))
    desk.key.write_text(verifier_key(ROOT_KEY_NAME, Signer(bytes(32)).public_key))
    assert "the trusted one is" in faults(desk.verify_file(archive))


@pytest.mark.slow
@pytest.mark.parametrize("period", [(), SECOND_MINUTE])
def test_no_line_can_be_changed_dropped_repeated_or_moved(desk, period):
    lines = lines_of(desk.export(*period))
    for at in range(1, len(lines)):
        before, line, after = lines[:at], lines[at], lines[at + 1 :]
        edits = [before, before + after, [*before, line, line, *after]]
        if after:
            edits.append([*before, after[0], line, *after[1:]])
        for value in changed_values(json.loads(line)):
            edits.append([*before, json.dumps(value).encode() + b"\n", *after])
        for edit in edits:
            assert desk.verify_file(desk.file(b"".join(edit))).code in (1, 2, 3), line


@pytest.mark.parametrize("period", [(), SECOND_MINUTE])
def test_a_round_cannot_be_hidden_in_a_gap(desk, played, period):
    name = played[2].round_id.encode()
    lines = [hidden(line) if name in line else line for line in lines_of(desk.export(*period))]
    assert "left out, although they lie within the period" in faults(
        desk.verify_file(desk.file(b"".join(lines)))
    )
    # Nor by moving the period past the gap, while still showing rounds from before it.
    if not period:
        first = 1 + max(json.loads(line)["index"] for line in lines[1:] if b'"level"' in line)
        run = desk.verify_file(desk.file(with_heading(lines, first=first)))
        assert "outside the period that the file says it holds" in faults(run)


def test_a_file_with_every_round_hidden_does_not_pass(desk):
    lines = [hidden(line) if b'"seq' in line else line for line in lines_of(desk.export())]
    run = desk.verify_file(desk.file(with_heading(lines, end=1)))
    assert (run.code, run.json["rounds"]) == (3, 0)


def test_a_second_ending_does_not_pass_for_a_round_that_began_earlier(desk, casino, played):
    *steps, close = casino.records(played[2])
    _record, second = chained([*steps, replace(close, paid=1)], casino.signer("receipt"))[-1]
    lines = signed_archive(casino, [*logged_entries(casino), second]).splitlines(keepends=True)
    lines[6] = hidden(lines[6])  # the first round's open
    run = desk.verify_file(desk.file(with_heading(lines, first=6)))
    assert "after it ended" in faults(run, close.round)


def test_vast_numbers_are_findings(desk):
    lines = lines_of(desk.export())
    far = json.dumps(json.loads(lines[-1]) | {"index": 2**52}).encode() + b"\n"
    assert "gaps: Record" in faults(desk.verify_file(desk.file(b"".join([*lines, far]))))
    late = b"".join(lines).replace(b"%d" % (START + MINUTE), b"9" * 30)
    assert "malformed" in faults(desk.verify_file(desk.file(late)))


def test_a_file_older_than_a_receipt_or_a_checkpoint_cannot_be_judged(desk, casino, audit, played):
    archive, earlier = desk.export(), desk.checkpoint()
    audit("keys", "rotate", "checkpoint")
    receipts, later = desk.receipts(casino.play()), desk.checkpoint()
    held = ("--checkpoint", earlier, "--receipt", desk.receipts(*played))
    assert desk.verify_file(archive, *held).code == 0
    assert desk.verify_file(archive, "--receipt", receipts).code == 3
    assert desk.verify_file(archive, "--checkpoint", later).code == 3


def test_a_period_is_held_to_the_receipts_of_its_own_rounds(desk, casino, played):
    forge_step(casino, played[2], 0, player="someone else")
    cover_up(casino)
    archive = desk.export(*SECOND_MINUTE)
    assert desk.verify_file(archive, "--receipt", desk.receipts(played[0])).code == 3
    run = desk.verify_file(archive, "--receipt", desk.receipts(played[2]))
    assert "deleted or rewritten" in faults(run, played[2].round_id)


def test_an_archive_survives_shells_and_editors(desk):
    text = desk.export().read_text()
    for name, rewrite in HARMLESS_REWRITES.items():
        assert desk.verify_file(desk.file(rewrite(text))).code == 0, name
    lines = [json.dumps(json.loads(line), sort_keys=True) for line in text.splitlines()]
    assert desk.verify_file(desk.file("\n\n".join(lines))).code == 0


@pytest.mark.slow
def test_malformed_archives_get_one_sentence(desk):
    whole = desk.export().read_bytes()
    heading, packed = whole.splitlines(keepends=True)[0], gzip.compress(whole)
    contents = [
        *MALFORMED_FILES.values(),
        *(heading + each for each in MALFORMED_FILES.values() if each.strip()),
        whole[:-20],
        whole.replace(b'{"index":7,', b'{"index":9,"index":7,'),
        packed[: len(packed) // 2],
        packed[:-8] + bytes(8),
        gzip.compress(heading + (b" " * 100_000 + b"\n") * 400),
    ]
    for path in map(desk.file, contents):
        assert str(path) in refusal(desk.verify_file(path))


def test_spreadsheets_keep_a_players_name_as_text(desk, casino):
    reply = casino.play(player="=1+1")
    with desk.export(suffix=".csv").open(newline="") as file:
        rows = {row["round_id"]: row for row in csv.DictReader(file)}
    assert (len(rows), rows[reply.round_id]["player"]) == (8, "'=1+1")
    book = CalamineWorkbook.from_path(str(desk.export(suffix=".xlsx")))
    columns, *cells = book.get_sheet_by_index(0).to_python()
    (row,) = (dict(zip(columns, each, strict=True)) for each in cells if reply.round_id in each)
    assert (row["player"], row["paid_minor_units"]) == ("=1+1", reply.paid)
