"""Detect, recognise, verify and morph faces."""
