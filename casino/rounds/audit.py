"""One pass over a round log."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from datetime import datetime
from typing import IO, Self

from casino.rounds.clock import Clock
from casino.rounds.header import CARDS, POKER, RECORDED, ROULETTE, find_header
from casino.rounds.judging import Judge
from casino.rounds.log import BOUNDS, Log, Round, name_of, text_of
from casino.rounds.memo import Memo
from casino.rounds.screening import Screen
from casino.rounds.times import Dated, Timed
from casino.rounds.verdicts import FINDINGS, Row, Rules, Summary, Verdict
from casino.rounds.wagers import Reader
from casino.rules.poker import Poker
from casino.rules.roulette import Roulette
from casino.rules.settlement import Terms, Unreadable
from casino.tabular import Bounds, open_sheets

# Gives the rules of a table at a time, or raises `Unreadable`.
Choose = Callable[[str, datetime | None], Rules]
# Is told the lines done, and the lines in all.
Progress = Callable[[int, int], object]
PROGRESS_LINES = 5_000


class Audit:
    """Raises `Unusable` at once for a file that is no round log or is too large.

    `rows`, `findings` and `summarise` each read the log from the top, and leave `summary` and `notes`
    complete. They raise `Unusable` on meeting a round of too many rows.

    `decimal_mark` binds every amount. `usual_mark` decides `1,250` only where the file shows no mark itself.
    """

    def __init__(
        self,
        file: IO[bytes],
        rules: Rules | Choose,
        *,
        progress: Progress | None = None,
        decimal_mark: str | None = None,
        usual_mark: str | None = None,
        day_first: bool | None = None,
        dated: Dated | None = None,
        timed: Timed | None = None,
        sheet: str | None = None,
        bounds: Bounds = BOUNDS,
    ) -> None:
        if not {decimal_mark, usual_mark} <= {None, ".", ","}:
            raise ValueError("The decimal mark is a point or a comma.")
        needs: list[tuple[str, ...]] = [ROULETTE, CARDS]
        if isinstance(rules, Rules):
            needs = [
                ROULETTE
                if isinstance(game := rules.game, Roulette)
                else POKER
                if isinstance(game, Poker)
                else CARDS
            ]
        with ExitStack() as stack:
            self._log = Log(find_header(stack.enter_context(open_sheets(file, bounds)), needs, sheet))
            self._open = stack.pop_all()
        self._rules, self._progress = rules, progress
        self._clock = Clock(self._log, day_first=day_first, dated=dated, timed=timed)
        self._reader = Reader(self._log, decimal_mark, usual_mark)
        self._screens = Memo(self._screen, most=50)
        self._currencies: set[str] = set()
        self.summary = Summary()
        self.columns = frozenset(self._log.at)
        self.has_recorded = self._log.header.recorded is not None
        self.terms: Terms = self._log.header.recorded or "net"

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
        deque(self._run(screened=True, names_slips=False), maxlen=0)
        return self.summary

    @property
    def notes(self) -> list[str]:
        """About the file as a whole."""
        log, amounts = self._log, self._reader.amounts
        unused = " and ".join(name for name in RECORDED if name in log.at and name != self.terms)
        blank = self.summary.counts[Verdict.SETTLED] if self.has_recorded else 0
        whose = "as in the rest of the file" if log.mark_shown else "as the house writes them"
        notes = [
            log.header.sheet.note,
            not self.has_recorded and "The log has no net, returned or paid column, so it is only settled.",
            blank and f"Bets that are only settled, as their {self.terms} cell is empty: {blank:,}.",
            unused and f"The log is audited by its {self.terms} column, and not by {unused}.",
            amounts.leant_on_shown
            and f"Amounts are read with “{amounts.shown}” as the decimal mark, {whose}.",
            self.summary.overpaid is None and "The log has more than one currency, so nothing is totalled.",
            not self.summary.rows and "There are no bets below the header.",
        ]
        return [note for note in (*notes, *log.notes.values()) if isinstance(note, str) and note]

    def _run(self, *, screened: bool, names_slips: bool = True) -> Iterator[Row]:
        self.summary = Summary()
        judge = Judge(self._reader)
        judge.names_slips = names_slips
        cleared = Verdict.CORRECT if self.has_recorded else Verdict.SETTLED
        lines, told = self._log.header.sheet.lines, 0
        for batch in self._log.batches():
            left = sum(map(len, batch))
            for row in self._judged(batch, judge, screened=screened):
                self.summary.add(row)
                left -= 1
                yield row
            self.summary.counts[cleared] += left
            self._mind_currencies(batch)
            if self._progress and (line := batch[-1][-1][0]) >= told + PROGRESS_LINES:
                self._progress(told := line, lines)
        if self._progress:
            self._progress(lines, lines)

    def _judged(self, batch: list[Round], judge: Judge, *, screened: bool) -> Iterator[Row]:
        if isinstance(self._rules, Rules):
            yield from self._under(self._rules, None, batch, judge, screened=screened)
            return
        for records in batch:
            try:
                time = self._clock.of(records)
                rules = self._rules(self._table(records), time)
                self._check_currency(records, rules.currency)
            except Unreadable as fault:
                yield from [judge.unreadable(record, fault) for record in records]
            else:
                yield from self._under(rules, time, [records], judge, screened=screened)

    def _under(
        self, rules: Rules, time: datetime | None, rounds: list[Round], judge: Judge, *, screened: bool
    ) -> Iterator[Row]:
        screen = self._screens[rules] if screened else None
        for records in screen.doubtful(rounds) if screen else rounds:
            yield from judge.rows(records, rules, time)

    def _screen(self, rules: Rules) -> Screen | None:
        if isinstance(rules.game, Roulette) and {*ROULETTE} <= self._log.at.keys():
            return Screen(self._log, self._reader, rules.game, rules.conditions)
        return None

    def _table(self, records: Round) -> str:
        at = self._log.at.get("table")
        return "" if at is None else str(text_of(records[0][2][at]))

    def _check_currency(self, records: Round, own: str) -> None:
        if own and (at := self._log.at.get("currency")) is not None:
            for code in (name_of(cells[at]).upper() for _, _, cells in records):
                if code != own and len(code) == 3 and code.isascii() and code.isalpha():
                    message = f"This round is in {code}, and its table plays in {own}. Correct one of them."
                    raise Unreadable(message, "currency")

    def _mind_currencies(self, batch: list[Round]) -> None:
        if (at := self._log.at.get("currency")) is not None and len(self._currencies) < 2:
            named = {cells[at] for records in batch for _, _, cells in records}
            self._currencies |= set(map(name_of, named)) - {""}
        if len(self._currencies) > 1 or len(self._reader.signs) > 1:
            self.summary.overpaid = self.summary.underpaid = None
