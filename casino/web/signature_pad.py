"""What the next PIN signs on the forms that are shown together, and whose names to offer for it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import zip_longest
from typing import Any, NamedTuple

from django.db.models import QuerySet, Subquery

from casino.house import rows
from casino.house.models import Account, House, Staff
from casino.house.queries import on_duty
from casino.house.roles import WORKERS
from casino.records import signing
from casino.records.content import Content
from casino.records.models import Signature
from casino.records.slots import (
    COLLECTOR,
    DEALER,
    INSPECTOR,
    OUTGOING,
    PIT_BOSS,
    RUNNER,
    SignatureSlot,
    Vacancies,
)
from casino.web.controls import Name, Names

# These are signed table by table. Any other slot is signed for a whole round.
AT_A_TABLE = (DEALER, INSPECTOR, COLLECTOR)
# Whoever filled a slot this lately is taken to be still at work.
STILL_AT_WORK = timedelta(hours=10)
SIGNATURES_SEARCHED = 3000


class TableTick(NamedTuple):
    pk: int
    name: str
    is_ticked: bool
    # Somebody is expected to sign for it.
    is_taken: bool


class AlsoTick(NamedTuple):
    slot: SignatureSlot
    contents: Sequence[Content]
    is_ticked: bool


class Choices(NamedTuple):
    """What a pad held, or what a link asks for. Slots are given by code, and tables by key."""

    place: str = ""
    signer: str = ""
    # None where no tables were offered.
    tables: Collection[str] | None = None
    declined: Collection[str] = ()


@dataclass(frozen=True)
class Pad:
    slot: SignatureSlot
    # The forms on which that slot is due.
    contents: Sequence[Content]
    names: Names
    # Where the slot is due at several tables, the signer says which are theirs.
    tables: Sequence[TableTick]
    # The same person's slots on the other forms.
    also: Sequence[AlsoTick]
    # Where the tables that are ticked are the chosen person's own: `1 2:301`.
    ticked_for: str

    @property
    def signs(self) -> dict[int, SignatureSlot]:
        """By each record's key, the slot that the PIN fills if nothing on the pad is changed."""
        left_out = {table.pk for table in self.tables if not table.is_ticked}
        return {
            content.record.pk: slot
            for slot, contents in [(self.slot, self.contents), *(a[:2] for a in self.also if a.is_ticked)]
            for content in contents
            if content.record.table_id not in left_out
        }


def vacancies_of(contents: Sequence[Content], people: Sequence[Staff] | None = None) -> dict[int, Vacancies]:
    """By each record's key. They decide what is offered; signing checks again."""
    people = _everyone() if people is None else people
    return {
        c.record.pk: signing.vacancies(c.record, [v.signature for v in c.slots if v.signature], people)
        for c in contents
    }


def is_own(staff: Staff, slot: SignatureSlot) -> bool:
    """A slot that nearly anyone may fill is nobody's own."""
    return slot.is_for(staff) and slot.roles not in (WORKERS, RUNNER.roles)


def pad_for(contents: Sequence[Content], viewer: Staff, given: Choices) -> Pad | None:
    """The slot asked for if it is due, else the viewer's own, else the first."""
    due: dict[SignatureSlot, list[Content]] = {}
    # Every form's first slot comes before any form's second, so that each person is called once.
    for states in zip_longest(*(content.slots for content in contents)):
        for content, state in zip(contents, states, strict=True):
            if state and state.due:
                due.setdefault(state.slot, []).append(content)
    if not due or not viewer.holds(WORKERS):
        return None
    people = _everyone()
    empty = vacancies_of(contents, people)

    def is_open(staff: Staff, slot: SignatureSlot) -> bool:
        return any(empty[content.record.pk].is_open_to(staff, slot) for content in due[slot])

    asked = [slot for slot in due if slot.code == given.place]
    given = given if asked else Choices()
    slot = next(
        iter(asked or [slot for slot in due if is_own(viewer, slot) and is_open(viewer, slot)] or due)
    )
    free, expected = [staff for staff in people if is_open(staff, slot)], _expected(due[slot], slot, empty)
    # Asked for at one table, it is that table's signer who is likely.
    here = {table: key for table, key in expected.items() if str(table) in (given.tables or ())}
    ranked, signer = _rank(free, due[slot], slot, viewer, here or expected)
    signer = next((staff for staff in free if staff.number == given.signer), signer)
    tables = _tables(due[slot], slot, signer, expected, given.tables)
    names = Names(_names(ranked, slot, expected if tables else {}), signer.number if signer else "")
    also = [
        AlsoTick(each, theirs, each.code not in given.declined)
        for each, theirs in (_also(due, slot, signer, empty) if signer else [])
    ]
    ticked = [table.pk for table in tables if table.is_ticked]
    is_theirs = signer and ticked and all(expected[pk] == signer.pk for pk in ticked)
    ticked_for = f"{' '.join(map(str, ticked))}:{names.chosen}" if is_theirs else ""
    return Pad(slot, due[slot], names, tables, also, ticked_for)


def _everyone() -> list[Staff]:
    return sorted(rows.where(Staff, active=True), key=lambda staff: staff.number)


def _expected(
    contents: Sequence[Content], slot: SignatureSlot, empty: Mapping[int, Vacancies]
) -> dict[int | None, int | None]:
    """By table: the person that the slot is kept for, or who is posted there, or who last signed so there."""
    found: dict[int | None, int | None] = {}
    for content in contents:
        table = content.record.table
        posted = table and {
            DEALER: table.dealer_id,
            COLLECTOR: table.dealer_id,
            INSPECTOR: table.inspector_id,
        }
        known = empty[content.record.pk].named.get(slot.code) or (posted or {}).get(slot)
        found[content.record.table_id] = found.get(content.record.table_id) or known
    if slot in (DEALER, INSPECTOR) and not all(found.values()):
        last = dict(reversed(_lately_signed(contents, slot)))
        return {table: staff or last.get(table) for table, staff in found.items()}
    return found


def _lately_signed(contents: Sequence[Content], slot: SignatureSlot) -> list[tuple[int | None, int]]:
    """Who has filled this slot, as (table, person), the latest first."""
    newest = Subquery(Signature.objects.order_by("-pk").values("pk")[:1])
    since = max(content.record.recorded_at for content in contents) - STILL_AT_WORK
    signed = Signature.objects.filter(
        pk__gt=newest - SIGNATURES_SEARCHED,
        place=slot.code,
        manner=Signature.Manner.SIGNED,
        at__gte=since,
    )
    return list(signed.order_by("-pk").values_list("record__table", "staff"))


def _rank(
    free: Sequence[Staff],
    contents: Sequence[Content],
    slot: SignatureSlot,
    viewer: Staff,
    expected: Mapping[int | None, int | None],
) -> tuple[list[Staff], Staff | None]:
    """These people, those who are probably at hand first, and the one to choose if there is good reason."""
    own = {staff.pk: staff for staff in free if is_own(staff, slot)}
    tables = [content.record.table for content in contents if content.record.table]
    bosses = [table.pit.boss_id for table in tables[:1]]
    likely = [viewer.pk, *expected.values(), *(bosses if slot in (OUTGOING, PIT_BOSS) else ())]
    if own.keys().isdisjoint(likely) and len(own) > 1 and slot not in (DEALER, INSPECTOR):
        likely += [staff for _, staff in _lately_signed(contents, slot)]
    present = on_duty() if len(free) > 1 else set()
    sure = [own[key] for key in likely if key in own]
    few = ([staff for staff in own.values() if staff.number in present], list(own.values()), free)
    sure += [some[0] for some in few if len(some) == 1]
    at_hand = [*likely, *(t.dealer_id for t in tables), *(t.inspector_id for t in tables), *bosses]
    rank = {key: n for n, key in enumerate(dict.fromkeys([*(staff.pk for staff in sure[:1]), *at_hand]))}
    ranked = sorted(
        free,
        key=lambda staff: (
            not slot.is_for(staff) and staff != viewer,
            rank.get(staff.pk, len(rank)),
            staff.number not in present,
        ),
    )
    return ranked, next(iter(sure), None)


def _tables(
    contents: Sequence[Content],
    slot: SignatureSlot,
    signer: Staff | None,
    expected: Mapping[int | None, int | None],
    ticked: Collection[str] | None,
) -> list[TableTick]:
    """A dealer or an inspector starts with their own tables, or else with one. A collector may take all."""
    names = {c.record.table.pk: c.record.table.name for c in contents if c.record.table}
    if slot not in AT_A_TABLE or len(names) < 2:
        return []
    unknown = [pk for pk in names if expected[pk] is None]
    theirs = [pk for pk in names if signer and expected[pk] == signer.pk]
    theirs = theirs or (unknown if slot is COLLECTOR else unknown[:1])
    if ticked is not None:
        theirs = [pk for pk in names if str(pk) in ticked]
    return [TableTick(pk, name, pk in theirs, pk not in unknown) for pk, name in names.items()]


def _names(
    people: Sequence[Staff], slot: SignatureSlot, expected: Mapping[int | None, int | None]
) -> list[Name]:
    length = House.get().pin_length
    fitting = {account.staff for account in _pin_lengths() if length and account.pin_length == length}
    return [
        Name(
            staff.number,
            staff.name,
            staff.number if slot.is_for(staff) else f"{staff.number}, standing in",
            pin_sent_at=length if staff.pk in fitting else None,
            tables=" ".join(str(table) for table, key in expected.items() if key == staff.pk),
        )
        for staff in people
    ]


@rows.prepared
def _pin_lengths() -> QuerySet[Any]:
    return Account.objects.values_list("staff", "pin_length")


def _also(
    due: Mapping[SignatureSlot, Sequence[Content]],
    first: SignatureSlot,
    signer: Staff,
    empty: Mapping[int, Vacancies],
) -> list[tuple[SignatureSlot, Sequence[Content]]]:
    taken = {content.record.pk for content in due[first]}
    tables = {content.record.table_id for content in due[first]} if first in AT_A_TABLE else set()
    found: list[tuple[SignatureSlot, Sequence[Content]]] = []
    for slot in [each for each in due if is_own(signer, each)]:
        theirs = [
            content
            for content in due[slot]
            if content.record.pk not in taken and empty[content.record.pk].is_open_to(signer, slot)
            if slot not in AT_A_TABLE or content.record.table_id in tables
        ]
        if theirs:
            found.append((slot, theirs))
            taken |= {content.record.pk for content in theirs}
    return found
