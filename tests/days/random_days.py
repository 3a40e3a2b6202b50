"""A pit that acts at random, through good nights and bad, beside a plain tally of what really happened."""

import re
from collections import Counter
from contextlib import contextmanager
from datetime import timedelta
from decimal import Decimal
from functools import partial
from itertools import count

import pytest

from casino.house.models import Day
from casino.records import journal, signing
from casino.records.issuing import other_version
from casino.records.models import Status
from casino.records.operations import Paper
from casino.refusals import Refused
from office.days.queries import obstacles
from tables.floor.models import Box
from tests.days.random_desk import RandomDesk
from tests.days.tally import RealBox, RealTable, worth
from tests.disputes.desk import Desk
from tests.logbook.desk import read
from tests.pages.posting import chips as typed
from tests.pages.posting import visit
from tests.pit import DAY

# The house's shifts: each one's name, and how long it lasts.
SHIFTS = {"Early": timedelta(hours=10), "Late": timedelta(hours=14)}
TABLES = (("BJ1", 100, "USD"), ("AR2", 10_000, "TZS"))


class RandomDays:
    """`time` is the true time. The pit's clock shows it, except while `wrong_clock` holds."""

    def __init__(self, pit, random):
        self.pit, self.random, self.numbers, self.seen = pit, random, count(1), Counter()
        self.tables = [RealTable(n, pit.par(n), note, code) for n, note, code in TABLES]
        for table in self.tables:
            table.tray.update(table.par)
        self.time, self.skew = pit.now, timedelta()
        self.day, self.shift, self.shift_ends = DAY, "Early", pit.now + SHIFTS["Early"]
        # Papers of the outage that is going on, if one is. Each is a function that enters it.
        self.papers = None
        # What is still to be entered, signed or put right, at any later step.
        self.put_off = []
        self.stale_pages = []
        pit.start_day()
        self.desk = RandomDesk(self)

    def step(self):
        table = self.random.choice(self.tables)
        if table.is_open:
            moves = [self.play, self.slip, self.outage] * 3 + [self.read, self.close] * 2
            moves += [self.change_box, self.abandon_close, self.park, self.miswrite, self.clock_jump]
        else:
            moves = [self.open] * 6 + [self.abandon_opening, self.outage, self.wrong_day, self.wrong_day]
        moves += [self.turn, self.count_room, self.catch_up] * 2
        moves += [self.refusal, self.reissue, self.dispute, self.leave_a_page_open]
        # No move but a change of shift crosses one.
        is_due = self.shift_ends - self.time < timedelta(hours=5)
        self.tick()
        (self.turn if is_due else self.random.choice(moves))(table)
        self.desk.step()

    def wind_up(self):
        while self.put_off:
            self.catch_up(None)
        for table in self.tables:
            if table.is_open:
                self.tick()
                self.close(table)
        self.count_room(None)
        self.desk.wind_up()

    # Time, and writing things down.

    def tick(self):
        self.time += timedelta(minutes=self.random.randint(3, 12))
        self.pit.now = self.time + self.skew

    @contextmanager
    def wrong_clock(self, skew):
        # A paper is placed by its time, which says nothing against forms that a wrong clock has dated.
        self.desk.enter_paper()
        self.skew = skew
        yield
        self.skew = timedelta()

    def new_paper(self):
        return Paper(str(next(self.numbers)), self.time)

    def write(self, enter):
        """`enter` is given the form's paper: none at once or, in an outage, this minute's."""
        if self.papers is None:
            enter(None)
        else:
            self.papers.append(partial(enter, self.new_paper()))

    def refused(self, attempt):
        anchor = journal.anchor()
        with pytest.raises(Refused):
            attempt()
        assert journal.anchor() == anchor
        self.seen["refusal"] += 1

    def some(self, table, most):
        faces = self.random.sample(list(table.par), 2)
        return {face: self.random.randint(0, min(most, table.tray[face])) for face in faces}

    def some_slip(self, table, *, is_handed_in=True):
        """Chips that really move, or None if the draw came to nothing."""
        chips = self.some(table, 40)
        if not worth(chips):
            return None
        slip = table.slip(self.random.choice(["fill", "credit"]), chips)
        if slip.form == "fill" or is_handed_in:
            self.cross_the_desk(table, slip)
        return slip

    def cross_the_desk(self, table, slip):
        given = worth(slip.chips) * (1 if slip.form == "fill" else -1)
        slip.cashier = self.desk.serve(table.currency, chips=-given)

    def enter_slip(self, table, slip, chips=None, *, paper=None, key=None, **options):
        act = self.pit.act(paper=paper, key=key)
        options.setdefault("sign", {"cashier": slip.cashier})
        slip.record = getattr(self.pit, slip.form)(table.name, chips or slip.chips, act=act, **options)
        slip.written = chips or slip.chips
        return slip.record

    def enter_click(self, table, drop, paper=None):
        self.pit.click(table.name, drop.notes, act=self.pit.act(paper=paper))
        drop.is_clicked = True
        drop.box.clicked += drop.notes

    def standing(self, slip):
        """Its form as it is now, which may have been moved."""
        record = self.pit.fresh(slip.record)
        return other_version(record) if record.status == Status.VOID else record

    def new_box(self):
        return RealBox(f"B{next(self.numbers)}")

    # An ordinary night. Each of these can also happen in an outage.

    def open(self, table):
        chips, box = table.counted(), self.new_box()
        self.pit.prepare(table.name)
        table.begin(self.day, self.shift, box)
        self.write(
            lambda paper: self.pit.open(table.name, chips, box=box.number, act=self.pit.act(paper=paper))
        )

    def play(self, table):
        """Players buy in, and chips cross the table both ways. Not every buy-in is clicked."""
        drop, fate = table.drop(self.random.randint(1, 9) * table.note), self.random.random()
        moved = Counter(self.some(table, 30))
        moved.subtract({face: self.random.randint(0, 15) for face in self.some(table, 0)})
        table.pay(moved)
        if fate < 0.7:
            self.write(lambda paper: self.enter_click(table, drop, paper))
        elif fate < 0.85:
            self.put_off.append(partial(self.enter_click, table, drop, self.new_paper()))
        elif self.papers is None:
            self.pit.void(self.pit.click(table.name, drop.notes), by="201")

    def slip(self, table):
        if slip := self.some_slip(table):
            if self.random.random() < 0.3:
                self.put_off.append(partial(self.found_paper, table, slip, self.new_paper()))
            elif self.papers is not None:
                self.write(lambda paper: self.enter_slip(table, slip, paper=paper))
            else:
                key = f"slip-{next(self.numbers)}"
                record = self.enter_slip(table, slip, key=key, sign=False)
                assert self.enter_slip(table, slip, key=key, sign=False) == record
                self.refused(lambda: self.pit.close(table.name, table.counted()))
                self.pit.finish(record, cashier=slip.cashier)
                self.seen["repeat"] += 1

    def change_box(self, table):
        table.period.boxes.append(box := self.new_box())
        self.write(
            lambda paper: self.pit.change_box(table.name, box=box.number, act=self.pit.act(paper=paper))
        )

    def turn(self, _):
        """The next shift: the handover and each open table's count, in any order."""
        is_new_day, self.time = self.shift == "Late", self.shift_ends
        self.day, self.shift = self.day + timedelta(days=is_new_day), "Early" if is_new_day else "Late"
        self.shift_ends += SHIFTS[self.shift]
        for table in self.random.sample([None, *self.tables], 3):
            self.tick()
            if table is None:
                self.write(lambda paper: self.pit.hand_over(act=self.pit.act(paper=paper)))
            elif table.is_open:
                self.shift_count(table, change_box=is_new_day or self.random.random() < 0.5)
        while self.stale_pages and self.papers is None:
            self.send_stale(*self.stale_pages.pop())

    def shift_count(self, table, *, change_box):
        chips, box = table.counted(), self.new_box() if change_box else table.box
        table.end()
        table.begin(self.day, self.shift, box)
        number = box.number if change_box else ""
        self.write(
            lambda paper: self.pit.shift_count(table.name, chips, box=number, act=self.pit.act(paper=paper))
        )

    def close(self, table):
        right = table.counted()
        table.end()
        if self.papers is None and self.random.random() < 0.4:
            sheet = self.pit.write(table.name, "closing_sheet", right, "101")
            wrong = self.pit.write(table.name, "chip_summary", {f: n + 1 for f, n in right.items()}, "201")
            self.refused(lambda: self.pit.sign(sheet, "dealer", "301"))
            self.pit.write(table.name, "chip_summary", right, "201", replaces=wrong)
            self.pit.finish(sheet)
        else:
            self.write(lambda paper: self.pit.close(table.name, right, paper=paper))
        # The desk restores some values to par and leaves the others as they are.
        gaps = {face: table.par[face] - table.tray[face] for face in self.some(table, 0)}
        excess, issued = ({f: s * n for f, n in gaps.items() if s * n > 0} for s in (-1, 1))
        table.receive(gaps)
        self.tick()
        home = self.random.random() < 0.5
        sign = {"cashier": self.desk.serve(table.currency, chips=-worth(gaps))}
        self.write(
            lambda paper: self.pit.exchange(
                table.name, excess, issued, sign, and_return=home, act=self.pit.act(paper=paper)
            )
        )

    def read(self, table):
        table.read()
        read(self.pit, table.name, worth(table.tray))

    def count_room(self, _):
        for table in self.tables:
            boxes = {box.number: box for period in table.periods for box in period.boxes}
            for row in Box.objects.filter(stage=Box.Stage.WAITING, table__name=table.name):
                box = boxes[str(row)]
                assert not (table.is_open and box is table.box)
                sign = {"cashier": self.desk.serve(table.currency, cash=box.notes)}
                self.pit.soft_count(row, {table.note: box.notes // table.note}, sign=sign)
                box.is_counted = True
        for day in Day.objects.filter(signed_off=None, date__lt=self.day):
            if not obstacles(day):
                self.pit.sign_off(day.date)
                self.seen["sign_off"] += 1

    # What goes wrong.

    def outage(self, table):
        """Everything is kept on paper. It is entered in any order, perhaps after play has gone on."""
        self.papers, has_turned = [], False
        if not table.is_open:
            self.open(table)
        for _ in range(self.random.randint(3, 7)):
            self.tick()
            move = self.random.choice(
                [self.play, self.play, self.slip, self.slip, self.change_box, self.turn]
            )
            if move != self.turn or not has_turned:
                move(table)
                has_turned |= move == self.turn
        self.tick()
        if self.random.random() < 0.3:
            self.close(table)
        papers, self.papers = self.papers, None
        self.tick()
        if table.is_open and self.pit.table(table.name).in_play and self.random.random() < 0.5:
            self.enter_click(table, table.drop(table.note))
        self.random.shuffle(papers)
        # Only a table's opening has to come before its other papers, and its close before the exchange.
        for _ in range(2):
            papers = [enter for enter in papers if self.has_to_wait(enter)]
        for enter in papers:
            enter()
        self.seen["outage across a count" if has_turned else "outage"] += 1

    def has_to_wait(self, enter):
        try:
            enter()
        except Refused as refusal:
            if not re.search("enter (that opening sheet|those sheets) first|is closed", refusal.message):
                raise
            return True
        return False

    def found_paper(self, table, slip, paper):
        """It may be typed wrongly, voided half signed, and reissued."""
        if self.random.random() < 0.5:
            wrong = self.enter_slip(table, slip, table.par, paper=paper, sign=False)
            self.pit.void(self.pit.sign(wrong, "pit_boss", "101"))
            self.enter_slip(table, slip, replaces=wrong)
            self.seen["half-signed void"] += 1
        else:
            self.enter_slip(table, slip, paper=paper)
        self.seen["late paper"] += 1

    def catch_up(self, _):
        if self.put_off:
            self.put_off.pop(self.random.randrange(len(self.put_off)))()

    def reissue(self, table):
        """A slip of any period is voided and written again. No chip moves."""
        slips = [slip for period in table.periods for slip in period.slips if slip.written == slip.chips]
        if signed := [slip for slip in slips if self.standing(slip).status == Status.IN_EFFECT]:
            slip = self.random.choice(signed)
            self.pit.void(record := self.standing(slip))
            self.enter_slip(table, slip, replaces=record, reason="Written again")
            self.seen["reissue"] += 1

    def miswrite(self, table):
        if slip := self.some_slip(table):
            self.enter_slip(table, slip, {face: pieces + 1 for face, pieces in slip.chips.items()})
            self.put_off.append(
                lambda: self.enter_slip(table, slip, replaces=self.standing(slip), reason="One too many")
            )
            self.seen["correction"] += 1

    def park(self, table):
        if self.random.random() < 0.3:
            self.pit.park(unsent := self.pit.fill(table.name, table.par, sign=False), chips_moved=False)
            self.put_off.append(lambda: self.pit.void(unsent))
        elif slip := self.some_slip(table, is_handed_in=False):
            self.pit.park(self.enter_slip(table, slip, sign=False), chips_moved=True)
            self.put_off.append(partial(self.settle, table, slip))
        self.seen["parked"] += 1

    def settle(self, table, slip):
        """A parked credit's chips reach a till only now."""
        if slip.cashier is None:
            self.cross_the_desk(table, slip)
        self.pit.finish(slip.record, cashier=slip.cashier)

    def dispute(self, table):
        desk, face = Desk(self.pit), max(table.par, key=table.tray.__getitem__)
        dispute = desk.open(table=table.name, claimed=face)
        if not table.is_open:
            self.refused(lambda: desk.decide(dispute, payment=face, paid_at="table"))
        at_table = table.is_open and self.random.random() < 0.5
        payer = {} if at_table else {"dispute_payer": self.desk.serve(table.currency, cash=-face)}
        self.pit.finish(
            desk.decide(dispute, by="601", payment=face, paid_at="table" if at_table else "cash_desk"),
            **payer,
        )
        if at_table:
            table.pay({face: 1})
        else:
            table.paid_at_desk[self.day] += face
        self.seen["dispute"] += 1

    def leave_a_page_open(self, table):
        """It is sent after the next change of shift."""
        if table.is_open:
            face = int(max(table.par))
            unit = 10 ** self.pit.table(table.name).currency.decimals
            page = visit("102", f"/do/fill/?table={table.name}")
            self.stale_pages.append((page, typed({face: 1}, unit=unit)))
        else:
            self.stale_pages.append((visit("102", "/do/handover/?pit=Main"), {}))

    def send_stale(self, page, changes):
        # Its pit boss may have had to sign in again.
        page.client = visit("102", "/healthz").client
        anchor = journal.anchor()
        answer = page.send(changes).text
        assert "was first" in answer, answer
        assert journal.anchor() == anchor
        self.seen["stale page"] += 1

    def clock_jump(self, table):
        """Play goes on, with no count, while the clock is up to an hour out either way, or 300 days."""
        skew = self.random.choice([timedelta(minutes=self.random.randint(-60, 60)), timedelta(days=300)])
        self.read(table)
        with self.wrong_clock(skew):
            for _ in range(3):
                self.tick()
                self.enter_click(table, table.drop(table.note))
                if slip := self.some_slip(table):
                    self.enter_slip(table, slip)
                if self.random.random() < 0.4:
                    self.read(table)
        self.time += timedelta(hours=1)
        self.seen["clock jump"] += 1

    def wrong_day(self, table):
        """With the clock 300 days ahead, a day is started and a table opens. Then that day is withdrawn."""
        if any(each.is_open for each in self.tables):
            return self.open(table)
        with self.wrong_clock(timedelta(days=300)):
            self.tick()
            if any(each.periods for each in self.tables):
                self.refused(lambda: self.pit.start_day(None))
            wrong = self.pit.start_day(None, by="701", shift=self.shift).date
            self.open(table)
            self.enter_click(table, table.drop(table.note))
            if slip := self.some_slip(table):
                self.enter_slip(table, slip)
        self.tick()
        self.pit.withdraw_day(wrong)
        self.seen["day withdrawn"] += 1
        return None

    def abandon_opening(self, table):
        wrong = {face: pieces + 1 for face, pieces in table.counted().items()}
        self.pit.void(self.pit.open(table.name, wrong, reason="Hurried", sign=False))

    def abandon_close(self, table):
        self.pit.void(self.pit.write(table.name, "chip_summary", table.par, "201"))

    def refusal(self, table):
        if not table.is_open:
            return self.refused(lambda: self.pit.fill(table.name, table.par))
        slip = self.pit.sign(self.pit.fill(table.name, table.par, sign=False), "pit_boss", "101")
        with pytest.raises(signing.AlreadySigned):
            self.pit.sign(slip, "inspector", "101")
        self.refused(lambda: self.pit.click(table.name, Decimal("0.001")))
        self.refused(lambda: self.pit.open(table.name, table.counted()))
        assert self.pit.void(slip).status == Status.IN_EFFECT
        self.seen["half-signed void"] += 1
        return None
