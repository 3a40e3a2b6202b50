"""Set-up's page for what leaves the casino: its mail, and its witness."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from casino.house.roles import SETUP_READERS
from casino.refusals import Refused
from casino.web.access import allow, staff_of
from office.mail import operations, queries
from office.safeguards.queries import witness_looks
from office.setup.views import show


@allow(SETUP_READERS)
@require_safe
def mail(request: HttpRequest) -> HttpResponse:
    try:
        server, trouble = queries.server(), ""
    except Refused as refusal:
        server, trouble = None, refusal.message
    return show(
        request,
        "mail",
        "setup-mail",
        server=server,
        trouble=trouble,
        addresses=queries.addresses(),
        latest=queries.latest(),
        looks=witness_looks(),
        may_name=staff_of(request).holds(operations.set_mail_addresses.roles),
    )
