"""Holding a log against those uploaded before it, for the bets that it reads differently."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from functools import cache, lru_cache
from typing import TypeVar

from django.db.models import Exists, OuterRef
from django.utils import timezone

from casino.records import journal
from casino.rounds import Audit, Row, Verdict
from casino.rounds.log import identity_of, name_of
from casino.rounds.memo import Memo
from surveillance.audit import overlap, readings
from surveillance.audit.files import open_log
from surveillance.audit.findings import Gathering
from surveillance.audit.matching import WRITTEN, Cells, Comparison, LogRow
from surveillance.audit.models import Finding, RoundLog
from surveillance.audit.placing import Floor

# Findings saved under one taking of the write lock.
BATCH = 50
Item = TypeVar("Item")


class Comparer:
    """It can run twice, or be cut off, without harm. `alive` is called as it goes, and may stop it."""

    def __init__(self, alive: Callable[[], object] = lambda: None) -> None:
        self.alive = alive

    def catch_up(self, log: RoundLog) -> None:
        """For a log that was audited before logs were compared."""
        with self._opened(log) as (opened, floor):
            opened.summarise()
        self.compare(log, floor.covered)

    def compare(self, log: RoundLog, covers: Collection[str], *, mended: Collection[int] = ()) -> None:
        """`mended` are its own lines with a decision, which this audit of it found nothing wrong with."""
        log.covers = sorted(covers)
        self._keep_if_correct(log, dict(log.findings.filter(line__in=mended).values_list("line", "identity")))
        self._with_earlier(log)
        RoundLog.objects.filter(pk=log.pk).update(covers=log.covers)
        # They may have been audited first, or have lost their link as this one was audited again.
        for later in RoundLog.objects.filter(pk__in=_overlapping(log, pk__gt=log.pk)).order_by("pk"):
            self._with_earlier(later)

    def _with_earlier(self, log: RoundLog) -> None:
        rows = cache(lambda: self._rows(log))
        for earlier in RoundLog.objects.filter(pk__in=_overlapping(log, pk__lt=log.pk)).order_by("-pk"):
            if not (sought := _last_read_in(earlier, before=log)):
                continue
            shared = log.findings.filter(identity__in=earlier.findings.values("identity"))
            taken = {*shared.values_list("line", flat=True), *(log.apart or ())}
            # A row that cannot be read says nothing of a bet that could.
            taken |= {row.line for row in rows() if row.verdict in (Verdict.UNREADABLE, Verdict.SETTLED)}
            pairs = Comparison(self._rows(earlier), rows()).pairs(sought, taken=taken)
            bets = {later: sought[line] for line, later in pairs.items()}
            own = set(log.findings.values_list("line", flat=True))
            self._keep_if_correct(log, {line: bet for line, bet in bets.items() if line not in own})
            for batch in batches(list(bets)):
                with self._locked():
                    overlap.join(log, {line: bets[line] for line in batch})
        self._settle(log)

    def _keep_if_correct(self, log: RoundLog, bets: dict[int, str]) -> None:
        """A correct row is no finding, unless it is a later reading of one."""
        if not bets:
            return
        with self._opened(log) as (opened, floor):
            gathering = Gathering(log, floor)
            rows = (row for row in opened.rows() if row.line in bets and row.verdict == Verdict.CORRECT)
            found = [gathering.finding(row, opened.terms) for row in rows]
        for batch in batches(found):
            with self._locked():
                overlap.keep_correct(log, [(finding, bets[finding.line]) for finding in batch])

    def _settle(self, log: RoundLog) -> None:
        others = Finding.objects.filter(identity=OuterRef("identity"), log__lt=log.pk)
        if not (shared := list(set(log.findings.filter(Exists(others)).values_list("identity", flat=True)))):
            return
        with self._opened(log) as (opened, _):
            names_dealers = "dealer" in opened.columns
        for batch in batches(shared):
            with self._locked():
                overlap.carry_dealers_over(log, batch, names_dealers=names_dealers)
                overlap.ask_about_doubles(batch)
                readings.settle(batch)

    def _rows(self, log: RoundLog) -> list[LogRow]:
        with self._opened(log) as (opened, floor):
            return list(_log_rows(opened.rows(), floor))

    @contextmanager
    def _opened(self, log: RoundLog) -> Iterator[tuple[Audit, Floor]]:
        self.alive()
        with open_log(floor := Floor(log), progress=lambda *_: self.alive()) as opened:
            yield opened, floor

    def _locked(self) -> AbstractContextManager[object]:
        self.alive()
        return journal.writing("compare_logs", by=None, now=timezone.now())


def _overlapping(log: RoundLog, **which: int) -> list[int]:
    own, compared = set(log.covers or ()), RoundLog.objects.filter(covers__isnull=False, **which)
    return [key for key, covers in compared.values_list("pk", "covers") if not own.isdisjoint(covers or ())]


def _last_read_in(earlier: RoundLog, *, before: RoundLog) -> dict[int, str]:
    """By line, its bets that no log since has been found to hold."""
    since = Finding.objects.filter(identity=OuterRef("identity"), log__gt=earlier.pk, log__lte=before.pk)
    return dict(earlier.findings.exclude(Exists(since)).values_list("line", "identity"))


def _log_rows(rows: Iterable[Row], floor: Floor) -> Iterator[LogRow]:
    names = Memo(identity_of, most=10_000)

    @lru_cache(maxsize=1)
    def of_the_round(name: str, time: datetime | None, named: str) -> tuple[Cells, datetime | None, str]:
        table = floor.table(name)
        when = floor.when(table, time)
        minute = int(when.moment.timestamp()) // 60 if when.moment else None
        placed = tuple(str(part or "") for part in (table, when.day, minute))
        return placed, when.moment, name_of(str(floor.dealer(named) or named))

    for row in rows:
        placed, moment, dealer = of_the_round(
            row.texts.get("table", ""), row.time, row.texts.get("dealer", "")
        )
        cells = (*placed, *[names[row.texts.get(name, "")] for name in WRITTEN])
        yield LogRow(row.line, cells, moment, dealer, row.verdict, row.difference)


def batches(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    return (items[start : start + BATCH] for start in range(0, len(items), BATCH))
