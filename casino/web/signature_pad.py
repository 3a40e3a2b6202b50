"""Which slot is signed next on the forms that are shown together, and whose names to offer for it."""

from collections.abc import Sequence
from dataclasses import dataclass

from casino.house.models import Staff
from casino.house.queries import active_staff
from casino.house.roles import WORKERS
from casino.records import signing
from casino.records.content import Content
from casino.records.slots import DEALER, INSPECTOR, OUTGOING, RUNNER, SignatureSlot, Vacancies
from casino.web.controls import Name, Names


@dataclass(frozen=True)
class Pad:
    slot: SignatureSlot
    # The forms on which that slot is due.
    contents: Sequence[Content]
    names: Names


def vacancies_of(contents: Sequence[Content]) -> dict[int, Vacancies]:
    """By each record's key. They decide what is offered; signing checks again."""
    people = active_staff()
    return {
        c.record.pk: signing.vacancies(c.record, [v.signature for v in c.slots if v.signature], people)
        for c in contents
    }


def pad_for(contents: Sequence[Content], viewer: Staff, *, place: str = "", chosen: str = "") -> Pad | None:
    """The slot asked for if it is due, else the viewer's own, else the first."""
    due: dict[SignatureSlot, list[Content]] = {}
    for content in contents:
        for state in content.slots:
            if state.due:
                due.setdefault(state.slot, []).append(content)
    if not due or not viewer.holds(WORKERS):
        return None
    asked = [slot for slot in due if slot.code == place]
    empty = vacancies_of(contents)

    def is_open(staff: Staff, slot: SignatureSlot) -> bool:
        return any(empty[content.record.pk].is_open_to(staff, slot) for content in due[slot])

    own = [slot for slot in due if _is_own(viewer, slot) and is_open(viewer, slot)]
    first = [*asked, *own, *due][0]
    free = [staff for staff in active_staff() if is_open(staff, first)]
    return Pad(first, due[first], _names(free, due[first], first, viewer, chosen if asked else ""))


def _is_own(staff: Staff, slot: SignatureSlot) -> bool:
    """A slot that nearly anyone may fill is nobody's own."""
    return slot.is_for(staff) and slot.roles not in (WORKERS, RUNNER.roles)


def _names(
    free: list[Staff], contents: Sequence[Content], slot: SignatureSlot, viewer: Staff, chosen: str
) -> Names:
    likely = _likely(contents, slot, viewer)
    rank = {key: position for position, key in enumerate(dict.fromkeys(likely))}
    free.sort(key=lambda staff: (not slot.is_for(staff) and staff != viewer, rank.get(staff.pk, len(rank))))
    own = [staff for staff in free if _is_own(staff, slot)]
    obvious = [staff for staff in own if staff.pk in rank or len(own) == 1] or (
        free if len(free) == 1 else []
    )
    if chosen not in {staff.number for staff in free}:
        chosen = obvious[0].number if obvious else ""
    notes = {True: "", False: ", standing in"}
    return Names([Name(s.number, s.name, s.number + notes[slot.is_for(s)]) for s in free], chosen)


def _likely(contents: Sequence[Content], slot: SignatureSlot, viewer: Staff) -> list[int]:
    """Who is probably at hand, the likeliest first."""
    named = [v.named.pk for c in contents for v in c.slots if v.slot == slot and v.named]
    tables = [content.record.table for content in contents if content.record.table]
    dealers, inspectors = [t.dealer_id for t in tables], [t.inspector_id for t in tables]
    bosses = [table.pit.boss_id for table in tables[:1]]
    posted = {DEALER: dealers, INSPECTOR: inspectors, OUTGOING: bosses}.get(slot, [])
    mine = [viewer.pk] if _is_own(viewer, slot) else []
    return [key for key in [*mine, *named, *posted, viewer.pk, *dealers, *inspectors, *bosses] if key]
