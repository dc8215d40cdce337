"""Cells that people wrote, in CSV or a workbook, as typed columns. `read` takes them through these steps:
`sheet` finds the data rows, `survey` gathers the `traits` of each column's cells, `attributes` chooses the
types, `spelling` settles what the cells leave open, and `column_reader` gives the values.
"""
