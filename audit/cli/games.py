"""`audit games`: the shipped games and their files, and game files made from users' paytables."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Context, Option, Typer

from audit.cli import options
from audit.cli.export import check_destination, new_file
from audit.cli.output import print_json, show, terminal
from engine.errors import InputError

app = Typer(name="games", subcommand_metavar="[COMMAND] [ARGS]...")


@app.callback(invoke_without_command=True)
def games(context: Context, as_json: options.Json = False) -> None:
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


@app.command("show")
def show_file(game_name: options.Game) -> None:
    """Print a game's file, as a start for your own."""
    from audit.render.model import printable
    from engine.catalog.files import game_text

    for line in game_text(game_name).splitlines():
        print("\t".join(map(printable, line.split("\t"))))


@app.command("schema")
def show_schema() -> None:
    """Print the JSON Schema of game files, with which an editor can complete them."""
    from engine.catalog.json_schema import game_file_schema

    print_json(game_file_schema())


@app.command("import")
def import_file(
    file: Annotated[Path, options.argument("FILE")],
    output: Annotated[
        Path | None,
        Option(
            "-o",
            "--output",
            metavar="GAME.toml",
            help="Write the game file here.  [default: standard output]",
        ),
    ] = None,
    force: options.Force = False,
    game_id: Annotated[
        str | None, Option("--id", metavar="ID", help="The game's id.  [default: from FILE's name]")
    ] = None,
    name: Annotated[
        str | None, Option(metavar="TEXT", help="The game's title.  [default: FILE's name]")
    ] = None,
    sheet: Annotated[
        str | None, Option(metavar="NAME", help="The sheet to read, if several hold data.")
    ] = None,
    encoding: options.Encoding = None,
    wild: Annotated[
        Literal["none", "deuces", "joker"] | None,
        Option(case_sensitive=False, help="Which cards are wild, if the table leaves that open."),
    ] = None,
    wild_ranks: Annotated[
        str | None,
        Option(metavar="RANKS", help="The wild ranks, such as 7 or 2,J, for other wild cards."),
    ] = None,
    jokers: Annotated[int | None, options.number(0, 2, "How many wild jokers are added.")] = None,
    pays: Annotated[
        Literal["per-coin", "total"] | None,
        Option(
            case_sensitive=False,
            help="Whether a number is paid for each coin bet or for the whole bet.",
        ),
    ] = None,
    coins: Annotated[
        int | None, options.number(1, 1000, "The top bet, for a table with one column of pays.")
    ] = None,
    skip: Annotated[
        list[int] | None,
        options.number(1, 10**7, "Leave out this line or row. May be repeated.", metavar="LINE"),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Turn a video poker paytable (CSV or a workbook) into a game file."""
    from audit.game_import.paytable.importer import Choices, import_paytable
    from audit.game_import.view import imported_document, imported_json
    from audit.render.terminal import print_document
    from audit.rtp.families import game_math

    check_destination(output, force, formats=())
    if output and output.resolve() == file.resolve():
        raise InputError(f"{output} is the paytable itself; give -o another name.")
    choices = Choices(
        game_id, name, sheet, encoding, wild, pays, coins, skip or (), wild_ranks, jokers
    )
    imported = import_paytable(file, choices)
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
