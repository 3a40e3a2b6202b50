"""Where each key is, who may take it, and which are still out at the end of a day."""

from collections.abc import Sequence
from datetime import date, datetime

from django.db.models import QuerySet

from casino.house.models import Day, Staff
from casino.house.queries import clock_day
from casino.records.models import Record
from casino.records.notices import LooseEnd
from casino.refusals import Refused
from surveillance.keys.models import Key, KeyLine

# With one of each, a person could take a box off its table and empty it.
NEVER_TOGETHER = {Key.Opens.BOX_RELEASE, Key.Opens.BOX_CONTENTS}


def all_keys() -> QuerySet[Key]:
    return Key.objects.select_related("holder", "last_form__shift__day")


def keys_out() -> QuerySet[Key]:
    return all_keys().filter(holder__isnull=False)


def keys_on(record: Record) -> list[Key]:
    return list(all_keys().filter(pk__in=KeyLine.objects.filter(record=record).values("key")))


def moved_last_on(keys: Sequence[Key], paper_time: datetime | None) -> list[Key]:
    """A paper says nothing of where a key is now, if the key has moved since."""
    return [k for k in keys if not (paper_time and k.last_form and k.last_form.happened_at > paper_time)]


def check_may_go_out(keys: Sequence[Key], to: Staff) -> None:
    for key in keys:
        if key.holder:
            raise Refused(f"{key} is out with {key.holder}. Take it back first.", field="keys")
        if not key.active:
            raise Refused(f"{key} is out of use.", field="keys")
    if text := why_may_not_hold(keys, to):
        raise Refused(f"{text} Choose someone else.", field="staff")


def why_may_not_hold(keys: Sequence[Key], staff: Staff) -> str:
    """These, with any that they have already. Nothing if they may."""
    if key := next((each for each in keys if not staff.holds(each.roles)), None):
        return f"{key} is for the {key.holders}, and {staff} is not one."
    held = {key.opens: key for key in (*keys_out().filter(holder=staff), *keys)}
    if not NEVER_TOGETHER.issubset(held):
        return ""
    release, contents = held[Key.Opens.BOX_RELEASE], held[Key.Opens.BOX_CONTENTS]
    return (
        f"{staff} may not hold both {release}, which releases drop boxes, and {contents}, which opens them."
    )


def check_are_out(keys: Sequence[Key]) -> None:
    if key := next((each for each in keys if each.holder is None), None):
        raise Refused(f"{key} is {'not out' if key.active else 'out of use'}.", field="keys")


def out_since(day: Day) -> list[Key]:
    """Those that went out on that day or before. One drawn for tomorrow is tomorrow's."""

    def day_of(form: Record) -> date:
        return form.shift.day.date if form.shift else clock_day(form.happened_at)

    return [key for key in keys_out() if key.last_form and day_of(key.last_form) <= day.date]


def loose_ends(day: Day) -> list[LooseEnd]:
    if not (keys := out_since(day)):
        return []
    last = day.shifts.order_by("-position")[0]
    return [
        LooseEnd(
            "key_out",
            f"key-{key.pk}-{key.last_form_id}-{day.pk}",
            f"The key {key} is still out with {key.holder}, since {key.last_form}.",
            last,
        )
        for key in keys
    ]
