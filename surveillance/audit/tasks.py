"""Auditing uploaded logs in the background."""

from casino.celery import app
from surveillance.audit.operations import runs
from surveillance.audit.queries.findings import due_logs, uncompared_logs


@app.task(name="pitbook.audit_log")
def audit_log(log_id: int) -> None:
    runs.run_audit(log_id)


def _logs_wait() -> bool:
    return due_logs().exists() or uncompared_logs().exists()


@app.task(name="pitbook.sweep_logs", has_work=staticmethod(_logs_wait))
def sweep_logs() -> None:
    """Audit the logs that no broker was told of, and those whose worker has died."""
    for log_id in list(due_logs().values_list("pk", flat=True)):
        runs.run_audit(log_id)
    runs.compare_old_logs()
