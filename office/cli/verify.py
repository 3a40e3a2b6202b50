import json
from dataclasses import asdict
from typing import TYPE_CHECKING

import click
from django.db import DatabaseError, connection

from casino import startup
from office.cli import basics, shared
from office.cli.basics import printable

if TYPE_CHECKING:
    from casino.records.verification import Verdict

anchor_option = click.option(
    "--anchor", metavar="N:HASH", help="Also hold the journal against an anchor from a report."
)


@click.command()
@anchor_option
@click.option("--json", "as_json", is_flag=True, help="Print the verdict as JSON.")
@basics.home_option
def verify(anchor: str | None, as_json: bool) -> None:
    """Check the journal, and every record against it."""
    open_for_reading()
    startup.require_migrated()
    from casino.records import verification

    try:
        verdict = verification.verify(anchor)
    except DatabaseError as error:
        verdict = verification.Verdict("", 0, 0, [f"Part of the database cannot be read: {error}"])
    if verdict.ok and not verdict.entries:
        raise shared.no_casino()
    if as_json:
        click.echo(json.dumps({"ok": verdict.ok, **asdict(verdict)}))
    else:
        click.echo(describe(verdict, anchor))
    if not verdict.ok:
        raise SystemExit(1)


def describe(verdict: "Verdict", anchor: str | None) -> str:
    from casino.records.verification import MAX_FINDINGS

    if verdict.ok:
        held = ", and the anchor holds" if anchor else ""
        matched = f"All {verdict.records:,} records match the journal's {verdict.entries:,} entries{held}."
        return f"{matched}\nAnchor: {verdict.anchor}"
    more = " or more" if len(verdict.findings) == MAX_FINDINGS else ""
    total = f"The records do NOT verify. Findings: {len(verdict.findings)}{more}."
    return "\n".join([*map(printable, verdict.findings), total])


def open_for_reading() -> None:
    shared.require_database_file()
    shared.start_without_making_secrets()
    if connection.vendor == "sqlite":
        connection.settings_dict["OPTIONS"]["init_command"] = "PRAGMA query_only=ON"
