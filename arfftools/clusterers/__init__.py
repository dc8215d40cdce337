"""Clusterers, by Weka's names, on either engine."""
