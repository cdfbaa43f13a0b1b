import gc
import json
import os
from dataclasses import dataclass
from pathlib import Path

import pytest

from audit.cli.main import main
from tests.support import analyses, repeatable, skips
from tests.support.dealing import Casino
from tests.support.postgres import running_cluster
from tests.support.processes import needs_fork


def pytest_configure(config):
    # As plugins, since this file's hooks are not called for a session's fixtures.
    for plugin in (repeatable, analyses, skips):
        config.pluginmanager.register(plugin)
    # For the test processes and all that they start. `audit` asks for one BLAS thread too, but here
    # NumPy is loaded before it can. Without bytecode, each process would compile its imports anew.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.hookimpl(tryfirst=True)  # before -m selects by mark
def pytest_collection_modifyitems(items):
    for item in items:
        backend = item.callspec.params.get("backend") if hasattr(item, "callspec") else None
        if backend == "postgresql" or {"browser", "postgres"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)
    # Forks cost half as much before other tests have filled the process's memory.
    items.sort(key=lambda item: needs_fork.mark not in item.iter_markers())


def pytest_collection_finish():
    """Or the garbage collector would walk every module and test, again and again."""
    gc.freeze()
    gc.set_threshold(20_000, 5, 5)


@pytest.fixture(scope="session")
def test_data():
    """The folder of public vectors, samples and reference values."""
    folder = os.environ.get("CUTCARD_TEST_DATA")
    if not folder:
        pytest.skip("no public vector files; name their folder in CUTCARD_TEST_DATA")
    return Path(folder)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own state."""
    monkeypatch.setenv("CUTCARD_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("CUTCARD_DATABASE_URL", raising=False)
    monkeypatch.delenv("CUTCARD_DEBUG", raising=False)
    return tmp_path / "home"


@pytest.fixture
def saved(tmp_path):
    """Save text or bytes exactly as given."""

    def save(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def text(self):
        """The output with its wrapping and alignment taken out."""
        return " ".join(self.out.split())


@pytest.fixture
def audit(capsys):
    """Run the `audit` command in this process."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return Run(stopped.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session", autouse=True)
def _no_postgresql_settings():
    """The user's own, such as PGHOSTADDR, could lead a test to a real server."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("PG")]:
            patch.delenv(name)
        yield


@pytest.fixture(scope="session")
def postgres():
    """One cluster for each test process."""
    with running_cluster() as cluster:
        yield cluster


@pytest.fixture
def backend():
    """Overridden by the marks in tests.support.postgres."""
    return "sqlite"


@pytest.fixture
def database_url(backend, home, request, monkeypatch):
    """A fresh database, which the `audit` command uses too. None is the home's SQLite file."""
    if backend == "sqlite":
        return None
    cluster = request.getfixturevalue("postgres")
    url = cluster.url(cluster.new_database())
    monkeypatch.setenv("CUTCARD_DATABASE_URL", url)
    return url


@pytest.fixture
def casino(home, database_url):
    casino = Casino(home, database_url=database_url)
    yield casino
    casino.dealer.database.close()
