"""Pixels, gradients, windows and boxes."""
