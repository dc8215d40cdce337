"""Workbooks, read with python-calamine and written with XlsxWriter."""
