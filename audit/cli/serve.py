"""`audit serve`: the HTTP API and the console."""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from audit.cli import options
from audit.cli.export import check_destination, new_file
from audit.cli.value_types import WholeNumber
from audit.render.model import printable
from audit.service.settings import Settings
from engine.errors import InputError

if TYPE_CHECKING:
    from audit.service.auth.store import Role

_DEFAULTS = Settings()
_RATE = WholeNumber(1, 10**6)


@click.command()
@click.option("--host", default="127.0.0.1", help="Put TLS in front of any other address.")
@click.option("--port", type=WholeNumber(0, 65_535), default=8000, help="0 takes a free one.")
@click.option(
    "--game",
    "games",
    metavar="GAME",
    multiple=True,
    default=_DEFAULTS.games,
    help="A game to offer. May be repeated.",
)
@click.option(
    "--workers",
    type=WholeNumber(1, 64),
    help="Processes.  [default: 1 with SQLite; one a core, up to 8, with PostgreSQL]",
)
@click.option(
    "--max-open-rounds",
    type=WholeNumber(1, 500),
    default=_DEFAULTS.max_open_rounds,
    help="For one player.",
)
@click.option(
    "--dealing-rate",
    type=_RATE,
    default=_DEFAULTS.dealing_rate,
    help="Requests a second for an operator's or tester's token.",
)
@click.option(
    "--reading-rate",
    type=_RATE,
    default=_DEFAULTS.reading_rate,
    help="Requests a second for a regulator's token, or for an address with none.",
)
@click.option(
    "--build",
    type=click.Path(path_type=Path),
    metavar="MANIFEST|REPORT",
    help="Open no new round unless the running files are this build's.",
)
@options.key_option
def serve(
    host: str,
    port: int,
    workers: int | None,
    build: Path | None,
    key_file: Path | None,
    **limits: Any,
) -> None:
    """Serve the HTTP API, the console and the test table, until stopped."""
    from audit.cert.verify.trusted import examined_build, refusing_if_false
    from audit.service import web_server
    from audit.service.build_watch import BuildWatch
    from audit.workers import available_cores
    from engine.home import Home

    home = Home.from_environment()
    if key_file and not build:
        raise InputError("--key is for a report; add --build FOLDER.")
    examined = problem = None
    if build:
        with refusing_if_false(build):
            examined = examined_build(build, home, key_file)
        watch = BuildWatch(examined)
        watch.check()
        problem = watch.mismatch
    settings = Settings(**limits, examined_build=examined)
    usual = min(available_cores(), 8) if home.uses_postgresql else 1
    web_server.serve(
        home, settings, (host, port), workers or usual, partial(_announce, host, problem)
    )


def _announce(
    host: str, build_problem: str | None, port: int, first_tokens: dict["Role", str]
) -> None:
    print(f"Serving at http://{f'[{host}]' if ':' in host else host}:{port}/")
    if build_problem:
        print(printable(f"No round will open. {build_problem}"))
    if first_tokens:
        print("Sign in with one of these tokens. They are not shown again.")
        for role, secret in first_tokens.items():
            print(f"  {role:<9}  {secret}")
        print("For a backend, run: audit tokens create --role operator")
    sys.stdout.flush()


@click.command()
@options.file_option(required=True)
@options.force_flag
def verifier(output: Path, force: bool) -> None:
    """Write the page that checks a bundle in a browser, offline."""
    from audit.service.verifier.page import verifier_page

    check_destination(output, force, formats=(".html",))
    with new_file(output) as file:
        file.write(verifier_page().encode())
