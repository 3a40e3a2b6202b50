"""`pitbook witness`: watching a casino's journal from another machine."""

import os
import time
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

import click
import platformdirs

from office.cli.common import Stop, home_option, printable, progress

if TYPE_CHECKING:
    from casino.mail import Server
    from casino.witness.store import Store
    from casino.witness.watch import Watch

WHOLE_EVERY_S = 24 * 3600


@click.command()
@click.argument("url")
@click.option(
    "--token",
    required=True,
    envvar="PITBOOK_WITNESS_TOKEN",
    show_envvar=True,
    help="An API token of surveillance, an auditor or a manager.",
)
@click.option("--once", is_flag=True, help="Look once, and stop.")
@click.option(
    "--ca",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Trust only this certificate authority, such as the house's own.",
)
@click.option("--plain-http", is_flag=True, help="Allow an http URL beyond loopback, as inside a VPN.")
@click.option(
    "--every", default=60, show_default=True, type=click.IntRange(1, 86_400), help="Seconds between looks."
)
@click.option(
    "--silent-after",
    default=15,
    show_default=True,
    type=click.IntRange(0, 10**6),
    help="Minutes without a proof after which the casino has been silent too long.",
)
@click.option(
    "--mail-to",
    multiple=True,
    envvar="PITBOOK_WITNESS_MAIL_TO",
    show_envvar=True,
    metavar="ADDRESS",
    help="Mail alarms here, through PITBOOK_MAIL_SERVER. It can be given again.",
)
@click.option("--accept", metavar="REASON", help="End a raised alarm, keep the old evidence, and stop.")
@home_option
def witness(
    url: str,
    token: str,
    once: bool,
    ca: Path | None,
    plain_http: bool,
    every: int,
    silent_after: int,
    mail_to: tuple[str, ...],
    accept: str | None,
) -> None:
    """Keep a casino's anchors on another machine, and exit 1 if its history changes.

    It has a home of its own unless you name one. Each casino needs its own.
    """
    from casino.witness.client import Casino, NoAnswer
    from casino.witness.store import opened
    from casino.witness.watch import Watch

    home = Path(os.environ.get("PITBOOK_HOME") or platformdirs.user_data_dir("pitbook-witness")).resolve()
    casino = Casino(url, token.strip(), ca=ca, plain_http=plain_http)
    addresses = " ".join(mail_to).replace(",", " ").split()
    watch = Watch(casino, timedelta(minutes=silent_after), _mail_server(addresses), addresses)
    if accept is not None:
        if not accept.strip():
            raise Stop("Give the reason for accepting the alarm.")
        with opened(home) as store:
            click.echo(watch.accept(store, printable(accept.strip())))
            _send_mail(watch, store)
        return
    said, whole_at = "", time.monotonic()
    while True:
        with opened(home) as store:
            whole = time.monotonic() >= whole_at
            try:
                news = _look(watch, store, whole=whole)
            except NoAnswer as error:
                news = printable(f"{error.message} {watch.silence(store, error.message)}".strip())
                if once:
                    raise Stop(news) from error
                if news != said:
                    progress(news)
            else:
                whole_at = time.monotonic() + WHOLE_EVERY_S if whole else whole_at
                if news != said:
                    click.echo(news)
            finally:
                _send_mail(watch, store)
        if once:
            return
        said = news
        time.sleep(every)


def _look(watch: "Watch", store: "Store", *, whole: bool) -> str:
    from casino.witness.watch import HOW_TO_ACCEPT

    is_first = not store.head
    if not store.get("alarm"):
        watch.look(store, whole=whole)
    if alarm := store.get("alarm"):
        click.echo(f"ALARM, raised at {store.get('alarm_at')}. {alarm}\n{HOW_TO_ACCEPT}")
        raise SystemExit(1)
    if is_first:
        return f"First look: history is held from now on, in {store.home}. Anchor: {store.anchor}"
    return f"History holds. Anchor: {store.anchor}"


def _mail_server(addresses: list[str]) -> "Server | None":
    from django.conf import settings

    from casino import mail

    url = os.environ.get(mail.SERVER_VARIABLE, "").strip()
    if not addresses:
        if url:
            progress("No alarm will be mailed until an address is given with --mail-to.")
        return None
    if wrong := [address for address in addresses if not mail.is_address(address)]:
        raise Stop(f"“{printable(wrong[0])}” is not a mail address.")
    if not url:
        raise Stop(f"To mail alarms, set {mail.SERVER_VARIABLE} to smtp://USER:PASSWORD@HOST:587.")
    if not settings.configured:
        # Django's mail needs only its defaults. The casino's settings would make a database and secrets.
        settings.configure(USE_I18N=False)
    return mail.Server.named(url, os.environ.get(mail.SENDER_VARIABLE, ""))


def _send_mail(watch: "Watch", store: "Store") -> None:
    if failure := watch.send_mail(store):
        progress(failure)
