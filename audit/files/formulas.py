"""Formulas that were never calculated, which calamine would give as blanks or zeros.

A spreadsheet program saves each formula's result beside it. A library that writes workbooks cannot
calculate, so it saves no result; or it saves 0, and asks for a full calculation on opening.
"""

import re
from collections.abc import Iterator
from string import digits
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

_WORKBOOK, _LINKS, _ODS_CONTENT = "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "content.xml"
_XLSX_FORMULA = re.compile(rb"[<:]f[\s>/]")


def uncalculated_cell(archive: ZipFile, sheet: str) -> str | None:
    """The place of a formula with no result in an XLSX or ODS sheet, such as "cell C2"."""
    parts = set(archive.namelist())
    if {_WORKBOOK, _LINKS} <= parts:
        return _in_xlsx(archive, sheet)
    return _in_ods(archive, sheet) if _ODS_CONTENT in parts else None


def _in_xlsx(archive: ZipFile, sheet: str) -> str | None:
    book = fromstring(archive.read(_WORKBOOK))
    part = _xlsx_part(archive, book, sheet)
    if not _XLSX_FORMULA.search(archive.read(part)):
        return None
    first_zeros: dict[str, str] = {}  # places, by column
    calculated: set[str] = set()
    for cell in _xlsx_formulas(archive, part):
        result, address = cell.findtext("{*}v"), cell.get("r", "")
        place, column = f"cell {address}" if address else "a cell", address.rstrip(digits)
        is_text = cell.get("t") in ("str", "inlineStr")  # whose result may well be empty
        if not (result or is_text):
            return place
        if result in ("0", "0.0"):
            first_zeros.setdefault(column, place)
        else:
            calculated.add(column)
    if not any(each.get("fullCalcOnLoad") in ("1", "true") for each in book.iter()):
        return None
    return next((place for column, place in first_zeros.items() if column not in calculated), None)


def _xlsx_part(archive: ZipFile, book: Element, sheet: str) -> str:
    link_ids = {each.get("name"): _attribute(each, "id") for each in book.iterfind(".//{*}sheet")}
    targets = {link.get("Id"): link.get("Target", "") for link in fromstring(archive.read(_LINKS))}
    path = "xl/" + targets[link_ids[sheet]].removeprefix("/").removeprefix("xl/")
    return {name.lower(): name for name in archive.namelist()}[path.lower()]


def _xlsx_formulas(archive: ZipFile, part: str) -> Iterator[Element]:
    for _event, element in iterparse(archive.open(part)):
        if element.tag.endswith("}row"):
            yield from element.iterfind("{*}c[{*}f]")
            element.clear()


def _in_ods(archive: ZipFile, sheet: str) -> str | None:
    if b":formula=" not in archive.read(_ODS_CONTENT):
        return None
    number, place = 1, None
    for _event, element in iterparse(archive.open(_ODS_CONTENT)):
        if element.tag.endswith("}table-row"):
            if place is None and any(map(_is_bare_ods_formula, element)):
                place = f"row {number}"
            number += int(_attribute(element, "number-rows-repeated") or 1)
            element.clear()
        elif element.tag.endswith("}table"):
            if _attribute(element, "name") == sheet:
                return place
            number, place = 1, None
    return None


def _is_bare_ods_formula(cell: Element) -> bool:
    has_result = len(cell) or any(key.endswith("value") for key in cell.attrib)
    return _attribute(cell, "formula") is not None and not has_result


def _attribute(element: Element, name: str) -> str | None:
    """The attribute of that name, in whichever namespace."""
    return next((value for key, value in element.items() if key.endswith("}" + name)), None)
