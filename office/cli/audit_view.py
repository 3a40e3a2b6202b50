"""An audit for people: its progress, a table of rows, and the summary."""

import sys
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Self

from rich import box
from rich.console import Console
from rich.progress import Progress
from rich.table import Column, Table
from rich.text import Text

from casino.rounds import Audit, Row, Rules, Verdict
from casino.rules import money
from office.cli.basics import printable, progress

MOST_LISTED = 500
_PIPED_WIDTH = 160
_MOST_NOTES = 3
_LONG_LOG = 50_000
_STYLES = {
    Verdict.OVERPAID: "red",
    Verdict.UNDERPAID: "red",
    Verdict.IRREGULAR: "yellow",
    Verdict.UNREADABLE: "magenta",
}


class Bar:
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


def first(rows: Iterator[Row], most: int) -> list[Row]:
    """The rest are still read, for the summary."""
    kept = list(islice(rows, most))
    deque(rows, maxlen=0)
    return kept


def console() -> Console:
    # A terminal or file that cannot hold a letter gets a question mark for it.
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")
    width = None if sys.stdout.isatty() else _PIPED_WIDTH
    return Console(width=width, markup=False, emoji=False, highlight=False)


def show(log: Audit, rules: Rules, rows: Sequence[Row], *, every_row: bool) -> None:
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
