from casino.celery import app
from floats.results.operations import keep_earlier_results
from office.analysis.operations.months import archive_month
from office.analysis.queries.closes import closes


@app.task(name="pitbook.archive_months")
def archive_months() -> None:
    """Revise the report of each closed month that has been corrected. Asking for one does so sooner."""
    for close in closes():
        archive_month(close)


@app.task(name="pitbook.keep_results")
def keep_results() -> None:
    """It has work only after an upgrade from before 0.9, or the restore of a backup as old."""
    keep_earlier_results()
