"""Ways in which a table, its pit and its day can stand. Each is a list of what has been done.

AR1 has a wheel and BJ1 has cards. A state's tables are those that it names.
"""

from datetime import timedelta

from casino.records.operations import Paper
from office.setup.operations.chips import change_float
from office.setup.operations.floor import change_table
from surveillance.cards import operations
from surveillance.cards.models import Pouch
from tests.colours.wheel import Wheel
from tests.pit import DAY

TOMORROW = DAY + timedelta(days=1)


def sign_off(pit):
    pit.at(15, 5)
    pit.sign_off()


def hold_pouch(pit, sign=True):
    pouch = Pouch.objects.get(table__name="BJ1")
    held = operations.hold_pouch(pit.act("501"), pouch=pouch, reason="An ace is missing", seal="88001")
    return pit.finish(held) if sign else held


def switch_off(pit, table, *, only_its_float=False):
    row = pit.table(table)
    if only_its_float:
        change_table(pit.house.act, table=row, home_float=None)
        change_float(pit.house.act, float=pit.house.tables[table].home_float, active=False)
    else:
        change_table(pit.house.act, table=row, active=False)


def miscount(pit):
    pit.write("AR1", "chip_summary", pit.par("AR1") | {25: 1}, "201")


def second_pit(pit):
    pit.house.add_table("VIP1", pit=pit.house.add_pit("Salon"))


BEGUN = [lambda p: p.record_seals("AR1", "1", "2"), lambda p: p.start_day()]
MISREAD = [*BEGUN, lambda p: p.unseal("AR1", "1", "3")]
WHEEL_OPEN = [lambda p: p.open("AR1")]
CARDS_OPEN = [lambda p: p.open("BJ1")]
POUCHES_OUT = [lambda p: p.start_day(), lambda p: p.issue_pouches("P-1", "P-2")]
HANDED_OVER = [*WHEEL_OPEN, lambda p: p.hand_over()]
LATE = [*HANDED_OVER, lambda p: p.shift_count("AR1")]
ONE_SHEET = [*WHEEL_OPEN, lambda p: p.write("AR1", "closing_sheet", p.par("AR1"), "101")]
CLOSED = [*WHEEL_OPEN, *CARDS_OPEN, lambda p: p.close("AR1"), lambda p: p.close("BJ1")]
IN_BED = [*CLOSED, lambda p: p.put_to_bed("AR1"), lambda p: p.put_to_bed("BJ1")]
SIGNED_OFF = [*IN_BED, sign_off]

STATES = {
    "no day begun: AR1 BJ1": [],
    "seals recorded before the first day: AR1": BEGUN[:1],
    "day begun, with no pouch out: AR1 BJ1": BEGUN,
    "seals misread once: AR1": MISREAD,
    "held, with the removal unsigned: AR1": [*MISREAD, lambda p: p.unseal("AR1", "1", "3", sign=False)],
    "held: AR1": [*MISREAD, lambda p: p.unseal("AR1", "1", "3")],
    "unsealed: AR1": [*BEGUN, lambda p: p.unseal("AR1")],
    "float issue unsigned: AR1": [*BEGUN, lambda p: p.unseal("AR1"), lambda p: p.issue_float("AR1", False)],
    "float out to a sealed wheel: AR1": [*BEGUN, lambda p: p.issue_float("AR1")],
    "no float at the desk: AR2": [
        lambda p: p.record_seals("AR2", "1", "2"),
        lambda p: p.start_day(),
        lambda p: p.unseal("AR2"),
        lambda p: switch_off(p, "AR2", only_its_float=True),
    ],
    "out of use: AR1": [*BEGUN, lambda p: switch_off(p, "AR1")],
    "pouch issue unsigned: BJ1": [lambda p: p.start_day(), lambda p: p.issue_pouches("P-1", sign=False)],
    "pouches out: BJ1": POUCHES_OUT,
    "pouch drawn: BJ1": [*POUCHES_OUT, lambda p: p.draw_pouch("BJ1")],
    "drawn pouch being held: BJ1": [
        *POUCHES_OUT,
        lambda p: p.draw_pouch("BJ1"),
        lambda p: hold_pouch(p, False),
    ],
    "ready to open: AR1 BJ1": [lambda p: p.prepare("AR1"), lambda p: p.prepare("BJ1")],
    "opening unsigned: AR1": [lambda p: p.open("AR1", sign=False)],
    "open: AR1": WHEEL_OPEN,
    "low float: BJ1": [*CARDS_OPEN, lambda p: p.click("BJ1", 6000)],
    "open, with its only pouch held: BJ1": [*CARDS_OPEN, hold_pouch],
    "fill on its way: AR1": [*WHEEL_OPEN, lambda p: p.fill("AR1", {25: 20}, sign=False)],
    "colour marked: AR1": [*WHEEL_OPEN, lambda p: Wheel(p).mark("red", 5)],
    "lid and box change unsigned: AR1": [
        *WHEEL_OPEN,
        lambda p: p.lid("AR1", True, sign=False),
        lambda p: p.change_box("AR1", sign=False),
    ],
    "handover unsigned": [*WHEEL_OPEN, lambda p: p.hand_over(sign=False)],
    "handed over": HANDED_OVER,
    "handed over with the lid locked: AR1": [*HANDED_OVER, lambda p: p.lid("AR1", True)],
    "shift count unsigned: AR1": [*HANDED_OVER, lambda p: p.shift_count("AR1", sign=False)],
    "open past the cut-over": [*LATE, lambda p: p.at(15, 13)],
    "counted into tomorrow, and today signed off: AR1": [*LATE, lambda p: p.shift_count("AR1"), sign_off],
    "in the last shift of tomorrow: AR1": [
        lambda p: p.start_day(TOMORROW, shift="Late"),
        *WHEEL_OPEN,
    ],
    "one closing sheet in: AR1": ONE_SHEET,
    "closing sheets disagree: AR1": [*ONE_SHEET, miscount],
    "closing sheets agree: AR1": [*WHEEL_OPEN, lambda p: p.close("AR1", sign=False)],
    "closed: AR1 BJ1": CLOSED,
    "exchange unsigned: AR1": [
        *WHEEL_OPEN,
        lambda p: p.close("AR1"),
        lambda p: p.exchange("AR1", sign=False),
    ],
    "closed on a pouch never opened: BJ1": [
        *CARDS_OPEN,
        hold_pouch,
        lambda p: p.issue_pouches("P-9"),
        lambda p: p.draw_pouch("BJ1"),
        lambda p: p.close("BJ1"),
        lambda p: p.exchange("BJ1"),
    ],
    "rolling floats, closed: AR1 BJ1": [lambda p: p.house.change(rolling_float=True), *CLOSED],
    "put to bed: AR1 BJ1": IN_BED,
    "idle past the cut-over, with a handover unsigned": [
        *IN_BED,
        lambda p: p.hand_over(sign=False),
        lambda p: p.at(15, 13),
    ],
    "signed off: AR1 BJ1 AR2": SIGNED_OFF,
    "signed off with nothing put away: AR1 BJ1": [*CLOSED, sign_off],
    "signed off with a table that never opened: BJ1": [
        *WHEEL_OPEN,
        lambda p: p.prepare("BJ1"),
        lambda p: p.close("AR1"),
        sign_off,
    ],
    "signed off, past the cut-over: AR1": [*SIGNED_OFF, lambda p: p.at(15, 13)],
    "signed off, and tomorrow started: AR1 BJ1": [*SIGNED_OFF, lambda p: p.start_day(TOMORROW)],
    "signed off, and one of two pits started: AR1 VIP1": [
        second_pit,
        *SIGNED_OFF,
        lambda p: p.start_day(TOMORROW, pit=p.pit("Salon")),
    ],
    "cards left out overnight: BJ1": [*CLOSED, lambda p: p.at(15, 13), lambda p: p.start_day(TOMORROW)],
    "open only for its papers: AR1": [
        lambda p: p.start_day(),
        lambda p: p.at(14, 18),
        *WHEEL_OPEN,
        lambda p: p.close("AR1"),
        lambda p: p.open("AR1", act=p.act(paper=Paper("A-1", p.now - timedelta(hours=5)))),
    ],
    "shut for two months: AR1": [*SIGNED_OFF, lambda p: setattr(p, "now", p.now + timedelta(days=60))],
}
