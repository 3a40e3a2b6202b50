from pathlib import Path

import click

from office.cli import basics, shared
from office.cli.verify import open_for_reading


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, readable=False, path_type=Path))
@basics.home_option
def backup(file: Path) -> None:
    """Write the casino to a new FILE, even while serving. Once the recovery key is kept, it is encrypted."""
    open_for_reading()
    from casino.backup import snapshot

    if not snapshot.holds_casino():
        raise shared.no_casino()
    taken = snapshot.take(file)
    click.echo(f"Backed up {taken.rows:,} rows to {file} ({taken.size:,} bytes).")
    click.echo(f"Anchor: {taken.anchor}")
    if not taken.is_encrypted:
        basics.progress(
            "It is NOT encrypted and lacks the PIN pepper, because no recovery key has been kept. "
            "Leave it on this machine, and run: pitbook recovery-key --out FILE"
        )
    elif not taken.has_pepper:
        basics.progress(
            "It is encrypted, but lacks the PIN pepper, because this machine does not have the casino's. "
            "Keep the earlier backups, which hold it."
        )
