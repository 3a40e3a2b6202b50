"""The card control forms, and how each moves its pouches and spare packs."""

from collections.abc import Sequence

from casino.house.roles import FLOOR_READERS, MANAGERS, Role, only
from casino.records import journal, notices
from casino.records.models import Record
from casino.records.record_types import RecordType, SubmissionLink, body_of, lines_of
from casino.records.slots import DEALER, INSPECTOR, PIT_BOSS, SURVEILLANCE, SignatureSlot
from casino.refusals import Refused
from surveillance.cards import queries
from surveillance.cards.models import (
    CardCheck,
    CardLine,
    Draw,
    Movement,
    Occasion,
    Place,
    Pouch,
    PouchLine,
    PouchSeal,
    Spares,
)
from tables.floor.models import Pit, Table
from tables.floor.record_types import table_of

BOOK = "Card control book"
CARD_READERS = FLOOR_READERS | {Role.DEALER}
Kind = Movement.Kind

_DESTINATIONS = {Kind.ISSUE: Place.PIT, Kind.HOLD: Place.HELD, Kind.CANCEL: Place.CANCELLED}


class CardBookType(RecordType):
    code = "card_book"
    title = "Card book entry"
    register = BOOK
    readers = CARD_READERS
    body = Movement
    lines = (PouchLine,)
    slots = (SURVEILLANCE, PIT_BOSS)
    housekeeping = True
    instead_of_void = "The pouches have moved. Enter where they go next."

    def void_slots(self, record: Record) -> Sequence[SignatureSlot]:
        """Withdrawing a hold puts the pouch back into use, so it takes the people that a release would."""
        is_hold = body_of(record, Movement).kind == Kind.HOLD
        return (SURVEILLANCE, PIT_BOSS) if is_hold else super().void_slots(record)

    def on_effect(self, record: Record) -> None:
        movement = body_of(record, Movement)
        kind = Kind(movement.kind)
        for line in lines_of(record, PouchLine):
            pouch = Pouch.objects.filter(number=line.number).first()
            pouch = pouch or _register(line.number, line.packs)
            if pouch.seal != line.seal:
                _reseal(pouch, line.seal)
            pit = movement.pit if kind == Kind.ISSUE else None
            _move(pouch, _DESTINATIONS.get(kind, Place.STORE), pit=pit)
        if movement.pit and movement.spare_packs:
            _add_spares(movement.pit, movement.spare_packs * (1 if kind == Kind.ISSUE else -1))
        if kind == Kind.HOLD:
            notices.alert("cards", f"{record.summary}: {record.reason}", to=MANAGERS, record=record)


class DrawType(RecordType):
    code = "pouch_draw"
    title = "Pouch draw"
    register = BOOK
    readers = CARD_READERS
    body = Draw
    instead_of_void = "A draw cannot be taken back. If the pouch is not needed, return it to surveillance."

    def on_effect(self, record: Record) -> None:
        _move(body_of(record, Draw).pouch, Place.TABLE, table=table_of(record))

    def links(self, record: Record) -> Sequence[SubmissionLink]:
        drawn = Draw.objects.filter(record=record, pouch__table=record.table_id, pouch__opened_by=None)
        if not drawn.exists():
            return []
        return [SubmissionLink("card-check", "Check the cards", {"table": str(record.table)})]


class CardCheckType(RecordType):
    code = "card_check"
    title = "Card control form"
    register = "Card control forms"
    readers = CARD_READERS
    body = CardCheck
    lines = (CardLine,)
    slots = (INSPECTOR, DEALER, PIT_BOSS)
    housekeeping = True
    instead_of_void = "Check the cards again on a new form."

    def on_effect(self, record: Record) -> None:
        check, table = body_of(record, CardCheck), table_of(record)
        if check.place == Place.HELD:
            # Its pouch was held when it was written, unless that was by release 0.3.0 or earlier.
            hold_if_unsound(check)
            return
        pouch = check.pouch
        if pouch.table_id != table.pk:
            raise Refused(f"Pouch {pouch} is now {pouch.whereabouts}. Void {record}.")
        queries.check_at_rest(pouch.number, field="")
        if check.new_seal:
            _reseal(pouch, check.new_seal)
            _move(pouch, Place.PIT, pit=table.pit)
        elif check.occasion == Occasion.OPENING:
            journal.put(pouch, seal="", opened_by=record)

    def on_abandon(self, record: Record) -> None:
        hold_if_unsound(body_of(record, CardCheck))

    def links(self, record: Record) -> Sequence[SubmissionLink]:
        table = table_of(record)
        if table.in_play and queries.pouch_at(table) is None:
            return [SubmissionLink("pouch-draw", "Draw the next pouch", {"table": table.name})]
        return []


def hold_if_unsound(check: CardCheck) -> None:
    """Take the pouch out of play and tell surveillance, unless it has left its table since the check."""
    pouch, record, seal = check.pouch, check.record, check.new_seal
    if check.place != Place.HELD or not seal or pouch.table is None or pouch.table_id != record.table_id:
        return
    if PouchSeal.objects.filter(number=seal).exists():
        return
    text = f"Pouch {pouch} from {pouch.table} is held for investigation. Collect it from {pouch.table.pit}."
    _reseal(pouch, seal)
    _move(pouch, Place.HELD)
    notices.alert("cards", text, to=only(Role.SURVEILLANCE), record=record)


def _register(number: str, packs: int) -> Pouch:
    queries.check_unused(number, field="pouches")
    pouch = journal.add(Pouch(number=number, packs=packs, seal=number, place=Place.STORE))
    journal.add(PouchSeal(number=number, pouch=pouch))
    return pouch


def _move(pouch: Pouch, place: str, *, pit: Pit | None = None, table: Table | None = None) -> None:
    journal.put(pouch, place=place, pit=pit, table=table)


def _reseal(pouch: Pouch, number: str) -> None:
    queries.check_unused(number, field="seal")
    journal.add(PouchSeal(number=number, pouch=pouch))
    journal.put(pouch, seal=number, opened_by=None)


def _add_spares(pit: Pit, packs: int) -> None:
    queries.check_spares(pit, -packs)
    if spares := Spares.objects.filter(pit=pit).first():
        journal.put(spares, packs=spares.packs + packs)
    else:
        journal.add(Spares(pit=pit, packs=packs))
