"""The `pitbook` command. Django starts only once a command knows its home, so imports that need it wait."""

import os
import sys
from functools import partial
from importlib import import_module
from typing import Any

import click

from casino.home import OWNER_ONLY
from casino.refusals import Refused
from office.cli.basics import Stop, home_option

INTERRUPTED = 130
# Each is in the module of its name, which is imported only when it is asked for.
COMMANDS = (
    "audit",
    "backup",
    "demo",
    "edge",
    "export",
    "manage",
    "new-pepper",
    "recovery-key",
    "report",
    "restore",
    "restore-pepper",
    "rota",
    "serve",
    "trust",
    "verify",
    "wheel",
    "witness",
)


def _database_errors() -> tuple[type[Exception], ...]:
    db = sys.modules.get("django.db")
    return (db.DatabaseError, db.InterfaceError) if db else ()


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = cmd_name.replace("-", "_")
        return getattr(import_module(f"{__name__}.{name}"), name) if cmd_name in COMMANDS else None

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


@click.group(cls=Commands)
@home_option
@click.version_option(package_name="pitbook")
def main() -> None:
    """A back office for a casino's table games.

    Exit status: 0 all is well, 1 there are findings, 2 the input was refused.
    """
