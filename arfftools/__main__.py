"""`python -m arfftools`."""

from arfftools.cli.app import main

main()
