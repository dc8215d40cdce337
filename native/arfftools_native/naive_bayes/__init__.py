"""Naive Bayes with Weka's estimators: label counts, normal distributions and kernel densities."""
