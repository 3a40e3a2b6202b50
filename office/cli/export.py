from datetime import datetime
from pathlib import Path

import click

from casino import startup
from office.cli import basics
from office.cli.basics import printable
from office.cli.verify import open_for_reading

DAY = click.DateTime(["%Y-%m-%d"])


@click.command()
@click.option("--from", "since", required=True, type=DAY, metavar="YYYY-MM-DD", help="The first gaming day.")
@click.option("--to", "until", required=True, type=DAY, metavar="YYYY-MM-DD", help="The last gaming day.")
@click.argument("file", type=click.Path(dir_okay=False, readable=False, path_type=Path))
@basics.home_option
def export(since: datetime, until: datetime, file: Path) -> None:
    """Write a period's journal, reports and spreadsheets to a new ZIP FILE, for an auditor."""
    open_for_reading()
    startup.require_migrated()
    from casino.backup import exports

    done = exports.export(file, since.date(), until.date())
    if done.findings:
        click.echo("\n".join(map(printable, done.findings)))
        click.echo(f"{file} was written, but it does NOT verify. See what is wrong: pitbook verify")
        raise SystemExit(1)
    click.echo("\n".join([f"Exported to {file}.", *done.shown[:2], f"Anchor: {done.anchor}"]))
    if done.unarchived:
        basics.progress(
            f"Finished reports with no archived PDF yet: {done.unarchived}. "
            "Export again once the background worker has caught up."
        )
    basics.progress(
        "It holds seal numbers, blind counts and surveillance's log. Keep it from the pit's staff."
    )
