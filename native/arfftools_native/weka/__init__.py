"""What Weka's answers rest on: Java's generator, Weka's sort, folds and tolerances."""
