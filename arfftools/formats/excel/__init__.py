"""Workbooks, read with fastexcel and written with XlsxWriter."""
