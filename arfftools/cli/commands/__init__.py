"""One module per command, and one package per group of commands."""
