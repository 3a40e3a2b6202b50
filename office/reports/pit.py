"""What went on in the pit, besides its floats: the report's own tables of it, and its hourly chart."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from casino.house.models import House, Shift
from casino.web.templatetags.figures import clock
from floats.results.queries.days import Results
from floats.results.queries.hours import in_report
from office import charts
from office.reports.sections import Column, Heading, Row, Section
from tables.breaks import queries as rotations
from tables.colours import queries as colours
from tables.disputes import queries as disputes
from tables.logbook import queries as logbook
from tables.players.queries import activity as players

_RECORD, _FORM = Column("record", kind="number"), Column("label", "Form", "name")
_TABLE, _CURRENCY = Column("table", "Table", "name"), Column("currency", "Currency", "name")

ADJUSTMENTS = Heading(
    "adjustments",
    "Adjustments",
    [
        *(_TABLE, Column("causes", "Paid at the cash desk for", "prose"), _CURRENCY),
        *(Column("win", "Win", "money"), Column("amount", "Adjustment", "money")),
        Column("adjusted_win", "Adjusted win", "money"),
    ],
    "These never left a float, so the win and hold above leave them out.",
)
COLOURS_SHORT = Heading(
    "colours_short",
    "Colours short",
    [
        *(_RECORD, _FORM, _TABLE, Column("shift"), Column("colour", "Colour"), _CURRENCY),
        *(Column("pieces", "Short", "number"), Column("marked_at", "Marked at", "money")),
        *(Column("redeems_at", kind="money"), Column("returned", "Returned", "number")),
        Column("owed", "Owed", "money"),
    ],
)
DISPUTES = Heading(
    "disputes",
    "Disputes",
    [
        *(_RECORD, _FORM, _TABLE, Column("kind", "About"), Column("player", "Player"), Column("stage")),
        *(Column("standing", "Outcome", "prose"), _CURRENCY),
        *(Column("claimed", "Claimed", "money"), Column("paid", "Paid", "money")),
    ],
)
INCIDENTS = Heading(
    "incidents",
    "Incidents",
    [
        *(_RECORD, _FORM, Column("at", "Time", "time"), _TABLE, Column("kind"), Column("staff")),
        *(Column("text", "What happened", "prose"), Column("author", "Written by")),
    ],
)
PLAYERS = Heading(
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
OVERRULED = Heading(
    "break_overrides",
    "Break list overrides",
    [
        *(Column("staff", "Who"), Column("post", "Post"), Column("since", "From", "time")),
        *(Column("until", "To", "time"), Column("warning", "Warning", "prose")),
        *(Column("reason", "Reason", "prose"), Column("by", "By")),
    ],
)
HOURLY = Heading(
    "hourly",
    "Hour by hour",
    [
        *(Column("hour", kind="time"), Column("currency"), Column("drop", kind="money")),
        *(Column("result", kind="money"), Column("unknown", kind="number")),
    ],
    "The running result, estimated from the clicker and each reading or count of the floats.",
)
HEADINGS = (ADJUSTMENTS, COLOURS_SHORT, DISPUTES, INCIDENTS, PLAYERS, OVERRULED, HOURLY)


@dataclass(frozen=True)
class InThePit:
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
        """By currency. They are drawn as the template is, in the number format of the report's own day."""
        found: list[tuple[str, str]] = []
        for currency in dict.fromkeys(row["currency"] for row in self.hourly.rows):
            rows = [row for row in self.hourly.rows if row["currency"] == currency]
            if sum(row["result"] is not None for row in rows) > 1:
                series = charts.Series("Result", [row["result"] for row in rows])
                hours, scale = [clock(row["hour"]) for row in rows], charts.Scale.money(currency)
                title = f"Running result in {currency}, hour by hour"
                chart = charts.lines(title, hours, [series], scale=scale, paper=paper, height=170)
                found.append((currency.code, chart))
        return found

    def paper_charts(self) -> list[tuple[str, str]]:
        return self.hourly_charts(paper=True)


def in_the_pit(house: House, shifts: Sequence[Shift], results: Results, *, as_of: int) -> InThePit:
    marked, disputed = colours.in_report(shifts, as_of=as_of), disputes.in_report(shifts, as_of=as_of)
    hours = in_report(shifts, as_of=as_of, zone=house.zone)
    events = [
        Section(COLOURS_SHORT, [vars(short) for short in marked.short]),
        Section(DISPUTES, [_dispute(each) for each in disputed.disputes]),
        Section(INCIDENTS, [_incident(each) for each in logbook.in_report(shifts, as_of=as_of)]),
        Section(PLAYERS, [_player(each) for each in players.in_report(shifts, as_of=as_of)]),
        Section(OVERRULED, [vars(each) for each in rotations.in_report(shifts, as_of=as_of)]),
    ]
    sums = [{"currency": series.currency, **vars(each)} for series in hours.totals for each in series.sums]
    return InThePit(
        Section(ADJUSTMENTS, list(_adjustments(results, marked, disputed))), events, Section(HOURLY, sums)
    )


def _adjustments(
    results: Results, marked: colours.ColoursInReport, disputed: disputes.Reported
) -> Iterator[Row]:
    paid = [
        (each.table.name, each.currency, each.dispute.label, each.amount) for each in disputed.adjustments
    ]
    paid += [
        (back.table, back.currency, back.label, -back.paid) for back in marked.returned if back.at_the_desk
    ]
    wins = {row.table.name: row.win for row in results.tables}
    for table, currency in dict.fromkeys(each[:2] for each in paid):
        own = [(cause, amount) for name, _, cause, amount in paid if name == table]
        win, total = wins.get(table, 0), sum(amount for _, amount in own)
        yield {
            "table": table,
            "currency": currency,
            "causes": ", ".join(dict.fromkeys(cause for cause, _ in own)),
            "win": win,
            "amount": total,
            "adjusted_win": None if win is None else win + total,
        }


def _dispute(found: disputes.ReportedDispute) -> Row:
    return vars(found) | {"record": found.record.pk, "label": found.record.label}


def _incident(found: logbook.ReportedIncident) -> Row:
    """A summary holds only the start of a long account."""
    account = "" if found.account in found.summary else found.account
    lead = found.summary.partition(found.account[:40])[0].strip() if account else found.summary
    return vars(found) | {"text": f"{lead} {account}".strip()}


def _player(found: players.NotablePlayer) -> Row:
    about = {"player": found.person.id or None, "name": found.person, "tables": ", ".join(found.tables)}
    return vars(found) | about | {"flagged": found.flagged, "cash_log": found.cash_note}
