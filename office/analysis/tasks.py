from casino.celery import app
from office.analysis.operations.months import archive_month
from office.analysis.queries.closes import closes


@app.task(name="pitbook.archive_months")
def archive_months() -> None:
    """Revise the report of each closed month that has been corrected. Asking for one does so sooner."""
    for close in closes():
        archive_month(close)
