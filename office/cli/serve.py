"""`pitbook serve` and `demo`, with `trust` and `manage`."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import click
import platformdirs
from filelock import FileLock, Timeout

from casino.home import DATABASE_FILE, SERVING_LOCK, TLS_FOLDER, find_home
from office.cli.common import (
    Stop,
    home_option,
    migrate,
    progress,
)

host_option = click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    metavar="ADDRESS",
    help="The address to listen on. 0.0.0.0 lets tablets on the network connect, over HTTPS.",
)
port_option = click.option(
    "--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="0 takes any free port."
)
# The certificate's own checks give the clearer refusals.
PEM_FILE = click.Path(readable=False, path_type=Path)
plain_option = click.option(
    "--plain-http", is_flag=True, help="Do not encrypt. Only for use behind a proxy that speaks HTTPS."
)
certificate_option = click.option(
    "--certificate",
    type=PEM_FILE,
    metavar="FILE",
    envvar="PITBOOK_TLS_CERTIFICATE",
    show_envvar=True,
    help="The house's own certificate and its chain, as PEM. Without one, Pitbook makes its own.",
)
key_option = click.option(
    "--key",
    type=PEM_FILE,
    metavar="FILE",
    envvar="PITBOOK_TLS_KEY",
    show_envvar=True,
    help="That certificate's private key, unless it is in the same file.",
)
MAX_DAYS = 400
MAX_TABLES = 200
OPEN_TO_ALL = (
    "Warning: anyone who can reach this machine can enter as any role, with no password. "
    "Type nothing real into it."
)
# The demo ignores these.
REAL_CASINO_VARIABLES = (
    "DATABASE_URL",
    "CELERY_BROKER_URL",
    "PITBOOK_SECRET_KEY",
    "PITBOOK_PIN_PEPPER",
    "PITBOOK_TLS_PROXY",
    "PITBOOK_BACKUP_DIR",
)


@click.command()
@host_option
@port_option
@plain_option
@certificate_option
@key_option
@home_option
def serve(host: str, port: int, plain_http: bool, certificate: Path | None, key: Path | None) -> None:
    """Serve the casino, with background work running."""
    from django.db import connection

    from casino import startup
    from office.cli import server

    with server.reserve(host, port) as listener, ExitStack() as stack:
        server.choose_tls(listener, plain_http=plain_http, certificate=certificate, key=key)
        startup.start_django()
        served_with = server.prepare_certificate(listener, host=host, certificate=certificate, key=key)
        if connection.vendor == "sqlite":
            # Keeps `demo` away. Another server may hold it already, which does as well.
            with suppress(Timeout):
                stack.enter_context(FileLock(find_home() / SERVING_LOCK, timeout=0))
            migrate()
        startup.require_migrated()
        _check_pepper()
        _check_guards()
        server.run(
            listener,
            host=host,
            certificate=served_with,
            greeting=_greeting(server.origins(listener, served_with)),
        )


def _check_pepper() -> None:
    from casino.backup import pepper

    pepper.require()


def _check_guards() -> None:
    from django.db import connection

    from casino import startup
    from casino.records import guards

    if not (lost := guards.missing()):
        return
    news = f"Triggers that guard the evidence were missing: {len(lost)}, {lost[0]} among them."
    if connection.vendor != "sqlite":
        raise Stop(f"{news} See what has changed with `pitbook verify`. {startup.how_to_migrate()}")
    guards.install()
    progress(f"Warning: {news} They are back. See whether anything has changed: pitbook verify")


def _greeting(origins: list[str]) -> list[str]:
    from casino.house.models import House
    from office.setup.operations.house import issue_first_start_link

    house, home = House.find(), f"Home: {find_home()}"
    if house is None:
        link = issue_first_start_link()
        lines = [home, "No casino is set up yet. Open this link, which works once:", f"  {origins[0]}{link}"]
        return [*lines, *(f"or, on this machine:\n  {origin}{link}" for origin in origins[1:])]
    if house.practice:
        return [home, f"{house} is a practice casino, whose passwords are public. Keep no real records here."]
    return [home, f"Casino: {house}"]


@click.command()
@click.option("--days", default=3, show_default=True, type=click.IntRange(0, MAX_DAYS), help="Finished days.")
@click.option("--tables", default=11, show_default=True, type=click.IntRange(1, MAX_TABLES), help="Tables.")
@click.option("--seed", default=1, show_default=True, help="The same seed plays the same games.")
@host_option
@port_option
@plain_option
@click.option("--no-serve", is_flag=True, help="Play, and stop.")
@home_option
def demo(days: int, tables: int, seed: int, host: str, port: int, plain_http: bool, no_serve: bool) -> None:
    """Play a practice casino up to now, and serve it.

    It has a home of its own unless you name one, and each run replaces the last.
    """
    from casino import startup
    from office.cli import server

    for variable in REAL_CASINO_VARIABLES:
        os.environ.pop(variable, None)
    os.environ["PITBOOK_HOME"] = os.environ.get("PITBOOK_HOME") or platformdirs.user_data_dir("pitbook-demo")
    os.environ["PITBOOK_SERVING_DEMO"] = "1"
    with ExitStack() as stack:
        listener = None if no_serve else stack.enter_context(server.reserve(host, port))
        stack.enter_context(_emptied(find_home()))
        if listener:
            server.choose_tls(listener, plain_http=plain_http)
        startup.start_django()
        certificate = server.prepare_certificate(listener, host=host) if listener else None
        migrate()
        from office.demo.run import play, welcome

        played = play(days=days, tables=tables, seed=seed, progress=progress)
        greeting = [f"Home: {find_home()}", *welcome(played)]
        if listener:
            greeting += [OPEN_TO_ALL] if server.is_beyond_loopback(listener) else []
            server.run(listener, host=host, certificate=certificate, greeting=greeting)
        else:
            click.echo("\n".join(greeting))


@contextmanager
def _emptied(home: Path) -> Iterator[None]:
    """Hold a home with no database, having removed nothing but a practice casino."""
    from casino import startup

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


@click.command()
@click.option(
    "--new-authority",
    is_flag=True,
    help="Replace it, for new names or because its key was stolen. Every tablet must then trust the new one.",
)
@home_option
def trust(new_authority: bool) -> None:
    """Show how a tablet trusts the house's certificate authority."""
    from django.conf import settings

    from casino import startup
    from casino.tls import authority, links, names
    from office.cli import server

    home = find_home()
    none = Stop(f"{home} has no certificate authority. `pitbook serve --host 0.0.0.0` makes one.")
    if not (home / TLS_FOLDER).is_dir():
        raise none
    startup.start_django()
    if new_authority:
        hosts = names.whole_names([*settings.ALLOWED_HOSTS, *names.machine_names()])
        made, _ = authority.find_or_make(home, hosts, anew=True)
        progress(f"{server.new_authority_message(made)} Remove the earlier one from each.")
    if (found := authority.find(home)) is None:
        raise none
    click.echo("\n".join(server.how_to_trust(found, links.served_origin())))
    click.echo(f"It is good for private addresses, and for names under: {', '.join(found.domains)}")
    click.echo(f"Programs trust the file {home / TLS_FOLDER / authority.CERTIFICATE_FILE}")


@click.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@home_option
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def manage(arguments: tuple[str, ...]) -> None:
    """Run any Django command, as manage.py does."""
    from django.core.management import execute_from_command_line

    from casino import startup

    startup.start_django()
    try:
        execute_from_command_line(["pitbook manage", *arguments])
    except SystemExit as ending:
        # Django ends with 1 for a command that it does not know, and here 1 means findings.
        if ending.code == 1 and isinstance(ending.__context__, KeyError):
            raise SystemExit(2) from None
        raise
