"""The best method: boosted trees that see each pixel's surroundings and the photo's faces."""
