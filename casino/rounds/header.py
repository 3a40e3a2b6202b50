"""Finding a round log's header, among a file's sheets and below any title."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from casino.rules.settlement import Terms
from casino.tabular import Sheet, Unusable, bare

MAX_ROWS_ABOVE = 50
RECORDED: tuple[Terms, ...] = ("net", "returned", "paid")
ROULETTE = ("stake", "bet", "result")
CARDS = ("stake", "cards", "dealer_cards")
POKER = (*CARDS, "action")
_NAMES = ("round", "table", "dealer", "player", "bankroll", "box")
COLUMNS = (
    *_NAMES,
    "time",
    "date",
    *ROULETTE,
    *CARDS[1:],
    "multipliers",
    "insurance",
    "sevens",
    "action",
    "bought",
    "currency",
    *RECORDED,
)
_HEADINGS = {
    **{f"{name}{suffix}": name for name in _NAMES for suffix in ("id", "no", "number")},
    **{bare(name): name for name in COLUMNS},
    "multiplier": "multipliers",
    "dealerscards": "dealer_cards",
    "playercards": "cards",
    "supersevens": "sevens",
}
# As in `Stake (USD)`.
_UNIT = re.compile(r"[(\[].*")


@dataclass(frozen=True)
class Header:
    sheet: Sheet
    # How many records stand above the first row, the header among them.
    depth: int
    cells: Sequence[str]
    at: Mapping[str, int]

    @property
    def recorded(self) -> Terms | None:
        return next((name for name in RECORDED if name in self.at), None)


def find_header(sheets: Sequence[Sheet], needs: Sequence[Sequence[str]], sheet_name: str | None) -> Header:
    """The first row that has all the columns of any one of `needs`."""
    nearest: set[str] = set()
    found = []
    for sheet in _named(sheets, sheet_name):
        for depth, (line, _, cells) in enumerate(islice(sheet.records(), MAX_ROWS_ABOVE + 1), 1):
            names = [_column_named(cell) for cell in cells]
            if any(set(columns) <= set(names) for columns in needs):
                found.append(Header(sheet, depth, cells, _positions(names, cells, line)))
                break
            nearest = max(nearest, set(names) - {""}, key=len)
        if found and sheet.separator:
            break
    if not found:
        raise _no_header(nearest, needs)
    if len(found) > 1:
        both = " and ".join(f"“{header.sheet.name}”" for header in found[:2])
        raise Unusable(f"Sheets {both} each hold a round log. Name the sheet to audit, or keep only one.")
    return found[0]


def _column_named(heading: str) -> str:
    return _HEADINGS.get(bare(_UNIT.sub("", heading[:100])), "")


def _named(sheets: Sequence[Sheet], name: str | None) -> Sequence[Sheet]:
    if name is None or any(sheet.separator for sheet in sheets):
        return sheets
    if chosen := [sheet for sheet in sheets if sheet.name.casefold() == name.casefold()]:
        return chosen
    raise Unusable(f"No sheet is called “{name}”. There are: {', '.join(s.name for s in sheets[:20])}.")


def _positions(names: Sequence[str], cells: Sequence[str], line: int) -> dict[str, int]:
    """A column's own name goes before another spelling: `Player` beside `Player ID`."""
    at = {}
    for name in filter(None, dict.fromkeys(names)):
        columns = [column for column, other in enumerate(names) if other == name]
        columns = [column for column in columns if bare(cells[column]) == bare(name)] or columns
        if len(columns) > 1:
            raise Unusable(f"The header on line {line} has two columns for “{name}”. Keep one.")
        at[name] = columns[0]
    return at


def _no_header(nearest: set[str], needs: Sequence[Sequence[str]]) -> Unusable:
    columns = max(needs, key=lambda columns: len(nearest.intersection(columns)))
    *most, last = columns
    wanted = f"the columns {', '.join(most)} and {last}" if most else f"a {last} column"
    if len(nearest) < 2:
        return Unusable(f"This is no round log: none of its first {MAX_ROWS_ABOVE} rows names {wanted}.")
    missing = " or ".join(f"“{name}”" for name in columns if name not in nearest)
    other = (
        " It looks like a log of another game."
        if most and ({*ROULETTE} <= nearest or {*CARDS} <= nearest)
        else ""
    )
    return Unusable(f"The header has no {missing} column. A log of this game needs {wanted}.{other}")
