"""Naming the addresses, and trying them."""

from datetime import timedelta

from casino.house.roles import CASINO_MANAGERS, MANAGERS
from casino.mail import is_address
from casino.records import journal, notices
from casino.records.operations import OperationContext, Pin, operation
from casino.refusals import Invalid, Refused
from casino.web.templatetags.figures import moment
from office.mail import outbox, queries
from office.mail.models import Mail, MailingList

MAX_ADDRESSES = 10
TEST_SUBJECT = "Test message"


@operation(CASINO_MANAGERS, pin=Pin.EACH_TIME)
def set_mail_addresses(ctx: OperationContext, *, addresses: str) -> MailingList:
    """Those who are taken off are told, and still get whatever happened before."""
    old, new = queries.addresses(), _checked(addresses)
    row = MailingList.objects.first() or journal.add(MailingList(id=1))
    if set(new) == set(old):
        return row
    outbox.collect()
    journal.put(row, addresses="\n".join(new))
    was, now = (", ".join(each) or "nobody" for each in (old, new))
    notices.log_change("Mail", f"Reports and urgent alerts go to: {was} → {now}")
    outbox.post(
        dict.fromkeys([*old, *new]),
        "The mail addresses were changed",
        f"On {moment(ctx.now)}, {ctx.by} changed who is sent signed reports and urgent alerts.\n\n"
        f"Before: {was}\nNow: {now}\n\nAnchor: {journal.anchor()}\n",
    )
    return row


@operation(MANAGERS, pin=Pin.RECENT)
def send_test_mail(ctx: OperationContext) -> MailingList:
    """Whatever has failed is tried again with it."""
    if queries.is_practice():
        raise Refused("A practice casino sends no mail.")
    if not (addresses := queries.addresses()):
        raise Refused(
            "No address is named yet. A casino manager names them in Set-up, under Mail and witness."
        )
    last_minute = (ctx.now - timedelta(minutes=1), ctx.now)
    if Mail.objects.filter(subject__endswith=TEST_SUBJECT, created_at__range=last_minute).exists():
        raise Refused("A test message was asked for less than a minute ago. Wait for that one.")
    queries.unsent().update(due_at=ctx.now)
    notices.log_change("Mail", "Test message asked for")
    outbox.post(addresses, TEST_SUBJECT, f"{ctx.by} asked for this on {moment(ctx.now)}. Mail is working.\n")
    return MailingList.objects.get()


def _checked(typed: str) -> list[str]:
    found: dict[str, str] = {}
    for address in typed.replace(",", " ").replace(";", " ").split():
        if not is_address(address):
            raise Invalid(
                f"“{address[:60]}” is not a mail address. Give each like owner@example.com, with no name.",
                field="addresses",
            )
        found.setdefault(address.lower(), address)
    if len(found) > MAX_ADDRESSES:
        raise Invalid(f"Give at most {MAX_ADDRESSES} addresses.", field="addresses")
    return list(found.values())
