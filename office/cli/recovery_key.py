from pathlib import Path

import click
from django.utils import timezone

from casino import startup
from casino.refusals import Refused
from office.cli import basics, shared


@click.command("recovery-key")
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    metavar="FILE",
    help="A new file, best on a memory stick.",
)
@click.option("--new", is_flag=True, help="Replace the key, because it is lost or someone else has seen it.")
@basics.home_option
def recovery_key(out: Path, new: bool) -> None:
    """Write the key that opens this casino's backups, and count it as kept."""
    shared.require_database_file()
    startup.start_django()
    startup.require_migrated()
    from casino.backup import earlier, pepper
    from casino.house.models import House
    from office.recovery.operations import write_recovery_key

    if House.find() is None:
        raise shared.no_casino()
    pepper.require()
    key = write_recovery_key(out, anew=new, now=timezone.now())
    click.echo(f"Recovery key {key.name} is in {out}. Backups are encrypted, and open only with it.")
    click.echo("Keep it away from this machine and from the backups: in the safe, and at head office.")
    try:
        if count := earlier.encrypt_all():
            click.echo(f"Earlier automatic backups that are now encrypted to it: {count}.")
    except Refused as refusal:
        basics.progress(f"{refusal.message} The server will try again.")
