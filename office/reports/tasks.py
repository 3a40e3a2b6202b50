"""Archiving in the background. Either task can run twice, or die half-way, without harm."""

import logging

from casino.celery import app
from casino.web import pdf
from casino.web.pdf_workers import REPORTS
from office.reports import operations
from office.reports.queries import days
from surveillance.audit.tasks import sweep_logs

log = logging.getLogger(__name__)


@app.task(name="pitbook.archive_report")
def archive_report(revision_id: int) -> None:
    # Without Pango the report stays due, and the first sweep after it is installed archives it.
    if pdf.available(REPORTS):
        operations.archive(revision_id)


@app.task(name="pitbook.sweep")
def sweep() -> None:
    """Archive whatever is due and not done. One report that fails does not hold up the rest."""
    for revision_id in days.unarchived_revisions():
        try:
            # Someone may be waiting for an uploaded log, which a lone worker would leave until the end.
            sweep_logs()
            archive_report(revision_id)
        except Exception:
            log.exception("Revision %s was not archived. The next sweep tries again.", revision_id)
