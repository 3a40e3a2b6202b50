"""`pitbook verify`, `report`, `ledger` and `export`, which read a casino's records."""

import json
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from office.cli.common import (
    Stop,
    home_option,
    no_casino,
    open_casino,
    open_for_reading,
    printable,
    progress,
    replacing,
)

if TYPE_CHECKING:
    from casino.records.verification import Verdict

anchor_option = click.option(
    "--anchor", metavar="N:HASH", help="Also hold the journal against an anchor from a report."
)
KINDS = ("pdf", "xlsx", "csv", "json")
DAY = click.DateTime(["%Y-%m-%d"])
since_option = click.option(
    "--from", "since", required=True, type=DAY, metavar="YYYY-MM-DD", help="The first gaming day."
)
until_option = click.option(
    "--to", "until", required=True, type=DAY, metavar="YYYY-MM-DD", help="The last gaming day."
)


@click.command()
@anchor_option
@click.option("--json", "as_json", is_flag=True, help="Print the verdict as JSON.")
@home_option
def verify(anchor: str | None, as_json: bool) -> None:
    """Check the journal, and every record against it."""
    from django.db import DatabaseError

    from casino import startup

    open_for_reading()
    startup.require_migrated()
    from casino.records import verification

    try:
        verdict = verification.verify(anchor)
    except DatabaseError as error:
        verdict = verification.Verdict("", 0, 0, [f"Part of the database cannot be read: {error}"])
    if verdict.ok and not verdict.entries:
        raise no_casino()
    if as_json:
        click.echo(json.dumps({"ok": verdict.ok, **asdict(verdict)}))
    else:
        click.echo(describe_verdict(verdict, anchor))
    if not verdict.ok:
        raise SystemExit(1)


def describe_verdict(verdict: "Verdict", anchor: str | None) -> str:
    from casino.records.verification import MAX_FINDINGS

    if verdict.ok:
        held = ", and the anchor holds" if anchor else ""
        matched = f"All {verdict.records:,} records match the journal's {verdict.entries:,} entries{held}."
        return f"{matched}\nAnchor: {verdict.anchor}"
    more = " or more" if len(verdict.findings) == MAX_FINDINGS else ""
    total = f"The records do NOT verify. Findings: {len(verdict.findings)}{more}."
    return "\n".join([*map(printable, verdict.findings), total])


@click.command()
@click.option(
    "--day", type=DAY, metavar="YYYY-MM-DD", help="The gaming day. Default: the last day signed off."
)
@click.option("--shift", metavar="NAME", help="One shift of that day.")
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, readable=False, writable=True, path_type=Path),
    help="Where to write it: a .pdf, .xlsx, .csv or .json file.",
)
@click.option("--edition", type=click.Choice(["managers"]), help="Add the annex of payout errors.")
@home_option
def report(day: datetime | None, shift: str | None, out: Path, edition: str | None) -> None:
    """Write a day's or a shift's report."""
    kind = out.suffix.lower().removeprefix(".")
    if kind not in KINDS:
        raise Stop(f"The name after --out must end in .pdf, .xlsx, .csv or .json, and {out.name} does not.")
    open_casino()
    from office.reports.exports import files
    from office.reports.queries import days, reports

    found = days.find_day(day.date() if day else None)
    part = days.find_shift(found, shift)
    annex = reports.annex_of(found, part) if edition else None
    content = files.export(found, shift=part, kind=kind, annex=annex)
    with replacing(out, option="--out") as path:
        path.write_bytes(content)
    progress(f"Wrote the report of {part or found} to {out}.")


@click.command()
@since_option
@until_option
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, readable=False, writable=True, path_type=Path),
    help="Where to write it: a .csv or .beancount file.",
)
@home_option
def ledger(since: datetime, until: datetime, out: Path) -> None:
    """Write the books of a period, for an accountant."""
    kind = out.suffix.lower().removeprefix(".")
    if kind not in ("csv", "beancount"):
        raise Stop(f"The name after --out must end in .csv or .beancount, and {out.name} does not.")
    open_casino()
    from floats.ledger.exports import write_ledger

    with replacing(out, option="--out") as path, path.open("w", encoding="utf-8", newline="") as file:
        write_ledger(file, kind=kind, since=since.date(), until=until.date())
    progress(f"Wrote the books from {since.date()} to {until.date()} to {out}.")


@click.command()
@since_option
@until_option
@click.argument("file", type=click.Path(dir_okay=False, readable=False, path_type=Path))
@click.option(
    "--with-closed-registers",
    "with_closed",
    is_flag=True,
    help="Export even if the period holds cases or reports of suspicious activity.",
)
@home_option
def export(since: datetime, until: datetime, file: Path, with_closed: bool) -> None:
    """Write a period's journal, reports and spreadsheets to a new ZIP FILE, for an auditor."""
    from casino import startup

    open_for_reading()
    startup.require_migrated()
    from casino.backup import exports

    done = exports.export(file, since.date(), until.date(), with_closed=with_closed)
    if done.findings:
        click.echo("\n".join(map(printable, done.findings)))
        click.echo(f"{file} was written, but it does NOT verify. See what is wrong: pitbook verify")
        raise SystemExit(1)
    click.echo("\n".join([f"Exported to {file}.", *done.shown[:2], f"Anchor: {done.anchor}"]))
    if done.unarchived:
        progress(
            f"Finished reports with no archived PDF yet: {done.unarchived}. "
            "Export again once the background worker has caught up."
        )
    progress("It holds seal numbers, blind counts and surveillance's log. Keep it from the pit's staff.")
