"""The `pitbook` command. Django starts only once a command knows its home, so imports that need it wait."""

from typing import Any

import click
from django.db import DatabaseError, InterfaceError

from casino.cli.demo import demo
from casino.cli.manage import manage
from casino.cli.report import report
from casino.cli.serve import serve
from casino.cli.shared import Stop, home_option
from casino.cli.verify import verify
from casino.refusals import Refused

INTERRUPTED = 130


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refused as refusal:
            raise Stop(refusal.message) from refusal
        except (DatabaseError, InterfaceError) as error:
            raise Stop(f"The database cannot be used: {str(error).strip()}") from error
        except KeyboardInterrupt:
            # Click would exit with 1, which here means findings.
            ctx.exit(INTERRUPTED)


@click.group(cls=Commands, commands=[serve, demo, report, verify, manage])
@home_option
@click.version_option(package_name="pitbook")
def main() -> None:
    """A back office for a casino's table games.

    Exit status: 0 all is well, 1 there are findings, 2 the input was refused.
    """
