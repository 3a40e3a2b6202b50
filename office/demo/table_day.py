"""One table's day at the practice casino: its made-up play, and the forms that follow from it."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from decimal import Decimal
from enum import Enum, auto
from random import Random

from casino.records.models import Record
from casino.records.operations import Signer
from casino.records.voids import void
from casino.rules.money import STACK
from floats.count.operations import count_box
from floats.sheets.operations import closings, counts, desk
from floats.sheets.queries import CHIP_SUMMARY, CLOSING_SHEET
from floats.slips.operations import request_credit, request_fill
from office.demo.house import PLAQUE, Chips, Station
from office.demo.simulation import Simulation
from surveillance.cards import operations as cards
from surveillance.seals import operations as seals
from tables.colours.queries import colour_set_of, display_slots
from tables.floor import operations as floor
from tables.floor.models import Box, Click, Game
from tables.payouts.operations import save_round
from tables.payouts.rounds import Bet, Round

STACK_OF_HUNDREDS = {Decimal(100): 20}
# Buy-ins as multiples of a table's usual one.
_SIZES, _SIZE_WEIGHTS = (1, 2, 3, 5, 10), (30, 30, 20, 14, 6)
_HOLD, _HOLD_SPREAD = 0.16, 0.35
_NOTES = (100, 50, 20, 10)
# For each game with a pay table: a hand that needs it, the dealer's, and the winnings on a stake of one.
SAMPLE_HANDS = {
    "super-sevens": (Bet(stake=Decimal(1), sevens=Decimal(1), cards="7h 7s 5"), "T 8", 51),
    "pontoon": (Bet(stake=Decimal(1), cards="7 7 7"), "A", 3),
    "caribbean-stud": (Bet(stake=Decimal(1), cards="Ah 2d 3c 4s 5h", action="raise"), "9c 9d Kh 7s 2c", 9),
    "russian-poker": (
        Bet(stake=Decimal(1), cards="Kh Qd Jc Ts 9h 9d", action="raise", bought="sixth"),
        "4s 4d 8c 5d 2c",
        16,
    ),
}


def worth(chips: Chips) -> Decimal:
    return sum((face * pieces for face, pieces in chips.items()), Decimal(0))


def notes_for(amount: int, rng: Random) -> Counter[Decimal]:
    """A multiple of ten as a player might hand it over: mostly in hundreds."""
    notes: Counter[Decimal] = Counter()
    for face in _NOTES:
        most = amount // face
        pieces = most if face == _NOTES[-1] else rng.randint(most * 2 // 3, most)
        notes[Decimal(face)] = pieces
        amount -= face * pieces
    return notes


@dataclass
class Tray:
    """The chips that are really on the table, which every count then finds."""

    par: Chips
    usual_buy_in: int
    rng: Random

    def __post_init__(self) -> None:
        self.chips = dict(self.par)

    def buy_in(self) -> int:
        return self.usual_buy_in * self.rng.choices(_SIZES, _SIZE_WEIGHTS)[0]

    def play(self, bought: int) -> None:
        """The players leave with what the house did not hold. Some lose chips that they brought."""
        left = Decimal(round(bought * (1 - self.rng.gauss(_HOLD, _HOLD_SPREAD))))
        faces = sorted(self.chips)
        for face in faces[:-1]:
            left -= face * self._pay(face, self.rng.randint(-6, 8))
        for face in reversed(faces):
            left -= face * self._pay(face, int(left / face))

    def _pay(self, face: Decimal, pieces: int) -> int:
        pieces = min(pieces, self.chips[face])
        self.chips[face] -= pieces
        return pieces

    def wanted(self) -> Chips:
        """Whole stacks of each value that is down to half its par."""
        low = {face: par - self.chips[face] for face, par in self.par.items() if self.chips[face] <= par / 2}
        return {face: max(short // STACK, 1) * STACK for face, short in low.items()}

    def move(self, chips: Chips, sign: int) -> None:
        for face, pieces in chips.items():
            self.chips[face] += sign * pieces

    def over_par(self) -> Chips:
        return {face: self.chips[face] - par for face, par in self.par.items() if self.chips[face] > par}

    def under_par(self) -> Chips:
        return {face: par - self.chips[face] for face, par in self.par.items() if self.chips[face] < par}


class Mishap(Enum):
    WRONG_SEAL = auto()
    VOID_FILL = auto()
    MISSED_CLICK = auto()
    MISCOUNT = auto()
    LOST_SLIP = auto()


@dataclass
class BoxContents:
    """What has really gone into a drop box."""

    box: Box
    notes: Counter[Decimal] = field(default_factory=Counter)
    plaques: int = 0
    slips: list[Record] = field(default_factory=list)


class TableDay:
    def __init__(self, sim: Simulation, station: Station, rng: Random, mishaps: Collection[Mishap]) -> None:
        self.sim, self.station, self.rng, self.mishaps = sim, station, rng, mishaps
        self.table, self.crew = station.table, station.early
        self.tray = Tray(station.par, station.usual_buy_in, rng)
        self.boxes: list[BoxContents] = []

    def unseal(self, *, leaving: Collection[str] = ()) -> None:
        sim, table, numbers = self.sim, self.table, self.sim.seals.pop(self.table.name)
        if wrong := Mishap.WRONG_SEAL in self.mishaps:
            numbers = [numbers[0], f"9{numbers[1][1:]}"]
            seals.remove_seals(sim.ctx(self.crew.boss), table=table, numbers=numbers)
        removal = seals.remove_seals(sim.ctx(self.crew.boss), table=table, numbers=numbers)
        sim.sign(removal, self.crew, leaving=leaving)
        if wrong:
            manager = sim.casino.duty_manager
            reason = "The recording shows that nobody went near the wheel overnight. Wheel inspected."
            seals.clear_hold(sim.ctx(manager), table=table, reason=reason, signer=Signer(manager))

    def open(self, *, leaving: Collection[str] = ()) -> None:
        sim, table, crew = self.sim, self.table, self.crew
        if table.has_wheel:
            self.unseal()
        else:
            cards.draw_pouch(sim.ctx(crew.boss), table=table)
            sim.sign(cards.check_cards(sim.ctx(crew.inspector), table=table), crew)
        sim.sign(desk.issue_float(sim.ctx(crew.inspector), table=table), crew)
        colour_set = colour_set_of(table)
        opening = counts.open_table(
            sim.ctx(crew.boss),
            table=table,
            chips=self.tray.chips,
            dealer=crew.dealer,
            inspector=crew.inspector,
            colours=dict.fromkeys(colour_set.colours, colour_set.par),
        )
        sim.sign(opening, crew, leaving=leaving)
        self.note_new_box()

    def note_new_box(self) -> None:
        self.table.refresh_from_db()
        if self.table.box:
            self.boxes.append(BoxContents(self.table.box))

    def buy_in(self) -> None:
        amount, contents = self.tray.buy_in(), self.boxes[-1]
        if amount % PLAQUE == 0 and self.rng.random() < 0.5:
            kind = Click.Kind.PLAQUES
            contents.plaques += amount // PLAQUE
        else:
            kind = Click.Kind.CASH
            contents.notes += notes_for(amount, self.rng)
        floor.click(self.sim.ctx(self.crew.inspector), table=self.table, amount=Decimal(amount), kind=kind)
        self.tray.play(amount)
        if wanted := self.tray.wanted():
            self.fill(wanted)

    def ask_for(self, chips: Chips) -> Record:
        return request_fill(self.sim.ctx(self.crew.boss), table=self.table, chips=chips)

    def fill(self, chips: Chips) -> None:
        slip = self.ask_for(chips)
        self.sim.sign(slip, self.crew)
        self.tray.move(chips, +1)
        self.boxes[-1].slips.append(slip)

    def void_a_fill(self) -> None:
        slip, boss = self.ask_for({Decimal(100): 40}), self.crew.boss
        reason = "Written for the wrong table. No chips left the cash desk."
        self.sim.sign(void(self.sim.ctx(boss), record=slip, reason=reason, signer=Signer(boss)), self.crew)

    def credit_chips_from_another_table(self) -> None:
        """A player loses a stack that was won elsewhere, and it goes straight back to the cash desk."""
        slip = request_credit(self.sim.ctx(self.crew.boss), table=self.table, chips=STACK_OF_HUNDREDS)
        self.sim.sign(slip, self.crew)
        self.boxes[-1].slips.append(slip)

    def change_shift(self) -> None:
        sim, table = self.sim, self.table
        count = counts.count_shift(
            sim.ctx(self.crew.boss), table=table, chips=self.tray.chips, change_box=True
        )
        sim.sign(count, self.crew)
        self.note_new_box()
        crew = self.crew = self.station.late
        floor.post_staff(sim.ctx(crew.boss), table=table, dealer=crew.dealer, inspector=crew.inspector)

    def write_sheet(self, sheet: str, chips: Chips, replaces: Record | None = None) -> Record:
        author = self.crew.boss if sheet == CLOSING_SHEET else self.crew.inspector
        return closings.write_closing(
            self.sim.ctx(author),
            table=self.table,
            sheet=sheet,
            chips=chips,
            signer=Signer(author),
            replaces=replaces,
            colours={colour: slot.held for colour, slot in display_slots(self.table).items()},
        )

    def close(self) -> None:
        sim, table, crew, chips = self.sim, self.table, self.crew, self.tray.chips
        sheet, wrong = self.write_sheet(CLOSING_SHEET, chips), None
        if Mishap.MISCOUNT in self.mishaps:
            wrong = self.write_sheet(CHIP_SUMMARY, chips | {Decimal(25): chips[Decimal(25)] + 20})
        sim.sign([sheet, self.write_sheet(CHIP_SUMMARY, chips, replaces=wrong)], crew)
        excess, issued = self.tray.over_par(), self.tray.under_par()
        for record in desk.exchange(sim.ctx(crew.inspector), table=table, excess=excess, issued=issued):
            sim.sign(record, crew)
        if table.has_wheel:
            numbers = sim.seals[table.name] = [sim.next_number(), sim.next_number()]
            sim.sign(seals.place_seals(sim.ctx(crew.boss), table=table, numbers=numbers, again=numbers), crew)
        else:
            sim.sign(cards.check_cards(sim.ctx(crew.inspector), table=table, seal=sim.next_number()), crew)

    def count(self, contents: BoxContents) -> Record:
        plaques = {Decimal(PLAQUE): contents.plaques}
        return count_box(
            self.sim.ctx(self.sim.casino.counters[0]),
            box=contents.box,
            notes=contents.notes,
            plaques=plaques,
            recount=worth(contents.notes) + worth(plaques),
            tips=Decimal(5 * self.rng.randint(2, 30)),
            slips_found=contents.slips,
        )


def minimum_bet(table_day: TableDay) -> Decimal:
    return Decimal(table_day.table.currency.plain(table_day.table.minimum))


def check_a_payout(table_day: TableDay, *, wrong: bool = False) -> None:
    """When it is `wrong`, the dealer has paid a split twice, or overlooked a hand."""
    table, crew = table_day.table, table_day.crew
    least = minimum_bet(table_day)
    if table.rules in SAMPLE_HANDS:
        bet, dealer_cards, wins = SAMPLE_HANDS[table.rules]
        bets = [replace(bet, stake=least, sevens=bet.sevens * least)]
        played, mistaken = Round(bets=bets, dealer_cards=dealer_cards, recorded=wins * least), least
    elif table.game == Game.ROULETTE:
        played, mistaken = _on_17(5 * least), 94 * 5 * least
    elif table.game == Game.BLACKJACK:
        played, mistaken = _split_eights(2 * least), 4 * least
    else:
        return
    save_round(
        table_day.sim.ctx(crew.inspector),
        table=table,
        played=replace(played, recorded=mistaken) if wrong else played,
        dealer=crew.dealer,
        signer=Signer(crew.inspector),
    )


def _on_17(chip: Decimal) -> Round:
    """A straight, two splits and a corner: 77 pieces."""
    bets = [Bet(bet=bet, stake=chip) for bet in ("17", "14/17", "17/20", "16/17/19/20", "31-36")]
    return Round(bets=bets, result="17", recorded=77 * chip)


def _split_eights(bet: Decimal) -> Round:
    """A doubled 21 and an 18, against 17: three times the bet."""
    return Round(bets=[Bet(stake=bet, cards="8 3 T* | 8 K")], dealer_cards="T 7", recorded=3 * bet)
