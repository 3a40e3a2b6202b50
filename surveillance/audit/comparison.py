"""Which row of a later log is the same bet as a row of an earlier one, though cells have been corrected."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

# The first say which bet a row is, and the second what happened to it. A blank cell matches any other.
IDENTIFYING = ("table", "day", "minute", "round", "player", "box", "bet")
PLAY = ("stake", "result", "multipliers", "cards", "dealer_cards", "insurance", "sevens", "action", "bought")
COLUMNS = (*IDENTIFYING, *PLAY)
# The columns that are taken from the log as written. The table, day and minute are looked up.
WRITTEN = COLUMNS[3:]
NEIGHBOURS = (-3, -2, -1, 1, 2, 3)
# Bounds the search in a log whose rows are nearly all alike.
MOST_CANDIDATES = 100

_AT = {name: at for at, name in enumerate(COLUMNS)}
_KEYS = (("table", "day", "round", "player", "box", "bet"), ("table", "minute", "player", "box", "bet"))

Cells = tuple[str, ...]


class LogRow(NamedTuple):
    line: int
    # In the order of `COLUMNS`, without regard to case or spacing.
    cells: Cells
    played_at: datetime | None
    dealer: str
    verdict: str
    difference: int | None

    def cell(self, name: str) -> str:
        return self.cells[_AT[name]]

    @property
    def error(self) -> tuple[str, int | None]:
        return self.verdict, self.difference


def same_time(one: datetime, other: datetime) -> bool:
    """One export may drop the seconds that another gives."""
    return abs(one - other).total_seconds() < (1 if one.second and other.second else 60)


class Comparison:
    def __init__(self, earlier: Sequence[LogRow], later: Sequence[LogRow]) -> None:
        shared = _columns_given(earlier) & _columns_given(later)
        self.earlier, self.later = _narrowed(earlier, shared), _narrowed(later, shared)
        self._same_length = len(earlier) == len(later)
        self._numbered_alike = _numbered_alike(self.earlier, self.later)
        # How many more times the later log has each row than the earlier.
        self._gained = Counter((row.cells, row.error) for row in self.later)
        self._gained.subtract((row.cells, row.error) for row in self.earlier)

    def pairs(self, lines: Collection[int], *, taken: Collection[int] = ()) -> dict[int, int]:
        """For these lines of the earlier log, their lines in the later, other than those `taken`."""
        wanted = [at for at, row in enumerate(self.earlier) if row.line in lines]
        ranked = sorted(
            (*rank, abs(here - there), here, there)
            for here, there in set(self._candidates(wanted))
            if self.later[there].line not in taken and (rank := self._rank(here, there))
        )
        found: dict[int, int] = {}
        used = set()
        for *_, here, there in ranked:
            if self.earlier[here].line not in found and there not in used:
                found[self.earlier[here].line] = self.later[there].line
                used.add(there)
        return found

    def _candidates(self, wanted: Sequence[int]) -> Iterator[tuple[int, int]]:
        """Rows with the same round or time and bet, or the same neighbour, or the same place in the file."""
        asking: dict[Cells, list[tuple[int, int]]] = defaultdict(list)
        for here in wanted:
            yield from [(here, here)] * self._same_length
            for key in _keys(self.earlier[here]):
                asking[key].append((here, 0))
            for step in NEIGHBOURS:
                if 0 <= here + step < len(self.earlier):
                    asking[self.earlier[here + step].cells].append((here, step))
        seen = Counter[Cells]()
        for there, row in enumerate(self.later):
            for key in filter(asking.__contains__, (row.cells, *_keys(row))):
                seen[key] += 1
                if seen[key] <= MOST_CANDIDATES:
                    places = ((here, there - step) for here, step in asking[key])
                    yield from (pair for pair in places if 0 <= pair[1] < len(self.later))

    def _rank(self, here: int, there: int) -> tuple[int, int] | None:
        """None if they are not one bet. The lower the rank, the likelier that they are."""
        old, new = self.earlier[here], self.later[there]
        is_unchanged = (old.cells, old.error) == (new.cells, new.error)
        # A correction takes one row out of the log and puts another in.
        if not (is_unchanged or self._gained[old.cells, old.error] < 0 < self._gained[new.cells, new.error]):
            return None
        around = [
            self.earlier[here + step].cells == self.later[there + step].cells
            for step in NEIGHBOURS
            if 0 <= here + step < len(self.earlier) and 0 <= there + step < len(self.later)
        ]
        changed, agreeing = _changed(old, new), sum(around)
        is_copy = self._same_length and all(around)
        in_place = agreeing >= 3 or (all(around) and agreeing >= (1 if is_copy else 2))
        if (in_place and _is_edited(old, new, changed)) or self._is_tied(old, new, changed, is_copy=is_copy):
            return len(changed), -agreeing
        return None

    def _is_tied(self, old: LogRow, new: LogRow, changed: set[str], *, is_copy: bool) -> bool:
        """Whether they are one bet by their own cells, whatever their neighbours."""
        is_named = _both_give(old, new, "player") or _both_give(old, new, "box")
        if changed.intersection(IDENTIFYING) or ("cards" in changed and not is_named):
            return False
        timed, numbered = _both_give(old, new, "minute"), _both_give(old, new, "round")
        other_dealer = bool(old.dealer and new.dealer and old.dealer != new.dealer)
        if timed and numbered:
            return len(changed) <= 2
        if changed:
            return is_copy and (timed or numbered) and len(changed) + other_dealer == 1
        by_round = numbered and self._numbered_alike and (old.error == new.error or not other_dealer)
        return timed or by_round or is_copy


def _is_edited(old: LogRow, new: LogRow, changed: set[str]) -> bool:
    """Whether a row that stands in another's place is that row, corrected."""
    if changed.isdisjoint(IDENTIFYING) or old.verdict == "unreadable":
        return len(changed) <= 2
    # Another position or table has other rules, and so may have another error.
    return changed in ({"bet"}, {"table"}) or (len(changed) == 1 and old.error == new.error)


def _changed(old: LogRow, new: LogRow) -> set[str]:
    pairs = zip(COLUMNS, old.cells, new.cells, strict=True)
    changed = {name for name, was, now in pairs if was and now and was != now}
    if old.played_at and new.played_at and not same_time(old.played_at, new.played_at):
        changed.add("minute")
    return changed - {"day"} if "minute" in changed else changed


def _both_give(old: LogRow, new: LogRow, name: str) -> bool:
    return bool(old.cell(name) and new.cell(name))


def _keys(row: LogRow) -> list[Cells]:
    tied = (names for names, tie in zip(_KEYS, ("round", "minute"), strict=True) if row.cell(tie))
    return [tuple(map(row.cell, names)) for names in tied]


def _columns_given(rows: Sequence[LogRow]) -> set[int]:
    return {at for at in range(len(COLUMNS)) if any(row.cells[at] for row in rows)}


def _narrowed(rows: Sequence[LogRow], shared: set[int]) -> Sequence[LogRow]:
    """Two exports of one night may have different columns."""
    if _columns_given(rows) == shared:
        return rows
    return [
        row._replace(cells=tuple(cell if at in shared else "" for at, cell in enumerate(row.cells)))
        for row in rows
    ]


def _numbered_alike(earlier: Sequence[LogRow], later: Sequence[LogRow]) -> bool:
    """Rounds may be numbered afresh for each dealer or shift. One number then has two results."""

    def results(rows: Sequence[LogRow]) -> dict[Cells, Cells]:
        return {
            (row.cell("table"), row.cell("day"), row.cell("round")): (
                row.cell("result"),
                row.cell("dealer_cards"),
            )
            for row in rows
            if row.cell("round")
        }

    was, now = results(earlier), results(later)
    agreeing = [was[key] == now[key] for key in was.keys() & now.keys()]
    return 2 * sum(agreeing) >= len(agreeing)
