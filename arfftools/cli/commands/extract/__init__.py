"""Turn images into ARFF files."""
