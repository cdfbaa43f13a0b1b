"""Results written to files: whole or not at all, and never over another file unless asked."""

import gzip
import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, cast

from audit.render.model import printable
from engine.errors import InputError
from engine.files import draft_of

if TYPE_CHECKING:
    from audit.render.model import Document
    from audit.render.spreadsheet import Row

FORMATS = (".html", ".pdf", ".csv", ".xlsx", ".json")


def check_destination(path: Path | None, force: bool, formats: Iterable[str] = FORMATS) -> None:
    """Raise InputError if the output cannot be written. Call it before any long work."""
    if path is None:
        return
    if formats and path.suffix.lower() not in formats:
        raise InputError(
            f"The format of {path} is not known from its name. End the name in one of "
            f"{', '.join(formats)}."
        )
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent} to write {path.name} in.")
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file.")
    if path.exists() and not force:
        raise InputError(
            f"{path} already exists. Choose another name, or add --force to replace the file."
        )


@contextmanager
def new_file(path: Path) -> Iterator[BinaryIO]:
    """A file to write, which appears at `path` once it is whole: compressed, if named *.gz."""
    with draft_of(path) as draft, draft.open("wb") as file:
        if path.suffix.lower() == ".gz":
            with gzip.GzipFile("", "wb", compresslevel=3, fileobj=file, mtime=0) as packed:
                yield cast(BinaryIO, packed)
        else:
            yield cast(BinaryIO, file)


def export(
    path: Path,
    document: "Document",
    json_value: Callable[[], object],
    rows: Iterable["Row"] | None = None,
    workbook: Callable[[], bytes] | None = None,
) -> None:
    """The name's ending picks the format.

    A spreadsheet holds `rows`, or else the document, unless the result has a `workbook` of its own.
    """
    from audit.render.spreadsheet import rows_of_document, write_csv, write_xlsx

    rows = rows_of_document(document) if rows is None else rows
    with new_file(path) as file:
        match path.suffix.lower():
            case ".html":
                from audit.render.html import document_html

                file.write(document_html(document).encode())
            case ".pdf":
                from audit.render.pdf import document_pdf

                file.write(document_pdf(document))
            case ".csv":
                write_csv(rows, file)
            case ".txt":
                write_csv(rows, file, delimiter="\t")
            case ".xlsx" if workbook:
                file.write(workbook())
            case ".xlsx":
                write_xlsx(rows, file)
            case _:
                file.write(json.dumps(json_value(), indent=2, allow_nan=False).encode() + b"\n")
    print(f"Wrote {printable(str(path))}", file=sys.stderr)
