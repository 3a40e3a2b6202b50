"""Colour forms from paper count in the shift in which they happened."""

from datetime import date, datetime, timedelta
from decimal import Decimal

import pytest

from casino.records import journal
from casino.records.models import Record, Status
from casino.records.operations import Paper
from casino.records.players import NewPlayer
from casino.records.record_types import record_type_of
from casino.records.verification import verify
from casino.refusals import Invalid, Refused
from tables.colours import queries
from tables.colours.operations import debts, markers
from tests.colours.wheel import at_par
from tests.pages.posting import visit
from tests.pit import DAY, ZONE
from tests.players.desk import Desk

NEXT = date(2026, 3, 15)


def paper(pit, hour, by="101"):
    return pit.act(by, paper=Paper(str(next(pit.numbers)), datetime(2026, 3, 14, hour, tzinfo=ZONE)))


def red(pit, operation, hour, **given):
    return operation(paper(pit, hour), table=pit.table("AR1"), colour="red", **given)


def test_each_goes_into_the_period_that_holds_its_time(pit, wheel):
    early = wheel.table.period
    pit.at(14, 22)
    pit.hand_over()
    pit.shift_count("AR1")
    pit.at(14, 23)
    forms = [
        red(pit, markers.mark_up, 14, value=Decimal(1)),
        red(pit, markers.re_mark, 15, value=Decimal(5)),
        red(pit, markers.cash_in, 16, pieces=10, short=3),
        red(pit, debts.top_up_colour, 17, pieces=1),
        debts.redeem_colour(paper(pit, 18), debt=queries.debts().get(), pieces=1, way="table"),
    ]
    assert {(each.period, each.shift.name, each.status) for each in forms} == {(early, "Early", "in_effect")}
    reported = queries.in_report([early.shift], as_of=None)
    assert [(short.pieces, short.returned) for short in reported.short] == [(3, 1)]
    assert wheel.slot("red").held == 199


def test_a_time_at_which_the_table_was_not_open_is_refused(pit, wheel):
    with pytest.raises(Invalid, match="AR1 was not open at 09:00"):
        red(pit, markers.mark_up, 9, value=Decimal(1))


@pytest.mark.both_databases
@pytest.mark.parametrize("counted", [True, False])
def test_after_the_close_they_leave_the_next_sitting_alone_and_nothing_is_owed_twice(pit, wheel, counted):
    pit.at(14, 18)
    wheel.close(*[at_par(red=197)] * 2 * counted)
    pit.put_to_bed("AR1")
    pit.open("AR1", colours=at_par())
    wheel.mark("red", 10)
    marked = red(pit, markers.mark_up, 14, value=Decimal(1), dealer=pit.person("301"))
    with pytest.raises(Refused, match="Red is marked at 1"):
        red(pit, markers.mark_up, 14, value=Decimal(2))
    paid = red(pit, markers.cash_in, 15, pieces=10, short=3)
    assert (paid.amount, paid.period) == (10_00, marked.period)
    assert (wheel.slot("red").marker.value, wheel.slot("red").held) == (10_00, 200)
    assert wheel.owed() == [("red", 3, 3_00)]
    with pytest.raises(Refused, match="Void its later entries first"):
        pit.void(marked)
    for record in (paid, marked):
        pit.void(record)
    assert (wheel.slot("red").marker.value, wheel.slot("red").held) == (10_00, 200)
    assert (len(wheel.owed()), verify().findings) == (int(counted), [])


def test_a_closed_tables_paper_is_entered_by_links(pit, wheel):
    pit.at(14, 18)
    wheel.close()
    page = visit("201", f"/colours/{wheel.table.pk}/?colour=red")
    page = visit("201", next(link for link in page.links if "/do/mark-up/" in link))
    page = page.send(paper_number="7", happened_at="2026-03-14T14:00", value="5")
    page = visit("201", next(link for link in page.links if "/do/cash-in/" in link))
    page.send(paper_number="8", happened_at="2026-03-14T15:00", pieces="10")
    assert Record.objects.get(form="colour_cash_in").amount == 50_00


def test_a_redemption_at_the_desk_is_cash_of_the_day_on_which_it_was_paid(pit):
    pit.house.add_table("VIP", limits=(1, 100))
    pit.open("VIP")
    table = {"table": pit.table("VIP"), "colour": "red"}
    markers.mark_up(pit.act(), **table, value=Decimal(100), proved=True, player=NewPlayer("Wong"))
    markers.cash_in(pit.act(), **table, pieces=0, short=120)
    pit.at(14, 23)
    pit.close("VIP")
    pit.put_to_bed("VIP")
    pit.sign_off()
    pit.at(15, 13)
    pit.start_day(NEXT)

    def redeem():
        return debts.redeem_colour(paper(pit, 21, "401"), debt=queries.debts().get(), pieces=120, way="desk")

    pit.void(redeem())
    record = redeem()
    assert (record.shift.day.date, record.status, Desk(pit).log()) == (DAY, Status.PENDING, {})
    pit.finish(record)
    assert (Desk(pit).log(DAY), Desk(pit).log(NEXT)) == ({"Wong": (0, 12_000, True)}, {})
    assert (Desk(pit).due(), queries.debts().get().outstanding) == ([("Wong", DAY)], 0)


def short_and_returned(*shifts, as_of=None):
    found = queries.in_report(shifts, as_of=as_of)
    return [(s.shift, s.pieces, s.owed) for s in found.short], [(r.shift, r.paid) for r in found.returned]


@pytest.mark.both_databases
@pytest.mark.parametrize("count_first", [True, False])
def test_a_shift_count_from_paper_is_entered_before_or_after_them(pit, wheel, count_first):
    def count():
        pit.shift_count("AR1", act=paper(pit, 22))

    wheel.leave_short("blue", 1, 2)
    pit.at(14, 23)
    if count_first:
        count()
    wheel.leave_short("red", 5, 4)
    wheel.redeem(3, "desk")
    if not count_first:
        count()
    early, late = pit.day().shifts.order_by("position")[:2]
    assert short_and_returned(early) == ([("Early", 2, 2_00)], [])
    assert short_and_returned(late) == ([("Late", 4, 5_00)], [("Late", 15_00)])
    assert verify().findings == []


def test_what_was_short_at_the_close_follows_a_shift_count_from_paper(pit, wheel):
    pit.at(14, 23)
    wheel.close(*[at_par(red=197)] * 2)
    pit.shift_count("AR1", act=paper(pit, 22))
    assert short_and_returned(*pit.day().shifts.all()) == ([("Late", 3, 3_00)], [])


def test_a_desk_payment_that_a_paper_count_moves_into_the_next_day_is_in_that_day_alone(pit, wheel):
    wheel.leave_short("red", 5, 4)
    pit.at(14, 22)
    pit.hand_over()
    pit.shift_count("AR1")
    pit.at(15, 14)
    paid, before = wheel.redeem(4, "desk"), journal.head().entry
    pit.shift_count("AR1", act=pit.act(paper=Paper("9", datetime(2026, 3, 15, 12, tzinfo=ZONE))))
    first, second = (list(pit.day(day).shifts.all()) for day in (DAY, NEXT))
    assert short_and_returned(*first, as_of=before)[1] == [("Late", 20_00)]
    assert (short_and_returned(*first)[1], short_and_returned(*second)[1]) == ([], [("Early", 20_00)])
    assert any(f"{paid} (AR1) now counts in" in each.text for each in pit.exceptions())
    assert second[0] in record_type_of(paid).touches(paid)


def test_they_leave_a_withdrawn_day_for_the_true_shift(pit, wheel):
    pit.at(14, 16)
    pit.close("AR1")
    pit.put_to_bed("AR1")
    pit.now += timedelta(days=300)
    wrong = pit.start_day(None, by="701").date
    pit.open("AR1")
    wheel.leave_short("red", 5, 4)
    wheel.redeem(4, "desk")
    pit.at(14, 17)
    pit.withdraw_day(wrong)
    assert short_and_returned(wheel.table.period.shift) == ([("Early", 4, 0)], [("Early", 20_00)])
