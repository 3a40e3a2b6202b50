from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import click
from django.core.management import call_command
from django.db import connection
from filelock import FileLock, Timeout

from casino import startup
from casino.backup.files import alone_in
from casino.home import SERVING_LOCK, find_home
from casino.refusals import Refused
from office.cli import basics, https, server, shared
from office.cli.basics import Stop


@click.command()
@server.host_option
@server.port_option
@https.plain_option
@https.certificate_option
@https.key_option
@basics.home_option
def serve(host: str, port: int, plain_http: bool, certificate: Path | None, key: Path | None) -> None:
    """Serve the casino, with background work running."""
    with server.reserve(host, port) as listener, ExitStack() as stack:
        https.choose(listener, plain_http=plain_http, certificate=certificate, key=key)
        startup.start_django()
        shown = https.prepare(listener, host=host, certificate=certificate, key=key)
        if connection.vendor == "sqlite":
            # Keeps `demo` away. Another server may hold it already, which does as well.
            with suppress(Timeout):
                stack.enter_context(FileLock(find_home() / SERVING_LOCK, timeout=0))
            migrate()
        startup.require_migrated()
        _check_pepper()
        _check_guards()
        server.run(
            listener, host=host, certificate=shown, greeting=_greeting(server.origins(listener, shown))
        )


def migrate() -> None:
    with migrating_alone():
        if startup.needs_migrating():
            _back_up()
            basics.progress("Preparing the database.")
            call_command("migrate", verbosity=0, interactive=False)


@contextmanager
def migrating_alone() -> Iterator[None]:
    """The lock is on the folder itself, so that a restore which is refused leaves no file in it."""
    with ExitStack() as stack:
        try:
            stack.enter_context(alone_in(find_home()))
        except OSError as error:
            raise startup.unusable_home(error) from error
        yield


def _back_up() -> None:
    from casino.backup import folder, snapshot

    if not snapshot.holds_casino():
        return
    basics.progress("Backing up before the upgrade.")
    try:
        path = folder.new_path(folder.BEFORE_UPGRADE)
        snapshot.take(path)
    except Refused as refusal:
        advice = "Make room, or name another folder with PITBOOK_BACKUP_DIR."
        raise Stop(
            f"The database was not migrated, because its backup failed. {refusal.message} {advice}"
        ) from None
    basics.progress(f"The backup is {path}.")


def _check_pepper() -> None:
    from casino.backup import pepper

    pepper.require()


def _check_guards() -> None:
    from casino.records import guards

    if not (lost := guards.missing()):
        return
    news = f"Triggers that guard the evidence were missing: {len(lost)}, {lost[0]} among them."
    if connection.vendor != "sqlite":
        raise Stop(f"{news} See what has changed with `pitbook verify`. {startup.how_to_migrate()}")
    guards.install()
    basics.progress(f"Warning: {news} They are back. See whether anything has changed: pitbook verify")


def _greeting(origins: list[str]) -> list[str]:
    from casino.house.models import House

    house, home = House.find(), f"Home: {find_home()}"
    if house is None:
        link = shared.by_name("office.setup.operations.house").issue_first_start_link()
        lines = [home, "No casino is set up yet. Open this link, which works once:", f"  {origins[0]}{link}"]
        return [*lines, *(f"or, on this machine:\n  {origin}{link}" for origin in origins[1:])]
    if house.practice:
        return [home, f"{house} is a practice casino, whose passwords are public. Keep no real records here."]
    return [home, f"Casino: {house}"]
