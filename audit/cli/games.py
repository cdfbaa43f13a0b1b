"""`audit games`: the shipped games and their files, and game files made from users' paytables."""

from pathlib import Path
from typing import Any

import click

from audit.cli import options
from audit.cli.export import check_destination, new_file
from audit.cli.output import print_json, show, terminal
from audit.cli.value_types import WholeNumber
from engine.errors import InputError


@click.group(invoke_without_command=True)
@options.json_flag
@click.pass_context
def games(context: click.Context, as_json: bool) -> None:
    """List the shipped games."""
    if context.invoked_subcommand:
        return
    from audit.render.model import Document, Section, Table
    from engine.catalog.files import load_game, shipped_ids

    shipped = [
        {"id": game.id, "name": game.name, "family": game.family.name}
        | {"rules_digest": game.digest.hex()}
        for game in map(load_game, shipped_ids())
    ]
    if as_json:
        print_json({"games": shipped})
    else:
        rows = [[game["id"], game["name"], game["family"]] for game in shipped]
        show(Document("Shipped games", [Section("", [Table(["Id", "Name", "Family"], rows)])]))


@games.command("show")
@options.game_argument
def show_file(game_name: str) -> None:
    """Print a game's file, as a start for your own."""
    from audit.render.model import printable
    from engine.catalog.files import game_text

    for line in game_text(game_name).splitlines():
        print("\t".join(map(printable, line.split("\t"))))


@games.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="GAME.toml",
    help="Write the game file here.  [default: standard output]",
)
@options.force_flag
@click.option("--id", "game_id", metavar="ID", help="The game's id.  [default: from FILE's name]")
@click.option("--name", help="The game's title.  [default: FILE's name]")
@click.option("--sheet", metavar="NAME", help="The sheet to read, if several hold data.")
@click.option(
    "--wild",
    type=click.Choice(["none", "deuces", "joker"], case_sensitive=False),
    help="Which cards are wild, if the table leaves that open.",
)
@click.option(
    "--pays",
    "basis",
    type=click.Choice(["per-coin", "total"], case_sensitive=False),
    help="Whether a number is paid for each coin bet or for the whole bet.",
)
@click.option(
    "--coins",
    type=WholeNumber(1, 1000),
    help="The top bet, for a table with one column of pays.",
)
@click.option(
    "--skip",
    metavar="LINE",
    type=WholeNumber(1, 10**7),
    multiple=True,
    help="Leave out this line or row. May be repeated.",
)
@options.json_flag
def import_file(
    file: Path, output: Path | None, force: bool, as_json: bool, **choices: Any
) -> None:
    """Turn a video poker paytable (CSV or a workbook) into a game file."""
    from audit.game_import.paytable.importer import Choices, import_paytable
    from audit.game_import.view import imported_document, imported_json
    from audit.render.terminal import print_document
    from audit.rtp.families import game_math

    check_destination(output, force, formats=())
    if output and output.resolve() == file.resolve():
        raise InputError(f"{output} is the paytable itself; give -o another name.")
    imported = import_paytable(file, Choices(**choices))
    rtp = game_math(imported.game.family.name, imported.game.rules).rtp
    if output:
        with new_file(output) as written:
            written.write(imported.text.encode())
    if as_json:
        print_json(imported_json(imported, rtp, output))
        return
    if not output:
        print(imported.text, end="", flush=True)
    print_document(terminal(stderr=not output), imported_document(imported, rtp, output))
