"""Data sets by schemes by runs by folds, as Weka's Experimenter does it."""
