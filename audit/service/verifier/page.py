"""Joins the verifier's sources into one file, which works from a disk and can send nothing."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files
from string import Template

from audit.render.html import stylesheet

# They share one scope, and each uses only those before it.
_SCRIPTS = (
    "findings.js",
    "bytes.js",
    "json.js",
    "forms.js",
    "records.js",
    "keys.js",
    "tree.js",
    "witnesses.js",
    "shoe.js",
    "money.js",
    "round.js",
    "families.js",
    "terms.js",
    "play.js",
    "fixed-odds.js",
    "browser.js",
    "checks.js",
    "view.js",
    "inputs.js",
)


@cache
def verifier_page() -> str:
    template = Template(_source("verifier.html"))
    return template.substitute(policy=verifier_policy(), style=_style(), script=_script())


@cache
def verifier_policy() -> str:
    """The page's Content-Security-Policy: its own script and style, and nothing else."""
    return (
        f"default-src 'none'; script-src {_hash_source(_script())}; "
        f"style-src {_hash_source(_style())}; base-uri 'none'; form-action 'none'; "
        "require-trusted-types-for 'script'"
    )


def _script() -> str:
    return "\n".join(['"use strict";\n', *map(_source, _SCRIPTS), *_families()])


def _families() -> list[str]:
    """Each file in `families/`, in a block so that its names are its own."""
    folder = files("audit.service.verifier").joinpath("families")
    names = sorted(each.name for each in folder.iterdir() if each.name.endswith(".js"))
    return ["{\n" + _source(f"families/{name}") + "}\n" for name in names]


def _style() -> str:
    return f"{stylesheet()}\n{_source('verifier.css')}"


def _source(name: str) -> str:
    """In ASCII, so that the hashes hold in whatever encoding a browser saves the page."""
    return files("audit.service.verifier").joinpath(name).read_text(encoding="ascii")


def _hash_source(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
