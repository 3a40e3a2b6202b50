"""A log's rows, gathered into rounds. Only a few thousand are held at a time."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise
from unicodedata import normalize

from casino.rounds.header import RECORDED, Header
from casino.rounds.memo import Memo
from casino.tabular import Bounds, Broken, Record, Unusable, address, bare, mark_shown, tidy

MEGABYTE = 2**20
BOUNDS = Bounds(
    content="a round log",
    file_bytes=2048 * MEGABYTE,
    lines=20_000_000,
    line_length=20_000,
    unpacked_bytes=400 * MEGABYTE,
    workbook_cells=5_000_000,
    workbook_memory_bytes=1536 * MEGABYTE,
    workbook_seconds=300,
)
MAX_ROUND_ROWS = 10_000
SAMPLE_ROWS = 1_000
_BATCH_LINES = 500
_ROUNDS_REMEMBERED = 2_000
_WHOLE_NUMBER = re.compile(r"([0-9]+)[.,]0{1,2}")
_SHORTENED = re.compile(r"[0-9](?:[.,][0-9]+)?e\+[0-9]{2}")
_TOTALS = ("total", "totals", "grandtotal", "subtotal", "sum")

Round = list[Record]


class Misshapen(list[str]):
    """Stands, as a row of empty cells, for one whose cells cannot be matched to the header."""

    cause = ""


def text_of(cell: str) -> str:
    """A spreadsheet may write the number 17 as `17.00`."""
    text = tidy(cell)
    return whole[1] if text.endswith("0") and (whole := _WHOLE_NUMBER.fullmatch(text)) else text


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
    def __init__(self, header: Header) -> None:
        self.header, self.at, self.width = header, header.at, len(header.cells)
        first = list(islice(self._records(), SAMPLE_ROWS))
        self.sample = sample = [cells for _, _, cells in first if any(cells)]
        widths = Counter(map(len, sample))
        self.usual_width = max(widths, key=widths.__getitem__, default=self.width)
        self.amounts = [
            self.at[name] for name in ("stake", "insurance", "sevens", *RECORDED) if name in self.at
        ]
        self.mark_shown = mark_shown({c[at] for c in sample for at in self.amounts if at < len(c)})
        self.outcome = next(self.at[name] for name in ("result", "cards", "multipliers") if name in self.at)
        self.heading = header.cells[self.outcome].strip().casefold()
        # By kind, so that each is said once.
        self.notes: dict[str, str] = {}
        for column in ("player", "bankroll"):
            for record in first:
                if self.at.get(column, len(record[2])) < len(record[2]):
                    self._identity(record, column)

    def batches(self) -> Iterator[list[Round]]:
        """Whole rounds, in the order of the file. Every row in them is as wide as the header."""
        width, numbered = self.width, "round" in self.at
        round_at = self.at.get("round", 0)
        table_at = self.at.get("table", round_at)
        tables = Memo(name_of) if "table" in self.at else None
        batch: list[Round] = []
        rows: Round = []
        seen: dict[tuple[str, str], None] = {}
        last_round = last_table = last_key = None
        full_at = _BATCH_LINES
        for record in self._records():
            cells = record[2]
            if len(cells) != width:
                record = (record[0], record[1], cells := self._fitted(cells))
            if cells[round_at] != last_round or cells[table_at] != last_table:
                number = cells[round_at] if numbered else ""
                if not number.isdigit():
                    if self._is_no_bet(record):
                        continue
                    number = self._identity(record, "round") if "+" in number else number and name_of(number)
                key = ("" if tables is None else tables[cells[table_at]], number) if number else None
                if (key is None or key != last_key) and not (last_key and isinstance(cells, Misshapen)):
                    if record[0] >= full_at and batch:
                        yield batch
                        batch, full_at = [], record[0] + _BATCH_LINES
                        seen = seen if len(seen) < _ROUNDS_REMEMBERED else dict.fromkeys(list(seen)[-500:])
                    batch.append(rows := [])
                    last_key = key
                    if key in seen:
                        self._note_parted(record)
                    elif key:
                        seen[key] = None
                last_round, last_table = cells[round_at] if key else None, cells[table_at]
            rows.append(record)
            if record[0] > full_at and len(rows) > MAX_ROUND_ROWS:
                raise Unusable(
                    f"The round that starts on line {rows[0][0]:,} has over {MAX_ROUND_ROWS:,} rows. "
                    "Check that the round column numbers each spin or deal."
                )
        if batch:
            yield batch

    def _records(self) -> Iterator[Record]:
        return islice(self.header.sheet.records(), self.header.depth, None)

    def _identity(self, record: Record, column: str) -> str:
        cell = record[2][self.at[column]]
        if not (name := identity_of(cell)) and tidy(cell):
            self.notes.setdefault(
                column,
                f"Cell {address(record[1], self.at[column])} ({column}): A spreadsheet has shortened this to "
                f"{tidy(cell)[:40]}. Such rows are taken to name no {column}, so limits that they shared are "
                "not checked. Export the column again as Text.",
            )
        return name

    def _fitted(self, cells: list[str]) -> list[str]:
        if isinstance(cells, Broken):
            return self._misshapen("A quotation mark is left open in this line. Close it or take it out.")
        if len(cells) < self.width:
            return cells + [""] * (self.width - len(cells))
        if self.header.sheet.separator and (any(map(tidy, cells[self.width :])) or self._cut_amount(cells)):
            return self._misshapen(
                f"This row has {len(cells)} cells, and the header {self.width}. "
                f"Put quotation marks round any cell that holds a “{self.header.sheet.separator}”."
            )
        return cells[: self.width]

    def _cut_amount(self, cells: list[str]) -> bool:
        """`7,50` without quotes pushes the row's empty last cell past the header."""
        if len(cells) == self.usual_width or self.header.sheet.separator != ",":
            return False
        pairs = list(pairwise(cells))
        return any(pairs[at][0][-1:].isdigit() and pairs[at][1][:1].isdigit() for at in self.amounts)

    def _misshapen(self, cause: str) -> Misshapen:
        cells = Misshapen([""] * self.width)
        cells.cause = cause
        return cells

    def _is_no_bet(self, record: Record) -> bool:
        """An empty row, the header printed again, or a row of totals."""
        line, _, cells = record
        if cells[self.outcome][-1:].isdigit() or isinstance(cells, Misshapen):
            return False
        if tidy(cells[self.outcome]):
            return cells[self.outcome].strip().casefold() == self.heading
        first = next(filter(None, map(tidy, cells)), "")
        if bare(first) in _TOTALS:
            self.notes.setdefault("totals", f"Rows of totals are left out. The first is on line {line:,}.")
            return True
        return not first

    def _note_parted(self, record: Record) -> None:
        line, _, cells = record
        self.notes.setdefault(
            "parted",
            f"Round {tidy(cells[self.at['round']])[:40]} comes again on line {line:,}, after other rounds. "
            "Only rows that stand together share their limits, so sort the log by table and round.",
        )
