"""Live Weka as the judge, for tests and benchmarks."""
