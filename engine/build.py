"""The build digest: a fingerprint of the code that deals, which is logged with each round."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from hashlib import sha256
from importlib import resources
from importlib.resources.abc import Traversable

_PACKAGES = ("engine", "paytables", "rng")


def fingerprints(packages: Iterable[str] = _PACKAGES) -> dict[str, str]:
    """The SHA-256 of each file in the packages, by path, leaving out `__pycache__`.

    Every file counts, since Python would import a compiled file in place of its source.
    """
    files = (file for name in packages for file in _files(resources.files(name), name))
    return {path: sha256(content).hexdigest() for path, content in sorted(files)}


def manifest_of(digests: Mapping[str, str]) -> bytes:
    """The list of files and their digests, sorted by path, as `sha256sum` writes it."""
    lines = (f"{digests[path]}  {path}\n" for path in sorted(digests))
    return "".join(lines).encode(errors="replace")


def digest_of(digests: Mapping[str, str]) -> str:
    """The build digest of these files: the SHA-256 of their manifest."""
    return sha256(manifest_of(digests)).hexdigest()


def manifest() -> bytes:
    """The manifest of the installed code that deals."""
    return manifest_of(fingerprints())


@cache
def build_digest() -> str:
    """The build digest of the installed code that deals."""
    return digest_of(fingerprints())


def _files(folder: Traversable, path: str) -> Iterator[tuple[str, bytes]]:
    for child in folder.iterdir():
        if child.is_file():
            yield f"{path}/{child.name}", child.read_bytes()
        elif child.is_dir() and child.name != "__pycache__":
            yield from _files(child, f"{path}/{child.name}")
