"""Algorithms: arrays in, arrays out. No files, no Java, no Table."""
