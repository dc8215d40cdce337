"""Splitting, merging, comparing and summarising tables, whatever format they came from."""
