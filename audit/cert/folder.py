"""A report's folder: written whole or not at all, and checked file by file."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import Any

from audit.cert.consistency import contradiction
from audit.cert.manifest import differences, in_words, read_manifest
from audit.cert.statement import ENVELOPE, Assessed, Predicate, open_statement
from audit.cert.system_files import system_files_at
from audit.verify.mismatch import MismatchError
from engine.errors import InputError
from engine.files import draft_of, read_small_file, sync_folder
from engine.ledger.signing import PublicKey

GAME, BUILD, RESULTS = "game.toml", "build.sha256", "results.json"
HTML, PDF, XLSX = "report.html", "report.pdf", "par-sheet.xlsx"
FILES = (GAME, BUILD, RESULTS, HTML, PDF, XLSX)
CLAUSES = "clauses.toml"  # the lab's own, if it gave any
LOGO = "logo.png"  # the lab's, if an assessment has one
_MAX_FILE_BYTES = 64 * 2**20


@dataclass(frozen=True)
class _Checked:
    files: Mapping[str, bytes]
    results: Mapping[str, Any]
    unchecked_signatures: int  # that others have added to the envelope
    system_files: Sequence[str]  # unsigned and unexamined, such as ".DS_Store"

    @property
    def labs_clauses(self) -> str | None:
        return self.files[CLAUSES].decode(errors="replace") if CLAUSES in self.files else None


@dataclass(frozen=True)
class Assessment(_Checked):
    """An assessment of a supplier's files, whose signature and own files have been checked."""

    predicate: Assessed


@dataclass(frozen=True)
class Report(_Checked):
    """A report on cutcard's own software, whose signature and files have been checked."""

    predicate: Predicate

    @property
    def manifest(self) -> dict[str, str]:
        """The digest of each file of the examined build, by its path."""
        return read_manifest(self.files[BUILD].decode(errors="replace"), BUILD)


class ChangedFilesError(MismatchError):
    """The folder's files are not those that were signed. `found` names them."""

    def __init__(self, found: dict[str, list[str]]) -> None:
        super().__init__(f"The report's folder was changed after it was signed. {in_words(found)}")
        self.found = found


class FalseReportError(MismatchError):
    """The files are as they were signed, but no honest issuer would have signed them."""


def check_free(folder: Path) -> None:
    """Raise InputError unless a new report can be written at this path."""
    if folder.is_symlink() or (folder.exists() and (not folder.is_dir() or any(folder.iterdir()))):
        raise InputError(
            f"{folder} already exists, and a report never overwrites anything. Choose another name."
        )
    # None of these can be replaced by a rename, which would be found only after all the work.
    if folder.name == ".." or folder.resolve() == Path.cwd() or os.path.ismount(folder):
        raise InputError(
            "A report needs a new folder of its own. Give -o a name that does not exist yet."
        )
    nearest = next(each for each in folder.absolute().parents if os.path.lexists(each))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(
            f"Cannot make {folder}, because {nearest} is not a folder that you can write to."
        )


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write the files as a new folder, which appears whole or not at all."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with draft_of(folder) as draft:
        draft.mkdir()
        for name, content in files.items():
            (draft / name).write_bytes(content)
        check_free(folder)
        if folder.exists():
            folder.rmdir()
    sync_folder(folder.parent)


def open_report(folder: Path, root_key: PublicKey) -> Report | Assessment:
    """Return the report in a folder, or raise MismatchError if it is not genuine.

    Each file is read once, so what is used is what was checked.
    """
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Give the folder that holds the report.")
    names = [each.name for each in folder.iterdir()]
    if ENVELOPE not in names:
        raise MismatchError(f"{folder} holds no {ENVELOPE}, so nothing in it is signed.")
    statement, unchecked = open_statement(_read(folder / ENVELOPE) or b"", root_key)
    signed = {each.name: each.digest.get("sha256", "") for each in statement.subject}
    system_files = {
        name: system_files_at(folder / name, {*signed, ENVELOPE})
        for name in names
        if name not in signed
    }
    files = {
        name: _read(folder / name) if name in signed else None
        for name in names
        if name != ENVELOPE and not system_files.get(name)
    }
    digests = {
        name: "?" if each is None else sha256(each).hexdigest() for name, each in files.items()
    }
    if any((found := differences(signed, digests)).values()):
        raise ChangedFilesError(found)
    whole, stated = {name: each or b"" for name, each in files.items()}, statement.predicate
    results = _coherent_results(stated, whole)
    paths = sorted(it.relative_to(folder).as_posix() for it in chain(*system_files.values()))
    if isinstance(stated, Assessed):
        return Assessment(whole, results, unchecked, paths, stated)
    return Report(whole, results, unchecked, paths, stated)


def _coherent_results(predicate: Predicate | Assessed, files: Mapping[str, bytes]) -> Any:
    """Return the contents of results.json, unless the report's parts disagree."""
    needed: Sequence[str] = FILES
    if isinstance(predicate, Predicate):
        named = {BUILD: (predicate.terms.build, "the manifest of the build")}
    else:
        game = predicate.terms.game
        needed = (RESULTS, HTML, PDF, *((GAME, XLSX) if game else ()))
        named = {GAME: (game.sha256, "the game file")} if game else {}
    if absent := [name for name in needed if name not in files]:
        raise FalseReportError(
            f"The signed statement leaves out {', '.join(absent)}, which every report of this kind "
            "must have."
        )
    for name, (digest, what) in named.items():
        if sha256(files[name]).hexdigest() != digest:
            raise FalseReportError(f"{name} is not {what} that the signed statement names.")
    try:
        results = json.loads(files[RESULTS])
    except (ValueError, RecursionError):
        raise FalseReportError(f"{RESULTS} is not JSON.") from None
    if problem := contradiction(predicate, results):
        raise FalseReportError(f"The report is unchanged since it was signed, but {problem}.")
    return results


def refuse_key_inside(folder: Path, key_file: Path) -> None:
    """Raise InputError if the key to be trusted lies in the report's own folder."""
    if folder.resolve() in (*key_file.resolve().parents, key_file.parent.resolve()):
        raise InputError(
            "The key is inside the report's own folder, and a report cannot vouch for itself. Get "
            "the issuer's root public key from a source that you trust, and name that file with "
            "--key."
        )


def _read(path: Path) -> bytes | None:
    """Return a file's bytes, or None for a link, a folder, a pipe or an oversized file."""
    if path.is_symlink() or not path.is_file():
        return None
    return read_small_file(path, _MAX_FILE_BYTES)
