"""The Report model and its renderers."""
