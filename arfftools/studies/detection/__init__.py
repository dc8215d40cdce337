"""Reports on detectors: one scored on labelled images, and a study of what makes one good."""
