"""Weka-named filters: fit on training data, apply to any."""
