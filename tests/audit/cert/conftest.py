import shutil

import pytest

from engine.catalog.files import game_text
from tests.audit.cert.reports import issue, small_reports


@pytest.fixture(autouse=True)
def _small_reports():
    with small_reports():
        yield


@pytest.fixture(scope="session")
def good(tmp_path_factory):
    return issue("mega-jack", tmp_path_factory.mktemp("good"))


@pytest.fixture(scope="session")
def mean(tmp_path_factory):
    """About 70%, with one coin level, one bet, a hundred hands and a hostile name."""
    place = tmp_path_factory.mktemp("mean")
    text = game_text("mega-jack").partition("[[assumptions]]")[0]
    for old, new in {
        '"Mega Jack"': "'<script>alert(1)</script> #panic() =1+1'",
        "[1, 5, 10]": "[1, 100]",
        "[250, 500, 750, 1000, 4000]": "[250]",
        "two_pair = 2": "two_pair = 1",
        "three_of_a_kind = 3": "three_of_a_kind = 1",
    }.items():
        text = text.replace(old, new)
    (place / "mean.toml").write_text(f"{text}[table]\nmin_bet = 7\nmax_bet = 7\n")
    return issue(place / "mean.toml", place, "--jurisdiction", "Malta,gli")


@pytest.fixture
def folder(good, tmp_path):
    """A copy that a test may spoil."""
    return shutil.copytree(good.folder, tmp_path / "copy")


@pytest.fixture
def verify(audit, good, folder):
    def run(*options, key=good.key):
        return audit("cert", "verify", folder, "--key", key, "--json", "--workers", 1, *options)

    return run
