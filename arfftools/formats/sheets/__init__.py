"""Grids of text cells, from CSV or Excel: finding the table in one, and giving its columns types."""
