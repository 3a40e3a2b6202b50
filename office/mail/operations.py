"""The mailing list and the outbox. Only the worker sends, and never under the write lock."""

import logging
import secrets
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import cache

from django.conf import settings
from django.db.models import Max, Q

from casino.house.models import House
from casino.house.roles import CASINO_MANAGERS, MANAGERS
from casino.mail import Rejected, is_address
from casino.records import journal, notices
from casino.records.models import Notice, Revision
from casino.records.operations import OperationContext, Pin, operation
from casino.refusals import Invalid, Refused
from casino.web.pdf_workers import NotDrawn
from casino.web.templatetags.figures import moment
from office.mail import exports, queries
from office.mail.models import Mail, MailCursor, MailingList

MAX_ADDRESSES = 10
MOST_AT_ONCE = 50
LONGEST_WAIT = timedelta(minutes=30)
# For an address that is no longer named. Mail to one that is named is never given up.
GIVEN_UP_AFTER = timedelta(days=7)

log = logging.getLogger(__name__)


@operation(CASINO_MANAGERS, pin=Pin.EACH_TIME)
def set_mail_addresses(ctx: OperationContext, *, addresses: str) -> MailingList:
    """Those who are taken off are told, and still get whatever happened before."""
    old, new = queries.addresses(), _parse_addresses(addresses)
    row = MailingList.objects.first() or journal.add(MailingList(id=1))
    if set(new) == set(old):
        return row
    _collect()
    journal.put(row, addresses="\n".join(new))
    was, now = (", ".join(each) or "nobody" for each in (old, new))
    notices.log_change("Mail", f"Reports and urgent alerts go to: {was} → {now}")
    _queue(
        dict.fromkeys([*old, *new]),
        "The mail addresses were changed",
        f"On {moment(ctx.now)}, {ctx.by} changed who is sent signed reports and urgent alerts.\n\n"
        f"Before: {was}\nNow: {now}\n\nAnchor: {journal.anchor()}\n",
    )
    return row


def _parse_addresses(typed: str) -> list[str]:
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


@operation(MANAGERS, pin=Pin.RECENT)
def send_test_mail(ctx: OperationContext) -> MailingList:
    """Whatever has failed is tried again with it."""
    if queries.is_practice():
        raise Refused("A practice casino sends no mail.")
    if not (addresses := queries.addresses()):
        raise Refused(
            "No address is named yet. A casino manager names them in Set-up, under Mail and witness."
        )
    if queries.was_tested_between(ctx.now - timedelta(minutes=1), ctx.now):
        raise Refused("A test message was asked for less than a minute ago. Wait for that one.")
    queries.unsent().update(due_at=ctx.now)
    notices.log_change("Mail", "Test message asked for")
    _queue(addresses, "Test message", f"{ctx.by} asked for this on {moment(ctx.now)}. Mail is working.\n")
    return MailingList.objects.get()


def collect_mail(now: datetime) -> None:
    if queries.has_uncollected():
        # For the lock alone: it writes no entry.
        with journal.writing("collect_mail", by=None, now=now):
            _collect()


def _collect() -> None:
    """Under the write lock, put what is new in the outbox. Until mail is set up, it is skipped."""
    alerts, revisions = queries.uncollected()
    addresses = queries.addresses()
    if addresses and (settings.MAIL_SERVER or Mail.objects.filter(sent_at__isnull=False).exists()):
        # One operation can alert several roles, and each gets a notice of its own.
        raised: dict[str, dict[int, datetime]] = defaultdict(dict)
        for notice in alerts:
            raised[exports.heading_of(notice)][notice.entry] = notice.at
        for heading, moments in raised.items():
            _queue(addresses, f"Urgent. {heading}", exports.urgent_body(heading, list(moments.values())))
        for revision in revisions:
            _queue(addresses, exports.title_of(revision), revision=revision)
    last = {
        name: model.objects.aggregate(last=Max("pk", default=0))["last"]
        for name, model in (("notice", Notice), ("revision", Revision))
    }
    MailCursor.objects.update_or_create(pk=1, defaults=last)


def _queue(
    addresses: Iterable[str], subject: str, body: str = "", *, revision: Revision | None = None
) -> None:
    if queries.is_practice():
        return
    now, subject = journal.current().now, f"{House.get()}: {subject}"
    Mail.objects.bulk_create(
        Mail(
            key=secrets.token_hex(16),
            address=address,
            subject=subject,
            body=body,
            revision=revision,
            created_at=now,
            due_at=now,
        )
        for address in addresses
    )


def deliver(now: datetime) -> None:
    # A time too far ahead was set under a wrong clock.
    due = queries.unsent().filter(Q(due_at__lte=now) | Q(due_at__gt=now + LONGEST_WAIT))
    report, outage = cache(exports.report_message), ""
    for mail in due.select_related("revision").order_by("tries", "pk")[:MOST_AT_ONCE]:
        failure = outage
        try:
            if not outage:
                server = queries.server()
                body, files = report(mail.revision) if mail.revision else (mail.body, [])
                server.send(mail.address, mail.subject, body, key=mail.key, files=files)
        except (NotDrawn, Rejected) as error:
            failure = error.message
        except Refused as error:
            # The rest would each wait as long for the same answer.
            failure = outage = error.message
        except Exception:
            log.exception("Mail %s could not be written.", mail.pk)
            failure = "The message could not be written. The server's log says why."
        _record_attempt(mail, failure, now)


def _record_attempt(mail: Mail, failure: str, now: datetime) -> None:
    mail.tries, mail.failure = mail.tries + 1, failure
    if not failure:
        mail.sent_at, mail.due_at = now, None
    elif now - mail.created_at > GIVEN_UP_AFTER and mail.address not in queries.addresses():
        mail.due_at = None
    else:
        mail.due_at = now + min(timedelta(minutes=2 ** min(mail.tries - 1, 10)), LONGEST_WAIT)
    mail.save(update_fields=["tries", "failure", "sent_at", "due_at"])
