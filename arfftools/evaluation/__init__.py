"""Folds, metrics, significance and agreement between engines."""
