"""What programs are written against, as lines that a later release may add to but not drop."""

import inspect
import re

from typer.core import TyperArgument, TyperOption

from audit import api
from audit.cli import main
from audit.service import client


def command_lines(command=main.command, path="audit"):
    yield path
    arguments = [each for each in command.params if isinstance(each, TyperArgument)]
    yield from (f"{path} argument {number}" for number in range(1, len(arguments) + 1))
    for option in command.params:
        if isinstance(option, TyperOption):
            for name in (*option.opts, *option.secondary_opts):
                yield f"{path} {name}{'' if option.is_flag else ' VALUE'}"
                yield from (f"{path} {name} {each}" for each in _choices(option))
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from command_lines(subcommand, f"{path} {name}")


def _choices(option):
    """An option that also takes free text shows its fixed words in the help: none|SYMBOL."""
    shown = (option.metavar or "").split("|")
    return option.type_descriptor.choices or [word for word in shown if word.islower()]


def python_lines():
    for name in api.__all__:
        yield from _member_lines(f"audit.api.{name}", getattr(api, name))
    for name, member in vars(client).items():
        if not name.startswith("_") and getattr(member, "__module__", "") == client.__name__:
            yield from _member_lines(f"client.{name}", member)


def _member_lines(path, member):
    yield path
    if inspect.isfunction(member):
        for place, each in enumerate(inspect.signature(member).parameters.values()):
            where = "keyword" if each.kind is each.KEYWORD_ONLY else place
            yield f"{path} {where} {each.name}"
    elif inspect.isclass(member):
        for name in {**vars(member), **inspect.get_annotations(member)}:
            if name == "__init__" or not name.startswith("_"):
                yield from _member_lines(f"{path}.{name}", vars(member).get(name))


def metric_lines(metrics):
    return re.findall(r"^# TYPE (cutcard\w*(?<!_created) .*)$", metrics, re.MULTILINE)


def route_lines(openapi):
    def fields(path, schema):
        if "$ref" in schema:
            schema = openapi["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
        for part in (*schema.get("anyOf", ()), *schema.get("oneOf", ()), schema.get("items")):
            yield from fields(path, part) if part else ()
        for name, field in schema.get("properties", {}).items():
            yield f"{path}.{name}"
            yield from fields(f"{path}.{name}", field)

    for url, methods in openapi["paths"].items():
        for method, route in methods.items():
            yield (path := f"{method.upper()} {url}")
            yield from (f"{path} {each['name']}" for each in route.get("parameters", ()))
            answers = {code: each for code, each in route["responses"].items() if code < "300"}
            for part, body in {"request": route.get("requestBody", {}), **answers}.items():
                for content in body.get("content", {}).values():
                    yield from fields(f"{path} {part} ", content.get("schema", {}))
