"""One audit of one log. It can run twice, or be killed at any point, without harm."""

import logging
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

from django.db import OperationalError
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from casino.house.models import House
from casino.records import journal
from casino.records.journal import storable
from casino.records.sqlite3.base import Busy
from casino.tabular import Report, Unusable
from casino.tabular.account import how_read, label
from surveillance.audit import overlap
from surveillance.audit.comparing import Comparer, batches
from surveillance.audit.files import open_log
from surveillance.audit.findings import Gathering
from surveillance.audit.models import LogFile, RoundLog
from surveillance.audit.placing import Floor

Stage = RoundLog.Stage

# A run that has been silent for this long is taken to be dead. Opening a workbook may take most of it.
SILENCE = timedelta(seconds=60)
MOST_ATTEMPTS = 3
PROGRESS_EVERY_S = 0.5
# How long one sweep goes on comparing logs that an earlier version audited.
CATCH_UP_S = 20

logger = logging.getLogger(__name__)


class Superseded(Exception):
    """The log has been removed, or another run has taken it over."""


def due() -> QuerySet[RoundLog]:
    now = timezone.now()
    silent = Q(alive_at__lt=now - SILENCE) | Q(alive_at__gt=now + SILENCE)
    abandoned = Q(stage=Stage.AUDITING) & silent
    return RoundLog.objects.filter(Q(stage=Stage.QUEUED) | abandoned).order_by("pk")


def audit(log_id: int) -> None:
    """Does nothing unless the log is due. Of several who ask at once, one gets it."""
    run = Run(log_id)
    if not run.claim():
        return
    with suppress(Superseded):
        try:
            with House.remembered():
                run.carry_out()
        except Superseded:
            raise
        except Unusable as error:
            run.note(stage=Stage.FAILED, failure=storable(str(error), 2000))
        except (Busy, OperationalError):
            logger.warning("The database was busy. Round log %s waits for a later sweep.", log_id)
        except LogFile.DoesNotExist:
            # This log, or one that it was being compared with, has been removed.
            run.note(stage=Stage.QUEUED)
        except Exception:
            logger.exception("Round log %s was not audited.", log_id)
            run.note(stage=Stage.FAILED, failure="The audit met a fault. The server's log says which.")
        except BaseException:
            # The worker is being stopped, which is no fault of the log's.
            with suppress(Superseded):
                run.note(stage=Stage.QUEUED, attempts=F("attempts") - 1)
            raise


def catch_up() -> None:
    until = time.monotonic() + CATCH_UP_S
    for log in RoundLog.objects.filter(stage=Stage.AUDITED, covers__isnull=True).order_by("pk"):
        try:
            with House.remembered():
                Comparer().catch_up(log)
        except Exception:
            logger.exception(
                "Round log %s was not compared with the others. A later sweep tries again.", log.pk
            )
        if time.monotonic() > until:
            return


def _how_read(report: Report) -> list[tuple[str, str]]:
    used = (each for each in report.columns if each["name"])
    columns = [(label(each["name"]), f"Column {each['letter']} {each['heading']}") for each in used]
    return [(name, storable(text.strip(), 200)) for name, text in (*how_read(report), *columns)]


class Run:
    def __init__(self, log_id: int) -> None:
        self.log_id, self.token = log_id, secrets.token_hex(16)
        self._noted = time.monotonic()

    def claim(self) -> bool:
        mine = {"run": self.token, "alive_at": timezone.now(), "attempts": F("attempts") + 1}
        return bool(due().filter(pk=self.log_id).update(stage=Stage.AUDITING, percent=0, **mine))

    def note(self, **changes: Any) -> None:
        self._noted = time.monotonic()
        if not self._held().update(alive_at=timezone.now(), **changes):
            raise Superseded

    def carry_out(self) -> None:
        log = self._held().select_related("table").first()
        if log is None:
            raise Superseded
        if log.attempts > MOST_ATTEMPTS:
            raise Unusable(f"The audit was cut off {MOST_ATTEMPTS} times. The server may be short of memory.")
        floor = Floor(log)
        gathering = Gathering(log, floor)
        with open_log(floor, progress=self._progress) as opened:
            for row in opened.findings():
                gathering.add(row, opened.terms)
            counts, notes = opened.summary.as_json(), [storable(note, 500) for note in opened.notes]
        self.note(how_read=_how_read(opened.report))
        for batch in batches(gathering.found):
            with self._locked():
                overlap.keep(log, batch)
        Comparer(self._alive).compare(log, floor.covered, mended=gathering.mended)
        notes += gathering.notes()
        self.note(stage=Stage.AUDITED, percent=100, counts=counts, notes=notes, left_out=gathering.left_out)

    def _held(self) -> QuerySet[RoundLog]:
        return RoundLog.objects.filter(pk=self.log_id, run=self.token, stage=Stage.AUDITING)

    def _progress(self, done: int, total: int) -> None:
        if time.monotonic() - self._noted >= PROGRESS_EVERY_S:
            self.note(percent=min(99, 100 * done // max(total, 1)))

    def _alive(self) -> None:
        if time.monotonic() - self._noted >= PROGRESS_EVERY_S:
            self.note()

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Findings are working data, so this leaves no journal entry. The lock orders it with decisions."""
        with journal.writing("audit_log", by=None, now=timezone.now()):
            self.note()
            yield
