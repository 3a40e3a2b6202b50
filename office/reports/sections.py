"""What went on in the pit besides its floats, as tables in a report.

Each is declared once for the page, the PDF, the spreadsheets and the JSON.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from casino.rules import money
from casino.web.templatetags import figures
from office import charts

# Amounts in minor units, beside their `currency`. A `record` is the id of the form behind the row.
Row = Mapping[str, Any]
# A row with more characters than this may break across pages.
LONG_ROW = 600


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
    def css_class(self) -> str:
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


class SectionSpec(NamedTuple):
    key: str
    title: str
    columns: Sequence[Column]
    note: str = ""


class SectionLine(NamedTuple):
    record: int | None
    # Each cell's CSS class and text.
    cells: Sequence[tuple[str, str]]

    @property
    def is_long(self) -> bool:
        return sum(len(text) for _, text in self.cells) > LONG_ROW


@dataclass(frozen=True)
class Section:
    spec: SectionSpec
    rows: Sequence[Row]

    @property
    def data(self) -> list[dict[str, Any]]:
        return [{column.key: column.value(row) for column in self.spec.columns} for row in self.rows]

    @property
    def columns(self) -> list[Column]:
        return [column for column in self.spec.columns if column.heading]

    @property
    def lines(self) -> list[SectionLine]:
        return [
            SectionLine(row.get("record"), [(c.css_class, c.text(row)) for c in self.columns])
            for row in self.rows
        ]


@dataclass(frozen=True)
class PitSections:
    adjustments: Section
    events: Sequence[Section]
    hourly: Section

    @property
    def sections(self) -> list[Section]:
        return [self.adjustments, *self.events, self.hourly]

    @property
    def has_events(self) -> bool:
        return any(section.rows for section in self.events)

    def hourly_charts(self, *, paper: bool = False) -> list[tuple[str, str]]:
        """By currency. Templates call this, so that it uses the number format of the report's own day."""
        found: list[tuple[str, str]] = []
        for currency in dict.fromkeys(row["currency"] for row in self.hourly.rows):
            rows = [row for row in self.hourly.rows if row["currency"] == currency]
            if sum(row["result"] is not None for row in rows) > 1:
                series = charts.Series("Result", [row["result"] for row in rows])
                hours, scale = [figures.clock(row["hour"]) for row in rows], charts.Scale.money(currency)
                title = f"Running result in {currency}, hour by hour"
                chart = charts.lines(
                    title, hours, [series], scale=scale, paper=paper, height=110 if paper else 170
                )
                found.append((currency.code, chart))
        return found

    def paper_charts(self) -> list[tuple[str, str]]:
        return self.hourly_charts(paper=True)


_RECORD, _FORM = Column("record", kind="number"), Column("label", "Form", "name")
_TABLE, _CURRENCY = Column("table", "Table", "name"), Column("currency", "Currency", "name")

ADJUSTMENTS = SectionSpec(
    "adjustments",
    "Adjustments",
    [
        *(_TABLE, Column("causes", "Paid at the cash desk for", "prose"), _CURRENCY),
        *(Column("win", "Win", "money"), Column("amount", "Adjustment", "money")),
        Column("adjusted_win", "Adjusted win", "money"),
    ],
    "These never left a float, so the win and hold above leave them out.",
)
COLOURS_SHORT = SectionSpec(
    "colours_short",
    "Colours short",
    [
        *(_RECORD, _FORM, _TABLE, Column("shift"), Column("colour", "Colour"), _CURRENCY),
        *(Column("pieces", "Short", "number"), Column("marked_at", "Marked at", "money")),
        *(Column("redeems_at", kind="money"), Column("returned", "Returned", "number")),
        Column("owed", "Owed", "money"),
    ],
)
DISPUTES = SectionSpec(
    "disputes",
    "Disputes",
    [
        *(_RECORD, _FORM, _TABLE, Column("kind", "About"), Column("player", "Player"), Column("stage")),
        *(Column("standing", "Outcome", "prose"), _CURRENCY),
        *(Column("claimed", "Claimed", "money"), Column("paid", "Paid", "money")),
    ],
)
INCIDENTS = SectionSpec(
    "incidents",
    "Incidents",
    [
        *(_RECORD, _FORM, Column("at", "Time", "time"), _TABLE, Column("kind"), Column("staff")),
        *(Column("text", "What happened", "prose"), Column("author", "Written by")),
    ],
)
PLAYERS = SectionSpec(
    "players",
    "Large players",
    [
        *(Column("player", kind="number"), Column("name", "Player"), Column("tables", "Tables"), _CURRENCY),
        *(Column("bought", "Bought", "money"), Column("result", "Player’s result", "result")),
        *(Column("unsettled", kind="money"), Column("average_bet", kind="money")),
        *(Column("minutes", kind="number"), Column("theoretical_win", "Theoretical win", "money")),
        *(Column("flagged", kind="yes_no"), Column("cash_log", "Cash log", "prose")),
    ],
    "A result leaves out play for which no chips out have been noted.",
)
BREAK_OVERRIDES = SectionSpec(
    "break_overrides",
    "Break list overrides",
    [
        *(Column("staff", "Who"), Column("post", "Post"), Column("since", "From", "time")),
        *(Column("until", "To", "time"), Column("warning", "Warning", "prose")),
        *(Column("reason", "Reason", "prose"), Column("by", "By")),
    ],
)
HOURLY = SectionSpec(
    "hourly",
    "Hour by hour",
    [
        *(Column("hour", kind="time"), Column("currency"), Column("drop", kind="money")),
        *(Column("result", kind="money"), Column("unknown", kind="number")),
    ],
    "The running result, estimated from the clicker and each reading or count of the floats.",
)
SPECS = (ADJUSTMENTS, COLOURS_SHORT, DISPUTES, INCIDENTS, PLAYERS, BREAK_OVERRIDES, HOURLY)
