"""A plain tally of where each chip and note really went. It knows nothing of the product.

Amounts are whole units of the table's currency, and chips are by face value.
"""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date


def worth(chips):
    return sum(face * pieces for face, pieces in chips.items())


@dataclass(eq=False)
class RealBox:
    number: str
    notes: int = 0
    clicked: int = 0
    is_counted: bool = False

    @property
    def known(self):
        """What the house can know to be in it."""
        return self.notes if self.is_counted else self.clicked


@dataclass(eq=False)
class RealSlip:
    """Chips into the float are positive. `written` is what its form says so far."""

    form: str
    chips: dict
    written: dict = field(default_factory=dict)
    record: object = None
    # The number of the cashier whose till its chips left or reached.
    cashier: str | None = None

    @property
    def unwritten(self):
        return (worth(self.chips) - worth(self.written)) * (1 if self.form == "fill" else -1)


@dataclass(eq=False)
class RealDrop:
    box: RealBox
    notes: int
    is_clicked: bool = False


@dataclass(eq=False)
class RealPeriod:
    day: date
    shift: str
    opening: int
    boxes: list
    closing: int | None = None
    slips: list = field(default_factory=list)
    drops: list = field(default_factory=list)
    # Notes dropped, less chips that left the float for a player.
    lost_by_players: int = 0
    # The same at the float's last reading, with how many slips and drops had come before it.
    reading: tuple | None = None

    def written(self, form):
        return sum(worth(slip.written) for slip in self.slips if slip.form == form)

    def by_the_clicker(self):
        """Its result to its last count or reading. It is wrong by just what has not been written down."""
        if self.closing is None and self.reading is None:
            return None
        lost, slips, drops = self.reading if self.closing is None else (self.lost_by_players, None, None)
        unclicked = sum(drop.notes for drop in self.drops[:drops] if not drop.is_clicked)
        return lost - unclicked + sum(slip.unwritten for slip in self.slips[:slips])


@dataclass(eq=False)
class RealTable:
    """`with_players` and `from_desk` are net, since the beginning."""

    name: str
    par: dict
    note: int
    currency: str
    tray: Counter = field(default_factory=Counter)
    with_players: Counter = field(default_factory=Counter)
    from_desk: Counter = field(default_factory=Counter)
    since_count: Counter = field(default_factory=Counter)
    periods: list = field(default_factory=list)
    # Disputes paid at the cash desk, by gaming day.
    paid_at_desk: Counter = field(default_factory=Counter)

    @property
    def is_open(self):
        return bool(self.periods) and self.periods[-1].closing is None

    @property
    def period(self):
        return self.periods[-1]

    @property
    def box(self):
        return self.period.boxes[-1]

    def counted(self):
        return {face: self.tray[face] for face in self.par}

    # What happens.

    def begin(self, day, shift, box):
        self.periods.append(RealPeriod(day, shift, worth(self.tray), [box]))

    def end(self):
        self.period.closing = worth(self.tray)
        self.since_count.clear()

    def pay(self, chips):
        """To players. Negative pieces are those that they lose."""
        self.tray.subtract(chips)
        self.with_players.update(chips)
        self.since_count.update(chips)
        self.period.lost_by_players -= worth(chips)

    def drop(self, notes):
        self.period.drops.append(drop := RealDrop(self.box, notes))
        self.box.notes += notes
        self.period.lost_by_players += notes
        return drop

    def receive(self, chips):
        """From the cash desk. Negative pieces go back to it."""
        self.tray.update(chips)
        self.from_desk.update(chips)

    def slip(self, form, chips):
        self.receive({face: pieces if form == "fill" else -pieces for face, pieces in chips.items()})
        self.period.slips.append(slip := RealSlip(form, chips))
        return slip

    def read(self):
        period = self.period
        period.reading = period.lost_by_players, len(period.slips), len(period.drops)

    # What the figures should be.

    def days(self):
        return list(dict.fromkeys(period.day for period in self.periods))

    def on(self, day):
        return [period for period in self.periods if period.day == day]

    def boxes(self, day):
        return {box for period in self.on(day) for box in period.boxes}

    def drop_on(self, day):
        return sum(box.known for box in self.boxes(day))

    def result_on(self, day):
        """A counted box adds what was not clicked, once the last period that it was on has a figure."""
        parts = [part for period in self.on(day) if (part := period.by_the_clicker()) is not None]
        unread = [period for period in self.on(day) if period.by_the_clicker() is None]
        boxes = [box for box in self.boxes(day) if not any(box in period.boxes for period in unread)]
        return sum(parts) + sum(box.known - box.clicked for box in boxes) if parts else None

    def reported_on(self, day):
        """The day's drop and win, each None while it cannot be known."""
        boxes, is_over = self.boxes(day), all(period.closing is not None for period in self.on(day))
        if not (all(box.is_counted for box in boxes) or any(box.clicked for box in boxes)):
            return None, None
        return self.drop_on(day), self.result_on(day) if is_over else None


@dataclass(eq=False)
class RealTill:
    """Each sum is by currency."""

    name: str
    cashier: str
    cash: Counter = field(default_factory=Counter)
    chips: Counter = field(default_factory=Counter)
    # Since its last count.
    stolen: Counter = field(default_factory=Counter)
