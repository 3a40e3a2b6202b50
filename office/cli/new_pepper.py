import os
import secrets

import click
from django.conf import settings
from django.db import connection
from django.utils import timezone

from casino import startup
from casino.backup import home_secrets
from casino.home import PEPPER_FILE, PEPPER_VARIABLE
from office.cli import basics, shared
from office.cli.basics import Stop
from office.cli.serve import migrate


@click.command("new-pepper")
@basics.home_option
def new_pepper() -> None:
    """Start again with a new PIN pepper, when the old one is gone for good. Every PIN ends."""
    shared.require_database_file()
    shared.start_without_making_secrets()
    from casino.backup import pepper, snapshot

    if not snapshot.holds_casino():
        raise shared.no_casino()
    if pepper.fits():
        raise Stop("The PIN pepper is not lost: this machine has the casino's. Nothing was changed.")
    if shared.is_served(settings.HOME):
        raise Stop(
            f"{settings.HOME} is being served, by a server that still has the old pepper. If the recovery "
            "key is kept, its backups hold it: see `pitbook restore-pepper`. Or else stop it first. "
            "Nothing was changed."
        )
    if connection.vendor == "sqlite":
        migrate()
    startup.require_migrated()
    is_given = bool(os.environ.get(PEPPER_VARIABLE))
    made = {} if is_given else {PEPPER_FILE: secrets.token_urlsafe(48).encode()}
    with home_secrets.placed(settings.HOME, made, basics.progress):
        pepper.forget_old(now=timezone.now())
    where = f"{PEPPER_VARIABLE}. Give every machine the same" if is_given else settings.HOME / PEPPER_FILE
    click.echo(
        f"The new PIN pepper is in {where}.\n"
        "Staff sign in with their passwords and choose new PINs under My account. "
        "A manager lets those with no password choose one, under Set-up.\n"
        "A casino manager then keeps a new recovery key, and gives the second copy its password again. "
        "Keep the old key too, for the earlier backups."
    )
