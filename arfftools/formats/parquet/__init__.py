"""Parquet files. Ours carry the rest of the ARFF header as metadata, so that they lose nothing."""
