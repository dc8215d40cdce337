"""CSV and its relatives with other separators. polars parses and writes them."""
