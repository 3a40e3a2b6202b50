"""What the PostgreSQL role that serves may do. It owns nothing, so it cannot touch a trigger."""

from typing import Any

from django.apps import apps
from django.conf import settings
from django.db import connection, transaction
from django.db.models import Model

from casino.house.kinds import Evidence, State
from casino.refusals import Invalid

# Django's own, which only `migrate` writes.
READ_ONLY_APPS = ("auth", "contenttypes")


def grant_to_serving_role(**_: Any) -> None:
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
