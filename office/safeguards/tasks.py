import logging
import threading
from contextlib import suppress

from django.db import connection
from django.utils import timezone

from casino.celery import app
from office.safeguards import operations, queries
from office.safeguards.models import SecondCopy

SENDER = "second copy"

log = logging.getLogger(__name__)


@app.task(name="pitbook.second_copy", has_work=staticmethod(lambda: queries.copy_due(timezone.now())))
def second_copy() -> None:
    """The copy is sent by a thread, so that a slow target holds up none of a lone worker's other tasks."""
    is_sending = any(thread.name == SENDER for thread in threading.enumerate())
    if not is_sending and (row := queries.copy_due(timezone.now())):
        threading.Thread(target=_send, args=[row], name=SENDER, daemon=True).start()


def _send(row: SecondCopy) -> None:
    try:
        with suppress(operations.CopyInProgress):
            operations.send_copy(row)
    except Exception:
        log.exception("The second copy could not be tried, and will be again.")
    finally:
        connection.close()
