"""`audit keys`: the log's keys."""

from typing import Annotated, Literal

from typer import Typer

from audit.cli import options
from audit.cli.output import print_json, say, show
from engine.clock import wall_clock

app = Typer(name="keys", no_args_is_help=True, help="Show and manage the log's keys.")


@app.command()
def root(as_json: options.Json = False) -> None:
    """Print the log's root public key.

    Anyone who verifies your rounds, log or reports needs this key. They save it in a file and give
    that file with --key.
    """
    from audit.log_io.files import read_root_key
    from audit.log_io.first_use import ensure_log
    from engine.home import Home
    from engine.ledger.notes import ROOT_KEY_NAME, verifier_key

    home = Home.from_environment()
    ensure_log(home)
    key = verifier_key(ROOT_KEY_NAME, read_root_key(home.root_key))
    say(key, {"root_key": key}, as_json)


@app.command("list")
def list_keys(as_json: options.Json = False) -> None:
    """List the keys that sign receipts, checkpoints and reports.

    The root key has signed each of them.
    """
    from audit.render.model import Document, Section, Table
    from engine.dealer.custody import read_register
    from engine.home import Home
    from engine.ledger.notes import verifier_key
    from engine.store.database import Database

    with Database.for_reading(Home.from_environment()) as database, database.reading() as log:
        logged = read_register(log).keys
    if as_json:
        listed = [
            {"id": name, "purpose": key.purpose, "retired_from": key.retired_from}
            | {"verifier_key": verifier_key(key.origin, key.public_key)}
            for name, key in logged.items()
        ]
        print_json({"keys": listed})
    else:
        rows = [
            [
                name,
                key.purpose,
                "in use" if key.retired_from is None else f"retired from record {key.retired_from}",
            ]
            for name, key in logged.items()
        ]
        show(Document("Keys", [Section("", [Table(["Id", "Purpose", "State"], rows)])]))


@app.command()
def rotate(
    purpose: Annotated[
        Literal["receipt", "checkpoint", "report"],
        options.argument("receipt|checkpoint|report"),
    ],
    root_key_file: options.RootKey = None,
    as_json: options.Json = False,
) -> None:
    """Retire one of the signing keys and replace it with a new one.

    Dealers that are running change to the new key by themselves.
    """
    from engine.dealer.custody import rotate_key
    from engine.dealer.keyring import Keyring
    from engine.dealer.sequencer import publish_checkpoint, refuse_if_behind
    from engine.home import Home
    from engine.ledger.signing import key_id
    from engine.store.database import Database

    home = Home.from_environment()
    Database.for_reading(home).close()
    keyring = Keyring(home)
    with Database.for_writing(home) as database:
        with database.writing(alone=True) as log:
            refuse_if_behind(log, home)
            key = rotate_key(log, keyring, keyring.root(root_key_file), purpose, wall_clock())
        publish_checkpoint(database, home)
    name = key_id(key.public_key)
    sentence = (
        f"The {purpose} key is now {name}. If dealers run on other machines, copy its file to them "
        f"from {home.keys}."
    )
    say(sentence, {"id": name, "purpose": purpose}, as_json)
