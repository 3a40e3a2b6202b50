"""`pitbook audit`, with its progress bar and its report for people."""

import json
import shutil
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import Self

import click
from rich import box
from rich.console import Console
from rich.progress import Progress
from rich.table import Column, Table
from rich.text import Text

from casino.rounds import Audit, FindingsFile, Row, Rules, Verdict
from casino.rules import money
from casino.rules.settlement import Conditions, Limits
from casino.tabular import Choices, Importer
from office.cli.common import Stop, console, home_option, printable, progress, replacing
from office.cli.inputs import (
    GAME_HELP,
    advise,
    choose_game,
    opened,
    preview_option,
    show_preview,
    with_choices,
)

MOST_LISTED = 500
_MOST_NOTES = 3
_LONG_LOG = 50_000
_STYLES = {
    Verdict.OVERPAID: "red",
    Verdict.UNDERPAID: "red",
    Verdict.IRREGULAR: "yellow",
    Verdict.UNREADABLE: "magenta",
}


class ProgressBar:
    """On standard error: a bar in a terminal, and elsewhere a line for each tenth of a long log."""

    def __init__(self) -> None:
        self.bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
        self.task = self.bar.add_task("Auditing", total=None)
        self.in_terminal = sys.stderr.isatty()
        self.tenths = 0

    def __enter__(self) -> Self:
        if self.in_terminal:
            self.bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        if self.bar.live.is_started:
            self.bar.stop()

    def show(self, done: int, total: int) -> None:
        if self.in_terminal:
            self.bar.update(self.task, completed=done, total=total)
        elif total >= _LONG_LOG and 10 * done // total > self.tenths:
            self.tenths = 10 * done // total
            progress(f"Audited {done:,} of {total:,} lines.")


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
        bar = stack.enter_context(ProgressBar())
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
            listed = _first_rows(rows, 0 if summary else MOST_LISTED)
            bar.stop()
            _print_report(log, rules, listed, every_row=every_row)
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
    if out.suffix.lower() != ".csv":
        raise Stop(f"The name after --findings must end in .csv, and {out.name} does not.")
    if log != "-" and out.exists() and out.samefile(log):
        raise Stop("--findings names the log itself. Name another file.")
    with replacing(out, option="--findings") as path, path.open("w", encoding="utf-8", newline="") as file:
        findings = FindingsFile(file)
        for row in rows:
            findings.add(row)
            yield row


def _print_json(log: Audit, rules: Rules, rows: Iterable[Row], bar: ProgressBar, *, with_rows: bool) -> None:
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


def _first_rows(rows: Iterator[Row], most: int) -> list[Row]:
    """The rest are still read, for the summary."""
    kept = list(islice(rows, most))
    deque(rows, maxlen=0)
    return kept


def _print_report(log: Audit, rules: Rules, rows: Sequence[Row], *, every_row: bool) -> None:
    out, summary, places = console(), log.summary, rules.conditions.decimals
    if rows:
        out.print(_table(rows, log), "")
        if more := (summary.rows if every_row else summary.findings) - len(rows):
            out.print(f"And {more:,} more. --findings writes every finding, and --json every row.\n")
    limits = rules.conditions.limits
    under = f"limits {limits.text(places)}" if limits else "no limits"
    if chips := rules.conditions.chips:
        under += f", chips of {'/'.join(map(rules.conditions.show, chips))}"
    bets = f"{summary.rows:,} bet{'s' * (summary.rows != 1)}"
    out.print(printable(f"{rules.game.title}, {under}: {bets}"), style="bold")
    totals = {Verdict.OVERPAID: summary.overpaid, Verdict.UNDERPAID: summary.underpaid}
    for verdict, count in summary.counts.items():
        if count:
            by = f" by {total:,.{places}f} in all" if (total := totals.get(verdict)) else ""
            out.print(f"{count:>10,} {verdict}{by}", style=_STYLES.get(verdict))
    if not summary.findings:
        out.print("No findings.")
    for note in log.notes:
        out.print(printable(note), soft_wrap=True)


def _table(rows: Sequence[Row], log: Audit) -> Table:
    table = Table(
        Column("Line", justify="right", no_wrap=True),
        Column("Verdict", no_wrap=True),
        Column("Bet", overflow="fold", max_width=36),
        Column(f"Due ({log.terms})", justify="right", no_wrap=True),
        Column("Recorded", justify="right", no_wrap=True),
        Column("Notes", overflow="fold"),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
    )
    for row in rows:
        amounts = (
            "" if minor is None else money.show(minor, row.decimals) for minor in (row.due, row.recorded)
        )
        verdict = Text(row.verdict.value, style=_STYLES.get(row.verdict, ""))
        table.add_row(str(row.line), verdict, Text(_bet(row)), *amounts, Text(_notes(row)))
    return table


def _notes(row: Row) -> str:
    more = len(row.notes) - _MOST_NOTES
    return printable(" ".join(row.notes[:_MOST_NOTES])) + (f" And {more} more." if more > 0 else "")


def _bet(row: Row) -> str:
    texts = {name: " ".join(text[:60].split()) or "?" for name, text in row.texts.items()}
    if not any(row.texts.values()):
        return ""
    if row.texts.get("cards") or "bet" not in texts:
        played = f"{texts['stake']} on {texts['cards']}, dealer {texts.get('dealer_cards', '?')}"
        also = {"sevens": "sevens ", "action": "", "bought": "bought "}
        more = (f", {word}{texts[name]}" for name, word in also.items() if row.texts.get(name))
        return printable(played + "".join(more))
    return printable(f"{texts['stake']} on {texts['bet']}, result {texts.get('result', '?')}")
