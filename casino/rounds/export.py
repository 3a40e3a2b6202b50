"""Findings as CSV, written as they are found."""

from collections.abc import Iterable
from typing import IO

from casino.rounds.verdicts import FINDINGS, Row
from casino.rules import money
from casino.tabular.writer import CsvWriter

_QUOTED = (
    *("table", "round", "time", "dealer", "player", "box", "bet", "stake"),
    *("result", "multipliers", "cards", "dealer_cards", "insurance", "date"),
    *("sevens", "action", "bought"),
)


class FindingsFile:
    """`file` is text, opened with `newline=""`."""

    def __init__(self, file: IO[str]) -> None:
        self.writer = CsvWriter(file)
        self.writer.add(("line", "verdict", "due", "recorded", "difference", "cell", "notes", *_QUOTED))

    def add(self, row: Row) -> None:
        if row.verdict in FINDINGS:
            minors = (row.due, row.recorded, row.difference)
            amounts = (None if minor is None else money.to_major(minor, row.decimals) for minor in minors)
            texts = (kept_as_text(name, row.texts.get(name, "")) or None for name in _QUOTED)
            notes = " ".join(row.notes) or None
            self.writer.add((row.line, row.verdict, *amounts, row.cell or None, notes, *texts))


def write_findings(rows: Iterable[Row], file: IO[str]) -> None:
    findings = FindingsFile(file)
    for row in rows:
        findings.add(row)


def kept_as_text(name: str, text: str) -> str:
    """Without the apostrophe, a spreadsheet makes a date of the split 5/8, 17.2 of 17,20 and 0 of 00."""
    at_risk = text[:1].isdigit() and (text == "00" or any(mark in text for mark in "/-,"))
    return f"'{text}" if at_risk and name in ("bet", "result") else text
