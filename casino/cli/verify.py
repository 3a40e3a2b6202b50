import json
import os
import secrets
from dataclasses import asdict

import click
from django.db import DatabaseError, connection

from casino.cli import shared
from casino.cli.basics import printable


@click.command()
@click.option("--anchor", metavar="N:HASH", help="Also hold the journal against an anchor from a report.")
@click.option("--json", "as_json", is_flag=True, help="Print the verdict as JSON.")
@shared.home_option
def verify(anchor: str | None, as_json: bool) -> None:
    """Check the journal, and every record against it."""
    _open_for_reading()
    from casino.records import verification

    try:
        verdict = verification.verify(anchor)
    except DatabaseError as error:
        verdict = verification.Verdict("", 0, 0, [f"Part of the database cannot be read: {error}"])
    if verdict.ok and not verdict.entries:
        raise shared.no_casino()
    if as_json:
        click.echo(json.dumps({"ok": verdict.ok, **asdict(verdict)}))
    elif verdict.ok:
        held = ", and the anchor holds" if anchor else ""
        click.echo(f"All {verdict.records:,} records match the journal's {verdict.entries:,} entries{held}.")
        click.echo(f"Anchor: {verdict.anchor}")
    else:
        click.echo("\n".join(map(printable, verdict.findings)))
        more = " or more" if len(verdict.findings) == verification.MAX_FINDINGS else ""
        click.echo(f"The records do NOT verify. Findings: {len(verdict.findings)}{more}.")
    if not verdict.ok:
        raise SystemExit(1)


def _open_for_reading() -> None:
    shared.require_database_file()
    # Verifying needs no secret, and these keep the settings from making any in an auditor's copy.
    os.environ["PITBOOK_SECRET_KEY"] = os.environ["PITBOOK_PIN_PEPPER"] = secrets.token_urlsafe()
    shared.start_django()
    if connection.vendor == "sqlite":
        connection.settings_dict["OPTIONS"]["init_command"] = "PRAGMA query_only=ON"
    shared.require_migrated()
