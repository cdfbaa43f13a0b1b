"""What `audit cert issue` writes, and what it leaves when it cannot finish."""

import json
import os
import re
import zipfile
from fractions import Fraction
from hashlib import sha256
from pathlib import Path

import pytest
from msgspec import structs
from pypdf import PdfReader
from securesystemslib.dsse import Envelope
from securesystemslib.signer import SSlibKey

from audit.cert.evidence import gather
from audit.cert.folder import FILES, write_folder
from audit.cert.statement import ENVELOPE
from audit.cert.terms import Terms
from engine.build import build_digest, manifest
from engine.catalog.files import game_from_text, game_text, load_game
from engine.errors import InputError
from engine.games.video_poker.play import PokerRound
from tests.audit.cert.reports import CLAUSES, SEED, answer, issue, results_in, statement_in
from tests.support.games import game_with

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def pages(good):
    return [
        " ".join(each.extract_text().split())
        for each in PdfReader(good.folder / "report.pdf").pages
    ]


def sheet_of(folder):
    with zipfile.ZipFile(folder / "par-sheet.xlsx") as book:
        return " ".join(book.read(it).decode() for it in book.namelist() if it.endswith(".xml"))


def test_the_files_hold_the_game_the_build_and_the_figures(good):
    assert (good.code, good.printed["verdict"]) == (0, "pass")
    assert {each.name for each in good.folder.iterdir()} == {*FILES, ENVELOPE}
    assert (good.folder / "game.toml").read_text() == game_text("mega-jack")
    assert (good.folder / "build.sha256").read_bytes() == manifest()
    results = results_in(good.folder)
    assert results["exact"]["rtp"]["decimal"].startswith("0.99543904")
    assert [(run["shuffles"], run["verdict"]) for run in results["rng"]] == [(10_000, "pass")]
    assert [(run["rounds"], run["hands"]) for run in results["engine"]] == [(1000, 5)]
    assert good.printed["report_id"] in sheet_of(good.folder)
    assert "<v>0.99543904" in sheet_of(good.folder)


def test_only_what_no_run_can_answer_is_untested(good):
    by_status = {}
    for row in good.printed["clauses"]:
        by_status.setdefault(row["status"], []).append(row["clause"])
    assert by_status["deviation"] == ["N.J.A.C. 13:69E-1.28G(b)4", "N.J.A.C. 13:69O-1.5(c), (d)"]
    assert by_status["not tested"] == [
        "Proofs",  # since a quick report leaves one out
        *("2.3.2, 2.3.3", "3.2.1", "3.3.1, 3.3.2", "4.4.4(a)", "4.14", "4.16.3", "A.6.1, A.6.2"),
        *("RTS 7A", "Live RTP guidance", "Minimum RTP"),
    ]


def test_the_first_page_gives_the_verdict_and_its_limits(good, pages):
    for words in (
        "No requirement failed, but 11 of the 34 were not tested",
        "are cutcard's own, not a supplier's",
        "99.543904%",
        "Jacks or Better paytable is assumed",
        "not a certificate",
        "given by the issuer",
    ):
        assert words in pages[0]
    assert "PASS" not in pages[0]
    for number, page in enumerate(pages, 1):
        assert good.printed["report_id"] in page
        assert f"page {number} of {len(pages)}" in page
        assert "Quick evidence report" in page
        assert "`" not in page
        assert "First test" not in page


def test_the_pages_hold_no_command_and_no_limit_that_nobody_gave(good, mean):
    html = (good.folder / "report.html").read_text()
    before, rest = html.rsplit("How to check this report", 1)
    outside = before + rest.partition("How it was made")[2]
    assert not re.search(r"<code>audit|`| --[a-z]+ |[Tt]he sheet", outside.partition("</style>")[2])
    assert not re.search("EUR|Largest liability", html + sheet_of(good.folder))
    assert (
        "7 to 7 minor units (such as cents) for each coin"
        in (mean.folder / "report.html").read_text()
    )


def test_a_wrong_pay_that_the_simulation_misses_fails_the_report(tmp_path, monkeypatch):
    honest = PokerRound._settle

    def settle(self, place, hand):
        result = honest(self, place, hand)
        return structs.replace(result, paid=0) if result.outcome == "royal_flush" else result

    monkeypatch.setattr(PokerRound, "_settle", settle)
    issued = issue("mega-jack", tmp_path)
    statuses = {row["clause"]: row["status"] for row in issued.printed["clauses"]}
    assert (issued.code, statuses["Engine"], statuses["Proofs"]) == (1, "pass", "fail")
    assert "The analyser pays 250 as royal_flush" in issued.printed["conclusion"]


def test_the_html_stands_alone_with_its_pictures(good):
    html = (good.folder / "report.html").read_text()
    for title in (
        "Card by position",
        "p-values that should be evenly spread",
        "Where the observed RTP",
    ):
        assert any(title in each for each in re.findall('<img [^>]*alt="(.*?)"', html))
    assert not re.search(r"<script|<link|src=\"(?!data:)|href=\"(?!#|data:)", html)


def test_a_newcomer_is_told_the_abbreviations_and_the_units(good, pages):
    first_page = " ".join(pages[0].split())
    assert "RTP is the return to player" in first_page
    assert "PAR (probability and accounting report)" in first_page
    assert "At least 131,820 shuffles are needed" in (good.folder / "report.html").read_text()


def test_nothing_is_called_certified(good, pages):
    texts = [*pages, sheet_of(good.folder), json.dumps([statement_in(good.folder), good.printed])]
    texts += [(good.folder / name).read_text() for name in ("report.html", "results.json")]
    assert not re.search("certified|approved|compliant", " ".join(texts), re.IGNORECASE)


def test_the_envelope_is_dsse_around_an_in_toto_statement(good):
    signed = statement_in(good.folder)
    envelope = json.loads((good.folder / ENVELOPE).read_text())
    assert envelope["payloadType"] == "application/vnd.in-toto+json"
    key_id = envelope["signatures"][0]["keyid"]
    public = json.loads(signed["predicate"]["key"])["statement"]["public_key"]
    key = SSlibKey(key_id, "ed25519", "ed25519", {"public": public})
    assert Envelope.from_dict(envelope).verify([key], 1) == {key_id: key}

    assert signed.keys() == {"_type", "subject", "predicateType", "predicate"}
    assert signed["_type"] == "https://in-toto.io/Statement/v1"
    assert signed["subject"] == [
        {"name": name, "digest": {"sha256": sha256((good.folder / name).read_bytes()).hexdigest()}}
        for name in sorted(FILES)
    ]
    terms = signed["predicate"]["terms"]
    assert terms["rules_digest"] == load_game("mega-jack").digest.hex()
    assert (terms["build"], terms["seed"]) == (build_digest(), SEED)
    assert {"numpy", "scipy", "python"} < signed["predicate"]["software"]["versions"].keys()


def test_a_70_percent_paytable_fails_the_floors(mean, audit):
    assert 0.68 < Fraction(results_in(mean.folder)["exact"]["rtp"]["fraction"]) < 0.72
    assert (mean.code, mean.printed["verdict"]) == (1, "fail")
    rows = mean.printed["clauses"]
    assert [row["jurisdiction"] for row in rows if row["status"] == "fail"] == ["gli-19", "malta"]
    assert {row["jurisdiction"] for row in rows} == {"cutcard", "gli-19", "malta"}
    assert [row["clause"] for row in rows if row["status"] == "deviation"] == ["3.2.5"]
    checked = audit("cert", "verify", mean.folder, "--key", mean.key)
    assert checked.code == 0
    assert "Its own verdict on the game is: fail" in checked.text
    assert audit("cert", "verify", mean.folder, "--key", mean.key, "--require-pass").code == 1


def test_a_hostile_name_stays_text(mean):
    assert "<script" not in (mean.folder / "report.html").read_text()
    assert "#panic()" in PdfReader(mean.folder / "report.pdf").pages[0].extract_text()
    assert re.search('<c r="A1"[^>]* t="inlineStr"><is><t>[^<]*#panic', sheet_of(mean.folder))


def test_the_seed_follows_the_build_and_the_math_alone():
    def seed(game, build="ab" * 32, now=0):
        return Terms.of(game, build, None, False, ("uk",), now).seed

    game = load_game("mega-jack")
    renamed = game_text("mega-jack").replace('"mega-jack"', '"other"') + "[table]\nmax_bet = 9\n"
    parts = b"cutcard/v1/report", b"\xab" * 32, game.math_digest
    assert (
        seed(game) == sha256(b"".join(len(each).to_bytes(2) + each for each in parts)).hexdigest()
    )
    assert seed(game_from_text(renamed, ""), now=5) == seed(game)
    assert seed(game, "cd" * 32) != seed(game) != seed(game_with("mega-jack", flush=5))


def test_a_table_that_takes_no_bet_is_refused_before_any_work(audit, tmp_path):
    text = game_text("blackjack-6-deck").partition("[table]")[0]
    (tmp_path / "odd.toml").write_text(f"{text}\n[table]\nmin_bet = 1\nmax_bet = 1\n")
    run = audit("cert", "issue", tmp_path / "odd.toml", "-o", tmp_path / "out", "--workers", 1)
    assert (run.code, (tmp_path / "out").exists()) == (2, False)
    assert "bet" in run.err


@pytest.mark.parametrize(
    "output", ["full", "file", "file/a", "link", "dangling/a", "new/a/..", "empty/../full", "."]
)
def test_an_output_that_cannot_be_used_is_refused_at_once(audit, tmp_path, monkeypatch, output):
    monkeypatch.chdir(tmp_path)
    for name in ("full", "empty"):
        Path(name).mkdir()
    for name in ("full/kept", "file"):
        Path(name).write_text("kept")
    Path("link").symlink_to("empty")
    Path("dangling").symlink_to("nowhere")
    before = sorted(tmp_path.rglob("*"))
    assert audit("cert", "issue", "mega-jack", "-o", output).code == 2
    assert sorted(tmp_path.rglob("*")) == before
    assert Path("full/kept").read_text() == Path("file").read_text() == "kept"


def interrupt(*_arguments):
    raise KeyboardInterrupt


def test_an_interrupted_run_leaves_nothing(audit, good, tmp_path, monkeypatch):
    monkeypatch.setenv("CUTCARD_HOME", str(good.key.parent))
    monkeypatch.setattr(gather.Variant, "analyse", interrupt)
    run = audit("cert", "issue", "mega-jack", "-o", tmp_path / "a" / "b", "--workers", 1)
    assert (run.code, list(tmp_path.iterdir())) == (130, [])


def test_interrupted_writing_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_folder(tmp_path / "report", {"a": b"1", "b": b"2"})
    assert not list(tmp_path.iterdir())


def test_a_folder_filled_meanwhile_is_not_overwritten(tmp_path):
    (folder := tmp_path / "report").mkdir()
    write_folder(folder, {"a": b"first"})
    with pytest.raises(InputError, match="never overwrites"):
        write_folder(folder, {"a": b"second"})
    assert sorted(tmp_path.rglob("*")) == [folder, folder / "a"]
    assert (folder / "a").read_bytes() == b"first"


def test_a_game_with_a_pay_left_out_does_not_pass(tmp_path):
    omission = '[[assumptions]]\ntext = "Left out of the paytable: Five Aces, 80."\n'
    (tmp_path / "game.toml").write_text(game_text("mega-jack") + omission)
    issued = issue(tmp_path / "game.toml", tmp_path)
    assert (issued.code, issued.printed["verdict"]) == (3, "insufficient")
    assert "left out" in issued.printed["conclusion"]


def test_a_side_bet_under_a_minimum_fails_the_report(tmp_path):
    text = game_text("blackjack-side-bets").replace("max_split_hands = 2", "max_split_hands = 1")
    (game := tmp_path / "mean.toml").write_text(text.replace("unsuited_20 = 6", "unsuited_20 = 3"))
    issued = issue(game, tmp_path)
    failed = [each for each in issued.printed["clauses"] if each["status"] == "fail"]
    floors = {each.clause for each in CLAUSES if each.check == "rtp" and not each.covers}
    assert (issued.code, {each["clause"] for each in failed}) == (1, floors)
    assert all("67.252604% of a Lucky Ladies bet" in each["runs"][0]["evidence"] for each in failed)
    top_awards = answer(issued.evidence, "top_award").evidence
    assert "On the lucky ladies wager, the pay of 1001 for 1 comes once in 65,366" in top_awards
    assert results_in(issued.folder)["exact"]["by_wager"][3]["name"] == "lucky_ladies"
