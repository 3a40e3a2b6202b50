"""Whether `serve` and `demo` speak HTTPS, with which certificate, and what they say about it."""

import io
import os
import socket
import sys
from pathlib import Path

import click
import segno
from django.conf import settings
from django.utils import timezone

from casino.tls import links, names
from casino.tls.authority import Authority, can_be_permitted
from casino.tls.certificates import IssuedCertificate, OwnCertificate, ServerCertificate
from office.cli.basics import Stop, progress

# The certificate's own checks give the clearer refusals.
FILE = click.Path(readable=False, path_type=Path)

plain_option = click.option(
    "--plain-http", is_flag=True, help="Do not encrypt. Only for use behind a proxy that speaks HTTPS."
)
certificate_option = click.option(
    "--certificate",
    type=FILE,
    metavar="FILE",
    envvar="PITBOOK_TLS_CERTIFICATE",
    show_envvar=True,
    help="The house's own certificate and its chain, as PEM. Without one, Pitbook makes its own.",
)
key_option = click.option(
    "--key",
    type=FILE,
    metavar="FILE",
    envvar="PITBOOK_TLS_KEY",
    show_envvar=True,
    help="That certificate's private key, unless it is in the same file.",
)


def is_beyond_loopback(listener: socket.socket) -> bool:
    return not names.is_loopback(listener.getsockname()[0])


def choose(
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


def prepare(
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
            progress(made(issued.authority))
        _tell_what_is_left_out(issued)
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


def made(authority: Authority) -> str:
    return (
        f"Made a new certificate authority for the house, “{authority.name}”. "
        "Every tablet must trust it, even one that trusted an earlier one."
    )


def _tell_what_is_left_out(issued: IssuedCertificate) -> None:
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


def directions(certificate: ServerCertificate | None) -> list[str]:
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
