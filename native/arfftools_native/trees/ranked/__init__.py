"""Weka's RandomTree, REPTree and DecisionStump, grown on columns that are ranked once."""
