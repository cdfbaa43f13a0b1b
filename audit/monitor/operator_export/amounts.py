"""A column of amounts, kept as written until `figures` has chosen the file's decimal mark."""

import numpy as np

from audit.files.amounts import AmountStyle, read_amount
from audit.monitor.operator_export.coding import Coded, Integers, Mask


class AmountColumn:
    """Every row's amount as written: "-€1,250.75" is the digits -125075, and a style."""

    def __init__(self, cells: Coded[str]) -> None:
        digits, codes = [], []
        styles: dict[AmountStyle, int] = {}
        for number, style in map(read_amount, cells.values):
            digits.append(number)
            codes.append(styles.setdefault(style, len(styles)))
        self.cells = cells
        self.digits: Integers = np.array(digits, np.int64)[cells.codes]
        self.styles = Coded(list(styles), np.array(codes, np.int32)[cells.codes])
        self.blanks: Mask = self.styles.each(lambda style: style.is_blank)
