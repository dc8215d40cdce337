"""Weka's RandomTree, REPTree, DecisionStump and M5P, grown on columns that are ranked once."""
