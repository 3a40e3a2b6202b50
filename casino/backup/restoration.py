"""Restoring a backup. Tables are made, filled, migrated and verified in one transaction: all or nothing."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist
from django.core.management import call_command
from django.db import DataError, IntegrityError, ProgrammingError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from casino.backup import age, databases, format, home_secrets, pepper, recovery, schema
from casino.backup.format import Damaged
from casino.backup.schema import Migration, TableSchema
from casino.backup.snapshot import holds_casino
from casino.home import PEPPER_FILE, PEPPER_VARIABLE
from casino.house.models import ApiToken, Invitation
from casino.records import guards, restores, verification
from casino.records.models import Head
from casino.records.verification import Verdict
from casino.refusals import Invalid, Refused


class Unverified(Refused):
    def __init__(self, verdict: Verdict) -> None:
        super().__init__("The backup's records do NOT verify.")
        self.verdict = verdict


def restore(
    path: Path,
    *,
    keys: Sequence[str] = (),
    anchor: str | None,
    accept_findings: bool,
    is_move: bool = False,
    progress: Callable[[str], None],
) -> Verdict:
    if anchor is not None:
        verification.read_anchor(anchor)
    database, findings = databases.current(), list[str]()
    with ExitStack() as secrets, closing(format.Reader(path, keys)) as reader, database.transaction():
        loader = schema.load()
        migrations = _migrations(loader, reader.header)
        _require_empty(loader)
        progress("Preparing the database.")
        _migrate_to(loader, migrations)
        progress("Loading the records.")
        with database.loading(findings):
            _load(reader, schema.table_schemas(frozenset(migrations)))
        # Even with no migration to run: it installs the guards, and all else that follows migrating.
        call_command("migrate", verbosity=0, interactive=False)
        if not holds_casino():
            raise Damaged("it holds no casino")
        progress("Verifying them.")
        verdict = verification.verify(anchor)
        if verdict.ok and verdict.anchor != reader.header.anchor:
            findings.append("The journal does not end at the entry that the backup's first line names.")
        verdict = replace(verdict, findings=[*verdict.findings, *findings][: verification.MAX_FINDINGS])
        if not verdict.ok and not accept_findings:
            raise Unverified(verdict)
        _carry_on(reader.header, is_move=is_move, progress=progress)
        if age.is_encrypted(path) and pepper.fits():
            recovery.adopt(next(key for key in keys if age.opens(path, [key])), now=timezone.now())
        # Last, and taken back if the transaction then fails. A pepper from the environment stays only there.
        is_given = os.environ.get(PEPPER_VARIABLE)
        files = {
            name: each for name, each in reader.secrets.items() if not (is_given and name == PEPPER_FILE)
        }
        secrets.enter_context(home_secrets.placed(settings.HOME, files, progress))
        return verdict


def _carry_on(header: format.Header, *, is_move: bool, progress: Callable[[str], None]) -> None:
    """What was revoked after the backup must not come back, and there is no telling which that was."""
    if not is_move:
        Invitation.objects.all().delete()
        for token in ApiToken.objects.all():
            token.revoke()
    try:
        with transaction.atomic():
            restores.note_restore(taken_at=_taken_at(header), is_move=is_move, now=timezone.now())
    except (IntegrityError, ObjectDoesNotExist, TypeError):
        # Only records that fail verification come to this, and they have been asked for as they are.
        progress("The journal is too damaged to record the restore.")


def _taken_at(header: format.Header) -> datetime | None:
    try:
        return datetime.fromisoformat(header.taken_at).astimezone(UTC)
    except (ValueError, OverflowError):
        return None


def _migrations(loader: MigrationLoader, header: format.Header) -> set[Migration]:
    known = {".".join(key): key for key in schema.kept(loader.graph.nodes)}
    if not set(header.migrations).issubset(known):
        raise format.TooNew
    found = {known[name] for name in header.migrations}
    needed = schema.kept(parent.key for key in found for parent in loader.graph.node_map[key].parents)
    if not found or not needed.issubset(found):
        raise Damaged("its list of migrations has a gap")
    return found


def _require_empty(loader: MigrationLoader) -> None:
    """It may have been migrated, so long as no casino has been set up in it."""
    tables = set(connection.introspection.table_names())
    if Head._meta.db_table in tables:
        databases.current().lock(Head._meta.db_table)
    advice = (
        "A backup is restored only into an empty home or database. Name another with --home or DATABASE_URL."
    )
    ours = {model._meta.db_table for model in apps.get_models(include_auto_created=True)}
    if strange := tables - ours - {MigrationRecorder.Migration._meta.db_table}:
        raise Refused(f"The database has a table that is not this Pitbook's: {min(strange)}. {advice}")
    if holds_casino():
        raise Refused(f"There is a casino here already. {advice}")
    if not schema.applied(loader).issubset(loader.graph.nodes):
        raise Refused(f"This database was migrated by a newer Pitbook. {advice}")


def _migrate_to(loader: MigrationLoader, migrations: set[Migration]) -> None:
    guards.drop()
    if not schema.applied(loader).issubset(migrations):
        databases.current().drop(connection.introspection.table_names())
    executor = MigrationExecutor(connection)
    targets = executor.loader.graph.leaf_nodes()
    plan = [
        (step, backwards)
        for step, backwards in executor.migration_plan(targets)
        if (step.app_label, step.name) in migrations or step.app_label in schema.LEFT_OUT
    ]
    if plan:
        executor.migrate(targets, plan=plan)


def _load(reader: format.Reader, shapes: Mapping[str, TableSchema]) -> None:
    database, awaited = databases.current(), dict(shapes)
    for table, rows in reader.tables():
        # Only names that the migrations know reach the SQL.
        shape = awaited.pop(table.name, None)
        if shape is None or table.columns != shape.columns:
            raise Damaged(f"its table {table.name[:60]!r} is not as its migrations make it")
        databases.empty(shape.name)
        try:
            database.write(shape.name, table.columns, rows)
            if shape.numbered:
                database.number_from(shape, max(table.last_id or 0, databases.highest_key(shape)))
        except (DataError, IntegrityError, ProgrammingError, OverflowError, ValueError) as error:
            raise Invalid(
                f"The database refuses a row of {shape.name}: {' '.join(str(error).split())[:300]}. "
                "Either the backup has been altered, or the row came from SQLite, which is less strict: "
                "restore it there."
            ) from error
    if awaited:
        raise Damaged(f"the table {min(awaited)} is missing")
