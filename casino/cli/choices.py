"""The choices for reading a file, and the account of it, the same in every command that reads one."""

import json
from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from typing import Any

import click

from casino.cli.basics import Stop, printable
from casino.tabular import Choices, Report, Unusable
from casino.tabular.layouts import OPTIONS

_HELP = {
    "decimal_mark": "For amounts such as 1,250, which can be read in two ways.",
    "date_order": "For dates such as 03/04/2026.",
    "hidden_rows": "For a workbook that has some.",
    "sum_rows": "For rows that name nothing and equal the sum of their neighbours.",
}
encoding_option = click.option("--encoding", metavar="NAME", default="", help="A text file's, like cp1251.")
preview_option = click.option("--preview", is_flag=True, help="Only say how the file is read.")


def with_choices(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options, and gives the command all of them as `choices`."""

    @wraps(command)
    def gathered(**given: Any) -> None:
        chosen = {each.name: given.pop(each.name) for each in fields(Choices)}
        chosen |= {name: (chosen[name] or "").replace("-", "_") for name in OPTIONS}
        try:
            choices = Choices(**chosen)
        except Unusable as refusal:
            raise Stop(printable(str(refusal))) from None
        command(choices=choices, **given)

    options = [
        click.option("--sheet", metavar="NAME", default="", help="For a workbook with more than one."),
        encoding_option,
        click.option("--header-row", type=click.IntRange(0, 1_000), metavar="N", help="0 for none."),
        click.option(
            "--columns", "--column", multiple=True, metavar="NAME=HEADING", help="Or NAME=LETTER. Repeat it."
        ),
    ]
    for name, words in OPTIONS.items():
        kind = click.Choice([word.replace("_", "-") for word in words], case_sensitive=False)
        options.append(
            click.option(
                f"--{name.replace('_', '-')}", type=kind, metavar="|".join(kind.choices[:2]), help=_HELP[name]
            )
        )
    found: Callable[..., None] = gathered
    for option in reversed(options):
        found = option(found)
    return found


def show_preview(report: Report, read: Callable[[], object], *, as_json: bool) -> None:
    """Exits with 2 if the file would be refused."""
    try:
        read()
    finally:
        _show(report, as_json=as_json)


def _show(report: Report, *, as_json: bool) -> None:
    found = report.as_json()
    if as_json:
        click.echo(json.dumps({"file": found}))
        return
    how = {
        name: found[name]
        for name in (
            "sheets_read",
            "encoding",
            "separator",
            "decimal_mark",
            "date_order",
            "header_row",
            "currencies",
        )
    }
    lines = [
        f"{name.replace('_', ' ').capitalize()}: {json.dumps(value, ensure_ascii=False)}"
        for name, value in how.items()
        if value
    ]
    lines += [
        f"Column {each['letter']}, “{each['heading']}”: {each['name'] or 'left out'}"
        for each in report.columns
    ]
    lines += [
        ", ".join(f"{name} {value}" for name, value in row.items() if value != "") for row in found["rows"]
    ]
    lines += [f"Rows used: {report.used:,}. Refused: {report.refused:,}."]
    lines += [
        "Total: " + ", ".join(f"{n} {v}" for n, v in total.items() if v != "") for total in found["totals"]
    ]
    for line in (*lines, *report.remarks, *report.problems):
        click.echo(printable(line))
