"""The native schemes beside live Weka on the public data. `python -m benchmarks.parity` writes the page."""
