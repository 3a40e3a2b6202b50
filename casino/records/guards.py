"""Database triggers that refuse to change evidence, whoever asks.

They are not in migrations: SQLite drops a table's triggers without a word when a migration remakes it. So
they are dropped before migrating and installed after, and `serve` and `verify` check that they are there.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.apps import apps
from django.conf import settings
from django.db import connection, transaction
from django.db.models import Model

from casino.house.kinds import Evidence, State
from casino.records.models import Body, Head, Line
from casino.refusals import Invalid

PREFIX = "guard_"
REFUSAL = "evidence cannot be changed"
_SEALED = "EXISTS (SELECT 1 FROM standing WHERE record_id = NEW.record_id)"
_FUNCTIONS = {
    "guard_refuse": f"RAISE EXCEPTION '{REFUSAL}' USING ERRCODE = 'integrity_constraint_violation';",
    "guard_sealed": f"IF {_SEALED} THEN RAISE EXCEPTION '{REFUSAL}' "
    "USING ERRCODE = 'integrity_constraint_violation'; END IF; RETURN NEW;",
}
# Django's own, which only `migrate` writes.
READ_ONLY_APPS = ("auth", "contenttypes")


def _triggers() -> dict[str, str]:
    """Each trigger's name and the SQL that makes it."""
    existing = set(connection.introspection.table_names())
    triggers = {}
    for model in apps.get_models():
        table = model._meta.db_table
        if not issubclass(model, Evidence) or table not in existing:
            continue
        events = ["UPDATE", "DELETE"]
        # A line cannot be slipped into a form that has been issued.
        events += ["INSERT"] if issubclass(model, Body | Line) and "standing" in existing else []
        events += ["TRUNCATE"] if connection.vendor == "postgresql" else []
        for event in events:
            name = f"{PREFIX}{table}_{event.lower()}"
            triggers[name] = f'CREATE TRIGGER {name} BEFORE {event} ON "{table}" {_action(event)}'
    return triggers


def _action(event: str) -> str:
    if connection.vendor == "sqlite":
        when = f"WHEN {_SEALED} " if event == "INSERT" else ""
        return f"{when}BEGIN SELECT RAISE(ABORT, '{REFUSAL}'); END"
    function = "guard_sealed" if event == "INSERT" else "guard_refuse"
    return f"FOR EACH {'STATEMENT' if event == 'TRUNCATE' else 'ROW'} EXECUTE FUNCTION {function}()"


def _installed() -> set[str]:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
        else:
            cursor.execute(
                "SELECT tgname FROM pg_trigger WHERE tgenabled IN ('O', 'A') AND pg_table_is_visible(tgrelid)"
            )
        return {name for (name,) in cursor.fetchall() if name.startswith(PREFIX)}


def missing() -> list[str]:
    return sorted(set(_triggers()) - _installed())


def can_be_lifted() -> bool:
    """Whether this PostgreSQL role could drop a guarded table or its triggers."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT bool_or(pg_has_role(relowner, 'MEMBER') OR pg_has_role(nspowner, 'MEMBER')) "
            "FROM pg_trigger JOIN pg_class ON pg_class.oid = tgrelid "
            "JOIN pg_namespace ON pg_namespace.oid = relnamespace WHERE tgname = ANY(%s)",
            [list(_triggers())],
        )
        return bool(cursor.fetchone()[0])


def drop() -> None:
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            for name in _installed():
                cursor.execute(f'DROP TRIGGER "{name}"')
        else:
            cursor.execute(f"DROP FUNCTION IF EXISTS {', '.join(_FUNCTIONS)} CASCADE")


def install() -> None:
    with transaction.atomic(), connection.cursor() as cursor:
        drop()
        if connection.vendor == "postgresql":
            cursor.execute("SELECT quote_ident(current_schema())")
            # With the caller's path, an empty temporary table named `standing` would unseal every form.
            path = f"pg_catalog, {cursor.fetchone()[0]}, pg_temp"
            for name, body in _FUNCTIONS.items():
                cursor.execute(
                    f"CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql SET search_path = {path} "
                    f"AS $$BEGIN {body} END$$"
                )
        for sql in _triggers().values():
            cursor.execute(sql)


@contextmanager
def lifted() -> Iterator[None]:
    drop()
    try:
        yield
    finally:
        install()


def before_migrating(plan: list[Any] | None = None, **_: Any) -> None:
    if plan:
        drop()


def after_migrating(**_: Any) -> None:
    if Head._meta.db_table in connection.introspection.table_names():
        Head.objects.get_or_create(pk=1)
    if missing():
        install()


def grant_to_serving_role(**_: Any) -> None:
    """What the PostgreSQL role that serves may do. It owns nothing, so it cannot touch a trigger."""
    if connection.vendor == "postgresql" and settings.DATABASE_ROLE:
        grant(settings.DATABASE_ROLE)


def grant(role: str) -> None:
    """Exactly these rights on Pitbook's tables, in place of any that the role had."""
    _require_powerless(role)
    rights = {model._meta.db_table: _rights(model) for model in apps.get_models(include_auto_created=True)}
    rights["django_migrations"] = "SELECT"
    with transaction.atomic(), connection.cursor() as cursor:
        for table in sorted(set(rights) & set(connection.introspection.table_names())):
            cursor.execute(f"REVOKE ALL ON {_quoted(table)} FROM PUBLIC, {_quoted(role)}")
            cursor.execute(f"GRANT {rights[table]} ON {_quoted(table)} TO {_quoted(role)}")
        # A backup notes the last id that was given out.
        cursor.execute("SELECT current_schema()")
        cursor.execute(
            f"GRANT SELECT ON ALL SEQUENCES IN SCHEMA {_quoted(cursor.fetchone()[0])} TO {_quoted(role)}"
        )


def _rights(model: type[Model]) -> str:
    if issubclass(model, Evidence):
        return "SELECT, INSERT"
    if issubclass(model, State):
        # Not the key: moving a form's standing to another form would unseal it.
        columns = [_quoted(str(f.column)) for f in model._meta.concrete_fields if not f.primary_key]
        return f"SELECT, INSERT, UPDATE ({', '.join(columns)})"
    return "SELECT" if model._meta.app_label in READ_ONLY_APPS else "SELECT, INSERT, UPDATE, DELETE"


def _require_powerless(role: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT pg_has_role(oid, current_user, 'MEMBER') FROM pg_roles WHERE rolname = %s", [role]
        )
        found = cursor.fetchone()
    if found is None:
        raise Invalid(
            f"PITBOOK_DATABASE_ROLE names “{role}”, and there is no such role. Create it, and migrate again."
        )
    if found[0]:
        raise Invalid(
            f"PITBOOK_DATABASE_ROLE names “{role}”, which has all the rights of the role that is migrating. "
            "Migrate with DATABASE_URL naming the database's owner, and serve as a role that owns nothing."
        )


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
