"""CSV and its relatives with other separators. polars and Python's csv module parse them."""
