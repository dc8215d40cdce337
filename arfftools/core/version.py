"""Versions, as constants: asking importlib.metadata would slow every start."""

VERSION = "0.2.0"
# The Weka inside python-weka-wrapper3, whose answers the native engine reproduces.
WEKA_VERSION = "3.9.7"
