import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import click

from casino import startup
from office.cli import basics, shared
from office.cli.basics import Stop

KINDS = ("pdf", "xlsx", "csv", "json")


@click.command()
@click.option(
    "--day",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="YYYY-MM-DD",
    help="The gaming day. Default: the last day signed off.",
)
@click.option("--shift", metavar="NAME", help="One shift of that day.")
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, readable=False, writable=True, path_type=Path),
    help="Where to write it: a .pdf, .xlsx, .csv or .json file.",
)
@click.option("--edition", type=click.Choice(["managers"]), help="Add the annex of payout errors.")
@basics.home_option
def report(day: datetime | None, shift: str | None, out: Path, edition: str | None) -> None:
    """Write a day's or a shift's report."""
    kind = out.suffix.lower().removeprefix(".")
    if kind not in KINDS:
        raise Stop(f"The name after --out must end in .pdf, .xlsx, .csv or .json, and {out.name} does not.")
    shared.require_database_file()
    startup.start_django()
    startup.require_migrated()
    from casino.house.models import House

    if House.find() is None:
        raise shared.no_casino()
    queries = shared.by_name("office.reports.queries.days")
    found = queries.find_day(day.date() if day else None)
    part = queries.find_shift(found, shift)
    annex = shared.by_name("office.reports.queries.reports").annex_of(found, part) if edition else None
    _write(
        out, shared.by_name("office.reports.exports.files").export(found, shift=part, kind=kind, annex=annex)
    )
    basics.progress(f"Wrote the report of {part or found} to {out}.")


def _write(out: Path, content: bytes) -> None:
    """Whole or not at all: half a spreadsheet would pass for a quiet day."""
    unfinished = out.with_name(f".pitbook-{os.getpid()}.part")
    try:
        unfinished.write_bytes(content)
        unfinished.replace(out)
    except OSError as error:
        with suppress(OSError):
            unfinished.unlink()
        raise Stop(f"{out} cannot be written: {error.strerror}. Name another file with --out.") from error
