import json
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryFile

import click

from casino.rounds import Audit, FindingsFile, Row, Rules
from casino.rules import money
from casino.rules.settlement import Conditions, Limits
from casino.tabular import Choices, Importer
from office.cli import audit_view
from office.cli.basics import Stop, home_option, printable
from office.cli.choices import advise, preview_option, show_preview, with_choices
from office.cli.games import GAME_HELP, choose_game, opened


@click.command()
@click.argument("file")
@click.option("--game", required=True, metavar="GAME", help=GAME_HELP)
@click.option("--limits", metavar="MIN-MAX", help="The table's limits, like 1-25. Default: none.")
@click.option("--decimals", type=click.IntRange(0, 4), default=2, show_default=True, help="The currency's.")
@click.option("--smallest-chip", metavar="AMOUNT", help="Payouts round down to it. Default: the minor unit.")
@click.option(
    "--chips",
    metavar="1/2.50/5",
    help="The table's chips. Payouts round down to the most that they can make.",
)
@with_choices
@preview_option
@click.option("--json", "as_json", is_flag=True, help="Print every row and the summary as JSON.")
@click.option("--summary", is_flag=True, help="Print the summary alone. Much quicker with --json.")
@click.option("--all", "every_row", is_flag=True, help="List correct rows as well as findings.")
@click.option(
    "--findings",
    type=click.Path(dir_okay=False, readable=False, writable=True, path_type=Path),
    metavar="FILE.csv",
    help="Also write every finding to this file.",
)
@home_option
def audit(
    *,
    file: str,
    game: str,
    limits: str | None,
    decimals: int,
    smallest_chip: str | None,
    chips: str | None,
    choices: Choices,
    preview: bool,
    as_json: bool,
    summary: bool,
    every_row: bool,
    findings: Path | None,
) -> None:
    """Hold a round log against the rules.

    FILE is CSV or a workbook with a row for each bet, or - for standard input.
    """
    rules = Rules(choose_game(game), _conditions(limits, smallest_chip, chips, decimals))
    with ExitStack() as stack:
        source = stack.enter_context(Importer(stack.enter_context(opened(file)), choices))
        if preview:
            show_preview(source.report, lambda: Audit(source, rules).preview(), as_json=as_json)
            return
        bar = stack.enter_context(audit_view.Bar())
        log = stack.enter_context(Audit(source, rules, progress=bar.show))
        every_row = not summary and (every_row or as_json or not log.has_recorded)
        rows = log.rows() if every_row else log.findings()
        if findings:
            rows = _also_written(rows, findings, file)
        if summary and not findings:
            log.summarise()
            rows = iter(())
        if as_json:
            _print_json(log, rules, rows, bar, with_rows=not summary)
        else:
            listed = audit_view.first(rows, 0 if summary else audit_view.MOST_LISTED)
            bar.stop()
            audit_view.show(log, rules, listed, every_row=every_row)
    advise(log.report)
    if log.summary.findings:
        raise SystemExit(1)


def _conditions(limits: str | None, smallest: str | None, chips: str | None, decimals: int) -> Conditions:
    with _option("--limits"):
        table = None if limits is None else Limits.parse(limits, decimals)
    with _option("--chips"):
        if chips and "," in chips:
            raise ValueError("Put / between the values, and no comma in them, like 1/2.50/5/1000.")
        values = [] if chips is None else [_chip(text, decimals) for text in chips.split("/")]
    with _option("--smallest-chip"):
        if smallest is not None:
            least = _chip(smallest, decimals)
            values = [least, *(value for value in values if value > least)]
    return Conditions(limits=table, chips=tuple(values), decimals=decimals)


def _chip(text: str, decimals: int) -> int:
    value = money.to_minor(money.read(text, decimals=decimals), decimals)
    if value < 1:
        raise ValueError("A chip is worth at least one minor unit.")
    return value


@contextmanager
def _option(name: str) -> Iterator[None]:
    try:
        yield
    except ValueError as fault:
        raise Stop(printable(f"{name}: {fault}")) from None


def _also_written(rows: Iterable[Row], out: Path, log: str) -> Iterator[Row]:
    """Whole or not at all: half a list of findings would pass for all of them."""
    if out.suffix.lower() != ".csv":
        raise Stop(f"The name after --findings must end in .csv, and {out.name} does not.")
    if log != "-" and out.exists() and out.samefile(log):
        raise Stop("--findings names the log itself. Name another file.")
    unfinished = out.with_name(f".pitbook-{os.getpid()}.part")
    try:
        with unfinished.open("w", encoding="utf-8", newline="") as file:
            findings = FindingsFile(file)
            for row in rows:
                findings.add(row)
                yield row
        unfinished.replace(out)
    except OSError as error:
        raise Stop(f"{out} cannot be written: {error.strerror}. Name another file.") from None
    finally:
        if os.path.exists(unfinished):  # noqa: PTH110
            unfinished.unlink()


def _print_json(
    log: Audit, rules: Rules, rows: Iterable[Row], bar: audit_view.Bar, *, with_rows: bool
) -> None:
    """Rows wait on disk, so that memory stays flat and a log refused midway prints nothing."""
    with TemporaryFile("w+", encoding="ascii") as waiting:
        for index, row in enumerate(rows):
            if with_rows:
                waiting.write(f"{',' if index else ''}\n{json.dumps(row.as_json())}")
        bar.stop()
        totals = {"overpaid": log.summary.overpaid, "underpaid": log.summary.underpaid}
        places = rules.conditions.decimals
        rest = {
            "summary": log.summary.as_json(),
            "totals": {
                name: None if total is None else f"{total:.{places}f}" for name, total in totals.items()
            },
            "game": rules.game.name,
            "terms": log.terms,
            "notes": log.notes,
            "file": log.report.as_json(),
        }
        sys.stdout.write("{")
        if with_rows:
            sys.stdout.write('"rows": [')
            waiting.seek(0)
            shutil.copyfileobj(waiting, sys.stdout)
            sys.stdout.write("\n], ")
        click.echo(json.dumps(rest).removeprefix("{"))
