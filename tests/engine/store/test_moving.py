import shutil

import pytest

from engine.errors import ConflictError
from tests.support.crowd import verified
from tests.support.dealing import Casino
from tests.support.postgres import on_both_databases

pytestmark = pytest.mark.slow

LOG = (
    "SELECT position, hash, body, key_id, signature FROM leaves "
    "JOIN records ON record_id = id ORDER BY position"
)


@on_both_databases
def test_a_backup_is_restored_on_the_other_database(
    casino, backend, postgres, audit, tmp_path, monkeypatch
):
    played = [casino.play() for _ in range(10)]
    dealt, backup = casino.awaiting("stand"), tmp_path / "backup.gz"
    assert audit("log", "backup", "-o", backup).code == 0
    root_key = shutil.copy(casino.home.keys / "root.key", tmp_path)

    url = postgres.url(postgres.new_database()) if backend == "sqlite" else None
    monkeypatch.setenv("CUTCARD_HOME", str(tmp_path / "other"))
    monkeypatch.setenv("CUTCARD_DATABASE_URL", url or "")
    restored = audit("log", "restore", backup, "--root-key", root_key, "--json")
    assert restored.json["frozen"] == [dealt.round_id]

    other = Casino(tmp_path / "other", seed=2, database_url=url)
    with other.dealer.database:
        assert other.sql(LOG)[: restored.json["records"]] == casino.sql(LOG)
        assert {other.replay(each).verdict for each in (*played, other.play())} == {"pass"}
        with pytest.raises(ConflictError, match="frozen"):
            other.act(dealt, "stand")
        assert verified(other).verdict == "pass"
