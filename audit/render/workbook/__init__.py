"""Workbooks that calculate.

formulas    arithmetic that is both computed exactly and spelt as a spreadsheet's formula
model       named sheets, whose cells may be inputs and formulas
layout      each sheet as rows, with its name, widths and frozen heading
xlsx        the file
"""
