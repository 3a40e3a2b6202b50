"""Serving in production: `gunicorn -c python:casino.gunicorn`. See docs/operate/production.md."""

import logging
import os
import sys

from django.db import Error, connection

from casino import logs, startup
from casino.refusals import Refused
from casino.startup import THREADS

MOST_WORKERS = 64
_log = logging.getLogger(__name__)


def _workers() -> int:
    # Each thread keeps a connection, and PostgreSQL allows 100 unless it is told otherwise.
    given = os.environ.get("PITBOOK_WORKERS") or str(min(max(os.cpu_count() or 1, 2), 4))
    if not given.isdecimal() or not 1 <= int(given) <= MOST_WORKERS:
        raise Refused(f"PITBOOK_WORKERS must be a whole number from 1 to {MOST_WORKERS}.")
    return int(given)


def _prepare() -> int:
    """Refuse here, once and in plain words, what would otherwise fail in every worker."""
    logs.write_json()
    try:
        count = _workers()
        startup.require_shared_secrets()
        startup.start_django()
        startup.require_ready()
    except Refused as refusal:
        _log.critical(refusal.message)
        sys.exit(2)
    except Error as error:
        _log.critical("The database cannot be used: %s", error)
        sys.exit(1)
    # The workers are forked from this process, and must not share its connection.
    connection.close()
    return count


wsgi_app = "casino.wsgi:application"
bind = os.environ.get("PITBOOK_BIND") or "127.0.0.1:8000"
workers = _prepare()
worker_class = "gthread"
threads = THREADS
preload_app = True
# For a worker that has stopped answering altogether. A slow request does not count.
timeout = 60
# Longer than a form waits for the write lock.
graceful_timeout = 35
# Longer than the proxy keeps an idle connection, so that it never sends a form down one that is closing.
keepalive = 130
# casino.wsgi alone decides whose headers to believe.
forwarded_allow_ips = ""
secure_scheme_headers: dict[str, str] = {}
control_socket_disable = True
logconfig_dict = logs.CONFIG
