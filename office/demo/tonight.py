"""The day in progress: tables in every state, and a form or notice waiting for each role that signs."""

from datetime import timedelta
from decimal import Decimal

from floats.sheets.queries import CLOSING_SHEET
from office.demo.days import GamingDay
from office.demo.sitting import STACK_OF_HUNDREDS, Sitting
from surveillance.cards import operations
from tables.floor import operations as floor

# Tables by their place in the list. Those that are not named here are simply in play.
OPENING, IDLE, CLOSING, SEALED, UNSEALING = 2, 3, 4, 5, 7
LAST_MINUTES = timedelta(minutes=10)


def play_up_to_now(day: GamingDay) -> None:
    hands, sittings = day.hands, dict(enumerate(day.sittings))
    playing = [sitting for n, sitting in sittings.items() if n not in (OPENING, SEALED, UNSEALING)]
    hands.follow(day.beginning(), until=hands.end)
    hands.follow(day.play(playing), until=hands.end - LAST_MINUTES)
    hands.now = max(hands.now, hands.end - LAST_MINUTES)

    for sitting in day.sittings:
        sitting.crew = sitting.station.late
    first, second = playing[0], playing[:2][-1]
    second.void_a_fill()
    second.count(second.boxes[0])
    _begin_issuing_a_pouch(first)
    hands.sign(first.ask_for(STACK_OF_HUNDREDS | {Decimal(25): 40}), first.crew, leaving=_AFTER_ASKING)
    for n, scene in _SCENES.items():
        if n in sittings:
            scene(sittings[n])
    for subplot in day.subplots:
        subplot.tonight(day)


def _begin_issuing_a_pouch(sitting: Sitting) -> None:
    hands = sitting.hands
    pouches = [f"P-{hands.next_number()}"]
    operations.issue_pouches(hands.act(hands.casino.surveillance), pit=sitting.table.pit, pouches=pouches)


def _lock_the_lid(sitting: Sitting) -> None:
    hands, crew = sitting.hands, sitting.crew
    hands.sign(floor.turn_lid(hands.act(crew.boss), table=sitting.table, locked=True), crew)


def _begin_opening(sitting: Sitting) -> None:
    sitting.open(leaving=["pit_boss"])


def _begin_closing(sitting: Sitting) -> None:
    sitting.write_sheet(CLOSING_SHEET, sitting.tray.chips)
    sitting.hands.blind_counts[sitting.table.name] = sitting.tray.chips


def _begin_unsealing(sitting: Sitting) -> None:
    sitting.unseal(leaving=["surveillance"])


_AFTER_ASKING = ("cashier", "dealer", "inspector")
_SCENES = {OPENING: _begin_opening, IDLE: _lock_the_lid, CLOSING: _begin_closing, UNSEALING: _begin_unsealing}
