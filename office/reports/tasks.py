"""Archiving in the background. Either task can run twice, or die half-way, without harm."""

import logging
import time

from casino.celery import SWEEP_EVERY_S, app
from casino.web import pdf
from casino.web.pdf_workers import REPORTS
from office.reports import operations
from office.reports.queries import days
from surveillance.audit.tasks import sweep_logs

# A report that fails waits this many times as long as it took, so that it cannot keep a lone worker busy.
WAIT_FACTOR = 10

log = logging.getLogger(__name__)
# By revision, on the monotonic clock.
_not_before: dict[int, float] = {}


@app.task(name="pitbook.archive_report")
def archive_report(revision_id: int) -> None:
    # Without Pango the report stays due, and the first sweep after it is installed archives it.
    if pdf.available(REPORTS):
        operations.archive(revision_id)


@app.task(name="pitbook.sweep")
def sweep() -> None:
    """Archive whatever is due and not done. One report that fails does not hold up the rest."""
    for revision_id in days.unarchived_revisions():
        if (began := time.monotonic()) < _not_before.get(revision_id, began):
            continue
        try:
            # Someone may be waiting for an uploaded log, which a lone worker would leave until the end.
            sweep_logs()
            archive_report(revision_id)
        except Exception:
            log.exception("Revision %s was not archived. A later sweep tries again.", revision_id)
            if (took := time.monotonic() - began) > SWEEP_EVERY_S:
                _not_before[revision_id] = began + took * (1 + WAIT_FACTOR)
