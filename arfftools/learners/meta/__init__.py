"""Classifiers that hold other classifiers."""
