"""Reports on recognising, verifying and finding faces."""
