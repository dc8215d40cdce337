"""Linear models, kernel machines and networks."""
