"""Bayesian classifiers, with Weka's estimators."""
