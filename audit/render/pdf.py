"""A document as a PDF, whose bytes depend on the document and the releases of typst and matplotlib.

The template is given JSON and sets its strings as text, so nothing in them is ever run.
"""

import json
from collections.abc import Sequence
from importlib.resources import files

from audit.render import palette
from audit.render.layout import Placed, around_contents, column_kinds, split_codes
from audit.render.model import (
    Block,
    Bullets,
    Cell,
    Document,
    Facts,
    Marked,
    Picture,
    Table,
    printable,
    text_of,
)
from audit.render.pictures import picture_alt, picture_svg

_COLOURS = {
    "ink": palette.INK,
    "muted": palette.MUTED,
    "rule": palette.RULE,
    "hairline": palette.HAIRLINE,
    "accent": palette.ACCENT,
}


def document_pdf(document: Document) -> bytes:
    """The document as a PDF of A4 pages, with bookmarks."""
    import typst

    front, body = around_contents(document)
    data = {
        "title": printable(document.title),
        "subtitle": printable(document.subtitle),
        "reference": printable(document.reference),
        "logo": list(document.logo.png) if document.logo else None,
        "has_contents": document.has_contents,
        "front": [_section(each) for each in front],
        "body": [_section(each) for each in body],
        "colours": _COLOURS | dict[str, str](palette.TONE_COLOURS.items()),
    }
    return typst.compile(
        files("audit.render").joinpath("page.typ").read_bytes(),
        format="pdf",
        ignore_system_fonts=True,
        pdf_tags=False,  # a tag for every cell would make the file several times as large
        sys_inputs={"document": json.dumps(data)},
    )


def _section(placed: Placed) -> dict[str, object]:
    section = placed.section
    return {
        "title": printable(section.title),
        "depth": placed.depth,
        "is_part": section.is_part,
        "number": placed.number,
        "starts_page": section.starts_page,
        "blocks": [_block(block) for block in section.blocks],
    }


def _block(block: Block) -> dict[str, object]:
    if isinstance(block, Table):
        return {
            "kind": "table",
            "columns": column_kinds(block),
            "headings": _cells(block.columns) if any(block.columns) else None,
            "rows": [_cells(row) for row in block.rows],
            "total": _cells(block.total) if block.total else None,
        }
    if isinstance(block, Picture):
        return {
            "kind": "picture",
            "svg": picture_svg(block),
            "alt": picture_alt(block),
            "note": _cell(Marked(block.note, "faint")) if block.note else None,
        }
    if isinstance(block, Facts):
        return {"kind": "facts", "pairs": [_cells(pair) for pair in block.pairs]}
    if isinstance(block, Bullets):
        return {"kind": "bullets", "items": _cells(block.items)}
    return {"kind": "paragraph", "text": _cell(block)}


def _cells(cells: Sequence[Cell]) -> list[dict[str, object]]:
    return [_cell(cell) for cell in cells]


def _cell(cell: Cell) -> dict[str, object]:
    tone = cell.tone if isinstance(cell, Marked) else None
    return {"pieces": split_codes(printable(text_of(cell))), "tone": tone}
