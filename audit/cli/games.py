"""`audit games`: the shipped games and their files."""

from typer import Context, Typer

from audit.cli import options
from audit.cli.game_import import import_file
from audit.cli.output import print_json, show

app = Typer(name="games", subcommand_metavar="[COMMAND] [ARGS]...")


@app.callback(invoke_without_command=True)
def games(context: Context, as_json: options.Json = False) -> None:
    """List or show the shipped games, or import your own."""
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
    """Print a game's file, which you can edit to make your own."""
    from audit.render.model import printable
    from engine.catalog.files import game_text

    for line in game_text(game_name).splitlines():
        print("\t".join(map(printable, line.split("\t"))))


@app.command("schema")
def show_schema() -> None:
    """Print the JSON Schema of game files, for use in an editor."""
    from engine.catalog.json_schema import game_file_schema

    print_json(game_file_schema())


app.command("import")(import_file)
