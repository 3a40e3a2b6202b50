"""The one way that values become bytes for hashing. Stored journals depend on it: never change it."""

import hashlib
import json
from collections.abc import Iterable
from datetime import UTC, date, datetime, time
from typing import Any

from django.db.models import Model

Plain = str | int | bool | None


def plain(value: Any) -> Plain:
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, str):
        return str(value)
    if isinstance(value, datetime):
        return value.astimezone(UTC).replace(tzinfo=None).isoformat(timespec="microseconds") + "Z"
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes | memoryview):
        return f"sha256:{hashlib.sha256(value).hexdigest()}"
    raise TypeError(f"{type(value).__name__} has no canonical form")


def columns(row: Model, *, without: Iterable[str] = ()) -> dict[str, Plain]:
    """A row by column. Nulls are left out, so a column added later changes no older row."""
    found = {str(f.column): plain(getattr(row, f.attname)) for f in row._meta.concrete_fields}
    return {name: value for name, value in found.items() if value is not None and name not in without}


def text(value: Any) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"))


def sha256(*parts: str) -> str:
    return hashlib.sha256("".join(parts).encode()).hexdigest()
