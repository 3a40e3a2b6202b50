"""Moving pouches and spare packs. These run inside other operations."""

from casino.house.roles import Role, only
from casino.records import journal, notices
from casino.refusals import Invalid, Refused
from surveillance import numbers
from surveillance.cards import queries
from surveillance.cards.models import CardCheck, Place, Pouch, PouchSeal, Spares
from tables.floor.models import Pit, Table


def register(number: str, packs: int) -> Pouch:
    check_unused(number, field="pouches")
    pouch = journal.add(Pouch(number=number, packs=packs, seal=number, place=Place.STORE))
    journal.add(PouchSeal(number=number, pouch=pouch))
    return pouch


def move(pouch: Pouch, place: str, *, pit: Pit | None = None, table: Table | None = None) -> None:
    journal.put(pouch, place=place, pit=pit, table=table)


def reseal(pouch: Pouch, number: str) -> None:
    check_unused(number, field="seal")
    journal.add(PouchSeal(number=number, pouch=pouch))
    journal.put(pouch, seal=number, opened_by=None)


def hold_if_unsound(check: CardCheck) -> None:
    """Take the pouch out of play and tell surveillance, unless it has left its table since the check."""
    pouch, record, seal = check.pouch, check.record, check.new_seal
    if check.place != Place.HELD or not seal or pouch.table is None or pouch.table_id != record.table_id:
        return
    if PouchSeal.objects.filter(number=seal).exists():
        return
    text = f"Pouch {pouch} from {pouch.table} is held for investigation. Collect it from {pouch.table.pit}."
    reseal(pouch, seal)
    move(pouch, Place.HELD)
    notices.alert("cards", text, to=only(Role.SURVEILLANCE), record=record)


def new_seal(typed: str, *, why: str) -> str:
    for number in numbers.read([typed], field="seal", most=1):
        check_unused(number, field="seal")
        return number
    raise Invalid(f"{why} Seal it, and give the new seal's number.", field="seal")


def check_unused(number: str, *, field: str) -> None:
    if used := PouchSeal.objects.filter(number=number).first():
        advice = "Use a new seal." if field == "seal" else f"If this is that pouch, enter it as {used.pouch}."
        raise Refused(f"Pouch {used.pouch} has already been sealed under {number}. {advice}", field=field)


def check_at_rest(number: str, *, field: str) -> None:
    if line := queries.moving().filter(number=number).first():
        raise Refused(f"Pouch {number} is on {line.record}. Sign that or void it first.", field=field)


def check_spares(pit: Pit, leaving: int) -> None:
    if leaving > (held := queries.spare_packs(pit)):
        raise Refused(f"By the book, the spare packs in {pit} come to {held}.", field="spare_packs")


def add_spares(pit: Pit, packs: int) -> None:
    check_spares(pit, -packs)
    if spares := Spares.objects.filter(pit=pit).first():
        journal.put(spares, packs=spares.packs + packs)
    else:
        journal.add(Spares(pit=pit, packs=packs))
