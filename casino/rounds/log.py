"""A round log's columns, and its rows grouped into rounds. Only a few thousand are held at a time."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, time
from typing import TypeVar
from unicodedata import normalize

from casino.rules import roulette
from casino.rules.settlement import Terms, Unreadable
from casino.tabular import MEGABYTE, Bounds, Date, Importer, Layout, RawRow, Unusable, text_of, tidy
from casino.tabular.table import SAMPLE_ROWS

BOUNDS = Bounds(
    file_bytes=2048 * MEGABYTE,
    lines=20_000_000,
    unpacked_bytes=400 * MEGABYTE,
    workbook_cells=5_000_000,
    workbook_memory_bytes=1536 * MEGABYTE,
    workbook_seconds=300,
)
MAX_ROUND_ROWS = 10_000
RECORDED: tuple[Terms, ...] = ("net", "returned", "paid")
ROULETTE = ("stake", "bet", "result")
CARDS = ("stake", "cards", "dealer_cards")
POKER = (*CARDS, "action")
NAMES = ("round", "table", "dealer", "player", "bankroll", "box")
_ROUNDS_REMEMBERED = 2_000
_SHORTENED = re.compile(r"[0-9](?:[.,][0-9]+)?e\+[0-9]{2}")
_SHORTENED_NOTE = (
    "{0} ({1}): A spreadsheet has shortened this to {2}. Such rows are taken to name no {1}, so limits that "
    "they shared are not checked. Export the column again as Text."
)
_PARTED_NOTE = (
    "Round {} comes again on line {:,}, after other rounds. Only rows that stand together share their "
    "limits, so sort the log by table and round."
)

Round = list[RawRow]
Key = TypeVar("Key")
Value = TypeVar("Value")
# Puts a time of day on its date.
Dated = Callable[[time], datetime]
# Gives a date its time of day, which is otherwise midnight.
Timed = Callable[[date], datetime]
_IN_UTC = re.compile(r"[(\[] ?(?:UTC|GMT) ?[)\]]", re.I)


def _is_bet(text: str) -> bool:
    try:
        return bool(roulette.parse_bet(roulette.GAMES["roulette"], text_of(text)))
    except Unreadable:
        return False


LAYOUT = Layout(
    content="a round log",
    columns={
        **{name: (name, f"{name}id", f"{name}no", f"{name}number") for name in NAMES},
        **{name: (name,) for name in ("date", "time", *ROULETTE, *RECORDED, "currency")},
        "multipliers": ("multipliers", "multiplier"),
        "cards": ("cards", "playercards"),
        "dealer_cards": ("dealercards", "dealerscards"),
        "sevens": ("sevens", "supersevens"),
        **{name: (name,) for name in ("insurance", "action", "bought")},
    },
    needs=(ROULETTE, CARDS),
    amounts=("stake", *RECORDED, "insurance", "sevens"),
    dates=("date", "time"),
    labels=("round", "date", "time", "bet"),
    real={
        "result": re.compile(r"\s*(?:[0-9]|no.?spin)", re.I).match,
        "cards": re.compile(r"[(\s]*(?:[2-9AJQKT]|10)(?![a-z]{3})", re.I).match,
        "bet": _is_bet,
    },
    bounds=BOUNDS,
)


class Memo(dict[Key, Value]):
    """Caches a function in a dict, which is quicker than `lru_cache`. It is emptied when full."""

    def __init__(self, work_out: Callable[[Key], Value], most: int = 10_000) -> None:
        self.work_out, self.most = work_out, most

    def __missing__(self, key: Key) -> Value:
        if len(self) >= self.most:
            self.clear()
        value = self[key] = self.work_out(key)
        return value


def name_of(cell: str) -> str:
    """A dealer, player, table or round, whatever its letter case, spacing and Unicode form."""
    text = text_of(cell)
    if not text.isascii():
        text = normalize("NFKC", normalize("NFKD", text).casefold()).replace("’", "'")
    return " ".join(text.split()).casefold().replace(". ", ".")


def identity_of(cell: str) -> str:
    """As `name_of`, but empty for `1.77E+17`: a spreadsheet shortens many different numbers to that."""
    name = name_of(cell)
    return "" if _SHORTENED.fullmatch(name) else name


class Log:
    def __init__(self, importer: Importer, *needs: tuple[str, ...], bounds: Bounds = BOUNDS) -> None:
        also = ", unless it is another game's" if needs else ""
        self.table = importer.table(replace(LAYOUT, needs=needs or LAYOUT.needs, also=also, bounds=bounds))
        self.at, self.report = self.table.at, importer.report
        self.recorded = next((name for name in RECORDED if name in self.at), None)
        self._noted: set[str] = set()

    def batches(self) -> Iterator[list[Round]]:
        """Whole rounds, in the order of the file. Every row in them is as wide as the header."""
        numbered, round_at = "round" in self.at, self.at.get("round", 0)
        table_at, tables = self.at.get("table", round_at), Memo(name_of) if "table" in self.at else None
        batch: list[Round] = []
        rows: Round = []
        seen: dict[tuple[str, str], None] = {}
        last_round = last_table = last_key = None
        for block in self.table.blocks():
            if block and block[0][1] <= self.table.header.row + SAMPLE_ROWS:
                self._note_shortened_names(block)
            for record in block:
                cells = record[2]
                if cells[round_at] != last_round or cells[table_at] != last_table:
                    number = cells[round_at] if numbered else ""
                    if not number.isdigit():
                        number = self._identity(record, "round") if number else ""
                    key = ("" if tables is None else tables[cells[table_at]], number) if number else None
                    # A row that could not be cut into cells does not end the round that it stands in.
                    if (key is None or key != last_key) and not (last_key and not any(cells)):
                        batch.append(rows := [])
                        last_key = key
                        if key in seen:
                            self._note("parted", _PARTED_NOTE.format(tidy(cells[round_at])[:40], record[0]))
                        elif key:
                            seen[key] = None
                    last_round, last_table = cells[round_at] if key else None, cells[table_at]
                rows.append(record)
            if len(longest := max(batch, key=len, default=rows)) > MAX_ROUND_ROWS:
                raise Unusable(
                    f"The round that starts on line {longest[0][0]:,} has over {MAX_ROUND_ROWS:,} rows. "
                    "Check that the round column numbers each spin or deal."
                )
            if len(batch) > 1:
                yield batch[:-1]
                batch = batch[-1:]
                seen = seen if len(seen) < _ROUNDS_REMEMBERED else dict.fromkeys(list(seen)[-500:])
        if batch:
            yield batch
        self.report.check(rows=False)

    def _note_shortened_names(self, block: list[RawRow]) -> None:
        for column in filter(self.at.__contains__, ("player", "bankroll")):
            for record in block:
                if "+" in record[2][self.at[column]]:
                    self._identity(record, column)

    def _identity(self, record: RawRow, column: str) -> str:
        cell = tidy(record[2][self.at[column]])
        if not (name := identity_of(cell)) and cell:
            self._note(column, _SHORTENED_NOTE.format(self.table.place(record[1], column), column, cell[:40]))
        return name

    def _note(self, kind: str, text: str) -> None:
        if kind not in self._noted:
            self._noted.add(kind)
            self.report.note(text)


class Clock:
    """Reads a round's moment from the `time` and `date` columns. That decides which rules apply."""

    def __init__(self, log: Log, *, dated: Dated | None, timed: Timed | None) -> None:
        table, self._dated, self._timed = log.table, dated, timed
        self._at = {name: at for name, at in log.at.items() if name in ("time", "date")}
        self._dates = table.dates
        self._zone = UTC if any(_IN_UTC.search(table.header.cells[at]) for at in self._at.values()) else None
        # A workbook holds midnight just as it holds a bare date. The column's other cells tell which it is.
        self._with_hours = {
            n for n in self._at if any(isinstance(c, Date) and " " in c for c in table.sampled(n))
        }

    def of(self, records: Round) -> datetime | None:
        day, hour = self._read(records, "time")
        if day is None:
            day, own_hour = self._read(records, "date")
            hour = hour or own_hour
        if day and hour:
            return datetime.combine(day, hour, hour.tzinfo or self._zone)
        if day:
            return self._timed(day) if self._timed else datetime.combine(day, time.min, self._zone)
        if hour and self._dated and (hour.tzinfo or self._zone):
            raise Unreadable("A time in UTC needs its date. Write it like 2026-03-14 21:05.", "time")
        return self._dated(hour) if hour and self._dated else None

    def understood(self, records: Round) -> dict[str, object]:
        """Each of the two cells that can be read, as a day, a time of day or both."""
        found: dict[str, object] = {}
        for name in self._at:
            with suppress(Unreadable):
                day, hour = self._read(records, name)
                found[name] = datetime.combine(day, hour) if day and hour else day or hour or ""
        return found

    def _read(self, records: Round, name: str) -> tuple[date | None, time | None]:
        at = self._at.get(name)
        text = "" if at is None else next(filter(None, (tidy(cells[at]) for _, _, cells in records)), "")
        day, hour = self._dates.read(text, name) if text else (None, None)
        return day, hour or (time.min if name in self._with_hours and isinstance(text, Date) else None)
