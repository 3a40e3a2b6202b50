"""Plays forms through the operations, in few words.

People are staff numbers, tables are names and chips are `{face: pieces}`. Each method submits a form and has
the usual people sign it, unless given `sign=False`.
"""

from datetime import date, datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

from casino.house import rows
from casino.house.models import Day, Staff
from casino.records import journal, signing
from casino.records import voids as records
from casino.records.models import Notice, Record, Signature, Standing, Status
from casino.records.operations import OperationContext, Paper, Signer
from casino.records.record_types import may_sign
from floats.count.operations import count_box
from floats.results.queries.days import results
from floats.sheets import queries as sheet_queries
from floats.sheets.operations import closings, counts, desk
from floats.slips import operations as slips
from floats.slips.queries import slips_in
from office.accounts import practice
from office.days import operations as days
from office.days.queries import to_acknowledge
from office.inspection.operations import admit_visitor
from surveillance.cards import operations as cards
from surveillance.cards import queries as card_queries
from surveillance.seals import operations as seals
from surveillance.seals import queries as seal_queries
from tables.floor import operations as floor
from tables.floor.models import Box, Table
from tables.floor.models import Pit as PitRow
from tests.copies import played_once
from tests.house import shared_credentials

DAY = date(2026, 3, 14)
ZONE = ZoneInfo("Africa/Dar_es_Salaam")
# Who is tried first for a place. After them, anyone whom the place admits.
USUAL = {"incoming": "102", "witness": "102", "manager": "601", "runner": "501", "desk_or_manager": "401"}


def paper(number, day, hour, minute=0):
    """One that was written at that time in March 2026."""
    return Paper(number, datetime(2026, 3, day, hour, minute, tzinfo=ZONE))


def faces(pieces):
    return {Decimal(str(face)): number for face, number in pieces.items()}


class Pit:
    def __init__(self, house):
        self.house = house
        self.now = datetime(2026, 3, 14, 12, tzinfo=ZONE)
        self.numbers = iter(range(700001, 800000))

    # Rows, read afresh.

    def person(self, number):
        (person,) = rows.where(Staff, number=str(number))
        return person

    def admit_visitor(self, days=None):
        """Without `days` the visit lasts until 2100, since pages go by the real clock unless it is set."""
        visitor = admit_visitor(self.act("601"), name="Neema Lema", organisation="The Board", days=days or 1)
        practice.enrol(self.act("601"), visitor, shared_credentials())
        if not days:
            with journal.writing("test", by=None, now=self.now):
                journal.put(visitor, visit_ends_at=self.now.replace(year=2100))
        return self.person(visitor.number)

    def table(self, name):
        (table,) = rows.where(Table, name=str(name))
        return table

    def pit(self, name=None):
        return PitRow.objects.get(name=name) if name else PitRow.objects.first()

    def day(self, on=DAY):
        return Day.objects.get(date=on)

    def fresh(self, record):
        return rows.by_key(Record, record.pk)

    def boxes(self, table):
        return list(Box.objects.filter(table__name=table))

    def exceptions(self):
        return list(Notice.objects.filter(is_exception=True).order_by("pk"))

    def results(self, on=DAY, **options):
        return results(self.day(on), **options)

    def as_faces(self, table, pieces):
        currency = self.table(table).currency
        return {Decimal(currency.plain(value)): n for value, n in pieces.items()}

    def par(self, table):
        row = self.table(table)
        return self.as_faces(table, (row.float or row.home_float).par())

    # Acting and signing.

    def at(self, day, hour, minute=0):
        """Set the clock to a time in March 2026."""
        self.now = datetime(2026, 3, day, hour, minute, tzinfo=ZONE)

    def act(self, by="101", **options):
        self.now += timedelta(seconds=1)
        return OperationContext(self.person(by), now=self.now, **options)

    def signer(self, number):
        return Signer(self.person(number))

    def shown(self, *some):
        """These records and their partners, as a screen would show them."""
        pairs = [(record.pk, rows.by_key(Standing, record.pk).partner_id) for record in some]
        return [signing.Shown.of(rows.by_key(Record, key)) for pair in pairs for key in pair if key]

    def sign(self, record, place, by):
        signing.sign(self.act("601"), shown=self.shown(record), place=place, signer=self.signer(by))
        return self.fresh(record)

    def finish(self, record, **who):
        """Fill every place that is still empty."""
        while (standing := rows.by_key(Standing, record.pk)).status == Status.PENDING:
            record = rows.by_key(Record, record.pk)
            record.standing = standing
            place = signing.empty_slots(record, rows.where(Signature, record_id=record.pk))[0]
            signer = self.signer(who.get(place.code) or self.someone_for(record, place, who))
            signing.sign(self.act("601"), shown=self.shown(record), place=place.code, signer=signer)
        return self.fresh(record)

    def someone_for(self, record, place, spoken_for=None):
        named = record.standing.named
        if place.code in named:
            return Staff.objects.get(pk=named[place.code]).number
        taken = {*named.values(), *(each.staff_id for each in rows.where(Signature, record_id=record.pk))}
        others = (spoken_for or {}).values()
        free = [p for p in rows.where(Staff) if p.pk not in taken and p.number not in others]
        free.sort(key=lambda p: (p.number != USUAL.get(place.code), not place.is_for(p), p.number))
        return next(person.number for person in free if place.admits(person) and may_sign(person, record))

    def _done(self, record, sign):
        """`sign` is True, False, or who signs where: `{"dealer": "303"}`."""
        return self.finish(record, **({} if sign is True else sign)) if sign else self.fresh(record)

    def void(self, record, reason="Written in error", by="601", sign=True):
        voiding = records.void(self.act(by), record=record, reason=reason, signer=self.signer(by))
        return self._done(voiding, sign)

    # The day.

    @played_once
    def start_day(self, on=DAY, by="101", **options):
        return days.start_day(self.act(by), date=on, **options)

    @played_once
    def hand_over(self, pit=None, sign=True, act=None, **options):
        return self._done(days.hand_over(act or self.act(), pit=self.pit(pit), **options), sign)

    def withdraw_day(self, on, by="701", reason="The clock was wrong", **options):
        act, signer = self.act(by), self.signer(by)
        return days.withdraw_day(act, day=self.day(on), reason=reason, signer=signer, **options)

    def sign_off(self, on=DAY, by="701"):
        keys = [item.key for item in to_acknowledge(self.day(on))]
        return days.sign_off(self.act(by), day=self.day(on), signer=self.signer(by), acknowledged=keys)

    # Seals and cards.

    def record_seals(self, table, *numbers):
        return seals.record_seals(self.act("701"), table=self.table(table), numbers=numbers, again=numbers)

    def unseal(self, table, *numbers, sign=True):
        numbers = numbers or seal_queries.numbers_on(seal_queries.wheel_of(self.table(table)))
        return self._done(seals.remove_seals(self.act(), table=self.table(table), numbers=numbers), sign)

    def clear_hold(self, table, reason="Seal log checked against the tape", by="601"):
        return seals.clear_hold(self.act(by), table=self.table(table), reason=reason, signer=self.signer(by))

    def seal(self, table, *numbers, sign=True):
        numbers = numbers or (str(next(self.numbers)), str(next(self.numbers)))
        placing = seals.place_seals(self.act(), table=self.table(table), numbers=numbers, again=numbers)
        return self._done(placing, sign)

    def issue_pouches(self, *pouches, pit=None, sign=True):
        return self._done(cards.issue_pouches(self.act("501"), pit=self.pit(pit), pouches=pouches), sign)

    def return_pouches(self, *pouches, pit=None, sign=True):
        return self._done(cards.return_pouches(self.act("501"), pit=self.pit(pit), pouches=pouches), sign)

    def draw_pouch(self, table):
        return cards.draw_pouch(self.act(), table=self.table(table))

    def check_cards(self, table, sign=True, **options):
        return self._done(cards.check_cards(self.act(), table=self.table(table), **options), sign)

    def reseal_cards(self, table, sign=True):
        return self.check_cards(table, sign, occasion="close", seal=str(next(self.numbers)))

    # Opening.

    def issue_float(self, table, sign=True, **options):
        return self._done(desk.issue_float(self.act(), table=self.table(table), **options), sign)

    @played_once
    def prepare(self, table):
        """Do whatever is still to do before the opening sheet: the day, seals, cards and the float."""
        row = self.table(table)
        if row.pit.shift is None:
            self.start_day()
        if row.has_wheel and seal_queries.wheel_of(row) is None:
            self.record_seals(table, str(next(self.numbers)), str(next(self.numbers)))
        if row.has_wheel and seal_queries.wheel_of(row).sealed:
            self.unseal(table)
        if row.packs and card_queries.pouch_at(row) is None:
            if not card_queries.drawable(row):
                self.issue_pouches(f"P-{next(self.numbers)}", pit=row.pit.name)
            self.draw_pouch(table)
        if row.packs and card_queries.states()[row.pk] != "checked":
            self.check_cards(table)
        if row.float is None:
            self.issue_float(table)

    @played_once
    def open(self, table, chips=None, sign=True, act=None, **options):
        """With no chips given, the float is found as it was left."""
        self.prepare(table)
        if chips is None:
            left = sheet_queries.as_last_left(self.table(table).float)
            chips = dict.fromkeys(self.par(table), 0) | self.as_faces(table, left)
        opening = counts.open_table(act or self.act(), table=self.table(table), chips=faces(chips), **options)
        return self._done(opening, sign)

    # In play.

    @played_once
    def click(self, table, amount, kind="cash", sign=True, act=None, **options):
        click = floor.click(
            act or self.act(), table=self.table(table), amount=Decimal(amount), kind=kind, **options
        )
        return self._done(click, sign)

    @played_once
    def fill(self, table, chips, sign=True, act=None, **options):
        slip = slips.request_fill(act or self.act(), table=self.table(table), chips=faces(chips), **options)
        return self._done(slip, sign)

    def credit(self, table, chips, sign=True, act=None, **options):
        slip = slips.request_credit(act or self.act(), table=self.table(table), chips=faces(chips), **options)
        return self._done(slip, sign)

    def park(self, slip, *, chips_moved, reason="The cashier was called away"):
        signer = self.signer("601")
        return slips.park_slip(self.act(), record=slip, chips_moved=chips_moved, reason=reason, signer=signer)

    def lid(self, table, locked, sign=True):
        return self._done(floor.turn_lid(self.act(), table=self.table(table), locked=locked), sign)

    def change_box(self, table, reason="Full", sign=True, act=None, **options):
        return self._done(
            floor.change_box(act or self.act(), table=self.table(table), reason=reason, **options), sign
        )

    @played_once
    def shift_count(self, table, chips=None, sign=True, act=None, **options):
        chips = faces(chips or self.par(table))
        return self._done(
            counts.count_shift(act or self.act(), table=self.table(table), chips=chips, **options), sign
        )

    # Closing.

    def write(self, table, sheet, chips, by, act=None, **options):
        """One of the two blind sheets."""
        signer, row = self.signer(by), self.table(table)
        return closings.write_closing(
            act or self.act(), table=row, sheet=sheet, chips=faces(chips), signer=signer, **options
        )

    @played_once
    def close(self, table, chips=None, sign=True, boss="101", second="201", paper=None):
        """Both sheets, in agreement. Returns the closing sheet."""
        chips = chips or self.par(table)
        sheet = self.write(table, "closing_sheet", chips, boss, self.act(paper=paper))
        self.write(table, "chip_summary", chips, second, self.act(paper=paper))
        return self._done(sheet, sign)

    def exchange(self, table, excess=None, issued=None, sign=True, and_return=True, act=None):
        """With no chips given, back to par. Returns the exchange."""
        row = self.table(table)
        if excess is None and issued is None:
            to_par = sheet_queries.to_restore_par(
                sheet_queries.last_closing(row.float).pieces(), row.float.par()
            )
            excess, issued = (self.as_faces(table, part) for part in to_par)
        made = desk.exchange(
            act or self.act(),
            table=row,
            excess=faces(excess or {}),
            issued=faces(issued or {}),
            and_return=and_return,
        )
        return next(iter([self._done(record, sign) for record in made]))

    def return_float(self, table, sign=True):
        return self._done(desk.return_float(self.act(), table=self.table(table)), sign)

    @played_once
    def put_to_bed(self, table):
        """After the close: back to par, the float home, and the wheel or the cards sealed."""
        self.exchange(table)
        if self.table(table).has_wheel:
            self.seal(table)
        if self.table(table).packs:
            self.reseal_cards(table)

    def correct(self, record, chips, reason="Miscounted", sign=True):
        made = counts.correct_count(self.act("601"), record=record, chips=faces(chips), reason=reason)
        return self._done(next(each for each in made if each.form == record.form), sign)

    # The count room.

    @played_once
    def soft_count(self, box, notes, plaques=None, tips=0, found=None, sign=True, **options):
        """`box` is a row, or a table's name for its first uncounted box. By default every slip is found."""
        if isinstance(box, str):
            box = next(each for each in self.boxes(box) if each.stage == Box.Stage.WAITING)
        notes, plaques = faces(notes), faces(plaques or {})
        total = sum(face * number for part in (notes, plaques) for face, number in part.items())
        record = count_box(
            self.act("801"),
            box=box,
            notes=notes,
            plaques=plaques,
            tips=Decimal(tips),
            slips_found=list(slips_in(box)) if found is None else found,
            **{"recount": Decimal(total), **options},
        )
        return self._done(record, sign)
