import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import click
import platformdirs
from filelock import FileLock, Timeout

from casino import startup
from casino.home import DATABASE_FILE, SERVING_LOCK, find_home
from office.cli import basics, https, server, shared
from office.cli.basics import Stop
from office.cli.serve import migrate

MAX_DAYS = 400
MAX_TABLES = 200
OPEN_TO_ALL = (
    "Warning: anyone who can reach this machine can enter as any role, with no password. "
    "Type nothing real into it."
)
# These belong to a real casino.
IGNORED = (
    "DATABASE_URL",
    "CELERY_BROKER_URL",
    "PITBOOK_SECRET_KEY",
    "PITBOOK_PIN_PEPPER",
    "PITBOOK_TLS_PROXY",
    "PITBOOK_BACKUP_DIR",
)


@click.command()
@click.option("--days", default=3, show_default=True, type=click.IntRange(0, MAX_DAYS), help="Finished days.")
@click.option("--tables", default=11, show_default=True, type=click.IntRange(1, MAX_TABLES), help="Tables.")
@click.option("--seed", default=1, show_default=True, help="The same seed plays the same games.")
@server.host_option
@server.port_option
@https.plain_option
@click.option("--no-serve", is_flag=True, help="Play, and stop.")
@basics.home_option
def demo(days: int, tables: int, seed: int, host: str, port: int, plain_http: bool, no_serve: bool) -> None:
    """Play a practice casino up to now, and serve it.

    It has a home of its own unless you name one, and each run replaces the last.
    """
    for variable in IGNORED:
        os.environ.pop(variable, None)
    os.environ["PITBOOK_HOME"] = os.environ.get("PITBOOK_HOME") or platformdirs.user_data_dir("pitbook-demo")
    os.environ["PITBOOK_SERVING_DEMO"] = "1"
    with ExitStack() as stack:
        listener = None if no_serve else stack.enter_context(server.reserve(host, port))
        stack.enter_context(_emptied(find_home()))
        if listener:
            https.choose(listener, plain_http=plain_http)
        startup.start_django()
        certificate = https.prepare(listener, host=host) if listener else None
        migrate()
        practice = shared.by_name("office.demo.playing")
        played = practice.play(days=days, tables=tables, seed=seed, progress=basics.progress)
        greeting = [f"Home: {find_home()}", *practice.welcome(played)]
        if listener:
            greeting += [OPEN_TO_ALL] if https.is_beyond_loopback(listener) else []
            server.run(listener, host=host, certificate=certificate, greeting=greeting)
        else:
            click.echo("\n".join(greeting))


@contextmanager
def _emptied(home: Path) -> Iterator[None]:
    """Hold a home with no database, having removed nothing but a practice casino."""
    with ExitStack() as stack:
        try:
            _require_practice(home)
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            stack.enter_context(FileLock(home / SERVING_LOCK, timeout=0))
            for ending in ("-wal", "-shm", ""):
                (home / f"{DATABASE_FILE}{ending}").unlink(missing_ok=True)
        except Timeout:
            raise Stop(f"{home} is being served. Stop that server, or name another with --home.") from None
        except OSError as error:
            raise startup.unusable_home(error) from error
        yield


def _require_practice(home: Path) -> None:
    if (home / DATABASE_FILE).exists() and not _is_disposable(home / DATABASE_FILE):
        raise Stop(
            f"{home} holds a real casino, or a database that is not the demo's. "
            "Nothing was changed. Name another folder with --home."
        )


def _is_disposable(path: Path) -> bool:
    """Read without Django, because the file may be of any version. What is in doubt is kept."""
    try:
        with closing(sqlite3.connect(path)) as database:
            names = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
            if "house" in names and (house := database.execute("SELECT practice FROM house").fetchone()):
                return bool(house[0] == 1)
            if "journal" in names:
                return not database.execute("SELECT 1 FROM journal").fetchone()
            # Migrating was interrupted, or never began.
            return not names or {"django_migrations", "house"} <= names
    except sqlite3.Error:
        return False
