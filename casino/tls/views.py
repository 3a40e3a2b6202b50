"""The page that shows a tablet how to trust the house's authority. It is served in clear as well."""

from contextlib import suppress
from functools import partial

import segno
from csp.decorators import csp_update
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.http.request import split_domain_port
from django.shortcuts import render
from django.urls import Resolver404, resolve
from django.views.decorators.http import require_safe

from casino.refusals import Refused
from casino.tls import authority, links
from casino.web.access import public


@public
@require_safe
def trust(request: HttpRequest) -> HttpResponseBase:
    found = _authority_in_use()
    if found is None:
        return render(request, "tls/nothing_to_trust.html", {"tls": settings.SERVING_TLS})
    origin = secure_origin(request)
    page = links.trust_page(links.served_origin() or origin)
    context = {
        "authority": found,
        "origin": origin,
        "onward": origin + bookmarked(request.GET.get("next", "/")),
        "trust_page": page,
        "qr_code": segno.make_qr(page).svg_data_uri(scale=5, light="#fff"),
    }
    # The page tries HTTPS, to learn whether this screen trusts the server already.
    may_try = csp_update({"connect-src": [_as_source(origin)]})
    return may_try(partial(render, template_name="tls/trust.html", context=context))(request)


@public
@require_safe
def download(request: HttpRequest) -> HttpResponse:
    if (found := _authority_in_use()) is None:
        raise Http404
    # Safari on an iPad offers a file of this type as a profile.
    return HttpResponse(found.pem, content_type="application/x-x509-ca-cert")


def secure_origin(request: HttpRequest) -> str:
    """By the name that was asked for, unless the certificate may not be good for it."""
    asked, found = f"https://{request.get_host()}", _authority_in_use()
    if request.is_secure() or (found and found.permits(split_domain_port(request.get_host())[0])):
        return asked
    return links.served_origin() or asked


def bookmarked(path: str) -> str:
    """The path, if it is a page of ours with no parameter. A one-time link is never repeated in clear."""
    try:
        return "/" if resolve(path).kwargs else path
    except Resolver404:
        return "/"


def _authority_in_use() -> authority.Authority | None:
    """The server's log tells of one that cannot be read."""
    with suppress(Refused):
        return authority.find(settings.HOME) if settings.SERVING_TLS == "authority" else None
    return None


def _as_source(origin: str) -> str:
    """A content security policy has no way to write an IPv6 address."""
    return "https:" if "[" in origin else origin
