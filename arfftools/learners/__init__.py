"""Classifiers and clusterers, by Weka's names, on any engine."""
