"""The running build is the examined build: by command, in the service, and in the log."""

import re
import shutil
import subprocess
from hashlib import sha256
from importlib import resources
from pathlib import Path
from types import SimpleNamespace

import pytest

from audit.service import build_watch, dealer_queue
from engine import build
from engine.catalog.files import game_from_text, game_text, load_game
from tests.audit.service.harness import Player, wait_for
from tests.support.dealing import Casino
from tests.support.games import game_with
from tests.support.serving import serving

pytestmark = pytest.mark.slow


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """A copy of the installation, which is then the one that is fingerprinted."""
    build.build_digest()
    for name in ("engine", "paytables", "rng"):
        skipped = shutil.ignore_patterns("__pycache__")
        shutil.copytree(resources.files(name), tmp_path / "site" / name, ignore=skipped)
    monkeypatch.setattr(build, "resources", SimpleNamespace(files=(tmp_path / "site").joinpath))
    return tmp_path / "site"


@pytest.fixture
def manifest(audit, tmp_path):
    assert audit("build", "manifest", "-o", tmp_path / "build.sha256").code == 0
    return tmp_path / "build.sha256"


@pytest.mark.skipif(not shutil.which("sha256sum"), reason="no sha256sum on the PATH")
def test_sha256sum_reads_the_manifest(audit, manifest):
    facts = audit("build", "manifest", "--json").json
    assert facts["build"] == sha256(manifest.read_bytes()).hexdigest()
    command = ["sha256sum", "--strict", "-c", manifest]
    run = subprocess.run(command, cwd=facts["folder"], capture_output=True, text=True, check=True)
    assert run.stdout.count(": OK") == len(facts["files"])
    assert {Path(name).parts[0] for name in facts["files"]} == {"engine", "paytables", "rng"}


def test_changed_missing_and_extra_files_are_named(audit, manifest, installed, good):
    sources = [manifest], [good.folder, "--key", good.key]
    assert [audit("build", "verify", *source).code for source in sources] == [0, 0]
    (installed / "rng/draws.py").write_text("")
    (installed / "paytables/mega-jack.toml").unlink()
    (installed / "rng/shoe.so").touch()
    for source in sources:
        run = audit("build", "verify", *source, "--json")
        assert (run.code, run.json["changed"], run.json["extra"]) == (
            1,
            ["rng/draws.py"],
            ["rng/shoe.so"],
        )
        assert run.json["missing"] == ["paytables/mega-jack.toml"]


def test_a_spoilt_report_vouches_for_no_build(audit, folder, good):
    (folder / "extra").touch()
    assert audit("build", "verify", folder, "--key", good.key).code == 1
    assert audit("serve", "--port", 0, "--build", folder, "--key", good.key).code == 2


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: f"# Release 1\n\n{text.replace('  ', ' *./')}".encode("utf-8-sig"),
        lambda text: re.sub(r"\w{64}", lambda it: it[0].upper(), text).replace("/", "\\").encode(),
        lambda text: re.sub(r"(\w{64})  (.*)", r"SHA256 (\2) = \1", text).encode(),
        lambda text: " \n".join(sorted(text.splitlines())).encode(),
    ],
)
def test_manifests_as_people_save_them(audit, manifest, save):
    manifest.write_bytes(save(manifest.read_text()))
    assert audit("build", "verify", manifest).code == 0


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "lists no files"),
        ("abc  rng/shoe.py", "line 1"),
        (f"{'0' * 64}  a\n{'1' * 64}  a", "line 2"),
    ],
)
def test_what_is_no_manifest_is_refused(audit, tmp_path, text, words):
    (tmp_path / "bad").write_text(text)
    run = audit("build", "verify", tmp_path / "bad")
    assert (run.code, words in run.err) == (2, True)


def opens(player):
    return player.http.post("/v1/rounds", json=player.terms()).status_code == 200


def test_a_service_that_starts_on_another_build_opens_nothing(casino):
    examined = build.fingerprints() | {"rng/shoe.py": "0" * 64}
    with serving(casino, examined_build=examined) as served, served.http() as http:
        assert not opens(Player(served, "p"))
        assert http.get("/healthz").status_code == 503


@pytest.mark.parametrize("is_asked", [True, False])
def test_a_change_stops_new_rounds_but_not_open_ones(casino, installed, monkeypatch, is_asked):
    monkeypatch.setattr(dealer_queue, "_TICK_SECONDS", 0.05)
    monkeypatch.setattr(dealer_queue, "_SELF_TEST_TICKS", 10**9 if is_asked else 2)
    with serving(casino, examined_build=build.fingerprints()) as served:
        player = Player(served, "p")
        assert player.http.post("/v1/build/verify").json()["verdict"] == "pass"
        opened = player.open()
        (installed / "engine/new.py").touch()
        if is_asked:
            answer = player.http.post("/v1/build/verify").json()
            assert (answer["verdict"], answer["extra"]) == ("fail", ["engine/new.py"])
        else:
            wait_for(lambda: player.http.get("/healthz").status_code == 503)
        assert not opens(player)
        assert player.finish(player.deal(opened))["status"] == "closed"
        (installed / "engine/new.py").unlink()
        assert player.http.post("/v1/build/verify").json()["verdict"] == "fail"
        assert not opens(player)


def test_a_service_with_no_manifest_cannot_pass(casino):
    with serving(casino) as served, served.http("regulator") as http, served.http() as stranger:
        assert http.post("/v1/build/verify").json()["verdict"] == "insufficient"
        assert stranger.post("/v1/build/verify").status_code == 401


@pytest.mark.parametrize("error", [PermissionError, RecursionError])
def test_a_check_that_breaks_down_is_a_mismatch(monkeypatch, error):
    def broken():
        raise error

    watch = build_watch.BuildWatch(build.fingerprints())
    monkeypatch.setattr(build_watch, "fingerprints", broken)
    watch.check()
    assert watch.mismatch


def test_files_put_back_after_the_start_are_a_mismatch(monkeypatch):
    monkeypatch.setattr(build_watch, "build_digest", lambda: "0" * 64)
    watch = build_watch.BuildWatch(build.fingerprints())
    watch.check()
    assert "when it started" in watch.mismatch


def test_a_log_is_held_to_its_reports(audit, home, good, mean, folder):
    def verify(report=good.folder, key=good.key):
        return audit("log", "verify", "--report", report, "--report-key", key, "--workers", 1)

    def play(game):
        with (casino := Casino(home, game, seed=game.digest)).dealer:
            casino.play()

    play(load_game("mega-jack"))
    play(game_from_text(game_text("mega-jack") + "[table]\nmax_bet = 900\n", ""))
    run = verify()
    assert (run.code, "is a quick report" in run.err) == (0, True)
    assert "is not a pass" in verify(mean.folder, mean.key).err
    (folder / "extra").touch()
    assert verify(folder).code == verify(key=mean.key).code == 2

    play(game_with("mega-jack", flush=5))
    assert ((run := verify()).code, "under rules that none of the given reports" in run.text) == (
        1,
        True,
    )


def test_a_round_dealt_by_another_build_is_found(audit, home, good, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("engine.dealer.live_round.build_digest", lambda: "0" * 64)
        with (casino := Casino(home, "mega-jack")).dealer:
            casino.play()
    run = audit("log", "verify", "--report", good.folder, "--report-key", good.key)
    assert (run.code, "a build of the software that none" in run.text) == (1, True)
