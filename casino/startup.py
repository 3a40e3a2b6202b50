"""Starting Django on a casino, and refusing in plain words one that is not fit to serve."""

import logging
import os

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.urls import get_resolver

from casino.home import find_home
from casino.refusals import Refused

ENGINES = ("casino.records.sqlite3", "django.db.backends.postgresql")
SHARED_SECRETS = ("PITBOOK_SECRET_KEY", "PITBOOK_PIN_PEPPER")
log = logging.getLogger(__name__)
THREADS = 8


def unusable_home(error: OSError) -> Refused:
    return Refused(f"The home {find_home()} cannot be used: {error.strerror}. Name another with --home.")


def start_django() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "casino.settings"
    bad_url = "DATABASE_URL must look like postgres://USER:PASSWORD@HOST/NAME."
    try:
        engine = settings.DATABASES["default"]["ENGINE"]
    except OSError as error:
        raise unusable_home(error) from error
    except (ImproperlyConfigured, KeyError, ValueError) as error:
        # The cause is left out, because it can quote the password.
        raise Refused(bad_url) from error
    if engine not in ENGINES:
        raise Refused(bad_url)
    django.setup()


def needs_migrating() -> bool:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    if any(key[0] in loader.migrated_apps and key not in loader.graph for key in loader.applied_migrations):
        raise Refused("This database was migrated by a newer Pitbook. Install that version, or a later one.")
    return bool(executor.migration_plan(loader.graph.leaf_nodes()))


def require_migrated() -> None:
    if needs_migrating():
        raise Refused(f"The database is not migrated to this version. {how_to_migrate()}")


def how_to_migrate() -> str:
    who = "Run" if connection.vendor == "sqlite" else "With DATABASE_URL naming the database's owner, run"
    return f"{who}: pitbook manage migrate"


def require_shared_secrets() -> None:
    """A machine that made its own would know nobody's PIN or session. SQLite has only the one machine."""
    url = os.environ.get("DATABASE_URL", "")
    unset = [name for name in SHARED_SECRETS if not os.environ.get(name)]
    if url and not url.startswith("sqlite") and unset:
        raise Refused(
            f"Set {' and '.join(unset)}, the same on every machine. A casino that `pitbook serve` has run "
            "has them in its home, as secret-key and pin-pepper. For a new one: openssl rand -hex 32"
        )


def require_ready() -> None:
    from casino.backup import pepper
    from casino.house.models import House
    from casino.records import guards

    require_migrated()
    pepper.require()
    if lost := guards.missing():
        raise Refused(
            f"Triggers that guard the evidence are missing: {len(lost)}, {lost[0]} among them. "
            f"See what has changed with `pitbook verify`. {how_to_migrate()}"
        )
    # Every worker is forked with the pages loaded, so no tablet waits for that.
    get_resolver().url_patterns  # noqa: B018
    if House.find() is None:
        log.warning("No casino is set up yet. For the link that sets one up, run: pitbook manage first_start")
    if connection.vendor == "postgresql" and guards.can_be_lifted():
        log.warning("This database role can drop the guard triggers. Serve as one that owns nothing.")
