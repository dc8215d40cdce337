"""Cells that people wrote, from CSV or a workbook, as typed columns.

`sheet` finds the data rows, with `layout` and `totals`. `survey` gathers the `traits` of each column's cells,
`spelling` settles what they leave open, `attributes` chooses the types, and `read` puts the table together.
"""
