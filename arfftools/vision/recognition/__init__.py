"""Recognising, verifying, finding and morphing faces."""
