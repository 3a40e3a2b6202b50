"""Moving pouches and spare packs. These run inside other operations."""

from casino.records import journal
from casino.refusals import Invalid, Refused
from surveillance import numbers
from surveillance.cards import queries
from surveillance.cards.models import Place, Pouch, PouchSeal, Spares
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
