"""Sums as Weka forms them."""

from arfftools_native.arrays import Floats


def in_order(terms: Floats) -> float:
    """A sum from left to right, so that what ties in Weka ties here. NumPy's own adds in pairs."""
    return float(terms.cumsum()[-1])
