"""Weka's statistics for a model's predictions, and their text. Wrappers score their members with these too."""
