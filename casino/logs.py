"""Writing the operator's log, which holds nothing that anybody typed.

An exception's message can quote anything: a row that the database refused, a form's field, a link. So an
exception is logged as its class and its frames, and with its message only where the system wrote that.
"""

import copy
import logging
import logging.config
import os
import re
import sqlite3
import sys
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from traceback import walk_tb
from typing import Any

from pythonjsonlogger.json import JsonFormatter

# Not among the settings, because a fault in those has to be logged too.
CONFIG: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"safe": {"()": "casino.logs.formatter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "safe"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        # A refused form is everyday business, not something for the operator's log.
        "django.request": {"level": "ERROR"},
        # Its warnings quote what was typed as a staff number, which is sometimes a password.
        "axes": {"level": "ERROR"},
        "gunicorn.error": {"level": "INFO", "handlers": [], "propagate": True},
        "gunicorn.access": {"level": "WARNING", "handlers": []},
    },
}
HIDDEN = "[hidden]"
SCRUBBED = [
    # The password in a database's or a broker's URL.
    (re.compile(r"(?<=://)[^/\s]*@"), f"{HIDDEN}@"),
    # A query string.
    (re.compile(r"\?\S+"), f"?{HIDDEN}"),
    # Anything as long and unbroken as a token or the secret of a one-time link.
    (re.compile(r"[\w-]{32,}"), HIDDEN),
    # Gunicorn quotes what it could not parse.
    (re.compile(r"(?<=^Invalid request from ip=)(\S*): .*", re.DOTALL), r"\1"),
]
# These libraries raise about a connection, and never quote what was sent over it.
SAFE_TO_QUOTE = (
    "kombu.exceptions.OperationalError",
    "redis.exceptions.ConnectionError",
    "redis.exceptions.TimeoutError",
)
MOST_CAUSES = 5


def write_json() -> None:
    """For gunicorn and Celery, whose logs a program collects."""
    os.environ.setdefault("PITBOOK_LOG_FORMAT", "json")
    logging.config.dictConfig(CONFIG)
    logging.captureWarnings(True)


def formatter() -> logging.Formatter:
    return JsonLines() if os.environ.get("PITBOOK_LOG_FORMAT") == "json" else PlainLines()


class JsonLines(JsonFormatter):
    def format(self, record: logging.LogRecord) -> str:
        return self.jsonify_log_record(_fields(record))


class PlainLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = _fields(record)
        lines = ["{time} {level} {logger}: {message}".format_map(fields)]
        for error in fields.get("errors", []):
            lines += [f"Traceback of {error['error']}", *(f"  {frame}" for frame in error["frames"])]
        return "\n".join(lines)


def describe(error: BaseException) -> str:
    kind = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    words = str(error) if kind in SAFE_TO_QUOTE else _system_message(error)
    return f"{kind}: {words}" if words else kind


def _system_message(error: BaseException) -> str:
    if type(error).__module__ == "django.db.utils" and error.__cause__:
        error = error.__cause__
    if isinstance(error, OSError):
        return os.strerror(error.errno) if error.errno and error.errno > 0 else ""
    if isinstance(error, sqlite3.Error):
        return getattr(error, "sqlite_errorname", "")
    psycopg = sys.modules.get("psycopg")
    if psycopg and isinstance(error, psycopg.Error):
        if isinstance(error, psycopg.OperationalError | psycopg.errors.InsufficientPrivilege):
            return str(error).partition("\n")[0]
        return " ".join(filter(None, [error.sqlstate, error.diag.table_name, error.diag.constraint_name]))
    return ""


def _fields(record: logging.LogRecord) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname,
        "logger": record.name,
        "process": record.process,
        "message": _scrub(_message(record)),
    }
    request = getattr(record, "request", None)
    if hasattr(request, "META"):
        fields |= _about(request) | {"status": getattr(record, "status_code", None)}
    if record.exc_info and record.exc_info[1]:
        fields["errors"] = [
            {"error": _scrub(describe(error)), "frames": _frames(error)}
            for error in _chain(record.exc_info[1])
        ]
    return fields


def _message(record: logging.LogRecord) -> str:
    error = record.exc_info[1] if record.exc_info else None
    if error and record.name.startswith("django.security."):
        # The message is the exception's.
        return "The request was refused."
    safe = copy.copy(record)
    safe.msg = _without_message(record.msg)
    if isinstance(record.args, Mapping):
        # Celery passes a failed task's exception as text.
        failure = {"exc": describe(error) if error else HIDDEN, "traceback": HIDDEN}
        safe.args = {name: failure.get(name, _without_message(value)) for name, value in record.args.items()}
    else:
        safe.args = tuple(_without_message(value) for value in record.args or ())
    try:
        return safe.getMessage()
    except (TypeError, ValueError, KeyError):
        # Left to fail, logging would print the arguments as they are.
        return str(safe.msg)


def _without_message(value: object) -> object:
    return describe(value) if isinstance(value, BaseException) else value


def _scrub(text: str) -> str:
    for pattern, replacement in SCRUBBED:
        text = pattern.sub(replacement, text)
    return text


def _about(request: Any) -> dict[str, Any]:
    return {"method": request.method, "path": _scrub(request.path), "client": request.META.get("REMOTE_ADDR")}


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(MOST_CAUSES):
        if error is None:
            return
        yield error
        error = error.__cause__ or error.__context__


def _frames(error: BaseException) -> list[str]:
    return [
        f"{frame.f_globals.get('__name__')}:{line} in {frame.f_code.co_name}"
        for frame, line in walk_tb(error.__traceback__)
    ]
