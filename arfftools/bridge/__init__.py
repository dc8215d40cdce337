"""Weka, run in a worker process."""
