"""Reads a manifest of a build's files, and compares two such lists."""

import re
from collections.abc import Mapping

from engine.errors import InputError

_DIGEST, _PATH = r"(?P<digest>[0-9a-fA-F]{64})", r"(?:\./)?(?P<path>\S.*)"
_LINE = re.compile(rf"{_DIGEST}\s+\*?{_PATH}")
_TAGGED_LINE = re.compile(rf"SHA2?-?256 ?\({_PATH}\) ?= {_DIGEST}")  # --tag, BSD and OpenSSL


def read_manifest(text: str, source: str) -> dict[str, str]:
    """Digests by path, from lines as `sha256sum` writes them, in any order."""
    digests: dict[str, str] = {}
    for number, line in enumerate(text.splitlines(), 1):
        written = line.strip().replace("\\", "/")
        if not written or written.startswith("#"):
            continue
        if not (match := _LINE.fullmatch(written) or _TAGGED_LINE.fullmatch(written)):
            raise InputError(
                f"{source}, line {number}: This line is not a SHA-256 hash followed by a path. "
                "Give a file that `audit build manifest` wrote."
            )
        digest = match["digest"].lower()
        if digests.setdefault(match["path"], digest) != digest:
            raise InputError(
                f"{source}, line {number}: The manifest lists this path twice, with different "
                "hashes."
            )
    if not digests:
        raise InputError(f"{source} lists no files. Give a file that `audit build manifest` wrote.")
    return digests


def differences(expected: Mapping[str, str], found: Mapping[str, str]) -> dict[str, list[str]]:
    """Return the names that are changed, missing and extra, given two sets of digests by name."""
    return {
        "changed": sorted(
            name for name in expected.keys() & found if expected[name] != found[name]
        ),
        "missing": sorted(expected.keys() - found),
        "extra": sorted(found.keys() - expected),
    }


def in_words(found: Mapping[str, list[str]]) -> str:
    """Return those differences as sentences, or "" if there are none."""
    return " ".join(
        f"{kind.capitalize()} files: {', '.join(names)}." for kind, names in found.items() if names
    )
