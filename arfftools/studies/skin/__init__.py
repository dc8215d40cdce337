"""Reports on skin finding."""
