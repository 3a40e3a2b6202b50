"""The backup file, as in docs/reference/formats.md. Every later release must read what this writes."""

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

from casino.backup import age, home_secrets
from casino.backup.home_secrets import Secrets
from casino.refusals import Invalid, Refused

FORMAT, VERSION = "pitbook-backup", 1
# An encrypted backup is a line with the home's secrets, followed by a whole backup of version 1.
ENCRYPTED_VERSION = 2
MAX_HEADER_BYTES = 2**20
MAX_LINE_BYTES = 256 * 2**20
_START, _END = f'{{"format":"{FORMAT}",'.encode(), b'{"sha256":'
_SECRETS = _START + f'"version":{ENCRYPTED_VERSION},"secrets":'.encode()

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
        self.finding = f"The backup is cut off or has been altered: {why}."
        super().__init__(f"{self.finding} Use another copy.")


class TooNew(Refused):
    def __init__(self) -> None:
        super().__init__("The backup was taken by a newer Pitbook. Install that version, or a later one.")


class Locked(Invalid):
    """It is encrypted, and no key that was given opens it."""

    def __init__(self, path: Path, keys: Sequence[str]) -> None:
        super().__init__(
            f"That key does not open {path}. It is another casino's, or is older or newer than the backup, "
            "or else the start of the file has been altered. Try another recovery key, or another copy."
            if keys
            else f"{path} is encrypted. Name the file that holds the casino's recovery key with --key."
        )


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


def start(secrets: Secrets) -> bytes:
    """What an encrypted backup has before the backup of version 1."""
    line = _encode({"format": FORMAT, "version": ENCRYPTED_VERSION, "secrets": secrets})
    return gzip.compress(f"{line}\n".encode(), mtime=0)


def check(path: Path, keys: Sequence[str] = ()) -> Header:
    """Read it to its end, to see that it is whole."""
    with closing(Reader(path, keys)) as reader:
        reader.skip_to_end()
        return reader.header


class Reader:
    """Reads a line at a time. Nothing that it gives may be relied on until it has reached the end."""

    def __init__(self, path: Path, keys: Sequence[str] = ()) -> None:
        self._lines = _checked_lines(path, keys)
        self.secrets = _secrets(next(self._lines))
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


def _checked_lines(path: Path, keys: Sequence[str]) -> Iterator[bytes]:
    """The line of secrets or an empty one, then all but the last, whose checksum is held against them."""
    first = b""
    try:
        opened = age.decrypted(path, keys) if age.is_encrypted(path) else path.open("rb")
        with opened as stream, gzip.open(stream) as packed:
            first = packed.readline(MAX_HEADER_BYTES)
            if not first.startswith(_START):
                raise _not_a_backup(path)
            has_secrets = first.startswith(_SECRETS)
            yield first if has_secrets else b""
            digest, line = hashlib.sha256(), packed.readline(MAX_HEADER_BYTES) if has_secrets else first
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
    except age.NoKeyFits:
        raise Locked(path, keys) from None
    except age.Altered:
        raise Damaged("it cannot be decrypted to its end") from None
    except EOFError:
        raise Damaged("it ends too soon") from None
    except (gzip.BadGzipFile, zlib.error) as error:
        no_gzip = not first and isinstance(error, gzip.BadGzipFile)
        raise (_not_a_backup(path) if no_gzip else Damaged("it cannot be unpacked")) from None
    except OSError as error:
        raise Invalid(f"{path} cannot be read: {error.strerror}.") from error


def _secrets(line: bytes) -> Secrets:
    try:
        stored = json.loads(line)["secrets"] if line else {}
        found = {name: base64.b64decode(cell["base64"], validate=True) for name, cell in stored.items()}
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise Damaged("its secrets cannot be read") from None
    if not all(map(home_secrets.is_ours, found)):
        raise Damaged("it names a file that is none of the home's secrets")
    return found


def _header(line: bytes) -> Header:
    try:
        found = json.loads(line)
        if found["version"] > VERSION:
            raise TooNew
        about = {name: str(found[name]) for name in ("pitbook", "taken_at", "anchor")}
        return Header(**about, migrations=list(map(str, found["migrations"])))
    except (ValueError, KeyError, TypeError, RecursionError):
        raise Damaged("its first line cannot be read") from None
