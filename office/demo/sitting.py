"""One table's day at the practice casino, form by form."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from decimal import Decimal
from enum import Enum, auto
from random import Random

from casino.records.models import Record
from casino.records.operations import Signer
from casino.records.voids import void
from floats.count.operations import count_box
from floats.sheets.operations import closings, counts, desk
from floats.sheets.queries import CHIP_SUMMARY, CLOSING_SHEET
from floats.slips.operations import request_credit, request_fill
from office.demo.building import PLAQUE, Station
from office.demo.hands import Hands
from office.demo.tray import Chips, Tray, notes_for, worth
from surveillance.cards import operations as cards
from surveillance.seals import operations as seals
from tables.colours import queries
from tables.colours.queries import colour_set_of
from tables.floor import operations as floor
from tables.floor.models import Box, Click

STACK_OF_HUNDREDS = {Decimal(100): 20}


class Mishap(Enum):
    WRONG_SEAL = auto()
    VOID_FILL = auto()
    MISSED_CLICK = auto()
    MISCOUNT = auto()
    LOST_SLIP = auto()


@dataclass
class Contents:
    """What has really gone into a drop box."""

    box: Box
    notes: Counter[Decimal] = field(default_factory=Counter)
    plaques: int = 0
    slips: list[Record] = field(default_factory=list)


class Sitting:
    def __init__(self, hands: Hands, station: Station, luck: Random, mishaps: Collection[Mishap]) -> None:
        self.hands, self.station, self.luck, self.mishaps = hands, station, luck, mishaps
        self.table, self.crew = station.table, station.early
        self.tray = Tray(station.par, station.usual_buy_in, luck)
        self.boxes: list[Contents] = []

    def unseal(self, *, leaving: Collection[str] = ()) -> None:
        hands, table, numbers = self.hands, self.table, self.hands.seals.pop(self.table.name)
        if wrong := Mishap.WRONG_SEAL in self.mishaps:
            numbers = [numbers[0], f"9{numbers[1][1:]}"]
            seals.remove_seals(hands.act(self.crew.boss), table=table, numbers=numbers)
        removal = seals.remove_seals(hands.act(self.crew.boss), table=table, numbers=numbers)
        hands.sign(removal, self.crew, leaving=leaving)
        if wrong:
            manager = hands.casino.duty_manager
            reason = "The recording shows that nobody went near the wheel overnight. Wheel inspected."
            seals.clear_hold(hands.act(manager), table=table, reason=reason, signer=Signer(manager))

    def open(self, *, leaving: Collection[str] = ()) -> None:
        hands, table, crew = self.hands, self.table, self.crew
        if table.has_wheel:
            self.unseal()
        else:
            cards.draw_pouch(hands.act(crew.boss), table=table)
            hands.sign(cards.check_cards(hands.act(crew.inspector), table=table), crew)
        hands.sign(desk.issue_float(hands.act(crew.inspector), table=table), crew)
        colour_set = colour_set_of(table)
        opening = counts.open_table(
            hands.act(crew.boss),
            table=table,
            chips=self.tray.chips,
            dealer=crew.dealer,
            inspector=crew.inspector,
            colours=dict.fromkeys(colour_set.colours, colour_set.par),
        )
        hands.sign(opening, crew, leaving=leaving)
        self.note_new_box()

    def note_new_box(self) -> None:
        self.table.refresh_from_db()
        if self.table.box:
            self.boxes.append(Contents(self.table.box))

    def buy_in(self) -> None:
        amount, inside = self.tray.buy_in(), self.boxes[-1]
        if amount % PLAQUE == 0 and self.luck.random() < 0.5:
            kind = Click.Kind.PLAQUES
            inside.plaques += amount // PLAQUE
        else:
            kind = Click.Kind.CASH
            inside.notes += notes_for(amount, self.luck)
        floor.click(self.hands.act(self.crew.inspector), table=self.table, amount=Decimal(amount), kind=kind)
        self.tray.play(amount)
        if wanted := self.tray.wanted():
            self.fill(wanted)

    def ask_for(self, chips: Chips) -> Record:
        return request_fill(self.hands.act(self.crew.boss), table=self.table, chips=chips)

    def fill(self, chips: Chips) -> None:
        slip = self.ask_for(chips)
        self.hands.sign(slip, self.crew)
        self.tray.move(chips, +1)
        self.boxes[-1].slips.append(slip)

    def void_a_fill(self) -> None:
        slip, boss = self.ask_for({Decimal(100): 40}), self.crew.boss
        reason = "Written for the wrong table. No chips left the cash desk."
        self.hands.sign(
            void(self.hands.act(boss), record=slip, reason=reason, signer=Signer(boss)), self.crew
        )

    def credit_chips_from_another_table(self) -> None:
        """A player loses a stack that was won elsewhere, and it goes straight back to the cash desk."""
        slip = request_credit(self.hands.act(self.crew.boss), table=self.table, chips=STACK_OF_HUNDREDS)
        self.hands.sign(slip, self.crew)
        self.boxes[-1].slips.append(slip)

    def change_shift(self) -> None:
        hands, table = self.hands, self.table
        count = counts.count_shift(
            hands.act(self.crew.boss), table=table, chips=self.tray.chips, change_box=True
        )
        hands.sign(count, self.crew)
        self.note_new_box()
        crew = self.crew = self.station.late
        floor.post_staff(hands.act(crew.boss), table=table, dealer=crew.dealer, inspector=crew.inspector)

    def write_sheet(self, sheet: str, chips: Chips, replaces: Record | None = None) -> Record:
        author = self.crew.boss if sheet == CLOSING_SHEET else self.crew.inspector
        return closings.write_closing(
            self.hands.act(author),
            table=self.table,
            sheet=sheet,
            chips=chips,
            signer=Signer(author),
            replaces=replaces,
            colours={colour: slot.held for colour, slot in queries.display_slots(self.table).items()},
        )

    def close(self) -> None:
        hands, table, crew, chips = self.hands, self.table, self.crew, self.tray.chips
        sheet, wrong = self.write_sheet(CLOSING_SHEET, chips), None
        if Mishap.MISCOUNT in self.mishaps:
            wrong = self.write_sheet(CHIP_SUMMARY, chips | {Decimal(25): chips[Decimal(25)] + 20})
        hands.sign([sheet, self.write_sheet(CHIP_SUMMARY, chips, replaces=wrong)], crew)
        excess, issued = self.tray.over_par(), self.tray.under_par()
        for record in desk.exchange(hands.act(crew.inspector), table=table, excess=excess, issued=issued):
            hands.sign(record, crew)
        if table.has_wheel:
            numbers = hands.seals[table.name] = [hands.next_number(), hands.next_number()]
            hands.sign(
                seals.place_seals(hands.act(crew.boss), table=table, numbers=numbers, again=numbers), crew
            )
        else:
            hands.sign(
                cards.check_cards(hands.act(crew.inspector), table=table, seal=hands.next_number()), crew
            )

    def count(self, inside: Contents) -> Record:
        plaques = {Decimal(PLAQUE): inside.plaques}
        return count_box(
            self.hands.act(self.hands.casino.counters[0]),
            box=inside.box,
            notes=inside.notes,
            plaques=plaques,
            recount=worth(inside.notes) + worth(plaques),
            tips=Decimal(5 * self.luck.randint(2, 30)),
            slips_found=inside.slips,
        )
