"""The site, for any WSGI server."""

import gc
import os
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "casino.settings")


def behind_proxy(site: WSGIApplication) -> WSGIApplication:
    """Gives the client's own address and scheme, believed only from PITBOOK_TLS_PROXY."""

    def forwarded(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        hops = environ.pop("HTTP_X_FORWARDED_FOR", "").split(",")
        scheme = environ.pop("HTTP_X_FORWARDED_PROTO", "")
        client = _address(environ.get("REMOTE_ADDR", ""))
        if _is_proxy(client):
            environ["wsgi.url_scheme"] = "https" if scheme == "https" else "http"
            # Each proxy adds its caller at the end. Anything before the first non-proxy can be forged.
            while _is_proxy(client) and hops and (caller := _address(hops.pop())):
                client = caller
            environ["REMOTE_ADDR"] = str(client)
        return site(environ, start_response)

    return forwarded


application = behind_proxy(get_wsgi_application())
# Load every view, and put all that is loaded out of the collector's sight: a full collection would
# otherwise stop every request for a tenth of a second.
get_resolver().reverse_dict  # noqa: B018
gc.freeze()


def _address(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text.strip())
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _is_proxy(address: IPv4Address | IPv6Address | None) -> bool:
    return address is not None and any(address in network for network in settings.TLS_PROXIES)
