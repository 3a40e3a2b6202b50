"""`python -m office.cli`, the same as `pitbook`."""

from office.cli import main

main(prog_name="pitbook")
