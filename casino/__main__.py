"""`python -m casino`, the same as `pitbook`."""

from casino.cli import main

main(prog_name="pitbook")
