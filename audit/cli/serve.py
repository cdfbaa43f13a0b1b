"""`audit serve`: the HTTP API and the console."""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from audit.cli import options
from audit.cli.export import check_destination, new_file
from audit.render.model import printable
from audit.service.settings import Settings
from engine.errors import InputError

if TYPE_CHECKING:
    from audit.service.auth.store import Role

_DEFAULTS = Settings()

app = Typer()


@app.command()
def serve(
    host: Annotated[
        str,
        Option(
            metavar="TEXT",
            help=(
                "The address to listen on. The service speaks plain HTTP, so put a TLS proxy in "
                "front of any address that other machines can reach."
            ),
        ),
    ] = "127.0.0.1",
    port: Annotated[
        int, options.number(0, 65_535, "The port to listen on. 0 picks a free one.")
    ] = 8000,
    games: Annotated[
        list[str] | None,
        Option(
            "--game",
            metavar="GAME",
            help=f"A game to offer. May be repeated.  [default: {', '.join(_DEFAULTS.games)}]",
        ),
    ] = None,
    workers: Annotated[
        int | None,
        options.number(
            1,
            64,
            "How many processes to run.  [default: 1 with SQLite; one for each core, up to 8, "
            "with PostgreSQL]",
        ),
    ] = None,
    max_open_rounds: Annotated[
        int, options.number(1, 500, "The most rounds that one player may have open at once.")
    ] = _DEFAULTS.max_open_rounds,
    one_round_at_a_time: Annotated[
        bool,
        Option(
            "--one-round-at-a-time",
            help=(
                "Make a player finish each round before opening another of the same game (GLI-19 "
                "4.16.3)."
            ),
        ),
    ] = False,
    dealing_rate: Annotated[
        int,
        options.number(
            1, 10**6, "The most requests a second from one operator's or tester's token."
        ),
    ] = _DEFAULTS.dealing_rate,
    reading_rate: Annotated[
        int,
        options.number(
            1,
            10**6,
            "The most requests a second from one regulator's token, or from one address that "
            "sends no token.",
        ),
    ] = _DEFAULTS.reading_rate,
    build: Annotated[
        Path | None,
        Option(
            metavar="MANIFEST|REPORT",
            help=(
                "Refuse to open new rounds unless the running software is the build that this "
                "manifest or signed report lists."
            ),
        ),
    ] = None,
    key_file: options.Key = None,
    witness_urls: options.Witnesses = None,
    witness_keys: options.KeysOfWitnesses = None,
) -> None:
    """Run the HTTP API, the web console and the test table."""
    from audit.cert.verify.trusted import examined_build, refusing_if_false
    from audit.log_io.cosigning import read_witnesses
    from audit.service import web_server
    from audit.service.build_watch import BuildWatch
    from audit.workers import available_cores
    from engine.home import Home

    home = Home.from_environment()
    if key_file and not build:
        raise InputError(
            "--key is used to verify the report given with --build; add --build FOLDER."
        )
    examined = problem = None
    if build:
        with refusing_if_false(build):
            examined = examined_build(build, home, key_file)
        watch = BuildWatch(examined)
        watch.check()
        problem = watch.mismatch
    settings = Settings(
        games=tuple(games or _DEFAULTS.games),
        max_open_rounds=max_open_rounds,
        one_round_at_a_time=one_round_at_a_time,
        dealing_rate=dealing_rate,
        reading_rate=reading_rate,
        examined_build=examined,
        witnesses=read_witnesses(witness_urls or (), witness_keys or ()),
    )
    usual = min(available_cores(), 8) if home.uses_postgresql else 1
    web_server.serve(
        home, settings, (host, port), workers or usual, partial(_announce, host, problem)
    )


def _announce(
    host: str, build_problem: str | None, port: int, first_tokens: dict["Role", str]
) -> None:
    print(f"Serving at http://{f'[{host}]' if ':' in host else host}:{port}/")
    if build_problem:
        print(printable(f"No new round can be opened. {build_problem}"))
    if first_tokens:
        print("Sign in with one of these tokens. They are not shown again.")
        for role, secret in first_tokens.items():
            print(f"  {role:<9}  {secret}")
        print("To connect an operator's backend, run: audit tokens create --role operator")
    sys.stdout.flush()


@app.command()
def verifier(output: options.Output, force: options.Force = False) -> None:
    """Write a web page that verifies a round's bundle offline."""
    from audit.service.verifier.page import verifier_page

    check_destination(output, force, formats=(".html",))
    with new_file(output) as file:
        file.write(verifier_page().encode())
