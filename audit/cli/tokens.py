"""`audit tokens`: who may use the service."""

import sys
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Context, Option, Typer

from audit.cli import options
from audit.cli.output import print_json, say, show
from audit.cli.value_types import (
    label,
)
from engine.clock import wall_clock

if TYPE_CHECKING:
    from audit.service.auth.store import Access, Token

app = Typer(name="tokens", subcommand_metavar="[COMMAND] [ARGS]...")


@app.callback(invoke_without_command=True)
def tokens(context: Context, as_json: options.Json = False) -> None:
    """Create, list and revoke the access tokens for `audit serve`."""
    if not context.invoked_subcommand:
        list_tokens(as_json)


@app.command()
def create(
    role: Annotated[
        Literal["operator", "regulator", "tester"],
        Option(
            help=(
                "What the token allows. An operator can deal rounds, a regulator can read the log, "
                "and a tester can play demo rounds."
            )
        ),
    ],
    name: Annotated[
        str | None,
        Option(parser=label, metavar="TEXT", help="A name that says who or what the token is for."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Create a token and print it.

    Only its hash is stored, so it cannot be shown again.
    """
    with _access() as access:
        token, secret = access.create(role, name, wall_clock())
    say(secret, _json(token) | {"token": secret}, as_json)
    if not as_json:
        print(f"This is the {role} token {token.id}. It is not shown again.", file=sys.stderr)


@app.command("list")
def list_tokens(as_json: options.Json = False) -> None:
    """List the tokens, including revoked ones."""
    with _access() as access:
        _show_list("tokens", [*map(_json, access.tokens())], as_json)


@app.command()
def revoke(
    id_or_name: Annotated[str, options.argument("ID|NAME", label)],
    as_json: options.Json = False,
) -> None:
    """Stop a token from working, and sign out all who use it."""
    with _access() as access:
        token = access.revoke(id_or_name, wall_clock())
    say(f"Revoked the {token.role} token {token.id}.", _json(token), as_json)


@app.command()
def reads(
    limit: Annotated[int, options.number(1, 10**6, "List at most this many requests.")] = 50,
    as_json: options.Json = False,
) -> None:
    """List the requests that regulators have made, newest first."""
    from audit.render.figures import timestamp

    with _access() as access:
        found = [each._asdict() | {"time": timestamp(each.time)} for each in access.reads(limit)]
    _show_list("reads", found, as_json)


def _access() -> "Access":
    from audit.service.auth.store import Access
    from engine.home import Home

    return Access(Home.from_environment())


def _json(token: "Token") -> dict[str, str | None]:
    from audit.render.figures import timestamp

    revoked = None if token.revoked_at is None else timestamp(token.revoked_at)
    return token._asdict() | {"created_at": timestamp(token.created_at), "revoked_at": revoked}


def _show_list(name: str, items: list[dict[str, str | None]], as_json: bool) -> None:
    from audit.render.model import Document, Section, Table

    if as_json:
        print_json({name: items})
    elif items:
        columns = [key.replace("_", " ").capitalize() for key in items[0]]
        table = Table(columns, [[value or "" for value in item.values()] for item in items])
        show(Document(name.capitalize(), [Section("", [table])]))
    else:
        print(f"There are no {name} yet.")
