"""One pass over a round log."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from datetime import datetime
from itertools import chain, combinations
from operator import itemgetter
from typing import IO, Any, Self

from casino.rounds.judge import Judge, WagerReader
from casino.rounds.log import (
    BOUNDS,
    CARDS,
    NAMES,
    POKER,
    RECORDED,
    ROULETTE,
    Clock,
    Dated,
    Log,
    Memo,
    Round,
    Timed,
)
from casino.rounds.screen import Screen
from casino.rounds.verdicts import FINDINGS, Row, Rules, Summary, Verdict
from casino.rules import money
from casino.rules.poker import Poker
from casino.rules.roulette import Roulette
from casino.rules.settlement import Terms, Unreadable
from casino.tabular import Bounds, Importer, text_of
from casino.tabular.currencies import agree
from casino.tabular.dates import DAY_FIRST, MONTH_FIRST
from casino.tabular.report import FIRST_ROWS

# Gives the rules of a table at a time, or raises `Unreadable`.
Choose = Callable[[str, datetime | None], Rules]
# Called with the number of lines done, and the number in all.
Progress = Callable[[int, int], object]
PROGRESS_LINES, MOST_REMEMBERED = 5_000, 20_000


class Audit:
    """Raises `Unusable` at once for a file that is no round log or is too large.

    `rows`, `findings` and `summarise` each read the log from the top, and leave `summary`, `notes` and
    `report` complete. They raise `Unusable` on meeting a round of too many rows, or at the end if the log
    leaves a question open, such as whether its hidden rows count.

    `choices` are the fields of `casino.tabular.Choices`, such as `sheet` and `decimal_mark`. `usual_mark`
    decides `1,250` only where the file shows no mark itself. An `Importer` brings its own.
    """

    def __init__(
        self,
        file: IO[bytes] | Importer,
        rules: Rules | Choose,
        *,
        progress: Progress | None = None,
        usual_mark: str | None = None,
        day_first: bool | None = None,
        dated: Dated | None = None,
        timed: Timed | None = None,
        bounds: Bounds = BOUNDS,
        **choices: Any,
    ) -> None:
        if day_first is not None:
            choices["date_order"] = DAY_FIRST if day_first else MONTH_FIRST
        file = Importer.of(file, usual_mark, **choices)
        needs: list[tuple[str, ...]] = []
        if isinstance(rules, Rules):
            game = rules.game
            needs = [ROULETTE if isinstance(game, Roulette) else POKER if isinstance(game, Poker) else CARDS]
        with ExitStack() as stack:
            self._log = Log(stack.enter_context(file), *needs, bounds=bounds)
            self._open = stack.pop_all()
        self._rules, self._progress = rules, progress
        self._clock, self._reader = Clock(self._log, dated=dated, timed=timed), WagerReader(self._log)
        self._screens = Memo(self._screen, most=50)
        self.summary, self.report = Summary(), file.report
        self.columns = frozenset(self._log.at)
        self.has_recorded = self._log.recorded is not None
        self.terms: Terms = self._log.recorded or "net"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._open.close()

    def rows(self) -> Iterator[Row]:
        return self._run(screened=False)

    def findings(self) -> Iterator[Row]:
        return (row for row in self._run(screened=True) if row.verdict in FINDINGS)

    def summarise(self) -> Summary:
        deque(self._run(screened=True, names_mistakes=False), maxlen=0)
        return self.summary

    def preview(self) -> None:
        """Completes the report, with the first rows and the totals. It reads amounts, and judges no bet."""
        report, at, totals = self.report, self._log.at, defaultdict[str, Counter[str]](Counter)
        report.rows = []
        # Plain rows that differ only in who played and when are read once.
        wagered = itemgetter(*(at[name] for name in at.keys() - {*NAMES, "date", "time"}))
        known: dict[object, tuple[str, dict[str, Any]]] = {}
        for records in chain.from_iterable(self._batches()):
            rules, known = None, known if len(known) < MOST_REMEMBERED else {}
            for _, number, cells in records:
                try:
                    rules = rules or self._rules_and_time(records)[0]
                    # A workbook's number 1.125 and its text “1.125” are equal, and may be two amounts.
                    key = rules, wagered(cells), type(cells) is list or tuple(map(type, cells))
                    if key not in known or getattr(cells, "fault", None):
                        known[key] = self._amounts(cells, rules)
                except Unreadable as error:
                    fault = getattr(cells, "fault", None) or error
                    report.refuse(f"{self._log.table.place(number, fault.column)}: {fault}")
                    continue
                currency, amounts = known[key]
                for name, amount in (("bets", 1), *amounts.items()):
                    totals[currency][name] += amount
                is_shown = report.used < FIRST_ROWS
                texts = self._reader.texts(cells) | self._clock.understood(records) if is_shown else {}
                report.use(number, texts | amounts)
        report.totals = [{"currency": currency, **sums} for currency, sums in totals.items()]

    def _amounts(self, cells: list[str], rules: Rules) -> tuple[str, dict[str, Any]]:
        """A row's currency, and its stake and what was recorded, in major units."""
        reader, decimals = self._reader, rules.conditions.decimals
        stake = reader.wager(cells, reader.texts(cells), rules).stake
        minors = {"stake": stake, self.terms: reader.recorded(cells, rules)}
        currency = rules.currency or reader.table.currencies.of_row(cells)
        amounts = {
            name: money.to_major(minor, decimals) for name, minor in minors.items() if minor is not None
        }
        return currency or reader.amount(cells, "stake", rules)[1], amounts

    @property
    def notes(self) -> list[str]:
        """About the file as a whole."""
        unused = " and ".join(name for name in RECORDED if name in self._log.at and name != self.terms)
        blank = self.summary.counts[Verdict.SETTLED] if self.has_recorded else 0
        notes = [
            not self.has_recorded and "The log has no net, returned or paid column, so no payout is checked.",
            blank and f"Bets whose payout cannot be checked, as their {self.terms} cell is empty: {blank:,}.",
            unused and f"The log is audited by its {self.terms} column, and not by {unused}.",
            self.summary.overpaid is None and "The log has more than one currency, so nothing is totalled.",
            self.report.is_empty and "There are no bets below the header.",
        ]
        return [note for note in (*notes, *self.report.remarks) if isinstance(note, str) and note]

    def _batches(self) -> Iterator[list[Round]]:
        report = self.report
        report.used, report.refused, report.problems, report.left_out = 0, 0, [], []
        return self._log.batches()

    def _run(self, *, screened: bool, names_mistakes: bool = True) -> Iterator[Row]:
        self.summary = Summary()
        judge = Judge(self._reader, names_mistakes=names_mistakes)
        cleared = Verdict.CORRECT if self.has_recorded else Verdict.SETTLED
        lines, reported = self._log.table.header.sheet.lines, 0
        self._log.table.alive = lambda: self._progress and self._progress(reported, lines)
        for batch in self._batches():
            left = sum(map(len, batch))
            for row in self._judged(batch, judge, screened=screened):
                self.summary.add(row)
                if row.verdict is Verdict.UNREADABLE:
                    self.report.refuse(row.notes[0] if row.cell else f"Line {row.line:,}: {row.notes[0]}")
                left -= 1
                yield row
            self.summary.counts[cleared] += left
            self.report.used = self.summary.rows - self.report.refused
            self._track_currencies(batch)
            if self._progress and (line := batch[-1][-1][0]) >= reported + PROGRESS_LINES:
                self._progress(reported := line, lines)
        if self._progress:
            self._progress(lines, lines)

    def _judged(self, batch: list[Round], judge: Judge, *, screened: bool) -> Iterator[Row]:
        if isinstance(self._rules, Rules) and not self._rules.currency:
            yield from self._judged_by(self._rules, None, batch, judge, screened=screened)
            return
        for records in batch:
            try:
                rules, time = self._rules_and_time(records)
            except Unreadable as fault:
                yield from [judge.unreadable(record, fault) for record in records]
            else:
                yield from self._judged_by(rules, time, [records], judge, screened=screened)

    def _judged_by(
        self, rules: Rules, time: datetime | None, rounds: list[Round], judge: Judge, *, screened: bool
    ) -> Iterator[Row]:
        screen = self._screens[rules] if screened else None
        for records in screen.doubtful(rounds) if screen else rounds:
            yield from judge.rows(records, rules, time)

    def _screen(self, rules: Rules) -> Screen | None:
        if isinstance(rules.game, Roulette) and {*ROULETTE} <= self._log.at.keys():
            return Screen(self._log, rules.game, rules.conditions, rules.currency)
        return None

    def _rules_and_time(self, records: Round) -> tuple[Rules, datetime | None]:
        rules, time, at = self._rules, None, self._log.at.get("table")
        if not isinstance(rules, Rules):
            time = self._clock.of(records)
            rules = rules("" if at is None else str(text_of(records[0][2][at])), time)
        for _, _, cells in records[: None if "currency" in self._log.at else 1] if rules.currency else ():
            self._log.table.currencies.check(cells, rules.currency, "its table")
        return rules, time

    def _track_currencies(self, batch: list[Round]) -> None:
        if (at := self._log.at.get("currency")) is not None:
            for cells in {cells[at]: cells for records in batch for _, _, cells in records}.values():
                self._log.table.currencies.of_row(cells)
        if not all(agree(*pair) for pair in combinations(self.report.currencies, 2)):
            self.summary.overpaid = self.summary.underpaid = None
