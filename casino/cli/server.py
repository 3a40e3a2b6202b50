"""The web server behind `serve` and `demo`."""

import errno
import ipaddress
import logging
import os
import signal
import socket
import sys
from collections.abc import Iterable
from contextlib import nullcontext
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import click
from django.conf import settings
from django.db import connection
from django.http.request import split_domain_port, validate_host
from waitress.server import create_server

from casino.cli.shared import Stop, progress

# Twice the site's own limit, whose refusal is the clearer one.
MAX_REQUEST_BYTES = 20 * 1024 * 1024
MAX_CONNECTIONS = 800
THREADS = 8

host_option = click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    metavar="ADDRESS",
    help="The address to listen on. 0.0.0.0 lets tablets on the network connect.",
)
port_option = click.option(
    "--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="0 takes any free port."
)


def reserve(host: str, port: int) -> socket.socket:
    """Take the port before any slow work, so that a refusal comes at once."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    if os.name == "posix":
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        if not host:
            raise socket.gaierror
        listener.bind((host.strip("[]"), port))
    except (OSError, TypeError) as error:
        listener.close()
        raise _cannot_listen(host, port, error) from error
    return listener


def _cannot_listen(host: str, port: int, error: Exception) -> Stop:
    number = getattr(error, "errno", None)
    if number == errno.EADDRINUSE:
        return Stop(f"Port {port} is in use. Stop the program that has it, or choose another with --port.")
    if number == errno.EACCES:
        return Stop(f"This user may not listen on port {port}. Choose one above 1023 with --port.")
    return Stop(f"“{host}” is not an address of this machine. Give --host one that is, or 0.0.0.0 for all.")


def address(listener: socket.socket) -> str:
    """Where a browser on this machine finds the site."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def run(listener: socket.socket, *, host: str, greeting: list[str]) -> None:
    """Serve until Ctrl-C or SIGTERM, then let the requests in hand finish."""
    from casino import background
    from casino.wsgi import application

    bound, port = listener.getsockname()[:2]
    try:
        server = create_server(
            _for_known_hosts(application, host),
            sockets=[listener],
            threads=THREADS,
            connection_limit=MAX_CONNECTIONS,
            asyncore_use_poll=True,
            max_request_body_size=MAX_REQUEST_BYTES,
            # casino.proxy decides whose to believe.
            clear_untrusted_proxy_headers=False,
            ident="pitbook",
        )
    except OSError as error:
        raise _cannot_listen(host, port, error) from error
    # A request that waits a moment for a thread is no news.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    connection.close()
    if settings.CELERY_BROKER_URL:
        progress("Background work goes to the broker. It needs: celery -A casino.celery worker --beat")
    if not ipaddress.ip_address(bound).is_loopback:
        progress(f"Tablets can connect to this machine's address on port {port}. Traffic is not encrypted.")
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, lambda *_: sys.exit(0))
    with nullcontext() if settings.CELERY_BROKER_URL else background.running():
        click.echo("\n".join([*greeting, f"Serving on {address(listener)}/ until Ctrl-C."]))
        server.run()


def _for_known_hosts(site: WSGIApplication, host: str) -> WSGIApplication:
    """Answer to any IP address and to known names, and say what to do about another name.

    The check exists to stop a stranger's domain being pointed at this server, which an address cannot be.
    Django's own has no way to say "any address", so this one takes its place.
    """
    machine = socket.gethostname()
    names = [*settings.ALLOWED_HOSTS, "localhost", host, machine, f"{machine}.local"]
    settings.ALLOWED_HOSTS = ["*"]

    def checked(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        name, _ = split_domain_port(environ.get("HTTP_HOST", "localhost"))
        if _is_address(name) or (name and validate_host(name, names)):
            return site(environ, start_response)
        start_response("400 Bad Request", [("Content-Type", "text/plain")])
        return [b"Pitbook is not known by this name. Use its address, or add it to PITBOOK_ALLOWED_HOSTS.\n"]

    return checked


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name.strip("[]"))
    except ValueError:
        return False
    return True
