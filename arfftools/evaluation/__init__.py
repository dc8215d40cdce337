"""Ways to test learners: protocols, comparisons between engines, and experiments."""
