"""Auditing uploaded logs in the background."""

from casino.celery import app
from surveillance.audit import running


@app.task(name="pitbook.audit_log")
def audit_log(log_id: int) -> None:
    running.audit(log_id)


@app.task(name="pitbook.sweep_logs")
def sweep_logs() -> None:
    """Audit the logs that no broker was told of, and those whose worker has died."""
    for log_id in list(running.due().values_list("pk", flat=True)):
        running.audit(log_id)
    running.catch_up()
