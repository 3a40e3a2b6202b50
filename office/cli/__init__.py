"""The `pitbook` command.

Every run imports every command's module, and Django starts only once a command knows its home. So a command
imports inside its function whatever needs Django or is slow to load, such as `server` and `second_copy`.
"""

import os
import sys
from functools import partial
from typing import Any

import click

from casino.home import OWNER_ONLY
from casino.refusals import Refused
from office.cli import audit, backups, odds, records, rota, serve, witness
from office.cli.common import Stop, home_option

INTERRUPTED = 130


def _database_errors() -> tuple[type[Exception], ...]:
    """None unless Django is loaded, which this must not cause."""
    db = sys.modules.get("django.db")
    return (db.DatabaseError, db.InterfaceError) if db else ()


class Commands(click.Group):
    """Ends a command that is refused or interrupted with the documented exit status."""

    def invoke(self, ctx: click.Context) -> Any:
        ctx.call_on_close(partial(os.umask, os.umask(OWNER_ONLY)))
        try:
            return super().invoke(ctx)
        except Refused as refusal:
            raise Stop(refusal.message) from refusal
        except _database_errors() as error:
            raise Stop(f"The database cannot be used: {str(error).strip()}") from error
        except KeyboardInterrupt:
            # Click would exit with 1, which here means findings.
            ctx.exit(INTERRUPTED)


@click.group(
    cls=Commands,
    commands=[
        *(serve.serve, serve.demo, serve.trust, serve.manage),
        *(records.verify, records.report, records.ledger, records.export),
        *(backups.backup, backups.restore, backups.recovery_key, backups.restore_pepper, backups.new_pepper),
        *(audit.audit, odds.edge, odds.wheel, rota.rota, witness.witness),
    ],
)
@home_option
@click.version_option(package_name="pitbook")
def main() -> None:
    """A back office for a casino's table games.

    Exit status: 0 all is well, 1 there are findings, 2 the input was refused.
    """
