"""A document as HTML: a file that stands alone, or a fragment for a page with `page.css`."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from functools import cache
from hashlib import sha256
from importlib.resources import files

from markupsafe import Markup

from audit.render.layout import (
    ColumnKind,
    Placed,
    around_contents,
    column_kinds,
    least_characters,
    outline,
    split_codes,
)
from audit.render.model import (
    Block,
    Bullets,
    Cell,
    Document,
    Facts,
    Logo,
    Marked,
    Picture,
    Section,
    Table,
    printable,
    text_of,
)
from audit.render.pictures import picture_alt, picture_svg

# A table with more characters than this to a row is printed in smaller type.
_CROWDING = {"wider": 118, "wide": 88}
_FILE = Markup("""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{stylesheet}</style>
</head>
<body>
{main}
</body>
</html>
""")


@cache
def stylesheet() -> str:
    """The text of `page.css`."""
    return files("audit.render").joinpath("page.css").read_text(encoding="utf-8")


def document_policy() -> str:
    """The Content-Security-Policy of `document_html`: only its own stylesheet and pictures."""
    digest = b64encode(sha256(stylesheet().encode()).digest()).decode()
    return (
        f"default-src 'none'; style-src 'sha256-{digest}'; img-src data:; "
        "base-uri 'none'; form-action 'none'"
    )


def document_html(document: Document) -> str:
    """The document as one HTML file that runs no script and loads nothing."""
    front, body = around_contents(document)
    parts = [
        _head(document),
        *(_section(each, 2, each.anchor) for each in front),
        _contents(body) if document.has_contents else "",
        *(_section(each, 2, each.anchor) for each in body),
    ]
    return str(
        _FILE.format(
            policy=document_policy(),
            title=printable(document.title),
            stylesheet=Markup(stylesheet()),
            main=_tag("main", _lines(parts), class_="report"),
        )
    )


def sections_html(sections: Sequence[Section], heading_level: int = 2) -> Markup:
    """The sections as a fragment of HTML. It has no IDs, so a page may hold several."""
    return _lines(_section(each, heading_level) for each in outline(sections))


def _head(document: Document) -> Markup:
    parts = [
        _logo(document.logo) if document.logo else "",
        document.reference and _tag("p", printable(document.reference), class_="reference"),
        _tag("h1", printable(document.title)),
        document.subtitle and _tag("p", printable(document.subtitle), class_="subtitle"),
    ]
    return _tag("header", _lines(parts), class_="report-head")


def _logo(logo: Logo) -> Markup:
    tag = Markup('<img class="logo" src="data:image/png;base64,{}" alt="The issuer\'s logo">')
    return tag.format(b64encode(logo.png).decode())


def _contents(sections: Sequence[Placed]) -> Markup:
    groups: list[list[Placed]] = []
    for each in sections:
        if each.section.title and each.depth and groups:
            groups[-1].append(each)
        elif each.section.title:
            groups.append([each])

    def entry(placed: Placed, *under: Placed) -> Markup:
        link = _tag("a", _heading_text(placed), href=f"#{placed.anchor}")
        return _tag("li", link + (_tag("ol", _lines(map(entry, under))) if under else ""))

    entries = _tag("ol", _lines(entry(*group) for group in groups))
    return _tag("nav", _tag("h2", "Contents") + entries, class_="contents", aria_label="Contents")


def _section(placed: Placed, level: int, anchor: str = "") -> Markup:
    section = placed.section
    heading = section.title and _tag(f"h{min(level + placed.depth, 6)}", _heading_text(placed))
    blocks = (_block(block, section.title) for block in section.blocks)
    classes = "section" + " part" * section.is_part + " starts-page" * section.starts_page
    return _tag("section", _lines([heading, *blocks]), class_=classes, id=anchor)


def _heading_text(placed: Placed) -> Markup:
    number = _tag("span", placed.number, class_="part-number") + " " if placed.number else Markup()
    return number + printable(placed.section.title)


def _block(block: Block, section_title: str) -> Markup:
    if isinstance(block, Table):
        return _scrolling(_table(block), f"Table: {section_title}" if section_title else "Table")
    if isinstance(block, Picture):
        figure = _tag("figure", _image(block), class_="picture")
        note = block.note and _block(Marked(block.note, "faint"), section_title)
        return _scrolling(figure, f"Picture: {block.title}") + note
    if isinstance(block, Facts):
        pairs = (
            _tag("dt", _text(label)) + _tag("dd", _text(value), class_=_tone(value))
            for label, value in block.pairs
        )
        return _tag("dl", _lines(pairs), class_="facts")
    if isinstance(block, Bullets):
        return _tag("ul", _lines(_tag("li", _text(item)) for item in block.items), class_="bullets")
    if isinstance(block, Marked):
        kind = "note" if block.tone == "faint" else "banner"
        return _tag("p", _text(block), class_=f"{kind} {_tone(block)}")
    return _tag("p", _text(block))


def _image(picture: Picture) -> Markup:
    """The picture as an image, where its inline styles are beyond the page's security policy."""
    data = b64encode(picture_svg(picture).encode()).decode()
    tag = Markup('<img src="data:image/svg+xml;base64,{}" alt="{}">')
    return tag.format(data, picture_alt(picture))


def _scrolling(content: Markup, name: str) -> Markup:
    """The content in a box that scrolls sideways, and takes the focus for a keyboard's sake."""
    name = printable(name)
    return _tag("div", content, class_="scroll", role="group", aria_label=name, tabindex="0")


def _table(table: Table) -> Markup:
    kinds = column_kinds(table)
    headings = (
        _tag("th" if heading else "td", _text(heading), class_=kind, scope=heading and "col")
        for heading, kind in zip(table.columns, kinds, strict=True)
    )
    parts = [
        _tag("thead", _tag("tr", Markup().join(headings))) if any(table.columns) else "",
        _tag("tbody", _lines(_row(row, kinds) for row in table.rows)),
        _tag("tfoot", _row(table.total, kinds)) if table.total else "",
    ]
    width = least_characters(table)
    crowding = next((name for name, most in _CROWDING.items() if width > most), "")
    classes = f"table {'moves' if 'move' in kinds else crowding}".strip()
    return _tag("table", _lines(parts), class_=classes)


def _row(cells: Sequence[Cell], kinds: Sequence[ColumnKind]) -> Markup:
    written = (
        _tag("td", _text(cell), class_=f"{kind} {_tone(cell)}".strip())
        for cell, kind in zip(cells, kinds, strict=True)
    )
    return _tag("tr", Markup().join(written))


def _tone(cell: Cell) -> str:
    return f"tone-{cell.tone}" if isinstance(cell, Marked) else ""


def _text(cell: Cell) -> Markup:
    pieces = enumerate(split_codes(printable(text_of(cell))))
    return Markup().join(_tag("code", piece) if index % 2 else piece for index, piece in pieces)


def _tag(name: str, content: str, /, **attributes: str) -> Markup:
    """An element, in which whatever is not Markup is escaped. Empty attributes are left out."""
    written = Markup().join(
        Markup(' {}="{}"').format(key.rstrip("_").replace("_", "-"), value)
        for key, value in attributes.items()
        if value
    )
    return Markup("<{0}{1}>{2}</{0}>").format(name, written, content)


def _lines(parts: Iterable[str]) -> Markup:
    return Markup("\n").join(part for part in parts if part)
