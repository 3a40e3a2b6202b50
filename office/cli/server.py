"""The web server behind `serve` and `demo`: its port, its certificate, and what it says about them."""

import errno
import io
import logging
import os
import signal
import socket
import sys
from collections.abc import Iterable
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import click
import segno
from django.conf import settings
from django.db import connection
from django.http.request import split_domain_port, validate_host
from django.utils import timezone
from waitress.server import create_server

from casino.startup import THREADS
from casino.tls import links, names
from casino.tls.authority import Authority, can_be_permitted
from casino.tls.certificates import IssuedCertificate, OwnCertificate, ServerCertificate
from casino.tls.channel import PlainChannel, TLSChannel
from office.cli.common import Stop, progress

# Twice the site's own limit, whose refusal is the clearer one.
MAX_REQUEST_BYTES = 20 * 1024 * 1024
MAX_CONNECTIONS = 800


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


def is_beyond_loopback(listener: socket.socket) -> bool:
    return not names.is_loopback(listener.getsockname()[0])


def choose_tls(
    listener: socket.socket, *, plain_http: bool, certificate: Path | None = None, key: Path | None = None
) -> None:
    """Before Django starts, because its settings follow from this."""
    if key and not certificate:
        raise Stop("A key needs its certificate. Give --certificate, or PITBOOK_TLS_CERTIFICATE, as well.")
    if plain_http and certificate:
        raise Stop("--plain-http uses no certificate. Leave out one or the other.")
    has_proxy = os.environ.get("PITBOOK_TLS_PROXY", "").strip(",")
    is_plain = plain_http or has_proxy or not is_beyond_loopback(listener)
    os.environ["PITBOOK_SERVING_TLS"] = "own" if certificate else "" if is_plain else "authority"


def prepare_certificate(
    listener: socket.socket, *, host: str, certificate: Path | None = None, key: Path | None = None
) -> ServerCertificate | None:
    """Before any slow work, so that a refusal comes at once."""
    bound, port = listener.getsockname()[:2]
    given, now = names.whole_names([host, *settings.ALLOWED_HOSTS]), timezone.now()
    if certificate:
        return OwnCertificate(
            settings.HOME, port, certificate=certificate, key=key or certificate, given=given, now=now
        )
    if settings.SERVING_TLS:
        issued = IssuedCertificate(settings.HOME, port, bound=bound, given=given, now=now)
        if issued.is_new:
            progress(new_authority_message(issued.authority))
        _warn_of_uncertified_hosts(issued)
        return issued
    links.note_origin(settings.HOME, "")
    if settings.TLS_PROXIES:
        progress("Speaking plain HTTP to the proxy that PITBOOK_TLS_PROXY names. HTTPS is left to it.")
    elif is_beyond_loopback(listener):
        progress(
            "Warning: --plain-http is for use behind a proxy that speaks HTTPS. Name it in "
            "PITBOOK_TLS_PROXY. Whoever connects to this port directly sends passwords and PINs in clear."
        )
    return None


def new_authority_message(authority: Authority) -> str:
    return (
        f"Made a new certificate authority for the house, “{authority.name}”. "
        "Every tablet must trust it, even one that trusted an earlier one."
    )


def _warn_of_uncertified_hosts(issued: IssuedCertificate) -> None:
    for host in dict.fromkeys([*issued.given, *issued.reachable(names.machine_addresses())]):
        if host in issued.hosts:
            continue
        if can_be_permitted(host):
            why = "the authority was made before it was one of the house's names"
            remedy = "run `pitbook trust --new-authority`, and have every tablet trust the new one"
        else:
            kind = "address" if names.as_address(host) else "domain"
            why = f"the house's authority vouches for no public {kind}"
            remedy = "give a certificate of your own with --certificate"
        progress(f"Browsers will refuse {host}, because {why}. Use {issued.origin}/, or {remedy}.")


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
    from casino.web import pdf_workers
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
    # A request that waits for a report takes no thread from the pages.
    pdf_workers.waiters.replace = lambda count: server.task_dispatcher.set_thread_count(THREADS + count)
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
        click.echo("\n".join([*_tablet_directions(certificate), *greeting, last]))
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


def _tablet_directions(certificate: ServerCertificate | None) -> list[str]:
    if certificate is None:
        return []
    certificate.check(timezone.now())
    lines = [f"Tablets open {certificate.origin}/"]
    if isinstance(certificate, IssuedCertificate):
        return [*how_to_trust(certificate.authority, certificate.origin), *lines]
    return lines


def how_to_trust(authority: Authority, origin: str) -> list[str]:
    lines = []
    if origin:
        page = links.trust_page(origin)
        lines += [*_qr_code(page), f"Each tablet trusts this server once. Scan the code, or open {page}"]
    lines.append(f"The SHA-256 fingerprint of “{authority.name}”, to compare with the tablet's:")
    return [*lines, *(f"    {row}" for row in authority.fingerprint)]


def _qr_code(text: str) -> list[str]:
    if "utf" not in (sys.stdout.encoding or "").lower():
        return []
    drawn = io.StringIO()
    segno.make_qr(text).terminal(drawn, compact=True)
    # Its blocks are the light squares, whatever the terminal's own colours are.
    return [click.style(row, fg="bright_white", bg="black") for row in drawn.getvalue().splitlines()]
