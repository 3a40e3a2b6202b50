"""A table in a report, declared once for the page, the PDF, the spreadsheets and the JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from casino.rules import money
from casino.web.templatetags import figures
from office.reports.register_rows import LONG

# Amounts in minor units, beside their `currency`. A `record` is the id of the form behind the row.
Row = Mapping[str, Any]


class Column(NamedTuple):
    key: str
    # Without a heading it is in the data only.
    heading: str = ""
    # A `name` is never broken across lines, and `prose` takes the room that is left.
    kind: Literal["text", "name", "prose", "money", "result", "number", "time", "yes_no"] = "text"

    @property
    def is_amount(self) -> bool:
        return self.kind in ("money", "result")

    @property
    def style(self) -> str:
        return "num" if self.is_amount or self.kind == "number" else self.kind

    def value(self, row: Row) -> Any:
        value = row[self.key]
        if value is not None and self.is_amount:
            return money.to_major(value, row["currency"].decimals)
        return str(value) if value is not None and self.kind in ("text", "name", "prose") else value

    def text(self, row: Row) -> str:
        value = row[self.key]
        if value is None:
            return "–"
        if self.is_amount:
            return (figures.money if self.kind == "money" else figures.signed)(value, row["currency"])
        return figures.clock(value) if self.kind == "time" else str(value)


class Heading(NamedTuple):
    key: str
    title: str
    columns: Sequence[Column]
    note: str = ""


class Line(NamedTuple):
    record: int | None
    # Each one's style and text.
    cells: Sequence[tuple[str, str]]

    @property
    def is_long(self) -> bool:
        return sum(len(text) for _, text in self.cells) > LONG


@dataclass(frozen=True)
class Section:
    heading: Heading
    rows: Sequence[Row]

    @property
    def data(self) -> list[dict[str, Any]]:
        return [{column.key: column.value(row) for column in self.heading.columns} for row in self.rows]

    @property
    def columns(self) -> list[Column]:
        return [column for column in self.heading.columns if column.heading]

    @property
    def lines(self) -> list[Line]:
        return [Line(row.get("record"), [(c.style, c.text(row)) for c in self.columns]) for row in self.rows]
