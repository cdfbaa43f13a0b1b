"""Small files, saved as users' programs save them."""

import xlsxwriter


def write_workbook(path, sheets, hidden=(), corner=(0, 0)):
    with xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            if name in hidden:
                sheet.hide()
            for number, row in enumerate(rows):
                sheet.write_row(corner[0] + number, corner[1], row)
    return path
