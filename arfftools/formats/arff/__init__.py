"""The ARFF format, as Weka reads it and as its users mean it."""
