"""Taking a backup: one snapshot, read while the casino goes on writing."""

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from django.db import connection
from django.utils import timezone

from casino.backup import age, databases, format, recovery, schema
from casino.backup.files import new_file
from casino.home import PEPPER_FILE
from casino.house.models import RecoveryKey
from casino.records import canonical, journal
from casino.records.models import Head, HeldFile, JournalEntry
from casino.records.models.journal import FIRST_HASH
from casino.records.verification import journalled_models
from casino.refusals import Refused


@dataclass(frozen=True)
class Taken:
    anchor: str
    rows: int
    size: int
    is_encrypted: bool
    has_pepper: bool


def holds_casino() -> bool:
    """Whether there is anything to lose, in a database of any version, even with its journal emptied."""
    ours = {JournalEntry._meta.db_table, *(model._meta.db_table for model in journalled_models())}
    return any(map(databases.holds_rows, ours.intersection(connection.introspection.table_names())))


def take(path: Path) -> Taken:
    """It does not verify, so that records which fail verification can be saved too.

    It is encrypted once the recovery key is kept, and only then holds the home's secrets.
    """
    database = databases.current()
    with new_file(path) as stream, journal.snapshot():
        loader = schema.load()
        migrations = schema.applied(loader)
        if not migrations.issubset(loader.graph.nodes):
            raise Refused("This database was migrated by a newer Pitbook. Back it up with that version.")
        entry, last_hash = Head.objects.values_list("entry", "hash").first() or (0, FIRST_HASH)
        header = format.Header(
            pitbook=version("pitbook"),
            taken_at=str(canonical.plain(timezone.now())),
            anchor=f"{entry}:{last_hash}",
            migrations=sorted(map(".".join, migrations)),
        )
        tables = (
            (format.Table(s.name, s.columns, database.last_id(s) if s.numbered else None), _rows(s))
            for s in schema.table_schemas(frozenset(migrations)).values()
        )
        key = recovery.stored_key()
        secrets = recovery.secrets_for(key) if key else {}
        with age.encrypted(stream, key.recipient) if key else nullcontext(stream) as plain:
            plain.write(format.start(secrets) if key else b"")
            rows = format.write(plain, header, tables)
        return Taken(header.anchor, rows, stream.tell(), bool(key), PEPPER_FILE in secrets)


def _rows(shape: schema.TableSchema) -> Iterator[list[format.Row]]:
    if shape.name == HeldFile._meta.db_table:
        # Nobody has agreed to keep a file that was only previewed.
        return iter(())
    batches = databases.current().read(shape)
    if shape.name != RecoveryKey._meta.db_table:
        return batches
    # A key that is about to replace an exposed one must not be in a backup that the exposed one opens.
    at = list(shape.columns).index("kept_at")
    return ([row] for batch in batches for row in batch if row[at] is not None)
