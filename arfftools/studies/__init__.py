"""Whole experiments, each returning a Report."""
