"""The JSON Schema of game files, with which an editor can complete and check them."""

from typing import Any

from pydantic.json_schema import models_json_schema

from engine.catalog.files import CommonKeys
from engine.games.families import newest_families
from engine.schema import StrictModel, UntitledSchema


def game_file_schema() -> dict[str, Any]:
    """A schema that takes every valid game file.

    It checks each key alone. Only loading the game checks its paytable as a whole, and finds
    rules that contradict each other.
    """
    families = newest_families()
    models: list[type[StrictModel]] = [
        CommonKeys,
        *(family.sections for family in families.values()),
    ]
    _, shared = models_json_schema(
        [(model, "validation") for model in models], schema_generator=UntitledSchema
    )
    definitions = shared["$defs"]
    common = definitions.pop(CommonKeys.__name__)
    choices = []
    for name, family in families.items():
        own = definitions.pop(family.sections.__name__)
        choices.append(
            {
                "title": name,
                "properties": common["properties"]
                | {"family": {"const": name}}
                | own["properties"],
                "required": common["required"] + own["required"],
                "additionalProperties": False,
            }
        )
    return {
        "$schema": UntitledSchema.schema_dialect,
        "title": "A cutcard game file",
        "type": "object",
        "oneOf": choices,
        "$defs": definitions,
    }
