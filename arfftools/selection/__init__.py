"""Ranking and choosing attributes."""
