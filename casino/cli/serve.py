from contextlib import ExitStack, suppress

import click
from django.core.management import call_command
from django.db import connection
from filelock import FileLock, Timeout

from casino.cli import server, shared
from casino.cli.shared import Stop
from casino.home import SERVING_LOCK, find_home


@click.command()
@server.host_option
@server.port_option
@shared.home_option
def serve(host: str, port: int) -> None:
    """Serve the casino, with background work running."""
    with server.reserve(host, port) as listener, ExitStack() as stack:
        shared.start_django()
        if connection.vendor == "sqlite":
            # Keeps `demo` away. Another server may hold it already, which does as well.
            with suppress(Timeout):
                stack.enter_context(FileLock(find_home() / SERVING_LOCK, timeout=0))
            migrate()
        shared.require_migrated()
        _check_guards()
        server.run(listener, host=host, greeting=_greeting(server.address(listener)))


def migrate() -> None:
    with FileLock(find_home() / "migrating.lock"):
        if shared.needs_migrating():
            shared.progress("Preparing the database.")
            call_command("migrate", verbosity=0, interactive=False)


def _check_guards() -> None:
    from casino.records import guards

    if not (lost := guards.missing()):
        return
    news = f"Triggers that guard the evidence were missing: {len(lost)}, {lost[0]} among them."
    if connection.vendor != "sqlite":
        raise Stop(f"{news} See what has changed with `pitbook verify`. {shared.how_to_migrate()}")
    guards.install()
    shared.progress(f"Warning: {news} They are back. See whether anything has changed: pitbook verify")


def _greeting(address: str) -> list[str]:
    from casino.house.models import House

    house, home = House.find(), f"Home: {find_home()}"
    if house is None:
        link = shared.by_name("office.setup.first_start").link()
        return [home, "No casino is set up yet. Open this link, which works once:", f"  {address}{link}"]
    if house.practice:
        return [home, f"{house} is a practice casino, whose passwords are public. Keep no real records here."]
    return [home, f"Casino: {house}"]
