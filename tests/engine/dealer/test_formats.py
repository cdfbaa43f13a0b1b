import json

import pytest
import rfc8785
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from engine.errors import UnsupportedError
from engine.ledger import records
from engine.ledger.signing import dsse_message
from engine.store.tables import REVISION, metadata


def test_every_record_is_what_an_rfc_8785_library_would_write(casino):
    for player in ("plain", 'Zoë "\\" \u2028 🂡'):
        casino.play(hands=3, player=player)
    bodies = [body for (body,) in casino.sql("SELECT body FROM records")]
    assert len(bodies) > 10
    assert [rfc8785.dumps(json.loads(body)) for body in bodies] == bodies


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'"seq":0', b'"seq": 0'),
        (b'"seq":0', b'"seq":0.0'),
        (b'"seq":0', b'"seq":0,"seq":0'),
        (b'"seq":0', b'"seq":0,"size":0'),
        (b"[100]", b"[100.5]"),
        (b"[100]", b"[9007199254740992]"),
        (b'"p1"', b'"\\u00701"'),
        (b'"p1"', b'"\xff"'),
        (b',"v":1', b""),
        (b"[100]", b"[" * 20_000 + b"]" * 20_000),
    ],
)
def test_only_canonical_bytes_are_a_record(casino, old, new):
    body = casino.open().entries[0].body
    assert old in body
    with pytest.raises(records.MalformedError):
        records.decode(body.replace(old, new))


@pytest.mark.parametrize(("old", "new"), [(b'"v":1', b'"v":99'), (b'"open"', b'"reopen"')])
def test_a_newer_record_is_unsupported_rather_than_wrong(casino, old, new):
    with pytest.raises(UnsupportedError, match="upgrade"):
        records.decode(casino.open().entries[0].body.replace(old, new))


def test_the_signed_message_is_dsses_own_example():
    message = dsse_message("http://example.com/HelloWorld", b"hello world")
    assert message == b"DSSEv1 29 http://example.com/HelloWorld 11 hello world"


def test_the_migrations_make_exactly_the_declared_tables(casino):
    with sa.create_engine(f"sqlite:///{casino.home.database}").connect() as connection:
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == REVISION
        assert compare_metadata(context, metadata) == []


def test_a_log_from_a_newer_release_is_left_alone(casino):
    casino.sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(UnsupportedError, match="newer release"):
        casino.restart()
