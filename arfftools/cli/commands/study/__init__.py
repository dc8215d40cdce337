"""Run a whole experiment on images and write its report."""
