"""Weka's statistics for predictions, and their text. Wrappers score their members with these too."""
