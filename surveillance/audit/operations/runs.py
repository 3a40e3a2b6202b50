"""Auditing a log in the background, and comparing it with others. Either can be killed or run twice."""

import logging
import secrets
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import datetime
from functools import cache, lru_cache
from typing import Any, TypeVar

from django.db import OperationalError
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from casino.house.models import House
from casino.records import journal
from casino.records.journal import storable
from casino.records.sqlite3.base import Busy
from casino.rounds import Audit, Row, Verdict
from casino.rounds.log import Memo, identity_of, name_of
from casino.tabular import Report, Unusable
from casino.tabular.report import how_read, label
from surveillance.audit.comparison import WRITTEN, Cells, Comparison, LogRow
from surveillance.audit.imports import FindingCollector, open_log
from surveillance.audit.models import Finding, LogFile, RoundLog
from surveillance.audit.operations import readings
from surveillance.audit.queries.findings import due_logs, uncompared_logs
from surveillance.audit.queries.rounds import LogContext

Stage = RoundLog.Stage
MOST_ATTEMPTS = 3
# Findings saved in one transaction.
BATCH = 50
PROGRESS_EVERY_S = 0.5
# How long one sweep goes on comparing logs that an earlier version audited.
CATCH_UP_S = 20

logger = logging.getLogger(__name__)
Item = TypeVar("Item")


class Superseded(Exception):
    """The log has been removed, or another run has taken it over."""


def run_audit(log_id: int) -> None:
    """Does nothing unless the log is due. If several workers ask at once, only one audits it."""
    run = AuditRun(log_id)
    if not run.claim():
        return
    with suppress(Superseded):
        try:
            with House.remembered():
                run.execute()
        except Superseded:
            raise
        except Unusable as error:
            run.update(stage=Stage.FAILED, failure=storable(str(error), 2000))
        except (Busy, OperationalError):
            logger.warning("The database was busy. Round log %s waits for a later sweep.", log_id)
        except LogFile.DoesNotExist:
            # This log, or one that it was being compared with, has been removed.
            run.update(stage=Stage.QUEUED)
        except Exception:
            logger.exception("Round log %s was not audited.", log_id)
            run.update(stage=Stage.FAILED, failure="The audit failed. The server's log says which.")
        except BaseException:
            # The worker is being stopped, which is no fault of the log's.
            with suppress(Superseded):
                run.update(stage=Stage.QUEUED, attempts=F("attempts") - 1)
            raise


def compare_old_logs() -> None:
    until = time.monotonic() + CATCH_UP_S
    for log in uncompared_logs():
        try:
            with House.remembered():
                LogComparer().catch_up(log)
        except Exception:
            logger.exception(
                "Round log %s was not compared with the others. A later sweep tries again.", log.pk
            )
        if time.monotonic() > until:
            return


class AuditRun:
    """One worker's attempt at a log. It writes only while the log still carries its token."""

    def __init__(self, log_id: int) -> None:
        self.log_id, self.token = log_id, secrets.token_hex(16)
        self._updated_at = time.monotonic()

    def claim(self) -> bool:
        mine = {"run": self.token, "alive_at": timezone.now(), "attempts": F("attempts") + 1}
        return bool(due_logs().filter(pk=self.log_id).update(stage=Stage.AUDITING, percent=0, **mine))

    def update(self, **changes: Any) -> None:
        self._updated_at = time.monotonic()
        if not self._own_log().update(alive_at=timezone.now(), **changes):
            raise Superseded

    def execute(self) -> None:
        log = self._own_log().select_related("table").first()
        if log is None:
            raise Superseded
        if log.attempts > MOST_ATTEMPTS:
            raise Unusable(f"The audit was cut off {MOST_ATTEMPTS} times. The server may be short of memory.")
        context = LogContext(log)
        collector = FindingCollector(log, context)
        with open_log(context, progress=self._progress) as audit:
            for row in audit.findings():
                collector.add(row, audit.terms)
            counts, notes = audit.summary.as_json(), [storable(note, 500) for note in audit.notes]
        self.update(how_read=_how_read(audit.report))
        for batch in _batches(collector.found):
            with self._locked():
                readings.save_findings(log, batch)
        LogComparer(self._heartbeat).compare(log, context.covered, now_correct=collector.now_correct)
        notes += collector.notes()
        self.update(stage=Stage.AUDITED, percent=100, counts=counts, notes=notes, left_out=collector.left_out)

    def _own_log(self) -> QuerySet[RoundLog]:
        return RoundLog.objects.filter(pk=self.log_id, run=self.token, stage=Stage.AUDITING)

    def _progress(self, done: int, total: int) -> None:
        if time.monotonic() - self._updated_at >= PROGRESS_EVERY_S:
            self.update(percent=min(99, 100 * done // max(total, 1)))

    def _heartbeat(self) -> None:
        if time.monotonic() - self._updated_at >= PROGRESS_EVERY_S:
            self.update()

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Findings are working data, so this leaves no journal entry. The lock orders it with decisions."""
        with journal.writing("audit_log", by=None, now=timezone.now()):
            self.update()
            yield


def _how_read(report: Report) -> list[tuple[str, str]]:
    used = (each for each in report.columns if each["name"])
    columns = [(label(each["name"]), f"Column {each['letter']} {each['heading']}") for each in used]
    return [(name, storable(text.strip(), 200)) for name, text in (*how_read(report), *columns)]


class LogComparer:
    """Finds the bets that a log shares with other logs. `heartbeat` is called often, and may stop it."""

    def __init__(self, heartbeat: Callable[[], object] = lambda: None) -> None:
        self.heartbeat = heartbeat

    def catch_up(self, log: RoundLog) -> None:
        """For a log that was audited before logs were compared."""
        with self._open(log) as (audit, context):
            audit.summarise()
        self.compare(log, context.covered)

    def compare(self, log: RoundLog, covers: Collection[str], *, now_correct: Collection[int] = ()) -> None:
        """`now_correct` are its lines with a decision, in which this audit found nothing wrong."""
        log.covers = sorted(covers)
        self._keep_if_correct(
            log, dict(log.findings.filter(line__in=now_correct).values_list("line", "identity"))
        )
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
            for batch in _batches(list(bets)):
                with self._locked():
                    readings.join(log, {line: bets[line] for line in batch})
        self._update_shared_bets(log)

    def _keep_if_correct(self, log: RoundLog, bets: dict[int, str]) -> None:
        """A correct row is no finding, unless it is a later reading of one."""
        if not bets:
            return
        with self._open(log) as (audit, context):
            collector = FindingCollector(log, context)
            rows = (row for row in audit.rows() if row.line in bets and row.verdict == Verdict.CORRECT)
            found = [collector.finding(row, audit.terms) for row in rows]
        for batch in _batches(found):
            with self._locked():
                readings.save_correct(log, [(finding, bets[finding.line]) for finding in batch])

    def _update_shared_bets(self, log: RoundLog) -> None:
        others = Finding.objects.filter(identity=OuterRef("identity"), log__lt=log.pk)
        if not (shared := list(set(log.findings.filter(Exists(others)).values_list("identity", flat=True)))):
            return
        with self._open(log) as (audit, _):
            names_dealers = "dealer" in audit.columns
        for batch in _batches(shared):
            with self._locked():
                readings.carry_dealers_over(log, batch, names_dealers=names_dealers)
                readings.reopen_doubles(batch)
                readings.update_statuses(batch)

    def _rows(self, log: RoundLog) -> list[LogRow]:
        with self._open(log) as (audit, context):
            return list(_log_rows(audit.rows(), context))

    @contextmanager
    def _open(self, log: RoundLog) -> Iterator[tuple[Audit, LogContext]]:
        self.heartbeat()
        with open_log(context := LogContext(log), progress=lambda *_: self.heartbeat()) as audit:
            yield audit, context

    def _locked(self) -> AbstractContextManager[object]:
        self.heartbeat()
        return journal.writing("compare_logs", by=None, now=timezone.now())


def _overlapping(log: RoundLog, **which: int) -> list[int]:
    own, compared = set(log.covers or ()), RoundLog.objects.filter(covers__isnull=False, **which)
    return [key for key, covers in compared.values_list("pk", "covers") if not own.isdisjoint(covers or ())]


def _last_read_in(earlier: RoundLog, *, before: RoundLog) -> dict[int, str]:
    """By line, the identities of its bets that no log up to `before` has read again."""
    since = Finding.objects.filter(identity=OuterRef("identity"), log__gt=earlier.pk, log__lte=before.pk)
    return dict(earlier.findings.exclude(Exists(since)).values_list("line", "identity"))


def _log_rows(rows: Iterable[Row], context: LogContext) -> Iterator[LogRow]:
    names = Memo(identity_of, most=10_000)

    @lru_cache(maxsize=1)
    def of_the_round(name: str, time: datetime | None, named: str) -> tuple[Cells, datetime | None, str]:
        table = context.table(name)
        when = context.when(table, time)
        minute = int(when.moment.timestamp()) // 60 if when.moment else None
        placed = tuple(str(part or "") for part in (table, when.day, minute))
        return placed, when.moment, name_of(str(context.dealer(named) or named))

    for row in rows:
        placed, moment, dealer = of_the_round(
            row.texts.get("table", ""), row.time, row.texts.get("dealer", "")
        )
        cells = (*placed, *[names[row.texts.get(name, "")] for name in WRITTEN])
        yield LogRow(row.line, cells, moment, dealer, row.verdict, row.difference)


def _batches(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    return (items[start : start + BATCH] for start in range(0, len(items), BATCH))
