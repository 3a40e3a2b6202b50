"""Files that wait between their preview and their import. Each is its owner's alone."""

import hashlib
from datetime import datetime, timedelta

from casino.house.models import Staff
from casino.records.journal import storable
from casino.records.models import HeldFile
from casino.refusals import Invalid

HELD_FOR, MOST_EACH = timedelta(hours=12), 5


def hold(name: str, content: bytes, *, by: Staff, now: datetime) -> HeldFile:
    kept = {"name": storable(name, 100), "content": content, "at": now}
    held, _ = HeldFile.objects.update_or_create(kept, by=by, digest=hashlib.sha256(content).hexdigest())
    older = HeldFile.objects.filter(by=by).order_by("-at").values_list("pk", flat=True)[MOST_EACH:]
    HeldFile.objects.filter(pk__in=list(older)).delete()
    return held


def find(digest: str, *, by: Staff, now: datetime) -> HeldFile:
    if held := HeldFile.objects.filter(by=by, digest=storable(digest, 64), at__gte=now - HELD_FOR).first():
        return held
    raise Invalid("The file is no longer kept. Choose it again." if digest else "Choose a file.")


def forget_stale(*, now: datetime) -> None:
    # Looking takes no write lock, and there is seldom anything to forget.
    if (stale := HeldFile.objects.filter(at__lt=now - HELD_FOR)).exists():
        stale.delete()
