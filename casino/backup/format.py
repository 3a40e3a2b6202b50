"""The backup file, as docs/backups.md describes it. Every later release must read what this writes."""

import base64
import gzip
import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from datetime import UTC, date, datetime, time
from pathlib import Path
from typing import Any, BinaryIO

from casino.refusals import Invalid, Refused

FORMAT, VERSION = "pitbook-backup", 1
MAX_HEADER_BYTES = 2**20
MAX_LINE_BYTES = 256 * 2**20
_END = b'{"sha256":'

Row = Sequence[Any]


@dataclass(frozen=True)
class Header:
    pitbook: str
    taken_at: str
    anchor: str
    # Each as `app.name`.
    migrations: list[str]


@dataclass(frozen=True)
class Table:
    name: str
    # Each column's type, in the order of a row's values.
    columns: dict[str, str]
    # The last id given out, which may be that of a row since deleted.
    last_id: int | None = None


class Damaged(Invalid):
    def __init__(self, why: str) -> None:
        super().__init__(f"The backup is cut off or has been altered: {why}. Use another copy.")


class TooNew(Refused):
    def __init__(self) -> None:
        super().__init__("The backup was taken by a newer Pitbook. Install that version, or a later one.")


def _plain(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.astimezone(UTC).replace(tzinfo=None).isoformat(timespec="microseconds") + "Z"
    if isinstance(value, date | time):
        return value.isoformat()
    return {"base64": base64.b64encode(value).decode()}


_encode = json.JSONEncoder(separators=(",", ":"), default=_plain, check_circular=False).encode
_decode_row = json.JSONDecoder(
    object_hook=lambda cell: base64.b64decode(cell["base64"], validate=True)
).decode


def write(stream: BinaryIO, header: Header, tables: Iterable[tuple[Table, Iterable[Sequence[Row]]]]) -> int:
    """Each table comes with its rows in batches. Returns the number of rows."""
    digest, count = hashlib.sha256(), 0
    # Higher levels take twice as long to save a tenth.
    with gzip.GzipFile("", "wb", compresslevel=3, fileobj=stream, mtime=0) as packed:

        def put(values: Sequence[Any]) -> None:
            lines = [f"{_encode(value)}\n" for value in values]
            if max(map(len, lines)) > MAX_LINE_BYTES:
                raise Refused(f"A row is over {MAX_LINE_BYTES >> 20} MiB, which no backup can hold.")
            data = "".join(lines).encode()
            digest.update(data)
            packed.write(data)

        put([{"format": FORMAT, "version": VERSION, **asdict(header)}])
        for table, batches in tables:
            put([{"table": table.name, "columns": list(table.columns.items()), "last_id": table.last_id}])
            for batch in batches:
                put(batch)
                count += len(batch)
        put([{"sha256": digest.hexdigest()}])
    return count


def check(path: Path) -> Header:
    """Read it to its end, to see that it is whole."""
    with closing(Reader(path)) as reader:
        reader.skip_to_end()
        return reader.header


class Reader:
    """Reads a line at a time. Nothing that it gives may be relied on until it has reached the end."""

    def __init__(self, path: Path) -> None:
        self._lines = _checked_lines(path)
        self.header = _header(next(self._lines))
        self._next = next(self._lines, b"")

    def close(self) -> None:
        self._lines.close()  # type: ignore[attr-defined]

    def skip_to_end(self) -> None:
        for _ in self._lines:
            pass

    def tables(self) -> Iterator[tuple[Table, Iterator[list[Any]]]]:
        """Each table's rows must be read before the next table is asked for."""
        while self._next:
            try:
                found = json.loads(self._next)
                last_id = found["last_id"]
                table = Table(str(found["table"]), dict(found["columns"]), last_id and int(last_id))
            except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
                raise Damaged("a table's heading cannot be read") from None
            yield table, self._rows(table)

    def _rows(self, table: Table) -> Iterator[list[Any]]:
        self._next = b""
        for line in self._lines:
            if not line.startswith(b"["):
                self._next = line
                return
            try:
                row = _decode_row(line.decode())
            except (ValueError, KeyError, TypeError, RecursionError):
                row = []
            if len(row) != len(table.columns):
                raise Damaged(f"a row of {table.name} cannot be read")
            yield row


def _not_a_backup(path: Path) -> Invalid:
    return Invalid(f"{path} is not a Pitbook backup. Name a file as `pitbook backup` wrote it, not unpacked.")


def _checked_lines(path: Path) -> Iterator[bytes]:
    """Every line but the last, whose checksum is held against them."""
    first = b""
    try:
        with gzip.open(path) as packed:
            first = packed.readline(MAX_HEADER_BYTES)
            if not first.startswith(f'{{"format":"{FORMAT}",'.encode()):
                raise _not_a_backup(path)
            digest, line = hashlib.sha256(), first
            while not line.startswith(_END):
                if not line.endswith(b"\n"):
                    raise Damaged("it ends too soon")
                digest.update(line)
                yield line
                line = packed.readline(MAX_LINE_BYTES)
            if line != _END + f'"{digest.hexdigest()}"}}\n'.encode():
                raise Damaged("it does not match its checksum")
            if packed.read(1):
                raise Damaged("something follows its end")
    except EOFError:
        raise Damaged("it ends too soon") from None
    except (gzip.BadGzipFile, zlib.error) as error:
        no_gzip = not first and isinstance(error, gzip.BadGzipFile)
        raise (_not_a_backup(path) if no_gzip else Damaged("it cannot be unpacked")) from None
    except OSError as error:
        raise Invalid(f"{path} cannot be read: {error.strerror}.") from error


def _header(line: bytes) -> Header:
    try:
        found = json.loads(line)
        if found["version"] > VERSION:
            raise TooNew
        about = {name: str(found[name]) for name in ("pitbook", "taken_at", "anchor")}
        return Header(**about, migrations=list(map(str, found["migrations"])))
    except (ValueError, KeyError, TypeError, RecursionError):
        raise Damaged("its first line cannot be read") from None
