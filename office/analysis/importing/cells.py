"""One row's cells as a table's result for a day. Whatever could mean two things is refused."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import date, timedelta

from casino.house.models import Currency, House
from casino.house.models.days import long_date
from casino.records.journal import UNSTORABLE
from casino.rounds.times import read_time
from casino.rules import money
from casino.rules.settlement import Unreadable
from casino.tabular import Amounts, bare, mark_shown
from office.analysis.importing.layout import Layout
from office.results.figures import IMPORTED, Row
from office.results.spans import YEARS
from tables.floor.models import Game, Table

DAY_FIRST, MONTH_FIRST = "day_first", "month_first"
# Small enough that any number of them add up inside a 64-bit column.
LARGEST = money.MAX_MINOR // 1000
_IN_FIGURES = re.compile(r"([0-9]{1,2})[-/]([0-9]{1,2})[-/][0-9]{2}")
_MONTH_NAMED_FIRST = re.compile(r"([A-Za-z]{3,9})\.? ([0-9]{1,2}),? ([0-9]{4})")
_WEEKDAY = re.compile(r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,? ", re.I)
# Excel counts days from here, and shows the count once a date has lost its format.
_EXCEL_EPOCH, _DAY_NUMBER = date(1899, 12, 30), re.compile(r"[2-5][0-9]{4}(?:\.0+)?")
_SIGNS = {"€": {"EUR"}, "₹": {"INR"}, "US$": {"USD"}}
_GAMES = {bare(word): game.value for game in Game for word in (game.value, str(game.label))}
_GAMES |= {"ar": Game.ROULETTE.value, "americanroulette": Game.ROULETTE.value, "bj": Game.BLACKJACK.value}


class RowReader:
    """Raises `Unreadable`, naming the column."""

    def __init__(
        self, sheets: Sequence[Layout], *, currency: Currency | None, date_order: str, before: date
    ) -> None:
        def column(*names: str) -> Iterable[str]:
            return (sheet.cell(cells, name) for sheet in sheets for _, cells in sheet.rows for name in names)

        _, usual_mark = money.NUMBER_FORMATS[House.get().number_format]
        self.amounts = Amounts(shown=mark_shown(column("drop", "win")) or usual_mark)
        self.day_first = date_order == DAY_FIRST if date_order else _order_shown(column("date"))
        self.before, self.usual = before, currency
        self.currencies = {each.code: each for each in Currency.objects.all()}
        tables = list(Table.objects.select_related("currency"))
        self.tables = {bare(table.name): table for table in tables} | {table.name: table for table in tables}
        self._spellings: dict[str, str] = {}
        self._signs: dict[int, str] = {}

    def read(self, sheet: Layout, cells: list[str]) -> Row:
        day = self._date(sheet.cell(cells, "date"))
        name = unicodedata.normalize("NFC", " ".join(sheet.cell(cells, "table").split()))
        if not bare(name) or len(name) > 20 or UNSTORABLE.search(name):
            raise Unreadable("Give the table's name, in up to 20 characters.", "table")
        table = self.tables.get(name) or self.tables.get(bare(name))
        currency = self._currency(sheet, sheet.cell(cells, "currency"), name, table)
        drop, win = (self._amount(sheet.cell(cells, column), column, currency) for column in ("drop", "win"))
        if drop < 0:
            raise Unreadable("A drop cannot be negative.", "drop")
        said = bare(sheet.cell(cells, "game"))
        game = _GAMES.get(said) or (table.game if table else Game.OTHER.value)
        name = table.name if table else self._spellings.setdefault(bare(name), name)
        return Row(day, bare(sheet.cell(cells, "shift")), name, game, currency.pk, IMPORTED, drop, win)

    def _date(self, text: str) -> date:
        if _DAY_NUMBER.fullmatch(text):
            day = _EXCEL_EPOCH + timedelta(days=int(text[:5]))
        else:
            plain = _MONTH_NAMED_FIRST.sub(r"\2 \1 \3", _WEEKDAY.sub("", text[:60], count=1))
            try:
                moment = read_time(plain, day_first=self.day_first)
            except Unreadable as fault:
                if "first" in str(fault):
                    cause = "could have the day or the month first. Say which, and choose the file again."
                    raise Unreadable(f"“{text[:40]}” {cause}", "date") from None
                moment = None
            if moment is None:
                found = f"“{text[:40]}” is not a date" if text else "The date is missing"
                raise Unreadable(f"{found}. Write it like 2025-03-14.", "date")
            day = moment.date()
        if day.year not in YEARS or day >= self.before:
            span = f"from {YEARS[0]} until before {long_date(self.before)}"
            raise Unreadable(f"{long_date(day)} cannot be imported: only days {span} can.", "date")
        return day

    def _currency(self, sheet: Layout, said: str, name: str, table: Table | None) -> Currency:
        codes = {text.upper() for text in (said, *sheet.units) if any(map(str.isalnum, text))}
        if len(codes) > 1 or not codes <= self.currencies.keys():
            named, own = " and ".join(sorted(code[:20] for code in codes)), ", ".join(self.currencies)
            raise Unreadable(f"The amounts are given in “{named}”. Use one of: {own}.", "currency")
        only = next(iter(self.currencies.values())) if len(self.currencies) == 1 else None
        currency = self.currencies[codes.pop()] if codes else table.currency if table else self.usual or only
        if currency is None:
            advice = "Add a Currency column, or choose the currency of such tables."
            raise Unreadable(
                f"No table is now called “{name}”, so its currency is unknown. {advice}", "table"
            )
        return currency

    def _amount(self, text: str, column: str, currency: Currency) -> int:
        if not text:
            raise Unreadable(f"The {column} is missing. If it was nothing, write 0.", column)
        try:
            amount, sign = self.amounts.read(text, currency.decimals)
        except money.BadAmount as fault:
            raise Unreadable(str(fault), column) from None
        meant = {sign} if re.fullmatch("[A-Z]{3}", sign) else _SIGNS.get(sign)
        is_symbol = bool(sign) and meant is None
        if (meant and currency.code not in meant) or (
            is_symbol and self._signs.setdefault(currency.pk, sign) != sign
        ):
            raise Unreadable(f"“{text[:40]}” is not in {currency}. Add a Currency column.", column)
        if abs(amount) > LARGEST:
            raise Unreadable(f"That is beyond the largest daily amount, {currency.show(LARGEST)}.", column)
        return amount


def _order_shown(dates: Iterable[str]) -> bool | None:
    """Whether the day is first, if some dates can be read one way only and all of those agree."""
    orders = set()
    for found in filter(None, map(_IN_FIGURES.match, dates)):
        first, second = int(found[1]) > 12, int(found[2]) > 12
        if first != second:
            orders.add(first)
    return orders.pop() if len(orders) == 1 else None
