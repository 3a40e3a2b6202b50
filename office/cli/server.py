"""The web server behind `serve` and `demo`."""

import errno
import logging
import os
import signal
import socket
import sys
from collections.abc import Iterable
from contextlib import nullcontext
from functools import partial
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import click
from django.conf import settings
from django.db import connection
from django.http.request import split_domain_port, validate_host
from waitress.server import create_server

from casino.startup import THREADS
from casino.tls import names
from casino.tls.certificates import ServerCertificate
from casino.tls.channel import PlainChannel, TLSChannel
from office.cli import https
from office.cli.basics import Stop, progress

# Twice the site's own limit, whose refusal is the clearer one.
MAX_REQUEST_BYTES = 20 * 1024 * 1024
MAX_CONNECTIONS = 800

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


def origins(listener: socket.socket, certificate: ServerCertificate | None) -> list[str]:
    """Where a browser finds the site. The first is for any machine, and the last for this one."""
    bound, port = listener.getsockname()[:2]
    here = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(bound, bound)
    if certificate is None:
        return [names.origin("http", here, port)]
    local = [names.origin("https", here, port)] if here in certificate.hosts else []
    return list(dict.fromkeys([certificate.origin, *local]))


def run(
    listener: socket.socket, *, host: str, certificate: ServerCertificate | None, greeting: list[str]
) -> None:
    """Serve until Ctrl-C or SIGTERM, then let the requests in hand finish."""
    from casino import background
    from casino.wsgi import application

    port = listener.getsockname()[1]
    try:
        server = create_server(
            _for_known_hosts(application, host, certificate),
            sockets=[listener],
            threads=THREADS,
            connection_limit=MAX_CONNECTIONS,
            asyncore_use_poll=True,
            max_request_body_size=MAX_REQUEST_BYTES,
            # casino.wsgi decides whose to believe.
            clear_untrusted_proxy_headers=False,
            ident="pitbook",
        )
    except OSError as error:
        raise _cannot_listen(host, port, error) from error
    channel = partial(TLSChannel, certificate.current) if certificate else PlainChannel
    server.channel_class = channel  # type: ignore[union-attr]
    # A request that waits a moment for a thread is no news.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    connection.close()
    if settings.CELERY_BROKER_URL:
        progress("Background work goes to the broker. It needs `celery -A casino.celery worker`, and `beat`.")
    for file in settings.FILES_LEFT_OPEN:
        progress(f"Warning: other users of this machine can read {file}, and its mode cannot be changed.")
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, lambda *_: sys.exit(0))
    with nullcontext() if settings.CELERY_BROKER_URL else background.running():
        last = f"Serving on {origins(listener, certificate)[-1]}/ until Ctrl-C."
        click.echo("\n".join([*https.directions(certificate), *greeting, last]))
        server.run()


def _for_known_hosts(
    site: WSGIApplication, host: str, certificate: ServerCertificate | None
) -> WSGIApplication:
    """Answer to any IP address and to known names, and say what to do about another name.

    The check exists to stop a stranger's domain being pointed at this server, which an address cannot be.
    Django's own has no way to say "any address", so this one takes its place.
    """
    machine = socket.gethostname()
    known = [*settings.ALLOWED_HOSTS, "localhost", host, machine, f"{machine}.local", *names.machine_names()]
    settings.ALLOWED_HOSTS = ["*"]

    def checked(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        name, _ = split_domain_port(environ.get("HTTP_HOST", "localhost"))
        certified = certificate.hosts if certificate else []
        if names.as_address(name) or (name and validate_host(name, [*known, *certified])):
            return site(environ, start_response)
        start_response("400 Bad Request", [("Content-Type", "text/plain")])
        return [b"Pitbook is not known by this name. Use its address, or add it to PITBOOK_ALLOWED_HOSTS.\n"]

    return checked
