"""Finding objects, faces by default, with HOG and a sliding window."""
