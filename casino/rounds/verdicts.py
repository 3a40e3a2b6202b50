"""The rules that a row is judged by, its verdict, a log's summary, and findings as CSV."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from enum import StrEnum
from typing import IO, Any

from casino.rules import money
from casino.rules.games import Game
from casino.rules.settlement import Conditions, Settlement, Unreadable
from casino.tabular.writer import CsvWriter

_QUOTED = (
    *("table", "round", "time", "dealer", "player", "box", "bet", "stake"),
    *("result", "multipliers", "cards", "dealer_cards", "insurance", "date"),
    *("sevens", "action", "bought"),
)


class Verdict(StrEnum):
    CORRECT = "correct"
    OVERPAID = "overpaid"
    UNDERPAID = "underpaid"
    SETTLED = "settled"
    IRREGULAR = "irregular"
    UNREADABLE = "unreadable"


FINDINGS = frozenset(Verdict) - {Verdict.CORRECT, Verdict.SETTLED}


@dataclass(frozen=True, slots=True)
class Rules:
    """The game, limits, chips and decimals in force for a round."""

    game: Game
    conditions: Conditions = field(default_factory=Conditions)
    # The table's code, like USD. Where it is known, a round that the log gives in another is unreadable.
    currency: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Row:
    """Amounts are minor units, in the terms of the log's recorded column, and None where there is none."""

    line: int
    verdict: Verdict
    # What the row says in each column that a round log knows.
    texts: Mapping[str, str]
    stake: int = 0
    due: int | None = None
    recorded: int | None = None
    decimals: int = 2
    notes: tuple[str, ...] = ()
    # The mistake that would give exactly the recorded amount. It is among the notes too.
    slip: str = ""
    # The cell at fault in an unreadable row, as a spreadsheet names it.
    cell: str = ""
    game: str = ""
    time: datetime | None = None
    settlement: Settlement | None = None
    # Why an unreadable row is so. Its note says the same, after the name of its cell.
    fault: Unreadable | None = field(default=None, compare=False)

    @property
    def difference(self) -> int | None:
        """What the player got beyond what was due."""
        return None if self.due is None or self.recorded is None else self.recorded - self.due

    def as_json(self) -> dict[str, Any]:
        amounts = {"due": self.due, "recorded": self.recorded, "difference": self.difference}
        return {
            "line": self.line,
            "verdict": self.verdict.value,
            **{name: None if v is None else money.plain(v, self.decimals) for name, v in amounts.items()},
            "notes": list(self.notes),
            "slip": self.slip or None,
            "cell": self.cell or None,
        }


@dataclass
class Summary:
    counts: dict[Verdict, int] = field(default_factory=lambda: dict.fromkeys(Verdict, 0))
    # In major units. None once the log has shown more than one currency.
    overpaid: Decimal | None = Decimal(0)
    underpaid: Decimal | None = Decimal(0)

    @property
    def rows(self) -> int:
        return sum(self.counts.values())

    @property
    def findings(self) -> int:
        return sum(self.counts[verdict] for verdict in FINDINGS)

    def add(self, row: Row) -> None:
        self.counts[row.verdict] += 1
        if (difference := row.difference) and self.overpaid is not None and self.underpaid is not None:
            self.overpaid += money.to_major(max(difference, 0), row.decimals)
            self.underpaid += money.to_major(max(-difference, 0), row.decimals)

    def as_json(self) -> dict[str, int]:
        return {verdict.value: count for verdict, count in self.counts.items()}


class FindingsFile:
    """Writes findings as they are found. `file` is text, opened with `newline=""`."""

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
