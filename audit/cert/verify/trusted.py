"""Reports and manifests as other commands take them: checked first, then relied on."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from audit.cert.folder import Assessment, Report, open_report, refuse_key_inside
from audit.cert.manifest import read_manifest
from audit.log_io.files import required_root
from audit.verdict import Verdict
from audit.verify.log.rounds import Reported
from audit.verify.mismatch import MismatchError
from engine.errors import InputError
from engine.files import read_small_text
from engine.home import Home

_MAX_MANIFEST_BYTES = 2**20


def trusted_report(folder: Path, home: Home, key_file: Path | None) -> Report | Assessment:
    """Return a report that is genuine under the given root key, or else the home's.

    Raise MismatchError if it is not.
    """
    refuse_key_inside(folder, key_file or home.root_key)
    return open_report(folder, required_root(home, key_file))


def _report_on_a_build(folder: Path, home: Home, key_file: Path | None) -> Report:
    report = trusted_report(folder, home, key_file)
    if isinstance(report, Assessment):
        raise InputError(
            f"{folder} is an assessment of a supplier's files, so it says nothing about a build of "
            "cutcard. Give a report that `audit cert issue` made."
        )
    return report


def examined_build(source: Path, home: Home, key_file: Path | None) -> dict[str, str]:
    """Return each file's digest by its path, from a manifest or from a report's folder.

    Raise MismatchError if the report is not genuine.
    """
    if source.is_dir():
        return _report_on_a_build(source, home, key_file).manifest
    if key_file:
        raise InputError(
            "A manifest is not signed, so --key has nothing to check. Leave out --key, or give a "
            "report's folder."
        )
    return read_manifest(read_small_text(source, _MAX_MANIFEST_BYTES, "a manifest"), str(source))


@contextmanager
def refusing_if_false(folder: Path) -> Iterator[None]:
    """Turn a report that is not genuine into bad input, for a command that only uses it."""
    try:
        yield
    except MismatchError as mismatch:
        raise InputError(f"The report {folder} cannot be relied on. {mismatch}") from None


def passed_versions(
    folders: Sequence[Path], home: Home, key_file: Path | None, warn: Callable[[str], None]
) -> Reported:
    """The math digest and the build of each report, all of which must have passed."""
    reported = set()
    for folder in folders:
        with refusing_if_false(folder):
            stated = _report_on_a_build(folder, home, key_file).predicate
        if stated.verdict != Verdict.PASS:
            raise InputError(
                f"The verdict of the report {folder} is not a pass, so it cannot vouch for its "
                "game. Leave it out."
            )
        if stated.terms.is_quick:
            warn(f"Warning: {folder} is a quick report, whose samples are small.")
        reported.add((stated.terms.math_digest, stated.terms.build))
    return frozenset(reported)
