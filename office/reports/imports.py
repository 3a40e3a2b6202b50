"""Reading a file of results from before Pitbook. Whatever could mean two things is refused."""

import re
import unicodedata
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

from django.urls import reverse

from casino.house.models import YEARS, Currency, long_date
from casino.records.journal import UNSTORABLE
from casino.records.models import Record
from casino.refusals import Refused
from casino.rules import money
from casino.rules.settlement import Unreadable
from casino.tabular import Importer, Layout, LeaveOut, SheetRow, Unusable, bare, text_of
from casino.tabular import Table as Sheet
from casino.tabular.currencies import agree
from casino.web.fields import CurrencyField
from casino.web.imports import Import, Preview, Upload
from office.reports import operations
from office.reports.figures import IMPORTED, DailyResult, Sum, game_name, grouped, total
from office.reports.queries.results import Batch, clashes, cut_off
from tables.floor.models import Game, Table

LAYOUT = Layout(
    content="a list of daily results",
    columns={
        # Likeliest first: a "Day" may only be the weekday, beside a "Date".
        "date": ("gamingday", "gamingdate", "businessdate", "date", "day"),
        "table": ("table", "tablename", "tableno", "tablenumber", "tableid"),
        "drop": ("totaldrop", "drop"),
        "win": ("win", "winloss", "netwin", "result"),
        "currency": ("currency", "ccy"),
        "game": ("game", "gametype"),
        "shift": ("shift",),
    },
    needs=[("date", "table", "drop", "win")],
    amounts=("drop", "win"),
    dates=("date",),
    labels=("date", "table", "shift"),
    most_rows=25_000,
)
# Small enough that any number of them add up inside a 64-bit column.
LARGEST = money.MAX_MINOR // 1000
_GAMES = {bare(word): game.value for game in Game for word in (game.value, str(game.label))}
_GAMES |= {"ar": Game.ROULETTE.value, "americanroulette": Game.ROULETTE.value, "bj": Game.BLACKJACK.value}
_DERIVED = re.compile(
    r"\b(?:average|avg|cumulative|[wmy]td|to.date|[bc]/f(?:wd)?|(?:brought|carried).(?:forward|fwd))\b", re.I
)


class ResultsFile:
    """Every sheet that has the header is read, such as one for each year."""

    def __init__(self, importer: Importer, currency: Currency | None = None) -> None:
        self.before, self.default_currency, report = cut_off(), currency, importer.report
        self.currencies = {each.pk: each for each in Currency.objects.all()}
        tables = list(Table.objects.select_related("currency"))
        self.tables = {bare(table.name): table for table in tables} | {table.name: table for table in tables}
        self.former: dict[str, str] = {}
        self._days: dict[tuple[date, str], dict[str, DailyResult]] = {}
        layout = replace(LAYOUT, real={"table": lambda name: bare(name) in self.tables})
        for sheet in importer.tables(layout, importer.headers(layout)):
            sheet.read(partial(self._result, sheet))
        if report.is_empty:
            raise Unusable("There are no results below the header.")
        self.rows = [_whole_day(list(shifts.values())) for _, shifts in sorted(self._days.items())]
        for key, own in grouped(self.rows, lambda row: row.currency).items():
            report.totals.append({"results": len(own)} | _figures(total(own), self.currencies[key]))

    def yearly_totals(self) -> list[dict[str, Any]]:
        """By year and table, for the preview. A `former` table is one that is not in set-up."""
        years = grouped(self.rows, lambda row: (row.date.year, row.currency, row.table, row.game))
        lines = []
        for (year, key, table, game), own in sorted(years.items()):
            currency, whole = self.currencies[key], total(own)
            about = {"year": year, "table": table, "former": table not in self.tables, "days": len(own)}
            played = {"game": game, "game_name": game_name(game), "currency": currency, "total": whole}
            lines.append(_figures(whole, currency) | about | played)
        return lines

    def _result(self, sheet: Sheet, line: SheetRow) -> dict[str, Any]:
        if {line.get("drop").lower(), line.get("win").lower()} <= {"", "n/a", "n.a.", "na", "closed"}:
            raise LeaveOut("with neither a drop nor a win")
        labels = map(line.get, LAYOUT.labels)
        if any(_DERIVED.search(label) and bare(label) not in self.tables for label in labels):
            raise LeaveOut("as averages or running totals")
        day = self._date(sheet, line.get("date"))
        name = unicodedata.normalize("NFC", " ".join(text_of(line.get("table")).split()))
        if not bare(name) or len(name) > 20 or UNSTORABLE.search(name):
            raise Unreadable("Give the table's name, in up to 20 characters.", "table")
        table = self.tables.get(name) or self.tables.get(bare(name))
        name = table.name if table else self.former.setdefault(bare(name), name)
        currency = self._currency(sheet, line, name, table)
        drop, win = (_amount(sheet, line, column, currency) for column in ("drop", "win"))
        if drop < 0:
            raise Unreadable("A drop cannot be negative.", "drop")
        game = _GAMES.get(bare(line.get("game"))) or (table.game if table else Game.OTHER.value)
        row = DailyResult(day, bare(line.get("shift")), name, game, currency.pk, IMPORTED, drop, win)
        # A table's day is one row, or one row for each shift.
        for place, other in (shifts := self._days.setdefault((day, name), {})).items():
            if row.shift == other.shift or not (row.shift and other.shift) or row.currency != other.currency:
                raise Unreadable(f"{name} on {long_date(day)} is also given at {place}. Keep one.", "date")
        shifts[sheet.place(line.number, "date")] = row
        return {"date": day, "table": name, "shift": line.get("shift")} | _figures(row, currency)

    def _date(self, sheet: Sheet, text: str) -> date:
        if (day := sheet.dates.read(text, "date")[0]) is None:
            raise Unreadable("The date is missing. Write it like 2025-03-14.", "date")
        if day.year not in YEARS or day >= self.before:
            span = f"from {YEARS[0]} until before {long_date(self.before)}"
            raise Unreadable(f"{long_date(day)} cannot be imported: only days {span} can.", "date")
        return day

    def _currency(self, sheet: Sheet, line: SheetRow, name: str, table: Table | None) -> Currency:
        """The table's own, unless the row or a heading gives another of the house's by its code."""
        said = sheet.currencies.of_row(line) or sheet.currencies.headed
        fitting = [each for each in self.currencies.values() if not said or agree(said, each.code)]
        own = (
            table.currency if table else self.default_currency or (fitting[0] if len(fitting) == 1 else None)
        )
        if not (currency := next((each for each in fitting if each.code == said), own)):
            cause = f"No table is now called “{name}”, so its currency is unknown."
            raise Unreadable(f"{cause} Give one of the house's in a Currency column, or choose it.", "table")
        sheet.currencies.check(line, currency.code, name)
        return currency


def _amount(sheet: Sheet, line: SheetRow, column: str, currency: Currency) -> int:
    if not line.get(column):
        raise Unreadable(f"The {column} is missing. If it was nothing, write 0.", column)
    if abs(amount := sheet.amount(line.get(column), column, currency.decimals, currency.code)[0]) > LARGEST:
        raise Unreadable(f"That is beyond the largest daily amount, {currency.show(LARGEST)}.", column)
    return amount


def _figures(of: DailyResult | Sum, currency: Currency) -> dict[str, Any]:
    drop, win = (money.to_major(minor or 0, currency.decimals) for minor in (of.drop, of.win))
    return {"currency": currency.code, "drop": drop, "win": win}


def _whole_day(shifts: list[DailyResult]) -> DailyResult:
    whole = total(shifts)
    return shifts[-1]._replace(shift="", drop=whole.drop, win=whole.win)


class ResultsUpload(Upload):
    currency = CurrencyField(required=False, help_text="For rows of a former table that give no currency.")


class ImportResults(Import):
    """Import earlier daily results, as `multipart/form-data`. Void the record to withdraw them."""

    path, preview_path, schema_name = "result-imports", "result-import-previews", "result-import"
    title, operation, Input = "Import earlier results", operations.import_results, ResultsUpload
    layout, template = LAYOUT, "reports/import_preview.html"

    def currencies(self) -> list[Currency]:
        return list(Currency.objects.all())

    def read(self, importer: Importer, preview: Preview) -> ResultsFile:
        preview.found = found = ResultsFile(importer, preview.data.get("currency"))
        # A submission that is sent again clashes with itself, and is answered by the operation.
        if found.rows and not preview.is_repeat and (held := clashes(_batch(preview))):
            raise Refused(" ".join(held), field="file")
        return found

    def save(self, preview: Preview) -> Record:
        return operations.import_results(preview.ctx, batch=_batch(preview))

    def done(self, answer: Any, preview: Preview) -> tuple[str, str]:
        return f"Recorded: {answer}. {answer.summary}.", reverse("result-imports")


def _batch(preview: Preview) -> Batch:
    return Batch(preview.name or "results", preview.digest, preview.found.rows)
