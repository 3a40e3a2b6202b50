import logging
import sys

from celery import signals
from django.db import Error, connection
from django.utils import timezone

from casino.backup import earlier, pepper
from casino.celery import app
from casino.refusals import Refused
from office.recovery import operations

log = logging.getLogger(__name__)


@app.task(name="pitbook.encrypt_earlier_backups")
def encrypt_earlier_backups() -> None:
    try:
        earlier.encrypt_all()
    except Refused as refusal:
        log.error(refusal.message)
        operations.report_unencrypted(refusal.message, now=timezone.now())


@signals.worker_init.connect
def _require_pepper(**_: object) -> None:
    """A worker with the wrong PIN pepper would back up without it. Only an exit stops Celery here."""
    try:
        pepper.require()
    except Refused as refusal:
        log.critical(refusal.message)
        sys.exit(2)
    except Error as error:
        log.warning("The PIN pepper was not checked, because the database cannot be read: %s", error)
    # The workers are forked from this process, and must not share its connection.
    connection.close()
