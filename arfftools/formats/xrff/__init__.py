"""XRFF, Weka's XML form of ARFF."""

from arfftools.formats.xrff.read import read_xrff
from arfftools.formats.xrff.write import write_xrff

__all__ = ["read_xrff", "write_xrff"]
