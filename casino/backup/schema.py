"""Which tables a backup holds. The migrations say, not the models, so that any earlier version will do."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import AutoField, Field

# Sign-ins and lock-outs in progress, and what Django makes again by itself. No other table refers to them.
LEFT_OUT = ("auth", "axes", "contenttypes", "sessions")
TYPES = {
    **dict.fromkeys(("AutoField", "BigAutoField", "BigIntegerField", "IntegerField"), "integer"),
    **dict.fromkeys(("PositiveBigIntegerField", "PositiveIntegerField"), "integer"),
    **dict.fromkeys(("PositiveSmallIntegerField", "SmallIntegerField"), "integer"),
    **dict.fromkeys(("CharField", "TextField"), "text"),
    "BinaryField": "bytes",
    "BooleanField": "boolean",
    "DateField": "date",
    "DateTimeField": "timestamp",
    "FloatField": "real",
    "JSONField": "json",
    "TimeField": "time",
}

Migration = tuple[str, str]


@dataclass(frozen=True)
class TableSchema:
    name: str
    columns: dict[str, str]
    key: str
    # The database gives out its keys.
    numbered: bool


def kept(migrations: Iterable[Migration]) -> set[Migration]:
    return {migration for migration in migrations if migration[0] not in LEFT_OUT}


def applied(loader: MigrationLoader) -> set[Migration]:
    return kept(loader.applied_migrations)


def load() -> MigrationLoader:
    return MigrationLoader(connection)


@cache
def table_schemas(migrations: frozenset[Migration]) -> Mapping[str, TableSchema]:
    """The tables as they are once these migrations have run, by name. It takes building every model."""
    state = MigrationLoader(None).project_state(sorted(migrations))
    found = [
        TableSchema(
            meta.db_table,
            {str(field.column): _type(field) for field in meta.local_concrete_fields},
            str(meta.pk.column),
            isinstance(meta.pk, AutoField),
        )
        for meta in (model._meta for model in state.apps.get_models(include_auto_created=True))
        if meta.app_label not in LEFT_OUT and meta.managed and not meta.proxy
    ]
    return {shape.name: shape for shape in sorted(found, key=lambda shape: shape.name)}


def _type(field: Field) -> str:
    target = getattr(field, "target_field", None)
    return _type(target) if target else TYPES[field.get_internal_type()]
