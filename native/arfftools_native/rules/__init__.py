"""Lists of rules: learning them, and applying them."""
