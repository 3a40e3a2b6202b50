"""A round log's columns, and its rows gathered into rounds. Only a few thousand are held at a time."""

import re
from collections.abc import Iterator
from dataclasses import replace
from unicodedata import normalize

from casino.rounds.memo import Memo
from casino.rules import roulette
from casino.rules.settlement import Terms, Unreadable
from casino.tabular import MEGABYTE, Bounds, Importer, Layout, Record, Unusable, text_of, tidy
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

Round = list[Record]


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


def name_of(cell: str) -> str:
    """A dealer, player, table or round, whatever its letter case, spacing and Unicode form."""
    text = text_of(cell)
    if not text.isascii():
        text = normalize("NFKC", normalize("NFKD", text).casefold()).replace("’", "'")
    return " ".join(text.split()).casefold().replace(". ", ".")


def identity_of(cell: str) -> str:
    """As `name_of`, but `1.77E+17` is nobody: a spreadsheet shortens many different numbers to that."""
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
                self._mind_names(block)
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

    def _mind_names(self, block: list[Record]) -> None:
        for column in filter(self.at.__contains__, ("player", "bankroll")):
            for record in block:
                if "+" in record[2][self.at[column]]:
                    self._identity(record, column)

    def _identity(self, record: Record, column: str) -> str:
        cell = tidy(record[2][self.at[column]])
        if not (name := identity_of(cell)) and cell:
            self._note(column, _SHORTENED_NOTE.format(self.table.place(record[1], column), column, cell[:40]))
        return name

    def _note(self, kind: str, text: str) -> None:
        if kind not in self._noted:
            self._noted.add(kind)
            self.report.note(text)
