from pathlib import Path

import click

from casino.cli import shared
from casino.cli.verify import open_for_reading


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, readable=False, path_type=Path))
@shared.home_option
def backup(file: Path) -> None:
    """Write everything but the secrets to a new FILE, even while serving."""
    open_for_reading()
    from casino.backup import taking

    if not taking.holds_casino():
        raise shared.no_casino()
    taken = taking.take(file)
    click.echo(f"Backed up {taken.rows:,} rows to {file} ({taken.size:,} bytes).")
    click.echo(f"Anchor: {taken.anchor}")
    shared.progress(
        "The secrets are not in it. Keep a copy of the PIN pepper apart, or staff must choose new PINs."
    )
