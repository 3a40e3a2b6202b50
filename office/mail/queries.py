"""Who is sent mail, what has yet to be put in the outbox, and how the sending stands."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Q, QuerySet

from casino.house.models import House
from casino.mail import SERVER_VARIABLE, NotSent, Server
from casino.records import levels
from casino.records.models import JournalEntry, Notice, Revision, SetupChange
from office.mail.models import Mail, MailCursor, MailingList

MOST_SHOWN = 20
LATE_AFTER = timedelta(minutes=15)


def addresses() -> list[str]:
    return "".join(MailingList.objects.values_list("addresses", flat=True)).split()


def is_practice() -> bool:
    house = House.find()
    return house is None or house.practice


def server() -> Server:
    """It refuses if there is none, or if its setting cannot be read."""
    if not settings.MAIL_SERVER:
        raise NotSent(f"No mail server is set. Ask whoever runs the server to set {SERVER_VARIABLE}.")
    return Server.named(settings.MAIL_SERVER, settings.MAIL_FROM)


def uncollected() -> tuple[QuerySet[Notice], QuerySet[Revision]]:
    """Urgent notices and days' revisions since the cursor. A shift's revision goes in its day's message."""
    cursor = MailCursor.objects.first()
    if cursor is None:
        return Notice.objects.none(), Revision.objects.none()
    notices = levels.with_level(Notice.objects.filter(pk__gt=cursor.notice)).filter(level=levels.Level.URGENT)
    return notices.order_by("pk"), Revision.objects.filter(pk__gt=cursor.revision, shift=None).order_by("pk")


def has_uncollected() -> bool:
    return any(found.exists() for found in uncollected())


def unsent() -> QuerySet[Mail]:
    return Mail.objects.filter(due_at__isnull=False).order_by("pk")


def stuck(now: datetime) -> QuerySet[Mail]:
    """What has failed, or has waited too long, for an address that is still named."""
    return unsent().filter(Q(tries__gt=0) | Q(created_at__lt=now - LATE_AFTER), address__in=addresses())


def latest() -> list[Mail]:
    return list(Mail.objects.defer("body").order_by("-pk")[:MOST_SHOWN])


def was_tested_between(start: datetime, end: datetime) -> bool:
    # The set-up's log is far shorter than the journal, which has no index by time.
    entries = SetupChange.objects.filter(at__range=(start, end)).values("entry")
    return JournalEntry.objects.filter(entry__in=entries, action="send_test_mail").exists()
