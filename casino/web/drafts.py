"""A half-entered blind count. It is kept on the server, and opens only to its author's PIN."""

from datetime import datetime, timedelta

from django.db import transaction

from casino.house.models import Staff
from casino.records import canonical
from casino.records.journal import UNSTORABLE
from casino.records.models import Draft
from casino.records.operations import Signer
from casino.refusals import Invalid
from casino.web.controls import Typed

# Tomorrow's count of the same table must not begin from today's figures.
KEPT_FOR = timedelta(hours=12)
MOST_CHARACTERS = 20_000


def keep(author: Signer, subject: str, typed: Typed, *, key: str = "", now: datetime) -> None:
    """`key` is that of the form on the screen, which may go on to replace it without a PIN."""
    _store(author.staff, subject, typed, key=key, now=now, by_pin=True)
    discard_for_others(subject, key, but=author.staff)


@transaction.atomic
def hold(named: Staff, subject: str, typed: Typed, *, key: str, now: datetime) -> None:
    """Keep a count as it is typed, for the name that is tapped.

    Anyone can tap a name. So another form never replaces a count that a PIN has kept, or a fuller one.
    """
    discard_for_others(subject, key, but=named)
    earlier = _live(named, subject, now)
    by_pin = bool(earlier and earlier.typed.get("by_pin", True))
    is_another = earlier and earlier.typed.get("key") != key
    if earlier and is_another and (by_pin or _filled(typed) < _filled(earlier.typed["inputs"])):
        return
    _store(named, subject, typed, key=key, now=now, by_pin=by_pin)


def is_held(named: Staff, subject: str, key: str) -> bool:
    return Draft.objects.filter(author=named, subject=_digest(subject), typed__key=key).exists()


def reopen(author: Signer, subject: str, *, key: str = "", now: datetime) -> Typed | None:
    draft = _live(author.staff, subject, now)
    if draft is None:
        return None
    Draft.objects.filter(pk=draft.pk).update(typed=draft.typed | {"key": key})
    return dict(draft.typed["inputs"])


def erase(author: Signer, subject: str, *, key: str) -> None:
    Draft.objects.filter(author=author.staff, subject=_digest(subject)).delete()
    discard_for_others(subject, key, but=author.staff)


def erase_stale(*, now: datetime) -> None:
    ages = Draft.objects.values_list("pk", "typed__at")
    if stale := [pk for pk, at in ages if now - datetime.fromisoformat(at) > KEPT_FOR]:
        Draft.objects.filter(pk__in=stale).delete()


def _live(author: Staff, subject: str, now: datetime) -> Draft | None:
    for draft in Draft.objects.filter(author=author, subject=_digest(subject)):
        if now - datetime.fromisoformat(draft.typed["at"]) <= KEPT_FOR:
            return draft
        draft.delete()
    return None


def _store(author: Staff, subject: str, typed: Typed, *, key: str, now: datetime, by_pin: bool) -> None:
    text = "".join(name + "".join(texts) for name, texts in typed.items())
    if len(text) > MOST_CHARACTERS or UNSTORABLE.search(text):
        raise Invalid("That cannot be kept: it is too long, or holds a control character.")
    kept = {"at": now.isoformat(), "inputs": typed, "key": key, "by_pin": by_pin}
    Draft.objects.update_or_create(author=author, subject=_digest(subject), defaults={"typed": kept})


def discard_for_others(subject: str, key: str, *, but: Staff) -> None:
    """A name that was tapped by mistake must not be left with someone else's count."""
    for draft in Draft.objects.filter(subject=_digest(subject)).exclude(author=but):
        if draft.typed.get("key") == key and not draft.typed["by_pin"]:
            draft.delete()


def _filled(typed: Typed) -> int:
    return sum(bool(text) for texts in typed.values() for text in texts)


def _digest(subject: str) -> str:
    return canonical.sha256(subject)
