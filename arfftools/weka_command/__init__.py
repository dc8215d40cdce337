"""Weka's own command lines, unchanged: natively for the twins, and otherwise in Java."""
