"""Validates what users write with pydantic, and says in one sentence what is wrong with it.

The sentence is worded from the model's JSON Schema, so it agrees with what an editor shows. There,
a key's `description` says what it means, and its `title` says what to write, if its type does not.
"""

import json
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from typing import Any, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.json_schema import GenerateJsonSchema

from engine.errors import InputError

_Schema: TypeAlias = Mapping[str, Any]

_LONGEST_QUOTE = 60


class StrictModel(BaseModel):
    """A table of keys. Unknown keys are refused, and nothing is coerced: "8" is not a number."""

    model_config = ConfigDict(strict=True, extra="forbid", frozen=True, defer_build=True)

    @classmethod
    def read(cls, values: object, name: str = "") -> Self:
        """The validated table. An InputError names the first wrong key, as `name.key`."""
        try:
            return cls.model_validate(values)
        except ValidationError as invalid:
            # A misspelt key also leaves one missing, and the misspelling is the better news.
            first = min(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
            schema = cls.model_json_schema(schema_generator=UntitledSchema)
            raise InputError(_complaint(schema, values, name, first["loc"])) from None


class UntitledSchema(GenerateJsonSchema):
    """JSON Schema without the titles that pydantic would make up from the keys."""

    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def dict_schema(self, schema: Any) -> dict[str, Any]:
        """Keeps the title of a table's values, which pydantic would drop."""
        table = super().dict_schema(schema)
        if isinstance(table.get("additionalProperties"), dict):
            table["additionalProperties"] = self.generate_inner(schema["values_schema"])
        return table


def refuse_unknown_keys(keys: Collection[str], known: Collection[str]) -> None:
    """Raise InputError, with a suggestion, for the first key that is not among the known ones."""
    for key in keys:
        if key not in known:
            raise InputError(f"Unknown key {quoted(key)}; {suggestion(key, known)}")


def suggestion(word: str, known: Collection[str]) -> str:
    """The end of a sentence that offers the nearest known word, or all of them."""
    nearest = get_close_matches(word[:_LONGEST_QUOTE].lower(), known, n=1)
    return f"did you mean {nearest[0]}?" if nearest else f"use one of: {', '.join(known)}."


def quoted(value: object) -> str:
    """A value as a game file would write it, cut short if it is long."""
    try:
        text = json.dumps(value, default=str, ensure_ascii=False)
    except (ValueError, TypeError, RecursionError):
        return "a value too large to show"
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "..."


def _complaint(root: _Schema, value: Any, name: str, location: Sequence[str | int]) -> str:
    """What is wrong at a location, found by walking down the schema and the value together."""
    schema = root
    for step in location:
        if isinstance(step, int):
            inner = _resolved(root, schema.get("items", {}))
            if inner.get("type") != "object":
                if "title" not in inner:
                    break  # a list of plain values is quoted whole
                name = f"Item {step + 1:,} of {name}"
        elif schema.get("type") == "object":
            name = f"{name}.{step}" if name else step
            known = schema.get("properties", {})
            inner = _resolved(root, known.get(step) or schema.get("additionalProperties") or {})
            if not inner:
                return f"Unknown key {quoted(name)}; {suggestion(step, known)}"
            if step not in value:
                if inner.get("type") == "object":
                    return f"The [{name}] table is missing; add it."
                return f"{name} is missing; set it to {_expected(inner)}."
        else:
            break  # the rest of the location names a member of a union
        schema, value = inner, value[step]
    return f"{name} must be {_expected(schema)}, not {quoted(value)}."


def _resolved(root: _Schema, schema: _Schema) -> _Schema:
    if "$ref" not in schema:
        return schema
    definition: _Schema = root["$defs"][schema["$ref"].rpartition("/")[2]]
    return definition


def _expected(schema: _Schema) -> str:
    match schema:
        case {"type": "object"}:
            return "a table of keys"
        case {"title": str(title)}:
            return title
        case {"enum": choices}:
            return " or ".join(map(quoted, choices))
        case {"const": only}:
            return quoted(only)
        case {"type": "boolean"}:
            return "true or false"
        case {"type": "integer", "minimum": least, "maximum": most}:
            return f"a whole number from {least} to {most:,}"
        case {"type": "array", "items": {"type": "integer", "minimum": least}}:
            return f"a list of whole numbers, none below {least}"
        case _:
            return "text" if schema.get("type") == "string" else "another kind of value"
