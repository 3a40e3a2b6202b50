"""An audit's rows as findings, up to a stated number."""

import re
from collections import Counter
from collections.abc import Callable

from django.utils.text import capfirst

from casino.house.models import House
from casino.records.journal import storable
from casino.rounds import Row, Verdict
from casino.rules.settlement import Conditions, Part, show_odds
from surveillance.audit import overlap
from surveillance.audit.models import QUOTED, QUOTED_IF_GIVEN, Finding, RoundLog
from surveillance.audit.placing import Floor

# Counted apart, so that a column of bad cells cannot crowd out a wrong payout.
MOST_ERRORS, MOST_UNREADABLE = 1000, 200
MOST_NOTES = 30
MOST_PARTS = 12


class Gathering:
    def __init__(self, log: RoundLog, floor: Floor) -> None:
        self.log, self.floor = log, floor
        self.found: list[Finding] = []
        self.left_out = 0
        self._room = {False: MOST_ERRORS, True: MOST_UNREADABLE}
        self._blocked: Counter[str] = Counter()
        # Decided findings take up no room, so auditing again brings the next ones.
        self._decided = set(log.findings.exclude(decision=None).values_list("line", "likeness"))
        self._decided_lines = {line for line, _ in self._decided}
        # Of those lines, the ones that have not come up as findings this time.
        self.mended = set(self._decided_lines)

    def add(self, row: Row, terms: str) -> None:
        self.mended.discard(row.line)
        if obstacle := next(filter(self.floor.obstacles.__contains__, _notes(row)), None):
            self._blocked[obstacle] += 1
            # The first row stands for all that have the same cause.
            if self._blocked[obstacle] > 1:
                return
        is_unreadable = row.verdict == Verdict.UNREADABLE
        if row.line in self._decided_lines and (row.line, self.finding(row, terms).likeness) in self._decided:
            return
        if self._room[is_unreadable]:
            self._room[is_unreadable] -= 1
            self.found.append(self.finding(row, terms))
        else:
            self.left_out += 1

    def notes(self) -> list[str]:
        found = [
            f"{cause} {rows:,} {'row was' if rows == 1 else 'rows were'} not audited for that reason."
            for cause, rows in self._blocked.most_common()
        ] + list(self.floor.notes)
        more = [f"And {len(found) - MOST_NOTES:,} more notes like these."] if len(found) > MOST_NOTES else []
        return [storable(note, 500) for note in found[:MOST_NOTES]] + more

    def finding(self, row: Row, terms: str) -> Finding:
        table = self.floor.table(row.texts.get("table", ""))
        when, named = self.floor.when(table, row.time), row.texts.get("dealer", "")
        dealer = self.floor.dealer_of(named, table, when)
        finding = Finding(
            log=self.log,
            line=row.line,
            cell=row.cell,
            verdict=row.verdict.value,
            table=table,
            currency=table.currency if table else None,
            day=when.day,
            shift=when.shift,
            played_at=when.moment,
            dealer=dealer,
            dealer_name=storable(str(dealer or named)),
            game=storable(row.game),
            terms=terms,
            due=row.due if table else None,
            recorded=row.recorded if table else None,
            explanation=storable(_explanation(row), 2000),
            slip=storable(row.slip, 500),
            **{name: storable(row.texts.get(name, "")) for name in QUOTED},
            **{name: storable(row.texts.get(name, "")) or None for name in QUOTED_IF_GIVEN},
        )
        finding.likeness = overlap.likeness_of(finding, row)
        return finding


def _notes(row: Row) -> list[str]:
    """Without the name of the cell, which a finding keeps apart."""
    return [re.sub(rf"^[^:]*\b{row.cell}\b[^:]*: ", "", note) if row.cell else note for note in row.notes]


def _explanation(row: Row) -> str:
    """How the amount that is due comes about, and whatever else the rules had to say."""
    show = Conditions(decimals=row.decimals, number_format=House.get().number_format).show
    parts = [
        f"{part.label}: {show(part.stake)} "
        + (f"at {show_odds(part.odds)} pays {show(part.amount)}." if part.amount > 0 else _unpaid(part, show))
        for part in (row.settlement.parts if row.settlement and row.due is not None else ())
    ]
    if len(parts) > MOST_PARTS:
        parts[MOST_PARTS:] = [f"And {len(parts) - MOST_PARTS} more parts."]
    return " ".join([*map(capfirst, parts), *(note for note in _notes(row) if note != row.slip)])


def _unpaid(part: Part, show: Callable[[int], str]) -> str:
    if part.amount == 0:
        return "stands off."
    return "loses." if part.amount == -part.stake else f"loses {show(-part.amount)}."
