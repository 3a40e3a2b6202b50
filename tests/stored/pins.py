"""What must not change by accident: the API's description, the operations' signatures and the exports' bytes.

After a change that is meant, `python -m tests.stored.make pins` writes them again.
"""

import dataclasses
import gzip
import hashlib
import json
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from datetime import UTC, date, datetime
from inspect import signature
from io import BytesIO
from pathlib import Path
from typing import get_args, get_type_hints
from zipfile import ZipFile

import pytest
from django.core.management import call_command
from django.db import connection
from drf_spectacular.renderers import OpenApiJsonRenderer

from casino.backup.exports import export
from casino.records.operations import OPERATIONS
from casino.web.api.schema import description
from tests.api.caller import signed_in
from tests.clock import set_clock
from tests.stored.promises import compact

STORED = Path(__file__).parent
PINNED = STORED / "pinned"
EXPORTS = [
    *(f"/days/2026-03-14/report.{kind}" for kind in ("csv", "json", "xlsx")),
    *(f"/days/2026-03-15/report.{kind}?edition=managers" for kind in ("csv", "json", "xlsx")),
    "/days/2026-03-14/report.csv?shift=Early",
    "/registers/export.csv",
    "/registers/export.xlsx",
    "/registers/export.csv?register=Fills+and+credits",
    "/overview/2026-03/report.xlsx",
    "/desk-chips/export.csv?currency=USD&until=2026-03-15",
    "/audit/logs/1/findings.csv",
    "/duty/hours.csv?since=2026-03-14&until=2026-03-15",
    "/rota/month.csv?month=2026-03",
    "/api/v1/cash-log.csv?day=2026-03-15",
]


def described_now():
    return json.loads(OpenApiJsonRenderer().render(description(), renderer_context={}))


def api_lines():
    whole = compact(described_now(), prose={"description", "summary", "title", "example", "examples"})
    whole = json.loads(json.dumps(whole), object_hook=_with_sorted_choices)
    return json.dumps(whole, indent=1, sort_keys=True).splitlines()


def _with_sorted_choices(part):
    """Their order means nothing, and follows the order of imports."""
    return part | {"enum": sorted(part["enum"], key=str)} if isinstance(part.get("enum"), list) else part


def operation_lines():
    """A submission's hash covers the operation's name, its keywords and its dataclasses' field order."""
    ours = (each for each in OPERATIONS.values() if not each.work.__module__.startswith("tests."))
    return sorted(map(_signature, ours))


def _signature(operation):
    hints, (_, *keywords) = get_type_hints(operation.work), signature(operation.work).parameters
    return f"{operation.name}({', '.join(name + _fields(hints[name]) for name in sorted(keywords))})"


def _fields(hint):
    if not dataclasses.is_dataclass(hint):
        return "".join(map(_fields, get_args(hint)))
    hints = get_type_hints(hint)
    compared = [each.name for each in dataclasses.fields(hint) if each.compare]
    return f"[{' '.join(name + _fields(hints[name]) for name in compared)}]"


def export_lines():
    with opened(STORED / "0.6.0.sql.gz"), tempfile.TemporaryDirectory() as folder:
        client, files = signed_in("701"), {}
        for url in EXPORTS:
            response = client.get(url)
            assert response.status_code == 200, (url, response.content)
            files[url] = response.content
        export(package := Path(folder, "export.zip"), date(2026, 3, 14), date(2026, 3, 15))
        files["pitbook export"] = package.read_bytes()
    return [line for name, content in files.items() for line in _digests(name, content)]


def _digests(name, content):
    """A zip file is taken by its members, since it dates each, and a workbook says when it was saved."""
    if not content.startswith(b"PK"):
        return [f"{hashlib.sha256(content).hexdigest()}  {name}"]
    with ZipFile(BytesIO(content)) as package:
        members = sorted(set(package.namelist()) - {"docProps/core.xml"})
        whole = b"".join(member.encode() + package.read(member) for member in members)
    return [f"{hashlib.sha256(whole).hexdigest()}  {name}"]


PINS = {"api.json.gz": api_lines, "operations.txt": operation_lines, "exports.txt": export_lines}


def read(name):
    content = (PINNED / name).read_bytes()
    return (gzip.decompress(content) if name.endswith(".gz") else content).decode().splitlines()


def write(name, lines):
    content = "".join(f"{line}\n" for line in lines).encode()
    (PINNED / name).write_bytes(gzip.compress(content, mtime=0) if name.endswith(".gz") else content)


@contextmanager
def opened(stored):
    """A stored casino in place of the SQLite database's content, migrated, with the clock stopped."""
    connection.ensure_connection()
    with (
        closing(sqlite3.connect(":memory:")) as before,
        closing(sqlite3.connect(":memory:")) as casino,
        pytest.MonkeyPatch.context() as patch,
    ):
        connection.connection.backup(before)
        casino.executescript(gzip.decompress(stored.read_bytes()).decode())
        casino.backup(connection.connection)
        try:
            call_command("migrate", verbosity=0)
            set_clock(patch, lambda: datetime(2026, 3, 15, 18, tzinfo=UTC))
            yield
        finally:
            connection.ensure_connection()
            before.backup(connection.connection)
