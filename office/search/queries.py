"""Everything that one person can find with a few words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.urls import reverse
from django.utils.http import urlencode

from casino.house.models import Staff, folded
from casino.house.roles import PLAYER_READERS
from casino.records import journal, players
from casino.refusals import Invalid
from office.board.queries import BOARD_READERS
from office.search import records
from office.search.records import Hit
from surveillance.cards.models import Pouch
from surveillance.cards.record_types import CARD_READERS
from tables.floor.models import Table

LONGEST, MOST_OF_A_KIND = 100, 8


@dataclass(frozen=True)
class Thing:
    kind: str
    id: int
    name: str
    detail: str
    url: str


@dataclass(frozen=True)
class Found:
    things: Sequence[Thing]
    records: Sequence[Hit]
    # For looking further back.
    before: int | None


def search(staff: Staff, typed: str, *, before: int | None = None) -> Found:
    words = " ".join(typed.split())
    if len(words) > LONGEST or journal.UNSTORABLE.search(words):
        raise Invalid(f"Search for up to {LONGEST} characters of ordinary text.", field="q")
    if not folded(words).strip():
        return Found([], [], None)
    with journal.snapshot():
        exact = records.numbered(staff, words)
        # One letter or digit is in nearly everything.
        is_phrase = len(words) > 1 or not words.isascii()
        said, older = records.saying(staff, words, before=before) if is_phrase else ([], None)
        said = [hit for hit in said if all(hit.record != other.record for other in exact)]
        if before:
            return Found([], said, older)
        return Found(list(_things(staff, words)), [*exact, *said], older)


def _things(staff: Staff, words: str) -> Iterator[Thing]:
    wanted = folded(words)
    if staff.holds(BOARD_READERS):
        for table in Table.objects.filter(name__folded_exact=words).select_related("pit"):
            yield Thing("table", table.pk, table.name, str(table.pit), reverse("table", args=[table.pk]))
    if staff.holds(CARD_READERS):
        for pouch in Pouch.objects.filter(number=words.upper()).select_related("pit", "table"):
            where = " · ".join(
                str(part) for part in (pouch.get_place_display(), pouch.table or pouch.pit) if part
            )
            yield Thing("pouch", pouch.pk, pouch.number, where, reverse("pouches"))
    people = [
        p for p in Staff.objects.order_by("name") if wanted == folded(p.number) or wanted in folded(p.name)
    ]
    for person in people[:MOST_OF_A_KIND]:
        signed = f"{reverse('registers')}?{urlencode({'person': person.number})}"
        yield Thing(
            "staff", person.pk, str(person), person.role_names if person.active else "Has left", signed
        )
    if staff.holds(PLAYER_READERS):
        for player in players.find(words, MOST_OF_A_KIND):
            yield Thing(
                "player", player.main_id, str(player), players.bar_on(player), player.main.get_absolute_url()
            )
