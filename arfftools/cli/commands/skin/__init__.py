"""Find skin in photos."""
