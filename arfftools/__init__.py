"""ARFF files, Weka's exact answers in native Python, and side-by-side reports."""

import lazy_loader

# The public names are listed in __init__.pyi and load on first use, so importing costs almost nothing.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
