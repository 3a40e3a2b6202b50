"""A pit that acts at random, beside a plain model of where every chip and note really is."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import timedelta
from decimal import Decimal
from itertools import count

import pytest

from casino.house.models import Day
from casino.records import journal, signing
from casino.records.models import Status
from casino.refusals import Refused
from office.days.queries import obstacles
from tables.floor.models import Box


@dataclass
class RealTable:
    """Chips are by face value. `with_players` and `from_desk` are net, since the beginning."""

    name: str
    par: dict
    note: int
    tray: Counter = field(default_factory=Counter)
    with_players: Counter = field(default_factory=Counter)
    from_desk: Counter = field(default_factory=Counter)
    since_count: Counter = field(default_factory=Counter)
    is_open: bool = False
    slips: list = field(default_factory=list)
    # What players have lost at this table, by gaming day.
    win: Counter = field(default_factory=Counter)

    def counted(self):
        return {face: self.tray[face] for face in self.par}


def worth(chips):
    return sum(face * pieces for face, pieces in chips.items())


class RandomDays:
    def __init__(self, pit, random):
        self.pit, self.random, self.keys = pit, random, count()
        self.tables = [RealTable(n, pit.par(n), note) for n, note in (("BJ1", 100), ("AR2", 10_000))]
        for table in self.tables:
            table.tray.update(table.par)
        self.notes_in_box = Counter()
        self.seen = Counter()
        pit.start_day()

    def step(self):
        table = self.random.choice(self.tables)
        if table.is_open:
            moves = [self.play] * 4 + [self.slip] * 3 + [self.void_slip, self.shift_count, self.change_box]
            moves += [self.close, self.close, self.abandon_close]
        else:
            moves = [self.open] * 5 + [self.abandon_opening]
        moves += [self.refusal, self.count_room, self.hand_over]
        self.pit.now += timedelta(minutes=self.random.randrange(40))
        self.random.choice(moves)(table)

    def wind_up(self):
        for table in self.tables:
            if table.is_open:
                self.close(table)
        self.count_room(None)

    def refused(self, attempt):
        anchor = journal.anchor()
        with pytest.raises(Refused):
            attempt()
        assert journal.anchor() == anchor
        self.seen["refusal"] += 1

    def some(self, table, most):
        faces = self.random.sample(list(table.par), 2)
        return {face: self.random.randint(0, min(most, table.tray[face])) for face in faces}

    def day_is_open(self, table):
        row = self.pit.table(table.name)
        shifts = [row.pit.shift, *([row.period.shift] if row.period else [])]
        return max(shifts, key=lambda shift: shift.order).day.signed_off is None

    # The moves.

    def open(self, table):
        if self.day_is_open(table):
            self.pit.open(table.name, table.counted())
            table.is_open = True

    def abandon_opening(self, table):
        if self.day_is_open(table):
            wrong = {face: pieces + 1 for face, pieces in table.counted().items()}
            self.pit.void(self.pit.open(table.name, wrong, reason="Hurried", sign=False))
            self.seen["void"] += 1

    def play(self, table):
        """Players buy in, and chips cross the table both ways."""
        notes, row = self.random.randint(1, 9), self.pit.table(table.name)
        click = self.pit.click(table.name, notes * table.note)
        if self.random.random() < 0.3:
            self.pit.void(click, by="201")
        moved = Counter(self.some(table, 30))
        moved.subtract({face: self.random.randint(0, 15) for face in self.some(table, 0)})
        table.tray.subtract(moved)
        table.with_players.update(moved)
        table.since_count.update(moved)
        self.notes_in_box[row.box_id] += notes
        table.win[row.period.shift.day.date] += notes * table.note - worth(moved)

    def slip(self, table):
        sign = self.random.choice([1, -1])
        chips, key = self.some(table, 40), f"slip-{next(self.keys)}"
        if not worth(chips):
            return
        request = self.pit.fill if sign > 0 else self.pit.credit
        slip = request(table.name, chips, sign=False, act=self.pit.act(key=key))
        if self.random.random() < 0.5:
            assert request(table.name, chips, sign=False, act=self.pit.act(key=key)) == slip
            self.seen["repeat"] += 1
        self.refused(lambda: self.pit.close(table.name, table.counted()))
        if self.random.random() < 0.25:
            self.pit.void(slip, by="401")
            self.seen["void"] += 1
            return
        self.pit.finish(slip)
        moved = {face: sign * pieces for face, pieces in chips.items()}
        table.tray.update(moved)
        table.from_desk.update(moved)
        table.slips.append((slip, chips))

    def void_slip(self, table):
        """A slip of this period is voided and written again. No chip moves."""
        if table.slips:
            slip, chips = table.slips.pop()
            self.pit.void(slip)
            getattr(self.pit, slip.form)(table.name, chips, replaces=slip)
            self.seen["void"] += 1

    def change_box(self, table):
        self.pit.change_box(table.name)

    def shift_count(self, table):
        row = self.pit.table(table.name)
        if row.period.shift.order > row.pit.shift.order:
            return self.refused(lambda: self.pit.shift_count(table.name, table.counted()))
        self.pit.now += timedelta(hours=12)
        self.pit.shift_count(table.name, table.counted(), change_box=self.random.choice([True, None]))
        table.slips.clear()
        table.since_count.clear()
        return None

    def abandon_close(self, table):
        self.pit.void(self.pit.write(table.name, "chip_summary", table.par, "201"))
        self.seen["void"] += 1

    def close(self, table):
        right = table.counted()
        sheet = self.pit.write(table.name, "closing_sheet", right, "101")
        wrong = None
        if self.random.random() < 0.4:
            wrong = self.pit.write(table.name, "chip_summary", {f: n + 1 for f, n in right.items()}, "201")
            self.refused(lambda: self.pit.sign(sheet, "dealer", "301"))
        self.pit.write(table.name, "chip_summary", right, "201", replaces=wrong)
        self.pit.finish(sheet)
        table.is_open = False
        table.slips.clear()
        table.since_count.clear()
        # The desk restores some values to par and leaves the others as they are.
        gaps = {face: table.par[face] - table.tray[face] for face in self.some(table, 0)}
        excess, issued = ({f: s * n for f, n in gaps.items() if s * n > 0} for s in (-1, 1))
        self.pit.exchange(table.name, excess, issued, and_return=self.random.random() < 0.5)
        table.tray.update(gaps)
        table.from_desk.update(gaps)

    def hand_over(self, _):
        self.pit.now += timedelta(hours=12)
        self.pit.hand_over(double_shift=self.random.random() < 0.3)

    def count_room(self, _):
        for box in Box.objects.filter(stage=Box.Stage.WAITING):
            note = next(table.note for table in self.tables if table.name == box.table.name)
            self.pit.soft_count(box, {note: self.notes_in_box[box.pk]})
        for day in Day.objects.filter(signed_off=None, date__lt=self.pit.pit().shift.day.date):
            if not obstacles(day):
                self.pit.sign_off(day.date)
                self.seen["sign_off"] += 1

    def refusal(self, table):
        if not table.is_open:
            return self.refused(lambda: self.pit.fill(table.name, table.par))
        slip = self.pit.sign(self.pit.fill(table.name, table.par, sign=False), "pit_boss", "101")
        with pytest.raises(signing.AlreadySigned):
            self.pit.sign(slip, "inspector", "101")
        self.refused(lambda: self.pit.click(table.name, Decimal("0.001")))
        self.refused(lambda: self.pit.open(table.name, table.counted()))
        assert self.pit.void(slip).status == Status.IN_EFFECT
        return None
