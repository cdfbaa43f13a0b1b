"""Files that Windows, macOS and office programs leave in a folder that someone has opened.

They are unsigned, yet they do not make a report false. So that none can pass for a page of the
report, each must have a name that only such a program gives. If the name ends like a document's,
it must also belong to a signed file, and the file must be as small as the real thing.
"""

import re
from collections.abc import Collection
from pathlib import Path

_FOLDER_SETTINGS = {".ds_store", "thumbs.db", "desktop.ini"}
_LOCK = re.compile(r"~\$(?P<excel>.+\.xlsx)|\.~lock\.(?P<libreoffice>.+)#")
_MOST_LOCK_BYTES = 1024
_APPLE_DOUBLE = b"\x00\x05\x16\x07"  # starts a "._NAME" file, which holds NAME's attributes
_MOST_APPLE_DOUBLE_BYTES = 4096


def system_files_at(path: Path, signed: Collection[str]) -> list[Path]:
    """Return the system files that a file or a folder consists of, or [] if it holds anything else.

    Links are never followed, and a folder that is empty or cannot be read is something else.
    """
    found, waiting = [], [path]
    try:
        while waiting:
            each = waiting.pop()
            if each.is_symlink():
                return []
            if each.is_dir() and (inside := list(each.iterdir())):
                waiting += inside
            elif each.is_file() and _is_system_file(each, signed):
                found.append(each)
            else:
                return []
    except OSError:
        return []
    return found


def _is_system_file(file: Path, signed: Collection[str]) -> bool:
    name, size = file.name, file.stat().st_size
    if lock := _LOCK.fullmatch(name):
        return (lock["excel"] or lock["libreoffice"]) in signed and size <= _MOST_LOCK_BYTES
    if name.startswith("._"):
        owner = name.removeprefix("._")
        return (
            (owner in signed or owner.lower() in _FOLDER_SETTINGS)
            and size <= _MOST_APPLE_DOUBLE_BYTES
            and file.read_bytes().startswith(_APPLE_DOUBLE)
        )
    return name.lower() in _FOLDER_SETTINGS
